// The least `i32` wraps in each component of a quotient, over a constant -1, and in `abs`.
// input: -2147483648 -1 7 2
// output: -2147483648 -7 0 1 -2147483648 -2147483648 1 -1073741824
external { args: storage[ivec4, readonly], res: storage[array[ivec2, 4]] }

[entry(comp), workgroup(1)]
fn Main()
{
    res[0] = args.xz / args.y;
    res[1] = args.xz % args.yw;
    res[2] = ivec2(args.x / -1, abs(args.x));
    res[3] = ivec2(abs(args.xy).y, args.x / args.w);
}
