#version 450 core

struct Lamp {
    vec3 position;
    float radius;
    vec3 color;
};

struct Frame {
    mat4 viewProjection;
    vec3 eye;
    float time;
    vec3 ambient;
    uint lampCount;
    vec3 fogColor;
    float fogDensity;
    Lamp lamps[8];
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
};

layout(std140, binding = 0) uniform frame_block {
    Frame frame;
};

layout(std140, binding = 2) uniform model_block {
    mat4 model;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 0) out vec3 out_world;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec2 out_uv;

vec4 Project(vec3 world) {
    return frame.viewProjection * vec4(world, 1.0);
}

void main() {
    Vertex vertex = Vertex(in_position, in_normal, in_uv);
    vec3 world = (model * vec4(vertex.position, 1.0)).xyz;
    gl_Position = Project(world);
    out_world = world;
    out_normal = mat3(model) * vertex.normal;
    out_uv = vertex.uv;
}

#version 450 core

struct Lamp {
    vec3 position;
    float radius;
    vec3 color;
};

struct Frame {
    mat4 viewProjection;
    vec3 eye;
    float time;
    vec3 ambient;
    uint lampCount;
    vec3 fogColor;
    float fogDensity;
    Lamp lamps[8];
};

struct Material {
    vec4 tint;
    float alphaCutoff;
};

struct Varyings {
    vec4 clip;
    vec3 world;
    vec3 normal;
    vec2 uv;
};

layout(std140, binding = 0) uniform frame_block {
    Frame frame;
};

layout(std140, binding = 1) uniform material_block {
    Material material;
};

layout(binding = 0) uniform sampler2D albedoMap;
layout(location = 0) in vec3 in_world;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 0) out vec4 out_result;

vec3 Shade(vec3 albedo, vec3 world, vec3 normal) {
    vec3 light = frame.ambient;
    uint end = min(frame.lampCount, 8u);
    for (uint index = 0u; index < end; index++) {
        Lamp lamp = frame.lamps[index];
        vec3 toLamp = lamp.position - world;
        float reach = clamp(1.0 - length(toLamp) / lamp.radius, 0.0, 1.0);
        light += lamp.color * reach * reach * clamp(dot(normal, normalize(toLamp)), 0.0, 1.0);
    }
    vec3 color = albedo * light;
    return color;
}

void main() {
    Varyings input_ = Varyings(vec4(0.0), in_world, in_normal, in_uv);
    vec4 albedo = material.tint;
    albedo *= texture(albedoMap, input_.uv);
    out_result = vec4(Shade(albedo.xyz, input_.world, normalize(input_.normal)), albedo.w);
}
