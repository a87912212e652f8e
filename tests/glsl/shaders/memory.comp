// Atomics on plain integers, shared memory, layouts and specialisation constants.
#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_control_flow_attributes : require
#include "lib/counters.glsl"
layout(local_size_x = 4, local_size_y = 2) in;
layout(constant_id = 3) const int Rounds = 2;
layout(constant_id = 4) const bool IsOn = true;
layout(constant_id = 5) const float Gain = -1;
const int Doubled = Rounds * 2;

struct Item { uint hits; float weight; };
struct Frame { mat2x3 basis; };
layout(std140) buffer;
layout(binding = 1) buffer Padded { float gaps[3]; Item item; };
layout(binding = 2, scalar) coherent buffer Tight { vec3 points[2]; uvec2 pair; uint64_t wide; u8vec4 bytes; } tight;
layout(binding = 3, row_major) uniform Turned { Frame frame; mat3 turn; bool flag; };
layout(binding = 4, std430) buffer Tail { volatile int top; int rest[]; } tails[2];
layout(push_constant) uniform Push { layout(offset = 16) uint step; } push;

shared float row[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
shared int scratch[Doubled];

void main()
{
    uint lane = gl_LocalInvocationIndex;
    row[lane] = points(lane);
    if (lane == 0) { seen = 0; scratch[Doubled - 1] = 5; }
    memoryBarrierShared();
    barrier();
    Count(lane);
    atomicMax(tails[1].top, int(lane));
    atomicAdd(tight.pair.y, lane);
    atomicOr(item.hits, 1u << lane);
    barrier();
    if (lane != 0) return;
    Item copy = item;
    [[unroll]] for (int k = 0; k < Rounds; k++) gaps[k] = row[7 - k] * Gain + copy.weight;
    seen += 2;
    bins[3] = seen + bins[0] + scratch[Doubled - 1];
    atomicCompSwap(bins[2], bins[2], 9);
    tight.points[1] = turn * (frame.basis * vec2(1, 2)) * float(flag && IsOn);
    tight.wide = (uint64_t(push.step) << 33) + 0x100000000ul + tight.bytes.y + -1;
    tight.bytes.x = uint8_t(tight.bytes.z + 1);
    tails[0].rest[0] = int(tails[0].rest.length() > 0) + int(double(0.5) * 4 + float16_t(1.5hf));
}
