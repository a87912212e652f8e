// Needs `Scene` from whoever includes it.
#ifndef LIGHTS
#define LIGHTS 2
#endif
#define PI 3.14159265

layout(binding = eScene) uniform SceneBlock { Scene scene; };
layout(binding = eAlbedo) uniform sampler2D albedo;
float exposure = scene.tint.w * 2.0;
int shaded;

vec4 Albedo(vec2 uv) { return texture(albedo, uv); }
float Dither() { return fract(gl_FragCoord.x * 0.25); }
float Falloff(float x) { return x * PI; }
float Falloff(vec2 x) { return x.x + x.y; }

vec4 Shade(vec4 base)
{
    shaded++;
#ifdef WARM
    base.r += STRENGTH;
#endif
    for (int k = 0; k < LIGHTS; k++)
        base += scene.tint * exposure;
    return base;
}
