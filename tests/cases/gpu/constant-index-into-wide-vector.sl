// Mesa gives 0 for a constant index into a vector of 64-bit integers that it has folded.
// output: 2u 3u

external { [set(0), binding(1)] result: storage[array[u32, 2]] }

fn Second(x: vec4[i64]) -> i64 { return x[1]; }
fn Same(x: vec4[u64]) -> vec4[u64] { return x; }

[entry(comp), workgroup(1)]
fn Main()
{
    let signed = vec4[i64](1, 2, 3, 4);
    let unsigned = vec4[u64](1, 2, 3, 4);
    result[0] = u32(Second(signed));
    result[1] = u32(Same(unsigned)[2]);
}
