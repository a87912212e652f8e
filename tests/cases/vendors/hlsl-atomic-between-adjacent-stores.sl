// Two stores to neighbouring words may stand around an atomic operation on the next, in a buffer or in shared memory.
// input: 3u 4u
// output: 1u 2u 1u 3u 4u 1u
struct Outputs { a: u32, b: u32, n: atomic[u32], seen: array[u32, 3] }
external { args: storage[array[u32, 2], readonly], res: storage[Outputs] }
shared cells: array[atomic[u32], 3];
fn Count() { cells[2].Add(1); }

[entry(comp), workgroup(1)]
fn Main()
{
    res.a = 1;
    res.n.Add(1);
    res.b = 2;
    cells[2].Store(0);
    workgroup_barrier();
    cells[0].Store(args[0]);
    Count();
    cells[1].Store(args[1]);
    workgroup_barrier();
    for i in 0 -> 3
        res.seen[i] = cells[i].Load();
}
