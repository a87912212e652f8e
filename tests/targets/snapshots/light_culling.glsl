#version 450 core

layout(local_size_x = 16, local_size_y = 16, local_size_z = 1) in;

struct Sphere {
    vec3 center;
    float radius;
};

struct Tile {
    uint count;
    uint lights[63];
};

struct Box {
    vec3 low;
    vec3 high;
};

layout(std140, binding = 0) uniform inverseProjection_block {
    mat4 inverseProjection;
};

layout(binding = 1) uniform sampler2D depthBuffer;

layout(std430, binding = 2) readonly buffer lights_block {
    Sphere lights[];
};

layout(std430, binding = 3) buffer tiles_block {
    Tile tiles[];
};

shared uint leastDepth;
shared uint greatestDepth;
shared uint found;

vec3 Reconstruct(vec2 uv, float depth, mat4 fromClip) {
    vec4 point = fromClip * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return point.xyz / point.w;
}

Box Unproject(Box screen, mat4 fromClip) {
    Box box = Box(vec3(3.402823466e38), vec3(-3.402823466e38));
    for (uint i = 0u; i < 8u; i++) {
        vec3 corner = mix(screen.low, screen.high, notEqual(i & uvec3(1u, 2u, 4u), uvec3(0u)));
        vec3 point = Reconstruct(corner.xy, corner.z, fromClip);
        box = Box(min(box.low, point), max(box.high, point));
    }
    return box;
}

bool Touches(Sphere sphere, Box box) {
    return distance(sphere.center, clamp(sphere.center, box.low, box.high)) <= sphere.radius;
}

void main() {
    uvec3 pixel = gl_GlobalInvocationID;
    uvec3 tile = gl_WorkGroupID;
    uvec3 grid = gl_NumWorkGroups;
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) {
        atomicExchange(leastDepth, 0xFFFFFFFFu);
        atomicExchange(greatestDepth, 0u);
        atomicExchange(found, 0u);
    }
    memoryBarrierShared();
    barrier();
    uvec2 size = uvec2(textureSize(depthBuffer, 0));
    uint depth = floatBitsToUint(texelFetch(depthBuffer, ivec2(min(pixel.xy, size - 1u)), 0).x);
    atomicMin(leastDepth, depth);
    atomicMax(greatestDepth, depth);
    memoryBarrierShared();
    barrier();
    vec3 low = vec3(vec2(tile.xy * 16u) / vec2(size), uintBitsToFloat(atomicOr(leastDepth, 0u)));
    vec3 high = vec3(min(vec2((tile.xy + 1u) * 16u) / vec2(size), 1.0), uintBitsToFloat(atomicOr(greatestDepth, 0u)));
    Box bounds = Unproject(Box(low, high), inverseProjection);
    uint index = tile.y * grid.x + tile.x;
    uint light = lane;
    uint end = uint(lights.length());
    for (; light < end; light += 256u) {
        if (!Touches(lights[light], bounds)) {
            continue;
        }
        uint slot = atomicAdd(found, 1u);
        if (slot < 63u) {
            tiles[index].lights[slot] = light;
        }
    }
    memoryBarrierShared();
    barrier();
    if (lane == 0u) {
        tiles[index].count = min(atomicOr(found, 0u), 63u);
    }
}
