// Copies every number of its buffers, in order, to `seen`. The programs beside it fill those buffers.

enum Kind { Point, Spot = 4, Sun }

struct Light { color: vec3 = vec3(1, 0.5, 0.25), kind: Kind = Kind.Spot, range: f32 = 10.0 }

struct Mixed
{
    on: bool = true,
    at: vec3,
    count: i32 = -7,
    weights: array[f32, 3] = array(0.1, 0.0, 0.3),
    turn: mat2 = mat2(1, 2, 3, 4),
    frame: mat3 = mat3(2),
    lights: array[Light, 2],
    key: Light = Light(color: vec3(0, 6, 0), kind: Kind.Point),
    grid: array[array[vec2, 2], 3],
    tiny: f16 = 1.5,
    wide: f64 = f64.Infinity,
}

[layout(scalar)]
struct Tight { first: u32 = 9, mixed: Mixed }

struct List { total: f64, count: u32, items: dyn_array[f32] }

external
{
    a: uniform[Mixed],
    b: storage[Mixed, readonly],
    c: storage[Tight, readonly],
    list: storage[List, readonly],
    lights: storage[dyn_array[Light], readonly],
    [set(1), binding(3)] bare: uniform[array[vec3, 2]],
    [set(1), binding(5)] seen: storage[dyn_array[f32]],
}

let next: u32 = 0;

fn Put(x: f32) { seen[next] = x; next += 1; }
fn Put2(v: vec2) { Put(v.x); Put(v.y); }
fn Put3(v: vec3) { Put2(v.xy); Put(v.z); }
fn PutLight(light: Light) { Put3(light.color); Put(f32(u32(light.kind))); Put(light.range); }

fn PutMixed(m: Mixed)
{
    Put(f32(m.on));
    Put3(m.at);
    Put(f32(m.count));
    for weight in m.weights
        Put(weight);
    for i in 0 -> 2
        Put2(m.turn[i]);
    for i in 0 -> 3
        Put3(m.frame[i]);
    for light in m.lights
        PutLight(light);
    PutLight(m.key);
    for row in m.grid
        for cell in row
            Put2(cell);
    Put(f32(m.tiny));
    Put(f32(m.wide));
}

[entry(comp), workgroup(1)]
fn Main()
{
    PutMixed(a);
    PutMixed(b);
    Put(f32(c.first));
    PutMixed(c.mixed);
    Put(f32(list.total));
    Put(f32(list.count));
    Put(list.items[0]);
    Put(list.items[1]);
    PutLight(lights[0]);
    PutLight(lights[1]);
    Put3(bare[0]);
    Put3(bare[1]);
}
