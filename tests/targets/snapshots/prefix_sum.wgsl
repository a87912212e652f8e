struct Scan {
    before: u32,
    total: u32,
}

@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<u32>;
var<workgroup> sums: array<u32, 256>;

fn ScanWorkgroup(lane: u32, value: u32) -> Scan {
    var sum = value;
    var reach = 1u;
    while (reach < 256u) {
        sums[lane] = sum;
        workgroupBarrier();
        if (lane >= reach) {
            sum += sums[lane - reach];
        }
        workgroupBarrier();
        reach *= 2u;
    }
    sums[lane] = sum;
    workgroupBarrier();
    let total = sums[255u];
    workgroupBarrier();
    return Scan(sum - value, total);
}

@compute @workgroup_size(256, 1, 1)
fn ScanBlocks(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block_1 = block;
    let lane_1 = lane;
    let index = block_1.x * 256u + lane_1;
    let scan = ScanWorkgroup(lane_1, select(0u, values[index], index < arrayLength(&values)));
    if (index < arrayLength(&values)) {
        values[index] = scan.before;
    }
    if (lane_1 == 0u) {
        totals[block_1.x] = scan.total;
    }
}

@compute @workgroup_size(256, 1, 1)
fn ScanTotals(@builtin(local_invocation_index) lane: u32) {
    let lane_1 = lane;
    var carried = 0u;
    let end = arrayLength(&totals);
    for (var start = 0u; start < end; start += 256u) {
        let index = start + lane_1;
        let scan = ScanWorkgroup(lane_1, select(0u, totals[index], index < arrayLength(&totals)));
        if (index < arrayLength(&totals)) {
            totals[index] = carried + scan.before;
        }
        carried += scan.total;
    }
}

@compute @workgroup_size(256, 1, 1)
fn AddTotals(@builtin(workgroup_id) block: vec3u, @builtin(global_invocation_id) index: vec3u) {
    let block_1 = block;
    let index_1 = index;
    if (index_1.x < arrayLength(&values)) {
        values[index_1.x] += totals[block_1.x];
    }
}
