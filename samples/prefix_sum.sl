// An exclusive prefix sum of any length, in three dispatches:
//
//     ScanBlocks    a workgroup for each block of `BlockSize` values
//     ScanTotals    one workgroup
//     AddTotals     a workgroup for each block

[values(64, 128, 256)] option BlockSize: u32 = 256;

external
{
    /// Each becomes the sum of those before it.
    values: storage[dyn_array[u32]],
    /// Scratch space: one for each block.
    totals: storage[dyn_array[u32]],
}

shared sums: array[u32, BlockSize];

struct Scan
{
    /// The sum over the invocations before this one.
    before: u32,
    total: u32,
}

/// Every invocation of the workgroup must call this. Each round doubles how far back its sum reaches.
fn ScanWorkgroup(lane: u32, value: u32) -> Scan
{
    let sum = value;
    let reach = 1u;
    while (reach < BlockSize)
    {
        sums[lane] = sum;
        workgroup_barrier();
        if (lane >= reach)
            sum += sums[lane - reach];
        workgroup_barrier();
        reach *= 2;
    }
    sums[lane] = sum;
    workgroup_barrier();
    let total = sums[BlockSize - 1];
    workgroup_barrier();
    return Scan(sum - value, total);
}

[entry(comp), workgroup(BlockSize)]
fn ScanBlocks([builtin(workgroup_indices)] block: uvec3, [builtin(local_invocation_index)] lane: u32)
{
    let index = block.x * BlockSize + lane;
    let scan = ScanWorkgroup(lane, index < values.Size() ? values[index] : 0);
    if (index < values.Size())
        values[index] = scan.before;
    if (lane == 0)
        totals[block.x] = scan.total;
}

[entry(comp), workgroup(BlockSize)]
fn ScanTotals([builtin(local_invocation_index)] lane: u32)
{
    let carried = 0u;
    for start in 0u -> totals.Size() : BlockSize
    {
        let index = start + lane;
        let scan = ScanWorkgroup(lane, index < totals.Size() ? totals[index] : 0);
        if (index < totals.Size())
            totals[index] = carried + scan.before;
        carried += scan.total;
    }
}

[entry(comp), workgroup(BlockSize)]
fn AddTotals([builtin(workgroup_indices)] block: uvec3, [builtin(global_invocation_indices)] index: uvec3)
{
    if (index.x < values.Size())
        values[index.x] += totals[block.x];
}
