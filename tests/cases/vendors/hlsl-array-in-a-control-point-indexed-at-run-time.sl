// FXC would index the inputs of a tessellation stage in the place of an array that holds only them, and refuse that.

struct Corner { [builtin(position)] position: vec4, list: array[f32, 2] }
struct Control
{
    list: array[f32, 2],
    [builtin(tess_level_outer)] outer: array[f32, 4],
    [builtin(tess_level_inner)] inner: array[f32, 2],
}

[entry(vert)]
fn Vertex(at: vec4) -> Corner { return Corner(at, array(at.x, at.y)); }

[entry(tess_control), output_vertices(4)]
fn Hull(corners: array[Corner, 4], [builtin(invocation_index)] index: u32) -> Control
{
    let level = corners[0].list[i32(corners[0].position.x)];
    return Control(array(level, corners[index].list[1]), array(level, level, level, level), array(level, level));
}

[entry(tess_eval), domain(quads), spacing(fractional_odd), winding(ccw)]
fn Domain(points: array[Control, 4], [builtin(tess_coord)] at: vec3) -> vec4 { return vec4(points[0].list[i32(at.x)]); }

[entry(frag)]
fn Fragment() -> vec4 { return vec4(1); }
