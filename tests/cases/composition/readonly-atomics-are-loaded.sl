// A `readonly` buffer may hold atomics, and `Load` reads them: alone, in arrays, and in the elements of a `dyn_array`.
// input: 7u -3 10u 20u 30u 1u  -40 0u  -50 0u
// output: 7 -3 20 -50 37
struct Bin { total: atomic[i32], spare: u32 }
struct Counters { drawn: atomic[u32], balance: atomic[i32], levels: array[atomic[u32], 3], index: u32, bins: dyn_array[Bin] }

external
{
    [binding(0)] counters: storage[Counters, readonly],
    [binding(1)] results: storage[array[i32, 5]],
}

fn Sum() -> u32 { return counters.drawn.Load() + counters.levels[2].Load(); }

[entry(comp), workgroup(1)]
fn Main()
{
    results[0] = i32(counters.drawn.Load());
    results[1] = counters.balance.Load();
    results[2] = i32(counters.levels[counters.index].Load());
    results[3] = counters.bins[counters.index].total.Load();
    results[4] = i32(Sum());
}
