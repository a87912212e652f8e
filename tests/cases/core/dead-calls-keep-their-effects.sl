// Dropping what nothing reads, and the branches that constant calls decide, changes no value and loses no effect.
// input: 2 5
// output: 7 5 12 3 1 10 6 4 2 21 3 9
external { args: storage[dyn_array[i32], readonly], res: storage[array[i32, 12]] }
struct Pair { kept: i32, dropped: i32 }
let calls = 0;
fn Count() -> i32 { calls += 1; return calls; }
fn Twice(x: i32) -> i32 { return 2 * x; }
fn No() -> bool { return false; }
fn Level() -> i32 { return 2; }
fn First(a: i32, _b: i32) -> i32 { return a; }
fn Make(x: i32) -> Pair { return Pair(x, Twice(x) + Count()); }
fn Split(x: i32, out half: i32, inout total: i32) { half = x / 2; total += x; }
fn Early(x: i32) -> i32
{
    if (!No())
        return x + 1;
    return Twice(x);
}

[entry(comp), workgroup(1), allow(unused_write)]
fn Main()
{
    let _mixed = Twice(Count()) + Count();
    let overwritten = Count();
    overwritten = Twice(args[1]);
    res[5] = overwritten;
    res[1] = First(args[1], Count());
    res[8] = Make(args[0]).kept;
    if (Count() > 0 && No())
        calls = 100;
    if (No() && Count() > 0)
        calls = 100;
    let _skipped = args[0] == 2 ? Count() : Count() + Count();
    res[0] = calls;

    let half: i32;
    let total = 7;
    Split(args[1], out half, inout total);
    res[2] = total;
    res[6] = Early(args[1]);

    let previous = 0;
    let carried = 0;
    for i in 0 -> 3
    {
        res[3] += previous;
        previous = Twice(i) + 3 * i32(i == 0) - 2 * i32(i == 1);
        carried = Twice(i);
        if (i == args[0])
            break;
        carried = 0;
    }
    res[7] = carried;

    let passes = 0;
    while (passes < Level() - 1)
        passes += 1;
    res[4] = passes;
    switch (Level())
    {
        case 1: { res[9] = 1; }
        case 2: { res[9] = 21; if (args[0] == 2) break; res[9] = 22; }
        default: { res[9] = 3; }
    }
    let bound = 0;
    let _grows = Grow(inout bound);
    while (bound > 0) { res[10] += 1; bound -= 1; }
    res[11] = No() ? args[1] / (Level() - 2) : 9;
}

fn Grow(inout bound: i32) -> i32 { bound = 3; return 0; }
