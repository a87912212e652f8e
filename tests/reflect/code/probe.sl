// Every way in which the bindings hold a value, on both sides of a derivation and of `[host]` functions.

enum Kind { Point, Spot = 4 }
struct Nothing { }
struct Light { color: vec3, is_on: bool, kind: Kind }

struct Mixed
{
    weights: array[f32, 3],
    lights: array[Light, 2],
    [row_major] turns: array[mat2x3, 2],
    normals: mat3,
    half: vec2[f16],
    wide: i64,
    nothing: Nothing,
    tiny: i8,
}

fn Changed(mixed: Mixed) -> Mixed
{
    mixed.weights[2] += model[3].y;
    mixed.lights[0].is_on = !mixed.lights[1].is_on;
    mixed.lights[1].kind = Kind.Spot;
    mixed.turns[0][1] = mixed.turns[1] * vec2(1, 10);
    mixed.normals = transpose(mixed.normals);
    mixed.half = mixed.half.yx / 3;
    mixed.wide *= i64(1) << 40;
    mixed.tiny += 127;
    return mixed;
}

external
{
    model: uniform[mat4],
    changed: push_constant[Mixed] = Changed(given),
    given: uniform[Mixed],
    corner: uniform[vec4] = model[3] * 2,
}

struct Options { plane: vec4, light: Light }

/// Whether a sphere reaches past a plane.
[host] fn IsVisible(plane: vec4, centre: vec3, radius: f32) -> bool { return dot(plane.xyz, centre) + plane.w > -radius; }
[host] fn Axis() -> vec3 { return vec3(0, 1, 0); }
[host] fn Flip(m: mat2x3) -> mat3x2 { return transpose(m); }
[host] fn Next(kind: Kind, _nothing: Nothing) -> Kind { return kind == Kind.Point ? Kind.Spot : Kind.Point; }
[host] fn Dim(light: Light, by: f16) -> Options { return Options(vec4(light.color * f32(by), 1), light); }
[host] fn Split(x: f32, out whole: i32, inout sum: vec2) -> f32 { whole = i32(x); sum += x; return fract(x); }
[host] fn Twice(x: i32) -> i32 { return x * 2; }
[host] fn Twice(v: vec2) -> vec2 { return v * 2; }

[export] const MaxBones = 64;
[export] const Least = i32.Min;
[export] const Far = f32.Infinity;
[export] const IsFast = true;
[export] const Usual = Kind.Spot;
[export] const Up = vec3(0, 0.1, -1);
[export] const ModelBinding = 77;
[host] const Sample = Mixed(weights: array[f32](1, 2, 3), turns: array[mat2x3](mat2x3(1, 2, 3, 4, 5, 6), mat2x3(0)),
    half: vec2[f16](0.5), lights: array[Light](Light(), Light(vec3(1), true, Kind.Spot)));
const Hidden = 1;

[entry(frag)] fn Main() -> vec4 { return corner * changed.weights[Hidden]; }
