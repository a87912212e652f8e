// Mesa's GLSL compiler crashes on `clamp`, and on `min` of `max`, of 64-bit integers with constant bounds.
// input: 1u 50u 200u
// output: 2u 50u 90u 90u 2u 7u

external
{
    [set(0), binding(0)] given: storage[array[u32, 3], readonly],
    [set(0), binding(1)] result: storage[array[u32, 6]],
}

[entry(comp), workgroup(1)]
fn Main()
{
    result[0] = u32(clamp(u64(given[0]), 2, 90));
    result[1] = u32(clamp(i64(given[1]), 2, 90));
    result[2] = u32(min(max(u64(given[2]), 2), 90));
    let both = clamp(vec2[i64](i64(given[2]), -i64(given[1])), vec2[i64](2), vec2[i64](90));
    result[3] = u32(both.x);
    result[4] = u32(both.y);
    result[5] = u32(-max(min(-i64(given[1]), -2), -7));
}
