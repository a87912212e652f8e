// NaNs of `f64` keep all of their payload, when folded and as constants.
// input: 0
// output: 1u 0x7FF00000u 0x12345678u 0xFFF80001u 1u 0x7FF00000u 0x7F800001u 0xFFC00002u
struct Outputs { folded: uvec2, quiet: f64, signalling: f64, floats: uvec2 }
external { args: storage[dyn_array[u32], readonly], res: storage[Outputs] }

[entry(comp), workgroup(1)]
fn Main()
{
    res.folded = unpack_double2x32(bitcast[f64](uvec2(1, 0x7FF00000u)));
    res.quiet = bitcast[f64](uvec2(0x12345678u, 0xFFF80001u));
    res.signalling = pack_double2x32(uvec2(1, 0x7FF00000u));
    res.floats = bitcast[uvec2](bitcast[vec2](bitcast[f64](uvec2(0x7F800001u, 0xFFC00002u))));
}
