// A case may hold loops and another switch, which call a function that branches on a call's constant result.
// input: 1 _ _ _
// input-kind: uniform
// output: 1076360685u
external { args: uniform[ivec4], res: storage[u32] }
enum Kind { A, B = 4, C }
struct Pair { a: u32, b: i32 = 7 }
struct Point { at: vec2, weight: i32 = 7 }
let trace: u32 = 1;
let kept = Pair();
fn Note(n: u32) { trace = trace * 31 + n; }
fn Noted[T](x: T, n: u32) -> T { Note(n); return x; }
fn Choose() -> Pair { return Noted(true, 15) ? Noted(kept, 1) : Pair(); }
fn NoteFloat(x: f32) { Note(u32(i32(x))); }
fn NoteVector(v: vec2) { NoteFloat(v[0]); NoteFloat(v[1]); }
fn NoteInteger(x: i32) { Note(u32(x)); }
fn NotePoint(p: Point) { NoteVector(p.at); NoteInteger(p.weight); }

[entry(comp), workgroup(1)]
fn Main()
{
    switch (args.x)
    {
        case 1:
        {
            for _i in 0 -> 2
            {
                for _k in 0 -> 3
                    Choose();
                switch (Kind(args.x & 4) == Kind.B ? Kind(args.x & 4) : Kind.A)
                {
                    case Kind.A: { }
                    default: { let point = Point(); Choose(); NotePoint(point); }
                }
            }
        }
        default: { }
    }
    res = trace;
}
