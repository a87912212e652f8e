#version 330 core
in Surface { vec3 normal; } given;
in vec2 uv;
out vec4 color;

struct Material { sampler2D diffuse; float shine; sampler2D specular; };
uniform Material material;
uniform bool isLit;
uniform sampler2D detail;
layout(std140) uniform Lights { vec4 sun; };

vec4 Shade(Material m) { return texture(m.diffuse, uv) * m.shine + texture(m.specular, uv); }

void main()
{
    vec4 sample = texture(detail, uv);
    color = isLit ? Shade(material) * sun : vec4(given.normal, 1) + sample;
}
