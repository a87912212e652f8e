// A swizzle of an integer texel may be indexed at run time.
external { texels: texture2D[i32, readonly, rgba32i], args: uniform[ivec2] }

[entry(frag)]
fn Main([builtin(frag_coord)] at: vec4) -> i32
{
    let picked = texels.Read(ivec2(1)).zxz[i32(at.x) % 3];
    let result = 0;
    switch (args.x) { case 1, 3: { result = picked; } default: { } }
    return result;
}
