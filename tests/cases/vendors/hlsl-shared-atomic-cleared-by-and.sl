// `And(0)` gives a shared atomic its first value, beside fields that are stored and in an array.
// input: 1
// output: 5 7 1
struct Tally { visits: atomic[i32], last: i32, turns: mat2 }
external { args: storage[i32, readonly], res: storage[array[i32, 3]] }
shared tally: Tally;
shared bins: array[atomic[i32], 64];

[entry(comp), workgroup(4)]
fn Main([builtin(local_invocation_index)] lane: u32)
{
    if (lane == 0)
    {
        tally.last = args;
        tally.visits.And(0);
        tally.visits.Add(5);
        bins[args].And(0);
        bins[args].Add(7);
    }
    workgroup_barrier();
    if (lane == 1)
    {
        res[0] = tally.visits.Load();
        res[1] = bins[args].Load();
        res[2] = tally.last;
    }
}
