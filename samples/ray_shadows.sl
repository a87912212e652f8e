// Soft shadows of the sun by ray queries, in an ordinary fragment stage. Geometry that is not marked opaque, such as
// leaves or a fence, casts the shadow of its cut-out texture.

import Pi from Std.Math;
import Hammersley, Hash2D, Pcg from Std.Random;
import Std.Rays;

/// For each pixel.
option ShadowRays: u32 = 8;

struct Sun
{
    direction: vec3,
    /// The sine of its angular radius. The real one's is 0.0047.
    size: f32,
    irradiance: vec3,
    /// The radiance of the rest of the sky.
    ambient: vec3,
}

struct Object
{
    /// Turns, moves and scales evenly.
    toWorld: mat4,
    color: vec3,
    /// No triangle of it is longer than this, in the world.
    extent: f32,
}

external
{
    viewProjection: uniform[mat4],
    sun: uniform[Sun],
    scene: acceleration_structure,
    /// The texture coordinates of the cut-out triangles. An instance's custom index says where its own start.
    cutoutUvs: storage[dyn_array[mat3x2], readonly],
    cutout: sampler2D,
    object: push_constant[Object],
}

struct Varyings
{
    [builtin(position)] position: vec4,
    world: vec3,
    normal: vec3,
}

[entry(vert)]
fn Vertex(position: vec3, normal: vec3) -> Varyings
{
    let world = object.toWorld * vec4(position, 1);
    return Varyings(viewProjection * world, world.xyz, mat3(object.toWorld) * normal);
}

fn CandidateIsSolid(inout query: ray_query) -> bool
{
    let weights = query.CandidateBarycentrics();
    let corners = cutoutUvs[query.CandidateInstanceCustomIndex() + query.CandidatePrimitiveIndex()];
    return cutout.SampleLevel(corners * vec3(1 - weights.x - weights.y, weights), 0).a >= 0.5;
}

fn IsBlocked(origin: vec3, direction: vec3) -> bool
{
    const Flags = ray_flags.TerminateOnFirstHit | ray_flags.SkipAABBs;
    let query = scene.Query(origin, direction, 0, 1e30, flags: Flags);
    // Opaque triangles never come up as candidates.
    while (query.Proceed())
    {
        if (CandidateIsSolid(inout query))
            query.ConfirmHit();
    }
    return query.HasHit();
}

[entry(frag)]
fn Fragment(input: Varyings) -> vec4
{
    let normal = normalize(input.normal);
    // Every pixel shifts the same even pattern by its own amount, which trades bands for fine noise.
    let random = Pcg.New(Hash2D(uvec2(input.position.xy)));
    let shift = random.Next2D();

    let lit = 0.0;
    for i in 0u -> ShadowRays
    {
        let direction = Rays.SampleCone(fract(Hammersley(i, ShadowRays) + shift), sun.direction, sun.size).direction;
        let cosine = dot(normal, direction);
        if (cosine > 0 && !IsBlocked(Rays.OffsetOrigin(input.world, normal, direction, object.extent), direction))
            lit += cosine / f32(ShadowRays);
    }
    return vec4(object.color * (sun.ambient + sun.irradiance * lit / Pi), 1);
}
