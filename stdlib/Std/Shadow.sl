/// Shadow maps: filtering, bias and cascades. A shadow coordinate is a `uv` and a depth, as `Depth.Project` gives
/// for the light's matrix. A result of 1 is lit. The filters work in any stage.
module Std.Shadow;

/// Percentage-closer filtering: the comparisons of the texels within `radius` of the point, weighted as a tent. It
/// takes `(2 * radius + 1)` squared samples.
[export]
fn Pcf(map: depth_sampler2D, coordinate: vec3, radius: u32) -> f32
{
    let texel = 1 / vec2(map.Size());
    let lit = 0.0;
    for i in 0u -> TapCount(radius)
    {
        let tap = TentTap(i, radius);
        lit += tap.z * map.SampleDepthCompLevelZero(coordinate.xy + tap.xy * texel, coordinate.z);
    }
    return lit;
}

/// The same as `PcfLayer`.
[export]
fn Pcf(maps: depth_sampler2D_array, layer: u32, coordinate: vec3, radius: u32) -> f32
{
    return PcfLayer(maps, layer, coordinate, radius);
}

/// `Pcf` in one layer of an array of maps, such as a cascade.
[export]
fn PcfLayer(maps: depth_sampler2D_array, layer: u32, coordinate: vec3, radius: u32) -> f32
{
    let texel = 1 / vec2(maps.Size().xy);
    let lit = 0.0;
    for i in 0u -> TapCount(radius)
    {
        let tap = TentTap(i, radius);
        lit += tap.z * maps.SampleDepthCompLevelZero(vec3(coordinate.xy + tap.xy * texel, f32(layer)), coordinate.z);
    }
    return lit;
}

fn TapCount(radius: u32) -> u32
{
    return (2 * radius + 1) * (2 * radius + 1);
}

/// An offset in texels, and its weight.
fn TentTap(index: u32, radius: u32) -> vec3
{
    let width = 2 * radius + 1;
    let offset = vec2(uvec2(index % width, index / width)) - f32(radius);
    let reach = f32(radius + 1);
    let weights = (reach - abs(offset)) / (reach * reach);
    return vec3(offset, weights.x * weights.y);
}

/// Tap `index` of `count` on a spiral that fills the unit disk evenly, for soft shadows of any width. Give each pixel
/// its own `rotation` to trade bands for noise.
[export]
fn DiskTap(index: u32, count: u32, rotation: f32) -> vec2
{
    const GoldenAngle = 2.39996323;
    let angle = f32(index) * GoldenAngle + rotation;
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2(cos(angle), sin(angle));
}

/// Whether a shadow coordinate lies within the map.
[export]
fn IsInside(coordinate: vec3) -> bool
{
    return all(coordinate >= 0) && all(coordinate <= 1);
}

/// The point at which to look a surface up so that it does not shadow itself: moved along its normal, by up to the
/// width in the world of the filter, as the light gets more oblique.
[export]
fn NormalOffset(position: vec3, normal: vec3, toLight: vec3, width: f32) -> vec3
{
    return position + normal * (width * length(cross(normal, toLight)));
}

/// The view distance at which cascade `index` of `count` ends. `logarithmic` goes from 0, for cascades of one
/// length, to 1, for cascades of one ratio.
[export]
fn CascadeEnd(index: u32, count: u32, near: f32, far: f32, logarithmic: f32) -> f32
{
    let share = f32(index + 1) / f32(count);
    return lerp(lerp(near, far, share), near * pow(far / near, share), logarithmic);
}

/// A choice among cascades.
[export]
struct Cascade
{
    /// The number of cascades if the point is past them all.
    index: u32,
    /// How much of the next cascade to mix in, or after the last, of full light.
    blend: f32,
}

/// The cascade for a view distance, given where each ends. The last `fade` of each one's length, from 0 to 1, blends
/// into the next.
[export]
fn SelectCascade[const N: u32](viewDistance: f32, ends: array[f32, N], fade: f32) -> Cascade
{
    let start = 0.0;
    for i in 0u -> N
    {
        if (viewDistance < ends[i])
            return Cascade(i, saturate(1 - (ends[i] - viewDistance) / max((ends[i] - start) * fade, 1e-20)));
        start = ends[i];
    }
    return Cascade(N, 0);
}

[test]
fn TentIsCentredAndSumsToOne()
{
    assert_near(TentTap(0, 1), vec3(-1, -1, 1.0 / 16), 1e-6);
    assert_near(TentTap(5, 1), vec3(1, 0, 2.0 / 16), 1e-6);
    for radius in 0u -> 4
    {
        let sum = vec3(0);
        for i in 0u -> TapCount(radius)
            sum += TentTap(i, radius);
        assert_near(sum, vec3(0, 0, 1), 1e-5);
    }
}

[test]
fn DiskTapsTurnByTheGoldenAngle()
{
    assert_near(DiskTap(1, 6, 0.5), vec2(-0.485475, 0.119643), 1e-3);
}

[test]
fn InsideMeansAllThreeAxes()
{
    assert(IsInside(vec3(0, 0.5, 1)));
    assert(!IsInside(vec3(-0.1, 0.5, 0.5)));
    assert(!IsInside(vec3(0.5, 0.5, 1.1)));
}

[test]
fn OffsetGrowsWithTheSine()
{
    assert_near(NormalOffset(vec3(1), vec3(0, 1, 0), vec3(0.6, 0.8, 0), 0.5), vec3(1, 1.3, 1), 1e-6);
}

[test]
fn CascadesSplitEvenlyOrByRatio()
{
    assert_near(CascadeEnd(1, 4, 1, 81, 0), 41, 1e-3);
    assert_near(CascadeEnd(1, 4, 1, 81, 1), 9, 1e-3);
    assert_near(CascadeEnd(3, 4, 1, 81, 0.5), 81, 1e-3);
}

[test]
fn CascadesFadeIntoTheNext()
{
    let ends = array(10.0, 30.0, 100.0);
    assert_eq(SelectCascade(5, ends, 0.25), Cascade(0, 0));
    assert_eq(SelectCascade(29, ends, 0.25).index, 1);
    assert_near(SelectCascade(29, ends, 0.25).blend, 0.8, 1e-6);
    assert_eq(SelectCascade(29, ends, 0), Cascade(1, 0));
    assert_eq(SelectCascade(100, ends, 0.25), Cascade(3, 0));
}
