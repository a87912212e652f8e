#include <metal_stdlib>

using namespace metal;

struct View_std140 {
    float4x4 toClip;
    packed_float3 eye;
    float time;
};
static_assert(__builtin_offsetof(View_std140, toClip) == 0, "not the host's layout");
static_assert(__builtin_offsetof(View_std140, eye) == 64, "not the host's layout");
static_assert(__builtin_offsetof(View_std140, time) == 76, "not the host's layout");
static_assert(sizeof(View_std140) == 80, "not the host's layout");

struct Sun {
    float4x4 toShadow;
    float3 toLight;
    float3 color;
    float3 ambient;
};
static_assert(__builtin_offsetof(Sun, toShadow) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Sun, toLight) == 64, "not the host's layout");
static_assert(__builtin_offsetof(Sun, color) == 80, "not the host's layout");
static_assert(__builtin_offsetof(Sun, ambient) == 96, "not the host's layout");
static_assert(sizeof(Sun) == 112, "not the host's layout");

struct Lamp_std140 {
    packed_float3 position;
    float radius;
    float3 color;
};
static_assert(__builtin_offsetof(Lamp_std140, position) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Lamp_std140, radius) == 12, "not the host's layout");
static_assert(__builtin_offsetof(Lamp_std140, color) == 16, "not the host's layout");
static_assert(sizeof(Lamp_std140) == 32, "not the host's layout");

struct Room_std140 {
    packed_float3 ambient;
    uint lampCount;
    packed_float3 fogColor;
    float fogDensity;
    array<Lamp_std140, 8> lamps;
};
static_assert(__builtin_offsetof(Room_std140, ambient) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Room_std140, lampCount) == 12, "not the host's layout");
static_assert(__builtin_offsetof(Room_std140, fogColor) == 16, "not the host's layout");
static_assert(__builtin_offsetof(Room_std140, fogDensity) == 28, "not the host's layout");
static_assert(__builtin_offsetof(Room_std140, lamps) == 32, "not the host's layout");
static_assert(sizeof(Room_std140) == 288, "not the host's layout");

struct Placement {
    float3x4 rows;
    float3x3 normals;
};
static_assert(__builtin_offsetof(Placement, rows) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Placement, normals) == 48, "not the host's layout");
static_assert(sizeof(Placement) == 96, "not the host's layout");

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

struct Indoors_vertInput {
    float3 position [[attribute(0)]];
    float3 normal [[attribute(1)]];
    float2 uv [[attribute(3)]];
};

struct Indoors_vertOutput {
    float4 position_position [[position, invariant]];
    float3 point_position [[user(locn0)]];
    float3 point_normal [[user(locn1)]];
    float2 point_uv [[user(locn2)]];
};

struct Clip {
    float4 position;
};

struct Indoors_vert_Outputs {
    Clip position;
    float3 point_position;
    float3 point_normal;
    float2 point_uv;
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
    float3 point_position [[user(locn0)]];
    float3 point_normal [[user(locn1)]];
    float2 point_uv [[user(locn2)]];
};

struct Indoors_fragOutput {
    float4 result [[color(0)]];
};

struct Indoors_frag_Inputs {
    float3 point_position;
    float3 point_normal;
    float2 point_uv;
};

struct Forward_vertInput {
    float3 position [[attribute(0)]];
    float3 normal [[attribute(1)]];
    float2 uv [[attribute(3)]];
};

struct Forward_vertOutput {
    float4 position_position [[position, invariant]];
    float3 point_position [[user(locn0)]];
    float3 point_normal [[user(locn1)]];
    float2 point_uv [[user(locn2)]];
};

struct Forward_vert_Outputs {
    Clip position;
    float3 point_position;
    float3 point_normal;
    float2 point_uv;
};

struct Surface {
    float3 diffuse;
    float3 f0;
    float roughness;
};

struct Forward_fragInput {
    float3 point_position [[user(locn0)]];
    float3 point_normal [[user(locn1)]];
    float2 point_uv [[user(locn2)]];
};

struct Forward_fragOutput {
    float4 result [[color(0)]];
};

struct Forward_frag_Inputs {
    float3 point_position;
    float3 point_normal;
    float2 point_uv;
};

struct GBuffer_vertInput {
    float3 position [[attribute(0)]];
    float3 normal [[attribute(1)]];
    float2 uv [[attribute(3)]];
};

struct GBuffer_vertOutput {
    float4 position_position [[position, invariant]];
    float3 point_normal [[user(locn0)]];
    float2 point_uv [[user(locn1)]];
};

struct GBuffer_vert_Outputs {
    Clip position;
    float3 point_normal;
    float2 point_uv;
};

struct Deferred {
    float4 albedo;
    float4 normal;
    float4 emission;
};

struct GBuffer_fragInput {
    float3 point_normal [[user(locn0)]];
    float2 point_uv [[user(locn1)]];
};

struct GBuffer_fragOutput {
    float4 albedo [[color(0)]];
    float4 normal [[color(1)]];
    float4 emission [[color(2)]];
};

struct GBuffer_frag_Inputs {
    float3 point_normal;
    float2 point_uv;
};

struct Shadow_vertInput {
    float3 position [[attribute(0)]];
    float2 uv [[attribute(3)]];
};

struct Shadow_vertOutput {
    float4 position_position [[position, invariant]];
    float2 point_uv [[user(locn1)]];
};

struct Shadow_vert_Outputs {
    Clip position;
    float3 point_normal;
    float2 point_uv;
};

struct NoTargets {
    int unused;
};

struct Shadow_fragInput {
    float2 point_uv [[user(locn1)]];
};

struct Shadow_frag_Inputs {
    float3 point_normal;
    float2 point_uv;
};

struct Depth_vertInput {
    float3 position [[attribute(0)]];
    float2 uv [[attribute(3)]];
};

struct Depth_vertOutput {
    float4 position_position [[position, invariant]];
    float2 point_uv [[user(locn1)]];
};

struct Depth_vert_Outputs {
    Clip position;
    float3 point_normal;
    float2 point_uv;
};

struct Depth_fragInput {
    float2 point_uv [[user(locn1)]];
};

struct Depth_frag_Inputs {
    float3 point_normal;
    float2 point_uv;
};

static Point Leaves_Displace(Point point) {
    return point;
}

static Point Vertex_ToPoint(Vertex self) {
    return Point{self.position, normalize(self.normal), float4(0.0f), self.uv};
}

static Vertex Placement_Move(Placement self, Vertex vertex_) {
    return Vertex{float4(vertex_.position, 1.0f) * self.rows, self.normals * vertex_.normal, float4(0.0f), vertex_.uv};
}

vertex Indoors_vertOutput Indoors_vert(Indoors_vertInput inputs [[stage_in]],
    constant Placement& placement [[buffer(5)]], constant View_std140& view [[buffer(0)]]) {
    Indoors_vertOutput outputs = Indoors_vertOutput{};
    Vertex vertex_ = Vertex{inputs.position, inputs.normal, float4(0.0f), inputs.uv};
    Point point = Leaves_Displace(Vertex_ToPoint(Placement_Move(placement, vertex_)));
    Indoors_vert_Outputs result = Indoors_vert_Outputs{Clip{view.toClip * float4(point.position, 1.0f)}, point.position,
        point.normal, point.uv};
    outputs.position_position = result.position.position;
    outputs.point_position = result.point_position;
    outputs.point_normal = result.point_normal;
    outputs.point_uv = result.point_uv;
    return outputs;
}

static Look Leaves_Describe(Point point, texture2d<float> leaves_albedo, sampler leaves_albedo_sampler) {
    float4 texel = leaves_albedo.sample(leaves_albedo_sampler, point.uv);
    return Look{texel.xyz, texel.w, 0.0f, 0.5f, float3(0.0f)};
}

static float3 Leaves_Normal(Point point) {
    return point.normal;
}

static float3 unpack_vec3(packed_float3 stored) {
    return float3(stored[0], stored[1], stored[2]);
}

static Lamp unpack_Lamp(Lamp_std140 stored) {
    return Lamp{unpack_vec3(stored.position), stored.radius, stored.color};
}

static float4 Lamplit_Shade(Point point, Look look, constant Room_std140& room) {
    float3 light = unpack_vec3(room.ambient);
    uint end = min(room.lampCount, 8u);
    for (uint index = 0u; index < end; index++) {
        Lamp lamp = unpack_Lamp(room.lamps[index]);
        float3 toLamp = lamp.position - point.position;
        float reach = saturate(1.0f - length(toLamp) / lamp.radius);
        light += lamp.color * reach * reach * saturate(dot(point.normal, normalize(toLamp)));
    }
    float3 color = look.albedo * light + look.emission;
    return float4(color, look.alpha);
}

fragment Indoors_fragOutput Indoors_frag(Indoors_fragInput inputs [[stage_in]], bool isFront [[front_facing]],
    texture2d<float> leaves_albedo [[texture(0)]], sampler leaves_albedo_sampler [[sampler(0)]],
    constant Room_std140& room [[buffer(4)]]) {
    Indoors_fragOutput outputs = Indoors_fragOutput{};
    Indoors_frag_Inputs varyings = Indoors_frag_Inputs{inputs.point_position, inputs.point_normal, inputs.point_uv};
    bool isFront_1 = isFront;
    Point point = Point{varyings.point_position, varyings.point_normal, float4(0.0f), varyings.point_uv};
    point.normal = normalize(isFront_1 ? point.normal : -point.normal);
    Look look = Leaves_Describe(point, leaves_albedo, leaves_albedo_sampler);
    if (look.alpha < 0.5f) {
        discard_fragment();
        outputs.result = float4(0.0f);
        return outputs;
    }
    point.normal = Leaves_Normal(point);
    outputs.result = Lamplit_Shade(point, look, room);
    return outputs;
}

vertex Forward_vertOutput Forward_vert(Forward_vertInput inputs [[stage_in]],
    constant Placement& placement [[buffer(5)]], constant View_std140& view [[buffer(0)]]) {
    Forward_vertOutput outputs = Forward_vertOutput{};
    Vertex vertex_ = Vertex{inputs.position, inputs.normal, float4(0.0f), inputs.uv};
    Point point = Leaves_Displace(Vertex_ToPoint(Placement_Move(placement, vertex_)));
    Forward_vert_Outputs result = Forward_vert_Outputs{Clip{view.toClip * float4(point.position, 1.0f)}, point.position,
        point.normal, point.uv};
    outputs.position_position = result.position.position;
    outputs.point_position = result.point_position;
    outputs.point_normal = result.point_normal;
    outputs.point_uv = result.point_uv;
    return outputs;
}

static Surface Surface_FromMetallic(float3 baseColor, float metallic, float roughness) {
    return Surface{baseColor * (1.0f - metallic), mix(float3(0.04f), baseColor, float3(metallic)),
        max(roughness, 0.045f)};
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

static float3 FresnelSchlick(float3 f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

static float3 Surface_Direct(Surface self, float3 normal, float3 toView, float3 toLight) {
    float3 sum = toView + toLight;
    float3 halfway = sum * rsqrt(max(dot(sum, sum), 1.0e-12f));
    float nDotV = saturate(dot(normal, toView));
    float nDotL = saturate(dot(normal, toLight));
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(saturate(dot(normal, halfway)), alpha) * VisibilitySmith(nDotV, nDotL, alpha);
    return mix(self.diffuse / 3.1415927f, float3(highlight), FresnelSchlick(self.f0, dot(toView, halfway))) * nDotL;
}

static float3 Project(float3 point, float4x4 toClip) {
    float4 clip = toClip * float4(point, 1.0f);
    return float3(clip.xy * 0.5f + clip.w * 0.5f, clip.z) / clip.w;
}

static bool IsInside(float3 coordinate) {
    return all(coordinate >= float3(0.0f)) && all(coordinate <= float3(1.0f));
}

static uint TapCount(uint radius) {
    return (2u * radius + 1u) * (2u * radius + 1u);
}

static float3 TentTap(uint index, uint radius) {
    uint width = 2u * radius + 1u;
    float2 offset = float2(uint2(index % width, index / width)) - float(radius);
    float reach = float(radius + 1u);
    float2 weights = (reach - abs(offset)) / (reach * reach);
    return float3(offset, weights.x * weights.y);
}

static float Pcf_shadowMap(float3 coordinate, uint radius, depth2d<float> shadowMap, sampler shadowMap_sampler) {
    float2 texel = 1.0f / float2(uint2(shadowMap.get_width(), shadowMap.get_height()));
    float lit = 0.0f;
    uint end = TapCount(radius);
    for (uint i = 0u; i < end; i++) {
        float3 tap = TentTap(i, radius);
        lit += tap.z * shadowMap.sample_compare(shadowMap_sampler, coordinate.xy + tap.xy * texel, coordinate.z,
            level(0.0f));
    }
    return lit;
}

static float4 Sunlit_Shade(Point point, Look look, constant View_std140& view, constant Sun& sun,
    depth2d<float> shadowMap, sampler shadowMap_sampler) {
    Surface surface = Surface_FromMetallic(look.albedo, look.metallic, look.roughness);
    float3 direct = Surface_Direct(surface, point.normal, normalize(unpack_vec3(view.eye) - point.position),
        sun.toLight) * sun.color;
    float3 coordinate = Project(point.position, sun.toShadow);
    if (IsInside(coordinate)) {
        direct *= Pcf_shadowMap(coordinate, 1u, shadowMap, shadowMap_sampler);
    }
    return float4(direct + look.albedo * sun.ambient + look.emission, look.alpha);
}

fragment Forward_fragOutput Forward_frag(Forward_fragInput inputs [[stage_in]], bool isFront [[front_facing]],
    texture2d<float> leaves_albedo [[texture(0)]], sampler leaves_albedo_sampler [[sampler(0)]],
    constant View_std140& view [[buffer(0)]], constant Sun& sun [[buffer(1)]], depth2d<float> shadowMap [[texture(2)]],
    sampler shadowMap_sampler [[sampler(2)]]) {
    Forward_fragOutput outputs = Forward_fragOutput{};
    Forward_frag_Inputs varyings = Forward_frag_Inputs{inputs.point_position, inputs.point_normal, inputs.point_uv};
    bool isFront_1 = isFront;
    Point point = Point{varyings.point_position, varyings.point_normal, float4(0.0f), varyings.point_uv};
    point.normal = normalize(isFront_1 ? point.normal : -point.normal);
    Look look = Leaves_Describe(point, leaves_albedo, leaves_albedo_sampler);
    if (look.alpha < 0.5f) {
        discard_fragment();
        outputs.result = float4(0.0f);
        return outputs;
    }
    point.normal = Leaves_Normal(point);
    outputs.result = Sunlit_Shade(point, look, view, sun, shadowMap, shadowMap_sampler);
    return outputs;
}

vertex GBuffer_vertOutput GBuffer_vert(GBuffer_vertInput inputs [[stage_in]],
    constant Placement& placement [[buffer(5)]], constant View_std140& view [[buffer(0)]]) {
    GBuffer_vertOutput outputs = GBuffer_vertOutput{};
    Vertex vertex_ = Vertex{inputs.position, inputs.normal, float4(0.0f), inputs.uv};
    Point point = Leaves_Displace(Vertex_ToPoint(Placement_Move(placement, vertex_)));
    GBuffer_vert_Outputs result = GBuffer_vert_Outputs{Clip{view.toClip * float4(point.position, 1.0f)}, point.normal,
        point.uv};
    outputs.position_position = result.position.position;
    outputs.point_normal = result.point_normal;
    outputs.point_uv = result.point_uv;
    return outputs;
}

static float2 Unfold(float2 p) {
    return (1.0f - abs(p.yx)) * select(float2(-1.0f), float2(1.0f), p >= float2(0.0f));
}

static float2 EncodeOctahedral(float3 direction) {
    float2 p = direction.xy / dot(abs(direction), float3(1.0f));
    return direction.z >= 0.0f ? p : Unfold(p);
}

static Deferred Deferred_Shade(Point point, Look look) {
    float4 normal = float4(EncodeOctahedral(point.normal) * 0.5f + 0.5f, look.roughness, 0.0f);
    return Deferred{float4(look.albedo, look.metallic), normal, float4(look.emission, 0.0f)};
}

fragment GBuffer_fragOutput GBuffer_frag(GBuffer_fragInput inputs [[stage_in]], bool isFront [[front_facing]],
    texture2d<float> leaves_albedo [[texture(0)]], sampler leaves_albedo_sampler [[sampler(0)]]) {
    GBuffer_fragOutput outputs = GBuffer_fragOutput{};
    GBuffer_frag_Inputs varyings = GBuffer_frag_Inputs{inputs.point_normal, inputs.point_uv};
    bool isFront_1 = isFront;
    Point point = Point{float3(0.0f), varyings.point_normal, float4(0.0f), varyings.point_uv};
    point.normal = normalize(isFront_1 ? point.normal : -point.normal);
    Look look = Leaves_Describe(point, leaves_albedo, leaves_albedo_sampler);
    if (look.alpha < 0.5f) {
        discard_fragment();
    }
    point.normal = Leaves_Normal(point);
    Deferred result = Deferred_Shade(point, look);
    outputs.albedo = result.albedo;
    outputs.normal = result.normal;
    outputs.emission = result.emission;
    return outputs;
}

static Point Leaves_Displace_1(Point point) {
    return point;
}

static Point Vertex_ToPoint_1(Vertex self) {
    return Point{self.position, float3(0.0f), float4(0.0f), self.uv};
}

static Vertex Placement_Move_1(Placement self, Vertex vertex_) {
    return Vertex{float4(vertex_.position, 1.0f) * self.rows, float3(0.0f), float4(0.0f), vertex_.uv};
}

vertex Shadow_vertOutput Shadow_vert(Shadow_vertInput inputs [[stage_in]], constant Placement& placement [[buffer(5)]],
    constant View_std140& view [[buffer(0)]]) {
    Shadow_vertOutput outputs = Shadow_vertOutput{};
    Vertex vertex_ = Vertex{inputs.position, float3(0.0f), float4(0.0f), inputs.uv};
    Point point = Leaves_Displace_1(Vertex_ToPoint_1(Placement_Move_1(placement, vertex_)));
    Shadow_vert_Outputs result = Shadow_vert_Outputs{Clip{view.toClip * float4(point.position, 1.0f)}, float3(0.0f),
        point.uv};
    outputs.position_position = result.position.position;
    outputs.point_uv = result.point_uv;
    return outputs;
}

static Look Leaves_Describe_1(Point point, texture2d<float> leaves_albedo, sampler leaves_albedo_sampler) {
    float4 texel = leaves_albedo.sample(leaves_albedo_sampler, point.uv);
    return Look{float3(0.0f), texel.w, 0.0f, 0.0f, float3(0.0f)};
}

static NoTargets DepthOnly_Shade(Point point, Look look) {
    return NoTargets{};
}

fragment void Shadow_frag(Shadow_fragInput inputs [[stage_in]], texture2d<float> leaves_albedo [[texture(0)]],
    sampler leaves_albedo_sampler [[sampler(0)]]) {
    Shadow_frag_Inputs varyings = Shadow_frag_Inputs{float3(0.0f), inputs.point_uv};
    bool isFront = false;
    Point point = Point{float3(0.0f), float3(0.0f), float4(0.0f), varyings.point_uv};
    Look look = Leaves_Describe_1(point, leaves_albedo, leaves_albedo_sampler);
    if (look.alpha < 0.5f) {
        discard_fragment();
    }
    NoTargets result = DepthOnly_Shade(Point{}, Look{});
}

static Point Leaves_Displace_2(Point point) {
    return point;
}

static Point Vertex_ToPoint_2(Vertex self) {
    return Point{self.position, float3(0.0f), float4(0.0f), self.uv};
}

static Vertex Placement_Move_2(Placement self, Vertex vertex_) {
    return Vertex{float4(vertex_.position, 1.0f) * self.rows, float3(0.0f), float4(0.0f), vertex_.uv};
}

vertex Depth_vertOutput Depth_vert(Depth_vertInput inputs [[stage_in]], constant Placement& placement [[buffer(5)]],
    constant View_std140& view [[buffer(0)]]) {
    Depth_vertOutput outputs = Depth_vertOutput{};
    Vertex vertex_ = Vertex{inputs.position, float3(0.0f), float4(0.0f), inputs.uv};
    Point point = Leaves_Displace_2(Vertex_ToPoint_2(Placement_Move_2(placement, vertex_)));
    Depth_vert_Outputs result = Depth_vert_Outputs{Clip{view.toClip * float4(point.position, 1.0f)}, float3(0.0f),
        point.uv};
    outputs.position_position = result.position.position;
    outputs.point_uv = result.point_uv;
    return outputs;
}

fragment void Depth_frag(Depth_fragInput inputs [[stage_in]], texture2d<float> leaves_albedo [[texture(0)]],
    sampler leaves_albedo_sampler [[sampler(0)]]) {
    Depth_frag_Inputs varyings = Depth_frag_Inputs{float3(0.0f), inputs.point_uv};
    bool isFront = false;
    Point point = Point{float3(0.0f), float3(0.0f), float4(0.0f), varyings.point_uv};
    Look look = Leaves_Describe_1(point, leaves_albedo, leaves_albedo_sampler);
    if (look.alpha < 0.5f) {
        discard_fragment();
    }
    NoTargets result = DepthOnly_Shade(Point{}, Look{});
}
