// `%`, `>>`, `!=` and literal arguments of intrinsics give the same folded as they do at run time.
// input: -7 3 64 2   -7.5 2.0 nan
// output: 2 2 2 16 16   1 1 1   1u 2u 4000000000u   0.5 0.5

struct Inputs { i: array[i32, 4], f: array[f32, 3] }
struct Outputs { i: array[i32, 8], u: array[u32, 3], f: array[f32, 2] }

external { args: storage[Inputs, readonly], res: storage[Outputs] }

[entry(comp), workgroup(1)]
fn Main()
{
    res.i[0] = -7 % 3;
    res.i[1] = i32(-7) % i32(3);
    res.i[2] = args.i[0] % args.i[1];
    res.i[3] = 64 >> 2;
    res.i[4] = args.i[2] >> args.i[3];
    res.i[5] = i32(f32.NaN != f32.NaN);
    res.i[6] = i32(args.f[2] != args.f[2]);
    if (1 == 1)
        res.i[7] = 1;
    res.u[0] = min(1, 2);
    res.u[1] = select(args.i[0] > 0, 1, 2);
    res.u[2] = args.i[0] < 0 ? 4000000000 : 2;
    res.f[0] = -7.5 % 2.0;
    res.f[1] = args.f[0] % args.f[1];
}
