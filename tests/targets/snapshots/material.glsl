#version 450 core

struct Camera {
    mat4 viewProjection;
    vec3 position;
    float exposure;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

layout(std140, binding = 0) uniform camera_block {
    Camera camera;
};

layout(std140, binding = 2) uniform model_block {
    mat4 model;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec2 in_uv;
layout(location = 0) out vec3 out_local;
layout(location = 1) out vec3 out_world;
layout(location = 2) out vec3 out_normal;
layout(location = 3) out vec4 out_tangent;
layout(location = 4) out vec2 out_uv;

mat3 Matrix(mat3 transform) {
    mat3 m = transform;
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * (dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

void main() {
    Vertex vertex = Vertex(in_position, in_normal, in_tangent, in_uv);
    vec4 world = model * vec4(vertex.position, 1.0);
    gl_Position = camera.viewProjection * world;
    out_local = vertex.position;
    out_world = world.xyz;
    out_normal = Matrix(mat3(model)) * vertex.normal;
    out_tangent = vec4(mat3(model) * vertex.tangent.xyz, vertex.tangent.w);
    out_uv = vertex.uv;
}

#version 450 core

struct Camera {
    mat4 viewProjection;
    vec3 position;
    float exposure;
};

struct Light {
    vec3 direction;
    float intensity;
    vec3 color;
};

struct Material {
    vec4 baseColor;
    vec3 emission;
    float metallic;
    vec3 inlayColor;
    float inlayWidth;
    float roughness;
    float coat;
    float coatRoughness;
    float alphaCutoff;
};

struct Surface {
    vec3 diffuse;
    vec3 f0;
    float roughness;
};

const uint ToneMapper_Clamp = 0u;
const uint ToneMapper_Reinhard = 1u;
const uint ToneMapper_Aces = 2u;
const uint ToneMapper_Hable = 3u;

struct Varyings {
    vec4 clip;
    vec3 local;
    vec3 world;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

const uint ToneMapper_Neutral = 4u;

layout(std140, binding = 0) uniform camera_block {
    Camera camera;
};

layout(std140, binding = 1) uniform light_block {
    Light light;
};

layout(std140, binding = 3) uniform material_block {
    Material material;
};

layout(binding = 4) uniform sampler2D baseColorMap;
layout(binding = 5) uniform sampler2D surfaceMap;
layout(binding = 6) uniform sampler2D normalMap;
layout(location = 0) in vec3 in_local;
layout(location = 1) in vec3 in_world;
layout(location = 2) in vec3 in_normal;
layout(location = 3) in vec4 in_tangent;
layout(location = 4) in vec2 in_uv;
layout(location = 0) out vec4 out_result;

float Falloff(float squaredDistance) {
    float x = max(0.5 - squaredDistance, 0.0);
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

uint Hash2D(uvec2 value) {
    return Hash(value.x + Hash(value.y));
}

uint Hash3D(uvec3 value) {
    return Hash(value.x + Hash2D(value.yz));
}

vec3 Jitter3D(vec3 cell) {
    return (vec3(uvec3(Hash3D(uvec3(ivec3(cell)))) >> uvec3(0u, 10u, 20u) & 1023u) + 0.5) / 1024.0;
}

float Slope3D(vec3 corner, vec3 offset) {
    return dot(normalize(Jitter3D(corner) - 0.5), offset);
}

float Simplex3D(vec3 p) {
    vec3 skewed = p + (p.x + p.y + p.z) / 3.0;
    vec3 cell = floor(skewed);
    vec3 inside = skewed - cell;
    vec3 wins = step(inside.yzz, inside.xxy);
    vec3 rank = vec3(wins.x + wins.y, 1.0 - wins.x + wins.z, 2.0 - wins.y - wins.z);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 corner = step(float(3 - i), rank);
        vec3 along = inside - corner;
        vec3 offset = along - (along.x + along.y + along.z) / 6.0;
        sum += Falloff(dot(offset, offset)) * Slope3D(cell + corner, offset);
    }
    return sum * 107.0;
}

float Simplex_At3D(vec3 p) {
    return Simplex3D(p);
}

float Fbm3D(vec3 p, uint octaves, float gain) {
    vec2 sums = vec2(0.0);
    float strength = 1.0;
    uint end = octaves;
    for (uint v = 0u; v < end; v++) {
        sums += strength * vec2(Simplex_At3D(p), 1.0);
        strength *= gain;
        p = p * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

vec2 KeepNearest(vec2 nearest, float candidate) {
    return vec2(min(nearest.x, candidate), clamp(candidate, nearest.x, nearest.y));
}

vec2 Worley3D(vec3 p) {
    vec2 nearest = vec2(12.0);
    for (uint i = 0u; i < 27u; i++) {
        vec3 neighbor = vec3(uvec3(i, i / 3u, i / 9u) % 3u) - 1.0;
        vec3 offset = neighbor + Jitter3D(floor(p) + neighbor) - (p - floor(p));
        nearest = KeepNearest(nearest, dot(offset, offset));
    }
    return sqrt(nearest);
}

float Inlay(vec3 local) {
    float waver = Fbm3D(local * 2.0, 3u, 0.45);
    vec2 nearest = Worley3D(local * 2.1 + 0.12 * waver);
    float inside = material.inlayWidth * (1.0 + waver) - (nearest.y - nearest.x);
    return clamp(inside / (2.5 * length(fwidth(local)) + 1.0e-6), 0.0, 1.0);
}

vec3 NormalizeOr(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1.0e-30 ? v * inversesqrt(squared) : fallback;
}

mat3 OrthonormalBasis(vec3 normal) {
    float pole = normal.z >= 0.0 ? 1.0 : -1.0;
    vec2 k = normal.xy / (pole + normal.z);
    vec3 tangent = vec3(1.0 - pole * normal.x * k.x, -pole * normal.x * k.y, -pole * normal.x);
    return mat3(tangent, cross(normal, tangent), normal);
}

mat3 TangentFrame(vec3 normal, vec4 tangent) {
    vec3 n = normalize(normal);
    vec3 t = NormalizeOr(tangent.xyz - n * dot(n, tangent.xyz), OrthonormalBasis(n)[0]);
    return mat3(t, cross(n, t) * (tangent.w < 0.0 ? -1.0 : 1.0), n);
}

vec3 FromMap(vec3 texel, float strength) {
    return normalize((texel * 2.0 - 1.0) * vec3(strength, strength, 1.0));
}

Surface Surface_FromMetallic(vec3 baseColor, float metallic, float roughness) {
    return Surface(baseColor * (1.0 - metallic), mix(vec3(0.04), baseColor, metallic), max(roughness, 0.045));
}

vec2 ApproximateEnvironmentBrdf(float nDotV, float roughness) {
    float gloss = 1.0 - roughness;
    float edge = gloss * min(gloss * gloss, exp2(-9.28 * nDotV)) + 0.0425 - 0.0275 * roughness;
    return vec2(1.04 - 0.572 * roughness - 1.04 * edge, 1.04 * edge + 0.022 * roughness - 0.04);
}

mat4 LookAt(vec3 eye, vec3 target, vec3 up) {
    vec3 back = normalize(eye - target);
    vec3 right = normalize(cross(up, back));
    mat3 turn = transpose(mat3(right, cross(back, right), back));
    return mat4(vec4(turn[0], 0.0), vec4(turn[1], 0.0), vec4(turn[2], 0.0), vec4(turn * -eye, 1.0));
}

float SoftBox(vec3 direction, vec3 towards, vec2 halfSize, float blur) {
    vec4 seen = LookAt(vec3(0.0), towards, vec3(0.0, 1.0, 0.0)) * vec4(direction, 0.0);
    vec2 reach = halfSize + blur;
    vec2 cover = clamp((reach - abs(seen.xy)) / (2.0 * blur), 0.0, 1.0) * min(halfSize / blur, 1.0);
    return cover.x * cover.y * smoothstep(0.0, blur, -seen.z);
}

vec3 Studio(vec3 direction, float roughness) {
    float blur = 0.02 + roughness * roughness;
    vec3 room = mix(vec3(0.22, 0.18, 0.15), vec3(0.5, 0.58, 0.7), smoothstep(-0.3 - blur, 0.3 + blur, direction.y));
    float key = SoftBox(direction, light.direction, vec2(0.36, 0.24), blur);
    float rim = SoftBox(direction, vec3(0.8, 0.2, -0.55), vec2(0.12, 0.5), blur);
    return room + key * vec3(7.0, 6.7, 6.3) + rim * vec3(5.0, 6.5, 9.0);
}

vec3 Surface_Ambient(Surface self, vec3 irradiance, vec3 radiance, vec2 brdf) {
    return mix(self.diffuse * irradiance / 3.1415927, radiance, self.f0 * brdf.x + brdf.y);
}

float Square(float x) {
    return x * x;
}

float DistributionGgx(float nDotH, float alpha) {
    return Square(alpha / (1.0 - nDotH * nDotH + Square(nDotH * alpha))) / 3.1415927;
}

float VisibilitySmith(float nDotV, float nDotL, float alpha) {
    vec2 cosines = vec2(nDotV, nDotL);
    return 0.5 / max(dot(cosines.yx, sqrt(mix(cosines * cosines, vec2(1.0), alpha * alpha))), 1.0e-6);
}

float Grazing(float cosine) {
    float x = clamp(1.0 - cosine, 0.0, 1.0);
    return Square(x * x) * x;
}

vec3 FresnelSchlick(vec3 f0, float cosine) {
    return f0 + (1.0 - f0) * Grazing(cosine);
}

vec3 Surface_Direct(Surface self, vec3 normal, vec3 toView, vec3 toLight) {
    vec3 sum = toView + toLight;
    vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1.0e-12));
    float nDotV = clamp(dot(normal, toView), 0.0, 1.0);
    float nDotL = clamp(dot(normal, toLight), 0.0, 1.0);
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(clamp(dot(normal, halfway), 0.0, 1.0), alpha)
        * VisibilitySmith(nDotV, nDotL, alpha);
    return mix(self.diffuse / 3.1415927, vec3(highlight), FresnelSchlick(self.f0, dot(toView, halfway))) * nDotL;
}

vec3 Shade(Surface surface, vec3 normal, vec3 toView, float occlusion) {
    vec2 brdf = ApproximateEnvironmentBrdf(clamp(dot(normal, toView), 0.0, 1.0), surface.roughness);
    vec3 mirrored = Studio(reflect(-toView, normal), surface.roughness);
    vec3 ambient = Surface_Ambient(surface, 3.1415927 * Studio(normal, 1.0), mirrored, brdf);
    return Surface_Direct(surface, normal, toView, light.direction) * light.color * light.intensity + ambient
        * occlusion;
}

float FresnelSchlick_1(float f0, float cosine) {
    return f0 + (1.0 - f0) * Grazing(cosine);
}

vec3 LinearToSrgb(vec3 color) {
    return mix(1.055 * pow(max(color, 0.0), vec3(0.41666666)) - 0.055, color * 12.92,
        lessThanEqual(color, vec3(0.0031308)));
}

vec3 ToneMapReinhard(vec3 color) {
    return color / (1.0 + color);
}

vec3 ToneMapAces(vec3 color) {
    return clamp(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 0.0, 1.0);
}

vec3 HableCurve(vec3 x) {
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.06666667;
}

vec3 ToneMapHable(vec3 color) {
    return clamp(HableCurve(color) / HableCurve(vec3(11.2)), 0.0, 1.0);
}

float MinComponent(vec3 v) {
    return min(v.x, min(v.y, v.z));
}

float MaxComponent(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

vec3 ToneMapNeutral(vec3 color) {
    float darkest = min(MinComponent(color), 0.08);
    vec3 lowered = color - (darkest - darkest * darkest / 0.16);
    float peak = MaxComponent(lowered);
    if (peak <= 0.76) {
        return lowered;
    }
    float compressed = 1.0 - 0.057600003 / (peak + 1.0 - 1.52);
    return compressed * mix(vec3(1.0), lowered / peak, 1.0 / (0.15 * (peak - compressed) + 1.0));
}

vec3 ToneMap(vec3 color, uint mapper) {
    switch (mapper) {
        case ToneMapper_Clamp: {
            return clamp(color, 0.0, 1.0);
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
    return vec3(0.0);
}

void main() {
    Varyings input_ = Varyings(vec4(0.0), in_local, in_world, in_normal, in_tangent, in_uv);
    vec4 base = material.baseColor * texture(baseColorMap, input_.uv);
    vec4 maps = texture(surfaceMap, input_.uv);
    float inlay = Inlay(input_.local);
    vec3 smoothNormal = normalize(input_.normal);
    vec3 normal = smoothNormal;
    normal = TangentFrame(normal, input_.tangent) * FromMap(texture(normalMap, input_.uv).xyz, 1.0);
    Surface surface = Surface_FromMetallic(mix(base.xyz, material.inlayColor, inlay),
        mix(material.metallic * maps.z, 1.0, inlay), mix(material.roughness * maps.y, 0.5, inlay));
    vec3 toView = normalize(camera.position - input_.world);
    vec3 color = Shade(surface, normal, toView, maps.x) + material.emission;
    Surface coat = Surface_FromMetallic(vec3(0.0), 0.0, material.coatRoughness);
    float through = 1.0 - material.coat * FresnelSchlick_1(0.04, dot(smoothNormal, toView));
    color = color * through + material.coat * Shade(coat, smoothNormal, toView, maps.x);
    out_result = vec4(LinearToSrgb(ToneMap(color * camera.exposure, ToneMapper_Neutral)), base.w);
}
