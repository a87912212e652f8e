struct Light {
    direction: vec3f,
    color: vec3f,
}

struct Scene {
    viewProjection: mat4x4f,
    cameraPosition: vec3f,
    lamps: array<Light, 3>,
}

struct Material {
    color: vec3f,
    roughness: f32,
}

struct Lit_vertInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

struct Lit_vertOutput {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

struct Ggx {
    color: vec3f,
    roughness: f32,
}

struct Angles {
    nDotL: f32,
    nDotV: f32,
    nDotH: f32,
    lDotH: f32,
}

struct Lit_fragInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

struct Lit_fragOutput {
    @location(0) result: vec4f,
}

struct Lit_frag_Inputs {
    position: vec3f,
    normal: vec3f,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<uniform> material: Material;

@vertex
fn Lit_vert(inputs: Lit_vertInput) -> Lit_vertOutput {
    var outputs = Lit_vertOutput();
    let position = inputs.position;
    let normal = inputs.normal;
    outputs.clip_position = scene.viewProjection * vec4f(position, 1.0);
    outputs.position = position;
    outputs.normal = normal;
    return outputs;
}

fn Ggx_From(color: vec3f, roughness: f32) -> Ggx {
    return Ggx(color, max(roughness, 0.045));
}

fn Square(x: f32) -> f32 {
    return x * x;
}

fn DistributionGgx(nDotH: f32, alpha: f32) -> f32 {
    return Square(alpha / (1.0 - nDotH * nDotH + Square(nDotH * alpha))) / 3.1415927;
}

fn VisibilitySmith(nDotV: f32, nDotL: f32, alpha: f32) -> f32 {
    let cosines = vec2f(nDotV, nDotL);
    return 0.5 / max(dot(cosines.yx, sqrt(mix(cosines * cosines, vec2f(1.0), vec2f(alpha * alpha)))), 1.0e-6);
}

fn Grazing(cosine: f32) -> f32 {
    let x = saturate(1.0 - cosine);
    return Square(x * x) * x;
}

fn DiffuseBurley(nDotV: f32, nDotL: f32, lDotH: f32, roughness: f32) -> f32 {
    let gain = 2.0 * roughness * lDotH * lDotH - 0.5;
    return (1.0 + gain * Grazing(nDotV)) * (1.0 + gain * Grazing(nDotL)) / 3.1415927;
}

fn FresnelSchlick(f0: f32, cosine: f32) -> f32 {
    return f0 + (1.0 - f0) * Grazing(cosine);
}

fn Ggx_Evaluate(self_: Ggx, a: Angles) -> vec3f {
    let alpha = Square(self_.roughness);
    let highlight = DistributionGgx(a.nDotH, alpha) * VisibilitySmith(a.nDotV, a.nDotL, alpha);
    let diffuse = self_.color * DiffuseBurley(a.nDotV, a.nDotL, a.lDotH, self_.roughness);
    return mix(diffuse, vec3f(highlight), vec3f(FresnelSchlick(0.04, a.lDotH)));
}

fn Ggx_Reflect(self_: Ggx, angles: Angles) -> vec3f {
    return Ggx_Evaluate(self_, angles) * angles.nDotL;
}

fn Shade(surface: Ggx, lights: array<Light, 3>, normal: vec3f, toView: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < 3u; index++) {
        let light = lights[index];
        let halfway = normalize(light.direction + toView);
        let angles = Angles(saturate(dot(normal, light.direction)), clamp(dot(normal, toView), 0.0001, 1.0),
            saturate(dot(normal, halfway)), saturate(dot(light.direction, halfway)));
        sum += Ggx_Reflect(surface, angles) * light.color;
    }
    return sum;
}

fn LinearToSrgb(color: vec3f) -> vec3f {
    return select(1.055 * pow(max(color, vec3f(0.0)), vec3f(0.41666666)) - 0.055, color * 12.92,
        color <= vec3f(0.0031308));
}

fn ToneMapAces(color: vec3f) -> vec3f {
    return saturate(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14));
}

@fragment
fn Lit_frag(inputs: Lit_fragInput) -> Lit_fragOutput {
    var outputs = Lit_fragOutput();
    let varyings = Lit_frag_Inputs(inputs.position, inputs.normal);
    let position = varyings.position;
    let normal = varyings.normal;
    let surface = Ggx_From(material.color, material.roughness);
    let lit = Shade(surface, scene.lamps, normalize(normal), normalize(scene.cameraPosition - position));
    outputs.result = vec4f(LinearToSrgb(ToneMapAces(0.7 * lit + 0.04 * material.color)), 1.0);
    return outputs;
}
