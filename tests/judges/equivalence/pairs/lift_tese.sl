struct Control { world: vec3, [patch] lift: f32 }

[entry(tess_eval), domain(triangles), spacing(fractional_odd), winding(cw)]
fn main(points: array[Control, 3], [builtin(tess_coord)] at: vec3) -> vec4
{
    return vec4(mat3(points[0].world, points[1].world, points[2].world) * at, points[0].lift);
}
