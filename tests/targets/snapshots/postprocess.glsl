#version 450 core

struct Varyings {
    vec4 position;
    vec2 uv;
};

layout(location = 0) out vec2 out_uv;

Varyings Corner(uint index) {
    vec2 uv = vec2(uvec2(index & 2u, (index & 1u) * 2u));
    return Varyings(vec4(uv * 2.0 - 1.0, 0.0, 1.0), uv);
}

void main() {
    uint index = uint(gl_VertexID);
    Varyings result = Corner(index);
    gl_Position = result.position;
    out_uv = result.uv;
}

#version 450 core

struct Grade {
    float exposure;
    float saturation;
    float glow;
    float glowThreshold;
    float glowRadius;
    float fringe;
    float vignette;
    float grain;
};

const uint ToneMapper_Clamp = 0u;
const uint ToneMapper_Reinhard = 1u;
const uint ToneMapper_Aces = 2u;
const uint ToneMapper_Hable = 3u;

struct Varyings {
    vec4 position;
    vec2 uv;
};

const uint ToneMapper_Neutral = 4u;

layout(std140, binding = 0) uniform grade_block {
    Grade grade;
};

layout(binding = 1) uniform sampler2D scene;
layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_result;

float ToUnit(uint bits) {
    return float(bits >> 8u) / 16777216.0;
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

vec2 DiskTap(uint index, uint count, float rotation) {
    float angle = float(index) * 2.3999631 + rotation;
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

float Luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

vec3 Glow(vec2 uv, float rotation) {
    vec2 size = vec2(uvec2(textureSize(scene, 0)));
    float radius = grade.glowRadius * size.y;
    float level = log2(max(1.5 * radius * 0.125, 1.0));
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < 64u; i++) {
        vec2 tap = DiskTap(i, 64u, rotation);
        vec3 color = textureLod(scene, uv + tap * radius / size, level).xyz;
        float excess = clamp(1.0 - grade.glowThreshold / max(Luminance(color), 0.0001), 0.0, 1.0);
        sum += vec4(color * excess, 1.0) * exp(-4.0 * dot(tap, tap));
    }
    return sum.xyz / sum.w;
}

vec3 LinearToOklab(vec3 color) {
    vec3 cones = vec3(dot(color, vec3(0.41222146, 0.53633255, 0.051445995)),
        dot(color, vec3(0.2119035, 0.6806995, 0.10739696)), dot(color, vec3(0.08830246, 0.28171885, 0.6299787)));
    vec3 roots = sign(cones) * pow(abs(cones), vec3(0.33333334));
    return vec3(dot(roots, vec3(0.21045426, 0.7936178, -0.004072047)),
        dot(roots, vec3(1.9779985, -2.4285922, 0.4505937)), dot(roots, vec3(0.025904037, 0.78277177, -0.80867577)));
}

vec3 OklabToLinear(vec3 lab) {
    vec3 redward = vec3(0.39633778, -0.105561346, -0.08948418);
    vec3 yellowward = vec3(0.21580376, -0.06385417, -1.2914855);
    vec3 roots = lab.x + lab.y * redward + lab.z * yellowward;
    vec3 cones = roots * roots * roots;
    return vec3(dot(cones, vec3(4.0767417, -3.3077116, 0.23096994)),
        dot(cones, vec3(-1.268438, 2.6097574, -0.34131938)), dot(cones, vec3(-0.0041960864, -0.7034186, 1.7076147)));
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
    Varyings input_ = Varyings(gl_FragCoord, in_uv);
    float random = ToUnit(Hash2D(uvec2(input_.position.xy)));
    vec2 outward = input_.uv - 0.5;
    vec3 color = texture(scene, input_.uv).xyz;
    color.x = texture(scene, input_.uv - outward * grade.fringe).x;
    color.z = texture(scene, input_.uv + outward * grade.fringe).z;
    color += grade.glow * Glow(input_.uv, 6.2831855 * random);
    vec3 lab = LinearToOklab(color * exp2(grade.exposure));
    color = max(OklabToLinear(vec3(lab.x, lab.yz * grade.saturation)), 0.0);
    color *= 1.0 - grade.vignette * smoothstep(0.3, 0.75, length(outward));
    out_result = vec4(LinearToSrgb(ToneMap(color, ToneMapper_Neutral)) + (random - 0.5) * grade.grain, 1.0);
}
