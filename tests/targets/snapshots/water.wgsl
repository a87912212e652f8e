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

struct Water {
    color: vec3f,
    height: f32,
}

struct VertexMainInput {
    @location(0) place: vec2f,
}

struct VertexMainOutput {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
}

struct FragmentMainInput {
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
}

struct FragmentMainOutput {
    @location(0) result: vec4f,
}

struct Varyings {
    clip: vec4f,
    world: vec3f,
    normal: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var<uniform> water: Water;

fn Time() -> f32 {
    return frame.time;
}

fn Project(world: vec3f) -> vec4f {
    return frame.viewProjection * vec4f(world, 1.0);
}

@vertex
fn VertexMain(inputs: VertexMainInput) -> VertexMainOutput {
    var outputs = VertexMainOutput();
    let place = inputs.place;
    var height = 0.0;
    var slope = vec2f(0.0);
    for (var index = 0u; index < 3u; index++) {
        let order = f32(index + 1u);
        let direction = order * vec2f(cos(2.4 * order), sin(2.4 * order));
        let phase = dot(direction, place) + Time() * sqrt(order);
        height += water.height / order * sin(phase);
        slope += water.height / order * cos(phase) * direction;
    }
    let world = vec3f(place.x, height, place.y);
    outputs.clip = Project(world);
    outputs.world = world;
    outputs.normal = vec3f(-slope.x, 1.0, -slope.y);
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
    let input = Varyings(vec4f(0.0), inputs.world, inputs.normal);
    outputs.result = vec4f(Shade(water.color, input.world, normalize(input.normal)), 1.0);
    return outputs;
}
