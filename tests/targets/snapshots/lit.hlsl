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

struct Material {
    float4 tint;
    float alphaCutoff;
};

struct VertexMainInput {
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 uv : TEXCOORD2;
};

struct VertexMainOutput {
    float4 clip : SV_Position;
    float4 world : TEXCOORD0;
    float4 normal : TEXCOORD1;
    float4 uv : TEXCOORD2;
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
    float4 position : SV_Position;
    float4 world : TEXCOORD0;
    float4 normal : TEXCOORD1;
    float4 uv : TEXCOORD2;
};

struct FragmentMainOutput {
    float4 result : SV_Target0;
};

struct Varyings {
    float4 clip;
    float3 world;
    float3 normal;
    float2 uv;
};

cbuffer frame_block : register(b0) {
    Frame_std140 frame;
};

cbuffer material_block : register(b0, space1) {
    Material material;
};

Texture2D<float4> albedoMap : register(t1, space1);
SamplerState albedoMap_sampler : register(s1, space1);

cbuffer model_block : register(b1) {
    row_major float4x4 model;
};

float4 Project(float3 world) {
    return mul(float4(world, 1.0f), frame.viewProjection);
}

float3x3 mat3_from_mat4(float4x4 m) {
    return float3x3(m[0].xyz, m[1].xyz, m[2].xyz);
}

VertexMainOutput VertexMain(VertexMainInput inputs) {
    VertexMainOutput outputs = (VertexMainOutput)0;
    Vertex vertex = { inputs.position, inputs.normal, inputs.uv };
    float3 world = mul(float4(vertex.position, 1.0f), model).xyz;
    outputs.clip = Project(world);
    outputs.world = float4(world, 1.0f);
    outputs.normal = float4(mul(vertex.normal, mat3_from_mat4(model)), 1.0f);
    outputs.uv = float4(vertex.uv, 0.0f, 1.0f);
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
    Varyings input = { (float4)0.0f, inputs.world.xyz, inputs.normal.xyz, inputs.uv.xy };
    float4 albedo = material.tint;
    albedo *= albedoMap.Sample(albedoMap_sampler, input.uv);
    outputs.result = float4(Shade(albedo.xyz, input.world, normalize(input.normal)), albedo.w);
    return outputs;
}
