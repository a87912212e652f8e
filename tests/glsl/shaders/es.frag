#version 310 es
precision mediump float;
precision highp int;
layout(binding = 0) uniform Block { highp vec4 tint; } block;
layout(location = 0) in mediump vec2 uv;
layout(location = 0) out lowp vec4 color;

mediump float Ramp(const in mediump float x, lowp float, out highp float rest) { rest = fract(x); return floor(x); }

void main(void)
{
#ifdef GL_ES
    highp float rest;
    mediump float whole = Ramp(uv.x, 0.0, rest);
#endif
#if __VERSION__ >= 310 && defined(VULKAN)
    if (uv.y > 100.0) discard;
    color = block.tint + vec4(whole, rest, 0, 1);
#endif
}
