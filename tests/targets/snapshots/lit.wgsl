diagnostic(off, derivative_uniformity);

struct Lamp {
    position: vec3f,
    radius: f32,
    color: vec3f,
}

struct Frame {
    viewProjection: mat4x4f,
    eye: vec3f,
    time: f32,
    ambient: vec3f,
    lampCount: u32,
    fogColor: vec3f,
    fogDensity: f32,
    lamps: array<Lamp, 8>,
}

struct Material {
    tint: vec4f,
    alphaCutoff: f32,
}

struct VertexMainInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct VertexMainOutput {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
}

struct FragmentMainInput {
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct FragmentMainOutput {
    @location(0) result: vec4f,
}

struct Varyings {
    clip: vec4f,
    world: vec3f,
    normal: vec3f,
    uv: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var albedoMap: texture_2d<f32>;
@group(1) @binding(2) var albedoMap_sampler: sampler;
@group(0) @binding(1) var<uniform> model: mat4x4f;

fn Project(world: vec3f) -> vec4f {
    return frame.viewProjection * vec4f(world, 1.0);
}

fn mat3_from_mat4(m: mat4x4f) -> mat3x3f {
    return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
}

@vertex
fn VertexMain(inputs: VertexMainInput) -> VertexMainOutput {
    var outputs = VertexMainOutput();
    let vertex = Vertex(inputs.position, inputs.normal, inputs.uv);
    let world = (model * vec4f(vertex.position, 1.0)).xyz;
    outputs.clip = Project(world);
    outputs.world = world;
    outputs.normal = mat3_from_mat4(model) * vertex.normal;
    outputs.uv = vertex.uv;
    return outputs;
}

fn Shade(albedo: vec3f, world: vec3f, normal: vec3f) -> vec3f {
    var light = frame.ambient;
    let end = min(frame.lampCount, 8u);
    for (var index = 0u; index < end; index++) {
        let lamp = frame.lamps[index];
        let toLamp = lamp.position - world;
        let reach = saturate(1.0 - length(toLamp) / lamp.radius);
        light += lamp.color * reach * reach * saturate(dot(normal, normalize(toLamp)));
    }
    let color = albedo * light;
    return color;
}

@fragment
fn FragmentMain(inputs: FragmentMainInput) -> FragmentMainOutput {
    var outputs = FragmentMainOutput();
    let input = Varyings(vec4f(0.0), inputs.world, inputs.normal, inputs.uv);
    var albedo = material.tint;
    albedo *= textureSample(albedoMap, albedoMap_sampler, input.uv);
    outputs.result = vec4f(Shade(albedo.xyz, input.world, normalize(input.normal)), albedo.w);
    return outputs;
}
