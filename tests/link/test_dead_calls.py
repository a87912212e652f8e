"""Calls whose results nothing reads, and branches that constant calls decide."""

from pathlib import Path

import pytest

import shaderlang
from shaderlang.link import dead_calls
from tests.judges import spirv
from tests.support.targets import TEXT_TARGETS

ROOT = Path(__file__).parents[2]
HEAD = """
option Masked: bool = false;
external { map: sampler2D }
struct Surface { color: vec4, coat: f32 }
struct Material { cutoff: f32 }
impl Material { fn IsMasked(self) -> bool { return Masked; } }
fn Albedo(uv: vec2) -> vec4 { return map.Sample(uv); }
fn Fetch(uv: vec2, out albedo: vec4) { albedo = map.Sample(uv); }
fn Describe(uv: vec2) -> Surface { return Surface(vec4(1), Albedo(uv).a); }
fn Shade(surface: Surface) -> vec4 { const if (Masked) return surface.color * surface.coat; else return surface.color; }
fn Test(alpha: f32) { const if (Masked) { if (alpha < 0.5) discard; } }
fn TestColor(color: vec4) { Test(color.a); }
fn Clip(uv: vec2) { if (IsMasked() && Albedo(uv).a < 0.5) discard; }
fn IsMasked() -> bool { const if (Masked) { return true; } else { return false; } }
fn IsOpaque() -> bool { return !IsMasked(); }
fn Layers() -> i32 { return Masked ? 2 : 0; }
fn Has(bit: i32) -> bool { return (Layers() & bit) != 0; }
fn Passes(uv: vec2) -> bool { let alpha = Albedo(uv).a; const if (Masked) return alpha > 0.5; else return true; }
fn Taps(uv: vec2) -> array[vec4, 2] { return array(Albedo(uv), Albedo(-uv)); }
"""
#: With `Masked` each of these needs the sample.
GUARDED = [
    "let a = Albedo(uv); let alpha = a.a; if (Masked && alpha < 0.5) discard;",
    "let a = map.Sample(uv); const if (Masked) color = a;",
    "let a: vec4; Fetch(uv, out a); const if (Masked) color = a;",
    "let sum = 0.0; for i in 0 -> 4 { sum += Albedo(uv * f32(i)).a; } const if (Masked) color.a = sum;",
    "color = Albedo(uv); const if (!Masked) { color = vec4(1); }",
    "let a = Albedo(uv); const if (!Masked) a = vec4(1); color = a;",
    "Test(Albedo(uv).a);",
    "if (Albedo(uv).a < 0.5) { const if (Masked) discard; }",
    "color = Shade(Describe(uv));",
    "let surface: Surface; surface.coat = Albedo(uv).a; color = Shade(surface);",
    "TestColor(Albedo(uv));",
    "Clip(uv);",
    "let a = Albedo(uv); let b = a; const if (!Masked) b = vec4(1); color = b;",
    "if (!Passes(uv * 2)) discard;",
    "if (Albedo(uv).a < 0.5 && IsMasked()) discard;",
    "if (!(IsOpaque() || Albedo(uv).a > 0.5)) discard;",
    "let is_masked = IsMasked(); if (is_masked) color = Albedo(uv);",
    "if (IsOpaque()) return color; color = Albedo(uv);",
    "if (tint.a < 0) color = vec4(0); else if (Has(2)) color = Albedo(uv);",
    "color = IsMasked() ? Albedo(uv) : vec4(1);",
    "let material = Material(tint.a); if (material.IsMasked()) color = Albedo(uv);",
    "switch (Layers()) { case 2: { color = Albedo(uv); } default: { color.a = 0; } }",
    "for _i in 0 -> Layers() { color *= Albedo(uv); }",
    "while (IsMasked() && color.a > 0.5) color *= Albedo(uv);",
]
NEVER_READ = ["Albedo(uv);", "color.a = f32(Taps(uv).Size());", "color = Describe(uv).color;"]


def fragment(statements):
    return (
        f"{HEAD} [entry(frag)] fn Main(tint: vec4, uv: vec2) -> vec4 {{ let color = tint; {statements} return color; }}"
    )


def used(things):
    return [each["name"] for each in things if each["used"]]


def compiled(source, **settings):
    shader = shaderlang.compile_source(source, **settings)
    if isinstance(shader.code, bytes):
        spirv.validate(shader.code)
    return shader


@pytest.mark.parametrize("statements", GUARDED + NEVER_READ)
def test_the_sample_goes_with_its_image_and_its_varying(statements):
    shader = compiled(fragment(statements))
    assert used(shader.reflection["resources"]) == []
    assert "uv" not in used(shader.reflection["entry_points"][0]["inputs"])
    for target in TEXT_TARGETS:
        code = compiled(fragment(statements), target=target).code
        assert "map" not in code and "discard" not in code, code


@pytest.mark.parametrize("statements", GUARDED)
def test_the_sample_stays_where_it_is_read(statements):
    shader = compiled(fragment(statements), options={"Masked": True})
    assert used(shader.reflection["resources"]) == ["map"]


def test_a_function_that_two_stages_share_is_dropped_from_one():
    source = """
    external { scale: uniform[f32] }
    fn Scale() -> f32 { return scale; }
    fn Place(x: f32) -> vec4 { let _scale = Scale(); return vec4(x); }
    [entry(vert)] fn Vertex(x: f32) -> vec4 { return Place(x) * Scale(); }
    [entry(frag)] fn Fragment() -> vec4 { return Place(1); }
    """
    assert compiled(source).reflection["resources"][0]["stages"] == ["vert"]
    assert compiled(source, target="wgsl").code.count("fn Place") == 1


def test_a_pipeline_drops_the_varying_from_both_stages_and_keeps_the_other_locations():
    source = f"""{HEAD}
    external {{ scroll: uniform[vec2] }}
    pipeline Draw(position: vec4, texel: vec2, tint: vec4)
    {{
        vert {{ let uv = texel + scroll; let color = tint; return position; }}
        frag {{ Test(Albedo(uv).a); return color; }}
    }}"""
    reflection = compiled(source).reflection
    vertex, fragment = reflection["entry_points"]
    assert used(reflection["resources"]) == []
    assert used(vertex["inputs"]) == ["position", "tint"]
    for variables in (vertex["outputs"], fragment["inputs"]):
        assert [(each["location"], each["used"]) for each in variables] == [(0, False), (1, True)]


@pytest.mark.parametrize("link", [False, True])
def test_other_stages_keep_the_output_unless_they_are_linked(link):
    source = f"""{HEAD}
    struct Varyings {{ [builtin(position)] position: vec4, uv: vec2 }}
    [entry(vert)] fn Vertex(position: vec4) -> Varyings {{ return Varyings(position, position.xy); }}
    [entry(frag)] fn Fragment(input: Varyings) -> vec4 {{ Clip(input.uv); return vec4(1); }}"""
    assert used(compiled(source, link=link).reflection["entry_points"][0]["outputs"]) == ["uv"] * (not link)


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_slots_do_not_move(target):
    source = """
    option Masked: bool = false;
    external { image: sampled2D, near: sampler_state, linear: sampler_state, table: storage[dyn_array[f32], readonly] }
    fn IsMasked() -> bool { return Masked; }
    [entry(frag)] fn Main(uv: vec2) -> vec4
    {
        if (IsMasked() && image.Sample(near, uv).a < f32(table.Size())) discard;
        return image.Sample(linear, uv) * table[0];
    }"""

    def slots(is_masked):
        resources = compiled(source, target=target, options={"Masked": is_masked}).reflection["resources"]
        return [{key: value for key, value in each.items() if key not in ("used", "stages")} for each in resources]

    assert slots(False) == slots(True)


@pytest.mark.parametrize(
    ("entry", "target", "code"),
    [
        ("[entry(vert)] fn Main(uv: vec2) -> vec4 { Clip(uv); return vec4(1); }", "spv", "wrong-stage"),
        ("[entry(frag)] fn Main() -> vec4 { if (IsMasked()) return Again(); return vec4(1); }", "spv", "recursion"),
        (
            "[entry(frag)] fn Main(x: f32) -> vec4 { if (IsMasked()) return vec4(f32(f64(x) * 2)); return vec4(1); }",
            "wgsl",
            "unsupported-by-target",
        ),
    ],
)
def test_errors_in_dead_code_are_reported(entry, target, code):
    again = "fn Again() -> vec4 { return Again(); }" * ("Again" in entry)
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source(f"{HEAD} {again} {entry}", target=target)
    assert {each.code for each in caught.value.diagnostics if each.severity == "error"} == {code}


def test_a_shader_without_dead_calls_does_not_pay_for_the_search(monkeypatch):
    monkeypatch.setattr(dead_calls, "without_dead_calls", lambda *_: pytest.fail("the search ran"))
    for is_shadowed in (False, True):
        shaderlang.compile_file(ROOT / "benchmarks/uber/sl/uber.sl", options={"ReceiveShadows": is_shadowed})


@pytest.mark.parametrize(
    ("external", "stays"),
    [("[coherent] o: storage[Job]", True), ("o: uniform[ptr[Job, coherent]]", True), ("o: storage[Job]", False)],
)
@pytest.mark.parametrize("condition", ["o.flag == 0", "!IsDone()"])
def test_a_loop_that_waits_on_coherent_memory_is_not_dead(external, stays, condition):
    source = f"""
        struct Job {{ flag: u32, sum: u32 }} external {{ {external} }}
        fn IsDone() -> bool {{ return o.flag != 0; }}
        fn Twice(x: u32) -> u32 {{ return 2 * x; }}
        [entry(comp), workgroup(1)] fn main() {{ let _dead = Twice(o.sum); while ({condition}) {{ }} o.sum += 1; }}"""
    assert ("OpLoopMerge" in shaderlang.compile_source(source, target="spv-asm").code) == stays
