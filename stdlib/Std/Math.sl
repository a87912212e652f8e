/// Ranges, rotations and frames. Space is right-handed, matrices multiply column vectors, and angles are radians,
/// counter-clockwise when the axis points at the viewer.
module Std.Math;

/// Half a turn.
[export]
const Pi = 3.14159265358979;

/// A whole turn.
[export]
const Tau = 6.28318530717959;

/// `x * x`.
[export]
fn Square[T: Number](x: T) -> T
{
    return x * x;
}

/// How far `x` is along the way from `a` to `b`: 0 at `a`, 1 at `b`, and not clamped.
[export]
fn InverseLerp[T: Float](a: T, b: T, x: T) -> T
{
    return (x - a) / (b - a);
}

/// Carries `x` from one range to another, and past its ends.
[export]
fn Remap[T: Float](x: T, fromStart: T, fromEnd: T, toStart: T, toEnd: T) -> T
{
    return lerp(toStart, toEnd, InverseLerp(fromStart, fromEnd, x));
}

/// `Remap`, stopping at the ends of the range.
[export]
fn RemapClamped[T: Float](x: T, fromStart: T, fromEnd: T, toStart: T, toEnd: T) -> T
{
    return lerp(toStart, toEnd, saturate(InverseLerp(fromStart, fromEnd, x)));
}

/// Like `smoothstep`, but its second derivative is 0 at both ends too.
[export]
fn Smootherstep[T: Float](low: T, high: T, x: T) -> T
{
    let t = saturate(InverseLerp(low, high, x));
    return t * t * t * (t * (t * 6 - 15) + 10);
}

/// The lesser of the two components.
[export]
fn MinComponent(v: vec2) -> f32
{
    return min(v.x, v.y);
}

/// The least of the three components.
[export]
fn MinComponent(v: vec3) -> f32
{
    return min(v.x, min(v.y, v.z));
}

/// The least of the four components.
[export]
fn MinComponent(v: vec4) -> f32
{
    return min(min(v.x, v.y), min(v.z, v.w));
}

/// The greater of the two components.
[export]
fn MaxComponent(v: vec2) -> f32
{
    return max(v.x, v.y);
}

/// The greatest of the three components.
[export]
fn MaxComponent(v: vec3) -> f32
{
    return max(v.x, max(v.y, v.z));
}

/// The greatest of the four components.
[export]
fn MaxComponent(v: vec4) -> f32
{
    return max(max(v.x, v.y), max(v.z, v.w));
}

/// `normalize(v)`, or `fallback` where `v` is too short to have a direction.
[export]
fn NormalizeOr[T: Float](v: T, fallback: T) -> T
{
    let squared = dot(v, v);
    return squared > 1e-30 ? v * rsqrt(squared) : fallback;
}

/// Turns the plane, x towards y.
[export]
fn Rotation2D(angle: f32) -> mat2
{
    let c = cos(angle);
    let s = sin(angle);
    return mat2(c, s, -s, c);
}

/// Turns about the x axis, y towards z.
[export]
fn RotationX(angle: f32) -> mat3
{
    let c = cos(angle);
    let s = sin(angle);
    return mat3(1, 0, 0, 0, c, s, 0, -s, c);
}

/// Turns about the y axis, z towards x.
[export]
fn RotationY(angle: f32) -> mat3
{
    let c = cos(angle);
    let s = sin(angle);
    return mat3(c, 0, -s, 0, 1, 0, s, 0, c);
}

/// Turns about the z axis, x towards y.
[export]
fn RotationZ(angle: f32) -> mat3
{
    return mat3(Rotation2D(angle));
}

/// Turns about a unit axis.
[export]
fn Rotation(axis: vec3, angle: f32) -> mat3
{
    return Quaternion.FromAxisAngle(axis, angle).ToMatrix();
}

/// The same as `Rotation2D`.
[export]
fn Rotation(angle: f32) -> mat2
{
    return Rotation2D(angle);
}

/// A right-handed frame whose third column is the unit vector `normal`.
[export]
fn OrthonormalBasis(normal: vec3) -> mat3
{
    // Duff et al. 2017: turn the nearer pole onto the normal, so that the divisor is never under 1.
    let pole = normal.z >= 0 ? 1.0 : -1.0;
    let k = normal.xy / (pole + normal.z);
    let tangent = vec3(1 - pole * normal.x * k.x, -pole * normal.x * k.y, -pole * normal.x);
    return mat3(tangent, cross(normal, tangent), normal);
}

/// The view matrix of a camera at `eye`, which looks down its own -z axis at `target`.
[export]
fn LookAt(eye: vec3, target: vec3, up: vec3) -> mat4
{
    let back = normalize(eye - target);
    let right = normalize(cross(up, back));
    let turn = transpose(mat3(right, cross(back, right), back));
    return mat4(vec4(turn[0], 0), vec4(turn[1], 0), vec4(turn[2], 0), vec4(turn * -eye, 1));
}

/// Projects view space into Vulkan's clip space: y points down, and depth runs from 0 at `near` to 1 at `far`.
/// Swap the two for reversed depth. `aspect` is width over height.
[export]
fn Perspective(verticalAngle: f32, aspect: f32, near: f32, far: f32) -> mat4
{
    let focal = 1 / tan(verticalAngle / 2);
    let k = far / (near - far);
    return mat4(vec4(focal / aspect, 0, 0, 0), vec4(0, -focal, 0, 0), vec4(0, 0, k, -1), vec4(0, 0, k * near, 0));
}

/// A rotation, as a unit quaternion; by default, none. In a buffer it is the four floats x, y, z, w.
/// `Std.Quaternions` gives it the rest of its arithmetic.
[export]
struct Quaternion
{
    imaginary: vec3,
    real: f32 = 1,
}

impl Quaternion
{
    /// The turn about a unit axis.
    fn FromAxisAngle(axis: vec3, angle: f32) -> Quaternion
    {
        return Quaternion(axis * sin(angle / 2), cos(angle / 2));
    }

    /// The shortest turn that takes one unit vector to another.
    fn Between(start: vec3, end: vec3) -> Quaternion
    {
        // Between opposite vectors the sum is only rounding, and any axis across them will do.
        let sum = start + end;
        if (dot(sum, sum) < 1e-10)
            return Quaternion(OrthonormalBasis(start)[0], 0);
        let turn = normalize(vec4(cross(start, sum), dot(sum, sum) / 2));
        return Quaternion(turn.xyz, turn.w);
    }

    /// The product: the rotation that applies `other` first, and then this one.
    [operator("*")]
    fn Multiply(self, other: Quaternion) -> Quaternion
    {
        let a = self.imaginary;
        let b = other.imaginary;
        return Quaternion(self.real * b + other.real * a + cross(a, b), self.real * other.real - dot(a, b));
    }

    /// Each component, scaled.
    [operator("*")]
    fn Multiply(self, factor: f32) -> Quaternion
    {
        return Quaternion(self.imaginary * factor, self.real * factor);
    }

    /// The rotation that undoes this one.
    fn Inverse(self) -> Quaternion
    {
        return Quaternion(-self.imaginary, self.real);
    }

    /// The vector, turned.
    [operator("*")]
    fn Rotate(self, v: vec3) -> vec3
    {
        let twice = 2 * cross(self.imaginary, v);
        return v + self.real * twice + cross(self.imaginary, twice);
    }

    /// The same rotation as a matrix.
    fn ToMatrix(self) -> mat3
    {
        let q = self.imaginary;
        let w = q * self.real;
        let d = self.real * self.real - 0.5;
        return 2 * mat3(q * q.x + vec3(d, w.z, -w.y), q * q.y + vec3(-w.z, d, w.x), q * q.z + vec3(w.y, -w.x, d));
    }

    /// The rotation that is `t` of the way to `other`, at a steady speed and by the shorter way round.
    fn Slerp(self, other: Quaternion, t: f32) -> Quaternion
    {
        let a = vec4(self.imaginary, self.real);
        let b = vec4(other.imaginary, other.real);
        let cosine = dot(a, b);
        let weights = vec2(1 - t, t);
        // Between close rotations the sines vanish, and the chord is as good as the arc.
        if (abs(cosine) < 0.9995)
            weights = sin(weights * acos(abs(cosine)));
        let blend = normalize(a * weights.x + (cosine < 0 ? -b : b) * weights.y);
        return Quaternion(blend.xyz, blend.w);
    }
}

[test]
fn ConstantsAreTurns()
{
    assert_near(Pi, 3.141593, 1e-6);
    assert_eq(Tau, 2 * Pi);
}

[test]
fn SquareTakesAnyNumber()
{
    assert_eq(Square(-3), 9);
    assert_eq(Square(vec2(1.5, -2)), vec2(2.25, 4));
}

[test]
fn RemapExtrapolatesUnlessClamped()
{
    assert_near(InverseLerp(2.0, 10.0, 4.0), 0.25, 1e-6);
    assert_near(Remap(15.0, 0.0, 10.0, 100.0, 200.0), 250, 1e-4);
    assert_near(RemapClamped(15.0, 0.0, 10.0, 100.0, 200.0), 200, 1e-4);
    assert_near(RemapClamped(vec2(1, -9), vec2(4), vec2(0), vec2(0), vec2(8)), vec2(6, 8), 1e-5);
}

[test]
fn SmootherstepIsTheQuintic()
{
    assert_near(Smootherstep(vec3(1), vec3(5), vec3(0, 2, 9)), vec3(0, 0.103516, 1), 1e-6);
}

[test]
fn ComponentsAreCompared()
{
    assert_eq(MinComponent(vec3(2, 5, -1)), -1);
    assert_eq(MaxComponent(vec3(2, 5, -1)), 5);
    assert_eq(vec2(MinComponent(vec2(2, 5)), MaxComponent(vec2(2, 5))), vec2(2, 5));
    assert_eq(vec2(MinComponent(vec4(2, 5, 7, -1)), MaxComponent(vec4(2, 5, -1, 7))), vec2(-1, 7));
}

[test]
fn NormalizeOrSurvivesZero()
{
    assert_near(NormalizeOr(vec2(3, 4), vec2(1, 0)), vec2(0.6, 0.8), 1e-6);
    assert_eq(NormalizeOr(vec3(0), vec3(0, 1, 0)), vec3(0, 1, 0));
}

[test]
fn RotationsAreCounterClockwise()
{
    let v = vec3(1, 2, 3);
    assert_near(Rotation2D(0.7) * v.xy, vec2(-0.523593, 2.173902), 1e-3);
    assert_near(Rotation(0.7) * v.xy, vec2(-0.523593, 2.173902), 1e-3);
    assert_near(RotationX(0.7) * v, vec3(1, -0.402969, 3.582962), 1e-3);
    assert_near(RotationY(0.7) * v, vec3(2.697495, 2, 1.650309), 1e-3);
    assert_near(RotationZ(0.7) * v, vec3(-0.523593, 2.173902, 3), 1e-3);
    assert_near(Rotation(vec3(2, -3, 6) / 7, 0.7) * v, vec3(-1.033435, 1.328121, 3.341872), 1e-3);
}

[test]
fn BasisIsOrthonormalAndRightHandedAtThePolesToo()
{
    for normal in array(vec3(0, 0, 1), vec3(0, 0, -1), vec3(1, 0, 0), vec3(2, -3, 6) / 7, vec3(-6, 2, -3) / 7)
    {
        let basis = OrthonormalBasis(normal);
        assert_eq(basis[2], normal);
        assert_near(transpose(basis) * basis, mat3(1), 1e-5);
        assert_near(determinant(basis), 1, 1e-5);
    }
}

[test]
fn LookAtPutsTheTargetAhead()
{
    let view = LookAt(vec3(5, 1, 0), vec3(0, 1, 0), vec3(0, 1, 0));
    assert_near(view * vec4(0, 1, 0, 1), vec4(0, 0, -5, 1), 1e-5);
    assert_near(view * vec4(0, 3, -1, 1), vec4(1, 2, -5, 1), 1e-5);
}

[test]
fn PerspectiveFillsVulkanClipSpace()
{
    let projection = Perspective(Pi / 2, 2, 1, 10);
    assert_near(projection * vec4(2, 1, -1, 1), vec4(1, -1, 0, 1), 1e-3);
    assert_near(projection * vec4(0, 0, -10, 1), vec4(0, 0, 10, 10), 1e-3);
}

[test]
fn QuaternionsComposeAndUndo()
{
    let first = Quaternion.FromAxisAngle(vec3(1, 0, 0), 0.4);
    let both = Quaternion.FromAxisAngle(vec3(0, 0.6, 0.8), 2).Multiply(first);
    let turned = vec3(1.026106, 3.198246, 1.648735);
    assert_near(both.Rotate(vec3(1, 2, 3)), turned, 1e-3);
    assert_near(both.ToMatrix() * vec3(1, 2, 3), turned, 1e-3);
    assert_near(both.Inverse().Rotate(turned), vec3(1, 2, 3), 1e-3);
}

[test]
fn QuaternionsMultiplyAsHamiltonSaid()
{
    let product = Quaternion(vec3(2, 3, 4), 1);
    product *= Quaternion(vec3(6, 7, 8), 5);
    assert_eq(product, Quaternion(vec3(12, 30, 24), -60));
    assert_eq(product * 0.5, Quaternion(vec3(6, 15, 12), -30));
    assert_eq(Quaternion(vec3(0.5), 0.5) * vec3(1, 2, 3), vec3(3, 1, 2));
}

[test]
fn BetweenHandlesOppositeVectors()
{
    let start = vec3(0, 0.6, 0.8);
    for end in array(vec3(1, 0, 0), start, -start)
        assert_near(Quaternion.Between(start, end).Rotate(start), end, 1e-5);
}

[test]
fn SlerpIsSteadyAndTakesTheShortWay()
{
    let none: Quaternion;
    let axis = vec3(0, 0, 1);
    let x = vec3(1, 0, 0);
    assert_near(none.Slerp(Quaternion.FromAxisAngle(axis, 2), 0.25).Rotate(x), vec3(0.877583, 0.479426, 0), 1e-3);
    assert_near(
        none.Slerp(Quaternion.FromAxisAngle(axis, Tau - 2), 0.25).Rotate(x), vec3(0.877583, -0.479426, 0), 1e-3
    );
    assert_near(none.Slerp(none, 0.5).real, 1, 1e-6);
}

[test]
fn TurnsBetweenNearlyOppositeVectors()
{
    let start = normalize(vec3(2, 3, 6));
    for gap in array(0, 1e-7, 1e-6, 2e-5, 1e-3)
    {
        let end = -start * 1.0000001 + gap * vec3(3, -2, 0);
        assert_near(Quaternion.Between(start, end).Rotate(start), end, 1e-4);
    }
}
