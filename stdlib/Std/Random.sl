/// Hashes, random numbers and evenly spread samples. The integers are the same on every target.
module Std.Random;

import Tau from Std.Math;

/// Scrambles a word with one step of PCG (RXS-M-XS). No two inputs give the same result.
[export]
fn Hash(value: u32) -> u32
{
    return Permute(Advance(value));
}

/// The same as `Hash2D`.
[export]
fn Hash(value: uvec2) -> u32
{
    return Hash2D(value);
}

/// The same as `Hash3D`.
[export]
fn Hash(value: uvec3) -> u32
{
    return Hash3D(value);
}

/// One hash of four words.
[export]
fn Hash(value: uvec4) -> u32
{
    return Hash(value.x + Hash3D(value.yzw));
}

fn Advance(state: u32) -> u32
{
    return state * 747796405 + 2891336453;
}

fn Permute(state: u32) -> u32
{
    let word = (state ^ (state >> ((state >> 28) + 4))) * 277803737;
    return word ^ (word >> 22);
}

/// One hash of two words, such as a pixel.
[export]
fn Hash2D(value: uvec2) -> u32
{
    return Hash(value.x + Hash(value.y));
}

/// One hash of three words, such as a pixel and a frame.
[export]
fn Hash3D(value: uvec3) -> u32
{
    return Hash(value.x + Hash2D(value.yz));
}

/// The high 24 bits of a word, as a number from 0 up to, but never, 1.
[export]
fn ToUnit(bits: u32) -> f32
{
    return f32(bits >> 8) / 16777216;
}

/// A stream of random numbers, from the PCG generator with 32 bits of state.
[export]
struct Pcg
{
    state: u32,
}

impl Pcg
{
    /// A stream for this seed. Neighbouring seeds give unrelated streams.
    fn New(seed: u32) -> Pcg
    {
        return Pcg(Hash(seed));
    }

    /// The next 32 bits.
    fn NextBits(inout self) -> u32
    {
        self.state = Advance(self.state);
        return Permute(self.state);
    }

    /// The next number from 0 up to, but never, 1.
    fn Next(inout self) -> f32
    {
        return ToUnit(self.NextBits());
    }

    /// The next point of the unit square.
    fn Next2D(inout self) -> vec2
    {
        return vec2(self.Next(), self.Next());
    }
}

/// Point `index` of `count` that cover the unit square evenly.
[export]
fn Hammersley(index: u32, count: u32) -> vec2
{
    return vec2(f32(index) / f32(count), ToUnit(reverse_bits(index)));
}

/// Maps the unit square onto the unit disk, keeping the density even.
[export]
fn InDisk(square: vec2) -> vec2
{
    let angle = Tau * square.y;
    return sqrt(square.x) * vec2(cos(angle), sin(angle));
}

/// Maps the unit square onto the unit sphere, keeping the density even.
[export]
fn OnSphere(square: vec2) -> vec3
{
    let z = 1 - 2 * square.x;
    return vec3(InDisk(vec2(1 - z * z, square.y)), z);
}

/// Maps the unit square onto the hemisphere about +z, with the density `z / Pi` that diffuse light calls for.
[export]
fn OnCosineHemisphere(square: vec2) -> vec3
{
    return vec3(InDisk(square), sqrt(1 - square.x));
}

[test]
fn HashesMatchPcg()
{
    assert_eq(Hash(0), 129708002);
    assert_eq(Hash(0xFFFFFFFF), 3861530882);
    assert_eq(Hash2D(uvec2(3, 4)), 1324861939);
    assert_eq(Hash3D(uvec3(3, 4, 5)), 2527564454);
    assert_eq(Hash(uvec2(3, 4)), 1324861939);
    assert_eq(Hash(uvec3(3, 4, 5)), 2527564454);
    assert_eq(Hash(uvec4(2, 3, 4, 5)), 1898502937);
}

[test]
fn UnitNumbersStayBelowOne()
{
    assert_eq(ToUnit(0x80000000), 0.5);
    assert(ToUnit(0xFFFFFFFF) < 1);
}

[test]
fn StreamAdvances()
{
    let stream = Pcg.New(7);
    assert_eq(stream.NextBits(), 2158420637);
    assert_near(stream.Next(), 0.780302, 1e-6);
    assert_near(stream.Next2D(), vec2(0.584359, 0.609937), 1e-6);
}

[test]
fn HammersleyMirrorsTheIndex()
{
    assert_eq(Hammersley(0, 8), vec2(0));
    assert_eq(Hammersley(6, 8), vec2(0.75, 0.375));
}

[test]
fn MappingsHaveTheRightMoments()
{
    let disk = vec2(0);
    let sphere = vec3(0);
    let hemisphere = vec3(0);
    for i in 0u -> 64
    {
        let square = Hammersley(i, 64) + 0.5 / 64;
        disk += InDisk(square) * InDisk(square) / 64;
        sphere += OnSphere(square) * OnSphere(square) / 64;
        hemisphere += OnCosineHemisphere(square) / 64;
    }
    assert_near(disk, vec2(0.25), 0.01);
    assert_near(sphere, vec3(1.0 / 3), 0.01);
    assert_near(hemisphere, vec3(0, 0, 2.0 / 3), 0.01);
}
