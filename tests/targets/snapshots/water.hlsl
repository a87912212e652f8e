struct View {
    row_major float4x4 toClip;
    float3 eye;
    float time;
};

struct Sun {
    row_major float4x4 toShadow;
    float3 toLight;
    float3 color;
    float3 ambient;
};

struct Lamp_std140 {
    float3 position;
    float radius;
    float3 color;
    uint padding;
};

struct Room_std140 {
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

struct Placement_std430 {
    row_major float3x4 rows;
    float4 normals[3];
};

struct Point {
    float3 position;
    float3 normal;
    float4 tangent;
    float2 uv;
};

struct Vertex {
    float3 position;
    float3 normal;
    float4 tangent;
    float2 uv;
};

struct Placement {
    float3x4 rows;
    float3x3 normals;
};

struct Indoors_vertInput {
    float3 position : TEXCOORD0;
};

struct Indoors_vertOutput {
    precise float4 position_position : SV_Position;
    float4 point_position : TEXCOORD0;
    float4 point_normal : TEXCOORD1;
};

struct Clip {
    float4 position;
};

struct Indoors_vert_Outputs {
    Clip position;
    float3 point_position;
    float3 point_normal;
};

struct Look {
    float3 albedo;
    float alpha;
    float metallic;
    float roughness;
    float3 emission;
};

struct Lamp {
    float3 position;
    float radius;
    float3 color;
};

struct Indoors_fragInput {
    float4 position : SV_Position;
    float4 point_position : TEXCOORD0;
    float4 point_normal : TEXCOORD1;
};

struct Indoors_fragOutput {
    float4 result : SV_Target0;
};

struct Indoors_frag_Inputs {
    float3 point_position;
    float3 point_normal;
};

struct Forward_vertInput {
    float3 position : TEXCOORD0;
};

struct Forward_vertOutput {
    precise float4 position_position : SV_Position;
    float4 point_position : TEXCOORD0;
    float4 point_normal : TEXCOORD1;
};

struct Forward_vert_Outputs {
    Clip position;
    float3 point_position;
    float3 point_normal;
};

struct Surface {
    float3 diffuse;
    float3 f0;
    float roughness;
};

struct Forward_fragInput {
    float4 position : SV_Position;
    float4 point_position : TEXCOORD0;
    float4 point_normal : TEXCOORD1;
};

struct Forward_fragOutput {
    float4 result : SV_Target0;
};

struct Forward_frag_Inputs {
    float3 point_position;
    float3 point_normal;
};

struct GBuffer_vertInput {
    float3 position : TEXCOORD0;
};

struct GBuffer_vertOutput {
    precise float4 position_position : SV_Position;
    float4 point_normal : TEXCOORD0;
};

struct GBuffer_vert_Outputs {
    Clip position;
    float3 point_normal;
};

struct Deferred {
    float4 albedo;
    float4 normal;
    float4 emission;
};

struct GBuffer_fragInput {
    float4 position : SV_Position;
    float4 point_normal : TEXCOORD0;
};

struct GBuffer_fragOutput {
    float4 albedo : SV_Target0;
    float4 normal : SV_Target1;
    float4 emission : SV_Target2;
};

struct GBuffer_frag_Inputs {
    float3 point_normal;
};

struct Shadow_vertInput {
    float3 position : TEXCOORD0;
};

struct Shadow_vertOutput {
    precise float4 position_position : SV_Position;
};

struct Shadow_vert_Outputs {
    Clip position;
};

struct Depth_vertInput {
    float3 position : TEXCOORD0;
};

struct Depth_vertOutput {
    precise float4 position_position : SV_Position;
};

struct Depth_vert_Outputs {
    Clip position;
};

cbuffer view_block : register(b0) {
    View view;
};

cbuffer sun_block : register(b1) {
    Sun sun;
};

Texture2D<float> shadowMap : register(t2);
SamplerComparisonState shadowMap_sampler : register(s2);

cbuffer room_block : register(b4) {
    Room_std140 room;
};

cbuffer water_block : register(b0, space1) {
    Water water;
};

cbuffer placement_block : register(b2) {
    Placement_std430 placement;
};

Point Water_Displace(Point point_) {
    float phase = point_.position.x + view.time;
    point_.position.y += water.height * sin(phase);
    Point value = { point_.position, normalize(float3(-water.height * cos(phase), 1.0f, 0.0f)), (float4)0.0f,
        (float2)0.0f };
    return value;
}

Point Vertex_ToPoint(Vertex self) {
    Point value = { self.position, (float3)0.0f, (float4)0.0f, (float2)0.0f };
    return value;
}

Vertex Placement_Move(Placement self, Vertex vertex) {
    Vertex value = { mul(self.rows, float4(vertex.position, 1.0f)), (float3)0.0f, (float4)0.0f, (float2)0.0f };
    return value;
}

float3x3 unpack_mat3(float4 stored[3]) {
    return float3x3(stored[0].xyz, stored[1].xyz, stored[2].xyz);
}

Placement unpack_Placement(Placement_std430 stored) {
    Placement value = { stored.rows, unpack_mat3(stored.normals) };
    return value;
}

Indoors_vertOutput Indoors_vert(Indoors_vertInput inputs) {
    Indoors_vertOutput outputs = (Indoors_vertOutput)0;
    Vertex vertex = { inputs.position, (float3)0.0f, (float4)0.0f, (float2)0.0f };
    Point point_ = Water_Displace(Vertex_ToPoint(Placement_Move(unpack_Placement(placement), vertex)));
    Indoors_vert_Outputs result = { { mul(float4(point_.position, 1.0f), view.toClip) }, point_.position,
        point_.normal };
    outputs.position_position = result.position.position;
    outputs.point_position = float4(result.point_position, 1.0f);
    outputs.point_normal = float4(result.point_normal, 1.0f);
    return outputs;
}

Look Water_Describe(Point point_) {
    Look value = { water.color, 1.0f, 0.0f, 0.1f, (float3)0.0f };
    return value;
}

float3 Water_Normal(Point point_) {
    return point_.normal;
}

Lamp unpack_Lamp(Lamp_std140 stored) {
    Lamp value = { stored.position, stored.radius, stored.color };
    return value;
}

float4 Lamplit_Shade(Point point_, Look look) {
    float3 light = room.ambient;
    uint end = min(room.lampCount, 8u);
    [loop] for (uint index = 0u; index < end; index++) {
        Lamp lamp = unpack_Lamp(room.lamps[min(index, 7u)]);
        float3 toLamp = lamp.position - point_.position;
        float reach = saturate(1.0f - length(toLamp) / lamp.radius);
        light += lamp.color * reach * reach * saturate(dot(point_.normal, normalize(toLamp)));
    }
    float3 color = look.albedo * light + look.emission;
    return float4(color, look.alpha);
}

Indoors_fragOutput Indoors_frag(Indoors_fragInput inputs) {
    Indoors_fragOutput outputs = (Indoors_fragOutput)0;
    Indoors_frag_Inputs varyings = { inputs.point_position.xyz, inputs.point_normal.xyz };
    Point point_ = { varyings.point_position, varyings.point_normal, (float4)0.0f, (float2)0.0f };
    point_.normal = normalize(point_.normal);
    Look look = Water_Describe(point_);
    point_.normal = Water_Normal(point_);
    outputs.result = Lamplit_Shade(point_, look);
    return outputs;
}

Forward_vertOutput Forward_vert(Forward_vertInput inputs) {
    Forward_vertOutput outputs = (Forward_vertOutput)0;
    Vertex vertex = { inputs.position, (float3)0.0f, (float4)0.0f, (float2)0.0f };
    Point point_ = Water_Displace(Vertex_ToPoint(Placement_Move(unpack_Placement(placement), vertex)));
    Forward_vert_Outputs result = { { mul(float4(point_.position, 1.0f), view.toClip) }, point_.position,
        point_.normal };
    outputs.position_position = result.position.position;
    outputs.point_position = float4(result.point_position, 1.0f);
    outputs.point_normal = float4(result.point_normal, 1.0f);
    return outputs;
}

Surface Surface_FromMetallic(float3 baseColor, float metallic, float roughness) {
    Surface value = { baseColor * (1.0f - metallic), lerp((float3)0.04f, baseColor, (float3)metallic),
        max(roughness, 0.045f) };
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

float3 FresnelSchlick(float3 f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

float3 Surface_Direct(Surface self, float3 normal, float3 toView, float3 toLight) {
    float3 sum = toView + toLight;
    float3 halfway = sum * rsqrt(max(dot(sum, sum), 1.0e-12f));
    float nDotV = saturate(dot(normal, toView));
    float nDotL = saturate(dot(normal, toLight));
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(saturate(dot(normal, halfway)), alpha) * VisibilitySmith(nDotV, nDotL, alpha);
    return lerp(self.diffuse / 3.1415927f, (float3)highlight, FresnelSchlick(self.f0, dot(toView, halfway))) * nDotL;
}

float3 Project(float3 point_, float4x4 toClip) {
    float4 clip_ = mul(float4(point_, 1.0f), toClip);
    return float3(clip_.xy * 0.5f + clip_.w * 0.5f, clip_.z) / clip_.w;
}

bool IsInside(float3 coordinate) {
    return all(coordinate >= 0.0f) && all(coordinate <= 1.0f);
}

uint TapCount(uint radius) {
    return (2u * radius + 1u) * (2u * radius + 1u);
}

float3 TentTap(uint index, uint radius) {
    uint width = 2u * radius + 1u;
    float2 offset = float2(uint2(index % max(width, 1u), index / max(width, 1u))) - float(radius);
    float reach = float(radius + 1u);
    float2 weights = (reach - abs(offset)) / (reach * reach);
    return float3(offset, weights.x * weights.y);
}

float Pcf_shadowMap(float3 coordinate, uint radius) {
    uint2 value;
    uint levels;
    shadowMap.GetDimensions(0u, value.x, value.y, levels);
    float2 texel = 1.0f / float2(value);
    float lit_ = 0.0f;
    uint end = TapCount(radius);
    [loop] for (uint i = 0u; i < end; i++) {
        float3 tap = TentTap(i, radius);
        lit_ += tap.z * shadowMap.SampleCmpLevelZero(shadowMap_sampler, coordinate.xy + tap.xy * texel, coordinate.z);
    }
    return lit_;
}

float4 Sunlit_Shade(Point point_, Look look) {
    Surface surface = Surface_FromMetallic(look.albedo, look.metallic, look.roughness);
    float3 direct = Surface_Direct(surface, point_.normal, normalize(view.eye - point_.position), sun.toLight)
        * sun.color;
    float3 coordinate = Project(point_.position, sun.toShadow);
    if (IsInside(coordinate)) {
        direct *= Pcf_shadowMap(coordinate, 1u);
    }
    return float4(direct + look.albedo * sun.ambient + look.emission, look.alpha);
}

Forward_fragOutput Forward_frag(Forward_fragInput inputs) {
    Forward_fragOutput outputs = (Forward_fragOutput)0;
    Forward_frag_Inputs varyings = { inputs.point_position.xyz, inputs.point_normal.xyz };
    Point point_ = { varyings.point_position, varyings.point_normal, (float4)0.0f, (float2)0.0f };
    point_.normal = normalize(point_.normal);
    Look look = Water_Describe(point_);
    point_.normal = Water_Normal(point_);
    outputs.result = Sunlit_Shade(point_, look);
    return outputs;
}

GBuffer_vertOutput GBuffer_vert(GBuffer_vertInput inputs) {
    GBuffer_vertOutput outputs = (GBuffer_vertOutput)0;
    Vertex vertex = { inputs.position, (float3)0.0f, (float4)0.0f, (float2)0.0f };
    Point point_ = Water_Displace(Vertex_ToPoint(Placement_Move(unpack_Placement(placement), vertex)));
    GBuffer_vert_Outputs result = { { mul(float4(point_.position, 1.0f), view.toClip) }, point_.normal };
    outputs.position_position = result.position.position;
    outputs.point_normal = float4(result.point_normal, 1.0f);
    return outputs;
}

float2 Select_vec2(bool2 a, float2 b, float2 c) {
    return float2(a.x ? b.x : c.x, a.y ? b.y : c.y);
}

float2 Unfold(float2 p) {
    return (1.0f - abs(p.yx)) * Select_vec2(p >= 0.0f, (float2)1.0f, (float2)-1.0f);
}

float2 EncodeOctahedral(float3 direction) {
    float2 p = direction.xy / dot(abs(direction), (float3)1.0f);
    float2 choice;
    if (direction.z >= 0.0f) {
        choice = p;
    } else {
        choice = Unfold(p);
    }
    return choice;
}

Deferred Deferred_Shade(Point point_, Look look) {
    float4 normal = float4(EncodeOctahedral(point_.normal) * 0.5f + 0.5f, look.roughness, 0.0f);
    Deferred value = { float4(look.albedo, look.metallic), normal, float4(look.emission, 0.0f) };
    return value;
}

GBuffer_fragOutput GBuffer_frag(GBuffer_fragInput inputs) {
    GBuffer_fragOutput outputs = (GBuffer_fragOutput)0;
    GBuffer_frag_Inputs varyings = { inputs.point_normal.xyz };
    Point point_ = { (float3)0.0f, varyings.point_normal, (float4)0.0f, (float2)0.0f };
    point_.normal = normalize(point_.normal);
    Look look = Water_Describe(point_);
    point_.normal = Water_Normal(point_);
    Deferred result = Deferred_Shade(point_, look);
    outputs.albedo = result.albedo;
    outputs.normal = result.normal;
    outputs.emission = result.emission;
    return outputs;
}

Point Water_Displace_1(Point point_) {
    float phase = point_.position.x + view.time;
    point_.position.y += water.height * sin(phase);
    Point value = { point_.position, (float3)0.0f, (float4)0.0f, (float2)0.0f };
    return value;
}

Shadow_vertOutput Shadow_vert(Shadow_vertInput inputs) {
    Shadow_vertOutput outputs = (Shadow_vertOutput)0;
    Vertex vertex = { inputs.position, (float3)0.0f, (float4)0.0f, (float2)0.0f };
    Point point_ = Water_Displace_1(Vertex_ToPoint(Placement_Move(unpack_Placement(placement), vertex)));
    Shadow_vert_Outputs result = { { mul(float4(point_.position, 1.0f), view.toClip) } };
    outputs.position_position = result.position.position;
    return outputs;
}

Depth_vertOutput Depth_vert(Depth_vertInput inputs) {
    Depth_vertOutput outputs = (Depth_vertOutput)0;
    Vertex vertex = { inputs.position, (float3)0.0f, (float4)0.0f, (float2)0.0f };
    Point point_ = Water_Displace_1(Vertex_ToPoint(Placement_Move(unpack_Placement(placement), vertex)));
    Depth_vert_Outputs result = { { mul(float4(point_.position, 1.0f), view.toClip) } };
    outputs.position_position = result.position.position;
    return outputs;
}
