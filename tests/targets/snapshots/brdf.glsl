#version 450 core

struct Light {
    vec3 direction;
    vec3 color;
};

struct Scene {
    mat4 viewProjection;
    vec3 cameraPosition;
    Light lamps[3];
};

layout(std140, binding = 0) uniform scene_block {
    Scene scene;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;

void main() {
    vec3 position = in_position;
    vec3 normal = in_normal;
    gl_Position = scene.viewProjection * vec4(position, 1.0);
    out_position = position;
    out_normal = normal;
}

#version 450 core

struct Light {
    vec3 direction;
    vec3 color;
};

struct Scene {
    mat4 viewProjection;
    vec3 cameraPosition;
    Light lamps[3];
};

struct Material {
    vec3 color;
    float roughness;
};

struct Ggx {
    vec3 color;
    float roughness;
};

struct Angles {
    float nDotL;
    float nDotV;
    float nDotH;
    float lDotH;
};

struct Lit_frag_Inputs {
    vec3 position;
    vec3 normal;
};

layout(std140, binding = 0) uniform scene_block {
    Scene scene;
};

layout(std140, binding = 1) uniform material_block {
    Material material;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 0) out vec4 out_result;

Ggx Ggx_From(vec3 color, float roughness) {
    return Ggx(color, max(roughness, 0.045));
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

float DiffuseBurley(float nDotV, float nDotL, float lDotH, float roughness) {
    float gain = 2.0 * roughness * lDotH * lDotH - 0.5;
    return (1.0 + gain * Grazing(nDotV)) * (1.0 + gain * Grazing(nDotL)) / 3.1415927;
}

float FresnelSchlick(float f0, float cosine) {
    return f0 + (1.0 - f0) * Grazing(cosine);
}

vec3 Ggx_Evaluate(Ggx self, Angles a) {
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(a.nDotH, alpha) * VisibilitySmith(a.nDotV, a.nDotL, alpha);
    vec3 diffuse = self.color * DiffuseBurley(a.nDotV, a.nDotL, a.lDotH, self.roughness);
    return mix(diffuse, vec3(highlight), FresnelSchlick(0.04, a.lDotH));
}

vec3 Ggx_Reflect(Ggx self, Angles angles) {
    return Ggx_Evaluate(self, angles) * angles.nDotL;
}

vec3 Shade(Ggx surface, Light lights[3], vec3 normal, vec3 toView) {
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < 3u; index++) {
        Light light = lights[index];
        vec3 halfway = normalize(light.direction + toView);
        Angles angles = Angles(clamp(dot(normal, light.direction), 0.0, 1.0), clamp(dot(normal, toView), 0.0001, 1.0),
            clamp(dot(normal, halfway), 0.0, 1.0), clamp(dot(light.direction, halfway), 0.0, 1.0));
        sum += Ggx_Reflect(surface, angles) * light.color;
    }
    return sum;
}

vec3 LinearToSrgb(vec3 color) {
    return mix(1.055 * pow(max(color, 0.0), vec3(0.41666666)) - 0.055, color * 12.92,
        lessThanEqual(color, vec3(0.0031308)));
}

vec3 ToneMapAces(vec3 color) {
    return clamp(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 0.0, 1.0);
}

void main() {
    Lit_frag_Inputs varyings = Lit_frag_Inputs(in_position, in_normal);
    vec3 position = varyings.position;
    vec3 normal = varyings.normal;
    Ggx surface = Ggx_From(material.color, material.roughness);
    vec3 lit = Shade(surface, scene.lamps, normalize(normal), normalize(scene.cameraPosition - position));
    out_result = vec4(LinearToSrgb(ToneMapAces(0.7 * lit + 0.04 * material.color)), 1.0);
}
