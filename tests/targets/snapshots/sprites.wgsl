diagnostic(off, derivative_uniformity);

struct Camera {
    view: mat4x4f,
    projection: mat4x4f,
}

struct Bubbles_vertInput {
    @location(0) position: vec2f,
    @location(1) center: vec3f,
    @location(2) radius: f32,
    @location(3) tint: vec4f,
}

struct Bubbles_vertOutput {
    @builtin(position) position: vec4f,
    @location(0) corner_position: vec2f,
    @location(1) bubble_center: vec3f,
    @location(2) bubble_tint: vec4f,
}

struct Corner {
    position: vec2f,
}

struct Bubble {
    center: vec3f,
    radius: f32,
    tint: vec4f,
}

struct Bubbles_fragInput {
    @location(0) corner_position: vec2f,
    @location(1) bubble_center: vec3f,
    @location(2) bubble_tint: vec4f,
}

struct Bubbles_fragOutput {
    @location(0) color: vec4f,
}

struct Bubbles_frag_Inputs {
    corner_position: vec2f,
    bubble_center: vec3f,
    bubble_tint: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera;

@vertex
fn Bubbles_vert(inputs: Bubbles_vertInput) -> Bubbles_vertOutput {
    var outputs = Bubbles_vertOutput();
    let corner = Corner(inputs.position);
    let bubble = Bubble(inputs.center, inputs.radius, inputs.tint);
    let center = camera.view * vec4f(bubble.center, 1.0);
    outputs.position = camera.projection * (center + vec4f(corner.position * bubble.radius * 1.5, 0.0, 0.0));
    outputs.corner_position = corner.position;
    outputs.bubble_center = bubble.center;
    outputs.bubble_tint = bubble.tint;
    return outputs;
}

fn Falloff(squaredDistance: f32) -> f32 {
    let x = max(0.5 - squaredDistance, 0.0);
    return x * x * (x * x);
}

fn Permute(state: u32) -> u32 {
    let word = (state ^ (state >> ((state >> 28u) + 4u))) * 0x108EF2D9u;
    return word ^ (word >> 22u);
}

fn Advance(state: u32) -> u32 {
    return state * 0x2C9277B5u + 0xAC564B05u;
}

fn Hash(value: u32) -> u32 {
    return Permute(Advance(value));
}

fn Hash2D(value: vec2u) -> u32 {
    return Hash(value.x + Hash(value.y));
}

fn Hash3D(value: vec3u) -> u32 {
    return Hash(value.x + Hash2D(value.yz));
}

fn Jitter3D(cell: vec3f) -> vec3f {
    return (vec3f((vec3u(Hash3D(vec3u(vec3i(cell)))) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) + 0.5) / 1024.0;
}

fn Slope3D(corner: vec3f, offset: vec3f) -> f32 {
    return dot(normalize(Jitter3D(corner) - 0.5), offset);
}

fn Simplex3D(p: vec3f) -> f32 {
    let skewed = p + (p.x + p.y + p.z) / 3.0;
    let cell = floor(skewed);
    let inside = skewed - cell;
    let wins = step(inside.yzz, inside.xxy);
    let rank = vec3f(wins.x + wins.y, 1.0 - wins.x + wins.z, 2.0 - wins.y - wins.z);
    var sum = 0.0;
    for (var i = 0; i < 4; i++) {
        let corner = step(vec3f(f32(3 - i)), rank);
        let along = inside - corner;
        let offset = along - (along.x + along.y + along.z) / 6.0;
        sum += Falloff(dot(offset, offset)) * Slope3D(cell + corner, offset);
    }
    return sum * 107.0;
}

fn HsvToRgb(hsv: vec3f) -> vec3f {
    let sixthsFromPrimary = abs(fract(hsv.x + vec3f(0.5, 0.16666667, 0.8333333)) * 6.0 - 3.0);
    return hsv.z * (1.0 - hsv.y * saturate(sixthsFromPrimary - 1.0));
}

@fragment
fn Bubbles_frag(inputs: Bubbles_fragInput) -> Bubbles_fragOutput {
    var outputs = Bubbles_fragOutput();
    let varyings = Bubbles_frag_Inputs(inputs.corner_position, inputs.bubble_center, inputs.bubble_tint);
    let corner = Corner(varyings.corner_position);
    let bubble = Bubble(varyings.bubble_center, 0.0, varyings.bubble_tint);
    let r = length(corner.position);
    let inside = saturate((1.0 - r) / fwidth(r));
    let normal = vec3f(corner.position, sqrt(saturate(1.0 - r * r)));
    let rim = 0.1 + 0.9 * pow(1.0 - normal.z, 1.5);
    let thickness = normal.z + 0.3 * Simplex3D(normal * 0.8 + bubble.center * 9.0);
    let film = mix(HsvToRgb(vec3f(thickness, 0.6, 1.0)), bubble.tint.xyz, vec3f(0.5));
    let glint = smoothstep(0.95, 0.995, dot(normal, vec3f(-0.5063697, 0.55700666, 0.65828055)));
    outputs.color = inside * vec4f(film * rim + 0.7 * glint, 0.6 * rim);
    return outputs;
}
