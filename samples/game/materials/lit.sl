// A textured, opaque surface. src/scene.c draws it.
import * from Game.Passes;

option Surface = Lit;

[export]
struct Lit { albedo: sampler2D, tint: vec3 = vec3(1), roughness: f32 = 0.8 }

external { [set(1)] lit: block[Lit] }

impl Material for Lit
{
    fn Describe(point: Point) -> Look
    {
        return Look(albedo: lit.albedo.Sample(point.uv).rgb * lit.tint, roughness: lit.roughness);
    }
}
