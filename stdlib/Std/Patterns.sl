/// The noises of `Std.Noise` under one name each, for the plane and for space. It passes on `Basis`, `Value`,
/// `Gradient` and `Simplex`, for `Fbm`.
module Std.Patterns;

import Std.Noise;

[export]
import Basis, Gradient, Simplex, Value from Std.Noise;

/// `Noise.Value2D`: random heights, blended.
[export]
fn ValueNoise(p: vec2) -> f32
{
    return Noise.Value2D(p);
}

/// `Noise.Value3D`: the same, in space.
[export]
fn ValueNoise(p: vec3) -> f32
{
    return Noise.Value3D(p);
}

/// `Noise.Gradient2D`: Perlin's noise.
[export]
fn GradientNoise(p: vec2) -> f32
{
    return Noise.Gradient2D(p);
}

/// `Noise.Gradient3D`: the same, in space.
[export]
fn GradientNoise(p: vec3) -> f32
{
    return Noise.Gradient3D(p);
}

/// `Noise.Simplex2D`: gradient noise on triangles.
[export]
fn SimplexNoise(p: vec2) -> f32
{
    return Noise.Simplex2D(p);
}

/// `Noise.Simplex3D`: the same, in space.
[export]
fn SimplexNoise(p: vec3) -> f32
{
    return Noise.Simplex3D(p);
}

/// `Noise.Worley2D`: the distances to the two nearest of scattered points.
[export]
fn WorleyNoise(p: vec2) -> vec2
{
    return Noise.Worley2D(p);
}

/// `Noise.Worley3D`: the same, in space.
[export]
fn WorleyNoise(p: vec3) -> vec2
{
    return Noise.Worley3D(p);
}

/// `Noise.Fbm2D`: octaves of a noise, as in `Fbm[Simplex](p, octaves: 3)`.
[export]
fn Fbm[B: Basis](p: vec2, octaves: u32 = 5, gain: f32 = 0.5) -> f32
{
    return Noise.Fbm2D[B](p, octaves, gain);
}

/// `Noise.Fbm3D`: the same, in space.
[export]
fn Fbm[B: Basis](p: vec3, octaves: u32 = 5, gain: f32 = 0.5) -> f32
{
    return Noise.Fbm3D[B](p, octaves, gain);
}

[test]
fn ThePointChoosesTheDimension()
{
    let flat = vec2(1.3, -2.6);
    let solid = vec3(1.3, -2.6, 4.85);
    assert_near(vec2(ValueNoise(flat), ValueNoise(solid)), vec2(0.556594, 0.418742), 1e-4);
    assert_near(vec2(GradientNoise(flat), GradientNoise(solid)), vec2(0.76079, 0.011215), 1e-4);
    assert_near(vec2(SimplexNoise(flat), SimplexNoise(solid)), vec2(-0.228459, 0.080902), 1e-4);
    assert_near(vec4(WorleyNoise(flat), WorleyNoise(solid)), vec4(0.396259, 0.627486, 0.704942, 0.861624), 1e-4);
    assert_near(Fbm[Simplex](flat, octaves: 3), 0.06212, 1e-4);
    assert_near(Fbm[Gradient](solid, 3, 0.4), 0.003139, 1e-4);
}
