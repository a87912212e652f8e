struct Camera {
    row_major float4x4 view;
    row_major float4x4 projection;
};

struct Bubbles_vertInput {
    float2 position : TEXCOORD0;
    float3 center_ : TEXCOORD1;
    float radius : TEXCOORD2;
    float4 tint : TEXCOORD3;
};

struct Bubbles_vertOutput {
    float4 position : SV_Position;
    float4 corner_position : TEXCOORD0;
    float4 bubble_center : TEXCOORD1;
    float4 bubble_tint : TEXCOORD2;
};

struct Corner {
    float2 position;
};

struct Bubble {
    float3 center_;
    float radius;
    float4 tint;
};

struct Bubbles_fragInput {
    float4 position : SV_Position;
    float4 corner_position : TEXCOORD0;
    float4 bubble_center : TEXCOORD1;
    float4 bubble_tint : TEXCOORD2;
};

struct Bubbles_fragOutput {
    float4 color : SV_Target0;
};

struct Bubbles_frag_Inputs {
    float2 corner_position;
    float3 bubble_center;
    float4 bubble_tint;
};

cbuffer camera_block : register(b0) {
    Camera camera;
};

Bubbles_vertOutput Bubbles_vert(Bubbles_vertInput inputs) {
    Bubbles_vertOutput outputs = (Bubbles_vertOutput)0;
    Corner corner = { inputs.position };
    Bubble bubble = { inputs.center_, inputs.radius, inputs.tint };
    float4 center_ = mul(float4(bubble.center_, 1.0f), camera.view);
    outputs.position = mul(center_ + float4(corner.position * bubble.radius * 1.5f, 0.0f, 0.0f), camera.projection);
    outputs.corner_position = float4(corner.position, 0.0f, 1.0f);
    outputs.bubble_center = float4(bubble.center_, 1.0f);
    outputs.bubble_tint = bubble.tint;
    return outputs;
}

float Falloff(float squaredDistance) {
    float x = max(0.5f - squaredDistance, 0.0f);
    return x * x * (x * x);
}

uint Permute(uint state) {
    uint word = (state ^ state >> ((state >> 28u) + 4u & 31u)) * 0x108EF2D9u;
    return word ^ word >> 22u;
}

uint Advance(uint state) {
    return state * 0x2C9277B5u + 0xAC564B05u;
}

uint Hash(uint value) {
    return Permute(Advance(value));
}

uint Hash2D(uint2 value) {
    return Hash(value.x + Hash(value.y));
}

uint Hash3D(uint3 value) {
    return Hash(value.x + Hash2D(value.yz));
}

float3 Jitter3D(float3 cell) {
    return (float3((uint3)Hash3D(uint3(int3(cell))) >> uint3(0u, 10u, 20u) & 1023u) + 0.5f) / 1024.0f;
}

float Slope3D(float3 corner, float3 offset) {
    return dot(normalize(Jitter3D(corner) - 0.5f), offset);
}

float Simplex3D(float3 p) {
    float3 skewed = p + (p.x + p.y + p.z) / 3.0f;
    float3 cell = floor(skewed);
    float3 inside = skewed - cell;
    float3 wins = step(inside.yzz, inside.xxy);
    float3 rank = float3(wins.x + wins.y, 1.0f - wins.x + wins.z, 2.0f - wins.y - wins.z);
    float sum = 0.0f;
    for (int i = 0; i < 4; i++) {
        float3 corner = step((float3)float(3 - i), rank);
        float3 along = inside - corner;
        float3 offset = along - (along.x + along.y + along.z) / 6.0f;
        sum += Falloff(dot(offset, offset)) * Slope3D(cell + corner, offset);
    }
    return sum * 107.0f;
}

float3 HsvToRgb(float3 hsv) {
    float3 sixthsFromPrimary = abs(frac(hsv.x + float3(0.5f, 0.16666667f, 0.8333333f)) * 6.0f - 3.0f);
    return hsv.z * (1.0f - hsv.y * saturate(sixthsFromPrimary - 1.0f));
}

Bubbles_fragOutput Bubbles_frag(Bubbles_fragInput inputs) {
    Bubbles_fragOutput outputs = (Bubbles_fragOutput)0;
    Bubbles_frag_Inputs varyings = { inputs.corner_position.xy, inputs.bubble_center.xyz, inputs.bubble_tint };
    Corner corner = { varyings.corner_position };
    Bubble bubble = { varyings.bubble_center, 0.0f, varyings.bubble_tint };
    float r = length(corner.position);
    float inside = saturate((1.0f - r) / fwidth(r));
    float3 normal = float3(corner.position, sqrt(saturate(1.0f - r * r)));
    float rim = 0.1f + 0.9f * pow(1.0f - normal.z, 1.5f);
    float thickness = normal.z + 0.3f * Simplex3D(normal * 0.8f + bubble.center_ * 9.0f);
    float3 film = lerp(HsvToRgb(float3(thickness, 0.6f, 1.0f)), bubble.tint.xyz, (float3)0.5f);
    float glint = smoothstep(0.95f, 0.995f, dot(normal, float3(-0.5063697f, 0.55700666f, 0.65828055f)));
    outputs.color = inside * float4(film * rim + 0.7f * glint, 0.6f * rim);
    return outputs;
}
