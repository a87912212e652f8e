/// Smooth random patterns with features about one unit wide. They need no texture, do not repeat, and are the same
/// on every target.
module Std.Noise;

import Smootherstep from Std.Math;
import Hash2D, Hash3D, ToUnit from Std.Random;

/// A random point inside the unit cell. None is its very centre.
fn Jitter2D(cell: vec2) -> vec2
{
    return (vec2((Hash2D(uvec2(ivec2(cell))) >> uvec2(0, 16)) & 0xFFFF) + 0.5) / 65536;
}

fn Jitter3D(cell: vec3) -> vec3
{
    return (vec3((Hash3D(uvec3(ivec3(cell))) >> uvec3(0, 10, 20)) & 0x3FF) + 0.5) / 1024;
}

/// The height, at this offset from a corner, of a plane through the corner that slopes a random way.
fn Slope2D(corner: vec2, offset: vec2) -> f32
{
    return dot(normalize(Jitter2D(corner) - 0.5), offset);
}

fn Slope3D(corner: vec3, offset: vec3) -> f32
{
    return dot(normalize(Jitter3D(corner) - 0.5), offset);
}

fn Corner(index: u32) -> vec3
{
    return vec3((index >> uvec3(0, 1, 2)) & 1);
}

fn Weights[T: Float](corner: T, offset: T) -> T
{
    return abs(1 - corner - Smootherstep(T(0), T(1), offset));
}

/// Value noise, from -1 to 1: random heights at whole coordinates, blended. The cheapest, and the most blocky.
[export]
fn Value2D(p: vec2) -> f32
{
    let sum = 0.0;
    for i in 0u -> 4
    {
        let corner = Corner(i).xy;
        let weights = Weights(corner, p - floor(p));
        sum += weights.x * weights.y * ToUnit(Hash2D(uvec2(ivec2(floor(p) + corner))));
    }
    return sum * 2 - 1;
}

/// `Value2D`, in space.
[export]
fn Value3D(p: vec3) -> f32
{
    let sum = 0.0;
    for i in 0u -> 8
    {
        let corner = Corner(i);
        let weights = Weights(corner, p - floor(p));
        sum += weights.x * weights.y * weights.z * ToUnit(Hash3D(uvec3(ivec3(floor(p) + corner))));
    }
    return sum * 2 - 1;
}

/// Perlin's gradient noise, from -1 to 1, and 0 at whole coordinates.
[export]
fn Gradient2D(p: vec2) -> f32
{
    let offset = p - floor(p);
    let sum = 0.0;
    for i in 0u -> 4
    {
        let corner = Corner(i).xy;
        let weights = Weights(corner, offset);
        sum += weights.x * weights.y * Slope2D(floor(p) + corner, offset - corner);
    }
    // The peak is half a cell's diagonal.
    return sum * (2 / sqrt(2));
}

/// `Gradient2D`, in space.
[export]
fn Gradient3D(p: vec3) -> f32
{
    let offset = p - floor(p);
    let sum = 0.0;
    for i in 0u -> 8
    {
        let corner = Corner(i);
        let weights = Weights(corner, offset);
        sum += weights.x * weights.y * weights.z * Slope3D(floor(p) + corner, offset - corner);
    }
    return sum * (2 / sqrt(3));
}

fn Falloff(squaredDistance: f32) -> f32
{
    let x = max(0.5 - squaredDistance, 0);
    return (x * x) * (x * x);
}

/// Simplex noise, from -1 to 1: gradient noise on triangles, which hides the axes better.
[export]
fn Simplex2D(p: vec2) -> f32
{
    const Skew = (sqrt(3) - 1) / 2;
    const Unskew = (3 - sqrt(3)) / 6;
    let skewed = p + (p.x + p.y) * Skew;
    let cell = floor(skewed);
    let inside = skewed - cell;
    let sum = 0.0;
    for corner in array(vec2(0), inside.x > inside.y ? vec2(1, 0) : vec2(0, 1), vec2(1))
    {
        let along = inside - corner;
        let offset = along - (along.x + along.y) * Unskew;
        sum += Falloff(dot(offset, offset)) * Slope2D(cell + corner, offset);
    }
    return sum * 99;
}

/// `Simplex2D`, in space. It blends four corners where `Gradient3D` blends eight.
[export]
fn Simplex3D(p: vec3) -> f32
{
    let skewed = p + (p.x + p.y + p.z) / 3;
    let cell = floor(skewed);
    let inside = skewed - cell;
    // How many of the other two components each one exceeds; a tie goes to the earlier.
    let wins = step(inside.yzz, inside.xxy);
    let rank = vec3(wins.x + wins.y, 1 - wins.x + wins.z, 2 - wins.y - wins.z);
    let sum = 0.0;
    for i in 0 -> 4
    {
        let corner = step(f32(3 - i), rank);
        let along = inside - corner;
        let offset = along - (along.x + along.y + along.z) / 6;
        sum += Falloff(dot(offset, offset)) * Slope3D(cell + corner, offset);
    }
    return sum * 107;
}

fn KeepNearest(nearest: vec2, candidate: f32) -> vec2
{
    return vec2(min(nearest.x, candidate), clamp(candidate, nearest.x, nearest.y));
}

/// Worley's cellular noise: the distances to the nearest and the second nearest of points scattered one to a cell,
/// among the cells that touch this one. `y - x` is 0 along the borders.
[export]
fn Worley2D(p: vec2) -> vec2
{
    let nearest = vec2(8);
    for i in 0u -> 9
    {
        let neighbor = vec2(uvec2(i, i / 3) % 3) - 1;
        let offset = neighbor + Jitter2D(floor(p) + neighbor) - (p - floor(p));
        nearest = KeepNearest(nearest, dot(offset, offset));
    }
    return sqrt(nearest);
}

/// `Worley2D`, in space.
[export]
fn Worley3D(p: vec3) -> vec2
{
    let nearest = vec2(12);
    for i in 0u -> 27
    {
        let neighbor = vec3(uvec3(i, i / 3, i / 9) % 3) - 1;
        let offset = neighbor + Jitter3D(floor(p) + neighbor) - (p - floor(p));
        nearest = KeepNearest(nearest, dot(offset, offset));
    }
    return sqrt(nearest);
}

/// A noise that `Fbm2D` and `Fbm3D` can pile up.
[export]
interface Basis
{
    /// The noise at a point of the plane.
    fn At2D(p: vec2) -> f32;

    /// The noise at a point of space.
    fn At3D(p: vec3) -> f32;
}

/// Value noise as a `Basis`.
[export]
struct Value { }

impl Basis for Value
{
    fn At2D(p: vec2) -> f32 { return Value2D(p); }
    fn At3D(p: vec3) -> f32 { return Value3D(p); }
}

/// Gradient noise as a `Basis`.
[export]
struct Gradient { }

impl Basis for Gradient
{
    fn At2D(p: vec2) -> f32 { return Gradient2D(p); }
    fn At3D(p: vec3) -> f32 { return Gradient3D(p); }
}

/// Simplex noise as a `Basis`.
[export]
struct Simplex { }

impl Basis for Simplex
{
    fn At2D(p: vec2) -> f32 { return Simplex2D(p); }
    fn At3D(p: vec3) -> f32 { return Simplex3D(p); }
}

/// Keeps the lattices of the octaves from lining up.
const OctaveShift = 17.31;

/// Fractional Brownian motion, in the range of its basis: `Noise.Fbm2D[Noise.Simplex](p, 5, 0.5)`. Each octave is
/// twice as fine as the one before, and `gain` times as strong.
[export]
fn Fbm2D[B: Basis](p: vec2, octaves: u32, gain: f32) -> f32
{
    let sums = vec2(0);
    let strength = 1.0;
    for _ in 0u -> octaves
    {
        sums += strength * vec2(B.At2D(p), 1);
        strength *= gain;
        p = p * 2 + OctaveShift;
    }
    return sums.x / max(sums.y, 1);
}

/// `Fbm2D`, in space.
[export]
fn Fbm3D[B: Basis](p: vec3, octaves: u32, gain: f32) -> f32
{
    let sums = vec2(0);
    let strength = 1.0;
    for _ in 0u -> octaves
    {
        sums += strength * vec2(B.At3D(p), 1);
        strength *= gain;
        p = p * 2 + OctaveShift;
    }
    return sums.x / max(sums.y, 1);
}

const Flat = vec2(1.3, -2.6);
const Solid = vec3(1.3, -2.6, 4.85);

[test]
fn ValueNoiseBlendsItsCorners()
{
    assert_near(Value2D(Flat), 0.556594, 1e-4);
    assert_near(Value3D(Solid), 0.418742, 1e-4);
}

[test]
fn GradientNoiseIsZeroOnTheLattice()
{
    assert_near(Gradient2D(Flat), 0.76079, 1e-4);
    assert_near(Gradient3D(Solid), 0.011215, 1e-4);
    assert_eq(Gradient2D(vec2(3, -4)), 0);
    assert_eq(Gradient3D(vec3(3, -4, 5)), 0);
}

[test]
fn SimplexNoiseFindsEveryCornerInReach()
{
    assert_near(Simplex2D(Flat), -0.228459, 1e-4);
    assert_near(Simplex2D(Flat.yx), 0.002731, 1e-4);
    assert_near(Simplex3D(Solid), 0.080902, 1e-4);
    assert_near(Simplex3D(Solid.yzx), 0.212033, 1e-4);
    assert_near(Simplex3D(Solid.zyx), 0.019958, 1e-4);
    assert_near(Simplex3D(vec3(0.2)), 0.285482, 1e-4);
}

[test]
fn WorleyNoiseFindsTheTwoNearestPoints()
{
    assert_near(Worley2D(Flat), vec2(0.396259, 0.627486), 1e-4);
    assert_near(Worley3D(Solid), vec2(0.704942, 0.861624), 1e-4);
}

[test]
fn FbmSumsOctavesOfAnyBasis()
{
    assert_near(Fbm2D[Value](Flat, 3, 0.5), 0.102661, 1e-4);
    assert_near(Fbm2D[Gradient](Flat, 2, 0.7), 0.398983, 1e-4);
    assert_near(Fbm2D[Simplex](Flat, 3, 0.5), 0.06212, 1e-4);
    assert_near(Fbm3D[Value](Solid, 2, 0.5), 0.5479, 1e-4);
    assert_near(Fbm3D[Gradient](Solid, 3, 0.4), 0.003139, 1e-4);
    assert_near(Fbm3D[Simplex](Solid, 2, 0.5), -0.166241, 1e-4);
    assert_eq(Fbm2D[Value](Flat, 0, 0.5), 0);
}
