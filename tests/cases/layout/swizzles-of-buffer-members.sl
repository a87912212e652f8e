// A swizzle of a vector in a buffer names the same components whether it is read, updated or passed as `inout`.
// input: 1u 2u 3u 4u
// output: 6 2 3 12   2 12 3 6   3 2

external
{
    [binding(0)] args: storage[uvec4, readonly],
    [binding(1)] res: storage[Outputs],
}
struct Outputs { updated: uvec4, passed: uvec4, read: uvec2 }

fn Scale(inout v: uvec4) { v *= uvec4(6, 1, 2, 1); v.w += 2; }

[entry(comp), workgroup(1)]
fn main()
{
    res.updated = args;
    res.updated.zwyx.yw += uvec2(8, 5);
    res.passed = args;
    Scale(inout res.passed.yzxw);
    res.read = args.zy;
}
