// One struct with atomics serves a `readonly` buffer and a writable one, with the same offsets in both.
// input: 5u 6u 7u 8u
// output: 8u 0u 1u 9u
struct Counts { total: atomic[u32], bins: array[atomic[u32], 2], last: u32 }
external { args: storage[Counts, readonly], res: storage[Counts] }

[entry(comp), workgroup(1)]
fn Main()
{
    res.total.Add(args.last);
    res.bins[1].Add(1);
    res.last = res.total.Load() + res.bins[1].Load();
}
