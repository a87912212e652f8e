// A discarded pixel has made the stores before its `discard`, though a later one has the same address.
// input: 0
// output: 1 1 2 2
// pixel 0 0: 0 0 0 0
// pixel 2 0: 1 1 1 1
external { args: storage[i32, readonly], res: storage[array[i32, 4]] }

[entry(vert)]
fn Vertex([builtin(vertex_index)] i: i32) -> vec4 { return vec4(f32((i & 1) * 4 - 1), f32((i >> 1) * 4 - 1), 0, 1); }

[entry(frag)]
fn Fragment([builtin(frag_coord)] at: vec4) -> vec4
{
    let column = i32(at.x);
    if (at.y > 1)
        return vec4(0);
    res[column] = 1;
    if (column < 2)
        discard;
    res[column] = 2;
    return vec4(1);
}
