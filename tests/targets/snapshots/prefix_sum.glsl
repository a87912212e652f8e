#version 450 core

layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Scan {
    uint before;
    uint total;
};

layout(std430, binding = 0) buffer values_block {
    uint values[];
};

layout(std430, binding = 1) buffer totals_block {
    uint totals[];
};

shared uint sums[256];

Scan ScanWorkgroup(uint lane, uint value) {
    uint sum = value;
    uint reach = 1u;
    while (reach < 256u) {
        sums[lane] = sum;
        memoryBarrierShared();
        barrier();
        if (lane >= reach) {
            sum += sums[lane - reach];
        }
        memoryBarrierShared();
        barrier();
        reach *= 2u;
    }
    sums[lane] = sum;
    memoryBarrierShared();
    barrier();
    uint total = sums[255u];
    memoryBarrierShared();
    barrier();
    return Scan(sum - value, total);
}

void main() {
    uvec3 block = gl_WorkGroupID;
    uint lane = gl_LocalInvocationIndex;
    uint index = block.x * 256u + lane;
    Scan scan = ScanWorkgroup(lane, index < uint(values.length()) ? values[index] : 0u);
    if (index < uint(values.length())) {
        values[index] = scan.before;
    }
    if (lane == 0u) {
        totals[block.x] = scan.total;
    }
}

#version 450 core

layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

struct Scan {
    uint before;
    uint total;
};

layout(std430, binding = 1) buffer totals_block {
    uint totals[];
};

shared uint sums[256];

Scan ScanWorkgroup(uint lane, uint value) {
    uint sum = value;
    uint reach = 1u;
    while (reach < 256u) {
        sums[lane] = sum;
        memoryBarrierShared();
        barrier();
        if (lane >= reach) {
            sum += sums[lane - reach];
        }
        memoryBarrierShared();
        barrier();
        reach *= 2u;
    }
    sums[lane] = sum;
    memoryBarrierShared();
    barrier();
    uint total = sums[255u];
    memoryBarrierShared();
    barrier();
    return Scan(sum - value, total);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint carried = 0u;
    uint end = uint(totals.length());
    for (uint start = 0u; start < end; start += 256u) {
        uint index = start + lane;
        Scan scan = ScanWorkgroup(lane, index < uint(totals.length()) ? totals[index] : 0u);
        if (index < uint(totals.length())) {
            totals[index] = carried + scan.before;
        }
        carried += scan.total;
    }
}

#version 450 core

layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) buffer values_block {
    uint values[];
};

layout(std430, binding = 1) buffer totals_block {
    uint totals[];
};

void main() {
    uvec3 block = gl_WorkGroupID;
    uvec3 index = gl_GlobalInvocationID;
    if (index.x < uint(values.length())) {
        values[index.x] += totals[block.x];
    }
}
