// Atomics and barriers, which work for one invocation, and textures and interpolants, which are only declared.

namespace metal {

enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }
inline void threadgroup_barrier(mem_flags) {}
inline void simdgroup_barrier(mem_flags) {}

enum memory_order { memory_order_relaxed, memory_order_seq_cst };
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };
inline void atomic_thread_fence(mem_flags, memory_order, thread_scope = thread_scope_device) {}
template <class T> struct atomic {
    T judge_value;
    atomic() = default;
    atomic(const atomic&) = delete;
    atomic& operator=(const atomic&) = delete;
};
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
typedef atomic<float> atomic_float;

#define JUDGE_UPDATE(name, updated)                                       \
    template <class T> T atomic_##name##_explicit(volatile atomic<T>* at, \
        typename judge_identity<T>::type x, memory_order) {               \
        T old = at->judge_value;                                          \
        at->judge_value = updated;                                        \
        return old;                                                       \
    }
JUDGE_UPDATE(exchange, x) JUDGE_UPDATE(fetch_add, old + x) JUDGE_UPDATE(fetch_sub, old - x)
JUDGE_UPDATE(fetch_min, min(old, x)) JUDGE_UPDATE(fetch_max, max(old, x))
JUDGE_UPDATE(fetch_and, old & x) JUDGE_UPDATE(fetch_or, old | x) JUDGE_UPDATE(fetch_xor, old ^ x)
template <class T> T atomic_load_explicit(const volatile atomic<T>* at, memory_order) { return at->judge_value; }
template <class T> void atomic_store_explicit(volatile atomic<T>* at,
    typename judge_identity<T>::type x, memory_order) {
    at->judge_value = x;
}
// The weak form may fail for no reason. Here every other call does, so that a shader which does not retry goes wrong.
template <class T> bool atomic_compare_exchange_weak_explicit(
    volatile atomic<T>* at, T* expected, typename judge_identity<T>::type desired, memory_order, memory_order) {
    static bool fails = false;
    T old = at->judge_value;
    bool stores = old == *expected && !(fails = !fails);
    if (stores) at->judge_value = desired;
    *expected = old;
    return stores;
}

enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
enum class coord { normalized, pixel };
enum class filter { nearest, linear };
enum class mip_filter { none, nearest, linear };
enum class address { clamp_to_edge, clamp_to_zero, clamp_to_border, repeat, mirrored_repeat };
enum class compare_func { never, less, less_equal, greater, greater_equal, equal, not_equal, always };
struct sampler { template <class... Settings> constexpr explicit sampler(Settings...) {} constexpr sampler() {} };
struct bias { explicit bias(float); };
struct level { explicit level(float); };
struct gradient2d { gradient2d(float2, float2); };
struct gradient3d { gradient3d(float3, float3); };
struct gradientcube { gradientcube(float3, float3); };

#define JUDGE_LIST(...) __VA_ARGS__
#define JUDGE_NEEDS(allowed) __attribute__((enable_if(allowed, "the texture's access does not allow this")))
#define JUDGE_SAMPLED JUDGE_NEEDS(A == access::sample)
// `place` and `offset` are parenthesised lists of parameters.
#define JUDGE_FILTER(Texel, name, place, Gradient, offset)                              \
    Texel name(sampler, JUDGE_LIST place JUDGE_LIST offset) const JUDGE_SAMPLED;        \
    Texel name(sampler, JUDGE_LIST place, bias JUDGE_LIST offset) const JUDGE_SAMPLED;  \
    Texel name(sampler, JUDGE_LIST place, level JUDGE_LIST offset) const JUDGE_SAMPLED; \
    Texel name(sampler, JUDGE_LIST place, Gradient JUDGE_LIST offset) const JUDGE_SAMPLED;
#define JUDGE_READ(Texel, ...) Texel read(__VA_ARGS__) const JUDGE_NEEDS(A != access::write);
#define JUDGE_TEXELS(...)                                                                                      \
    JUDGE_READ(Color, __VA_ARGS__, uint = 0)                                                                   \
    void write(Color, __VA_ARGS__, uint = 0) const JUDGE_NEEDS(A == access::write || A == access::read_write); \
    void fence() JUDGE_NEEDS(A == access::read_write);
// `enable_if` holds only for an argument that is a constant.
#define JUDGE_GATHER(...) Color gather(sampler, __VA_ARGS__, component c = component::x) const JUDGE_SAMPLED \
    __attribute__((enable_if(c <= component::w, "the component must be a constant")));
#define JUDGE_DEPTH(place, Gradient, offset, ...)                                                 \
    JUDGE_FILTER(T, sample, place, Gradient, offset)                                              \
    JUDGE_FILTER(T, sample_compare, (JUDGE_LIST place, float), Gradient, offset)                  \
    Color gather(sampler, JUDGE_LIST place JUDGE_LIST offset) const JUDGE_SAMPLED;                \
    Color gather_compare(sampler, JUDGE_LIST place, float JUDGE_LIST offset) const JUDGE_SAMPLED; \
    JUDGE_READ(T, __VA_ARGS__, uint = 0)
#define JUDGE_LEVEL_ZERO __attribute__((enable_if(lod == 0, "the level of a 1D texture must be a constant 0")))
#define JUDGE_LINE(...)                                                                                           \
    Color read(__VA_ARGS__, uint lod = 0) const JUDGE_NEEDS(A != access::write) JUDGE_LEVEL_ZERO;                 \
    void write(Color, __VA_ARGS__, uint lod = 0) const JUDGE_NEEDS(A == access::write || A == access::read_write) \
        JUDGE_LEVEL_ZERO;                                                                                         \
    void fence() JUDGE_NEEDS(A == access::read_write);                                                            \
    uint get_width(uint lod = 0) const JUDGE_LEVEL_ZERO;                                                          \
    uint get_num_mip_levels() const;
#define JUDGE_WIDTH uint get_width(uint = 0) const; uint get_num_mip_levels() const;
#define JUDGE_AREA JUDGE_WIDTH uint get_height(uint = 0) const;
#define JUDGE_SAMPLES uint get_width() const; uint get_height() const; uint get_num_samples() const;
#define JUDGE_LEVELS(Point)                                           \
    float calculate_clamped_lod(sampler, Point) const JUDGE_SAMPLED; \
    float calculate_unclamped_lod(sampler, Point) const JUDGE_SAMPLED;
// Each takes and gives four components, of which only the first counts.
#define JUDGE_ATOMIC JUDGE_NEEDS(A == access::read_write && __is_integral(T))
#define JUDGE_FETCH(name, ...) Color atomic_##name(__VA_ARGS__, Color) const JUDGE_ATOMIC;
#define JUDGE_ATOMICS(...)                                                                                     \
    Color atomic_load(__VA_ARGS__) const JUDGE_ATOMIC;                                                         \
    void atomic_store(__VA_ARGS__, Color) const JUDGE_ATOMIC;                                                  \
    bool atomic_compare_exchange_weak(__VA_ARGS__, Color*, Color) const JUDGE_ATOMIC;                          \
    JUDGE_FETCH(exchange, __VA_ARGS__) JUDGE_FETCH(fetch_add, __VA_ARGS__) JUDGE_FETCH(fetch_sub, __VA_ARGS__) \
    JUDGE_FETCH(fetch_min, __VA_ARGS__) JUDGE_FETCH(fetch_max, __VA_ARGS__)                                    \
    JUDGE_FETCH(fetch_and, __VA_ARGS__) JUDGE_FETCH(fetch_or, __VA_ARGS__) JUDGE_FETCH(fetch_xor, __VA_ARGS__)
#define JUDGE_LAYERS uint get_array_size() const;
#define JUDGE_TEXTURE(name, usual, ...) \
    template <class T, access A = access::usual> struct name { typedef vec<T, 4> Color; __VA_ARGS__ };

JUDGE_TEXTURE(texture1d, sample, JUDGE_ATOMICS(uint)
    JUDGE_LINE(uint) Color sample(sampler, float) const JUDGE_SAMPLED;)
JUDGE_TEXTURE(texture1d_array, sample, JUDGE_ATOMICS(uint, uint) JUDGE_LAYERS JUDGE_LINE(uint, uint)
    Color sample(sampler, float, uint) const JUDGE_SAMPLED;)
JUDGE_TEXTURE(texture2d, sample, JUDGE_ATOMICS(uint2) JUDGE_LEVELS(float2)
    JUDGE_AREA JUDGE_TEXELS(uint2) JUDGE_GATHER(float2, int2 = 0)
    JUDGE_FILTER(Color, sample, (float2), gradient2d, (, int2 = 0)))
JUDGE_TEXTURE(texture2d_array, sample, JUDGE_ATOMICS(uint2, uint) JUDGE_LEVELS(float2)
    JUDGE_AREA JUDGE_LAYERS JUDGE_TEXELS(uint2, uint)
    JUDGE_GATHER(float2, uint, int2 = 0) JUDGE_FILTER(Color, sample, (float2, uint), gradient2d, (, int2 = 0)))
JUDGE_TEXTURE(texture3d, sample, JUDGE_ATOMICS(uint3) JUDGE_LEVELS(float3)
    JUDGE_AREA JUDGE_TEXELS(uint3) uint get_depth(uint = 0) const;
    JUDGE_FILTER(Color, sample, (float3), gradient3d, (, int3 = 0)))
JUDGE_TEXTURE(texturecube, sample, JUDGE_LEVELS(float3)
    JUDGE_AREA JUDGE_TEXELS(uint2, uint) JUDGE_GATHER(float3)
    JUDGE_FILTER(Color, sample, (float3), gradientcube, ()))
JUDGE_TEXTURE(texturecube_array, sample, JUDGE_LEVELS(float3)
    JUDGE_AREA JUDGE_LAYERS JUDGE_TEXELS(uint2, uint, uint)
    JUDGE_GATHER(float3, uint) JUDGE_FILTER(Color, sample, (float3, uint), gradientcube, ()))
JUDGE_TEXTURE(texture_buffer, read, JUDGE_ATOMICS(uint) JUDGE_READ(Color, uint) uint get_width() const;
    void write(Color, uint) const JUDGE_NEEDS(A == access::write || A == access::read_write);
    void fence() JUDGE_NEEDS(A == access::read_write);)
JUDGE_TEXTURE(texture2d_ms, read, JUDGE_SAMPLES JUDGE_READ(Color, uint2, uint))
JUDGE_TEXTURE(texture2d_ms_array, read, JUDGE_SAMPLES JUDGE_LAYERS JUDGE_READ(Color, uint2, uint, uint))
JUDGE_TEXTURE(depth2d, sample, JUDGE_LEVELS(float2)
    JUDGE_AREA JUDGE_DEPTH((float2), gradient2d, (, int2 = 0), uint2))
JUDGE_TEXTURE(depth2d_array, sample, JUDGE_LEVELS(float2)
    JUDGE_AREA JUDGE_LAYERS
    JUDGE_DEPTH((float2, uint), gradient2d, (, int2 = 0), uint2, uint))
JUDGE_TEXTURE(depthcube, sample, JUDGE_LEVELS(float3)
    JUDGE_AREA JUDGE_DEPTH((float3), gradientcube, (), uint2, uint))
JUDGE_TEXTURE(depthcube_array, sample, JUDGE_LEVELS(float3)
    JUDGE_AREA JUDGE_LAYERS
    JUDGE_DEPTH((float3, uint), gradientcube, (), uint2, uint, uint))
JUDGE_TEXTURE(depth2d_ms, read, JUDGE_SAMPLES JUDGE_READ(T, uint2, uint))
JUDGE_TEXTURE(depth2d_ms_array, read, JUDGE_SAMPLES JUDGE_LAYERS JUDGE_READ(T, uint2, uint, uint))

// The elements of an array of textures cannot be changed.
template <template <class, access> class Texture, class T, access A, size_t N> struct array<Texture<T, A>, N> {
    const Texture<T, A>& operator[](size_t) const;
};

namespace interpolation { struct perspective; struct no_perspective; }
template <class T, class Kind> struct interpolant {
    T interpolate_at_center() const;
    T interpolate_at_centroid() const;
    T interpolate_at_sample(uint) const;
    T interpolate_at_offset(float2) const;
};

}  // namespace metal
