// FXC would index the inputs of a geometry stage in the place of an array that holds only them, and refuse that.
// pixel 1 1: 30.0 10.0 1.0 2.0

struct Corner { [builtin(position)] position: vec4, number: f32, list: array[f32, 2] }
struct Varyings { [builtin(position)] position: vec4, [interp(flat)] found: vec4 }

[entry(vert)]
fn Vertex([builtin(vertex_index)] index: i32) -> Corner
{
    let n = f32(index + 1);
    return Corner(vec4(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1), n, array(n, 10 * n));
}

[entry(geom), input(triangles), output(triangle_strip), max_vertices(3)]
fn Gather(corners: array[Corner, 3], strip: stream[Varyings])
{
    let one = i32(corners[0].number);
    let own = array(corners[0].list[1], corners[0].number);
    let found = vec4(corners[one + 1].list[one], corners[0].list[one], own[one], corners[one].number);
    for i in 0 -> 3 { strip.Emit(Varyings(corners[i].position, found)); }
}

[entry(frag)]
fn Fragment(input: Varyings) -> vec4 { return input.found; }
