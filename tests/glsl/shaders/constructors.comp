// Constructors truncate, flatten and convert; operators on matrices go by components or by rows.
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { vec4 a, b; ivec4 n; uvec4 u; mat4 m; };
layout(binding = 1) buffer Found { vec4 f[48]; ivec4 i[48]; };
int calls;
vec4 Next() { return a + float(++calls); }

void main()
{
    f[0] = vec4(float(a), vec2(b), int(vec2(7.5, 1)));
    f[1] = vec4(a.xy, b);
    f[2] = vec4(mat2(m));
    f[3] = vec4(vec3(m), 1);
    mat2 small = mat2(a.xyz, 4), next = mat2(Next());
    f[4] = vec4(small[0], small[1]);
    f[5] = vec4(next) + calls;
    f[6] = mat4(small)[2] + mat4(2)[1] + mat4(n.x)[0];
    f[7] = vec4(small + 1);
    f[8] = vec4(2 - small);
    f[9] = vec4(small / (mat2(b) * mat2(b) + 30));
    f[10] = vec4(matrixCompMult(small, next));
    f[11] = vec4(-small / 2);
    mat3x2 wide = mat3x2(a.xy, n.xy, u.x & 7u, true);
    f[12] = vec4(wide * b.xyz, (b.xy * wide).xz);
    f[13] = vec4(wide * transpose(wide));
    f[14] = outerProduct(a, b.xy)[1];
    small *= next;
    small += 1;
    small++;
    vec2 v = a.xy;
    v *= small;
    f[15] = vec4(v, small[1]);
    f[16] = vec4(bvec4(n)) + vec4(bvec2(a.x > 0), ivec2(b));
    f[17] = mix(a, b, greaterThan(a, b)) + mix(a.x, b.x, n.x > 0);
    f[18] = vec4(length(a.x), distance(a.x, b.x), dot(a.x, b.x), normalize(a.y));
    f[19] = vec4(reflect(a.x, 1.0), faceforward(a.x, b.x, b.y), mod(a.xy, 0.3));
    f[20] = 1.0 / (abs(a) + 1) + mod(-a, abs(b) + 1) + atan(a, b) + radians(a) + inversesqrt(abs(b) + 1);
    ivec4 exponent;
    f[21] = frexp(a, exponent) + ldexp(b, exponent) + roundEven(a * 4) + fma(a, b, a);
    f[22].wzyx = a;
    f[22].yx.x = 3;
    f[22][n.x & 3] += 1;
    i[0] = ivec4(findMSB(u.x), findLSB(n.x), bitCount(u.y), findMSB(0u));
    i[1] = ivec4(bitfieldExtract(n.x, 1, 3), bitfieldInsert(u.x, u.y, 2, 4), bitfieldReverse(u.z), floatBitsToInt(2));
    uint carry, high, low;
    i[2].x = int(uaddCarry(u.x, 0xFFFFFFFFu, carry));
    umulExtended(u.x, 0xF0000000u, high, low);
    i[2].yzw = ivec3(carry, high, low);
    i[3] = ivec4(packUnorm4x8(vec4(0, 1, 0, 1)), unpackHalf2x16(0x3C004000u), findMSB(0u) < 0);
    i[4] = n << 2 >> uvec4(1) | 1 & n.x;
    i[5] = ivec4(not(equal(n, ivec4(u)))) + mix(n, -n, lessThan(n, ivec4(2)));
    f[23] = vec4(findMSB(0u), float(findLSB(u.x * 0u)), 0, 0);
}
