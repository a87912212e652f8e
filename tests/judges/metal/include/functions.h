// Functions on values. Each is a set of plain overloads, as in Metal, so that mixed operands are ambiguous here too.

namespace metal {

// `Define(T, N, ...)` for each length of vector.
#define JUDGE_LENGTHS(Define, T, ...) Define(T, 2, __VA_ARGS__) Define(T, 3, __VA_ARGS__) Define(T, 4, __VA_ARGS__)
#define JUDGE_FLOATS(Define, ...) Define(float, __VA_ARGS__) Define(half, __VA_ARGS__)
#define JUDGE_INTEGERS(Define, ...) Define(int, __VA_ARGS__) Define(uint, __VA_ARGS__)
#define JUDGE_NUMBERS(Define, ...) JUDGE_FLOATS(Define, __VA_ARGS__) JUDGE_INTEGERS(Define, __VA_ARGS__)

#define JUDGE_MAP(Result, N, call) { Result##N r; for (int i = 0; i < N; i++) r.lanes[i] = call; return r; }
#define JUDGE_MAP_1(T, N, f) inline T##N f(T##N x) JUDGE_MAP(T, N, f(x.lanes[i]))
#define JUDGE_MAP_2(T, N, f) inline T##N f(T##N x, T##N y) JUDGE_MAP(T, N, f(x.lanes[i], y.lanes[i]))
#define JUDGE_MAP_3(T, N, f) inline T##N f(T##N x, T##N y, T##N z) \
    JUDGE_MAP(T, N, f(x.lanes[i], y.lanes[i], z.lanes[i]))
#define JUDGE_MAP_TEST(T, N, f) inline bool##N f(T##N x) JUDGE_MAP(bool, N, f(x.lanes[i]))
#define JUDGE_UNARY(T, f, value) inline T f(T x) { return value; } JUDGE_LENGTHS(JUDGE_MAP_1, T, f)
#define JUDGE_BINARY(T, f, value) inline T f(T x, T y) { return value; } JUDGE_LENGTHS(JUDGE_MAP_2, T, f)
#define JUDGE_TERNARY(T, f, value) inline T f(T x, T y, T z) { return value; } JUDGE_LENGTHS(JUDGE_MAP_3, T, f)
#define JUDGE_PREDICATE(T, f) inline bool f(T x) { return __builtin_##f(float(x)); } JUDGE_LENGTHS(JUDGE_MAP_TEST, T, f)
#define JUDGE_LIBM_1(name) JUDGE_FLOATS(JUDGE_UNARY, name, __builtin_##name##f(x))
#define JUDGE_LIBM_2(name) JUDGE_FLOATS(JUDGE_BINARY, name, __builtin_##name##f(x, y))

JUDGE_LIBM_1(sin) JUDGE_LIBM_1(cos) JUDGE_LIBM_1(tan) JUDGE_LIBM_1(asin) JUDGE_LIBM_1(acos) JUDGE_LIBM_1(atan)
JUDGE_LIBM_1(asinh) JUDGE_LIBM_1(acosh) JUDGE_LIBM_1(atanh)
JUDGE_LIBM_1(exp) JUDGE_LIBM_1(exp2) JUDGE_LIBM_1(log) JUDGE_LIBM_1(log2) JUDGE_LIBM_1(log10) JUDGE_LIBM_1(sqrt)
JUDGE_LIBM_1(floor) JUDGE_LIBM_1(ceil) JUDGE_LIBM_1(trunc) JUDGE_LIBM_1(round) JUDGE_LIBM_1(rint) JUDGE_LIBM_1(fabs)
JUDGE_LIBM_2(pow) JUDGE_LIBM_2(fmod) JUDGE_LIBM_2(copysign)
JUDGE_FLOATS(JUDGE_PREDICATE, isnan) JUDGE_FLOATS(JUDGE_PREDICATE, isinf)
JUDGE_FLOATS(JUDGE_PREDICATE, isfinite) JUDGE_FLOATS(JUDGE_PREDICATE, signbit)

// These take no `half`. A plain name is the version of fast math, which is wrong wherever it is allowed to be.
#define JUDGE_SINGLE_1(f, value) JUDGE_UNARY(float, f, value) half f(half) = delete;
#define JUDGE_SINGLE_2(f, value) JUDGE_BINARY(float, f, value) half f(half, half) = delete;
JUDGE_SINGLE_1(sinh, __builtin_sinhf(x))
JUDGE_SINGLE_1(cosh, __builtin_coshf(x))
JUDGE_SINGLE_1(tanh, sinh(x) / cosh(x))
JUDGE_SINGLE_2(atan2, y == 0 ? __builtin_nanf("") : __builtin_atan2f(x, y))
JUDGE_FLOATS(JUDGE_BINARY, fmin, x < y ? x : y)
JUDGE_FLOATS(JUDGE_BINARY, fmax, x > y ? x : y)
namespace precise {
JUDGE_SINGLE_1(tanh, __builtin_tanhf(x))
JUDGE_SINGLE_2(atan2, __builtin_atan2f(x, y))
JUDGE_SINGLE_2(min, __builtin_fminf(x, y))
JUDGE_SINGLE_2(max, __builtin_fmaxf(x, y))
}

// What Metal leaves undefined gives a value which no case expects.
constexpr uint judge_undefined = 0xDEADBEEF;

JUDGE_FLOATS(JUDGE_UNARY, abs, fabs(x))
JUDGE_FLOATS(JUDGE_UNARY, rsqrt, 1 / sqrt(float(x)))
JUDGE_FLOATS(JUDGE_UNARY, fract, x - floor(x))
JUDGE_FLOATS(JUDGE_UNARY, sign, (x > 0) - (x < 0))
JUDGE_FLOATS(JUDGE_BINARY, powr, x < 0 ? __builtin_nanf("") : pow(x, y))
JUDGE_FLOATS(JUDGE_BINARY, min, __builtin_fminf(x, y))
JUDGE_FLOATS(JUDGE_BINARY, max, __builtin_fmaxf(x, y))
JUDGE_FLOATS(JUDGE_BINARY, step, !(y < x))
JUDGE_INTEGERS(JUDGE_UNARY, abs, x >= 0 ? x : uint(x) == 0x80000000u ? judge_undefined : 0u - x)
JUDGE_INTEGERS(JUDGE_BINARY, min, y < x ? y : x)
JUDGE_INTEGERS(JUDGE_BINARY, max, x < y ? y : x)
JUDGE_NUMBERS(JUDGE_TERNARY, clamp, min(max(x, y), z))
JUDGE_FLOATS(JUDGE_UNARY, saturate, clamp(float(x), 0.0f, 1.0f))
JUDGE_FLOATS(JUDGE_TERNARY, fma, __builtin_fmaf(x, y, z))
JUDGE_FLOATS(JUDGE_TERNARY, mix, x + (y - x) * z)
inline float judge_ease(float t) { return t * t * (3 - 2 * t); }
JUDGE_FLOATS(JUDGE_TERNARY, smoothstep, judge_ease(saturate((z - x) / (y - x))))

JUDGE_INTEGERS(JUDGE_UNARY, popcount, __builtin_popcount(x))
JUDGE_INTEGERS(JUDGE_UNARY, clz, x ? __builtin_clz(x) : 32)
JUDGE_INTEGERS(JUDGE_UNARY, ctz, x ? __builtin_ctz(x) : 32)
JUDGE_INTEGERS(JUDGE_UNARY, reverse_bits, __builtin_bitreverse32(x))
JUDGE_INTEGERS(JUDGE_BINARY, mulhi, ulong(x) * ulong(y) >> 32)

// A field that passes bit 32 is undefined.
#define JUDGE_MAP_BITS(T, N, _)                                                                        \
    inline T##N extract_bits(T##N x, uint at, uint n) JUDGE_MAP(T, N, extract_bits(x.lanes[i], at, n)) \
    inline T##N insert_bits(T##N x, T##N y, uint at, uint n) JUDGE_MAP(T, N, insert_bits(x.lanes[i], y.lanes[i], at, n))
#define JUDGE_BITS(T, _)                                                                               \
    inline T extract_bits(T x, uint at, uint n) {                                                      \
        return ulong(at) + n > 32 ? judge_undefined : n ? T(uint(x) << (32 - at - n)) >> (32 - n) : 0; \
    }                                                                                                  \
    inline T insert_bits(T x, T y, uint at, uint n) {                                                  \
        if (ulong(at) + n > 32) return judge_undefined;                                                \
        ulong field = ((1ul << n) - 1) << at;                                                          \
        return (x & ~field) | (ulong(y) << at & field);                                                \
    }                                                                                                  \
    JUDGE_LENGTHS(JUDGE_MAP_BITS, T, _)
JUDGE_INTEGERS(JUDGE_BITS, _)

#define JUDGE_MAP_SELECT(T, N, _) \
    inline T##N select(T##N no, T##N yes, bool##N c) JUDGE_MAP(T, N, c.lanes[i] ? yes.lanes[i] : no.lanes[i])
#define JUDGE_SELECT(T, _) inline T select(T no, T yes, bool c) { return c ? yes : no; } \
    JUDGE_LENGTHS(JUDGE_MAP_SELECT, T, _)
JUDGE_NUMBERS(JUDGE_SELECT, _) JUDGE_SELECT(bool, _)

// The integers of other widths. These are templates, so that only a shader which uses their vectors pays for them.
template <class T> constexpr bool judge_is_narrow = __is_integral(T) && !__is_same(T, bool) && sizeof(T) < 4;
template <class T> using judge_narrow = typename judge_if<judge_is_narrow<T>>::type;
template <class T> using judge_other =
    typename judge_if<judge_is_narrow<T> || (__is_integral(T) && sizeof(T) == 8)>::type;
#define JUDGE_OTHER template <class T, judge_other<T> = 0> T
#define JUDGE_OTHERS template <class T, int N, judge_other<T> = 0> vec<T, N>
JUDGE_OTHER min(T x, T y) { return y < x ? y : x; }
JUDGE_OTHER max(T x, T y) { return x < y ? y : x; }
JUDGE_OTHER clamp(T x, T low, T high) { return min(max(x, low), high); }
JUDGE_OTHER select(T no, T yes, bool c) { return c ? yes : no; }
JUDGE_OTHERS min(vec<T, N> x, vec<T, N> y) { JUDGE_EACH x.lanes[i] = min(x.lanes[i], y.lanes[i]); return x; }
JUDGE_OTHERS max(vec<T, N> x, vec<T, N> y) { JUDGE_EACH x.lanes[i] = max(x.lanes[i], y.lanes[i]); return x; }
JUDGE_OTHERS clamp(vec<T, N> x, vec<T, N> low, vec<T, N> high) { return min(max(x, low), high); }
JUDGE_OTHERS select(vec<T, N> no, vec<T, N> yes, vec<bool, N> c)
    { JUDGE_EACH if (c.lanes[i]) no.lanes[i] = yes.lanes[i]; return no; }

#define JUDGE_REDUCE(T, N, _)                                                                  \
    inline bool any(T##N v) { for (bool lane : v.lanes) if (lane) return true; return false; } \
    inline bool all(T##N v) { return !any(!v); }
inline bool any(bool x) { return x; }
inline bool all(bool x) { return x; }
JUDGE_LENGTHS(JUDGE_REDUCE, bool, _)

// As in Metal, the geometric functions take no scalars and no integers.
#define JUDGE_FLOAT_VECTOR(T, N, _)                                                                           \
    inline T##N ldexp(T##N x, int##N e) JUDGE_MAP(T, N, ldexp(x.lanes[i], e.lanes[i]))                        \
    inline T##N frexp(T##N x, int##N& e) JUDGE_MAP(T, N, frexp(x.lanes[i], e.lanes[i]))                       \
    inline T##N modf(T##N x, T##N& whole) JUDGE_MAP(T, N, modf(x.lanes[i], whole.lanes[i]))                   \
    inline T dot(T##N a, T##N b) { T sum = 0; for (T lane : (a * b).lanes) sum += lane; return sum; }         \
    inline T length_squared(T##N v) { return dot(v, v); }                                                     \
    inline T length(T##N v) { return sqrt(dot(v, v)); }                                                       \
    inline T distance_squared(T##N a, T##N b) { return length_squared(a - b); }                               \
    inline T distance(T##N a, T##N b) { return length(a - b); }                                               \
    inline T##N normalize(T##N v) { return v / length(v); }                                                   \
    inline T##N reflect(T##N incident, T##N normal) { return incident - 2 * dot(normal, incident) * normal; } \
    inline T##N faceforward(T##N normal, T##N incident, T##N other)                                           \
        { return dot(other, incident) < 0 ? normal : -normal; }                                               \
    inline T##N refract(T##N incident, T##N normal, T eta) {                                                  \
        T cosine = dot(normal, incident), k = 1 - eta * eta * (1 - cosine * cosine);                          \
        return k < 0 ? T##N(0) : eta * incident - (eta * cosine + sqrt(k)) * normal;                          \
    }
#define JUDGE_FLOAT(T, _)                                                                            \
    inline T ldexp(T x, int e) { return __builtin_ldexpf(x, e); }                                    \
    inline T frexp(T x, int& e) { return __builtin_frexpf(x, &e); }                                  \
    inline T modf(T x, T& whole) { float rest; whole = trunc(x); return __builtin_modff(x, &rest); } \
    inline T##3 cross(T##3 a, T##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }                      \
    JUDGE_LENGTHS(JUDGE_FLOAT_VECTOR, T, _)
JUDGE_FLOATS(JUDGE_FLOAT, _)

template <class T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> m) {
    matrix<T, R, C> result;
    for (int c = 0; c < C; c++) for (int r = 0; r < R; r++) result[r].lanes[c] = m[c].lanes[r];
    return result;
}
template <class T> T determinant(matrix<T, 2, 2> m) { return m[0].x * m[1].y - m[1].x * m[0].y; }
template <class T, int N> T determinant(matrix<T, N, N> m) {
    T sum = 0;
    JUDGE_EACH {
        matrix<T, N - 1, N - 1> minor;
        for (int c = 0; c < N - 1; c++) for (int r = 0; r < N - 1; r++)
            minor[c].lanes[r] = m[c + (c >= i)].lanes[r + 1];
        sum += (i % 2 ? -1 : 1) * m[i].x * determinant(minor);
    }
    return sum;
}

#define JUDGE_PACKING(T, format, N, Field, low, scale)                                             \
    inline uint pack_##T##_to_##format(T##N v) {                                                   \
        Field fields[N];                                                                           \
        for (int i = 0; i < N; i++) fields[i] = rint(clamp(float(v.lanes[i]), low, 1.0f) * scale); \
        uint word;                                                                                 \
        __builtin_memcpy(&word, fields, sizeof word);                                              \
        return word;                                                                               \
    }                                                                                              \
    inline T##N unpack_##format##_to_##T(uint word) JUDGE_MAP(T, N, max(Field(word >> 32 / N * i) / scale, low))
JUDGE_FLOATS(JUDGE_PACKING, unorm4x8, 4, uint8_t, 0.0f, 255.0f)
JUDGE_FLOATS(JUDGE_PACKING, snorm4x8, 4, int8_t, -1.0f, 127.0f)
JUDGE_FLOATS(JUDGE_PACKING, unorm2x16, 2, uint16_t, 0.0f, 65535.0f)
JUDGE_FLOATS(JUDGE_PACKING, snorm2x16, 2, int16_t, -1.0f, 32767.0f)

// A SIMD-group of one lane. Metal moves numbers between lanes, but no `bool` and no `long`.
#define JUDGE_MAP_LANE(T, N, f) inline T##N f(T##N x, ushort) { return x; }
#define JUDGE_LANE(T, f) inline T f(T x, ushort) { return x; } JUDGE_LENGTHS(JUDGE_MAP_LANE, T, f)
#define JUDGE_MOVE(f) JUDGE_NUMBERS(JUDGE_LANE, f)                         \
    template <class T, judge_narrow<T> = 0> T f(T x, ushort) { return x; } \
    template <class T, int N, judge_narrow<T> = 0> vec<T, N> f(vec<T, N> x, ushort) { return x; }
#define JUDGE_ALONE(Types, f, value) Types(JUDGE_UNARY, f, value)      \
    template <class T, judge_narrow<T> = 0> T f(T x) { return value; } \
    template <class T, int N, judge_narrow<T> = 0> vec<T, N> f(vec<T, N> x) { return vec<T, N>(value); }
JUDGE_ALONE(JUDGE_NUMBERS, simd_sum, x) JUDGE_ALONE(JUDGE_NUMBERS, simd_product, x)
JUDGE_ALONE(JUDGE_NUMBERS, simd_min, x) JUDGE_ALONE(JUDGE_NUMBERS, simd_max, x)
JUDGE_ALONE(JUDGE_NUMBERS, simd_prefix_inclusive_sum, x) JUDGE_ALONE(JUDGE_NUMBERS, simd_prefix_exclusive_sum, 0)
JUDGE_ALONE(JUDGE_NUMBERS, simd_prefix_inclusive_product, x)
JUDGE_ALONE(JUDGE_NUMBERS, simd_prefix_exclusive_product, 1)
JUDGE_ALONE(JUDGE_NUMBERS, simd_broadcast_first, x)
JUDGE_ALONE(JUDGE_INTEGERS, simd_and, x) JUDGE_ALONE(JUDGE_INTEGERS, simd_or, x)
JUDGE_ALONE(JUDGE_INTEGERS, simd_xor, x)
JUDGE_MOVE(simd_broadcast) JUDGE_MOVE(simd_shuffle) JUDGE_MOVE(simd_shuffle_xor)
JUDGE_MOVE(simd_shuffle_up) JUDGE_MOVE(simd_shuffle_down) JUDGE_MOVE(quad_broadcast) JUDGE_MOVE(quad_shuffle_xor)
struct simd_vote {
    typedef uint vote_t;  // As on iOS.
    vote_t judge_bits;
    explicit operator vote_t() const { return judge_bits; }
};
inline simd_vote simd_ballot(bool x) { return {x}; }
inline bool simd_all(bool x) { return x; }
inline bool simd_any(bool x) { return x; }
inline bool simd_is_first() { return true; }

// Only a fragment function may call these, and none is run.
#define JUDGE_DECLARE(T, f) T f(T); T##2 f(T##2); T##3 f(T##3); T##4 f(T##4);
JUDGE_FLOATS(JUDGE_DECLARE, dfdx) JUDGE_FLOATS(JUDGE_DECLARE, dfdy) JUDGE_FLOATS(JUDGE_DECLARE, fwidth)
void discard_fragment();
bool simd_is_helper_thread();
uint get_num_samples();
float2 get_sample_position(uint);

}  // namespace metal
