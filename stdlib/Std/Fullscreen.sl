/// One triangle that covers the target, for effects. `import Vertex, Varyings from Std.Fullscreen;` gives a shader its
/// vertex stage; draw three vertices, with no buffer.
module Std.Fullscreen;

/// What the fragment stage receives.
[export]
struct Varyings
{
    [builtin(position)] position: vec4,
    /// From 0 to 1 over the target, and (0, 0) where clip space is (-1, -1): in Vulkan, the top left.
    uv: vec2,
}

/// The vertex stage.
[export, entry(vert)]
fn Vertex([builtin(vertex_index)] index: u32) -> Varyings
{
    return Corner(index);
}

/// Corner 0, 1 or 2 of the triangle, for a vertex stage of your own. In Vulkan it is counter-clockwise.
[export]
fn Corner(index: u32) -> Varyings
{
    let uv = vec2(uvec2(index & 2, (index & 1) * 2));
    return Varyings(vec4(uv * 2 - 1, 0, 1), uv);
}

/// A pixel, counted from the top left, as a point with square units: (0, 0) at the centre, and y from -1 at the
/// bottom to 1 at the top.
[export]
fn Centered(pixel: vec2, resolution: vec2) -> vec2
{
    return (2 * pixel - resolution) * vec2(1, -1) / resolution.y;
}

[test]
fn TriangleCoversClipSpace()
{
    assert_eq(Corner(0), Varyings(vec4(-1, -1, 0, 1), vec2(0, 0)));
    assert_eq(Corner(1), Varyings(vec4(-1, 3, 0, 1), vec2(0, 2)));
    assert_eq(Corner(2), Varyings(vec4(3, -1, 0, 1), vec2(2, 0)));
}

[test]
fn CenteredHasSquareUnitsAndYUp()
{
    assert_near(Centered(vec2(0), vec2(200, 100)), vec2(-2, 1), 1e-6);
    assert_near(Centered(vec2(100, 75), vec2(200, 100)), vec2(0, -0.5), 1e-6);
}
