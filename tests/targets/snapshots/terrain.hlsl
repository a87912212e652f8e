struct Camera {
    row_major float4x4 viewProjection;
    float3 position;
    float2 resolution;
};

struct Terrain {
    float halfSize;
    float height;
    float edgePixels;
    float3 toSun;
};

struct VertexOutput {
    float4 position : SV_Position;
    float4 ground : TEXCOORD0;
};

struct Corner_1 {
    float2 ground;
};

struct HullInput {
    float4 position : SV_Position;
    float4 ground : TEXCOORD0;
};

struct HullPatch {
    float outer[4] : SV_TessFactor;
    float inner[2] : SV_InsideTessFactor;
};

struct Control {
    float2 ground;
    float outer[4];
    float inner[2];
};

struct HullOutput {
    float4 position : SV_Position;
    float4 ground : TEXCOORD0;
};

struct DomainInput {
    float4 position : SV_Position;
    float4 ground : TEXCOORD0;
};

struct DomainPatch {
    float outer[4] : SV_TessFactor;
    float inner[2] : SV_InsideTessFactor;
};

struct DomainOutput {
    float4 clip : SV_Position;
    float4 ground : TEXCOORD0;
};

struct FragmentInput {
    float4 position : SV_Position;
    float4 ground : TEXCOORD0;
};

struct FragmentOutput {
    float4 result : SV_Target0;
};

struct Varyings {
    float4 clip;
    float2 ground;
};

cbuffer camera_block : register(b0) {
    Camera camera;
};

cbuffer terrain_block : register(b1) {
    Terrain terrain;
};

VertexOutput Vertex(uint index : SV_VertexID) {
    VertexOutput outputs = (VertexOutput)0;
    uint index_1 = index;
    uint patch = index_1 / 4u;
    uint2 corner = uint2(patch % 16u, patch / 16u) + ((uint2)index_1 >> uint2(0u, 1u) & 1u);
    outputs.ground = float4((float2(corner) * 2.0f / 16.0f - 1.0f) * terrain.halfSize, 0.0f, 1.0f);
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

float2 Jitter2D(float2 cell) {
    return (float2((uint2)Hash2D(uint2(int2(cell))) >> uint2(0u, 16u) & 0xFFFFu) + 0.5f) / 65536.0f;
}

float Slope2D(float2 corner, float2 offset) {
    return dot(normalize(Jitter2D(corner) - 0.5f), offset);
}

float Simplex2D(float2 p) {
    float2 skewed = p + (p.x + p.y) * 0.36602542f;
    float2 cell = floor(skewed);
    float2 inside = skewed - cell;
    float sum = 0.0f;
    float2 elements[3] = { (float2)0.0f, inside.x > inside.y ? float2(1.0f, 0.0f) : float2(0.0f, 1.0f), (float2)1.0f };
    for (uint index = 0u; index < 3u; index++) {
        float2 corner = elements[index];
        float2 along = inside - corner;
        float2 offset = along - (along.x + along.y) * 0.21132487f;
        sum += Falloff(dot(offset, offset)) * Slope2D(cell + corner, offset);
    }
    return sum * 99.0f;
}

float Simplex_At2D(float2 p) {
    return Simplex2D(p);
}

float Fbm2D(float2 p, uint octaves, float gain) {
    float2 sums = (float2)0.0f;
    float strength = 1.0f;
    uint end = octaves;
    [loop] for (uint v = 0u; v < end; v++) {
        sums += strength * float2(Simplex_At2D(p), 1.0f);
        strength *= gain;
        p = p * 2.0f + 17.31f;
    }
    return sums.x / max(sums.y, 1.0f);
}

float3 Corner(uint index) {
    return float3((uint3)index >> uint3(0u, 1u, 2u) & 1u);
}

float2 InverseLerp(float2 a, float2 b, float2 x) {
    return (x - a) / (b - a);
}

float2 Smootherstep(float2 low, float2 high, float2 x) {
    float2 t = saturate(InverseLerp(low, high, x));
    return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
}

float2 Weights(float2 corner, float2 offset) {
    return abs(1.0f - corner - Smootherstep((float2)0.0f, (float2)1.0f, offset));
}

float Gradient2D(float2 p) {
    float2 offset = p - floor(p);
    float sum = 0.0f;
    for (uint i = 0u; i < 4u; i++) {
        float2 corner = Corner(i).xy;
        float2 weights = Weights(corner, offset);
        sum += weights.x * weights.y * Slope2D(floor(p) + corner, offset - corner);
    }
    return sum * 1.4142135f;
}

float Gradient_At2D(float2 p) {
    return Gradient2D(p);
}

float Fbm2D_1(float2 p, uint octaves, float gain) {
    float2 sums = (float2)0.0f;
    float strength = 1.0f;
    uint end = octaves;
    [loop] for (uint v = 0u; v < end; v++) {
        sums += strength * float2(Gradient_At2D(p), 1.0f);
        strength *= gain;
        p = p * 2.0f + 17.31f;
    }
    return sums.x / max(sums.y, 1.0f);
}

float Elevation(float2 ground, uint octaves) {
    float2 p = ground / terrain.halfSize;
    float ridges = 1.0f - 2.0f * abs(Fbm2D(p * 0.9f + 3.1f, octaves, 0.42f));
    float island = smoothstep(0.0f, 1.0f, 1.0f - length(p));
    return island * (0.8f + 0.45f * ridges) + 0.1f * Fbm2D_1(p * 3.0f, octaves, 0.5f) * sqrt(island) - 0.16f;
}

float3 Surface(float2 ground, uint octaves) {
    return float3(ground.x, max(Elevation(ground, octaves), 0.0f) * terrain.height, ground.y);
}

float Level(Corner_1 a, Corner_1 b) {
    float3 middle = Surface((a.ground + b.ground) / 2.0f, 2u);
    float focal = length(transpose(camera.viewProjection)[1].xyz) * camera.resolution.y / 2.0f;
    return clamp(focal * distance(a.ground, b.ground) / distance(middle, camera.position) / terrain.edgePixels, 1.0f,
        64.0f);
}

HullPatch Hull_patch(InputPatch<HullInput, 4> inputs) {
    HullPatch patch = (HullPatch)0;
    Corner_1 c[4] = { { inputs[0].ground.xy * 1.0f }, { inputs[1].ground.xy * 1.0f }, { inputs[2].ground.xy * 1.0f },
        { inputs[3].ground.xy * 1.0f } };
    uint i = 0u;
    float outer[4] = { Level(c[0], c[2]), Level(c[0], c[1]), Level(c[1], c[3]), Level(c[2], c[3]) };
    Control result = { c[min(i, 3u)].ground, outer, { max(outer[1], outer[3]), max(outer[0], outer[2]) } };
    patch.outer[0] = result.outer[0];
    patch.outer[1] = result.outer[1];
    patch.outer[2] = result.outer[2];
    patch.outer[3] = result.outer[3];
    patch.inner[0] = result.inner[0];
    patch.inner[1] = result.inner[1];
    return patch;
}

[domain("quad")]
[partitioning("fractional_odd")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(4)]
[patchconstantfunc("Hull_patch")]
HullOutput Hull(InputPatch<HullInput, 4> inputs, uint i : SV_OutputControlPointID) {
    HullOutput outputs = (HullOutput)0;
    Corner_1 c[4] = { { inputs[0].ground.xy * 1.0f }, { inputs[1].ground.xy * 1.0f }, { inputs[2].ground.xy * 1.0f },
        { inputs[3].ground.xy * 1.0f } };
    uint i_1 = i;
    float outer[4] = { Level(c[0], c[2]), Level(c[0], c[1]), Level(c[1], c[3]), Level(c[2], c[3]) };
    Control result = { c[min(i_1, 3u)].ground, outer, { max(outer[1], outer[3]), max(outer[0], outer[2]) } };
    outputs.ground = float4(result.ground, 0.0f, 1.0f);
    return outputs;
}

[domain("quad")]
DomainOutput Domain(const OutputPatch<DomainInput, 4> inputs, DomainPatch patch, float2 at : SV_DomainLocation) {
    DomainOutput outputs = (DomainOutput)0;
    Control points[4] = { { inputs[0].ground.xy * 1.0f, { 0.0f, 0.0f, 0.0f, 0.0f }, { 0.0f, 0.0f } },
        { inputs[1].ground.xy * 1.0f, { 0.0f, 0.0f, 0.0f, 0.0f }, { 0.0f, 0.0f } },
        { inputs[2].ground.xy * 1.0f, { 0.0f, 0.0f, 0.0f, 0.0f }, { 0.0f, 0.0f } },
        { inputs[3].ground.xy * 1.0f, { 0.0f, 0.0f, 0.0f, 0.0f }, { 0.0f, 0.0f } } };
    float3 at_1 = float3(at.x, at.y, 0.0f);
    float2 ground = lerp(points[0].ground, points[3].ground, at_1.xy);
    outputs.clip = mul(float4(Surface(ground, 5u), 1.0f), camera.viewProjection);
    outputs.ground = float4(ground, 0.0f, 1.0f);
    return outputs;
}

float Sunlit(float3 point_) {
    float seen = 1.0f;
    for (int i = 1; i < 9; i++) {
        float travelled = 0.06f * terrain.halfSize * float(i);
        float3 along = point_ + terrain.toSun * travelled;
        seen = min(seen, 0.6f + 5.0f * (along.y - Surface(along.xz, 3u).y) / travelled);
    }
    return smoothstep(0.0f, 1.0f, seen);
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

FragmentOutput Fragment(FragmentInput inputs) {
    FragmentOutput outputs = (FragmentOutput)0;
    Varyings input = { (float4)0.0f, inputs.ground.xy * 1.0f };
    float elevation = Elevation(input.ground, 7u);
    float3 point_ = Surface(input.ground, 7u);
    float2 nudge = float2(0.003f * terrain.halfSize, 0.0f);
    float3 normal = normalize(cross(Surface(input.ground + nudge.yx, 7u) - point_,
        Surface(input.ground + nudge, 7u) - point_));
    float3 sea = lerp(float3(0.01f, 0.08f, 0.2f), float3(0.08f, 0.5f, 0.5f),
        (float3)smoothstep(-0.17f, 0.0f, elevation));
    float3 land = lerp(float3(0.75f, 0.62f, 0.4f), float3(0.08f, 0.2f, 0.04f),
        (float3)smoothstep(0.015f, 0.06f, elevation));
    land = lerp(land, float3(0.24f, 0.2f, 0.18f), (float3)smoothstep(-0.6f, -0.35f, 0.7f * elevation - normal.y));
    land = lerp(land, (float3)0.9f, (float3)smoothstep(0.88f, 0.96f, elevation + 0.4f * normal.y));
    float3 albedo = lerp(sea, land, (float3)smoothstep(-0.008f, 0.0f, elevation));
    float3 sun = float3(4.0f, 3.4f, 2.7f) * saturate(dot(normal, terrain.toSun)) * Sunlit(point_);
    float3 sky = float3(0.6f, 0.85f, 1.3f) * (0.5f + 0.5f * normal.y);
    outputs.result = float4(LinearToSrgb(ToneMapAces(albedo * (sun + sky) / 3.1415927f)), 1.0f);
    return outputs;
}
