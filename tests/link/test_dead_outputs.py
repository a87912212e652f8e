"""`--link`."""

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, draw
from tests.support.cases import load_cases
from tests.support.run import run_on_vulkan

SOURCE = """
struct Varyings { [builtin(position)] position: vec4, costly: vec3, kept: f32, counted: f32 }
external { [binding(0)] bones: uniform[array[mat4, 4]], [binding(1)] counter: storage[atomic[u32]] }

fn Costly(normal: vec3) -> vec3
{
    let sum = vec3(0);
    for bone in bones
        sum += (bone * vec4(normal, 0)).xyz;
    return normalize(sum);
}

fn Count() -> f32 { return f32(counter.Add(1)); }

fn Make(i: i32, normal: vec3) -> Varyings
{
    let result: Varyings;
    let scale = 1.0;
    for k in 0 -> 3
    {
        scale *= 2;
        if (k > 0)
            result.costly += Costly(normal) * sin(scale);
    }
    result.position = vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
    result.kept = scale;
    result.counted = Count();
    return result;
}

[entry(vert)] fn Vertex([builtin(vertex_index)] i: i32) -> Varyings { return Make(i, vec3(f32(i))); }
[entry(frag)] fn Fragment(input: Varyings) -> vec4 { return vec4(input.kept); }
"""


def test_drops_unread_outputs_with_the_code_that_only_fed_them():
    before, after = (shaderlang.compile_source(SOURCE, link=link) for link in (False, True))
    spirv.validate(after.code)
    for word in ("Normalize", "Sin", "OpMatrixTimesVector", "Binding 0", "Location 2"):
        assert word in spirv.disassemble(before.code)
        assert word not in spirv.disassemble(after.code)
    outputs = after.reflection["entry_points"][0]["outputs"]
    assert [(each["location"], each["used"]) for each in outputs] == [(0, False), (1, True), (2, False)]
    assert [each["used"] for each in after.reflection["resources"]] == [False, True]


def test_keeps_values_and_effects():
    code, counter = shaderlang.compile_source(SOURCE, link=True).code, Buffer(bytes(4))
    frame = draw({"vert": (code, "Vertex"), "frag": (code, "Fragment")}, {(0, 1): counter})
    assert frame.color[0, 0] == pytest.approx([8] * 4)
    assert np.frombuffer(counter.data, np.uint32)[0] >= 3


def test_what_one_stage_no_longer_reads_goes_from_the_one_before():
    source = """
    struct V { [builtin(position)] position: vec4, a: f32, b: f32 }
    [entry(vert)] fn Vertex(position: vec4, a: f32, b: f32) -> V { return V(position, a, b); }
    [entry(geom), input(points), output(points), max_vertices(1)]
    fn Pass(corners: array[V, 1], out_: stream[V])
    { out_.Emit(V(corners[0].position, exp(corners[0].a), corners[0].b)); }
    [entry(frag)] fn Fragment(input: V) -> vec4 { return vec4(input.b); }"""
    shader = shaderlang.compile_source(source, link=True)
    spirv.validate(shader.code)
    assert "Exp" not in spirv.disassemble(shader.code)
    assert [each["used"] for each in shader.reflection["entry_points"][0]["inputs"]] == [True, False, True]


@pytest.mark.parametrize("input", ["[location(0)] uv: vec3", "[location(1)] uv: vec2"])
def test_a_mismatch_is_a_warning_without_and_an_error_with(input):
    source = f"""
    struct V {{ [builtin(position)] position: vec4, uv: vec2 }}
    [entry(vert)] fn Vertex() -> V {{ return V(); }}
    [entry(frag)] fn Fragment({input}) -> vec4 {{ return vec4(uv.x); }}"""
    assert [each.code for each in shaderlang.compile_source(source).warnings] == ["stage-mismatch"]
    with pytest.raises(shaderlang.CompileError, match=r"error\[stage-mismatch\]"):
        shaderlang.compile_source(source, link=True)


@pytest.mark.parametrize("case", load_cases("draw"), ids=lambda case: case.name)
def test_changes_no_pixel(case):
    run_on_vulkan(case, shaderlang.compile_file(case.path, options=case.options, link=True).code)
