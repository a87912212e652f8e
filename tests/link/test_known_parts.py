"""Branches that one constant part of a value decides, and the parts that a test does not need."""

from pathlib import Path

import numpy as np
import pytest

import shaderlang
from shaderlang.link import dead_calls
from tests.judges import spirv
from tests.judges.vulkan import Image
from tests.support.targets import TEXT_TARGETS, Shader

HEAD = """
option Opaque: bool = true;
external { map: sampler2D, mask: sampler2D }
struct Look { albedo: vec3, alpha: f32 = 1 }
struct Layers { top: Look, color: vec4 }
fn Alpha(uv: vec2) -> f32 { return const_select(Opaque, 1.0, mask.Sample(uv).a); }
fn Describe(uv: vec2) -> Look { return Look(map.Sample(uv).rgb, Alpha(uv)); }
fn Color(uv: vec2) -> vec4 { return vec4(map.Sample(uv).rgb, Alpha(uv)); }
fn Stack(uv: vec2) -> Layers { return Layers(Describe(uv), Color(uv) * vec4(uv, 2, 1)); }
fn Filled(uv: vec2) -> Look
{
    let look: Look;
    look.albedo = map.Sample(uv).rgb;
    const if (!Opaque) look.alpha = mask.Sample(uv).a;
    return look;
}
fn Forced(uv: vec2) -> vec4 { let color = vec4(0); color.rgb = map.Sample(uv).rgb; color.a = Alpha(uv); return color; }
fn Fill(uv: vec2, inout look: Look) { look.albedo = map.Sample(uv).rgb; look.alpha *= Alpha(uv); }
fn Wet(look: Look, uv: vec2) -> Look
{
    if (uv.x > 2) return Look(vec3(0), look.alpha);
    for i in 0 -> 3 look.albedo[i] *= uv.y;
    return look;
}
fn Clip(look: Look) { if (look.alpha < 0.5) discard; }
"""
TESTS = [
    "if (Alpha(uv) < 0.5) discard;",
    "if (Describe(uv).alpha < 0.5) discard;",
    "let look = Describe(uv); if (look.alpha < 0.5) discard;",
    "let look = Filled(uv); look.albedo *= 2; let alpha = look.alpha; if (alpha * 2 < 1) discard;",
    "if (Color(uv).a < 0.5) discard;",
    "let color = Forced(uv); if (color[3] < 0.5) discard;",
    "if (Stack(uv).top.alpha < 0.5) discard;",
    "let layers = Stack(uv); if (layers.color.a < 0.5) discard;",
    "let look: Look; Fill(uv, inout look); if (look.alpha < 0.5) discard;",
    "if (Wet(Describe(uv), uv).alpha < 0.5) discard;",
    "Clip(Describe(uv));",
]


def pipeline(statements, result="()"):
    return f"""{HEAD} pipeline Draw()
    {{
        vert([builtin(vertex_index)] i: u32) {{ let uv = vec2(i & 2, (i & 1) * 2); return vec4(uv * 2 - 1, 0, 1); }}
        frag -> {result} {{ {statements} }}
    }}"""


def used(things):
    return [each["name"] for each in things if each["used"]]


@pytest.mark.parametrize("statements", TESTS)
def test_a_constant_alpha_leaves_no_sample_varying_or_discard(statements):
    shader = shaderlang.compile_source(pipeline(statements))
    spirv.validate(shader.code)
    text = spirv.disassemble(shader.code)
    assert [word for word in ("OpImage", "OpKill", "OpDemote", "OpTerminate", "Location") if word in text] == []
    assert used(shader.reflection["resources"]) == []
    for target in TEXT_TARGETS:
        code = shaderlang.compile_source(pipeline(statements), target=target, entry="Draw_frag").code
        assert "map" not in code and "discard" not in code, code


@pytest.mark.parametrize("statements", TESTS)
def test_a_sampled_alpha_keeps_only_its_own_sample_and_cuts_its_holes(statements):
    source = pipeline(statements + " return vec4(1);", "vec4")
    assert used(shaderlang.compile_source(source, options={"Opaque": False}).reflection["resources"]) == ["mask"]
    mask = np.random.default_rng(3).random((4, 4, 4), np.float32)
    frame = Shader(source, "spv", {"Opaque": "false"}).draw({"mask": Image(mask)})
    np.testing.assert_array_equal(frame.color[..., 0], mask[..., 3] >= 0.5)


def test_a_colour_pass_that_tests_against_a_uniform_does_not_pay_for_the_search(monkeypatch):
    monkeypatch.setattr(dead_calls, "without_dead_calls", lambda *_: pytest.fail("the search ran"))
    shaderlang.compile_file(Path(__file__).parents[2] / "samples/material.sl", options={"AlphaTest": True})


def test_a_colour_pass_keeps_the_sample_and_loses_the_discard():
    source = pipeline("let look = Describe(uv); Clip(look); return vec4(look.albedo, look.alpha);", "vec4")
    code = shaderlang.compile_source(source, target="wgsl").code
    assert "textureSample" in code and "discard" not in code


@pytest.mark.parametrize(
    "change",
    [
        "if (uv.x > 0.5) look.alpha = 0;",
        "if (uv.x < 0.5) { } else Clear(inout look);",
        "for _i in 0 -> i32(uv.x * 2) look.alpha = 0;",
        "let go = uv.x > 0.5; while (go) { if (look.alpha < 0.5) break; look.alpha = 0; }",
        "for i in 0 -> 2 { if (look.alpha < 0.5) discard; if (uv.x > 0.5) { look.alpha = 0; continue; } }",
        "switch (i32(uv.x * 2)) { case 1: { look.alpha = 0; if (uv.y < 2) break; look.alpha = 1; } default: { } }",
        "let _done = uv.x > 0.5 && Clear(inout look);",
        "if (uv.x > 0.5 && Clear(inout look) && look.alpha > 0.5) look.alpha = 1;",
        "let color = vec4(1); color[i32(uv.x * 2) * 3] = 0; look.alpha = color.a;",
        "look = Late(look, uv);",
        "if (uv.x > 0.5) modf(0.25, out look.alpha);",
        "look.alpha = 0.5 + 1 / (uv.x > 0.5 ? -0.0 : 0.0);",
    ],
)
def test_an_alpha_that_some_path_changes_is_not_constant(change):
    more = """
    fn Clear(inout look: Look) -> bool { look.alpha = 0; return true; }
    fn Late(look: Look, uv: vec2) -> Look
    {
        for i in 0 -> 2 { if (f32(i) < uv.x - 0.5) return Look(alpha: 0); }
        return look;
    }
    """
    source = more + pipeline(f"let look = Describe(uv); {change} Clip(look); return vec4(1);", "vec4")
    np.testing.assert_array_equal(Shader(source, "spv").draw().color[..., 0], [[1, 1, 0, 0]] * 4)
