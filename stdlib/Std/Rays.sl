/// Where a ray starts, and which way it goes. Normals and axes are unit vectors, and `square` is a point of the unit
/// square, as from `Pcg.Next2D` or `Hammersley`.
module Std.Rays;

import MaxComponent, OrthonormalBasis, Pi, Tau from Std.Math;
import Hammersley, InDisk, OnCosineHemisphere from Std.Random;

/// An origin from which a ray along `direction` does not hit the surface that it leaves, so `tmin` can be 0. It is moved
/// along the geometric normal by just more than rounding can be off, which grows with the point's coordinates and with
/// `extent`, the size of the triangle or shape. Take `point` from the surface, as by barycentrics, and not from a
/// distance along the last ray.
[export]
fn OffsetOrigin(point: vec3, normal: vec3, direction: vec3, extent: f32) -> vec3
{
    // Interpolating, transforming there and back, and intersecting each round a few times.
    let margin = 16 * f32.Epsilon * (MaxComponent(abs(point)) + extent);
    return point + normal * (dot(normal, direction) < 0 ? -margin : margin);
}

/// A direction that was chosen at random.
[export]
struct Sample
{
    /// A unit vector.
    direction: vec3,
    /// The probability for each steradian. Divide what the ray finds by it.
    density: f32,
}

/// A direction in the hemisphere about `normal`, all equally likely.
[export]
fn SampleHemisphere(square: vec2, normal: vec3) -> Sample
{
    return SampleCone(square, normal, 1);
}

/// A direction in the hemisphere about `normal`, as likely as its cosine: the one for diffuse light. At the horizon
/// its density is 0, so keep `square` below 1.
[export]
fn SampleCosine(square: vec2, normal: vec3) -> Sample
{
    let local = OnCosineHemisphere(square);
    return Sample(OrthonormalBasis(normal) * local, local.z / Pi);
}

/// A direction in a cone about `axis`, all equally likely: towards the sun, or a round lamp. `sine` is that of the half
/// angle, and so a lamp's radius over its distance. It is above 0, and at most 1.
[export]
fn SampleCone(square: vec2, axis: vec3, sine: f32) -> Sample
{
    // The height of the cone's cap, `1 - cosine`, in a form that keeps its digits for a narrow cone.
    let height = sine * sine / (1 + sqrt(1 - sine * sine));
    let drop = square.x * height;
    let local = vec3(InDisk(vec2(drop * (2 - drop), square.y)), 1 - drop);
    return Sample(OrthonormalBasis(axis) * local, 1 / (Tau * height));
}

[test]
fn OriginsMoveALittleToTheSideOfTheRay()
{
    let up = vec3(0, 1, 0);
    for height in array(0.0, 0.001, -3.0, 1e7)
    {
        let above = OffsetOrigin(up * height, up, vec3(1, 0.1, 0), 0.01).y - height;
        let below = height - OffsetOrigin(up * height, up, vec3(1, -0.1, 0), 0.01).y;
        assert(min(above, below) > 0 && max(above, below) < 1e-5 * (abs(height) + 0.01));
    }
}

/// One sample's estimate of the integral of the direction times its cosine to `axis`.
fn Moment(sample: Sample, axis: vec3) -> vec3
{
    assert_near(length(sample.direction), 1, 1e-3);
    return sample.direction * dot(sample.direction, axis) / sample.density;
}

[test]
fn SamplesOverTheirDensitiesGiveTheIntegral()
{
    let axis = vec3(2, -6, -3) / 7;
    let sums: array[vec3, 3];
    for i in 0u -> 64
    {
        let square = Hammersley(i, 64) + 0.5 / 64;
        sums[0] += Moment(SampleHemisphere(square, axis), axis) / 64;
        sums[1] += Moment(SampleCosine(square, axis), axis) / 64;
        sums[2] += Moment(SampleCone(square, axis, 0.6), axis) / 64;
    }
    assert_near(sums[0], axis * Tau / 3, 0.03);
    assert_near(sums[1], axis * Tau / 3, 0.03);
    assert_near(sums[2], axis * Tau / 3 * (1 - 0.8 * 0.8 * 0.8), 0.01);
}

[test]
fn ANarrowConeKeepsItsWidth()
{
    let rim = SampleCone(vec2(1, 0), vec3(0, 0, 1), 1e-4);
    assert_near(rim.direction.x, 1e-4, 1e-7);
    assert_near(rim.density * Pi * 1e-8, 1, 1e-3);
}
