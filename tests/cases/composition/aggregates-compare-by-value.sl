// `==` on matrices, arrays and structs goes by every component: one NaN makes them unequal, and -0 equals 0.
// input: 1.0 nan -0.0 3
// output: 1u 0u 1u 0u 1u 1u 0u 1u

struct Inputs { one: f32, none: f32, zero: f32, n: i32 }
struct Inner { flags: bvec2, m: mat2 }
struct Outer { items: array[Inner, 2], n: i32 }

struct Angle { turns: f32, label: i32 }
impl Angle { [operator("==")] fn Same(self, b: Angle) -> bool { return fract(self.turns) == fract(b.turns); } }

external { [binding(0)] args: storage[Inputs, readonly], [binding(1)] res: storage[array[u32, 8]] }

fn Make(x: f32, n: i32) -> Outer { return Outer(array(Inner(), Inner(bvec2(true, n > 0), mat2(1, 2, 3, x))), n); }

fn Halving(x: f32, label: i32) -> array[Angle, 2] { return array(Angle(x, 1), Angle(x / 2, label)); }

[entry(comp), workgroup(1)]
fn main()
{
    res[0] = u32(Make(args.one, args.n) == Make(1, 3));
    res[1] = u32(Make(args.none, 3) == Make(args.none, 3));
    res[2] = u32(Make(args.none, 3) != Make(args.none, 3));
    res[3] = u32(Make(1, args.n) == Make(1, 4));
    res[4] = u32(mat2(args.zero) == mat2(0));
    res[5] = u32(Halving(args.one, 2) == array(Angle(3, 3), Angle(2.5, 4)));
    res[6] = u32(Halving(args.one, 0) == Halving(0.25, 0));
    res[7] = u32(array(args.n, 1) != array(3, 2));
}
