struct Light_std140 {
    float3 direction;
    float3 color;
    uint padding;
};

struct Scene_std140 {
    row_major float4x4 viewProjection;
    float3 cameraPosition;
    Light_std140 lamps[3];
};

struct Material {
    float3 color;
    float roughness;
};

struct Lit_vertInput {
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
};

struct Lit_vertOutput {
    float4 clip_position : SV_Position;
    float4 position : TEXCOORD0;
    float4 normal : TEXCOORD1;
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

struct Light {
    float3 direction;
    float3 color;
};

typedef Light array_Light_3[3];

struct Lit_fragInput {
    float4 position : SV_Position;
    float4 position_1 : TEXCOORD0;
    float4 normal : TEXCOORD1;
};

struct Lit_fragOutput {
    float4 result : SV_Target0;
};

struct Lit_frag_Inputs {
    float3 position;
    float3 normal;
};

cbuffer scene_block : register(b0) {
    Scene_std140 scene;
};

cbuffer material_block : register(b1) {
    Material material;
};

Lit_vertOutput Lit_vert(Lit_vertInput inputs) {
    Lit_vertOutput outputs = (Lit_vertOutput)0;
    float3 position = inputs.position;
    float3 normal = inputs.normal;
    outputs.clip_position = mul(float4(position, 1.0f), scene.viewProjection);
    outputs.position = float4(position, 1.0f);
    outputs.normal = float4(normal, 1.0f);
    return outputs;
}

Ggx Ggx_From(float3 color, float roughness) {
    Ggx value = { color, max(roughness, 0.045f) };
    return value;
}

float Square(float x) {
    return x * x;
}

float DistributionGgx(float nDotH, float alpha) {
    return Square(alpha / (1.0f - nDotH * nDotH + Square(nDotH * alpha))) / 3.1415927f;
}

float VisibilitySmith(float nDotV, float nDotL, float alpha) {
    float2 cosines = float2(nDotV, nDotL);
    return 0.5f / max(dot(cosines.yx, sqrt(lerp(cosines * cosines, (float2)1.0f, (float2)(alpha * alpha)))), 1.0e-6f);
}

float Grazing(float cosine) {
    float x = saturate(1.0f - cosine);
    return Square(x * x) * x;
}

float DiffuseBurley(float nDotV, float nDotL, float lDotH, float roughness) {
    float gain = 2.0f * roughness * lDotH * lDotH - 0.5f;
    return (1.0f + gain * Grazing(nDotV)) * (1.0f + gain * Grazing(nDotL)) / 3.1415927f;
}

float FresnelSchlick(float f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

float3 Ggx_Evaluate(Ggx self, Angles a) {
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(a.nDotH, alpha) * VisibilitySmith(a.nDotV, a.nDotL, alpha);
    float3 diffuse = self.color * DiffuseBurley(a.nDotV, a.nDotL, a.lDotH, self.roughness);
    return lerp(diffuse, (float3)highlight, (float3)FresnelSchlick(0.04f, a.lDotH));
}

float3 Ggx_Reflect(Ggx self, Angles angles) {
    return Ggx_Evaluate(self, angles) * angles.nDotL;
}

float3 Shade(Ggx surface, Light lights[3], float3 normal, float3 toView) {
    float3 sum = (float3)0.0f;
    for (uint index = 0u; index < 3u; index++) {
        Light light = lights[index];
        float3 halfway = normalize(light.direction + toView);
        Angles angles = { saturate(dot(normal, light.direction)), clamp(dot(normal, toView), 0.0001f, 1.0f),
            saturate(dot(normal, halfway)), saturate(dot(light.direction, halfway)) };
        sum += Ggx_Reflect(surface, angles) * light.color;
    }
    return sum;
}

Light unpack_Light(Light_std140 stored) {
    Light value = { stored.direction, stored.color };
    return value;
}

array_Light_3 unpack_array_Light_3(Light_std140 stored[3]) {
    Light result[3];
    for (int i = 0; i < 3; i++) {
        result[i] = unpack_Light(stored[i]);
    }
    return result;
}

float3 Select_vec3(bool3 a, float3 b, float3 c) {
    return float3(a.x ? b.x : c.x, a.y ? b.y : c.y, a.z ? b.z : c.z);
}

float3 LinearToSrgb(float3 color) {
    return Select_vec3(color <= 0.0031308f, color * 12.92f,
        1.055f * pow(max(color, (float3)0.0f), (float3)0.41666666f) - 0.055f);
}

float3 ToneMapAces(float3 color) {
    return saturate(color * (2.51f * color + 0.03f) / (color * (2.43f * color + 0.59f) + 0.14f));
}

Lit_fragOutput Lit_frag(Lit_fragInput inputs) {
    Lit_fragOutput outputs = (Lit_fragOutput)0;
    Lit_frag_Inputs varyings = { inputs.position_1.xyz * 1.0f, inputs.normal.xyz * 1.0f };
    float3 position = varyings.position;
    float3 normal = varyings.normal;
    Ggx surface = Ggx_From(material.color, material.roughness);
    float3 lit_ = Shade(surface, unpack_array_Light_3(scene.lamps), normalize(normal),
        normalize(scene.cameraPosition - position));
    outputs.result = float4(LinearToSrgb(ToneMapAces(0.7f * lit_ + 0.04f * material.color)), 1.0f);
    return outputs;
}
