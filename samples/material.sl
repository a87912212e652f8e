// A metallic-roughness material with a clear coat, under a sun and the soft boxes of a studio.
//
//     shc compile samples/material.sl -D AlphaTest -D Tonemap=Aces
//     shc preview samples/material.sl --set material.roughness=0.6

import Std.Color;
import Std.Math;
import Std.Pbr;

option HasNormalMap: bool = true;
option ClearCoat: bool = true;
option AlphaTest: bool = false;
option Tonemap: Color.ToneMapper = Color.ToneMapper.Neutral;

struct Camera
{
    viewProjection: mat4,
    position: vec3,
    exposure: f32 = 1,
}

struct Light
{
    /// Towards the light.
    direction: vec3,
    color: vec3,
}

struct Material
{
    [meta(widget: "color")] baseColor: vec4 = vec4(0.95, 0.62, 0.28, 1),
    [meta(widget: "color")] emission: vec3,
    [meta(min: 0.0, max: 1.0)] metallic: f32 = 1,
    [meta(min: 0.0, max: 1.0)] roughness: f32 = 0.35,
    [meta(min: 0.0, max: 1.0)] coat: f32 = 1,
    [meta(min: 0.0, max: 1.0)] coatRoughness: f32 = 0.08,
    [meta(min: 0.0, max: 1.0)] alphaCutoff: f32 = 0.5,
}

external
{
    camera: uniform[Camera],
    light: uniform[Light],
    model: uniform[mat4],
    material: uniform[Material],
    baseColorMap: sampler2D,
    /// Occlusion, roughness and metallic, in red, green and blue.
    surfaceMap: sampler2D,
    [cond(HasNormalMap)] normalMap: sampler2D,
}

struct Vertex
{
    position: vec3,
    normal: vec3,
    tangent: vec4,
    uv: vec2,
}

struct Varyings
{
    [builtin(position)] clip: vec4,
    world: vec3,
    normal: vec3,
    tangent: vec4,
    uv: vec2,
}

[entry(vert)]
fn VertexMain(vertex: Vertex) -> Varyings
{
    let world = model * vec4(vertex.position, 1);
    let tangent = vec4(mat3(model) * vertex.tangent.xyz, vertex.tangent.w);
    return Varyings(camera.viewProjection * world, world.xyz, mat3(model) * vertex.normal, tangent, vertex.uv);
}

/// The light from one direction, as blurred by a surface of this roughness.
fn Studio(direction: vec3, roughness: f32) -> vec3
{
    let blur = 0.01 + roughness * roughness;
    return lerp(vec3(0.1, 0.08, 0.07), vec3(0.35, 0.42, 0.55), smoothstep(-blur, blur, direction.y));
}

fn Shade(surface: Pbr.Surface, normal: vec3, toView: vec3, occlusion: f32) -> vec3
{
    let brdf = Pbr.ApproximateEnvironmentBrdf(saturate(dot(normal, toView)), surface.roughness);
    let ambient = surface.Ambient(
        Math.Pi * Studio(normal, 1), Studio(reflect(-toView, normal), surface.roughness), brdf
    );
    return surface.Direct(normal, toView, light.direction) * light.color + ambient * occlusion;
}

[entry(frag)]
fn FragmentMain(input: Varyings) -> vec4
{
    let base = material.baseColor * baseColorMap.Sample(input.uv);
    let maps = surfaceMap.Sample(input.uv);
    let smoothNormal = normalize(input.normal);
    let normal = smoothNormal;
    const if (HasNormalMap)
    {
        let tangent = normalize(input.tangent.xyz);
        let frame = mat3(tangent, cross(normal, tangent) * input.tangent.w, normal);
        normal = normalize(frame * (normalMap.Sample(input.uv).xyz * 2 - 1));
    }
    if (AlphaTest && base.a < material.alphaCutoff)
        discard;

    let toView = normalize(camera.position - input.world);
    let surface = Pbr.Surface.FromMetallic(base.rgb, material.metallic * maps.b, material.roughness * maps.g);
    let color = Shade(surface, normal, toView, maps.r) + material.emission;
    if (ClearCoat)
    {
        let coat = Pbr.Surface.FromMetallic(vec3(0), 0, material.coatRoughness);
        let through = 1 - material.coat * Pbr.FresnelSchlick(0.04, dot(smoothNormal, toView));
        color = color * through + material.coat * Shade(coat, smoothNormal, toView, maps.r);
    }
    return vec4(Color.LinearToSrgb(Color.ToneMap(color * camera.exposure, Tonemap)), base.a);
}
