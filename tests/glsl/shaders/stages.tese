#version 450
layout(triangles, fractional_odd_spacing, cw, point_mode) in;
layout(location = 0) in vec3 passed[];
layout(location = 1) patch in float lift;

vec3 Mixed() { return passed[0] * gl_TessCoord.x + passed[1] * gl_TessCoord.y; }
void main() { gl_Position = gl_in[0].gl_Position + vec4(Mixed(), lift * gl_TessLevelOuter[1]); }
