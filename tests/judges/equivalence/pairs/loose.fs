#version 330 core
struct Material { sampler2D diffuse; sampler2D glow; float shine; };
uniform Material material;
uniform vec3 tint;
in vec2 uv;
in vec2 detail;
out vec4 color;

void main() { color = texture(material.diffuse, uv) * material.shine - texture(material.glow, detail) * vec4(tint, 1); }
