struct Camera {
    row_major float4x4 viewProjection;
    float3 position;
    float exposure;
};

struct Light {
    float3 direction;
    float intensity;
    float3 color;
};

struct Material {
    float4 baseColor;
    float3 emission;
    float metallic;
    float3 inlayColor;
    float inlayWidth;
    float roughness;
    float coat;
    float coatRoughness;
    float alphaCutoff;
};

struct VertexMainInput {
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 tangent : TEXCOORD2;
    float2 uv : TEXCOORD3;
};

struct VertexMainOutput {
    float4 clip : SV_Position;
    float4 local : TEXCOORD0;
    float4 world : TEXCOORD1;
    float4 normal : TEXCOORD2;
    float4 tangent : TEXCOORD3;
    float4 uv : TEXCOORD4;
};

struct Vertex {
    float3 position;
    float3 normal;
    float4 tangent;
    float2 uv;
};

struct Surface {
    float3 diffuse;
    float3 f0;
    float roughness;
};

static const uint ToneMapper_Clamp = 0u;
static const uint ToneMapper_Reinhard = 1u;
static const uint ToneMapper_Aces = 2u;
static const uint ToneMapper_Hable = 3u;

struct FragmentMainInput {
    float4 position : SV_Position;
    float4 local : TEXCOORD0;
    float4 world : TEXCOORD1;
    float4 normal : TEXCOORD2;
    float4 tangent : TEXCOORD3;
    float4 uv : TEXCOORD4;
};

struct FragmentMainOutput {
    float4 result : SV_Target0;
};

struct Varyings {
    float4 clip;
    float3 local;
    float3 world;
    float3 normal;
    float4 tangent;
    float2 uv;
};

static const uint ToneMapper_Neutral = 4u;

cbuffer camera_block : register(b0) {
    Camera camera;
};

cbuffer light_block : register(b1) {
    Light light;
};

cbuffer model_block : register(b2) {
    row_major float4x4 model;
};

cbuffer material_block : register(b3) {
    Material material;
};

Texture2D<float4> baseColorMap : register(t4);
SamplerState baseColorMap_sampler : register(s4);
Texture2D<float4> surfaceMap : register(t5);
SamplerState surfaceMap_sampler : register(s5);
Texture2D<float4> normalMap : register(t6);
SamplerState normalMap_sampler : register(s6);

float3x3 Matrix(float3x3 transform) {
    float3x3 m = transform;
    float3x3 cofactors = float3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * (dot(m[0], cofactors[0]) < 0.0f ? -1.0f : 1.0f);
}

float3x3 mat3_from_mat4(float4x4 m) {
    return float3x3(m[0].xyz, m[1].xyz, m[2].xyz);
}

VertexMainOutput VertexMain(VertexMainInput inputs) {
    VertexMainOutput outputs = (VertexMainOutput)0;
    Vertex vertex = { inputs.position, inputs.normal, inputs.tangent, inputs.uv };
    float4 world = mul(float4(vertex.position, 1.0f), model);
    outputs.clip = mul(world, camera.viewProjection);
    outputs.local = float4(vertex.position, 1.0f);
    outputs.world = float4(world.xyz, 1.0f);
    outputs.normal = float4(mul(vertex.normal, Matrix(mat3_from_mat4(model))), 1.0f);
    outputs.tangent = float4(mul(vertex.tangent.xyz, mat3_from_mat4(model)), vertex.tangent.w);
    outputs.uv = float4(vertex.uv, 0.0f, 1.0f);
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

float Simplex_At3D(float3 p) {
    return Simplex3D(p);
}

float Fbm3D(float3 p, uint octaves, float gain) {
    float2 sums = (float2)0.0f;
    float strength = 1.0f;
    uint end = octaves;
    [loop] for (uint v = 0u; v < end; v++) {
        sums += strength * float2(Simplex_At3D(p), 1.0f);
        strength *= gain;
        p = p * 2.0f + 17.31f;
    }
    return sums.x / max(sums.y, 1.0f);
}

float2 KeepNearest(float2 nearest, float candidate) {
    return float2(min(nearest.x, candidate), clamp(candidate, nearest.x, nearest.y));
}

float2 Worley3D(float3 p) {
    float2 nearest = (float2)12.0f;
    for (uint i = 0u; i < 27u; i++) {
        float3 neighbor = float3(uint3(i, i / 3u, i / 9u) % 3u) - 1.0f;
        float3 offset = neighbor + Jitter3D(floor(p) + neighbor) - (p - floor(p));
        nearest = KeepNearest(nearest, dot(offset, offset));
    }
    return sqrt(nearest);
}

float Inlay(float3 local) {
    float waver = Fbm3D(local * 2.0f, 3u, 0.45f);
    float2 nearest = Worley3D(local * 2.1f + 0.12f * waver);
    float inside = material.inlayWidth * (1.0f + waver) - (nearest.y - nearest.x);
    return saturate(inside / (2.5f * length(fwidth(local)) + 1.0e-6f));
}

float3 NormalizeOr(float3 v, float3 fallback) {
    float squared = dot(v, v);
    return squared > 1.0e-30f ? v * rsqrt(squared) : fallback;
}

float3x3 OrthonormalBasis(float3 normal) {
    float pole = normal.z >= 0.0f ? 1.0f : -1.0f;
    float2 k = normal.xy / (pole + normal.z);
    float3 tangent = float3(1.0f - pole * normal.x * k.x, -pole * normal.x * k.y, -pole * normal.x);
    return float3x3(tangent, cross(normal, tangent), normal);
}

float3x3 TangentFrame(float3 normal, float4 tangent) {
    float3 n = normalize(normal);
    float3 t = NormalizeOr(tangent.xyz - n * dot(n, tangent.xyz), OrthonormalBasis(n)[0]);
    return float3x3(t, cross(n, t) * (tangent.w < 0.0f ? -1.0f : 1.0f), n);
}

float3 FromMap(float3 texel, float strength) {
    return normalize((texel * 2.0f - 1.0f) * float3(strength, strength, 1.0f));
}

Surface Surface_FromMetallic(float3 baseColor, float metallic, float roughness) {
    Surface value = { baseColor * (1.0f - metallic), lerp((float3)0.04f, baseColor, (float3)metallic),
        max(roughness, 0.045f) };
    return value;
}

float2 ApproximateEnvironmentBrdf(float nDotV, float roughness) {
    float gloss = 1.0f - roughness;
    float edge = gloss * min(gloss * gloss, exp2(-9.28f * nDotV)) + 0.0425f - 0.0275f * roughness;
    return float2(1.04f - 0.572f * roughness - 1.04f * edge, 1.04f * edge + 0.022f * roughness - 0.04f);
}

float4x4 LookAt(float3 eye, float3 target, float3 up) {
    float3 back = normalize(eye - target);
    float3 right = normalize(cross(up, back));
    float3x3 turn = transpose(float3x3(right, cross(back, right), back));
    return float4x4(float4(turn[0], 0.0f), float4(turn[1], 0.0f), float4(turn[2], 0.0f), float4(mul(-eye, turn), 1.0f));
}

float SoftBox(float3 direction, float3 towards, float2 halfSize, float blur) {
    float4 seen = mul(float4(direction, 0.0f), LookAt((float3)0.0f, towards, float3(0.0f, 1.0f, 0.0f)));
    float2 reach = halfSize + blur;
    float2 cover = saturate((reach - abs(seen.xy)) / (2.0f * blur)) * min(halfSize / blur, (float2)1.0f);
    return cover.x * cover.y * smoothstep(0.0f, blur, -seen.z);
}

float3 Studio(float3 direction, float roughness) {
    float blur = 0.02f + roughness * roughness;
    float3 room = lerp(float3(0.22f, 0.18f, 0.15f), float3(0.5f, 0.58f, 0.7f),
        (float3)smoothstep(-0.3f - blur, 0.3f + blur, direction.y));
    float key = SoftBox(direction, light.direction, float2(0.36f, 0.24f), blur);
    float rim = SoftBox(direction, float3(0.8f, 0.2f, -0.55f), float2(0.12f, 0.5f), blur);
    return room + key * float3(7.0f, 6.7f, 6.3f) + rim * float3(5.0f, 6.5f, 9.0f);
}

float3 Surface_Ambient(Surface self, float3 irradiance, float3 radiance, float2 brdf) {
    return lerp(self.diffuse * irradiance / 3.1415927f, radiance, self.f0 * brdf.x + brdf.y);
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

float3 Shade(Surface surface, float3 normal, float3 toView, float occlusion) {
    float2 brdf = ApproximateEnvironmentBrdf(saturate(dot(normal, toView)), surface.roughness);
    float3 mirrored = Studio(reflect(-toView, normal), surface.roughness);
    float3 ambient = Surface_Ambient(surface, 3.1415927f * Studio(normal, 1.0f), mirrored, brdf);
    return Surface_Direct(surface, normal, toView, light.direction) * light.color * light.intensity + ambient
        * occlusion;
}

float FresnelSchlick_1(float f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

float3 Select_vec3(bool3 a, float3 b, float3 c) {
    return float3(a.x ? b.x : c.x, a.y ? b.y : c.y, a.z ? b.z : c.z);
}

float3 LinearToSrgb(float3 color) {
    return Select_vec3(color <= 0.0031308f, color * 12.92f,
        1.055f * pow(max(color, (float3)0.0f), (float3)0.41666666f) - 0.055f);
}

float3 ToneMapReinhard(float3 color) {
    return color / (1.0f + color);
}

float3 ToneMapAces(float3 color) {
    return saturate(color * (2.51f * color + 0.03f) / (color * (2.43f * color + 0.59f) + 0.14f));
}

float3 HableCurve(float3 x) {
    return (x * (0.15f * x + 0.05f) + 0.004f) / (x * (0.15f * x + 0.5f) + 0.06f) - 0.06666667f;
}

float3 ToneMapHable(float3 color) {
    return saturate(HableCurve(color) / HableCurve((float3)11.2f));
}

float MinComponent(float3 v) {
    return min(v.x, min(v.y, v.z));
}

float MaxComponent(float3 v) {
    return max(v.x, max(v.y, v.z));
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

float3 ToneMap(float3 color, uint mapper) {
    switch (mapper) {
        case ToneMapper_Clamp: {
            return saturate(color);
        }
        case ToneMapper_Reinhard: {
            return ToneMapReinhard(color);
        }
        case ToneMapper_Aces: {
            return ToneMapAces(color);
        }
        case ToneMapper_Hable: {
            return ToneMapHable(color);
        }
        default: {
            return ToneMapNeutral(color);
        }
    }
    return (float3)0.0f;
}

FragmentMainOutput FragmentMain(FragmentMainInput inputs) {
    FragmentMainOutput outputs = (FragmentMainOutput)0;
    Varyings input = { (float4)0.0f, inputs.local.xyz, inputs.world.xyz, inputs.normal.xyz, inputs.tangent,
        inputs.uv.xy };
    float4 base = material.baseColor * baseColorMap.Sample(baseColorMap_sampler, input.uv);
    float4 maps = surfaceMap.Sample(surfaceMap_sampler, input.uv);
    float inlay = Inlay(input.local);
    float3 smoothNormal = normalize(input.normal);
    float3 normal = smoothNormal;
    normal = mul(FromMap(normalMap.Sample(normalMap_sampler, input.uv).xyz, 1.0f), TangentFrame(normal, input.tangent));
    Surface surface = Surface_FromMetallic(lerp(base.xyz, material.inlayColor, (float3)inlay),
        lerp(material.metallic * maps.z, 1.0f, inlay), lerp(material.roughness * maps.y, 0.5f, inlay));
    float3 toView = normalize(camera.position - input.world);
    float3 color = Shade(surface, normal, toView, maps.x) + material.emission;
    Surface coat = Surface_FromMetallic((float3)0.0f, 0.0f, material.coatRoughness);
    float through = 1.0f - material.coat * FresnelSchlick_1(0.04f, dot(smoothNormal, toView));
    color = color * through + material.coat * Shade(coat, smoothNormal, toView, maps.x);
    outputs.result = float4(LinearToSrgb(ToneMap(color * camera.exposure, ToneMapper_Neutral)), base.w);
    return outputs;
}
