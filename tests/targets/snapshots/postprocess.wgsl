diagnostic(off, derivative_uniformity);

struct Grade {
    exposure: f32,
    saturation: f32,
    glow: f32,
    glowThreshold: f32,
    glowRadius: f32,
    fringe: f32,
    vignette: f32,
    grain: f32,
}

struct Varyings {
    position: vec4f,
    uv: vec2f,
}

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

const ToneMapper_Clamp = 0u;
const ToneMapper_Reinhard = 1u;
const ToneMapper_Aces = 2u;
const ToneMapper_Hable = 3u;

struct FragmentInput {
    @location(0) uv: vec2f,
}

struct FragmentOutput {
    @location(0) result: vec4f,
}

const ToneMapper_Neutral = 4u;

@group(0) @binding(0) var<uniform> grade: Grade;
@group(0) @binding(1) var scene: texture_2d<f32>;
@group(0) @binding(2) var scene_sampler: sampler;

fn Corner(index: u32) -> Varyings {
    let uv = vec2f(vec2u(index & 2u, (index & 1u) * 2u));
    return Varyings(vec4f(uv * 2.0 - 1.0, 0.0, 1.0), uv);
}

@vertex
fn Vertex(@builtin(vertex_index) index: u32) -> VertexOutput {
    var outputs = VertexOutput();
    let index_1 = index;
    let result = Corner(index_1);
    outputs.position = result.position;
    outputs.uv = result.uv;
    return outputs;
}

fn ToUnit(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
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

fn DiskTap(index: u32, count: u32, rotation: f32) -> vec2f {
    let angle = f32(index) * 2.3999631 + rotation;
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}

fn Luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn Glow(uv: vec2f, rotation: f32) -> vec3f {
    let size = vec2f(textureDimensions(scene, 0));
    let radius = grade.glowRadius * size.y;
    let level = log2(max(1.5 * radius * 0.125, 1.0));
    var sum = vec4f(0.0);
    for (var i = 0u; i < 64u; i++) {
        let tap = DiskTap(i, 64u, rotation);
        let color = textureSampleLevel(scene, scene_sampler, uv + tap * radius / size, level).xyz;
        let excess = saturate(1.0 - grade.glowThreshold / max(Luminance(color), 0.0001));
        sum += vec4f(color * excess, 1.0) * exp(-4.0 * dot(tap, tap));
    }
    return sum.xyz / sum.w;
}

fn LinearToOklab(color: vec3f) -> vec3f {
    let cones = vec3f(dot(color, vec3f(0.41222146, 0.53633255, 0.051445995)),
        dot(color, vec3f(0.2119035, 0.6806995, 0.10739696)), dot(color, vec3f(0.08830246, 0.28171885, 0.6299787)));
    let roots = sign(cones) * pow(abs(cones), vec3f(0.33333334));
    return vec3f(dot(roots, vec3f(0.21045426, 0.7936178, -0.004072047)),
        dot(roots, vec3f(1.9779985, -2.4285922, 0.4505937)), dot(roots, vec3f(0.025904037, 0.78277177, -0.80867577)));
}

fn OklabToLinear(lab: vec3f) -> vec3f {
    let redward = vec3f(0.39633778, -0.105561346, -0.08948418);
    let yellowward = vec3f(0.21580376, -0.06385417, -1.2914855);
    let roots = lab.x + lab.y * redward + lab.z * yellowward;
    let cones = roots * roots * roots;
    return vec3f(dot(cones, vec3f(4.0767417, -3.3077116, 0.23096994)),
        dot(cones, vec3f(-1.268438, 2.6097574, -0.34131938)), dot(cones, vec3f(-0.0041960864, -0.7034186, 1.7076147)));
}

fn LinearToSrgb(color: vec3f) -> vec3f {
    return select(1.055 * pow(max(color, vec3f(0.0)), vec3f(0.41666666)) - 0.055, color * 12.92,
        color <= vec3f(0.0031308));
}

fn ToneMapReinhard(color: vec3f) -> vec3f {
    return color / (1.0 + color);
}

fn ToneMapAces(color: vec3f) -> vec3f {
    return saturate(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14));
}

fn HableCurve(x: vec3f) -> vec3f {
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.06666667;
}

fn ToneMapHable(color: vec3f) -> vec3f {
    return saturate(HableCurve(color) / HableCurve(vec3f(11.2)));
}

fn MinComponent(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

fn MaxComponent(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn ToneMapNeutral(color: vec3f) -> vec3f {
    let darkest = min(MinComponent(color), 0.08);
    let lowered = color - (darkest - darkest * darkest / 0.16);
    let peak = MaxComponent(lowered);
    if (peak <= 0.76) {
        return lowered;
    }
    let compressed = 1.0 - 0.057600003 / (peak + 1.0 - 1.52);
    return compressed * mix(vec3f(1.0), lowered / peak, vec3f(1.0 / (0.15 * (peak - compressed) + 1.0)));
}

fn ToneMap(color: vec3f, mapper: u32) -> vec3f {
    switch (mapper) {
        case ToneMapper_Clamp: {
            return saturate(color);
        }
        case ToneMapper_Reinhard: {
            return ToneMapReinhard(color);
        }
        case ToneMapper_Aces: {
            return ToneMapAces(color);
        }
        case ToneMapper_Hable: {
            return ToneMapHable(color);
        }
        default: {
            return ToneMapNeutral(color);
        }
    }
}

@fragment
fn Fragment(inputs: FragmentInput, @builtin(position) position: vec4f) -> FragmentOutput {
    var outputs = FragmentOutput();
    let input = Varyings(position, inputs.uv);
    let random = ToUnit(Hash2D(vec2u(input.position.xy)));
    let outward = input.uv - 0.5;
    var color = textureSample(scene, scene_sampler, input.uv).xyz;
    color.x = textureSample(scene, scene_sampler, input.uv - outward * grade.fringe).x;
    color.z = textureSample(scene, scene_sampler, input.uv + outward * grade.fringe).z;
    color += grade.glow * Glow(input.uv, 6.2831855 * random);
    let lab = LinearToOklab(color * exp2(grade.exposure));
    color = max(OklabToLinear(vec3f(lab.x, lab.yz * grade.saturation)), vec3f(0.0));
    color *= 1.0 - grade.vignette * smoothstep(0.3, 0.75, length(outward));
    outputs.result = vec4f(LinearToSrgb(ToneMap(color, ToneMapper_Neutral)) + (random - 0.5) * grade.grain, 1.0);
    return outputs;
}
