// variants: MODE=1; MODE=2 WIDE; TAPS=5 FAST; LEVEL=3 WIDE FAST
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { vec4 a, b; ivec4 n; };
layout(binding = 1) buffer Found { vec4 f[16]; };

#ifndef TAPS
#define TAPS 3 // An odd number.
#endif
#define JOIN_(x, y) x ## y
#define JOIN(x, y) JOIN_(x, y)
#define SIZE 3
#define VECTOR JOIN(vec, SIZE)
#define EACH(k, count) for (int k = 0; k < (count); ++k)
#define SWAP(x, y) do { float t = x; x = y; y = t; } while (false)
#define saturate(x) clamp(x, 0.0, 1.0)
#define LATER (EARLIER * 2)
#define EARLIER 21
#define FIRST (a.x)
#define CALL max
#define NOTHING
#define TWO_LINES (1.0 + \
    2.0)
#define SCALED(x) ((x) * gain)
#define HALF_OF(x) ((x) / 2)
#define DEBUG 0

#ifdef WIDE
#define Value vec4
#define GAIN 2.0
#define PICK(v) (v).x
#else
#define Value float
#define GAIN 3
#define PICK(v) (v)
#endif

#if MODE == 1
#define SHADE(x) ((x) + 1.0)
#elif MODE == 2
#define SHADE(x) ((x) * 2.0)
#define HAS_TINT
#else
#define SHADE(x) (x)
#endif

struct Sample
{
    Value value;
#if defined(HAS_TINT) || LEVEL > 2
    float tint;
#endif
    float weights[TAPS];
};

#ifdef FAST
float round2(float x) { return floor(x); }
#else
float round2(float x) { return x; }
#endif

Value Make(float x) { return Value(x) * GAIN; }

void main()
{
    VECTOR v = VECTOR(a);
    float x = a.x, y = b.x NOTHING, gain = 4;
    SWAP(x, y);
    EACH(k, TAPS) f[0][k & 3] += saturate(v[k % SIZE]) + k;
    f[1] = vec4(x, y, LATER, CALL(FIRST, TWO_LINES));
    Sample s;
    s.value = Make(x);
    s.weights[TAPS - 1] = SHADE(y);
    Value copy = s.value;
#ifdef HAS_TINT
    s.tint = 0.5;
    copy *= s.tint;
#endif
    f[2] = vec4(PICK(copy), s.weights[TAPS - 1], GAIN / 2, round2(x * 5));
    f[3] = vec4(SCALED(x), HALF_OF(3), HALF_OF(3.0), s.weights.length());
#undef SIZE
#define SIZE 2
    f[4].xy = VECTOR(SIZE, __LINE__);
#if DEBUG
    this is not GLSL at all {
#elif LEVEL >= 3 && !defined FAST
#error "too slow"
#endif
    switch (n.x & 1)
    {
#ifdef FAST
    case 0: f[5].x = 1; break;
#endif
    default: f[5].x = 2;
    }
#ifdef WIDE
    const int count = 2;
    vec2 extra = a.xy;
    extra *= 2;
#else
    const int count = 1;
    float extra = a.x;
#endif
    float items[count];
    items[count - 1] = extra.x;
    f[6].x = items[count - 1];
#ifdef FAST
    float gain2 = 1;
#endif
    f[6].y = 1;
#ifndef FAST
    float gain2 = 2;
    gain2 += x;
#endif
    {
#if LEVEL
        float gain = 7;
        gain += 1;
#endif
        f[6].zw = vec2(gain, gain2);
    }
#ifdef FAST
    if (x > y)
    {
#endif
        f[7].x = 1;
#ifdef FAST
    }
    else
    {
        f[7].x = 2;
    }
#endif
#if 0
    don't read this
#endif
#if (TAPS * 2 + LEVEL) % 4 == 2 || defined(WIDE) + defined(FAST) > 1
    f[8].x = 1;
#endif
}
