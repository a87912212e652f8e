/// The vertex streams of static, skinned and instanced meshes, and how each gets into the world.
module Std.Mesh;

import Point from Std.Material;
import Matrix from Std.Normal;

/// The first stream of every mesh.
[export]
struct Vertex
{
    position: vec3,
    normal: vec3,
    tangent: vec4,
    uv: vec2,
}

/// The second stream of a skinned mesh.
[export]
struct Skin
{
    [format(uint16x4)] joints: uvec4,
    /// They sum to 1.
    weights: vec4,
}

/// The second stream of an instanced mesh.
[export]
struct Instance
{
    /// Where in the model this copy stands.
    transform: mat4,
}

/// An affine transform, ready for vertices, in 96 bytes.
[export]
struct Placement
{
    /// The first three rows of the matrix.
    rows: mat3x4,
    normals: mat3,
}

impl Placement
{
    /// From a matrix that may scale unevenly or shear.
    fn New(transform: mat4) -> Placement
    {
        return Placement(mat3x4(transpose(transform)), Matrix(mat3(transform)));
    }

    /// The vertex, moved. Its normal and tangent are no longer of unit length.
    [operator("*")]
    fn Move(self, vertex: Vertex) -> Vertex
    {
        let tangent = vec4(vec4(vertex.tangent.xyz, 0) * self.rows, vertex.tangent.w);
        return Vertex(vec4(vertex.position, 1) * self.rows, self.normals * vertex.normal, tangent, vertex.uv);
    }
}

impl Vertex
{
    /// A vertex that is in world space, as a material takes it.
    fn ToPoint(self) -> Point
    {
        return Point(self.position, normalize(self.normal), self.tangent, self.uv);
    }
}

[test]
fn NormalsStayAcrossAStretchedSurface()
{
    let stretch = mat4(vec4(2, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), vec4(5, 6, 7, 1));
    let vertex = Vertex(vec3(1, 2, 3), vec3(3, 2, 0), vec4(2, -3, 0, -1), vec2(8, 9));
    let point = (Placement.New(stretch) * vertex).ToPoint();
    assert_near(point.normal, vec3(0.6, 0.8, 0), 1e-6);
    assert_eq(point, Point(vec3(7, 8, 10), point.normal, vec4(4, -3, 0, -1), vec2(8, 9)));
}
