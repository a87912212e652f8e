/// Physically based shading. Directions are unit vectors that point away from the surface. `roughness` is the
/// number that artists paint, and `alpha` is its square.
module Std.Pbr;

import Pi, Square from Std.Math;
import Hammersley, InDisk from Std.Random;

/// The least roughness of a `Surface`. Below it the highlight of a point light is too small and bright to sample.
[export]
const MinRoughness = 0.045;

/// The GGX density of microfacets whose normal is the half vector.
[export]
fn DistributionGgx(nDotH: f32, alpha: f32) -> f32
{
    return Square(alpha / (1 - nDotH * nDotH + Square(nDotH * alpha))) / Pi;
}

/// Smith's height-correlated masking and shadowing for GGX, already divided by `4 * nDotV * nDotL`.
[export]
fn VisibilitySmith(nDotV: f32, nDotL: f32, alpha: f32) -> f32
{
    let cosines = vec2(nDotV, nDotL);
    return 0.5 / max(dot(cosines.yx, sqrt(lerp(cosines * cosines, 1, alpha * alpha))), 1e-6);
}

/// Schlick's approximation of how much light is mirrored, from `f0` head on to all of it at a grazing angle.
[export]
fn FresnelSchlick[T: Float](f0: T, cosine: f32) -> T
{
    return f0 + (1 - f0) * Grazing(cosine);
}

fn Grazing(cosine: f32) -> f32
{
    let x = saturate(1 - cosine);
    return Square(x * x) * x;
}

/// The `f0` of a dielectric in air, from its index of refraction.
[export]
fn ReflectanceFromIor[T: Float](ior: T) -> T
{
    return Square((ior - 1) / (ior + 1));
}

/// Burley's diffuse BRDF for a white surface. Lambert's is `1 / Pi`.
[export]
fn DiffuseBurley(nDotV: f32, nDotL: f32, lDotH: f32, roughness: f32) -> f32
{
    let gain = 2 * roughness * lDotH * lDotH - 0.5;
    return (1 + gain * Grazing(nDotV)) * (1 + gain * Grazing(nDotL)) / Pi;
}

/// The inverse-square law, faded to reach 0 at `range`, as in glTF. It stops rising within 0.01 of the light.
[export]
fn DistanceAttenuation(lightDistance: f32, range: f32) -> f32
{
    return saturate(1 - Square(Square(lightDistance / range))) / max(Square(lightDistance), 1e-4);
}

/// The falloff of a spot light, as in glTF: 1 in the inner cone, 0 outside the outer. All three are cosines of
/// angles to its axis.
[export]
fn SpotAttenuation(cosine: f32, inner: f32, outer: f32) -> f32
{
    return Square(saturate((cosine - outer) / max(inner - outer, 1e-4)));
}

/// Maps the unit square to half vectors about +z, with the density `DistributionGgx(z, alpha) * z`.
[export]
fn SampleGgx(square: vec2, alpha: f32) -> vec3
{
    let slope = alpha * InDisk(square);
    return normalize(vec3(slope, sqrt(1 - square.x)));
}

/// One texel of the split-sum table: a surface mirrors `f0 * x + y` of an even environment. For baking.
[export]
fn IntegrateEnvironmentBrdf(nDotV: f32, roughness: f32, samples: u32) -> vec2
{
    let alpha = roughness * roughness;
    let view = vec3(sqrt(1 - nDotV * nDotV), 0, nDotV);
    let sum = vec2(0);
    for i in 0u -> samples
    {
        let halfway = SampleGgx(Hammersley(i, samples), alpha);
        let vDotH = dot(view, halfway);
        let nDotL = reflect(-view, halfway).z;
        if (nDotL > 0)
        {
            let weight = 4 * VisibilitySmith(nDotV, nDotL, alpha) * nDotL * vDotH / halfway.z;
            sum += weight * vec2(1 - Grazing(vDotH), Grazing(vDotH));
        }
    }
    return sum / f32(samples);
}

/// Karis' closed-form stand-in for `IntegrateEnvironmentBrdf`, for when there is no table.
[export]
fn ApproximateEnvironmentBrdf(nDotV: f32, roughness: f32) -> vec2
{
    let gloss = 1 - roughness;
    let edge = gloss * min(gloss * gloss, exp2(-9.28 * nDotV)) + 0.0425 - 0.0275 * roughness;
    return vec2(1.04 - 0.572 * roughness - 1.04 * edge, 1.04 * edge + 0.022 * roughness - 0.04);
}

/// The irradiance on a surface, from the projection of its environment's radiance onto the first nine real
/// spherical harmonics, in the order 1, y, z, x, xy, yz, 3zz - 1, xz, xx - yy, all with positive signs.
[export]
fn IrradianceFromHarmonics(radiance: array[vec3, 9], normal: vec3) -> vec3
{
    let n = normal;
    let first = radiance[1] * n.y + radiance[2] * n.z + radiance[3] * n.x;
    let mixed = radiance[4] * (n.x * n.y) + radiance[5] * (n.y * n.z) + radiance[7] * (n.x * n.z);
    let second = mixed + radiance[8] * ((n.x * n.x - n.y * n.y) / 2);
    return 0.886227 * radiance[0] + 1.023327 * first + 0.858086 * second + 0.247708 * (3 * n.z * n.z - 1) * radiance[6];
}

/// What a point of a material does with light: Lambert diffuse under a GGX highlight.
[export]
struct Surface
{
    diffuse: vec3,
    f0: vec3 = vec3(0.04),
    roughness: f32 = 0.5,
}

impl Surface
{
    /// The surface for glTF's metallic-roughness parameters.
    fn FromMetallic(baseColor: vec3, metallic: f32, roughness: f32) -> Surface
    {
        return Surface(baseColor * (1 - metallic), lerp(vec3(0.04), baseColor, metallic), max(roughness, MinRoughness));
    }

    /// The BRDF times the cosine at the light. Multiply it by the light's colour and attenuation.
    fn Direct(self, normal: vec3, toView: vec3, toLight: vec3) -> vec3
    {
        let sum = toView + toLight;
        let halfway = sum * rsqrt(max(dot(sum, sum), 1e-12));
        let nDotV = saturate(dot(normal, toView));
        let nDotL = saturate(dot(normal, toLight));
        let alpha = Square(self.roughness);
        let highlight = DistributionGgx(saturate(dot(normal, halfway)), alpha) * VisibilitySmith(nDotV, nDotL, alpha);
        return lerp(self.diffuse / Pi, vec3(highlight), FresnelSchlick(self.f0, dot(toView, halfway))) * nDotL;
    }

    /// Image-based lighting. `irradiance` arrives about the normal, and is `Pi` under an even sky of 1; `radiance`
    /// arrives along the mirror direction, blurred for this roughness; `brdf` is from the split-sum table.
    fn Ambient(self, irradiance: vec3, radiance: vec3, brdf: vec2) -> vec3
    {
        return lerp(self.diffuse * irradiance / Pi, radiance, self.f0 * brdf.x + brdf.y);
    }
}

[test]
fn GgxMatchesItsTangentForm()
{
    assert_near(DistributionGgx(0.9, 0.3), 0.414488, 1e-5);
    assert_near(DistributionGgx(0.2, 1), 1 / Pi, 1e-6);
}

[test]
fn SmithMatchesItsLambdaForm()
{
    assert_near(VisibilitySmith(0.3, 0.8, 0.5), 0.707116, 1e-5);
    assert(VisibilitySmith(0, 0, 0.5) < 1e6);
}

[test]
fn FresnelRisesToOne()
{
    assert_near(FresnelSchlick(vec2(0.04, 0.5), 0.25), vec2(0.267813, 0.618652), 1e-5);
    assert_near(FresnelSchlick(0.04, 0), 1, 1e-6);
    assert_near(ReflectanceFromIor(1.5), 0.04, 1e-6);
}

[test]
fn BurleyIsLambertHeadOn()
{
    assert_near(DiffuseBurley(1, 1, 1, 0.7), 1 / Pi, 1e-6);
    assert_near(DiffuseBurley(0.2, 0.4, 0.9, 0.7), 0.403391, 1e-5);
}

[test]
fn LightsFadeOut()
{
    assert_near(DistanceAttenuation(2, 4), 15.0 / 64, 1e-6);
    assert_eq(DistanceAttenuation(5, 4), 0);
    assert_near(DistanceAttenuation(0, 4), 10000, 0.1);
    assert_near(SpotAttenuation(0.8, 0.9, 0.7), 0.25, 1e-5);
    assert_eq(SpotAttenuation(0.6, 0.7, 0.7), 0);
}

[test]
fn GgxSamplesInvertTheDistribution()
{
    assert_near(SampleGgx(vec2(0.3, 0.125), 0.5), vec3(0.219971, 0.219971, 0.950382), 1e-3);
}

[test]
fn SplitSumMatchesQuadrature()
{
    let exact = vec2(0.766476, 0.015647);
    assert_near(IntegrateEnvironmentBrdf(0.5, 0.6, 128), exact, 0.01);
    assert_near(ApproximateEnvironmentBrdf(0.5, 0.6), vec2(0.653075, 0.016925), 1e-5);
}

[test]
fn HarmonicsMatchQuadrature()
{
    let radiance: array[vec3, 9];
    for i in 0 -> 9
        radiance[i] = vec3(i == 0 ? sqrt(4 * Pi) : 0.0, f32(i), 0);
    assert_near(IrradianceFromHarmonics(radiance, vec3(2, -3, 6) / 7), vec3(Pi, 3.106805, 0), 1e-3);
}

[test]
fn DirectLightMatchesCookTorrance()
{
    let surface = Surface.FromMetallic(vec3(0.9, 0.5, 0.1), 0.25, 0.5);
    let normal = vec3(0, 0, 1);
    let toView = vec3(0.6, 0, 0.8);
    assert_near(surface.Direct(normal, toView, vec3(-3, 2, 6) / 7), vec3(0.296931, 0.183566, 0.053833), 1e-4);
    assert_eq(surface.Direct(normal, toView, -toView), vec3(0));
    assert_eq(Surface.FromMetallic(vec3(1), 0, 0).roughness, MinRoughness);
}

[test]
fn WhiteSurfaceVanishesUnderAnEvenSky()
{
    assert_near(Surface(diffuse: vec3(1)).Ambient(vec3(Pi), vec3(1), vec2(0.8, 0.1)), vec3(1), 1e-6);
    assert_near(Surface(f0: vec3(0.5)).Ambient(vec3(Pi), vec3(2), vec2(0.8, 0.1)), vec3(1), 1e-6);
}
