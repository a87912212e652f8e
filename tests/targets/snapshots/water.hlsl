struct Lamp_std140 {
    float3 position;
    float radius;
    float3 color;
    uint padding;
};

struct Frame_std140 {
    row_major float4x4 viewProjection;
    float3 eye;
    float time;
    float3 ambient;
    uint lampCount;
    float3 fogColor;
    float fogDensity;
    Lamp_std140 lamps[8];
};

struct Water {
    float3 color;
    float height;
};

struct VertexMainInput {
    float2 place : TEXCOORD0;
};

struct VertexMainOutput {
    float4 clip : SV_Position;
    float4 world : TEXCOORD0;
    float4 normal : TEXCOORD1;
};

struct Lamp {
    float3 position;
    float radius;
    float3 color;
};

struct FragmentMainInput {
    float4 position : SV_Position;
    float4 world : TEXCOORD0;
    float4 normal : TEXCOORD1;
};

struct FragmentMainOutput {
    float4 result : SV_Target0;
};

struct Varyings {
    float4 clip;
    float3 world;
    float3 normal;
};

cbuffer frame_block : register(b0) {
    Frame_std140 frame;
};

cbuffer water_block : register(b0, space1) {
    Water water;
};

float Time() {
    return frame.time;
}

float4 Project(float3 world) {
    return mul(float4(world, 1.0f), frame.viewProjection);
}

VertexMainOutput VertexMain(VertexMainInput inputs) {
    VertexMainOutput outputs = (VertexMainOutput)0;
    float2 place = inputs.place;
    float height = 0.0f;
    float2 slope = (float2)0.0f;
    for (uint index = 0u; index < 3u; index++) {
        float order = float(index + 1u);
        float2 direction = order * float2(cos(2.4f * order), sin(2.4f * order));
        float phase = dot(direction, place) + Time() * sqrt(order);
        height += water.height / order * sin(phase);
        slope += water.height / order * cos(phase) * direction;
    }
    float3 world = float3(place.x, height, place.y);
    outputs.clip = Project(world);
    outputs.world = float4(world, 1.0f);
    outputs.normal = float4(float3(-slope.x, 1.0f, -slope.y), 1.0f);
    return outputs;
}

Lamp unpack_Lamp(Lamp_std140 stored) {
    Lamp value = { stored.position, stored.radius, stored.color };
    return value;
}

float3 Shade(float3 albedo, float3 world, float3 normal) {
    float3 light = frame.ambient;
    uint end = min(frame.lampCount, 8u);
    [loop] for (uint index = 0u; index < end; index++) {
        Lamp lamp = unpack_Lamp(frame.lamps[min(index, 7u)]);
        float3 toLamp = lamp.position - world;
        float reach = saturate(1.0f - length(toLamp) / lamp.radius);
        light += lamp.color * reach * reach * saturate(dot(normal, normalize(toLamp)));
    }
    float3 color = albedo * light;
    return color;
}

FragmentMainOutput FragmentMain(FragmentMainInput inputs) {
    FragmentMainOutput outputs = (FragmentMainOutput)0;
    Varyings input = { (float4)0.0f, inputs.world.xyz, inputs.normal.xyz };
    outputs.result = float4(Shade(water.color, input.world, normalize(input.normal)), 1.0f);
    return outputs;
}
