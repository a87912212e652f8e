// GLSL ES gives its bit searches and counts a low precision, which must not reach what is computed from them.
// input: 0u 0xFFFFFFFFu
// output: 0xFFFFFFFDu 0xFFFFFFFDu 0x20000000u   -1048576 -1048576 33554432   0xFFFFFFFDu 29u

struct Outputs { unsigned: array[u32, 3], signed: array[i32, 3], pair: uvec2 }
external
{
    [binding(0)] args: storage[uvec2, readonly],
    [binding(1)] res: storage[Outputs],
}

[entry(comp), workgroup(1)]
fn main()
{
    res.unsigned[0] = first_leading_bit(args.x) ^ 2;
    res.unsigned[1] = first_trailing_bit(args.x) ^ 2;
    res.unsigned[2] = count_ones(args.y) << 24;
    res.signed[0] = first_leading_bit(i32(args.x)) << 20;
    res.signed[1] = first_trailing_bit(i32(args.x)) << 20;
    res.signed[2] = count_ones(i32(args.y)) << 20;
    res.pair = first_leading_bit(args) ^ 2;
}
