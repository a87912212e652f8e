struct Sun {
    float3 direction;
    float size;
    float3 irradiance;
    float3 ambient;
};

struct Object {
    row_major float4x4 toWorld;
    float3 color;
    float extent;
};

struct VertexInput {
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
};

struct VertexOutput {
    float4 position : SV_Position;
    float4 world : TEXCOORD0;
    float4 normal : TEXCOORD1;
};

struct Pcg {
    uint state;
};

struct Sample {
    float3 direction;
    float density;
};

struct FragmentInput {
    float4 position : SV_Position;
    float4 world : TEXCOORD0;
    float4 normal : TEXCOORD1;
};

struct FragmentOutput {
    float4 result : SV_Target0;
};

struct Varyings {
    float4 position;
    float3 world;
    float3 normal;
};

cbuffer viewProjection_block : register(b0) {
    row_major float4x4 viewProjection;
};

cbuffer sun_block : register(b1) {
    Sun sun;
};

RaytracingAccelerationStructure scene : register(t2);
ByteAddressBuffer cutoutUvs : register(t3);
Texture2D<float4> cutout : register(t4);
SamplerState cutout_sampler : register(s4);

cbuffer object_block : register(b2) {
    Object object;
};

float3x3 mat3_from_mat4(float4x4 m) {
    return float3x3(m[0].xyz, m[1].xyz, m[2].xyz);
}

VertexOutput Vertex(VertexInput inputs) {
    VertexOutput outputs = (VertexOutput)0;
    float3 position = inputs.position;
    float3 normal = inputs.normal;
    float4 world = mul(float4(position, 1.0f), object.toWorld);
    outputs.position = mul(world, viewProjection);
    outputs.world = float4(world.xyz, 1.0f);
    outputs.normal = float4(mul(normal, mat3_from_mat4(object.toWorld)), 1.0f);
    return outputs;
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

Pcg Pcg_New(uint seed) {
    Pcg value = { Hash(seed) };
    return value;
}

uint Hash2D(uint2 value) {
    return Hash(value.x + Hash(value.y));
}

float ToUnit(uint bits) {
    return float(bits >> 8u) / 16777216.0f;
}

uint Pcg_NextBits(inout Pcg self) {
    self.state = Advance(self.state);
    return Permute(self.state);
}

float Pcg_Next(inout Pcg self) {
    return ToUnit(Pcg_NextBits(self));
}

float2 Pcg_Next2D(inout Pcg self) {
    float value = Pcg_Next(self);
    float value_1 = Pcg_Next(self);
    return float2(value, value_1);
}

float2 InDisk(float2 square) {
    float angle = 6.2831855f * square.y;
    return sqrt(square.x) * float2(cos(angle), sin(angle));
}

float3x3 OrthonormalBasis(float3 normal) {
    float pole = normal.z >= 0.0f ? 1.0f : -1.0f;
    float2 k = normal.xy / (pole + normal.z);
    float3 tangent = float3(1.0f - pole * normal.x * k.x, -pole * normal.x * k.y, -pole * normal.x);
    return float3x3(tangent, cross(normal, tangent), normal);
}

Sample SampleCone(float2 square, float3 axis, float sine) {
    float height = sine * sine / (1.0f + sqrt(1.0f - sine * sine));
    float drop = square.x * height;
    float3 local = float3(InDisk(float2(drop * (2.0f - drop), square.y)), 1.0f - drop);
    Sample value = { mul(local, OrthonormalBasis(axis)), 1.0f / (6.2831855f * height) };
    return value;
}

float2 Hammersley(uint index, uint count) {
    return float2(float(index) / float(count), ToUnit(reversebits(index)));
}

float3x2 load_cutoutUvs_mat3x2(uint offset) {
    return float3x2(asfloat(cutoutUvs.Load2(offset)), asfloat(cutoutUvs.Load2(offset + 8u)),
        asfloat(cutoutUvs.Load2(offset + 16u)));
}

bool CandidateIsSolid(inout RayQuery<RAY_FLAG_NONE> query) {
    float2 weights = query.CandidateTriangleBarycentrics();
    float3x2 corners = load_cutoutUvs_mat3x2((query.CandidateInstanceID() + query.CandidatePrimitiveIndex()) * 24u);
    return cutout.SampleLevel(cutout_sampler, mul(float3(1.0f - weights.x - weights.y, weights), corners),
        0.0f).w >= 0.5f;
}

bool IsBlocked(float3 origin, float3 direction) {
    RayQuery<RAY_FLAG_NONE> query;
    RayDesc value = { origin, 0.0f, direction, 1.0e30f };
    query.TraceRayInline(scene, 516u, 255u, value);
    [loop] while (query.Proceed()) {
        if (CandidateIsSolid(query)) {
            query.CommitNonOpaqueTriangleHit();
        }
    }
    return (query.CommittedStatus() != COMMITTED_NOTHING);
}

float MaxComponent(float3 v) {
    return max(v.x, max(v.y, v.z));
}

float3 OffsetOrigin(float3 point_, float3 normal, float3 direction, float extent) {
    float margin = 1.9073486e-6f * (MaxComponent(abs(point_)) + extent);
    return point_ + normal * (dot(normal, direction) < 0.0f ? -margin : margin);
}

FragmentOutput Fragment(FragmentInput inputs) {
    FragmentOutput outputs = (FragmentOutput)0;
    Varyings input = { float4(inputs.position.xyz, 1.0f / inputs.position.w), inputs.world.xyz, inputs.normal.xyz };
    float3 normal = normalize(input.normal);
    Pcg random = Pcg_New(Hash2D(uint2(input.position.xy)));
    float2 shift = Pcg_Next2D(random);
    float lit_ = 0.0f;
    for (uint i = 0u; i < 8u; i++) {
        float3 direction = SampleCone(frac(Hammersley(i, 8u) + shift), sun.direction, sun.size).direction;
        float cosine = dot(normal, direction);
        bool holds = cosine > 0.0f;
        if (holds) {
            holds = !IsBlocked(OffsetOrigin(input.world, normal, direction, object.extent), direction);
        }
        if (holds) {
            lit_ += cosine / 8.0f;
        }
    }
    outputs.result = float4(object.color * (sun.ambient + sun.irradiance * lit_ / 3.1415927f), 1.0f);
    return outputs;
}
