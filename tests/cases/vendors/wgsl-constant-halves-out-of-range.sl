// Constant arguments that WGSL forbids of halves compile. The edges of the last `smoothstep` are equal once rounded.
external { res: storage[dyn_array[f32]] }

[entry(comp), workgroup(1)]
fn Main()
{
    let h = f16(res[0]);
    let v = vec2[f16](h);
    v = ldexp(v, ivec2(0, 17)) + clamp(v, vec2[f16](0, 2), vec2[f16](1)) + smoothstep(2, 2, v);
    h = ldexp(h, 17) + clamp(h, 1, 0) + smoothstep(1, 1.0001, h);
    res[0] = f32(h + v.x + v.y);
}
