// A metallic-roughness material with a clear coat and veins of inlaid metal, under a sun and two soft boxes.
//
//     shc compile samples/material.sl -D AlphaTest -D Tonemap=Aces
//     shc preview samples/material.sl --mesh cube --set baseColor=0.5,0.02,0.02,1

import Std.Color;
import Std.Math;
import Std.Noise;
import Std.Normal;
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
    intensity: f32,
    color: vec3,
}

struct Material
{
    [meta(widget: "color")] baseColor: vec4 = vec4(0.004, 0.045, 0.085, 1),
    [meta(widget: "color")] emission: vec3,
    [meta(min: 0.0, max: 1.0)] metallic: f32 = 0,
    [meta(widget: "color")] inlayColor: vec3 = vec3(1, 0.66, 0.2),
    /// The share of a cell that its veins take; 0 for none.
    [meta(min: 0.0, max: 1.0)] inlayWidth: f32 = 0.045,
    [meta(min: 0.0, max: 1.0)] roughness: f32 = 0.7,
    [meta(min: 0.0, max: 1.0)] coat: f32 = 1,
    [meta(min: 0.0, max: 1.0)] coatRoughness: f32 = 0.1,
    [meta(min: 0.0, max: 1.0)] alphaCutoff: f32 = 0.5,
}

external
{
    camera: uniform[Camera],
    light: uniform[Light],
    model: uniform[mat4],
    material: uniform[Material],
    [meta(srgb: true)] baseColorMap: sampler2D,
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
    local: vec3,
    world: vec3,
    normal: vec3,
    tangent: vec4,
    uv: vec2,
}

[entry(vert)]
fn VertexMain(vertex: Vertex) -> Varyings
{
    let world = model * vec4(vertex.position, 1);
    return Varyings(
        clip: camera.viewProjection * world,
        local: vertex.position,
        world: world.xyz,
        normal: Normal.Matrix(mat3(model)) * vertex.normal,
        tangent: vec4(mat3(model) * vertex.tangent.xyz, vertex.tangent.w),
        uv: vertex.uv
    );
}

/// How much of this pixel is inlay: the wavering borders of a cellular noise.
fn Inlay(local: vec3) -> f32
{
    let waver = Noise.Fbm3D[Noise.Simplex](local * 2, 3, 0.45);
    let nearest = Noise.Worley3D(local * 2.1 + 0.12 * waver);
    let inside = material.inlayWidth * (1 + waver) - (nearest.y - nearest.x);
    return saturate(inside / (2.5 * length(fwidth(local)) + 1e-6));
}

/// A lit rectangle about the axis `towards`. Blurring spreads its light, and adds none.
fn SoftBox(direction: vec3, towards: vec3, halfSize: vec2, blur: f32) -> f32
{
    let seen = Math.LookAt(vec3(0), towards, vec3(0, 1, 0)) * vec4(direction, 0);
    let reach = halfSize + blur;
    let cover = saturate((reach - abs(seen.xy)) / (2 * blur)) * min(halfSize / blur, 1);
    return cover.x * cover.y * smoothstep(0, blur, -seen.z);
}

/// The light from one direction, as a surface of this roughness mirrors it.
fn Studio(direction: vec3, roughness: f32) -> vec3
{
    let blur = 0.02 + roughness * roughness;
    let room = lerp(vec3(0.22, 0.18, 0.15), vec3(0.5, 0.58, 0.7), smoothstep(-0.3 - blur, 0.3 + blur, direction.y));
    let key = SoftBox(direction, light.direction, vec2(0.36, 0.24), blur);
    let rim = SoftBox(direction, vec3(0.8, 0.2, -0.55), vec2(0.12, 0.5), blur);
    return room + key * vec3(7, 6.7, 6.3) + rim * vec3(5, 6.5, 9);
}

fn Shade(surface: Pbr.Surface, normal: vec3, toView: vec3, occlusion: f32) -> vec3
{
    let brdf = Pbr.ApproximateEnvironmentBrdf(saturate(dot(normal, toView)), surface.roughness);
    let mirrored = Studio(reflect(-toView, normal), surface.roughness);
    let ambient = surface.Ambient(Math.Pi * Studio(normal, 1), mirrored, brdf);
    return surface.Direct(normal, toView, light.direction) * light.color * light.intensity + ambient * occlusion;
}

[entry(frag)]
fn FragmentMain(input: Varyings) -> vec4
{
    let base = material.baseColor * baseColorMap.Sample(input.uv);
    let maps = surfaceMap.Sample(input.uv);
    let inlay = Inlay(input.local);
    let smoothNormal = normalize(input.normal);
    let normal = smoothNormal;
    const if (HasNormalMap)
        normal = Normal.TangentFrame(normal, input.tangent) * Normal.FromMap(normalMap.Sample(input.uv).xyz, 1);
    if (AlphaTest && base.a < material.alphaCutoff)
        discard;

    let surface = Pbr.Surface.FromMetallic(
        lerp(base.rgb, material.inlayColor, inlay),
        lerp(material.metallic * maps.b, 1, inlay),
        lerp(material.roughness * maps.g, 0.5, inlay)
    );
    let toView = normalize(camera.position - input.world);
    let color = Shade(surface, normal, toView, maps.r) + material.emission;
    if (ClearCoat)
    {
        let coat = Pbr.Surface.FromMetallic(vec3(0), 0, material.coatRoughness);
        let through = 1 - material.coat * Pbr.FresnelSchlick(0.04, dot(smoothNormal, toView));
        color = color * through + material.coat * Shade(coat, smoothNormal, toView, maps.r);
    }
    return vec4(Color.LinearToSrgb(Color.ToneMap(color * camera.exposure, Tonemap)), base.a);
}
