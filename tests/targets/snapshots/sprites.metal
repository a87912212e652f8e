#include <metal_stdlib>

using namespace metal;

struct Camera {
    float4x4 view;
    float4x4 projection;
};
static_assert(__builtin_offsetof(Camera, view) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Camera, projection) == 64, "not the host's layout");
static_assert(sizeof(Camera) == 128, "not the host's layout");

struct Bubbles_vertInput {
    float2 position [[attribute(0)]];
    float3 center [[attribute(1)]];
    float radius [[attribute(2)]];
    float4 tint [[attribute(3)]];
};

struct Bubbles_vertOutput {
    float4 position [[position]];
    float2 corner_position [[user(locn0)]];
    float3 bubble_center [[user(locn1)]];
    float4 bubble_tint [[user(locn2)]];
};

struct Corner {
    float2 position;
};

struct Bubble {
    float3 center;
    float radius;
    float4 tint;
};

struct Bubbles_fragInput {
    float2 corner_position [[user(locn0)]];
    float3 bubble_center [[user(locn1)]];
    float4 bubble_tint [[user(locn2)]];
};

struct Bubbles_fragOutput {
    float4 color [[color(0)]];
};

struct Bubbles_frag_Inputs {
    float2 corner_position;
    float3 bubble_center;
    float4 bubble_tint;
};

vertex Bubbles_vertOutput Bubbles_vert(Bubbles_vertInput inputs [[stage_in]], constant Camera& camera [[buffer(0)]]) {
    Bubbles_vertOutput outputs = Bubbles_vertOutput{};
    Corner corner = Corner{inputs.position};
    Bubble bubble = Bubble{inputs.center, inputs.radius, inputs.tint};
    float4 center = camera.view * float4(bubble.center, 1.0f);
    outputs.position = camera.projection * (center + float4(corner.position * bubble.radius * 1.5f, 0.0f, 0.0f));
    outputs.corner_position = corner.position;
    outputs.bubble_center = bubble.center;
    outputs.bubble_tint = bubble.tint;
    return outputs;
}

static float Falloff(float squaredDistance) {
    float x = max(0.5f - squaredDistance, 0.0f);
    return x * x * (x * x);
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

static uint Hash3D(uint3 value) {
    return Hash(value.x + Hash2D(value.yz));
}

static float3 Jitter3D(float3 cell) {
    return (float3(uint3(Hash3D(uint3(int3(cell)))) >> uint3(0u, 10u, 20u) & 1023u) + 0.5f) / 1024.0f;
}

static float Slope3D(float3 corner, float3 offset) {
    return dot(normalize(Jitter3D(corner) - 0.5f), offset);
}

static float Simplex3D(float3 p) {
    float3 skewed = p + (p.x + p.y + p.z) / 3.0f;
    float3 cell = floor(skewed);
    float3 inside = skewed - cell;
    float3 wins = step(inside.yzz, inside.xxy);
    float3 rank = float3(wins.x + wins.y, 1.0f - wins.x + wins.z, 2.0f - wins.y - wins.z);
    float sum = 0.0f;
    for (int i = 0; i < 4; i++) {
        float3 corner = step(float3(float(int(3u - uint(i)))), rank);
        float3 along = inside - corner;
        float3 offset = along - (along.x + along.y + along.z) / 6.0f;
        sum += Falloff(dot(offset, offset)) * Slope3D(cell + corner, offset);
    }
    return sum * 107.0f;
}

static float3 HsvToRgb(float3 hsv) {
    float3 sixthsFromPrimary = abs(fract(hsv.x + float3(0.5f, 0.16666667f, 0.8333333f)) * 6.0f - 3.0f);
    return hsv.z * (1.0f - hsv.y * saturate(sixthsFromPrimary - 1.0f));
}

fragment Bubbles_fragOutput Bubbles_frag(Bubbles_fragInput inputs [[stage_in]]) {
    Bubbles_fragOutput outputs = Bubbles_fragOutput{};
    Bubbles_frag_Inputs varyings = Bubbles_frag_Inputs{inputs.corner_position, inputs.bubble_center,
        inputs.bubble_tint};
    Corner corner = Corner{varyings.corner_position};
    Bubble bubble = Bubble{varyings.bubble_center, 0.0f, varyings.bubble_tint};
    float r = length(corner.position);
    float inside = saturate((1.0f - r) / fwidth(r));
    float3 normal = float3(corner.position, sqrt(saturate(1.0f - r * r)));
    float rim = 0.1f + 0.9f * pow(1.0f - normal.z, 1.5f);
    float thickness = normal.z + 0.3f * Simplex3D(normal * 0.8f + bubble.center * 9.0f);
    float3 film = mix(HsvToRgb(float3(thickness, 0.6f, 1.0f)), bubble.tint.xyz, float3(0.5f));
    float glint = smoothstep(0.95f, 0.995f, dot(normal, float3(-0.5063697f, 0.55700666f, 0.65828055f)));
    outputs.color = inside * float4(film * rim + 0.7f * glint, 0.6f * rim);
    return outputs;
}
