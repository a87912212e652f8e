// Rare declarations.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(early_fragment_tests) in;
layout(constant_id = 0) const int Count = 2;
layout(binding = 0) uniform Lights { vec4 colors[Count]; float gain; };
layout(binding = 1) uniform sampler2D maps[Count];
layout(binding = 1) uniform samplerCube unused[Count];
layout(binding = 2) uniform sampler2D open[];
layout(location = 0) in vec2 uv;
layout(location = 0, component = 2) in float fade;
layout(location = 0, index = 0) out vec4 color;

void main()
{
    const int last = Count - 1;
    float items[last + 1];
    items[last] = fade;
    if (uv.x > 100)
        demote;
    color = colors[last] * gain * texture(maps[1], uv) + items[last] + texture(open[2], uv);
    color.a += gl_SampleMaskIn[0] & 1;
    gl_SampleMask[0] = 1;
}
