#version 450 core

struct Object {
    mat4 toWorld;
    vec3 color;
    float extent;
};

layout(std140, binding = 0) uniform viewProjection_block {
    mat4 viewProjection;
};

layout(std140, binding = 2) uniform object_block {
    Object object;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 0) out vec3 out_world;
layout(location = 1) out vec3 out_normal;

void main() {
    vec3 position = in_position;
    vec3 normal = in_normal;
    vec4 world = object.toWorld * vec4(position, 1.0);
    gl_Position = viewProjection * world;
    out_world = world.xyz;
    out_normal = mat3(object.toWorld) * normal;
}

refused: 34:5: GLSL 450 has no ray queries
