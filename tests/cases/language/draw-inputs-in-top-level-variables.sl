// A top-level `let` has an input's value only from the assignment on, and only until the next.
// pixel 1 1: 7.0 2.0 12.0 5.0

struct Varyings { [builtin(position)] position: vec4, [interp(flat)] numbers: vec4 }

let steady: vec4;
let changed: f32;
let late: f32 = 7;
let original: f32;

fn Change() { changed += 10; }
fn Late() -> f32 { return late; }
fn Sum() -> f32 { return steady.y + steady[i32(steady.y)]; }

[entry(vert)]
fn Vertex([builtin(vertex_index)] index: i32) -> Varyings
{
    return Varyings(vec4(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1), vec4(1, 2, 3, 4));
}

[entry(frag)]
fn Fragment(input: Varyings) -> vec4
{
    steady = input.numbers;
    changed = input.numbers[1];
    original = changed;
    let early = Late();
    late = input.numbers.x;
    input.numbers.y = 9;
    Change();
    return vec4(early * Late(), original, changed, Sum());
}
