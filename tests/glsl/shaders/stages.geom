#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in Corner { vec2 uv; } corners[];
layout(location = 1) in vec3 normals[];
layout(location = 0) out vec2 uv;

vec3 Sum(vec3 items[3]) { return items[0] + items[1] + items[2]; }
void Emit(int k) { uv = corners[k].uv; gl_Position = gl_in[k].gl_Position; gl_Layer = gl_InvocationID; EmitVertex(); }

void main()
{
    for (int k = 0; k < gl_in.length(); k++)
    {
        gl_PrimitiveID = gl_PrimitiveIDIn + int(Sum(normals).x) + normals.length();
        Emit(k);
    }
    EndPrimitive();
}
