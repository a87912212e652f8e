// The literal of `1 << i` has the type that its context asks for, and that of the count where nothing asks.
// input: 0xFFFFFFFFu 31 4u
// output: 0x80000000u 0x7FFFFFFFu 0x7FFFFFFFu 8u 1u 1u   16 -1 17 -2

struct Inputs { mask: u32, i: i32, u: u32 }
struct Outputs { u: array[u32, 6], i: array[i32, 4] }

external
{
    [binding(0)] args: storage[Inputs, readonly],
    [binding(1)] res: storage[Outputs],
}

const Three = 3;

[entry(comp), workgroup(1)]
fn main()
{
    res.u[0] = args.mask & (1 << args.i);
    res.u[1] = (1 << args.i) - 1;
    res.u[2] = ~(1 << args.i) & args.mask;
    res.u[3] = 1 << Three;
    res.u[4] = (1 << args.i) >> args.i;
    res.u[5] = 0x80000000 >> args.i;

    res.i[0] = 1 << args.u;
    let signed = (1 << args.i) >> args.i;
    res.i[1] = signed;
    res.i[2] = (1 << args.u) | (1 << (args.i - 31));
    res.i[3] = -32 >> args.u;
}
