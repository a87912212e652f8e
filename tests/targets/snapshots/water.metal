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

struct Water_std140 {
    packed_float3 color;
    float height;
};
static_assert(__builtin_offsetof(Water_std140, color) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Water_std140, height) == 12, "not the host's layout");
static_assert(sizeof(Water_std140) == 16, "not the host's layout");

struct VertexMainInput {
    float2 place [[attribute(0)]];
};

struct VertexMainOutput {
    float4 clip [[position]];
    float3 world [[user(locn0)]];
    float3 normal [[user(locn1)]];
};

struct Lamp {
    float3 position;
    float radius;
    float3 color;
};

struct FragmentMainInput {
    float3 world [[user(locn0)]];
    float3 normal [[user(locn1)]];
};

struct FragmentMainOutput {
    float4 result [[color(0)]];
};

struct Varyings {
    float4 clip;
    float3 world;
    float3 normal;
};

static float Time(constant Frame_std140& frame) {
    return frame.time;
}

static float4 Project(float3 world, constant Frame_std140& frame) {
    return frame.viewProjection * float4(world, 1.0f);
}

vertex VertexMainOutput VertexMain(VertexMainInput inputs [[stage_in]], constant Water_std140& water [[buffer(1)]],
    constant Frame_std140& frame [[buffer(0)]]) {
    VertexMainOutput outputs = VertexMainOutput{};
    float2 place = inputs.place;
    float height = 0.0f;
    float2 slope = float2(0.0f);
    for (uint index = 0u; index < 3u; index++) {
        float order = float(index + 1u);
        float2 direction = order * float2(cos(2.4f * order), sin(2.4f * order));
        float phase = dot(direction, place) + Time(frame) * sqrt(order);
        height += water.height / order * sin(phase);
        slope += water.height / order * cos(phase) * direction;
    }
    float3 world = float3(place.x, height, place.y);
    outputs.clip = Project(world, frame);
    outputs.world = world;
    outputs.normal = float3(-slope.x, 1.0f, -slope.y);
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
    constant Water_std140& water [[buffer(1)]], constant Frame_std140& frame [[buffer(0)]]) {
    FragmentMainOutput outputs = FragmentMainOutput{};
    Varyings input = Varyings{float4(0.0f), inputs.world, inputs.normal};
    outputs.result = float4(Shade(unpack_vec3(water.color), input.world, normalize(input.normal), frame), 1.0f);
    return outputs;
}
