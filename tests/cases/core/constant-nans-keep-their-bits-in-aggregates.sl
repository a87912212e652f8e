// NaNs that differ only in sign or payload stay apart in vectors, matrices, arrays, structs and variables.
// input: 1
// output: 0x7FC00001u 0xFFC00002u 0xFFC00002u 0x7FC00001u 0xFFC00002u 0x7FC00001u 0xFFC00002u 0xFFC00001u
// output: 0x7FC00000u 0x7FC00001u 0xFFC00002u
struct Tagged { tag: f32, other: f32 }
struct Outputs { pair: vec2, element: f32, tagged: Tagged, first: f32, second: f32, negated: f32, made: f32, a: f32, b: f32 }
external { args: storage[dyn_array[i32], readonly], res: storage[Outputs] }
const A = bitcast[f32](0x7FC00001u);
const B = bitcast[f32](0xFFC00002u);
struct HasA { x: f32 = A }
struct HasB { x: f32 = B }
let start = A;

[entry(comp), workgroup(1)]
fn Main()
{
    res.pair = vec2(A, B);
    res.element = array(A, B)[args[0]];
    res.tagged = Tagged(A, B);
    res.first = start;
    res.second = array(mat2(A, A, A, A), mat2(A, A, A, B))[args[0]][1].y;
    res.negated = -A;
    res.made = f32.Infinity - f32.Infinity;
    let many: array[HasA, 12];
    let more: array[HasB, 12];
    res.a = many[args[0]].x;
    res.b = more[args[0]].x;
}
