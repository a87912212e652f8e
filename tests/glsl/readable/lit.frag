// Lit by point lights.

#version 450
#include "inc/scene.h"

layout(set = 1, binding = 0) uniform sampler2D albedo;
#ifdef FOG
layout(set = 1, binding = 1) uniform sampler3D fog; // Looked up by position.
#endif

layout(location = 0) in vec3 world; // Interpolated.
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

const float Ambient = 0.03, // Never quite black.
            Gain = 2;

// Falls to zero at the light's range.
float Falloff(Light light, vec3 at)
{
    float ratio = distance(light.position, at) / light.range;
    return SQUARE(clamp(1 - ratio, 0, 1));
}

void main()
{
    vec3 sum = vec3(Ambient);

    // The host sorts them by brightness.
    for (uint i = 0; i < min(scene.count, MAX_LIGHTS); ++i)
        sum += scene.lights[i].color * Falloff(scene.lights[i], world) / MAX_LIGHTS;

#ifdef FOG
    sum = mix(sum, vec3(1), texture(fog, world - eye).r);
#endif
    color = texture(albedo, uv) * vec4(sum * Gain, 1); // Opaque.
}
