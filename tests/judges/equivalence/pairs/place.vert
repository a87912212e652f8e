#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in mat2 warp;
layout(location = 3) in uint bone;
layout(location = 0) out vec2 uv;
layout(location = 1) out uint instance;
layout(location = 2) out vec4 unwritten;
layout(binding = 0) uniform Bones { mat4 bones[8]; };
out float gl_ClipDistance[1];

void main()
{
    gl_Position = bones[bone] * vec4(position, 1);
    gl_ClipDistance[0] = position.z + 2.0;
    uv = warp * position.xy;
    instance = gl_InstanceIndex + 10 * gl_VertexIndex;
}
