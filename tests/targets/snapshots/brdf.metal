#include <metal_stdlib>

using namespace metal;

struct Light {
    float3 direction;
    float3 color;
};
static_assert(__builtin_offsetof(Light, direction) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Light, color) == 16, "not the host's layout");
static_assert(sizeof(Light) == 32, "not the host's layout");

struct Scene {
    float4x4 viewProjection;
    float3 cameraPosition;
    array<Light, 3> lamps;
};
static_assert(__builtin_offsetof(Scene, viewProjection) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Scene, cameraPosition) == 64, "not the host's layout");
static_assert(__builtin_offsetof(Scene, lamps) == 80, "not the host's layout");
static_assert(sizeof(Scene) == 176, "not the host's layout");

struct Material_std140 {
    packed_float3 color;
    float roughness;
};
static_assert(__builtin_offsetof(Material_std140, color) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Material_std140, roughness) == 12, "not the host's layout");
static_assert(sizeof(Material_std140) == 16, "not the host's layout");

struct Lit_vertInput {
    float3 position [[attribute(0)]];
    float3 normal [[attribute(1)]];
};

struct Lit_vertOutput {
    float4 clip_position [[position]];
    float3 position [[user(locn0)]];
    float3 normal [[user(locn1)]];
};

struct Ggx {
    float3 color;
    float roughness;
};

struct Angles {
    float nDotL;
    float nDotV;
    float nDotH;
    float lDotH;
};

struct Lit_fragInput {
    float3 position [[user(locn0)]];
    float3 normal [[user(locn1)]];
};

struct Lit_fragOutput {
    float4 result [[color(0)]];
};

struct Lit_frag_Inputs {
    float3 position;
    float3 normal;
};

vertex Lit_vertOutput Lit_vert(Lit_vertInput inputs [[stage_in]], constant Scene& scene [[buffer(0)]]) {
    Lit_vertOutput outputs = Lit_vertOutput{};
    float3 position = inputs.position;
    float3 normal = inputs.normal;
    outputs.clip_position = scene.viewProjection * float4(position, 1.0f);
    outputs.position = position;
    outputs.normal = normal;
    return outputs;
}

static Ggx Ggx_From(float3 color, float roughness) {
    return Ggx{color, max(roughness, 0.045f)};
}

static float3 unpack_vec3(packed_float3 stored) {
    return float3(stored[0], stored[1], stored[2]);
}

static float Square(float x) {
    return x * x;
}

static float DistributionGgx(float nDotH, float alpha) {
    return Square(alpha / (1.0f - nDotH * nDotH + Square(nDotH * alpha))) / 3.1415927f;
}

static float VisibilitySmith(float nDotV, float nDotL, float alpha) {
    float2 cosines = float2(nDotV, nDotL);
    return 0.5f / max(dot(cosines.yx, sqrt(mix(cosines * cosines, float2(1.0f), float2(alpha * alpha)))), 1.0e-6f);
}

static float Grazing(float cosine) {
    float x = saturate(1.0f - cosine);
    return Square(x * x) * x;
}

static float DiffuseBurley(float nDotV, float nDotL, float lDotH, float roughness) {
    float gain = 2.0f * roughness * lDotH * lDotH - 0.5f;
    return (1.0f + gain * Grazing(nDotV)) * (1.0f + gain * Grazing(nDotL)) / 3.1415927f;
}

static float FresnelSchlick(float f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

static float3 Ggx_Evaluate(Ggx self, Angles a) {
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(a.nDotH, alpha) * VisibilitySmith(a.nDotV, a.nDotL, alpha);
    float3 diffuse = self.color * DiffuseBurley(a.nDotV, a.nDotL, a.lDotH, self.roughness);
    return mix(diffuse, float3(highlight), float3(FresnelSchlick(0.04f, a.lDotH)));
}

static float3 Ggx_Reflect(Ggx self, Angles angles) {
    return Ggx_Evaluate(self, angles) * angles.nDotL;
}

static float3 Shade(Ggx surface, array<Light, 3> lights, float3 normal, float3 toView) {
    float3 sum = float3(0.0f);
    for (uint index = 0u; index < 3u; index++) {
        Light light = lights[index];
        float3 halfway = normalize(light.direction + toView);
        Angles angles = Angles{saturate(dot(normal, light.direction)), clamp(dot(normal, toView), 0.0001f, 1.0f),
            saturate(dot(normal, halfway)), saturate(dot(light.direction, halfway))};
        sum += Ggx_Reflect(surface, angles) * light.color;
    }
    return sum;
}

static float3 LinearToSrgb(float3 color) {
    return select(1.055f * pow(max(color, float3(0.0f)), float3(0.41666666f)) - 0.055f, color * 12.92f,
        color <= float3(0.0031308f));
}

static float3 ToneMapAces(float3 color) {
    return saturate(color * (2.51f * color + 0.03f) / (color * (2.43f * color + 0.59f) + 0.14f));
}

fragment Lit_fragOutput Lit_frag(Lit_fragInput inputs [[stage_in]], constant Material_std140& material [[buffer(1)]],
    constant Scene& scene [[buffer(0)]]) {
    Lit_fragOutput outputs = Lit_fragOutput{};
    Lit_frag_Inputs varyings = Lit_frag_Inputs{inputs.position, inputs.normal};
    float3 position = varyings.position;
    float3 normal = varyings.normal;
    Ggx surface = Ggx_From(unpack_vec3(material.color), material.roughness);
    float3 lit = Shade(surface, scene.lamps, normalize(normal), normalize(scene.cameraPosition - position));
    outputs.result = float4(LinearToSrgb(ToneMapAces(0.7f * lit + 0.04f * unpack_vec3(material.color))), 1.0f);
    return outputs;
}
