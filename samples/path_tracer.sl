// A path tracer on the ray pipeline: matte, metal and glass under a sky and a sun. Launch `Render` once for each pixel,
// frame after frame. It follows each path in a loop, so a recursion depth of 1 will do.
//
//     miss 0        Escape
//     miss 1        ReachSun
//     hit groups    HitTriangle, or IntersectSphere with HitSphere: one for each `Record`
//
// A sphere is an instance of the box from -1 to 1, placed and sized by its transform.

import Std.Color;
import Centered from Std.Fullscreen;
import LookAt, MaxComponent, OrthonormalBasis, Pi from Std.Math;
import Std.Pbr;
import Hash3D, Pcg from Std.Random;
import Std.Rays;

option MaxBounces: u32 = 16;

enum Finish { Matte, Metal, Glass }

struct Material
{
    color: vec3,
    finish: Finish,
    emission: vec3,
    /// Of metal.
    roughness: f32,
    /// Of glass: its index of refraction.
    ior: f32,
}

/// What follows the handle of a hit group in the shader binding table.
struct Record
{
    material: Material,
    /// Of triangles: where they start in `vertices`.
    firstVertex: u32,
}

struct Camera
{
    eye: vec3,
    target: vec3,
    verticalAngle: f32,
}

/// Its colours are radiances.
struct Sky
{
    horizon: vec3,
    zenith: vec3,
    sun: vec3,
    toSun: vec3,
    /// The sine of the sun's angular radius; above 0.
    sunSize: f32,
}

struct Frame
{
    /// How many paths each pixel of `mean` holds. 0 starts afresh.
    pathsSoFar: u32,
    /// How many to add.
    paths: u32,
}

external
{
    scene: acceleration_structure,
    /// Three for each triangle, counter-clockwise from outside.
    vertices: storage[dyn_array[vec3], readonly],
    camera: uniform[Camera],
    sky: uniform[Sky],
    /// Linear light.
    mean: texture2D[f32, readwrite, rgba32f],
    /// `mean`, tone mapped and in sRGB.
    display: texture2D[f32, writeonly, rgba8],
    frame: push_constant[Frame],
    record: shader_record[Record],
}

/// The payload of a path's rays.
struct Hit
{
    isFound: bool,
    point: vec3,
    /// Points outwards.
    normal: vec3,
    /// The size of the triangle or sphere.
    extent: f32,
    material: Material,
}

[entry(closest_hit)]
fn HitTriangle(
    inout hit: Hit,
    [hit_attribute] weights: vec2,
    [builtin(primitive_index)] triangle: u32,
    [builtin(object_to_world)] toWorld: mat4x3
)
{
    let first = record.firstVertex + 3 * triangle;
    let corner = toWorld * vec4(vertices[first], 1);
    let u = toWorld * vec4(vertices[first + 1] - vertices[first], 0);
    let v = toWorld * vec4(vertices[first + 2] - vertices[first], 0);
    let point = corner + (weights.x * u + weights.y * v);
    hit = Hit(true, point, normalize(cross(u, v)), max(length(u), length(v)), record.material);
}

/// Reports where the ray meets the unit sphere, which is also the normal there.
[entry(intersection)]
fn IntersectSphere([builtin(object_ray_origin)] origin: vec3, [builtin(object_ray_direction)] direction: vec3)
{
    // Working from the ray's nearest point to the centre keeps more digits than the quadratic formula does.
    let middle = -dot(origin, direction) / dot(direction, direction);
    let nearest = origin + middle * direction;
    let squaredReach = (1 - dot(nearest, nearest)) / dot(direction, direction);
    if (squaredReach < 0)
        return;
    let reach = sqrt(squaredReach);
    if (!report_hit(middle - reach, 0, nearest - reach * direction))
        report_hit(middle + reach, 0, nearest + reach * direction);
}

[entry(closest_hit)]
fn HitSphere(inout hit: Hit, [hit_attribute] local: vec3, [builtin(object_to_world)] toWorld: mat4x3)
{
    let radius = toWorld * vec4(normalize(local), 0);
    hit = Hit(true, toWorld[3] + radius, normalize(radius), 2 * length(radius), record.material);
}

[entry(miss)]
fn Escape(inout hit: Hit)
{
    hit.isFound = false;
}

/// The payload of a ray towards the sun.
struct Shadow
{
    isLit: bool,
}

[entry(miss)]
fn ReachSun(inout shadow: Shadow)
{
    shadow.isLit = true;
}

const Far = 1e30;

fn SkyLight(direction: vec3, withSun: bool) -> vec3
{
    let isSun = withSun && dot(direction, sky.toSun) > 0 && length(cross(direction, sky.toSun)) < sky.sunSize;
    return lerp(sky.horizon, sky.zenith, saturate(direction.y)) + (isSun ? sky.sun : vec3(0));
}

/// One sample of the sunlight that a white matte surface reflects on the side of `normal`.
fn Sunlight(hit: Hit, normal: vec3, inout random: Pcg) -> vec3
{
    const AnyBlocker = ray_flags.Opaque | ray_flags.TerminateOnFirstHit | ray_flags.SkipClosestHitShader;
    let sample = Rays.SampleCone(random.Next2D(), sky.toSun, sky.sunSize);
    let cosine = dot(normal, sample.direction);
    let shadow: Shadow;
    if (cosine > 0)
    {
        let origin = Rays.OffsetOrigin(hit.point, normal, sample.direction, hit.extent);
        scene.Trace(origin, sample.direction, 0, Far, inout shadow, flags: AnyBlocker, miss_index: 1);
    }
    return shadow.isLit ? sky.sun * (cosine / Pi / sample.density) : vec3(0);
}

struct Bounce
{
    direction: vec3,
    /// The BSDF times the cosine, over the density of `direction`.
    weight: vec3,
}

/// Mirrors the ray in a microfacet of GGX.
fn OffMetal(material: Material, incoming: vec3, normal: vec3, square: vec2) -> Bounce
{
    let alpha = material.roughness * material.roughness;
    let facet = OrthonormalBasis(normal) * Pbr.SampleGgx(square, alpha);
    let direction = reflect(incoming, facet);
    let nDotL = saturate(dot(normal, direction));
    let vDotH = saturate(-dot(incoming, facet));
    let masking = 4 * Pbr.VisibilitySmith(-dot(incoming, normal), nDotL, alpha) * nDotL * vDotH / dot(normal, facet);
    return Bounce(direction, Pbr.FresnelSchlick(material.color, vDotH) * masking);
}

/// Mirrors or refracts the ray, each as often as its share of the light.
fn ThroughGlass(material: Material, incoming: vec3, normal: vec3, isEntering: bool, chance: f32) -> Bounce
{
    let refracted = refract(incoming, normal, isEntering ? 1 / material.ior : material.ior);
    // Schlick's formula takes the angle in the air. Past the critical angle `refracted` is 0, and all is mirrored.
    let cosine = -dot(normal, isEntering ? incoming : refracted);
    if (chance < Pbr.FresnelSchlick(Pbr.ReflectanceFromIor(material.ior), cosine))
        return Bounce(reflect(incoming, normal), vec3(1));
    return Bounce(refracted, isEntering ? material.color : vec3(1));
}

/// One sample of the light that comes back along a ray.
fn FollowPath(origin: vec3, direction: vec3, inout random: Pcg) -> vec3
{
    let light = vec3(0);
    let throughput = vec3(1);
    let seesSun = true;
    for bounces in 0u -> MaxBounces + 1
    {
        let hit: Hit;
        scene.Trace(origin, direction, 0, Far, inout hit, flags: ray_flags.Opaque);
        if (!hit.isFound)
            return light + throughput * SkyLight(direction, seesSun);

        let material = hit.material;
        let isEntering = dot(direction, hit.normal) < 0;
        let normal = isEntering ? hit.normal : -hit.normal;
        light += throughput * material.emission;

        let bounce: Bounce;
        switch (material.finish)
        {
            case Finish.Matte:
            {
                light += throughput * material.color * Sunlight(hit, normal, inout random);
                bounce = Bounce(Rays.SampleCosine(random.Next2D(), normal).direction, material.color);
            }
            case Finish.Metal: { bounce = OffMetal(material, direction, normal, random.Next2D()); }
            case Finish.Glass: { bounce = ThroughGlass(material, direction, normal, isEntering, random.Next()); }
        }
        // A matte surface has counted the sun already.
        seesSun = material.finish != Finish.Matte;
        throughput *= bounce.weight;
        direction = normalize(bounce.direction);
        origin = Rays.OffsetOrigin(hit.point, normal, direction, hit.extent);

        // Russian roulette: dim paths end early, and those that go on make up for them.
        let survival = bounces < 2 ? f32(any(throughput > 0)) : min(MaxComponent(throughput), 1);
        if (random.Next() >= survival)
            break;
        throughput /= survival;
    }
    return light;
}

[entry(ray_gen)]
fn Render([builtin(launch_indices)] pixel: uvec3, [builtin(launch_size)] size: uvec3)
{
    let toWorld = transpose(mat3(LookAt(camera.eye, camera.target, vec3(0, 1, 0))));
    let total = frame.pathsSoFar + frame.paths;
    let sum = frame.pathsSoFar == 0 ? vec3(0) : mean.Read(pixel.xy).rgb * f32(frame.pathsSoFar);
    for path in frame.pathsSoFar -> total
    {
        let random = Pcg.New(Hash3D(uvec3(pixel.xy, path)));
        let film = Centered(vec2(pixel.xy) + random.Next2D(), vec2(size.xy)) * tan(camera.verticalAngle / 2);
        sum += FollowPath(camera.eye, toWorld * normalize(vec3(film, -1)), inout random);
    }
    let color = sum / f32(total);
    mean.Write(pixel.xy, vec4(color, 1));
    display.Write(pixel.xy, vec4(Color.LinearToSrgb(Color.ToneMapNeutral(color)), 1));
}
