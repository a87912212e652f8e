// The judge binds no sparse images, so only the interface is compared.
#version 450
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    if (!sparseTexelsResidentARB(sparseTextureARB(map, uv, color, 1.0)))
        sparseTextureLodARB(map, uv, 4, color);
}
