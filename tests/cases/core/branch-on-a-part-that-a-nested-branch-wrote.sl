// What an arm writes after a branch within it counts, where the linker looks for branches that are never taken.
// input: 3.0
// output: 1.0 1.0

external { [binding(0)] args: storage[f32, readonly], [binding(1)] res: storage[array[f32, 2]] }

fn Alpha(x: f32) -> vec4
{
    let c = vec4(1);
    if (x > 0) { let k = x > 2 ? 0.25 : 0.5; c.a = k; }
    return c;
}

fn Cut(x: f32) -> bool
{
    let r = false;
    if (x > 0) { if (x > 5) x = 5; r = x > 1; }
    return r;
}

[entry(comp), workgroup(1)]
fn main()
{
    let _unused = Alpha(args);
    let c = Alpha(args);
    if (c.a < 0.4) res[0] = 1;
    if (Cut(args)) res[1] = 1;
}
