// A run-time index into an array of vertices is evaluated once, whether a field, a struct or a whole vertex is read.
// pixel 1 1: 321.0 62.0 33.0 5.0

struct Pair { low: f32, high: vec2 }
struct Corner { [builtin(position)] position: vec4, number: f32, pair: Pair, list: array[f32, 2] }
struct Varyings { [builtin(position)] position: vec4, [interp(flat)] found: vec4 }

[entry(vert)]
fn Vertex([builtin(vertex_index)] index: i32) -> Corner
{
    let n = f32(index + 1);
    let position = vec4(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1);
    return Corner(position, n, Pair(n, vec2(10 * n, 20 * n)), array(n, 10 * n));
}

fn Next(inout count: i32) -> i32 { count += 1; return (count - 1) % 3; }
fn Sum(pair: Pair) -> f32 { return pair.low + pair.high.x; }

[entry(geom), input(triangles), output(triangle_strip), max_vertices(3)]
fn Gather(corners: array[Corner, 3], strip: stream[Varyings])
{
    let count = i32(corners[0].number) - 1;
    let found: vec4;
    found.x = corners[Next(inout count)].number + corners[Next(inout count)].pair.high.yx.y;
    found.x += 10 * corners[count].pair.high[Next(inout count) - 2];
    found.y = corners[count - 1].pair.high.y + corners[Next(inout count) + 1].list[0];
    found.z = Sum(corners[Next(inout count) + 1].pair);
    found.w = f32(count);
    for i in 0 -> 3
    {
        let corner = corners[i];
        strip.Emit(Varyings(corner.position, found));
    }
}

[entry(frag)]
fn Fragment(input: Varyings) -> vec4 { return input.found; }
