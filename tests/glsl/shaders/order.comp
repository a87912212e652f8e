// variants: Q=2; ALPHA; ALPHA PLAIN
// What is easily evaluated in another order, too often, or on another side.
#version 460
layout(local_size_x = 1) in;
layout(row_major) uniform;
layout(push_constant) uniform Push { mat2x4 turned; };
layout(binding = 0) buffer Found { vec4 f[8]; uvec2 pair; };
layout(constant_id = 0) const uint Most = 0xFFFFFFFFu;
#define X(v) ((v).x)
#ifndef Q
#define Q 1
const int Side = 3;
#else
const int Side = 4;
#endif
#ifdef PLAIN
#undef ALPHA
#endif

float found = 2;
vec2 v = vec2(1);
float Next() { v += 3; return found *= 2; }

void main()
{
    f[0] = vec4(mix(Next(), Next(), true), Side, Q, turned[1].z);
    f[1] = vec4(mat2(v, Next(), 1));
    X(f[2]) = float(distance(16777217.0lf, 16777216.0lf + double(v.x - v.y)));
    for (uint i = 0u; i <= Most; i++) { if (++f[3].x > 5 || i > 5) break; }
    for (int i = 1; i != 4; i = min(i + 1, 4)) { int min = 2; f[4].x += min; }
    pair.y = 32;
    atomicCompSwap(pair.y, uint(Next()), uint(Next()));
    atomicAdd(pair.x, 1);
#if defined(ALPHA) || Q > 1
    f[5].x = 7;
#endif
}
