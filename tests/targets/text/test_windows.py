"""The recipes of docs/targets.md give an OpenGL or WebGL host the picture and the values of a WebGPU one."""

import pytest

from tests.samples.on_vulkan import resources_of
from tests.samples.test_text_targets import SIZE, scene
from tests.support.targets import Shader
from tests.support.vendors import shader_for

HEIGHT = {"sl_target_height": 6.0}

#: A triangle that is not symmetric. `Turn` rotates its vertices, as a host would its indices.
SOURCE = """
option Turn: i32 = 0;
option Mirror: f32 = 1;
struct Varyings { [builtin(position)] position: vec4, slope: f32, [interp(flat)] corner: f32 }
[entry(vert)] fn Vertex([builtin(vertex_index)] index: i32) -> Varyings
{
    let i = (index + Turn) % 3;
    let at = array(vec2(-1, -1), vec2(2.2, -0.9), vec2(-0.9, 1.3))[i];
    return Varyings(vec4(at.x * Mirror, at.y, 0.5, 1), at.y, f32(i + 1));
}
[entry(frag)] fn Fragment(v: Varyings, [builtin(frag_coord)] at: vec4, [builtin(front_facing)] isFront: bool) -> vec4
{
    return vec4(at.y / 8, 0.5 + ddy(v.slope), v.corner / 8 + f32(isFront) / 2, 1);
}
"""


def on_webgpu(mirror):
    picture = shader_for("tint", SOURCE, {"Mirror": mirror}).draw(size=(8, 6)).color[..., :3]
    assert 0 < (picture[..., 0] > 0).mean() < 1
    return picture


@pytest.mark.parametrize("mirror", ["1", "-1"])
def test_on_a_webgl_canvas(mirror):
    shader = shader_for("angle", SOURCE, {"Mirror": mirror, "Turn": "1"}, origin="bottom-left")
    frame = shader.draw(size=(8, 6), canvas=True, front_face="ccw", uniforms=HEIGHT)
    assert frame.color[..., :3] / 255 == pytest.approx(on_webgpu(mirror), abs=0.006)


@pytest.mark.parametrize("mirror", ["1", "-1"])
def test_in_a_webgl_texture(mirror):
    frame = shader_for("angle", SOURCE, {"Mirror": mirror, "Turn": "1"}).draw(size=(8, 6), front_face="cw")
    assert frame.color[..., :3] == pytest.approx(on_webgpu(mirror), abs=0.002)


@pytest.mark.parametrize("mirror", ["1", "-1"])
def test_in_an_opengl_texture(mirror):
    picture = Shader(SOURCE, "glsl", {"Mirror": mirror}).draw(size=(8, 6)).color
    assert picture[..., :3] == pytest.approx(on_webgpu(mirror), abs=0.02)


@pytest.mark.parametrize(("target", "version"), [("glsl", 330), ("glsl", 450), ("glsl-es", 310)])
def test_in_an_opengl_window(target, version):
    shader = Shader(SOURCE, target, glsl_version=version, origin="bottom-left")
    # The judge gives the bottom row first, and takes clockwise triangles to face the front.
    picture = shader.draw(size=(8, 6), uniforms=HEIGHT if target == "glsl-es" else None).color[::-1]
    assert picture[..., :2] == pytest.approx(on_webgpu("1")[..., :2], abs=0.002)


def test_an_offset_for_interpolation_points_down():
    source = SOURCE.replace("ddy(v.slope)", "interpolate_at_offset(v.slope, vec2(0, 0.25)) - v.slope")
    picture = Shader(source, "glsl", origin="bottom-left").draw(size=(8, 6)).color[::-1]
    assert picture[0, 1, 1] == pytest.approx(0.5 + 0.25 * 2 / 6, abs=0.002)


def test_other_targets_ignore_the_origin():
    for target in ("spv", "hlsl", "msl", "wgsl"):
        assert (
            Shader(SOURCE, target, origin="bottom-left").codes.popitem()[1] == Shader(SOURCE, target).codes.popitem()[1]
        )


def test_the_raymarch_sample_is_upright_on_a_canvas():
    program, made, _, _ = scene("raymarch")
    resources = resources_of(made, levels=1)
    expected = shader_for("tint", program).draw(resources, size=SIZE).color[..., :3].clip(0, 1)
    shader = shader_for("angle", program, origin="bottom-left")
    frame = shader.draw(resources, size=SIZE, canvas=True, uniforms={"sl_target_height": float(SIZE[1])})
    assert abs(expected - expected[::-1]).mean() > 0.05
    assert (abs(frame.color[..., :3] / 255 - expected).max(2) > 0.02).mean() < 0.01
