#include <metal_stdlib>

using namespace metal;

struct Lamp_std140 {
    packed_float3 position;
    float radius;
    float3 color;
};
static_assert(__builtin_offsetof(Lamp_std140, position) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Lamp_std140, radius) == 12, "not the host's layout");
static_assert(__builtin_offsetof(Lamp_std140, color) == 16, "not the host's layout");
static_assert(sizeof(Lamp_std140) == 32, "not the host's layout");

struct Frame_std140 {
    float4x4 viewProjection;
    packed_float3 eye;
    float time;
    packed_float3 ambient;
    uint lampCount;
    packed_float3 fogColor;
    float fogDensity;
    array<Lamp_std140, 8> lamps;
};
static_assert(__builtin_offsetof(Frame_std140, viewProjection) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Frame_std140, eye) == 64, "not the host's layout");
static_assert(__builtin_offsetof(Frame_std140, time) == 76, "not the host's layout");
static_assert(__builtin_offsetof(Frame_std140, ambient) == 80, "not the host's layout");
static_assert(__builtin_offsetof(Frame_std140, lampCount) == 92, "not the host's layout");
static_assert(__builtin_offsetof(Frame_std140, fogColor) == 96, "not the host's layout");
static_assert(__builtin_offsetof(Frame_std140, fogDensity) == 108, "not the host's layout");
static_assert(__builtin_offsetof(Frame_std140, lamps) == 112, "not the host's layout");
static_assert(sizeof(Frame_std140) == 368, "not the host's layout");

struct Material {
    float4 tint;
    float alphaCutoff;
};
static_assert(__builtin_offsetof(Material, tint) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Material, alphaCutoff) == 16, "not the host's layout");
static_assert(sizeof(Material) == 32, "not the host's layout");

struct VertexMainInput {
    float3 position [[attribute(0)]];
    float3 normal [[attribute(1)]];
    float2 uv [[attribute(2)]];
};

struct VertexMainOutput {
    float4 clip [[position]];
    float3 world [[user(locn0)]];
    float3 normal [[user(locn1)]];
    float2 uv [[user(locn2)]];
};

struct Vertex {
    float3 position;
    float3 normal;
    float2 uv;
};

struct Lamp {
    float3 position;
    float radius;
    float3 color;
};

struct FragmentMainInput {
    float3 world [[user(locn0)]];
    float3 normal [[user(locn1)]];
    float2 uv [[user(locn2)]];
};

struct FragmentMainOutput {
    float4 result [[color(0)]];
};

struct Varyings {
    float4 clip;
    float3 world;
    float3 normal;
    float2 uv;
};

static float4 Project(float3 world, constant Frame_std140& frame) {
    return frame.viewProjection * float4(world, 1.0f);
}

static float3x3 mat3_from_mat4(float4x4 m) {
    return float3x3(m[0].xyz, m[1].xyz, m[2].xyz);
}

vertex VertexMainOutput VertexMain(VertexMainInput inputs [[stage_in]], constant float4x4& model [[buffer(2)]],
    constant Frame_std140& frame [[buffer(0)]]) {
    VertexMainOutput outputs = VertexMainOutput{};
    Vertex vertex_ = Vertex{inputs.position, inputs.normal, inputs.uv};
    float3 world = (model * float4(vertex_.position, 1.0f)).xyz;
    outputs.clip = Project(world, frame);
    outputs.world = world;
    outputs.normal = mat3_from_mat4(model) * vertex_.normal;
    outputs.uv = vertex_.uv;
    return outputs;
}

static float3 unpack_vec3(packed_float3 stored) {
    return float3(stored[0], stored[1], stored[2]);
}

static Lamp unpack_Lamp(Lamp_std140 stored) {
    return Lamp{unpack_vec3(stored.position), stored.radius, stored.color};
}

static float3 Shade(float3 albedo, float3 world, float3 normal, constant Frame_std140& frame) {
    float3 light = unpack_vec3(frame.ambient);
    uint end = min(frame.lampCount, 8u);
    for (uint index = 0u; index < end; index++) {
        Lamp lamp = unpack_Lamp(frame.lamps[index]);
        float3 toLamp = lamp.position - world;
        float reach = saturate(1.0f - length(toLamp) / lamp.radius);
        light += lamp.color * reach * reach * saturate(dot(normal, normalize(toLamp)));
    }
    float3 color = albedo * light;
    return color;
}

fragment FragmentMainOutput FragmentMain(FragmentMainInput inputs [[stage_in]],
    constant Material& material [[buffer(1)]], texture2d<float> albedoMap [[texture(0)]],
    sampler albedoMap_sampler [[sampler(0)]], constant Frame_std140& frame [[buffer(0)]]) {
    FragmentMainOutput outputs = FragmentMainOutput{};
    Varyings input = Varyings{float4(0.0f), inputs.world, inputs.normal, inputs.uv};
    float4 albedo = material.tint;
    albedo *= albedoMap.sample(albedoMap_sampler, input.uv);
    outputs.result = float4(Shade(albedo.xyz, input.world, normalize(input.normal), frame), albedo.w);
    return outputs;
}
