// `&`, `|` and `^` on `bool`s evaluate both sides, and `select` takes scalars for a vector condition.
// input: 1
// output: 0 1 1 3   0 1 0 0   1 1 1 0   1 0 1 0   7 9 7 9   1

external { [binding(0)] args: storage[i32, readonly], [binding(1)] res: storage[array[i32, 21]] }

let calls: i32;
fn Count() -> bool { calls += 1; return calls > 2; }
fn Put(at: i32, v: ivec4) { for i in 0 -> 4 res[at + i] = v[i]; }

[entry(comp), workgroup(1)]
fn main()
{
    let yes = args == 1;
    Put(0, ivec4(!yes & Count(), yes | Count(), !yes ^ Count(), calls));
    let a = bvec4(yes, yes, false, false);
    let b = bvec4(false, yes, yes, false);
    Put(4, ivec4(a & b));
    Put(8, ivec4(a | b));
    Put(12, ivec4(a ^ b));
    Put(16, select(a ^ b, 7, 8 + args));
    yes &= a.x;
    yes ^= all(b | true) & b.x;
    res[20] = i32(yes);
}
