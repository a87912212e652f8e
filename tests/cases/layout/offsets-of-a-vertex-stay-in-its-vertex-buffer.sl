// A struct with a `format` field describes a vertex, so a buffer ignores its offsets, though `cond` removes that field.
// input: 1 2 3 4
// output: 2 4
option Tinted: bool = false;
struct Vertex { [format(sint16)] id: i32, [offset(2), format(sint16)] group: i32 }
struct Plain { id: i32, [offset(0)] same: i32, [cond(Tinted), format(unorm8x4)] tint: vec4 }
struct Inputs { vertex: Vertex, plain: Plain }
external { args: storage[Inputs, readonly], res: storage[ivec2] }

[entry(comp), workgroup(1)]
fn Main() { res = ivec2(args.vertex.group, args.plain.same); }
