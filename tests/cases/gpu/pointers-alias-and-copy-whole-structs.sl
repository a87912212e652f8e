// A write shows through every other pointer, and a struct with a `bool` and a matrix by rows is copied whole.
// lacks: Int64
// input: @16 -1 0u
// input: 1.0 2.0 3.0 4.0   5u 6.0 7.0 _
// input: 0.0 0.0 0.0 0.0   0u 0.0 0.0 _
// output: 1.0 9.0   2.0 4.0   9.0 2.0 3.0 8.0   1u 0u 7.0 14.0

struct Item { [row_major] m: mat2, flag: bool, tail: array[f32, 2] }
struct Inputs { items: ptr[Item], back: i32 }
struct Outputs
{
    before: f32, after: f32, column: vec2, stored: array[f32, 4],
    flag: u32, cleared: u32, tail: f32, twice: f32,
}

external
{
    [binding(0)] args: storage[Inputs, readonly],
    [binding(1)] res: storage[Outputs],
}

fn Double(inout x: f32) { x *= 2; }

[entry(comp), workgroup(1)]
fn main()
{
    let second = args.items + 1;
    let reals = ptr[f32, readonly](args.items);
    res.before = reals[0];
    second[args.back].m[0].x = 9;
    res.after = reals[0];

    let item = second[args.back];
    res.column = item.m[1];
    second[0] = item;
    second.m[-args.back] = vec2(2, 8);
    for i in 0 -> 4
        res.stored[i] = reals[8 + i];
    res.flag = ptr[u32](second)[4];
    second.flag = !second.flag;
    res.cleared = ptr[u32](second)[4];
    res.tail = reals[14];
    Double(inout second.tail[1]);
    res.twice = reals[14];
}
