diagnostic(off, derivative_uniformity);

struct Camera {
    viewProjection: mat4x4f,
    position: vec3f,
    exposure: f32,
}

struct Light {
    direction: vec3f,
    intensity: f32,
    color: vec3f,
}

struct Material {
    baseColor: vec4f,
    emission: vec3f,
    metallic: f32,
    inlayColor: vec3f,
    inlayWidth: f32,
    roughness: f32,
    coat: f32,
    coatRoughness: f32,
    alphaCutoff: f32,
}

struct VertexMainInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
}

struct VertexMainOutput {
    @builtin(position) clip: vec4f,
    @location(0) local: vec3f,
    @location(1) world: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) uv: vec2f,
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
}

struct Surface {
    diffuse: vec3f,
    f0: vec3f,
    roughness: f32,
}

const ToneMapper_Clamp = 0u;
const ToneMapper_Reinhard = 1u;
const ToneMapper_Aces = 2u;
const ToneMapper_Hable = 3u;

struct FragmentMainInput {
    @location(0) local: vec3f,
    @location(1) world: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) uv: vec2f,
}

struct FragmentMainOutput {
    @location(0) result: vec4f,
}

struct Varyings {
    clip: vec4f,
    local: vec3f,
    world: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
}

const ToneMapper_Neutral = 4u;

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> light: Light;
@group(0) @binding(2) var<uniform> model: mat4x4f;
@group(0) @binding(3) var<uniform> material: Material;
@group(0) @binding(4) var baseColorMap: texture_2d<f32>;
@group(0) @binding(7) var baseColorMap_sampler: sampler;
@group(0) @binding(5) var surfaceMap: texture_2d<f32>;
@group(0) @binding(8) var surfaceMap_sampler: sampler;
@group(0) @binding(6) var normalMap: texture_2d<f32>;
@group(0) @binding(9) var normalMap_sampler: sampler;

fn Matrix(transform: mat3x3f) -> mat3x3f {
    let m = transform;
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * select(1.0, -1.0, dot(m[0], cofactors[0]) < 0.0);
}

fn mat3_from_mat4(m: mat4x4f) -> mat3x3f {
    return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
}

@vertex
fn VertexMain(inputs: VertexMainInput) -> VertexMainOutput {
    var outputs = VertexMainOutput();
    let vertex = Vertex(inputs.position, inputs.normal, inputs.tangent, inputs.uv);
    let world = model * vec4f(vertex.position, 1.0);
    outputs.clip = camera.viewProjection * world;
    outputs.local = vertex.position;
    outputs.world = world.xyz;
    outputs.normal = Matrix(mat3_from_mat4(model)) * vertex.normal;
    outputs.tangent = vec4f(mat3_from_mat4(model) * vertex.tangent.xyz, vertex.tangent.w);
    outputs.uv = vertex.uv;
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

fn Simplex_At3D(p: vec3f) -> f32 {
    return Simplex3D(p);
}

fn Fbm3D(p: vec3f, octaves: u32, gain: f32) -> f32 {
    var p_1 = p;
    var sums = vec2f(0.0);
    var strength = 1.0;
    let end = octaves;
    for (var v = 0u; v < end; v++) {
        sums += strength * vec2f(Simplex_At3D(p_1), 1.0);
        strength *= gain;
        p_1 = p_1 * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

fn KeepNearest(nearest: vec2f, candidate: f32) -> vec2f {
    return vec2f(min(nearest.x, candidate), clamp(candidate, nearest.x, nearest.y));
}

fn Worley3D(p: vec3f) -> vec2f {
    var nearest = vec2f(12.0);
    for (var i = 0u; i < 27u; i++) {
        let neighbor = vec3f(vec3u(i, i / 3u, i / 9u) % 3u) - 1.0;
        let offset = neighbor + Jitter3D(floor(p) + neighbor) - (p - floor(p));
        nearest = KeepNearest(nearest, dot(offset, offset));
    }
    return sqrt(nearest);
}

fn Inlay(local: vec3f) -> f32 {
    let waver = Fbm3D(local * 2.0, 3u, 0.45);
    let nearest = Worley3D(local * 2.1 + 0.12 * waver);
    let inside = material.inlayWidth * (1.0 + waver) - (nearest.y - nearest.x);
    return saturate(inside / (2.5 * length(fwidth(local)) + 1.0e-6));
}

fn NormalizeOr(v: vec3f, fallback: vec3f) -> vec3f {
    let squared = dot(v, v);
    return select(fallback, v * inverseSqrt(squared), squared > 1.0e-30);
}

fn OrthonormalBasis(normal: vec3f) -> mat3x3f {
    let pole = select(-1.0, 1.0, normal.z >= 0.0);
    let k = normal.xy / (pole + normal.z);
    let tangent = vec3f(1.0 - pole * normal.x * k.x, -pole * normal.x * k.y, -pole * normal.x);
    return mat3x3f(tangent, cross(normal, tangent), normal);
}

fn TangentFrame(normal: vec3f, tangent: vec4f) -> mat3x3f {
    let n = normalize(normal);
    let t = NormalizeOr(tangent.xyz - n * dot(n, tangent.xyz), OrthonormalBasis(n)[0]);
    return mat3x3f(t, cross(n, t) * select(1.0, -1.0, tangent.w < 0.0), n);
}

fn FromMap(texel: vec3f, strength: f32) -> vec3f {
    return normalize((texel * 2.0 - 1.0) * vec3f(strength, strength, 1.0));
}

fn Surface_FromMetallic(baseColor: vec3f, metallic: f32, roughness: f32) -> Surface {
    return Surface(baseColor * (1.0 - metallic), mix(vec3f(0.04), baseColor, vec3f(metallic)), max(roughness, 0.045));
}

fn ApproximateEnvironmentBrdf(nDotV: f32, roughness: f32) -> vec2f {
    let gloss = 1.0 - roughness;
    let edge = gloss * min(gloss * gloss, exp2(-9.28 * nDotV)) + 0.0425 - 0.0275 * roughness;
    return vec2f(1.04 - 0.572 * roughness - 1.04 * edge, 1.04 * edge + 0.022 * roughness - 0.04);
}

fn LookAt(eye: vec3f, target_: vec3f, up: vec3f) -> mat4x4f {
    let back = normalize(eye - target_);
    let right = normalize(cross(up, back));
    let turn = transpose(mat3x3f(right, cross(back, right), back));
    return mat4x4f(vec4f(turn[0], 0.0), vec4f(turn[1], 0.0), vec4f(turn[2], 0.0), vec4f(turn * -eye, 1.0));
}

fn SoftBox(direction: vec3f, towards: vec3f, halfSize: vec2f, blur: f32) -> f32 {
    let seen = LookAt(vec3f(0.0), towards, vec3f(0.0, 1.0, 0.0)) * vec4f(direction, 0.0);
    let reach = halfSize + blur;
    let cover = saturate((reach - abs(seen.xy)) / (2.0 * blur)) * min(halfSize / blur, vec2f(1.0));
    return cover.x * cover.y * smoothstep(0.0, blur, -seen.z);
}

fn Studio(direction: vec3f, roughness: f32) -> vec3f {
    let blur = 0.02 + roughness * roughness;
    let room = mix(vec3f(0.22, 0.18, 0.15), vec3f(0.5, 0.58, 0.7),
        vec3f(smoothstep(-0.3 - blur, 0.3 + blur, direction.y)));
    let key = SoftBox(direction, light.direction, vec2f(0.36, 0.24), blur);
    let rim = SoftBox(direction, vec3f(0.8, 0.2, -0.55), vec2f(0.12, 0.5), blur);
    return room + key * vec3f(7.0, 6.7, 6.3) + rim * vec3f(5.0, 6.5, 9.0);
}

fn Surface_Ambient(self_: Surface, irradiance: vec3f, radiance: vec3f, brdf: vec2f) -> vec3f {
    return mix(self_.diffuse * irradiance / 3.1415927, radiance, self_.f0 * brdf.x + brdf.y);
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

fn FresnelSchlick(f0: vec3f, cosine: f32) -> vec3f {
    return f0 + (1.0 - f0) * Grazing(cosine);
}

fn Surface_Direct(self_: Surface, normal: vec3f, toView: vec3f, toLight: vec3f) -> vec3f {
    let sum = toView + toLight;
    let halfway = sum * inverseSqrt(max(dot(sum, sum), 1.0e-12));
    let nDotV = saturate(dot(normal, toView));
    let nDotL = saturate(dot(normal, toLight));
    let alpha = Square(self_.roughness);
    let highlight = DistributionGgx(saturate(dot(normal, halfway)), alpha) * VisibilitySmith(nDotV, nDotL, alpha);
    return mix(self_.diffuse / 3.1415927, vec3f(highlight), FresnelSchlick(self_.f0, dot(toView, halfway))) * nDotL;
}

fn Shade(surface: Surface, normal: vec3f, toView: vec3f, occlusion: f32) -> vec3f {
    let brdf = ApproximateEnvironmentBrdf(saturate(dot(normal, toView)), surface.roughness);
    let mirrored = Studio(reflect(-toView, normal), surface.roughness);
    let ambient = Surface_Ambient(surface, 3.1415927 * Studio(normal, 1.0), mirrored, brdf);
    return Surface_Direct(surface, normal, toView, light.direction) * light.color * light.intensity + ambient
        * occlusion;
}

fn FresnelSchlick_1(f0: f32, cosine: f32) -> f32 {
    return f0 + (1.0 - f0) * Grazing(cosine);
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
fn FragmentMain(inputs: FragmentMainInput) -> FragmentMainOutput {
    var outputs = FragmentMainOutput();
    let input = Varyings(vec4f(0.0), inputs.local, inputs.world, inputs.normal, inputs.tangent, inputs.uv);
    let base = material.baseColor * textureSample(baseColorMap, baseColorMap_sampler, input.uv);
    let maps = textureSample(surfaceMap, surfaceMap_sampler, input.uv);
    let inlay = Inlay(input.local);
    let smoothNormal = normalize(input.normal);
    var normal = smoothNormal;
    normal = TangentFrame(normal, input.tangent)
        * FromMap(textureSample(normalMap, normalMap_sampler, input.uv).xyz, 1.0);
    let surface = Surface_FromMetallic(mix(base.xyz, material.inlayColor, vec3f(inlay)),
        mix(material.metallic * maps.z, 1.0, inlay), mix(material.roughness * maps.y, 0.5, inlay));
    let toView = normalize(camera.position - input.world);
    var color = Shade(surface, normal, toView, maps.x) + material.emission;
    let coat = Surface_FromMetallic(vec3f(0.0), 0.0, material.coatRoughness);
    let through = 1.0 - material.coat * FresnelSchlick_1(0.04, dot(smoothNormal, toView));
    color = color * through + material.coat * Shade(coat, smoothNormal, toView, maps.x);
    outputs.result = vec4f(LinearToSrgb(ToneMap(color * camera.exposure, ToneMapper_Neutral)), base.w);
    return outputs;
}
