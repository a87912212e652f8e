/// Colour spaces and tone mappers. Unless a name says otherwise, a colour is linear light with the primaries of sRGB.
module Std.Color;

import MaxComponent, MinComponent from Std.Math;

/// Decodes sRGB, as an image or a colour picker has it, into linear light.
[export]
fn SrgbToLinear[T: Float](encoded: T) -> T
{
    return select(encoded <= 0.04045, encoded / 12.92, pow((max(encoded, 0) + 0.055) / 1.055, 2.4));
}

/// Encodes linear light as sRGB, for a target that does not do so itself.
[export]
fn LinearToSrgb[T: Float](color: T) -> T
{
    return select(color <= 0.0031308, color * 12.92, 1.055 * pow(max(color, 0), 1.0 / 2.4) - 0.055);
}

/// The relative luminance of Rec. 709: 1 for white.
[export]
fn Luminance(color: vec3) -> f32
{
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

/// Hue, saturation and value, each from 0 to 1, in whichever encoding `rgb` has. A grey has hue 0.
[export]
fn RgbToHsv(rgb: vec3) -> vec3
{
    let value = MaxComponent(rgb);
    let chroma = value - MinComponent(rgb);
    if (chroma <= 0)
        return vec3(0, 0, value);
    let sixths = (rgb.gbr - rgb.brg) / chroma + vec3(0, 2, 4);
    let hue = value == rgb.r ? sixths.x : value == rgb.g ? sixths.y : sixths.z;
    return vec3(fract(hue / 6), chroma / value, value);
}

/// The inverse of `RgbToHsv`. The hue wraps round.
[export]
fn HsvToRgb(hsv: vec3) -> vec3
{
    let sixthsFromPrimary = abs(fract(hsv.x + vec3(3, 1, 5) / 6) * 6 - 3);
    return hsv.z * (1 - hsv.y * saturate(sixthsFromPrimary - 1));
}

/// Ottosson's Oklab, in which equal steps look equal: lightness, green to red, and blue to yellow.
[export]
fn LinearToOklab(color: vec3) -> vec3
{
    let cones = vec3(
        dot(color, vec3(0.4122214708, 0.5363325363, 0.0514459929)),
        dot(color, vec3(0.2119034982, 0.6806995451, 0.1073969566)),
        dot(color, vec3(0.0883024619, 0.2817188376, 0.6299787005))
    );
    let roots = sign(cones) * pow(abs(cones), 1.0 / 3);
    return vec3(
        dot(roots, vec3(0.2104542553, 0.7936177850, -0.0040720468)),
        dot(roots, vec3(1.9779984951, -2.4285922050, 0.4505937099)),
        dot(roots, vec3(0.0259040371, 0.7827717662, -0.8086757660))
    );
}

/// The inverse of `LinearToOklab`. A colour outside the gamut has components outside 0 to 1.
[export]
fn OklabToLinear(lab: vec3) -> vec3
{
    let redward = vec3(0.3963377774, -0.1055613458, -0.0894841775);
    let yellowward = vec3(0.2158037573, -0.0638541728, -1.2914855480);
    let roots = lab.x + lab.y * redward + lab.z * yellowward;
    let cones = roots * roots * roots;
    return vec3(
        dot(cones, vec3(4.0767416621, -3.3077115913, 0.2309699292)),
        dot(cones, vec3(-1.2684380046, 2.6097574011, -0.3413193965)),
        dot(cones, vec3(-0.0041960863, -0.7034186147, 1.7076147010))
    );
}

/// Mixes two linear colours through Oklab, for a gradient that looks even.
[export]
fn LerpOklab(a: vec3, b: vec3, t: f32) -> vec3
{
    return OklabToLinear(lerp(LinearToOklab(a), LinearToOklab(b), t));
}

/// Reinhard's curve, `x / (1 + x)`, on each channel. It never reaches white.
[export]
fn ToneMapReinhard[T: Float](color: T) -> T
{
    return color / (1 + color);
}

/// Narkowicz's fit of the ACES film curve: strong contrast, and bright colours that fade to white.
[export]
fn ToneMapAces[T: Float](color: T) -> T
{
    return saturate(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14));
}

/// Hable's filmic curve, with a long shoulder that reaches white at 11.2.
[export]
fn ToneMapHable[T: Float](color: T) -> T
{
    return saturate(HableCurve(color) / HableCurve(T(11.2)));
}

fn HableCurve[T: Float](x: T) -> T
{
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 1.0 / 15;
}

/// Khronos' PBR Neutral curve, which keeps base colours as they were authored and compresses only highlights.
[export]
fn ToneMapNeutral(color: vec3) -> vec3
{
    const Knee = 0.76;
    let darkest = min(MinComponent(color), 0.08);
    let lowered = color - (darkest - darkest * darkest / 0.16);
    let peak = MaxComponent(lowered);
    if (peak <= Knee)
        return lowered;
    let compressed = 1 - (1 - Knee) * (1 - Knee) / (peak + 1 - 2 * Knee);
    return compressed * lerp(vec3(1), lowered / peak, 1 / (0.15 * (peak - compressed) + 1));
}

/// A choice of curve, for an option or a uniform. `Clamp` only cuts off what is out of range.
[export]
enum ToneMapper { Clamp, Reinhard, Aces, Hable, Neutral }

/// Brings light of any brightness into 0 to 1 by the chosen curve. The result is still linear.
[export]
fn ToneMap(color: vec3, mapper: ToneMapper) -> vec3
{
    switch (mapper)
    {
        case ToneMapper.Clamp: { return saturate(color); }
        case ToneMapper.Reinhard: { return ToneMapReinhard(color); }
        case ToneMapper.Aces: { return ToneMapAces(color); }
        case ToneMapper.Hable: { return ToneMapHable(color); }
        case ToneMapper.Neutral: { return ToneMapNeutral(color); }
    }
}

[test]
fn SrgbHasALinearFootAndAPowerCurve()
{
    assert_near(SrgbToLinear(vec4(0, 0.02, 0.5, 1)), vec4(0, 0.001548, 0.214041, 1), 1e-5);
    assert_near(LinearToSrgb(vec4(0, 0.002, 0.18, 1)), vec4(0, 0.02584, 0.461356, 1), 1e-5);
    assert_near(SrgbToLinear(LinearToSrgb(-0.25)), -0.25, 1e-5);
}

[test]
fn LuminanceWeighsGreenMost()
{
    assert_near(Luminance(vec3(1)), 1, 1e-6);
    assert_near(Luminance(vec3(0.2, 0.5, 0.9)), 0.4651, 1e-6);
}

[test]
fn HsvCoversEachSector()
{
    let colors = array(vec3(0.8, 0.2, 0.4), vec3(0.3, 0.9, 0.1), vec3(0.1, 0.4, 0.5), vec3(0.5), vec3(0));
    let hsvs = array(vec3(0.944444, 0.75, 0.8), vec3(0.291667, 0.888889, 0.9), vec3(0.541667, 0.8, 0.5));
    for i in 0 -> 3
        assert_near(RgbToHsv(colors[i]), hsvs[i], 1e-5);
    for color in colors
        assert_near(HsvToRgb(RgbToHsv(color)), color, 1e-5);
    assert_near(HsvToRgb(vec3(-0.5, 1, 1)), vec3(0, 1, 1), 1e-5);
}

[test]
fn OklabMatchesThePublishedPrimaries()
{
    assert_near(LinearToOklab(vec3(1)), vec3(1, 0, 0), 1e-4);
    assert_near(LinearToOklab(vec3(1, 0, 0)), vec3(0.62796, 0.22486, 0.12585), 1e-4);
    assert_near(LinearToOklab(vec3(0, 0, 1)), vec3(0.45201, -0.03246, -0.31153), 1e-4);
    assert_near(OklabToLinear(vec3(0.86644, -0.23389, 0.1795)), vec3(0, 1, 0), 1e-4);
    assert_near(LerpOklab(vec3(0), vec3(1), 0.5), vec3(0.125), 1e-4);
}

[test]
fn CurvesMatchTheirFormulas()
{
    let light = vec3(0.18, 1, 20);
    assert_near(ToneMap(light, ToneMapper.Clamp), vec3(0.18, 1, 1), 0);
    assert_near(ToneMap(light, ToneMapper.Reinhard), vec3(0.152542, 0.5, 0.952381), 1e-5);
    assert_near(ToneMap(light, ToneMapper.Aces), vec3(0.266899, 0.803797, 1), 1e-5);
    assert_near(ToneMap(light, ToneMapper.Hable), vec3(0.06711, 0.304301, 1), 1e-5);
}

[test]
fn NeutralKeepsMidtonesAndCompressesHighlights()
{
    assert_near(ToneMapNeutral(vec3(0.54, 0.34, 0.14)), vec3(0.5, 0.3, 0.1), 1e-6);
    assert_near(ToneMapNeutral(vec3(0.04, 0.2, 0.5)), vec3(0.01, 0.17, 0.47), 1e-6);
    assert_near(ToneMap(vec3(4, 2, 1), ToneMapper.Neutral), vec3(0.983256, 0.639951, 0.468299), 1e-5);
}
