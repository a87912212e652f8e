// Every way to read an image.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3) uniform sampler2DShadow shadow;
layout(binding = 4) uniform sampler2DArrayShadow cascades;
layout(binding = 5) uniform texture2D alone;
layout(binding = 6) uniform sampler filtering;
layout(binding = 7) uniform texture2D depths;
layout(binding = 8) uniform samplerShadow comparing;
layout(binding = 9) uniform usampler3D volume;
layout(binding = 10, rgba8) uniform readonly image2D stored;
layout(binding = 11) uniform sampler2D table[2];
layout(binding = 12) uniform sampler1D ramp;
layout(binding = 13) uniform samplerCubeShadow around;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 o[4];

float Lit(texture2D map, samplerShadow how, vec3 at) { return texture(sampler2DShadow(map, how), at); }
vec4 Blur(sampler2D map) { return textureOffset(map, p.xy, ivec2(1, -1)) / textureSize(map, 0).x; }

void main()
{
    const ivec2 four[4] = { ivec2(0), ivec2(1, 0), ivec2(0, 1), ivec2(-1) };
    ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
    vec4 q = vec4(p.xyz, 2);
    o[0] = texture(plain, p.xy, 1) + textureLod(layers, p.xyz, 1) + texture(sky, p.xyz) + Blur(plain);
    o[0] += textureProj(plain, q) + textureProj(plain, q.xyw * 2) + textureProjLod(plain, q, 0) + texture(ramp, p.x);
    o[0] += textureGrad(plain, p.xy, vec2(0.1), vec2(0)) + textureLodOffset(plain, p.xy, 0, ivec2(1));
    o[1] = vec4(texture(shadow, p.xyz), textureProj(shadow, q), textureLod(shadow, p.xyz * 0.5, 0), texture(cascades, p));
    o[1] += vec4(Lit(depths, comparing, p.xyz), textureLod(shadow, p.xyz, 1), texture(around, p), textureOffset(shadow, p.xyz, ivec2(1)));
    o[2] = textureGather(plain, p.xy, 2) + textureGatherOffset(plain, p.xy, texel) + textureGatherOffsets(plain, p.xy, four);
    o[2] += textureGather(shadow, p.xy, p.z) + texture(sampler2D(alone, filtering), p.xy) + texelFetch(alone, texel, 0);
    o[3] = texelFetchOffset(plain, texel, 0, ivec2(1)) + vec4(texelFetch(volume, ivec3(texel, 0), 0) & 7) + imageLoad(stored, texel);
    o[3] += vec4(textureSize(layers, 1), textureQueryLevels(plain)) + vec4(imageSize(stored) - 9, textureQueryLod(plain, p.xy));
    o[3] += textureLod(table[nonuniformEXT(texel.x)], p.xy, 0) + vec4(dFdx(p.x), fwidth(p.yz), gl_FrontFacing);
}
