struct Scan {
    uint before;
    uint total;
};

RWByteAddressBuffer values : register(u0);
RWByteAddressBuffer totals : register(u1);
groupshared uint sums[256];

Scan ScanWorkgroup(uint lane, uint value) {
    uint sum = value;
    uint reach = 1u;
    while (reach < 256u) {
        sums[lane] = sum;
        GroupMemoryBarrierWithGroupSync();
        if (lane >= reach) {
            sum += sums[lane - reach];
        }
        GroupMemoryBarrierWithGroupSync();
        reach *= 2u;
    }
    sums[lane] = sum;
    GroupMemoryBarrierWithGroupSync();
    uint total = sums[255u];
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
        values.Store(index * 4u, scan.before);
    }
    if (lane_1 == 0u) {
        totals.Store(block_1.x * 4u, scan.total);
    }
}

[numthreads(256, 1, 1)]
void ScanTotals(uint lane : SV_GroupIndex) {
    uint lane_1 = lane;
    uint carried = 0u;
    uint value;
    totals.GetDimensions(value);
    #ifdef GL_GOOGLE_include_directive // glslang, which counts words
    value *= 4u;
    #endif
    uint end = value / 4u;
    for (uint start = 0u; start < end; start += 256u) {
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
