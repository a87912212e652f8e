/// All the arithmetic of quaternions, for blending and integrating rotations.
/// `import Quaternion from Std.Quaternions;` gives the type of `Std.Math` with these methods too.
module Std.Quaternions;

[export]
import Quaternion from Std.Math;

impl Quaternion
{
    /// The sum of the components.
    [operator("+")]
    fn Add(self, other: Quaternion) -> Quaternion
    {
        return Quaternion(self.imaginary + other.imaginary, self.real + other.real);
    }

    /// The difference of the components.
    [operator("-")]
    fn Subtract(self, other: Quaternion) -> Quaternion
    {
        return Quaternion(self.imaginary - other.imaginary, self.real - other.real);
    }

    /// The other quaternion for the same rotation.
    [operator("-")]
    fn Negate(self) -> Quaternion
    {
        return Quaternion(-self.imaginary, -self.real);
    }

    /// Each component, divided.
    [operator("/")]
    fn Divide(self, divisor: f32) -> Quaternion
    {
        return Quaternion(self.imaginary / divisor, self.real / divisor);
    }

    /// For two rotations, the cosine of half the angle between them.
    fn Dot(self, other: Quaternion) -> f32
    {
        return dot(self.imaginary, other.imaginary) + self.real * other.real;
    }

    /// The unit quaternion in the same direction: a rotation again, after sums or many products.
    fn Normalize(self) -> Quaternion
    {
        return self * rsqrt(self.Dot(self));
    }
}

impl f32
{
    /// Each component, scaled.
    [operator("*")]
    fn Multiply(self, quaternion: Quaternion) -> Quaternion
    {
        return quaternion * self;
    }
}

[test]
fn ArithmeticIsOnComponents()
{
    let a = Quaternion(vec3(1, 2, 3), 4);
    let b = Quaternion(vec3(8, 6, 4), 2);
    assert_eq(a + b / 2, Quaternion(vec3(5), 5));
    assert_eq(2 * a - -b, Quaternion(vec3(10), 10));
    assert_eq(a.Dot(b), 40);
}

[test]
fn ANormalizedSumIsHalfWay()
{
    let none: Quaternion;
    let half = (none + Quaternion.FromAxisAngle(vec3(0, 0, 1), 1)).Normalize();
    assert_near(half * vec3(1, 0, 0), vec3(0.877583, 0.479426, 0), 1e-3);
}
