/// Normals: their frames, their maps, and compact ways to store them. Tangent space is glTF's, with +z out of the
/// surface.
module Std.Normal;

import NormalizeOr, OrthonormalBasis from Std.Math;

/// The matrix that carries the normals of a model through its transform, which may scale unevenly or mirror.
/// Normalise what it gives.
[export]
fn Matrix(transform: mat3) -> mat3
{
    let m = transform;
    let cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * (dot(m[0], cofactors[0]) < 0 ? -1.0 : 1.0);
}

/// The matrix from tangent space, for an interpolated normal and tangent. `tangent.w` is the bitangent's sign.
[export]
fn TangentFrame(normal: vec3, tangent: vec4) -> mat3
{
    let n = normalize(normal);
    let t = NormalizeOr(tangent.xyz - n * dot(n, tangent.xyz), OrthonormalBasis(n)[0]);
    return mat3(t, cross(n, t) * (tangent.w < 0 ? -1.0 : 1.0), n);
}

/// The unit normal of a surface that is raised by a height, from how its position and that height change along any
/// two directions: `Normal.Bump(normal, ddx(world), ddy(world), vec2(ddx(height), ddy(height)))`.
[export]
fn Bump(normal: vec3, positionDx: vec3, positionDy: vec3, heightChange: vec2) -> vec3
{
    return normalize(normal - SurfaceGradient(normal, positionDx, positionDy, heightChange));
}

/// The matrix from tangent space for a mesh without tangents, from the derivatives of its position and its texture
/// coordinates. The tangent follows u, and the bitangent is on the side to which v grows.
[export]
fn DerivedFrame(normal: vec3, positionDx: vec3, positionDy: vec3, uvDx: vec2, uvDy: vec2) -> mat3
{
    let alongU = SurfaceGradient(normal, positionDx, positionDy, vec2(uvDx.x, uvDy.x));
    let alongV = SurfaceGradient(normal, positionDx, positionDy, vec2(uvDx.y, uvDy.y));
    return TangentFrame(normal, vec4(alongU, dot(cross(normal, alongU), alongV)));
}

fn SurfaceGradient(normal: vec3, positionDx: vec3, positionDy: vec3, change: vec2) -> vec3
{
    let acrossY = cross(positionDy, normal);
    let area = dot(positionDx, acrossY);
    return area == 0 ? vec3(0) : (change.x * acrossY + change.y * cross(normal, positionDx)) / area;
}

/// The unit normal in a texel of a normal map. `strength` scales its slope.
[export]
fn FromMap(texel: vec3, strength: f32) -> vec3
{
    return normalize((texel * 2 - 1) * vec3(strength, strength, 1));
}

/// The same as `FromTwoChannelMap`.
[export]
fn FromMap(texel: vec2, strength: f32) -> vec3
{
    return FromTwoChannelMap(texel, strength);
}

/// `FromMap` for a map that stores only x and y, such as BC5.
[export]
fn FromTwoChannelMap(texel: vec2, strength: f32) -> vec3
{
    let xy = texel * 2 - 1;
    return normalize(vec3(xy * strength, sqrt(max(1 - dot(xy, xy), 1e-8))));
}

/// Lays a detail normal over a base one, by the turn that takes +z to the base. All are in tangent space.
[export]
fn Blend(base: vec3, detail: vec3) -> vec3
{
    let halfway = base + vec3(0, 0, 1);
    let mirrored = vec3(-detail.xy, detail.z);
    return halfway * (dot(halfway, mirrored) / halfway.z) - mirrored;
}

fn Unfold(p: vec2) -> vec2
{
    return (1 - abs(p.yx)) * select(p >= 0, vec2(1), vec2(-1));
}

/// A direction as a point of the square from -1 to 1, by way of an octahedron.
[export]
fn EncodeOctahedral(direction: vec3) -> vec2
{
    let p = direction.xy / dot(abs(direction), vec3(1));
    return direction.z >= 0 ? p : Unfold(p);
}

/// The unit vector for a point of `EncodeOctahedral`.
[export]
fn DecodeOctahedral(p: vec2) -> vec3
{
    let z = 1 - abs(p.x) - abs(p.y);
    return normalize(vec3(z >= 0 ? p : Unfold(p), z));
}

/// A direction in 32 bits: its octahedral point as two 16-bit signed normalised numbers.
[export]
fn Pack(direction: vec3) -> u32
{
    return pack_snorm2x16(EncodeOctahedral(direction));
}

/// The unit vector for the bits of `Pack`.
[export]
fn Unpack(bits: u32) -> vec3
{
    return DecodeOctahedral(unpack_snorm2x16(bits));
}

[test]
fn MatrixIsAlongTheInverseTranspose()
{
    let mirroring = mat3(2, 0, 1, 0, -3, 0, 1, 1, 1);
    let normal = normalize(Matrix(mirroring) * vec3(1, 2, 3));
    assert_near(normal, vec3(-0.386244, -0.096561, 0.917329), 1e-5);
}

[test]
fn TangentFrameIsMadeOrthonormal()
{
    assert_near(TangentFrame(vec3(0, 2, 0), vec4(3, 1, 0, -1)), mat3(1, 0, 0, 0, 0, 1, 0, 1, 0), 1e-6);
    assert_near(determinant(TangentFrame(vec3(0, 1, 0), vec4(0))), 1, 1e-6);
}

[test]
fn BumpLeansAwayFromTheRise()
{
    // The height is 0.75 * x.
    let up = vec3(0, 0, 1);
    assert_near(Bump(up, vec3(2, 1, 0), vec3(1, -3, 0), vec2(1.5, 0.75)), vec3(-0.6, 0, 0.8), 1e-6);
    assert_near(Bump(up, vec3(0), vec3(0), vec2(1)), up, 1e-6);
}

[test]
fn DerivedFrameFollowsTheTexture()
{
    // u is y / 2, and v is x: a mirrored mapping.
    let frame = DerivedFrame(vec3(0, 0, 1), vec3(2, 1, 0), vec3(1, -3, 0), vec2(0.5, 2), vec2(-1.5, 1));
    assert_near(frame, mat3(0, 1, 0, 1, 0, 0, 0, 0, 1), 1e-6);
}

[test]
fn MapsAreDecoded()
{
    assert_near(FromMap(vec3(0.8, 0.5, 0.9), 1), vec3(0.6, 0, 0.8), 1e-6);
    assert_near(FromMap(vec3(0.8, 0.5, 0.9), 0), vec3(0, 0, 1), 1e-6);
    assert_near(FromTwoChannelMap(vec2(0.5, 0.2), 2), vec3(0, -0.83205, 0.5547), 1e-5);
    assert_near(FromMap(vec2(0.5, 0.2), 2), vec3(0, -0.83205, 0.5547), 1e-5);
}

[test]
fn BlendTurnsTheDetail()
{
    assert_near(Blend(vec3(0.6, 0, 0.8), vec3(2, -3, 6) / 7), vec3(0.742857, -0.428571, 0.514286), 1e-5);
}

[test]
fn OctahedronFoldsItsLowerHalfOutwards()
{
    assert_near(EncodeOctahedral(vec3(1, -2, 5)), vec2(0.125, -0.25), 1e-6);
    assert_near(EncodeOctahedral(vec3(1, -2, -5)), vec2(0.75, -0.875), 1e-6);
    assert_eq(Pack(vec3(0, 0, -1)), 0x7FFF7FFF);
    for direction in array(vec3(0, 0, -1), vec3(-1, 0, 0), vec3(2, -3, 6) / 7, vec3(-6, 2, -3) / 7)
    {
        assert_near(DecodeOctahedral(EncodeOctahedral(direction)), direction, 1e-5);
        assert_near(Unpack(Pack(direction)), direction, 1e-4);
    }
}
