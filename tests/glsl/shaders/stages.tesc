#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 passed[];
layout(location = 1) patch out float lift;
#define ID gl_InvocationID

void main()
{
    passed[ID] = normals[ID];
    gl_out[ID].gl_Position = gl_in[ID].gl_Position;
    barrier();
    if (ID == 0)
    {
        lift = 1;
        for (int k = 0; k < 3; k++) gl_TessLevelOuter[k] = 2;
        gl_TessLevelInner[0] = gl_TessLevelOuter[0];
    }
}
