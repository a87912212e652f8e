// variants: LIGHTS=4
#version 450
#include "lib/shared_with_cpp.h"
#define gl_FragCoord vec4(0)
#include "lib/lighting.glsl"

layout(location = 0) in vec4 position;
layout(location = 1) in mat2 turn;
layout(location = 0) out Block { vec2 uv; flat int layer; noperspective centroid float depth; } block;
layout(location = 4) out Open { vec2 first[2]; float second; };
out gl_PerVertex { invariant vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; };

void Emit() { block.uv = turn * position.xy; block.layer = gl_VertexIndex; }

void main()
{
    Emit();
    block.depth = second = Shade(Albedo(position.xy)).x;
    first = vec2[](position.xy, position.zw);
    gl_PointSize = 1;
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1;
    gl_Position = scene.clip * position;
    if (gl_InstanceIndex > 0) return;
    gl_Position.x += 1;
}
