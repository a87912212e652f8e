// `Size()` evaluates what leads to its array, in its turn and only where it is reached, and stays a constant.
// input: 0 7
// output: 3u 1 1u 2u 1 3u 3 4u 4u 3u 1
struct Inputs { zero: i32, seven: i32 }
struct Outputs
{
    row: u32, after_row: i32, tallied: atomic[u32], tally: u32, skipped: i32, sum: u32, after_sum: i32,
    constant: u32, length: u32, passes: u32, folded: i32,
}
external { args: storage[Inputs, readonly], res: storage[Outputs] }
shared counts: array[array[atomic[u32], 2], 2];
let calls = 0;
fn Next() -> i32 { calls += 1; return args.zero; }
fn Four(x: i32) -> array[i32, 4] { return array(x, args.seven, x, x); }
fn Bump(inout n: i32) -> array[i32, 2] { n += 1; return array(n, n); }
fn Bumps() -> i32 { let n = 0; let _size = Bump(inout n).Size() + Four(n).Size(); return n; }
const Folded = Bumps();

[entry(comp), workgroup(1)]
fn Main()
{
    let grid: array[array[array[f32, 3], 2], 2];
    res.row = grid[Next()][1].Size();
    res.after_row = calls;
    res.tally = counts[res.tallied.Add(1)].Size();
    if (args.zero != 0 && grid[Next()].Size() > 0)
        calls += 100;
    res.skipped = calls;
    res.sum = grid[Next()][Next()].Size();
    res.after_sum = calls;
    const Length = Four(args.zero).Size();
    res.constant = Length;
    let same: array[f32, Four(calls).Size()];
    res.length = same.Size();
    for _i in 0u -> (args.zero == 0 ? grid[Next()] : grid[1])[0].Size()
        res.passes += 1;
    res.folded = Folded;
}
