// A constant table may hold matrices, bare or in structs, though a Metal library cannot construct one outside functions.
// input: 1
// output: 7.0 12.0
struct Face { turn: mat2, weight: f32 }
const Turns = array(mat2(1, 2, 3, 4), mat2(5, 6, 7, 8));
const Faces = array(Face(mat2(1), 1), Face(mat2(3), 4));
external { args: storage[i32, readonly], res: storage[vec2] }

fn Weighted(i: i32) -> f32 { return Faces[i].turn[i].y * Faces[i].weight; }

[entry(comp), workgroup(1)]
fn Main() { res = vec2(Turns[args][1].x, Weighted(args)); }
