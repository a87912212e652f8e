// A signalling NaN that is stored as a constant is not made quiet.
// input: 0
// output: 0x7F800001u 0xFFA00000u 0x7F800001u 0xFF800002u
struct Outputs { one: f32, other: f32, pair: vec2 }
external { args: storage[dyn_array[u32], readonly], res: storage[Outputs] }

[entry(comp), workgroup(1)]
fn Main()
{
    res.one = bitcast[f32](0x7F800001u);
    res.other = bitcast[f32](0xFFA00000u);
    res.pair = bitcast[vec2](uvec2(0x7F800001u, 0xFF800002u));
}
