// An atomic or a part of a `shared` variable is passed by reference, and its indices are read at the call.
// input: 1
// output: 0u 5u 0u 7u 9u 3u

struct Outputs { counts: array[atomic[u32], 3], words: array[u32, 3] }

external { [binding(0)] args: storage[i32, readonly], [binding(1)] res: storage[Outputs] }

shared tally: atomic[u32];
shared rows: array[uvec2, 3];
let at: i32;

fn Bump(counter: atomic[u32], by: u32 = 1) { at += 1; counter.Add(by); }
fn Set(cell: shared[u32], x: u32) { at += 1; cell = x; }
fn Swap(row: shared[uvec2]) { at += 1; row = row.yx; }

[entry(comp), workgroup(1)]
fn main()
{
    tally.Store(0);
    at = args;
    Bump(res.counts[at], 5);
    Bump(by: 2, counter: tally);
    Bump(tally);
    at = args;
    Set(rows[at].x, 9);
    Set(rows[1][args], 7);
    at = args;
    Swap(rows[at]);
    res.words = array(rows[1].x, rows[1].y, tally.Load());
}
