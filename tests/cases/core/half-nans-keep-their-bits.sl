// NaNs of `f16` keep their bits through a folded `bitcast`, as through one at run time, and as constants.
// input: 0xFE557C01u
// output: 0xFE557C01u 0xFE557C01u 0x7E01FFFFu
struct Outputs { loaded: u32, folded: u32, quiet: vec2[f16] }
external { args: storage[dyn_array[u32], readonly], res: storage[Outputs] }

[entry(comp), workgroup(1)]
fn Main()
{
    res.loaded = bitcast[u32](bitcast[vec2[f16]](args[0]));
    res.folded = bitcast[u32](bitcast[vec2[f16]](0xFE557C01u));
    res.quiet = bitcast[vec2[f16]](0x7E01FFFFu);
}
