// Scalars, vectors, matrices and arrays.
//
// A vector is a class with the size and alignment of an `ext_vector_type`. That type itself has no constructors, and
// its comparisons give masks of -1. Swizzles are properties, so that, as in Metal, no reference can bind to one.

typedef unsigned char uchar, uint8_t;
typedef unsigned short ushort, uint16_t;
typedef unsigned int uint, uint32_t;
typedef unsigned long ulong, uint64_t, size_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
#if __clang_major__ >= 15
typedef _Float16 half;
#else
typedef __fp16 half;
#endif
constexpr half operator""h(long double value) { return float(value); }

namespace metal {

template <bool Holds, class T = int> struct judge_if {};
template <class T> struct judge_if<true, T> { typedef T type; };
template <class T> struct judge_identity { typedef T type; };
template <class T> constexpr bool judge_is_scalar = __is_arithmetic(T) || __is_same(T, half);
template <class T> using judge_scalar = typename judge_if<judge_is_scalar<T>>::type;

template <class T, int N> struct vec;
template <class V> struct judge_packed;
template <class T, int N> using packed_vec = judge_packed<vec<T, N>>;

// How many components a constructor's argument gives.
template <class T> constexpr int judge_count = judge_is_scalar<T> ? 1 : 100;
template <class T, int N> constexpr int judge_count<vec<T, N>> = N;
template <class T, int N> constexpr int judge_count<packed_vec<T, N>> = N;

#define JUDGE_EACH for (int i = 0; i < N; i++)
#define JUDGE_SWIZZLE(Type, position, color, ...)                                   \
    constexpr Type get_##position() const { return pick<Type, __VA_ARGS__>(); }     \
    Type set_##position(Type value) & { return place<Type, __VA_ARGS__>(value); }   \
    __declspec(property(get = get_##position, put = set_##position)) Type position; \
    __declspec(property(get = get_##position, put = set_##position)) Type color;
// One macro for each length, because a macro cannot expand itself.
#define JUDGE_4(p, c, ...)                                                                          \
    JUDGE_SWIZZLE(Four, p##x, c##r, __VA_ARGS__, 0) JUDGE_SWIZZLE(Four, p##y, c##g, __VA_ARGS__, 1) \
    JUDGE_SWIZZLE(Four, p##z, c##b, __VA_ARGS__, 2) JUDGE_SWIZZLE(Four, p##w, c##a, __VA_ARGS__, 3)
#define JUDGE_3(p, c, ...) \
    JUDGE_SWIZZLE(Three, p, c, __VA_ARGS__) JUDGE_4(p, c, __VA_ARGS__)
#define JUDGE_2(p, c, ...)                                                                                        \
    JUDGE_SWIZZLE(Two, p, c, __VA_ARGS__) JUDGE_3(p##x, c##r, __VA_ARGS__, 0) JUDGE_3(p##y, c##g, __VA_ARGS__, 1) \
    JUDGE_3(p##z, c##b, __VA_ARGS__, 2) JUDGE_3(p##w, c##a, __VA_ARGS__, 3)
#define JUDGE_1(p, c, i)                                                          \
    JUDGE_SWIZZLE(T, p, c, i) JUDGE_2(p##x, c##r, i, 0) JUDGE_2(p##y, c##g, i, 1) \
    JUDGE_2(p##z, c##b, i, 2) JUDGE_2(p##w, c##a, i, 3)

template <class T, int N> struct judge_components {
    typedef vec<T, 2> Two;
    typedef vec<T, 3> Three;
    typedef vec<T, 4> Four;
    T lanes[N];

    // `volatile` keeps a shader's references from binding to it.
    volatile T& operator[](long i) & { return lanes[i]; }
    constexpr T operator[](long i) const& { return lanes[i]; }
    JUDGE_1(x, r, 0) JUDGE_1(y, g, 1) JUDGE_1(z, b, 2) JUDGE_1(w, a, 3)

    template <class Result, int... I> constexpr Result pick() const {
        static_assert(((I < N) && ...), "the vector has no such component");
        return Result(lanes[I]...);
    }
    template <class Value, int... I> Value place(Value value) {
        static_assert(((I < N) && ...), "the vector has no such component");
        static_assert(((1 << I) + ...) == ((1 << I) | ...), "a swizzle that repeats a component cannot be assigned");
        int from = 0;
        ((lanes[I] = ((T*)&value)[from++]), ...);
        return value;
    }
    template <class Part> constexpr void append(int& at, Part part) {
        if constexpr (judge_is_scalar<Part>) lanes[at++] = T(part);
        else for (int i = 0; i < judge_count<Part>; i++) lanes[at++] = T(part.lanes[i]);
    }
};

template <int Bytes, int N> struct judge_native { typedef char type __attribute__((ext_vector_type(Bytes * N))); };

// An integer vector takes no floating-point scalar implicitly.
template <class T, class S> using judge_splat =
    typename judge_if<judge_is_scalar<S> && (__is_integral(S) || !__is_integral(T))>::type;

#define JUDGE_ARITHMETIC(op)                                                                                       \
    friend constexpr vec operator op(vec a, vec b) { JUDGE_EACH a.lanes[i] = a.lanes[i] op b.lanes[i]; return a; } \
    friend vec& operator op##=(vec& a, vec b) { return a = a op b; }                                               \
    friend void operator op##=(judge_packed<vec>& a, vec b) { a = vec(a) op b; }
#define JUDGE_SHIFT(op)                                                          \
    JUDGE_ARITHMETIC(op)                                                         \
    template <class U, typename judge_if<!__is_same(T, U)>::type = 0>            \
    friend constexpr vec operator op(vec a, vec<U, N> b) { return a op vec(b); } \
    template <class U, typename judge_if<!__is_same(T, U)>::type = 0>            \
    friend vec& operator op##=(vec& a, vec<U, N> b) { return a = a op vec(b); }
#define JUDGE_TEST(op)                                         \
    friend constexpr vec<bool, N> operator op(vec a, vec b) {  \
        vec<bool, N> result = false;                           \
        JUDGE_EACH result.lanes[i] = a.lanes[i] op b.lanes[i]; \
        return result;                                         \
    }
#define JUDGE_PREFIX(op) friend constexpr vec operator op(vec a) { JUDGE_EACH a.lanes[i] = op a.lanes[i]; return a; }
#define JUDGE_FROM_PARTS(Self)                                                                                        \
    template <class... Parts, typename judge_if<(sizeof...(Parts) > 1 && (judge_count<Parts> + ...) == N)>::type = 0> \
    constexpr Self(Parts... parts) : judge_components<T, N>{} { int at = 0; (this->append(at, parts), ...); }

template <class T, int N> struct alignas(sizeof(typename judge_native<sizeof(T), N>::type))
    vec : judge_components<T, N> {
    vec() = default;
    template <class S, judge_splat<T, S> = 0>
    constexpr vec(S scalar) : judge_components<T, N>{} { JUDGE_EACH this->lanes[i] = T(scalar); }
    template <class S, typename judge_if<judge_count<S> == N && !__is_same(S, packed_vec<T, N>), long>::type = 0>
    constexpr explicit vec(S other) : judge_components<T, N>{} { JUDGE_EACH this->lanes[i] = T(other.lanes[i]); }
    template <class S, typename judge_if<judge_is_scalar<S> && !__is_integral(S) && __is_integral(T), char>::type = 0>
    constexpr explicit vec(S scalar) : vec(T(scalar)) {}
    constexpr vec(judge_packed<vec> other) : judge_components<T, N>(other) {}
    JUDGE_FROM_PARTS(vec)

    JUDGE_ARITHMETIC(+) JUDGE_ARITHMETIC(-) JUDGE_ARITHMETIC(*) JUDGE_ARITHMETIC(/) JUDGE_ARITHMETIC(%)
    JUDGE_ARITHMETIC(&) JUDGE_ARITHMETIC(|) JUDGE_ARITHMETIC(^) JUDGE_SHIFT(<<) JUDGE_SHIFT(>>)
    JUDGE_TEST(==) JUDGE_TEST(!=) JUDGE_TEST(<) JUDGE_TEST(<=) JUDGE_TEST(>) JUDGE_TEST(>=)
        JUDGE_TEST(&&) JUDGE_TEST(||)
    JUDGE_PREFIX(+) JUDGE_PREFIX(-) JUDGE_PREFIX(~)
    friend constexpr vec<bool, N> operator!(vec a) { return a == vec(0); }
    friend vec& operator++(vec& a) { return a += 1; }
    friend vec& operator--(vec& a) { return a -= 1; }
    friend vec operator++(vec& a, int) { vec old = a; a += 1; return old; }
    friend vec operator--(vec& a, int) { vec old = a; a -= 1; return old; }
};

// Naming the vector in the template's argument lets a packed vector find that one's operators.
template <class T, int N> struct judge_packed<vec<T, N>> : judge_components<T, N> {
    judge_packed() = default;
    constexpr judge_packed(vec<T, N> other) : judge_components<T, N>(other) {}
    template <class S, judge_scalar<S> = 0> constexpr explicit judge_packed(S scalar)
        : judge_packed(vec<T, N>(scalar)) {}
    JUDGE_FROM_PARTS(judge_packed)
};

// No constructor is `constexpr`: a matrix outside functions needs code to run, which a Metal library cannot have.
template <class T, int C, int R = C> struct matrix {
    typedef vec<T, R> Column;
    Column columns[C];

    matrix() = default;
    explicit matrix(T diagonal) : columns{}
        { for (int c = 0; c < C && c < R; c++) columns[c].lanes[c] = diagonal; }
    template <class... Columns, typename judge_if<sizeof...(Columns) == C &&
        ((judge_count<Columns> == R && __is_convertible_to(Columns, Column)) && ...)>::type = 0>
    matrix(Columns... given) : columns{given...} {}
    template <class... S, typename judge_if<sizeof...(S) == C * R && (judge_is_scalar<S> && ...), long>::type = 0>
    matrix(S... given) : columns{} { int at = 0; ((columns[at / R].lanes[at % R] = T(given), at++), ...); }
    template <class U> explicit matrix(matrix<U, C, R> other) : columns{} {
        for (int c = 0; c < C; c++) columns[c] = Column(other.columns[c]);
    }
    constexpr Column& operator[](long c) { return columns[c]; }
    constexpr const Column& operator[](long c) const { return columns[c]; }

    friend matrix operator+(matrix a, matrix b) { for (int c = 0; c < C; c++) a[c] += b[c]; return a; }
    friend matrix operator-(matrix a, matrix b) { for (int c = 0; c < C; c++) a[c] -= b[c]; return a; }
    friend matrix operator*(matrix m, T factor) { for (int c = 0; c < C; c++) m[c] *= factor; return m; }
    friend matrix operator*(T factor, matrix m) { return m * factor; }
    friend Column operator*(matrix m, vec<T, C> v) {
        Column sum = m[0] * v.lanes[0];
        for (int c = 1; c < C; c++) sum += m[c] * v.lanes[c];
        return sum;
    }
    friend vec<T, C> operator*(Column v, matrix m) { return transpose(m) * v; }
    template <int K> friend matrix<T, K, R> operator*(matrix a, matrix<T, K, C> b) {
        matrix<T, K, R> product;
        for (int k = 0; k < K; k++) product[k] = a * b[k];
        return product;
    }
    friend matrix& operator+=(matrix& a, matrix b) { return a = a + b; }
    friend matrix& operator-=(matrix& a, matrix b) { return a = a - b; }
    friend matrix& operator*=(matrix& a, T b) { return a = a * b; }
    friend matrix& operator*=(matrix& a, matrix<T, C, C> b) { return a = a * b; }
    friend Column& operator*=(Column& v, matrix m) { return v = v * m; }
};

template <class T, size_t N> struct array {
    T judge_elements[N];
    constexpr T& operator[](size_t i) { return judge_elements[i]; }
    constexpr const T& operator[](size_t i) const { return judge_elements[i]; }
    constexpr size_t size() const { return N; }
};

#define JUDGE_MATRICES(T, C) \
    typedef matrix<T, C, 2> T##C##x2; typedef matrix<T, C, 3> T##C##x3; typedef matrix<T, C, 4> T##C##x4;
JUDGE_MATRICES(float, 2) JUDGE_MATRICES(float, 3) JUDGE_MATRICES(float, 4)
JUDGE_MATRICES(half, 2) JUDGE_MATRICES(half, 3) JUDGE_MATRICES(half, 4)

}  // namespace metal

#define JUDGE_VECTOR(T, N) typedef metal::vec<T, N> T##N; typedef metal::packed_vec<T, N> packed_##T##N;
#define JUDGE_VECTORS(T) JUDGE_VECTOR(T, 2) JUDGE_VECTOR(T, 3) JUDGE_VECTOR(T, 4)
JUDGE_VECTORS(bool) JUDGE_VECTORS(char) JUDGE_VECTORS(uchar) JUDGE_VECTORS(short) JUDGE_VECTORS(ushort)
JUDGE_VECTORS(int) JUDGE_VECTORS(uint) JUDGE_VECTORS(long) JUDGE_VECTORS(ulong) JUDGE_VECTORS(half) JUDGE_VECTORS(float)

// Used here so that the precompiled header holds them.
static_assert(sizeof(packed_float3) == 12 && alignof(packed_float3) == 4 && sizeof(packed_half3) == 6, "");
static_assert(sizeof(packed_int3) == 12 && sizeof(packed_uint3) == 12 && sizeof(bool3) == 4, "");
static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(half3) == 8 && alignof(float2) == 8, "");
static_assert(sizeof(metal::float3x3) == 48 && sizeof(metal::float3x2) == 24 && sizeof(metal::float4x4) == 64, "");

template <class To, class From> constexpr To as_type(From value) {
    static_assert(sizeof(To) == sizeof(From), "as_type needs two types of one size");
    static_assert(!__is_same(To, bool) && !__is_same(From, bool), "as_type takes no bool");
    if constexpr (metal::judge_is_scalar<To> && metal::judge_is_scalar<From>) return __builtin_bit_cast(To, value);
    To result{};
    __builtin_memcpy(&result, &value, sizeof(To));
    return result;
}
