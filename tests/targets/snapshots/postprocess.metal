#include <metal_stdlib>

using namespace metal;

struct Grade {
    float exposure;
    float saturation;
    float glow;
    float glowThreshold;
    float glowRadius;
    float fringe;
    float vignette;
    float grain;
};
static_assert(__builtin_offsetof(Grade, exposure) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Grade, saturation) == 4, "not the host's layout");
static_assert(__builtin_offsetof(Grade, glow) == 8, "not the host's layout");
static_assert(__builtin_offsetof(Grade, glowThreshold) == 12, "not the host's layout");
static_assert(__builtin_offsetof(Grade, glowRadius) == 16, "not the host's layout");
static_assert(__builtin_offsetof(Grade, fringe) == 20, "not the host's layout");
static_assert(__builtin_offsetof(Grade, vignette) == 24, "not the host's layout");
static_assert(__builtin_offsetof(Grade, grain) == 28, "not the host's layout");
static_assert(sizeof(Grade) == 32, "not the host's layout");

struct Varyings {
    float4 position;
    float2 uv;
};

struct VertexOutput {
    float4 position [[position]];
    float2 uv [[user(locn0)]];
};

constant uint ToneMapper_Clamp = 0u;
constant uint ToneMapper_Reinhard = 1u;
constant uint ToneMapper_Aces = 2u;
constant uint ToneMapper_Hable = 3u;

struct FragmentInput {
    float2 uv [[user(locn0)]];
};

struct FragmentOutput {
    float4 result [[color(0)]];
};

constant uint ToneMapper_Neutral = 4u;

static Varyings Corner(uint index) {
    float2 uv = float2(uint2(index & 2u, (index & 1u) * 2u));
    return Varyings{float4(uv * 2.0f - 1.0f, 0.0f, 1.0f), uv};
}

vertex VertexOutput Vertex(uint index [[vertex_id]]) {
    VertexOutput outputs = VertexOutput{};
    uint index_1 = index;
    Varyings result = Corner(index_1);
    outputs.position = result.position;
    outputs.uv = result.uv;
    return outputs;
}

static float ToUnit(uint bits) {
    return float(bits >> 8u) / 16777216.0f;
}

static uint Permute(uint state) {
    uint word = (state ^ state >> ((state >> 28u) + 4u & 31u)) * 0x108EF2D9u;
    return word ^ word >> 22u;
}

static uint Advance(uint state) {
    return state * 0x2C9277B5u + 0xAC564B05u;
}

static uint Hash(uint value) {
    return Permute(Advance(value));
}

static uint Hash2D(uint2 value) {
    return Hash(value.x + Hash(value.y));
}

static float2 DiskTap(uint index, uint count, float rotation) {
    float angle = float(index) * 2.3999631f + rotation;
    return sqrt((float(index) + 0.5f) / float(count)) * float2(cos(angle), sin(angle));
}

static float Luminance(float3 color) {
    return dot(color, float3(0.2126f, 0.7152f, 0.0722f));
}

static float3 Glow(float2 uv, float rotation, texture2d<float> scene, constant Grade& grade, sampler scene_sampler) {
    float2 size = float2(uint2(scene.get_width(), scene.get_height()));
    float radius = grade.glowRadius * size.y;
    float level_ = log2(max(1.5f * radius * 0.125f, 1.0f));
    float4 sum = float4(0.0f);
    for (uint i = 0u; i < 64u; i++) {
        float2 tap = DiskTap(i, 64u, rotation);
        float3 color = scene.sample(scene_sampler, uv + tap * radius / size, level(level_)).xyz;
        float excess = saturate(1.0f - grade.glowThreshold / max(Luminance(color), 0.0001f));
        sum += float4(color * excess, 1.0f) * exp(-4.0f * dot(tap, tap));
    }
    return sum.xyz / sum.w;
}

static float3 LinearToOklab(float3 color) {
    float3 cones = float3(dot(color, float3(0.41222146f, 0.53633255f, 0.051445995f)),
        dot(color, float3(0.2119035f, 0.6806995f, 0.10739696f)),
        dot(color, float3(0.08830246f, 0.28171885f, 0.6299787f)));
    float3 roots = sign(cones) * pow(abs(cones), float3(0.33333334f));
    return float3(dot(roots, float3(0.21045426f, 0.7936178f, -0.004072047f)),
        dot(roots, float3(1.9779985f, -2.4285922f, 0.4505937f)),
        dot(roots, float3(0.025904037f, 0.78277177f, -0.80867577f)));
}

static float3 OklabToLinear(float3 lab) {
    float3 redward = float3(0.39633778f, -0.105561346f, -0.08948418f);
    float3 yellowward = float3(0.21580376f, -0.06385417f, -1.2914855f);
    float3 roots = lab.x + lab.y * redward + lab.z * yellowward;
    float3 cones = roots * roots * roots;
    return float3(dot(cones, float3(4.0767417f, -3.3077116f, 0.23096994f)),
        dot(cones, float3(-1.268438f, 2.6097574f, -0.34131938f)),
        dot(cones, float3(-0.0041960864f, -0.7034186f, 1.7076147f)));
}

static float3 LinearToSrgb(float3 color) {
    return select(1.055f * pow(max(color, float3(0.0f)), float3(0.41666666f)) - 0.055f, color * 12.92f,
        color <= float3(0.0031308f));
}

static float3 ToneMapReinhard(float3 color) {
    return color / (1.0f + color);
}

static float3 ToneMapAces(float3 color) {
    return saturate(color * (2.51f * color + 0.03f) / (color * (2.43f * color + 0.59f) + 0.14f));
}

static float3 HableCurve(float3 x) {
    return (x * (0.15f * x + 0.05f) + 0.004f) / (x * (0.15f * x + 0.5f) + 0.06f) - 0.06666667f;
}

static float3 ToneMapHable(float3 color) {
    return saturate(HableCurve(color) / HableCurve(float3(11.2f)));
}

static float MinComponent(float3 v) {
    return min(v.x, min(v.y, v.z));
}

static float MaxComponent(float3 v) {
    return max(v.x, max(v.y, v.z));
}

static float3 ToneMapNeutral(float3 color) {
    float darkest = min(MinComponent(color), 0.08f);
    float3 lowered = color - (darkest - darkest * darkest / 0.16f);
    float peak = MaxComponent(lowered);
    if (peak <= 0.76f) {
        return lowered;
    }
    float compressed = 1.0f - 0.057600003f / (peak + 1.0f - 1.52f);
    return compressed * mix(float3(1.0f), lowered / peak, float3(1.0f / (0.15f * (peak - compressed) + 1.0f)));
}

static float3 ToneMap(float3 color, uint mapper) {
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
    return float3(0.0f);
}

fragment FragmentOutput Fragment(FragmentInput inputs [[stage_in]], float4 position [[position]],
    texture2d<float> scene [[texture(1)]], sampler scene_sampler [[sampler(1)]], constant Grade& grade [[buffer(0)]]) {
    FragmentOutput outputs = FragmentOutput{};
    Varyings input = Varyings{position, inputs.uv};
    float random = ToUnit(Hash2D(uint2(input.position.xy)));
    float2 outward = input.uv - 0.5f;
    float3 color = scene.sample(scene_sampler, input.uv).xyz;
    color.x = scene.sample(scene_sampler, input.uv - outward * grade.fringe).x;
    color.z = scene.sample(scene_sampler, input.uv + outward * grade.fringe).z;
    color += grade.glow * Glow(input.uv, 6.2831855f * random, scene, grade, scene_sampler);
    float3 lab = LinearToOklab(color * exp2(grade.exposure));
    color = max(OklabToLinear(float3(lab.x, lab.yz * grade.saturation)), float3(0.0f));
    color *= 1.0f - grade.vignette * smoothstep(0.3f, 0.75f, length(outward));
    outputs.result = float4(LinearToSrgb(ToneMap(color, ToneMapper_Neutral)) + (random - 0.5f) * grade.grain, 1.0f);
    return outputs;
}
