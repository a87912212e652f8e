#ifdef __HLSL_VERSION
#define SL_FXC false
#else
#define SL_FXC true
#endif

struct Scan {
    uint before;
    uint total;
};

RWByteAddressBuffer values : register(u0);
RWByteAddressBuffer totals : register(u1);
groupshared uint sums[256];
static bool is_first;
groupshared uint agreed;

Scan ScanWorkgroup(uint lane, uint value) {
    uint sum = value;
    uint reach = 1u;
    [loop] while (reach < 256u) {
        sums[min(lane, 255u)] = sum;
        if (SL_FXC) GroupMemoryBarrier();
        GroupMemoryBarrierWithGroupSync();
        if (lane >= reach) {
            sum += sums[min(lane - reach, 255u)];
        }
        if (SL_FXC) GroupMemoryBarrier();
        GroupMemoryBarrierWithGroupSync();
        reach *= 2u;
    }
    sums[min(lane, 255u)] = sum;
    if (SL_FXC) GroupMemoryBarrier();
    GroupMemoryBarrierWithGroupSync();
    uint total = sums[255u];
    if (SL_FXC) GroupMemoryBarrier();
    GroupMemoryBarrierWithGroupSync();
    Scan value_1 = { sum - value, total };
    return value_1;
}

[numthreads(256, 1, 1)]
void ScanBlocks(uint3 block : SV_GroupID, uint lane : SV_GroupIndex) {
    uint3 block_1 = block;
    uint lane_1 = lane;
    uint index = block_1.x * 256u + lane_1;
    uint value;
    values.GetDimensions(value);
    #ifdef GL_GOOGLE_include_directive // glslang, which counts words
    value *= 4u;
    #endif
    uint value_1 = value / 4u;
    Scan scan = ScanWorkgroup(lane_1, index < value_1 ? values.Load(index * 4u) : 0u);
    uint value_2;
    values.GetDimensions(value_2);
    #ifdef GL_GOOGLE_include_directive // glslang, which counts words
    value_2 *= 4u;
    #endif
    uint value_3 = value_2 / 4u;
    if (index < value_3) {
        if (SL_FXC) DeviceMemoryBarrier();
        values.Store(index * 4u, scan.before);
    }
    if (lane_1 == 0u) {
        if (SL_FXC) DeviceMemoryBarrier();
        totals.Store(block_1.x * 4u, scan.total);
    }
}

uint uniform_value(uint value) {
    if (SL_FXC) {
        if (is_first) {
            agreed = value;
        }
        if (SL_FXC) GroupMemoryBarrier();
        GroupMemoryBarrierWithGroupSync();
        value = agreed;
        if (SL_FXC) GroupMemoryBarrier();
        GroupMemoryBarrierWithGroupSync();
    }
    return value;
}

[numthreads(256, 1, 1)]
void ScanTotals(uint lane : SV_GroupIndex) {
    is_first = lane == 0u;
    uint lane_1 = lane;
    uint carried = 0u;
    uint value;
    totals.GetDimensions(value);
    #ifdef GL_GOOGLE_include_directive // glslang, which counts words
    value *= 4u;
    #endif
    uint end = value / 4u;
    [loop] for (uint start = 0u; bool(uniform_value(uint(start < end))); start += 256u) {
        if (SL_FXC) GroupMemoryBarrier();
        uint index = start + lane_1;
        uint value_1;
        totals.GetDimensions(value_1);
        #ifdef GL_GOOGLE_include_directive // glslang, which counts words
        value_1 *= 4u;
        #endif
        uint value_2 = value_1 / 4u;
        Scan scan = ScanWorkgroup(lane_1, index < value_2 ? totals.Load(index * 4u) : 0u);
        uint value_3;
        totals.GetDimensions(value_3);
        #ifdef GL_GOOGLE_include_directive // glslang, which counts words
        value_3 *= 4u;
        #endif
        uint value_4 = value_3 / 4u;
        if (index < value_4) {
            if (SL_FXC) DeviceMemoryBarrier();
            totals.Store(index * 4u, carried + scan.before);
        }
        carried += scan.total;
    }
}

[numthreads(256, 1, 1)]
void AddTotals(uint3 block : SV_GroupID, uint3 index : SV_DispatchThreadID) {
    uint3 block_1 = block;
    uint3 index_1 = index;
    uint value;
    values.GetDimensions(value);
    #ifdef GL_GOOGLE_include_directive // glslang, which counts words
    value *= 4u;
    #endif
    uint value_1 = value / 4u;
    if (index_1.x < value_1) {
        values.Store(index_1.x * 4u, values.Load(index_1.x * 4u) + totals.Load(block_1.x * 4u));
    }
}
