// What the engine and its shaders agree on.
#ifndef SCENE_H
#define SCENE_H

#ifdef __cplusplus
#include <glm/glm.hpp>
#endif

#define MAX_LIGHTS 8 // Per draw.
#define SQUARE(x) ((x) * (x))

struct Light
{
    vec3 position; // In the world.
    float range;

    /* Linear, and
       not clamped. */
    vec3 color;
};

layout(set = 0, binding = 0) uniform Camera { mat4 view; vec3 eye; };

layout(set = 0, binding = 1) readonly buffer Lights
{
    uint count;
    Light lights[MAX_LIGHTS];
} scene;

#endif
