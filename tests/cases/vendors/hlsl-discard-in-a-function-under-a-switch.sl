// A function that a case calls may discard, and return a value otherwise.
// input: 1
// pixel 0 0: 0 0 0 0
// pixel 1 0: 3 3 3 3
external { args: storage[i32, readonly] }
fn Shade(x: f32) -> vec4 { if (x < 1) discard; return vec4(x * 2); }

[entry(vert)]
fn Vertex([builtin(vertex_index)] i: i32) -> vec4 { return vec4(f32((i & 1) * 4 - 1), f32((i >> 1) * 4 - 1), 0, 1); }

[entry(frag)]
fn Fragment([builtin(frag_coord)] at: vec4) -> vec4
{
    let colour = vec4(1);
    switch (args)
    {
        case 1, 3: { colour = Shade(at.x); }
        default: { }
    }
    return colour;
}
