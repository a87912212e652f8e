// Offsets hold in nested structs and their arrays, in any order, and over long gaps.
// input-kind: uniform
// input: 1 _ _ _  _ _ _ _  _ _ _ _  _ _ _ _  _ _ _ _  _ 2 3 _  _ 5 4 _  _ 7 6 _  8 9 10 11
// output: 1 2 3 4 5 6 7 8 9 10 11
struct Swapped { [offset(8)] second: i32, [offset(4)] first: i32 }
struct Inputs
{
    [offset(128)] last: ivec3,
    after: i32,
    [offset(0)] head: i32,
    [offset(84)] far: i32,
    next: i32,
    pairs: array[Swapped, 2],
}
struct Outputs { values: array[i32, 11] }
external { args: uniform[Inputs], res: storage[Outputs] }

[entry(comp), workgroup(1)]
fn Main()
{
    let copy = args;
    let pair = args.pairs[args.head];
    res.values = array(
        args.head, args.far, copy.next, copy.pairs[0].second, args.pairs[0].first, pair.second, pair.first,
        args.last.x, copy.last.y, args.last.z, args.after,
    );
}
