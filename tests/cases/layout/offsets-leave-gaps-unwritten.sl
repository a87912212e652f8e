// A whole struct is stored around the bytes that its offsets skip, and a `dyn_array` starts at its offset.
// input: 1 _ _ _  _ _ _ _  _ _ _ _  _ _ _ _  4 5 6
// output: 0 7 0 8  0 9 0 10  0 0 0 0  0 0 0 0  0 0 0 0  0 0 0 0  3u 6
struct Sparse { [offset(4)] a: i32, [offset(12)] b: i32 }
struct Inputs { one: i32, [offset(64)] rest: dyn_array[i32] }
struct Outputs { items: array[Sparse, 2], [offset(96)] count: u32, last: i32 }
external { args: storage[Inputs, readonly], res: storage[Outputs] }

[entry(comp), workgroup(1)]
fn Main()
{
    res = Outputs(array(Sparse(7, 8), Sparse(1, 1)), args.rest.Size(), args.rest[2]);
    res.items[args.one] = Sparse(9, 10);
}
