"""The judge accepts each pair of GLSL and SL in `pairs/`, and finds every fault that is planted in the SL."""

import functools
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.equivalence import assert_equivalent, cache, judge, values
from tests.judges.equivalence.reference import entry_files, references

PAIRS = Path(__file__).with_name("pairs")
SCRIPT = Path(__file__).parents[3] / "scripts/judge_import.py"

#: The pair, the SL that is replaced, its replacement, and the aspect in which the judge must find a difference.
FAULTS = [
    ("shade.frag", "set(1)", "set(2)", "descriptor"),
    ("shade.frag", "binding(2)", "binding(3)", "descriptor"),
    ("shade.frag", "uniform[Light]", "storage[Light, readonly]", "descriptor"),
    ("shade.frag", "sampler_cube", "sampler3D", "image"),
    ("shade.frag", "offset(16)", "offset(32)", "layout"),
    ("shade.frag", "bias: f32", "[offset(64)] bias: f32", "layout"),
    ("shade.frag", "turn: mat3", "[row_major] turn: mat3", "layout"),
    ("shade.frag", "[location(2)] uv", "[location(1)] uv", "location"),
    ("shade.frag", "[location(2)] id", "[location(1)] id", "location"),
    ("shade.frag", "layer: i32", "layer: u32", "location"),
    ("shade.frag", "normal: vec3", "[interp(flat)] normal: vec3", "location"),
    ("shade.frag", "builtin(front_facing)", "builtin(helper_invocation)", "builtin"),
    ("shade.frag", "constant_id(3)", "constant_id(4)", "specialisation"),
    ("shade.frag", "f32 = 1.5", "f32 = 2.5", "specialisation"),
    ("shade.frag", "entry(frag)", "entry(frag), depth_write(greater)", "execution mode"),
    ("place.vert", "unwritten: vec4", "[location(5)] unwritten: vec4", "location"),
    ("place.vert", "mat4, 8", "mat4, 9", "layout"),
    ("step.comp", "rgba8", "rgba16f", "format"),
    ("step.comp", "age: u32 }", "age: u32, more: f32 }", "layout"),
    ("step.comp", "workgroup(4, 2)", "workgroup(2, 4)", "workgroup size"),
    ("sized.comp", "workgroup(Width)", "workgroup(1)", "workgroup size"),
    ("lift.tese", "winding(cw)", "winding(ccw)", "execution mode"),
    ("lift.tese", "[patch] ", "", "location"),
    ("corner.mesh", "max_vertices(3)", "max_vertices(4)", "execution mode"),
    ("corner.mesh", "u32, 4", "u32, 5", "payload"),
    ("surface.rchit", "[layout(scalar)] ", "", "layout"),
    ("surface.rchit", "color: vec3 }", "color: vec3, more: f32 }", "layout"),
    ("loose.fs", "material: Material, tint: vec3", "tint: vec3, material: Material", "layout"),
    ("shade.frag", "+ sky", "- sky", "values"),
    ("shade.frag", "* Gain", "* Gain * 1.01", "values"),
    ("shade.frag", "vec3(surface.uv,", "vec3(surface.uv.yx,", "values"),
    ("shade.frag", "f32(surface.layer)", "f32(surface.layer - 1)", "values"),
    ("shade.frag", "light.turn * surface.normal", "surface.normal * light.turn", "values"),
    ("shade.frag", "uv, light.bias", "uv, light.bias / 2", "values"),
    ("shade.frag", "u32(at.x)", "u32(at.y)", "values"),
    ("shade.frag", "front ? 0.25", "front ? 0.3", "values"),
    ("shade.frag", ": 0.5)", ": 0.6)", "values"),
    ("shade.frag", "at.y < 1", "at.y < 2", "values"),
    ("place.vert", "vec4(position, 1)", "vec4(position.xzy, 1)", "values"),
    ("place.vert", "warp * position.xy", "position.xy * warp", "values"),
    ("place.vert", "position.z + 2", "position.z + 3", "values"),
    ("place.vert", "i + 10 * v", "2 * i + 10 * v", "values"),
    ("step.comp", "position += push", "position -= push", "values"),
    ("step.comp", "age += all", "age *= all", "values"),
    ("step.comp", "= length(", "= 2 * length(", "values"),
    ("step.comp", "wind.zyx", "wind.xyz", "values"),
    ("loose.fs", "glow.Sample(detail)", "glow.Sample(detail.yx)", "values"),
]


@functools.cache
def pair_references():
    return {path.name: reference for path, reference in references(entry_files(PAIRS)).items()}


def judge_pair(name, old="", new="", rounds=1):
    source = (PAIRS / f"{name.replace('.', '_')}.sl").read_text()
    assert old in source
    reference = pair_references()[name]
    opengl_source = (PAIRS / name).read_text() if reference.is_opengl else None
    shader = shaderlang.compile_source(source.replace(old, new), debug=reference.is_opengl)
    return judge(reference.code, shader.code, opengl_source, rounds)


def compute(body):
    """A module that runs `body` with `x`, a seeded float that it may change."""
    source = f"""
        external {{ values: storage[dyn_array[f32]] }}
        [entry(comp), workgroup(16)] fn main([builtin(global_invocation_indices)] id: uvec3)
        {{ let x = values[id.x + 32 * id.y]; {body} values[id.x + 32 * id.y] = x; }}
    """
    return shaderlang.compile_source(source).code


@pytest.mark.parametrize("name", [path.name for path in entry_files(PAIRS)])
def test_a_right_conversion_passes(name):
    differences, untold = judge_pair(name, rounds=2)
    assert differences == []
    assert bool(untold) == name.endswith((".tese", ".mesh", ".rchit"))


@pytest.mark.parametrize(("name", "old", "new", "aspect"), FAULTS)
def test_a_planted_fault_is_found(name, old, new, aspect):
    assert aspect in {each.aspect for each in judge_pair(name, old, new).differences}


def test_a_difference_says_where_it_is():
    assert list(map(str, judge_pair("step.comp", "rgba8", "rgba16f").differences)) == [
        "format: set 0 binding 1: Rgba8 became Rgba16f"
    ]


def test_an_invalid_module_is_not_run():
    code = compute("x *= 2;")
    too_few_ids = code[:12] + struct.pack("<I", 3) + code[16:]
    assert [each.aspect for each in judge(code, too_few_ids, rounds=1).differences] == ["spirv-val"]


@pytest.mark.parametrize("body", ["x += 0;", "x = 0;", "x = 1;", "x = sqrt(-1 - abs(x));"])
def test_agreement_on_dull_outputs_does_not_count(body):
    differences, untold = judge(compute(body), compute(body), rounds=1)
    assert not differences and untold


def test_another_order_of_rounding_is_no_difference():
    assert judge(compute("x = x / 3 + x / 7;"), compute("x *= 10.0 / 21;"), rounds=1) == ([], "")


def test_values_that_rounding_decides_are_left_out():
    noise = "x = fract(x * {}) + 2;"
    differences, untold = judge(compute(noise.format(123456.0)), compute(noise.format(123456.02)), rounds=1)
    assert not differences and untold


def test_an_endless_loop_is_cut_off(monkeypatch):
    ends = compute("x *= 2;")
    assert judge(ends, ends, rounds=1) == ([], "")
    endless = compute("while (values[255] < 9) { x = sin(x); workgroup_barrier(); }")
    monkeypatch.setattr(values, "TIME_LIMIT", 2)
    assert list(map(str, judge(ends, endless, rounds=1).differences)) == [
        "crash: seed 0: the Vulkan driver did not answer in 2 s"
    ]


def test_files_are_compared_by_one_call():
    assert_equivalent(PAIRS / "sized.comp", PAIRS / "sized_comp.sl")
    with pytest.raises(AssertionError, match="workgroup size"):
        assert_equivalent(PAIRS / "sized.comp", PAIRS / "step_comp.sl")


def test_files_of_one_stem_each_get_their_own_reference(tmp_path):
    names = ["a.vs", "a.fs", "a.frag", "a.frag.glsl", "b/a.frag", "a.rgen", "a.rmiss"]
    (tmp_path / "b").mkdir()
    for name in names:
        function = f"in_{names.index(name)}"
        (tmp_path / name).write_text(f"#version 460\nvoid {function}() {{}} void main() {{ {function}(); }}")
    found = references(entry_files(tmp_path))
    assert all(f"in_{index}(".encode() in found[tmp_path / name].code for index, name in enumerate(names))


def test_a_cached_reference_follows_its_header(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "cache")
    headers, shader = tmp_path / "my headers", tmp_path / "size.comp.glsl"
    headers.mkdir()
    shader.write_text('#version 450\n#include "size.h"\nlayout(local_size_x = X, local_size_y = Y) in; void main() {}')

    def disassembly():
        return spirv.disassemble(references([shader], [headers], {"Y": "2"}, cached=True)[shader].code)

    (headers / "size.h").write_text("#define X 3")
    assert "LocalSize 3 2 1" in disassembly()
    (headers / "size.h").write_text("#define X 5")
    assert "LocalSize 5 2 1" in disassembly()
    monkeypatch.setattr("tests.judges.equivalence.reference._compile_batch", None)
    assert "LocalSize 5 2 1" in disassembly()


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    (tmp_path / "cache/shaderlang").mkdir(parents=True)
    (tmp_path / "cache/shaderlang/vulkan").symlink_to(cache.CACHE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_sizes_are_compared_after_inlining(tmp_path, own_cache):
    head = "#version 450\nlayout(location = 0) in float x; layout(location = 0) out float y;\n"
    (tmp_path / "calls.frag").write_text(head + "float F(float a) { return sin(a); } void main() { y = F(F(x)); }")
    (tmp_path / "broken.frag").write_text(head + "void main() { y = z; }")
    command = [sys.executable, SCRIPT.with_name("compare_spirv.py"), tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "left out broken.frag" in result.stdout and "1 of 2 files compared" in result.stdout
    # A load, two sines, a store and the return. Only we keep the function, and so have more bytes.
    assert "  1.00      5      5  calls.frag\ninstructions: geometric mean 1.000" in result.stdout
    assert "larger in 1, smaller in 0" in result.stdout and result.returncode == 1


def test_the_script_lists_failures_by_cause(tmp_path, own_cache):
    glsl, sl = (PAIRS / "sized.comp").read_text(), (PAIRS / "sized_comp.sl").read_text()
    files = {
        "glsl/right/a.comp": glsl,
        "sl/right/a_comp.sl": sl,
        "glsl/wrong/a.comp": glsl.replace("3.0", "4.0"),
        "sl/wrong/a_comp.sl": sl,
        "glsl/broken.comp.glsl": glsl,
        "sl/broken_comp.sl": sl.replace("values[", "valves["),
        "glsl/refused.comp": glsl.replace("values[gl", "valves[gl"),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, SCRIPT, "glsl", "--converted", "sl", "--values"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1, result.stderr
    assert "1  differs: values\n         wrong/a.comp: set 0 binding 0" in result.stdout
    assert "1  compile: unknown-name" in result.stdout
    assert "1 of 3 pass (33.3%), 1 with the same telling values; glslc does not compile 1 more" in result.stdout
