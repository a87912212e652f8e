// Names that SL reserves, predeclares or would hide. /* No comment nests here.
/* Nor /* here. */
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { vec4 a, b; ivec4 n; uvec4 u; mat4 m; };
layout(binding = 1) buffer Found { vec4 f[48]; ivec4 i[48]; };
struct module { float let; int fn, from; };
struct Light { vec3 array; };
const float Scale = 2.0;
float option = 3.0;
vec3 select = vec3(1);

float lerp(float x, float y, float t) { return mix(y, x, t); }
float saturate(float x) { return clamp(x, 0.25, 0.75); }
float max(float x, float y, float z) { return max(x, max(y, z)); }
float f32(int as) { return as * 0.5; }
float Twice(float Twice) { return Twice * 2; }
float Early(float x) { return step(0.5, x); }
float step = 4.0;

void main()
{
    module import = module(a.x, n.x, 2);
    float alias = import.let + import.fn + import.from + option + select.x;
    f[0] = vec4(alias, lerp(a.x, b.x, 0.25), saturate(a.y), max(a.x, a.y, a.z));
    bool all = a == b, any = a != b;
    f[1] = vec4(all, any, f32(n.y), mix(a.x, b.x, any));
    {
        float Scale = Scale * 3, given = a.x, rsqrt = inversesqrt(4.0 + a.x * a.x);
        const int Count = 2;
        {
            const int Count = Count + 1;
            float items[Count];
            items[2] = b.x;
            f[2] = vec4(Scale, 1, given + rsqrt, items[2] + Count);
        }
        for (int Count = 0; Count < 2; Count++) f[3][Count] = Count + a.x;
        f[3].z = Count;
    }
    float k = 5;
    for (float k = 0; k < 1; k += 0.5) f[4].x += k + a.x;
    for (float abs = 0; abs < 1; abs += 0.5) f[4].z += abs;
    f[4].y = abs(k) + Twice(Scale) + Early(a.x) + step;
    struct Local { float x; } local = Local(a.z);
    const float late = a.w * 2;
    vec3 abs = vec3(length(a.x));
    f[5] = vec4(local.x, late, abs.xy);
}
