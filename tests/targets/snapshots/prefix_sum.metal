#include <metal_stdlib>

using namespace metal;

struct Scan {
    uint before;
    uint total;
};

static Scan ScanWorkgroup(uint lane, uint value, threadgroup array<uint, 256>& sums) {
    uint sum = value;
    uint reach = 1u;
    while (reach < 256u) {
        sums[lane] = sum;
        threadgroup_barrier(mem_flags::mem_threadgroup);
        if (lane >= reach) {
            sum += sums[lane - reach];
        }
        threadgroup_barrier(mem_flags::mem_threadgroup);
        reach *= 2u;
    }
    sums[lane] = sum;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint total = sums[255u];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    return Scan{sum - value, total};
}

// Dispatch with threadgroups of 256 x 1 x 1.
kernel void ScanBlocks(uint3 block [[threadgroup_position_in_grid]], uint lane [[thread_index_in_threadgroup]],
    constant uint* buffer_sizes [[buffer(2)]], device uint* values [[buffer(0)]], device uint* totals [[buffer(1)]]) {
    threadgroup array<uint, 256> sums;
    uint3 block_1 = block;
    uint lane_1 = lane;
    uint index = block_1.x * 256u + lane_1;
    Scan scan = ScanWorkgroup(lane_1, index < buffer_sizes[0] / 4u ? values[index] : 0u, sums);
    if (index < buffer_sizes[0] / 4u) {
        values[index] = scan.before;
    }
    if (lane_1 == 0u) {
        totals[block_1.x] = scan.total;
    }
}

// Dispatch with threadgroups of 256 x 1 x 1.
kernel void ScanTotals(uint lane [[thread_index_in_threadgroup]], constant uint* buffer_sizes [[buffer(2)]],
    device uint* totals [[buffer(1)]]) {
    threadgroup array<uint, 256> sums;
    uint lane_1 = lane;
    uint carried = 0u;
    uint end = buffer_sizes[1] / 4u;
    for (uint start = 0u; start < end; start += 256u) {
        uint index = start + lane_1;
        Scan scan = ScanWorkgroup(lane_1, index < buffer_sizes[1] / 4u ? totals[index] : 0u, sums);
        if (index < buffer_sizes[1] / 4u) {
            totals[index] = carried + scan.before;
        }
        carried += scan.total;
    }
}

// Dispatch with threadgroups of 256 x 1 x 1.
kernel void AddTotals(uint3 block [[threadgroup_position_in_grid]], uint3 index [[thread_position_in_grid]],
    constant uint* buffer_sizes [[buffer(2)]], device uint* values [[buffer(0)]], device uint* totals [[buffer(1)]]) {
    uint3 block_1 = block;
    uint3 index_1 = index;
    if (index_1.x < buffer_sizes[0] / 4u) {
        values[index_1.x] += totals[block_1.x];
    }
}
