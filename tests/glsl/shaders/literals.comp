// Literals keep their type and their value.
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { vec4 a, b; ivec4 n; uvec4 u; mat4 m; };
layout(binding = 1) buffer Found { vec4 f[48]; ivec4 i[48]; };
#define MASK 0xFFFFFFFF
#define HIGH (1 << 31)
#define THIRD (1 / 3)
#define COUNT 4
#define NEGATIVE -2
const uint Seed = 2654435769u;
const int Least = -2147483648;
const float Big = 1e39, Half = .5f, One = 1.;
const float Weights[] = float[](1, 2, 3);
const vec2 Corners[2] = { vec2(0, 1), { 2, 3 } };
const uint Primes[3] = uint[](2, 3, 5);
const int Grid[2][2] = { { 1, 2 }, { 3, 4 } };

int Kind(int x) { return 1; }
int Kind(uint x) { return 2; }
int Kind(float x) { return 3; }
int Kind(vec2 x, float y) { return 4; }

void main()
{
    uint all = 0xFFFFFFFF, wrapped = -1, masked = u.x & ~63, low = u.y & MASK;
    int shift = n.x & 31;
    i[0] = ivec4(010, 0x1F, 0XaBu, 00);
    i[1] = ivec4(all, wrapped, masked, low);
    i[2] = ivec4(MASK, HIGH, Least, 2147483647 + 1);
    i[3] = ivec4(1 << shift, 1 << uint(shift), -8 >> uint(shift), 0x80000000u >> shift);
    i[4] = ivec4(Kind(1), Kind(1u), Kind(1.0), Kind(vec2(1), 2));
    i[5] = ivec4(Kind(COUNT), Kind(COUNT * a.x), Kind(COUNT + u.x), Kind(n.x > 0 ? 1 : 2u));
    i[6] = ivec4(1.9, -1.9, true, 3u);
    i[7] = ivec4(u.x * 747796405 + Seed, u.x > 3 ? 1 : 0, -u.x, ~0u);
    i[8] = ivec4(uint(-1) / 2, (1 << shift) | u.x, u.x - 1 - 2, Primes[n.x & 1]);
    i[9] = ivec4(n.x -NEGATIVE, n.x NEGATIVE, - -n.x, Grid[n.x & 1][1]);
    i[10] = ivec4(Weights.length(), a.length(), m.length(), Grid[0].length());
    i[11] = ivec4(max(u.x, 1), min(-1, u.y), clamp(n.x, 0, COUNT), abs(-3));
    i[12] = ivec4(uvec2(-1, 2), bvec2(0.5, 0));
    i[13] = ivec4(65536 * 65536 + 7, 1u - 2u, 3 - 5u, int(4000000000u));
    f[0] = vec4(THIRD, 1 / 2 * a.x, 1 / 2.0, 7 % 4);
    f[1] = vec4(a.x / COUNT, COUNT / 3, COUNT / 3 * a.x, float(COUNT) / 3);
    f[2] = vec4(Half, One, 1e-2, 1E+2);
    f[3] = vec4(Weights[n.x & 1] / 2, Corners[n.y & 1], float(Big > a.x));
    f[4] = vec4(pow(2, 3), sqrt(4), max(1, 2.5), mix(0, 1, a.x));
    f[5] = vec4(1 << shift, float(1 << uint(31)), 0x10, -1u);
    f[6] = vec4(a.x > 0 ? 1 : 2) / (a.y > 0 ? 3 : 4.0);
    f[7] = vec4(step(0, a.x), smoothstep(0, COUNT, a.y), clamp(a.z, -1, 1), mod(7, 2));
    float x = 1, y = COUNT, z = -COUNT;
    f[8] = vec4(x / 2, y / 8, z / 8, 2.0.x);
    f[9] = vec4(max(COUNT, 1) / 3, min(COUNT, a.x), COUNT * 0.5, float(3) / float(2));
}
