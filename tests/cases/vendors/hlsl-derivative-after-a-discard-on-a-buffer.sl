// A derivative may follow a `discard` that comes after an atomic operation, or depends on a writable buffer.
// input: 0
// output: _ 0
// pixel 0 0: 0 0 0 0
// pixel 1 0: 3 3 3 3
struct Outputs { pixels: atomic[u32], hides: i32 }
external { args: storage[i32, readonly], res: storage[Outputs] }

[entry(vert)]
fn Vertex([builtin(vertex_index)] i: i32) -> vec4 { return vec4(f32((i & 1) * 4 - 1), f32((i >> 1) * 4 - 1), 0, 1); }

[entry(frag)]
fn Fragment([builtin(frag_coord)] at: vec4) -> vec4
{
    res.pixels.Add(1);
    if (at.x < 1 || res.hides != 0)
        discard;
    return vec4(ddx(at.x * 3));
}
