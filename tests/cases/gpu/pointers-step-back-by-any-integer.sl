// `p - i` undoes `p + i`, also where `-i` does not fit the type of `i`.
// input: @32   2 3u 0xFFFFFFFFu -2147483648   10u 11u 12u 13u
// output: 11u 10u 11u 12u 13u 1u 1u 1u
// lacks: Int64

struct Inputs { third: ptr[u32], two: i32, three: u32, most: u32, least: i32 }

external { [binding(0)] args: storage[Inputs, readonly], [binding(1)] res: storage[array[u32, 8]] }

[entry(comp), workgroup(1)]
fn main()
{
    let last = args.third + 1;
    res[0] = (last - args.two)[0];
    res[1] = (last - args.three)[0];
    res[2] = (last - u8(args.two))[0];
    last -= 1;
    res[3] = last[0];
    res[4] = (last - -1)[0];
    res[5] = u32(last + args.most - args.most == last);
    res[6] = u32(last + args.least - args.least == last);
    res[7] = u32(last + 0x80000001u - 0x80000001u == last);
}
