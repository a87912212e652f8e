#version 330 core
layout(location = 0) in vec3 position;
in vec2 corner;
out vec2 uv;
out mat2 turn;
out Surface { vec3 normal; } surface;
uniform mat4 model; // To the world.
uniform float lift[2];

void main()
{
    uv = corner + gl_InstanceID + gl_VertexID;
    turn = mat2(model);
    surface.normal = position * lift[1];
    gl_Position = model * vec4(position, 1);
}
