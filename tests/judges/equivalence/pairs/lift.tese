#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 world[];
layout(location = 1) patch in float lift;

void main() { gl_Position = vec4(mat3(world[0], world[1], world[2]) * gl_TessCoord, lift); }
