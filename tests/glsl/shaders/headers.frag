// variants: EXTRA
#version 450
#define LIGHTS 3
#define WARM
#define STRENGTH 0.25
#include "lib/shared_with_cpp.h"
#include "lib/lighting.glsl"
#include "lib/shared_with_cpp.h"

layout(location = 0) in vec2 uv;
layout(location = 1) flat in int layer;
layout(location = 0) out vec4 color;

float Density() { return uv.x; }
#include "lib/needs_includer.glsl"
float Falloff(int x) { return Falloff(float(x)) + LIGHTS; }

void main()
{
    color = Shade(Albedo(uv)) + Fogged(Dither()) + Falloff(layer & 3) + Falloff(uv) * PI;
    color.a += shaded + gl_FragCoord.y;
#ifdef EXTRA
    gl_FragDepth = 0.25;
#endif
}
