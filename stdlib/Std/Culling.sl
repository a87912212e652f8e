/// Tests that find what need not be drawn. Each errs towards drawing. Clip space is Vulkan's, as from
/// `Math.Perspective`, and the front of a triangle is counter-clockwise.
module Std.Culling;

import LookAt, Perspective, Pi from Std.Math;

/// What a camera sees.
[export]
struct Frustum
{
    /// Each has a unit normal that points inwards, and `dot(plane, vec4(p, 1))` is the distance of `p` from it.
    planes: array[vec4, 6],
}

impl Frustum
{
    /// The frustum in the space that `toClip` starts from. Depth may be reversed, and the far plane at infinity.
    fn FromMatrix(toClip: mat4) -> Frustum
    {
        let rows = transpose(toClip);
        let w = rows[3];
        let planes = array(w + rows[0], w - rows[0], w + rows[1], w - rows[1], rows[2], w - rows[2]);
        // A plane at infinity has no normal, and all points are far inside it.
        for i in 0 -> 6
            planes[i] /= max(length(planes[i].xyz), 1e-20);
        return Frustum(planes);
    }

    /// Whether a sphere lies wholly outside one of the planes.
    fn ExcludesSphere(self, center: vec3, radius: f32) -> bool
    {
        let least = f32.Max;
        for plane in self.planes
            least = min(least, dot(plane, vec4(center, 1)));
        return least < -radius;
    }

    /// Whether the box between two corners lies wholly outside one of the planes.
    fn ExcludesBox(self, low: vec3, high: vec3) -> bool
    {
        let least = f32.Max;
        for plane in self.planes
            least = min(least, dot(plane, vec4(select(plane.xyz > 0, high, low), 1)));
        return least < 0;
    }
}

/// Whether `eye` sees only the backs of the triangles in a sphere, given a cone about the unit vector `axis` that holds
/// their normals. `cutoff` is the sine of the cone's half angle, or 1 if that is a right angle or more.
[export]
fn ConeFacesAway(center: vec3, radius: f32, axis: vec3, cutoff: f32, eye: vec3) -> bool
{
    // The normal that leans most towards the eye is at the sum of two angles from the line of sight. Along that normal,
    // the whole sphere must lie beyond the eye.
    let sight = center - eye;
    return dot(sight, axis) * sqrt(saturate(1 - cutoff * cutoff)) - length(cross(sight, axis)) * cutoff > radius;
}

/// Whether a triangle in clip space shows its back, or has no area. Corners may lie behind the eye.
[export]
fn TriangleFacesAway(a: vec4, b: vec4, c: vec4) -> bool
{
    // Edges are small where corners are not, so a small triangle's area is not lost in rounding.
    return dot(a.xyw, cross(b.xyw - a.xyw, c.xyw - a.xyw)) >= 0;
}

/// Whether the rectangle around a triangle in clip space holds no pixel's centre: it falls between them, or off the
/// viewport of `resolution`. Not for multisampling.
[export]
fn TriangleMissesPixels(a: vec4, b: vec4, c: vec4, resolution: vec2) -> bool
{
    // A rasteriser moves corners onto a grid, which Vulkan allows to be this coarse.
    const Snap = 1.0 / 16;
    if (min(a.w, min(b.w, c.w)) <= 0)
        return false;
    let corners = array(a.xy / a.w, b.xy / b.w, c.xy / c.w);
    let low = (min(corners[0], min(corners[1], corners[2])) + 1) / 2 * resolution - Snap;
    let high = (max(corners[0], max(corners[1], corners[2])) + 1) / 2 * resolution + Snap;
    return any(max(ceil(low - 0.5), 0) > min(floor(high - 0.5), resolution - 1));
}

[test]
fn SpheresAreExcludedPastEachPlane()
{
    let view = LookAt(vec3(0, 0, 5), vec3(0), vec3(0, 1, 0));
    let centers = array(
        vec3(7, 0, 0), vec3(-7, 0, 0), vec3(0, 7, 0), vec3(0, -7, 0), vec3(0, 0, 5.41), vec3(0, 0, -6.41)
    );
    for range in array(vec2(1, 10), vec2(10, 1))
    {
        let frustum = Frustum.FromMatrix(Perspective(Pi / 2, 1, range.x, range.y) * view);
        for center in centers
            assert(frustum.ExcludesSphere(center, 1.39) && !frustum.ExcludesSphere(center, 1.43));
    }
}

[test]
fn NothingIsPastAFarPlaneAtInfinity()
{
    let frustum = Frustum.FromMatrix(mat4(1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0));
    assert(!frustum.ExcludesSphere(vec3(0, 0, -1e9), 1));
    assert(frustum.ExcludesSphere(vec3(0, 0, 2), 1));
}

[test]
fn BoxesAreJudgedByTheirInnermostCorner()
{
    let frustum = Frustum.FromMatrix(Perspective(Pi / 2, 1, 1, 10));
    assert(frustum.ExcludesBox(vec3(5.1, -1, -5), vec3(9, 1, -2)));
    assert(!frustum.ExcludesBox(vec3(4.9, -1, -5), vec3(9, 1, -2)));
    assert(!frustum.ExcludesBox(vec3(-99), vec3(99)));
}

[test]
fn ConesFaceAwayOnlyIfEveryNormalDoes()
{
    // The axis is 30 degrees off the line of sight and the cone 30 more, so the sphere may reach 10 * cos(60 degrees).
    let center = vec3(0, 0, -10);
    let axis = vec3(0.5, 0, -sqrt(0.75));
    assert(ConeFacesAway(center, 4.9, axis, 0.5, vec3(0)));
    assert(!ConeFacesAway(center, 5.1, axis, 0.5, vec3(0)));
    assert(!ConeFacesAway(center, 0, -axis, 0.5, vec3(0)));
    assert(!ConeFacesAway(center, 0, vec3(0, 0, -1), 1, vec3(0)));
}

[test]
fn AFloorFacesUpThoughItReachesBehindTheEye()
{
    let toClip = Perspective(Pi / 2, 1, 1, 10);
    for z in array(-2.0, 3.0)
    {
        let a = toClip * vec4(0, -1, z, 1);
        let b = toClip * vec4(1, -1, -5, 1);
        let c = toClip * vec4(-1, -1, -5, 1);
        assert(!TriangleFacesAway(a, b, c) && TriangleFacesAway(a, c, b) && TriangleFacesAway(a, a, c));
    }
}

/// For a right triangle whose rectangle is given in the pixels of an 8 by 4 viewport.
fn Misses(low: vec2, high: vec2, w: f32) -> bool
{
    let a = vec4(low / vec2(4, 2) - 1, 0, 1);
    let b = vec4(high / vec2(4, 2) - 1, 0, 1);
    return TriangleMissesPixels(a * w, b * 3, vec4(a.x, b.y, 0, 1), vec2(8, 4));
}

[test]
fn TrianglesMissBetweenCentresAndOffTheViewport()
{
    assert(Misses(vec2(2.6, 0), vec2(3.4, 4), 2) && Misses(vec2(0, 1.6), vec2(8, 2.4), 2));
    assert(Misses(vec2(7.6, 0), vec2(20, 4), 2) && Misses(vec2(0, -9), vec2(8, 0.4), 2));
    assert(!Misses(vec2(2.4), vec2(2.6), 2));
    assert(!Misses(vec2(2.55, 0), vec2(3.4, 4), 2));
    assert(!Misses(vec2(2.6, 0), vec2(3.4, 4), -2));
}
