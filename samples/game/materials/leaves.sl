// Cards that are seen from both sides, and cut out by their texture in every pass.
import * from Game.Passes;

option Surface = Leaves;

struct Leaves { albedo: sampler2D }
external { [set(1)] leaves: block[Leaves] }

impl Material for Leaves
{
    const IsTwoSided = true;
    const AlphaCutoff = 0.5;
    fn Describe(point: Point) -> Look
    {
        let texel = leaves.albedo.Sample(point.uv);
        return Look(albedo: texel.rgb, alpha: texel.a);
    }
}
