#ifdef __HLSL_VERSION
#define SL_BRANCH
#else
#define SL_BRANCH [branch]
#endif

struct Camera {
    float3 eye;
    float3 target;
    float verticalAngle;
};

struct Sky {
    float3 horizon;
    float3 zenith;
    float3 sun;
    float3 toSun;
    float sunSize;
};

struct Frame {
    uint pathsSoFar;
    uint paths;
};

struct Material_std430 {
    float3 color;
    uint finish;
    float3 emission;
    float roughness;
    float ior;
    uint padding;
    uint padding_1;
    uint padding_2;
};

struct Record_std430 {
    Material_std430 material;
    uint firstVertex;
};

struct Material {
    float3 color;
    uint finish;
    float3 emission;
    float roughness;
    float ior;
};

struct Hit {
    bool isFound;
    float3 point_;
    float3 normal;
    float extent;
    Material material;
};

struct wrapped_vec2 {
    float2 value;
};

struct wrapped_vec3 {
    float3 value;
};

struct Shadow {
    bool isLit;
};

struct Pcg {
    uint state;
};

struct Sample {
    float3 direction;
    float density;
};

struct Bounce {
    float3 direction;
    float3 weight;
};

static const uint Finish_Matte = 0u;
static const uint Finish_Metal = 1u;

RaytracingAccelerationStructure scene : register(t0);
ByteAddressBuffer vertices_ : register(t1);

cbuffer camera_block : register(b2) {
    Camera camera;
};

cbuffer sky_block : register(b3) {
    Sky sky;
};

RWTexture2D<float4> mean : register(u4);
RWTexture2D<unorm float4> display : register(u5);

cbuffer frame_block : register(b0) {
    Frame frame;
};

cbuffer record_block : register(b1) {
    Record_std430 record;
};

Material unpack_Material(Material_std430 stored) {
    Material value = { stored.color, stored.finish, stored.emission, stored.roughness, stored.ior };
    return value;
}

[shader("closesthit")]
void HitTriangle(inout Hit hit, wrapped_vec2 weights) {
    uint triangle_1 = PrimitiveIndex();
    float4x3 toWorld_1 = ObjectToWorld4x3();
    float2 weights_1 = weights.value;
    uint first = record.firstVertex + 3u * triangle_1;
    float3 corner = mul(float4(asfloat(vertices_.Load3(first * 16u)), 1.0f), toWorld_1);
    float3 u = mul(float4(asfloat(vertices_.Load3((first + 1u) * 16u)) - asfloat(vertices_.Load3(first * 16u)), 0.0f),
        toWorld_1);
    float3 v = mul(float4(asfloat(vertices_.Load3((first + 2u) * 16u)) - asfloat(vertices_.Load3(first * 16u)), 0.0f),
        toWorld_1);
    float3 point_ = corner + (weights_1.x * u + weights_1.y * v);
    Hit value = { true, point_, normalize(cross(u, v)), max(length(u), length(v)), unpack_Material(record.material) };
    hit = value;
}

[shader("intersection")]
void IntersectSphere() {
    float3 origin_1 = ObjectRayOrigin();
    float3 direction_1 = ObjectRayDirection();
    float middle = -dot(origin_1, direction_1) / dot(direction_1, direction_1);
    float3 nearest = origin_1 + middle * direction_1;
    float squaredReach = (1.0f - dot(nearest, nearest)) / dot(direction_1, direction_1);
    if (squaredReach < 0.0f) {
        return;
    }
    float reach = sqrt(squaredReach);
    wrapped_vec3 value = { nearest - reach * direction_1 };
    if (!ReportHit(middle - reach, 0u, value)) {
        wrapped_vec3 value_1 = { nearest + reach * direction_1 };
        ReportHit(middle + reach, 0u, value_1);
    }
}

[shader("closesthit")]
void HitSphere(inout Hit hit_1, wrapped_vec3 local) {
    float4x3 toWorld_1 = ObjectToWorld4x3();
    float3 local_1 = local.value;
    float3 radius = mul(float4(normalize(local_1), 0.0f), toWorld_1);
    Hit value = { true, toWorld_1[3] + radius, normalize(radius), 2.0f * length(radius),
        unpack_Material(record.material) };
    hit_1 = value;
}

[shader("miss")]
void Escape(inout Hit hit_2) {
    hit_2.isFound = false;
}

[shader("miss")]
void ReachSun(inout Shadow shadow) {
    shadow.isLit = true;
}

float3x3 mat3_from_mat4(float4x4 m) {
    return float3x3(m[0].xyz, m[1].xyz, m[2].xyz);
}

float4x4 LookAt(float3 eye, float3 target, float3 up) {
    float3 back = normalize(eye - target);
    float3 right = normalize(cross(up, back));
    float3x3 turn = transpose(float3x3(right, cross(back, right), back));
    return float4x4(float4(turn[0], 0.0f), float4(turn[1], 0.0f), float4(turn[2], 0.0f), float4(mul(-eye, turn), 1.0f));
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

uint Hash3D(uint3 value) {
    return Hash(value.x + Hash2D(value.yz));
}

float2 Centered(float2 pixel, float2 resolution) {
    return (2.0f * pixel - resolution) * float2(1.0f, -1.0f) / resolution.y;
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

void trace_Hit(float3 origin, float3 direction, float tmin, float tmax, inout Hit payload_, uint flags, uint mask,
    uint record_offset, uint record_stride, uint miss_index) {
    RayDesc value = { origin, tmin, direction, tmax };
    TraceRay(scene, flags, mask, record_offset, record_stride, miss_index, value, payload_);
}

float3 SkyLight(float3 direction, bool withSun) {
    bool isSun = withSun && dot(direction, sky.toSun) > 0.0f && length(cross(direction, sky.toSun)) < sky.sunSize;
    return lerp(sky.horizon, sky.zenith, (float3)saturate(direction.y)) + (isSun ? sky.sun : (float3)0.0f);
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
    float3 local_1 = float3(InDisk(float2(drop * (2.0f - drop), square.y)), 1.0f - drop);
    Sample value = { mul(local_1, OrthonormalBasis(axis)), 1.0f / (6.2831855f * height) };
    return value;
}

float MaxComponent(float3 v) {
    return max(v.x, max(v.y, v.z));
}

float3 OffsetOrigin(float3 point_, float3 normal, float3 direction, float extent) {
    float margin = 1.9073486e-6f * (MaxComponent(abs(point_)) + extent);
    return point_ + normal * (dot(normal, direction) < 0.0f ? -margin : margin);
}

void trace_Shadow(float3 origin, float3 direction, float tmin, float tmax, inout Shadow payload_, uint flags, uint mask,
    uint record_offset, uint record_stride, uint miss_index) {
    RayDesc value = { origin, tmin, direction, tmax };
    TraceRay(scene, flags, mask, record_offset, record_stride, miss_index, value, payload_);
}

float3 Sunlight(Hit hit_3, float3 normal, inout Pcg random) {
    Sample sample_ = SampleCone(Pcg_Next2D(random), sky.toSun, sky.sunSize);
    float cosine = dot(normal, sample_.direction);
    Shadow shadow_1 = (Shadow)0;
    if (cosine > 0.0f) {
        float3 origin = OffsetOrigin(hit_3.point_, normal, sample_.direction, hit_3.extent);
        trace_Shadow(origin, sample_.direction, 0.0f, 1.0e30f, shadow_1, 13u, 255u, 0u, 0u, 1u);
    }
    return shadow_1.isLit ? sky.sun * (cosine / 3.1415927f / sample_.density) : (float3)0.0f;
}

float3 OnCosineHemisphere(float2 square) {
    return float3(InDisk(square), sqrt(1.0f - square.x));
}

Sample SampleCosine(float2 square, float3 normal) {
    float3 local_1 = OnCosineHemisphere(square);
    Sample value = { mul(local_1, OrthonormalBasis(normal)), local_1.z / 3.1415927f };
    return value;
}

float3 SampleGgx(float2 square, float alpha) {
    float2 slope = alpha * InDisk(square);
    return normalize(float3(slope, sqrt(1.0f - square.x)));
}

float VisibilitySmith(float nDotV, float nDotL, float alpha) {
    float2 cosines = float2(nDotV, nDotL);
    return 0.5f / max(dot(cosines.yx, sqrt(lerp(cosines * cosines, (float2)1.0f, (float2)(alpha * alpha)))), 1.0e-6f);
}

float Square(float x) {
    return x * x;
}

float Grazing(float cosine) {
    float x = saturate(1.0f - cosine);
    return Square(x * x) * x;
}

float3 FresnelSchlick(float3 f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

Bounce OffMetal(Material material, float3 incoming, float3 normal, float2 square) {
    float alpha = material.roughness * material.roughness;
    float3 facet = mul(SampleGgx(square, alpha), OrthonormalBasis(normal));
    float3 direction = reflect(incoming, facet);
    float nDotL = saturate(dot(normal, direction));
    float vDotH = saturate(-dot(incoming, facet));
    float masking = 4.0f * VisibilitySmith(-dot(incoming, normal), nDotL, alpha) * nDotL * vDotH / dot(normal, facet);
    Bounce value = { direction, FresnelSchlick(material.color, vDotH) * masking };
    return value;
}

float FresnelSchlick_1(float f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

float ReflectanceFromIor(float ior) {
    return Square((ior - 1.0f) / (ior + 1.0f));
}

Bounce ThroughGlass(Material material, float3 incoming, float3 normal, bool isEntering, float chance) {
    float3 refracted = refract(incoming, normal, isEntering ? 1.0f / material.ior : material.ior);
    float cosine = -dot(normal, isEntering ? incoming : refracted);
    if (chance < FresnelSchlick_1(ReflectanceFromIor(material.ior), cosine)) {
        Bounce value = { reflect(incoming, normal), (float3)1.0f };
        return value;
    }
    Bounce value = { refracted, isEntering ? material.color : (float3)1.0f };
    return value;
}

float3 FollowPath(float3 origin, float3 direction, inout Pcg random) {
    float3 light = (float3)0.0f;
    float3 throughput = (float3)1.0f;
    bool seesSun = true;
    for (uint bounces = 0u; bounces < 17u; bounces++) {
        Hit hit_3 = (Hit)0;
        trace_Hit(origin, direction, 0.0f, 1.0e30f, hit_3, 1u, 255u, 0u, 0u, 0u);
        if (!hit_3.isFound) {
            return light + throughput * SkyLight(direction, seesSun);
        }
        Material material = hit_3.material;
        bool isEntering = dot(direction, hit_3.normal) < 0.0f;
        float3 normal = isEntering ? hit_3.normal : -hit_3.normal;
        light += throughput * material.emission;
        Bounce bounce = (Bounce)0;
        SL_BRANCH
        switch (material.finish) {
            case Finish_Matte: {
                light += throughput * material.color * Sunlight(hit_3, normal, random);
                Bounce value = { SampleCosine(Pcg_Next2D(random), normal).direction, material.color };
                bounce = value;
                break;
            }
            case Finish_Metal: {
                bounce = OffMetal(material, direction, normal, Pcg_Next2D(random));
                break;
            }
            default: {
                bounce = ThroughGlass(material, direction, normal, isEntering, Pcg_Next(random));
                break;
            }
        }
        seesSun = material.finish != Finish_Matte;
        throughput *= bounce.weight;
        direction = normalize(bounce.direction);
        origin = OffsetOrigin(hit_3.point_, normal, direction, hit_3.extent);
        float choice;
        if (bounces < 2u) {
            choice = float(any(throughput > 0.0f));
        } else {
            choice = min(MaxComponent(throughput), 1.0f);
        }
        float survival = choice;
        if (Pcg_Next(random) >= survival) {
            break;
        }
        throughput /= survival;
    }
    return light;
}

float3 Select_vec3(bool3 a, float3 b, float3 c) {
    return float3(a.x ? b.x : c.x, a.y ? b.y : c.y, a.z ? b.z : c.z);
}

float3 LinearToSrgb(float3 color) {
    return Select_vec3(color <= 0.0031308f, color * 12.92f,
        1.055f * pow(max(color, (float3)0.0f), (float3)0.41666666f) - 0.055f);
}

float MinComponent(float3 v) {
    return min(v.x, min(v.y, v.z));
}

float3 ToneMapNeutral(float3 color) {
    float darkest = min(MinComponent(color), 0.08f);
    float3 lowered = color - (darkest - darkest * darkest / 0.16f);
    float peak = MaxComponent(lowered);
    if (peak <= 0.76f) {
        return lowered;
    }
    float compressed = 1.0f - 0.057600003f / (peak + 1.0f - 1.52f);
    return compressed * lerp((float3)1.0f, lowered / peak, (float3)(1.0f / (0.15f * (peak - compressed) + 1.0f)));
}

[shader("raygeneration")]
void Render() {
    uint3 pixel_1 = DispatchRaysIndex();
    uint3 size_1 = DispatchRaysDimensions();
    float3x3 toWorld = transpose(mat3_from_mat4(LookAt(camera.eye, camera.target, float3(0.0f, 1.0f, 0.0f))));
    uint total = frame.pathsSoFar + frame.paths;
    float3 choice;
    if (frame.pathsSoFar == 0u) {
        choice = (float3)0.0f;
    } else {
        choice = mean[uint2(int2(pixel_1.xy))].xyz * float(frame.pathsSoFar);
    }
    float3 sum = choice;
    uint path = frame.pathsSoFar;
    uint end = total;
    [loop] for (; path < end; path++) {
        Pcg random = Pcg_New(Hash3D(uint3(pixel_1.xy, path)));
        float2 film = Centered(float2(pixel_1.xy) + Pcg_Next2D(random), float2(size_1.xy))
            * tan(camera.verticalAngle / 2.0f);
        sum += FollowPath(camera.eye, mul(normalize(float3(film, -1.0f)), toWorld), random);
    }
    float3 color = sum / float(total);
    mean[uint2(int2(pixel_1.xy))] = float4(color, 1.0f);
    display[uint2(int2(pixel_1.xy))] = float4(LinearToSrgb(ToneMapNeutral(color)), 1.0f);
}
