/// Signed distances, which are negative inside a shape, and rays marched through them. Shapes are centred on the
/// origin: move the point, not the shape.
module Std.Sdf;

/// A sphere, or for a `vec2` a circle.
[export]
fn Sphere[T: Float](p: T, radius: f32) -> f32
{
    return length(p) - radius;
}

/// A box that reaches `halfSize` along each axis, with its edges rounded off to `radius`.
[export]
fn Box(p: vec3, halfSize: vec3, radius: f32) -> f32
{
    let outside = abs(p) - halfSize + radius;
    return length(max(outside, 0)) + min(max(outside.x, max(outside.y, outside.z)), 0) - radius;
}

/// The same as `Rectangle`.
[export]
fn Box(p: vec2, halfSize: vec2, radius: f32) -> f32
{
    return Rectangle(p, halfSize, radius);
}

/// `Box`, in the plane.
[export]
fn Rectangle(p: vec2, halfSize: vec2, radius: f32) -> f32
{
    let outside = abs(p) - halfSize + radius;
    return length(max(outside, 0)) + min(max(outside.x, outside.y), 0) - radius;
}

/// All within `radius` of the segment from `a` to `b`, in space or in the plane.
[export]
fn Capsule[T: Float](p: T, a: T, b: T, radius: f32) -> f32
{
    let axis = b - a;
    return distance(p, a + axis * saturate(dot(p - a, axis) / max(dot(axis, axis), 1e-30))) - radius;
}

/// A ring about the y axis, made of a tube of `tubeRadius`.
[export]
fn Torus(p: vec3, ringRadius: f32, tubeRadius: f32) -> f32
{
    return length(vec2(length(p.xz) - ringRadius, p.y)) - tubeRadius;
}

/// A capped cylinder about the y axis, with its rims rounded off to `rimRadius`.
[export]
fn Cylinder(p: vec3, radius: f32, halfHeight: f32, rimRadius: f32) -> f32
{
    return Rectangle(vec2(length(p.xz), p.y), vec2(radius, halfHeight), rimRadius);
}

/// The half of space behind the plane that lies `offset` along the unit vector `normal`.
[export]
fn Plane[T: Float](p: T, normal: T, offset: f32) -> f32
{
    return dot(p, normal) - offset;
}

/// What is in either shape. They melt together where their distances are within `smoothing`, which may be 0.
[export]
fn Union(a: f32, b: f32, smoothing: f32) -> f32
{
    let overlap = max(smoothing - abs(a - b), 0);
    return min(a, b) - overlap * overlap / max(4 * smoothing, 1e-30);
}

/// What is in both shapes.
[export]
fn Intersection(a: f32, b: f32, smoothing: f32) -> f32
{
    return -Union(-a, -b, smoothing);
}

/// What is in the first shape and not in the second.
[export]
fn Difference(a: f32, b: f32, smoothing: f32) -> f32
{
    return Intersection(a, -b, smoothing);
}

/// A hollow skin of this thickness, centred on the surface of a shape.
[export]
fn Shell(shape: f32, thickness: f32) -> f32
{
    return abs(shape) - thickness / 2;
}

/// The point relative to the nearest multiple of `period`, so that one shape fills a grid.
[export]
fn Repeat[T: Float](p: T, period: T) -> T
{
    return p - period * round(p / period);
}

/// Where a ray ended.
[export]
struct Hit
{
    found: bool,
    /// How far along the ray.
    travelled: f32,
}

/// Anything with a distance function. Implement `Distance`, and the rest comes with it.
[export]
interface Scene
{
    /// The signed distance to the nearest surface, or less.
    fn Distance(self, p: vec3) -> f32;

    /// The unit normal near a surface, from four distances `spacing` apart.
    fn Normal(self, p: vec3, spacing: f32) -> vec3
    {
        let gradient = vec3(0);
        for corner in array(vec3(1, 1, 1), vec3(1, -1, -1), vec3(-1, 1, -1), vec3(-1, -1, 1))
            gradient += corner * self.Distance(p + corner * (spacing / sqrt(8)));
        return normalize(gradient);
    }

    /// Follows a ray of unit direction for at most `far` and `steps`. It hits where a surface is nearer than
    /// `tolerance` times the way travelled, for which half the angle of a pixel is a good choice.
    fn March(self, origin: vec3, direction: vec3, far: f32, tolerance: f32, steps: u32) -> Hit
    {
        let travelled = 0.0;
        for _ in 0u -> steps
        {
            let clearance = self.Distance(origin + direction * travelled);
            if (clearance <= tolerance * travelled)
                return Hit(true, travelled);
            travelled += clearance;
            if (travelled >= far)
                return Hit(false, far);
        }
        return Hit(false, travelled);
    }

    /// How much of a light is seen, from 0 to 1, along a ray from `near` to `far`. `softness` is the width of the
    /// penumbra as an angle, and is above 0.
    fn Shadow(self, origin: vec3, toLight: vec3, near: f32, far: f32, softness: f32, steps: u32) -> f32
    {
        let seen = 1.0;
        let travelled = near;
        for _ in 0u -> steps
        {
            let clearance = self.Distance(origin + toLight * travelled);
            seen = min(seen, clearance / (softness * travelled));
            // Short steps find the ray's closest approach, and so keep bands out of the penumbra.
            travelled += max(clearance / 2, near / 2);
            if (seen <= 0 || travelled >= far)
                break;
        }
        return smoothstep(0, 1, seen);
    }

    /// How open a point of a surface is, from 0 to 1, judged by the room within `reach` along its normal.
    fn Occlusion(self, p: vec3, normal: vec3, reach: f32) -> f32
    {
        let open = 0.0;
        for i in 1 -> 5
        {
            let height = reach * f32(i) / 4;
            open += saturate(self.Distance(p + normal * height) / height) / 4;
        }
        return open;
    }
}

[test]
fn RoundShapesMeasureFromTheirCores()
{
    assert_near(Sphere(vec3(2, 3, 6), 2), 5, 1e-5);
    assert_near(Sphere(vec2(0), 2), -2, 1e-5);
    assert_near(Torus(vec3(3, 4, 4), 2, 0.5), 4.5, 1e-5);
    assert_near(Capsule(vec2(1, 3), vec2(0), vec2(4, 0), 1), 2, 1e-5);
    assert_near(Capsule(vec3(7, 4, 0), vec3(0), vec3(4, 0, 0), 1), 4, 1e-5);
    assert_near(Capsule(vec2(3, 4), vec2(0), vec2(0), 1), 4, 1e-5);
}

[test]
fn FlatShapesMeasureFromFacesAndCorners()
{
    assert_near(Box(vec3(-3, 5, 9), vec3(1, 2, 3), 0), 7, 1e-5);
    assert_near(Box(vec3(0.5, 0, 0), vec3(1, 2, 3), 0.25), -0.5, 1e-5);
    assert_near(Rectangle(vec2(4, -6), vec2(2, 3), 1), 4, 1e-5);
    assert_near(Box(vec2(4, -6), vec2(2, 3), 1), 4, 1e-5);
    assert_near(Cylinder(vec3(3, -6, 4), 2, 2, 0), 5, 1e-5);
    assert_near(Plane(vec3(9, 3, 9), vec3(0, 1, 0), 1), 2, 1e-6);
}

[test]
fn ShapesCombine()
{
    assert_eq(Union(1, 2, 0), 1);
    assert_eq(Union(1, 1, 0), 1);
    assert_near(Union(1, 1.5, 1), 0.9375, 1e-6);
    assert_near(Intersection(1, 1.5, 1), 1.5625, 1e-6);
    assert_eq(Difference(-1, -2, 0), 2);
    assert_eq(Shell(-1, 0.5), 0.75);
    assert_near(Repeat(vec2(7, -7), vec2(4, 3)), vec2(-1), 1e-6);
}

struct BallOverFloor
{
    height: f32,
}

impl Scene for BallOverFloor
{
    fn Distance(self, p: vec3) -> f32
    {
        return min(p.y, Sphere(p - vec3(0, self.height, 0), 1));
    }
}

[test]
fn RaysHitAndMiss()
{
    let scene = BallOverFloor(3);
    let hit = scene.March(vec3(0.6, 3, 5), vec3(0, 0, -1), 20, 1e-5, 64);
    assert(hit.found);
    assert_near(hit.travelled, 4.2, 1e-3);
    assert_near(scene.Normal(vec3(0.6, 3, 0.8), 0.01), vec3(0.6, 0, 0.8), 0.01);
    assert_eq(scene.March(vec3(2, 3, 5), vec3(0, 0, -1), 20, 1e-5, 64), Hit(false, 20));
}

[test]
fn ShadowsHaveAPenumbra()
{
    let scene = BallOverFloor(3);
    let up = vec3(0, 1, 0);
    assert_eq(scene.Shadow(vec3(0), up, 0.02, 10, 0.1, 64), 0);
    assert_eq(scene.Shadow(vec3(4, 0, 0), up, 0.02, 10, 0.1, 64), 1);
    assert_near(scene.Shadow(vec3(1.15, 0, 0), up, 0.02, 10, 0.1, 64), 0.492943, 0.01);
}

[test]
fn OcclusionSeesWhatIsOverhead()
{
    let scene = BallOverFloor(2);
    assert_near(scene.Occlusion(vec3(9, 0, 0), vec3(0, 1, 0), 1), 1, 1e-5);
    assert_near(scene.Occlusion(vec3(0), vec3(0, 1, 0), 1), (1 + 1 + 1.0 / 3) / 4, 1e-5);
}
