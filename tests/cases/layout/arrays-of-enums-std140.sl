// An array of enums is padded like one of `u32`, and is copied whole.
// input-kind: uniform
// input: 4u _ _ _ 5u _ _ _
// output: 5u 4u 1

enum Kind { A, B = 4, C }
struct Outputs { kinds: array[Kind, 2], isLast: bool }
external
{
    [binding(0)] args: uniform[array[Kind, 2]],
    [binding(1)] res: storage[Outputs],
}

[entry(comp), workgroup(1)]
fn main()
{
    let kinds = args;
    res = Outputs(array(kinds[1], kinds[0]), kinds[1] == Kind.C);
}
