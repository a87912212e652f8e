/// What a surface looks like, apart from how it is drawn. `Std.Surface` has the passes, and passes all of this on.
module Std.Material;

import TangentFrame from Std.Normal;

/// A point of a mesh, in world space.
[export]
struct Point
{
    position: vec3,
    /// Of unit length.
    normal: vec3,
    /// Along u, with the sign of the bitangent in `w`.
    tangent: vec4,
    uv: vec2,
}

impl Point
{
    /// A direction in tangent space, as from `Normal.FromMap`, in world space.
    fn FromTangentSpace(self, direction: vec3) -> vec3
    {
        return TangentFrame(self.normal, self.tangent) * direction;
    }
}

/// What a point does with light, in glTF's metallic-roughness terms. Colours are linear.
[export]
struct Look
{
    albedo: vec3 = vec3(1),
    alpha: f32 = 1,
    metallic: f32,
    roughness: f32 = 0.5,
    emission: vec3,
}

/// A material gives `Describe`, and whatever else differs from the defaults.
[export]
interface Material
{
    /// Whether backs are drawn too, with the normal turned round.
    const IsTwoSided: bool = false;

    /// Every pass cuts holes where `alpha` is less than this.
    const AlphaCutoff: f32 = 0;

    /// Moves a vertex, in every pass.
    fn Displace(point: Point) -> Point { return point; }

    /// The look of a fragment.
    fn Describe(point: Point) -> Look;

    /// The unit normal that a fragment is lit by.
    fn Normal(point: Point) -> vec3 { return point.normal; }
}

/// White and matt.
[export]
struct Plain { }

impl Material for Plain
{
    fn Describe(_point: Point) -> Look { return Look(); }
}

/// A change to the look of any material, such as rain or snow.
[export]
interface Coat
{
    /// The look with the coat on.
    fn Cover(point: Point, look: Look) -> Look;
}

/// A material under a coat, which is a material again: `Coated[Coated[Brick, Moss], Rain]`.
[export]
struct Coated[M: Material, C: Coat] { }

impl Material for Coated[M, C]
{
    const IsTwoSided = M.IsTwoSided;
    const AlphaCutoff = M.AlphaCutoff;

    fn Displace(point: Point) -> Point { return M.Displace(point); }
    fn Describe(point: Point) -> Look { return C.Cover(point, M.Describe(point)); }
    fn Normal(point: Point) -> vec3 { return M.Normal(point); }
}

const Wall = Point(vec3(1, 2, 3), vec3(1, 0, 0), vec4(0, 0, -1, 1), vec2(0.25, 0.5));

struct Soot { }

impl Coat for Soot
{
    fn Cover(point: Point, look: Look) -> Look
    {
        look.albedo *= point.uv.x;
        return look;
    }
}

[test]
fn TangentSpaceFollowsTheTangent()
{
    assert_near(Wall.FromTangentSpace(vec3(1, 2, 3)), vec3(3, 2, -1), 1e-6);
}

[test]
fn CoatsChangeOnlyTheLook()
{
    assert_eq(Coated[Coated[Plain, Soot], Soot].Describe(Wall), Look(albedo: vec3(0.0625)));
    assert_eq(Coated[Plain, Soot].Displace(Wall), Wall);
    assert_eq(Coated[Plain, Soot].Normal(Wall), vec3(1, 0, 0));
}
