// Every invocation gets the one value, of a whole variable, an element or a component, before it is overwritten.
// input: 2u
// output: 4u 4u 4u 4u   37u 37u 37u 37u

struct Inputs { two: u32 }

external
{
    [binding(0)] args: storage[Inputs, readonly],
    [binding(1)] res: storage[array[u32, 8]],
}

shared turns: u32;
shared pairs: array[uvec2, 4];

[entry(comp), workgroup(4)]
fn main([builtin(local_invocation_index)] lane: u32)
{
    pairs[lane] = uvec2(lane * 10, lane + 4);
    if (lane == 3)
        turns = args.two;
    let count = workgroup_uniform_load(turns);
    if (lane == 0)
        turns = 100;
    for i in 0u -> count
    {
        workgroup_barrier();
        res[lane] += 2;
    }
    res[4 + lane] = workgroup_uniform_load(pairs[args.two + 1]).x + workgroup_uniform_load(pairs[3].y);
}
