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

struct Water {
    vec3 color;
    float height;
};

layout(std140, binding = 0) uniform frame_block {
    Frame frame;
};

layout(std140, binding = 1) uniform water_block {
    Water water;
};

layout(location = 0) in vec2 in_place;
layout(location = 0) out vec3 out_world;
layout(location = 1) out vec3 out_normal;

float Time() {
    return frame.time;
}

vec4 Project(vec3 world) {
    return frame.viewProjection * vec4(world, 1.0);
}

void main() {
    vec2 place = in_place;
    float height = 0.0;
    vec2 slope = vec2(0.0);
    for (uint index = 0u; index < 3u; index++) {
        float order = float(index + 1u);
        vec2 direction = order * vec2(cos(2.4 * order), sin(2.4 * order));
        float phase = dot(direction, place) + Time() * sqrt(order);
        height += water.height / order * sin(phase);
        slope += water.height / order * cos(phase) * direction;
    }
    vec3 world = vec3(place.x, height, place.y);
    gl_Position = Project(world);
    out_world = world;
    out_normal = vec3(-slope.x, 1.0, -slope.y);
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

struct Water {
    vec3 color;
    float height;
};

struct Varyings {
    vec4 clip;
    vec3 world;
    vec3 normal;
};

layout(std140, binding = 0) uniform frame_block {
    Frame frame;
};

layout(std140, binding = 1) uniform water_block {
    Water water;
};

layout(location = 0) in vec3 in_world;
layout(location = 1) in vec3 in_normal;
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
    Varyings input_ = Varyings(vec4(0.0), in_world, in_normal);
    out_result = vec4(Shade(water.color, input_.world, normalize(input_.normal)), 1.0);
}
