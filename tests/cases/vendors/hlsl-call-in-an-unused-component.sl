// Every argument of a vector or matrix is evaluated, though only another component is used.
// input: 7
// output: 7 7 2
external { args: storage[i32, readonly], res: storage[array[i32, 3]] }
let calls = 0;
fn Counted() -> i32 { calls += 1; return 0; }

[entry(comp), workgroup(1)]
fn Main()
{
    let x = args;
    res[0] = ivec2(x, Counted()).x;
    res[1] = i32(mat2(vec2(f32(x)), vec2(f32(Counted())))[0].x);
    res[2] = calls;
}
