// Under NZSL 1.1 literals keep their bits in arrays of `u32` and of vectors too, and in constants.
// input: 0
// output: 0xFFFFFFFFu 0x80000000u 0xCAFEF00Du
[nzsl_version("1.1")] module;

[layout(std430)] struct Inputs { zero: i32 }
[layout(std430)] struct Outputs { a: u32, b: i32, c: i32 }
external { [binding(0)] args: storage[Inputs, readonly], [binding(1)] res: storage[Outputs] }
const Signs = array[i32, 2](1 << 31, 7);

[entry(comp), workgroup(1)]
fn Main()
{
    res.a = array[u32](-1, 2)[args.zero];
    res.b = Signs[args.zero];
    res.c = array[vec2[i32]](vec2(1, 0xCAFEF00D))[args.zero].y;
}
