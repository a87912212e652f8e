#version 450
layout(constant_id = 3) const float Gain = 1.5;
layout(location = 0) in Surface { vec3 normal; vec2 unread; vec2 uv; flat int layer; } surface;
layout(location = 0) out vec4 color;
layout(location = 2) out uint id;
layout(set = 1, binding = 2) uniform Light { vec3 direction; float bias; mat3 turn; } light;
layout(binding = 0) uniform sampler2DArray albedo;
layout(binding = 1) uniform samplerCube sky;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform sampler3D unused;
layout(binding = 4) uniform sampler2D dead;
layout(push_constant) uniform Push { layout(offset = 16) vec4 tint; } push;

void main()
{
    vec4 dropped = texture(dead, surface.uv);
    float lit = dot(light.turn * surface.normal, light.direction) * texture(shadow, vec3(surface.uv, light.bias));
    color = texture(albedo, vec3(surface.uv, surface.layer)) * lit * Gain + texture(sky, surface.normal) * push.tint;
    id = uint(gl_FragCoord.x) + 2u;
    gl_FragDepth = gl_FrontFacing ? 0.25 : 0.5;
    if (gl_FragCoord.y < 1.0)
        discard;
}
