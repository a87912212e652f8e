// A function that writes to its parameter may be called in an argument of itself.
// input: 1.0 2.0 3.0 _
// output: 3.0 4.0 5.0 _
external { args: storage[vec3, readonly], res: storage[vec3] }
fn Bump(inout x: vec3) -> vec3 { x += 1; return x; }
fn Next(out count: i32, v: vec3) -> vec3 { count = 1; return Bump(inout v); }

[entry(comp), workgroup(1)]
fn Main()
{
    let inner = 0;
    let outer = 0;
    res = Next(out outer, Next(out inner, args)) * f32(inner * outer);
}
