/// From a depth buffer back to space. Depth runs from 0 to 1, and `uv` is (0, 0) where clip space is (-1, -1).
module Std.Depth;

import Perspective from Std.Math;

/// The distance along the view axis, for a depth of a perspective projection. Swap `near` and `far` for reversed
/// depth.
[export]
fn Linearize[T: Float](depth: T, near: f32, far: f32) -> T
{
    return near * far / lerp(far, near, depth);
}

/// The same as `LinearizeInfinite`.
[export]
fn Linearize[T: Float](depth: T, near: f32) -> T
{
    return LinearizeInfinite(depth, near);
}

/// The inverse of `Linearize`.
[export]
fn FromLinear[T: Float](viewDistance: T, near: f32, far: f32) -> T
{
    return far * (viewDistance - near) / (viewDistance * (far - near));
}

/// `Linearize` for reversed depth with no far plane. The background, at depth 0, is very far rather than infinite.
[export]
fn LinearizeInfinite[T: Float](depth: T, near: f32) -> T
{
    return near / max(depth, 1e-30);
}

/// The point that a pixel shows: in view space given the inverse projection, in world space given the inverse
/// view-projection.
[export]
fn Reconstruct(uv: vec2, depth: f32, fromClip: mat4) -> vec3
{
    let point = fromClip * vec4(uv * 2 - 1, depth, 1);
    return point.xyz / point.w;
}

/// The `uv` and the depth at which a point is drawn: the inverse of `Reconstruct`.
[export]
fn Project(point: vec3, toClip: mat4) -> vec3
{
    let clip = toClip * vec4(point, 1);
    return vec3(clip.xy * 0.5 + clip.w * 0.5, clip.z) / clip.w;
}

[test]
fn LinearDepthSpansThePlanes()
{
    assert_near(Linearize(vec3(0, 0.5, 1), 1, 9), vec3(1, 1.8, 9), 1e-5);
    assert_near(Linearize(vec3(1, 0.75, 0), 9, 1), vec3(1, 9.0 / 7, 9), 1e-5);
    assert_near(FromLinear(vec3(1, 1.8, 9), 1, 9), vec3(0, 0.5, 1), 1e-6);
    assert_near(LinearizeInfinite(0.01, 0.1), 10, 1e-5);
    assert_near(Linearize(vec2(0.01, 0.5), 0.1), vec2(10, 0.2), 1e-5);
    assert(LinearizeInfinite(0.0, 0.1) > 1e20);
}

[test]
fn ReconstructUndoesProject()
{
    let projection = Perspective(2 * atan(0.5), 2, 1, 9);
    let point = vec3(1.5, 0.3, -3);
    assert_near(Project(point, projection), vec3(0.75, 0.4, 0.75), 1e-3);
    assert_near(Reconstruct(vec2(0.75, 0.4), 0.75, inverse(projection)), point, 1e-2);
}
