#version 460
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(binding = 0) buffer Data { uint items[]; };
spirv_instruction(id = 204) uint Mirrored(uint x);

void main() { items[gl_LocalInvocationIndex] = Mirrored(items[gl_LocalInvocationIndex]) + gl_WorkGroupSize.x; }
