// Arithmetic on specialisation constants wraps, and rounds ties to even, as any other does.
// input: 0
// output: 1u 0u 2147483647 0.0
[constant_id(0)] option Most: u32 = 0xFFFFFFFF;
[constant_id(1)] option One: i32 = 1;
[constant_id(2)] option Half: f32 = 0.5;
struct Outputs { square: u32, isLarge: u32, below: i32, rounded: f32 }
external { args: storage[i32, readonly], res: storage[Outputs] }

[entry(comp), workgroup(1)]
fn Main()
{
    res = Outputs(Most * Most % 3, u32(-Most > 1), i32.Min - One, round(Half));
}
