#include <metal_stdlib>

using namespace metal;

struct Sphere_std430 {
    packed_float3 center;
    float radius;
};
static_assert(__builtin_offsetof(Sphere_std430, center) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Sphere_std430, radius) == 12, "not the host's layout");
static_assert(sizeof(Sphere_std430) == 16, "not the host's layout");

struct Tile {
    uint count;
    array<uint, 63> lights;
};
static_assert(__builtin_offsetof(Tile, count) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Tile, lights) == 4, "not the host's layout");
static_assert(sizeof(Tile) == 256, "not the host's layout");

struct Box {
    float3 low;
    float3 high;
};

struct Sphere {
    float3 center;
    float radius;
};

static float3 Reconstruct(float2 uv, float depth, float4x4 fromClip) {
    float4 point = fromClip * float4(uv * 2.0f - 1.0f, depth, 1.0f);
    return point.xyz / point.w;
}

static Box Unproject(Box screen, float4x4 fromClip) {
    Box box = Box{float3(3.402823466e38f), float3(-3.402823466e38f)};
    for (uint i = 0u; i < 8u; i++) {
        float3 corner = select(screen.low, screen.high, (i & uint3(1u, 2u, 4u)) != uint3(0u));
        float3 point = Reconstruct(corner.xy, corner.z, fromClip);
        box = Box{min(box.low, point), max(box.high, point)};
    }
    return box;
}

static bool Touches(Sphere sphere, Box box) {
    return distance(sphere.center, clamp(sphere.center, box.low, box.high)) <= sphere.radius;
}

static float3 unpack_vec3(packed_float3 stored) {
    return float3(stored[0], stored[1], stored[2]);
}

static Sphere unpack_Sphere(Sphere_std430 stored) {
    return Sphere{unpack_vec3(stored.center), stored.radius};
}

// Dispatch with threadgroups of 16 x 16 x 1.
kernel void Cull(uint3 pixel [[thread_position_in_grid]], uint3 tile [[threadgroup_position_in_grid]],
    uint3 grid [[threadgroups_per_grid]], uint lane [[thread_index_in_threadgroup]],
    texture2d<float> depthBuffer [[texture(1)]], constant float4x4& inverseProjection [[buffer(0)]],
    constant uint* buffer_sizes [[buffer(1)]], const device Sphere_std430* lights [[buffer(2)]],
    device Tile* tiles [[buffer(3)]]) {
    threadgroup atomic_uint leastDepth;
    threadgroup atomic_uint greatestDepth;
    threadgroup atomic_uint found;
    uint3 pixel_1 = pixel;
    uint3 tile_1 = tile;
    uint3 grid_1 = grid;
    uint lane_1 = lane;
    if (lane_1 == 0u) {
        atomic_store_explicit(&leastDepth, 0xFFFFFFFFu, memory_order_relaxed);
        atomic_store_explicit(&greatestDepth, 0u, memory_order_relaxed);
        atomic_store_explicit(&found, 0u, memory_order_relaxed);
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint2 size = uint2(depthBuffer.get_width(), depthBuffer.get_height());
    uint depth = as_type<uint>(depthBuffer.read(uint2(int2(min(pixel_1.xy, size - 1u))), 0u).x);
    atomic_fetch_min_explicit(&leastDepth, depth, memory_order_relaxed);
    atomic_fetch_max_explicit(&greatestDepth, depth, memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    float3 low = float3(float2(tile_1.xy * 16u) / float2(size),
        as_type<float>(atomic_load_explicit(&leastDepth, memory_order_relaxed)));
    float3 high = float3(min(float2((tile_1.xy + 1u) * 16u) / float2(size), float2(1.0f)),
        as_type<float>(atomic_load_explicit(&greatestDepth, memory_order_relaxed)));
    Box bounds = Unproject(Box{low, high}, inverseProjection);
    uint index = tile_1.y * grid_1.x + tile_1.x;
    uint light = lane_1;
    uint end = buffer_sizes[2] / 16u;
    for (; light < end; light += 256u) {
        if (!Touches(unpack_Sphere(lights[light]), bounds)) {
            continue;
        }
        uint slot = atomic_fetch_add_explicit(&found, 1u, memory_order_relaxed);
        if (slot < 63u) {
            tiles[index].lights[slot] = light;
        }
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (lane_1 == 0u) {
        tiles[index].count = min(atomic_load_explicit(&found, memory_order_relaxed), 63u);
    }
}
