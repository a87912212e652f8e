// A broadcast from a lane past any subgroup compiles, in a branch that does not run.
// input: 0u
// output: 0u 1u
external { args: storage[dyn_array[u32], readonly], res: storage[dyn_array[u32]] }

[entry(comp), workgroup(2)]
fn Main([builtin(local_invocation_index)] lane: u32)
{
    res[lane] = lane;
    if (args[0] != 0)
        res[lane] = subgroup_broadcast(uvec2(lane), 128).y + u32(subgroup_broadcast(lane == 1, 200));
}
