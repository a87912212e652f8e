struct Varyings
{
    [builtin(position)] position: vec4,
    [builtin(clip_distance)] clip: array[f32, 1],
    uv: vec2,
    instance: u32,
    unwritten: vec4,
}

external { bones: uniform[array[mat4, 8]] }

[entry(vert)]
fn main(
    position: vec3, warp: mat2, bone: u32, [builtin(instance_index)] i: u32, [builtin(vertex_index)] v: u32
) -> Varyings
{
    return Varyings(bones[bone] * vec4(position, 1), array(position.z + 2), warp * position.xy, i + 10 * v, vec4(0));
}
