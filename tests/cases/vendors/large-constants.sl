// Constants that are too large to spell at each use keep their values.
// input: 1u 129u
// output: 3.0 2.0 7.0 258.0
// may-refuse: glsl-es

struct S0 { x: f32 = 2 }
struct S1 { a: S0, b: S0 }
struct S2 { a: S1, b: S1 }
struct S3 { a: S2, b: S2 }
struct S4 { a: S3, b: S3 }
struct S5 { a: S4, b: S4 }
struct S6 { a: S5, b: S5 }
struct S7 { a: S6, b: S6 }
struct S8 { a: S7, b: S7 }

fn Evens() -> array[f32, 130]
{
    let result: array[f32, 130];
    for i in 0 -> 130 { result[i] = f32(2 * i); }
    return result;
}

const Table = Evens();

external
{
    [set(0), binding(0)] given: storage[array[u32, 2], readonly],
    [set(0), binding(1)] result: storage[array[f32, 4]],
}

let outer: S8;

fn At(table: array[f32, 130], index: u32) -> f32 { return table[index]; }

[entry(comp), workgroup(1)]
fn Main()
{
    let inner: S8;
    inner.a.b.a.b.a.b.a.b.x += f32(given[0]);
    result[0] = inner.a.b.a.b.a.b.a.b.x;
    result[1] = outer.b.b.b.b.b.b.b.a.x;
    let copy = Table;
    copy[given[0]] += 5;
    result[2] = copy[1];
    result[3] = At(Table, given[1]);
}
