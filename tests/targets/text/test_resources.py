"""Arrays of buffers, specialised sizes, the marks on variables, and the limits of features."""

import re

import numpy as np
import pytest

from shaderlang import CompileError
from tests.judges.vulkan import Buffer
from tests.support.examples import computing, fragment
from tests.support.targets import Shader
from tests.support.vendors import VettedShader
from tests.targets.text.running import MAIN, computed


def test_glsl_indexes_arrays_of_buffers_of_every_kind():
    source = f"""struct Light {{ on: bool, [row_major] turn: mat2 }} struct List {{ count: u32, items: dyn_array[f32] }}
    external {{ res: storage[vec4], lights: array[uniform[Light], 2], lists: array[storage[List], 2] }}
    external {{ bare: array[storage[dyn_array[f32]], 2] }}
    {MAIN}
    {{
        let i = lists[0].count;
        let light = lights[i];
        bare[i][1] = light.turn[1].x;
        res = vec4(f32(light.on), lists[i].items[1], f32(lists[i].items.Size()), f32(bare[i].Size()));
    }}"""
    lights = [Buffer(np.float32([n, 0, 0, 0, 1, 2 + n, 0, 0, 3, 4, 0, 0]), "uniform") for n in (0, 1)]
    lists = [Buffer(np.uint32([1, 0])), Buffer(np.float32([0, 5, 6, 7]))]
    bare = [Buffer(np.float32([0])), Buffer(np.float32([0, 0]))]
    found = computed(source, "glsl", np.float32, 4, {"lights": lights, "lists": lists, "bare": bare})
    assert found.tolist() == [1, 6, 3, 2]
    assert np.frombuffer(bare[1].data, np.float32).tolist() == [0, 3]


LANES = "[constant_id(3)] option Lanes: i32 = 2; const Slots = Lanes * 2 + 1;"


def specialized(source, target, count):
    """What the shader gives where `Lanes` is 6."""
    shader, result = VettedShader(LANES + source, target), Buffer(bytes(4 * count))
    if target != "wgsl":
        shader.codes = {
            each: code.replace("\n", "\n#define SL_CONSTANT_3 6\n", 1) for each, code in shader.codes.items()
        }
    shader.dispatch({"res": result}, **({"constants": {"3": 6}} if target == "wgsl" else {}))
    return np.frombuffer(result.data, np.int32).tolist()


@pytest.mark.parametrize("target", ["glsl", "glsl-es", "wgsl"])
def test_the_host_sizes_a_workgroup_and_a_shared_array(target):
    source = """external { res: storage[array[i32, 3]] } shared cells: array[i32, Slots];
    [entry(comp), workgroup(Lanes)]
    fn main([builtin(local_invocation_index)] i: i32, [builtin(workgroup_size)] n: ivec3)
    {
        cells[Slots - 1 - i] = i + 1;
        workgroup_barrier();
        if (i == 0) res = array(n.x, i32(cells.Size()), cells[7]);
    }"""
    assert specialized(source, target, 3) == [6, 13, 6]


def test_the_host_sizes_a_local_array_and_the_end_of_a_buffer_in_glsl():
    source = """struct List { total: i32, odd: array[bool, Lanes] } external { res: storage[List] }
    [entry(comp), workgroup(max(Lanes - 5, 1))] fn main()
    {
        let own: array[i32, Slots];
        own[Slots - 1] = 9;
        for each in own res.total += each + 1;
        for i in 0 -> Lanes res.odd[i] = i % 2 == 1;
    }"""
    assert specialized(source, "glsl", 7) == [22, 0, 1, 0, 1, 0, 1]


def test_precise_reaches_the_functions_that_compute_a_value():
    source = """fn Scale(x: f32) -> f32 { return x * 3; } fn Loose(x: f32) -> f32 { return x * 5; }
    fn Exact(x: f32) -> f32 { [precise] let y = Scale(x) + 1; return y; }
    external { res: storage[vec2] }"""
    source += f"{MAIN} {{ res = vec2(Exact(res.x + 2), Loose(res.y + 2)); }}"
    text = VettedShader(source, "glsl").text
    assert re.findall(r"precise float (.*);", text) == ["result = a * b", "y = Scale(x) + 1.0"]
    assert "return x * 5.0;" in text
    assert computed(source, "glsl", np.float32, 2).tolist() == [7, 10]


def test_mediump_stands_in_glsl_es_alone():
    source = """struct S { [mediump] tint: vec4, [mediump] flag: bool } external { [mediump] image: sampler2D }
    fn Half([mediump] c: vec4) -> vec4 { [mediump] let s = S(c / 2, true); return s.tint; }
    [entry(frag)] fn F([mediump] uv: vec2) -> vec4 { [mediump] let c = image.Sample(uv); return Half(c); }"""
    shader = VettedShader(source, "glsl-es")
    shader.validate()
    assert {"tint", "image", "c", "varying_0"} <= set(re.findall(r"mediump \w+ (\w+)", shader.text))
    assert "mediump" not in VettedShader(source, "glsl").text


@pytest.mark.parametrize("target", ["glsl", "msl", "wgsl"])
def test_an_uninitialized_variable_is_not_cleared(target):
    body = "[uninitialized] let a: array[i32, 99]; a[res] = 4; res = a[res];"
    source = f"external {{ res: storage[i32] }} {MAIN} {{ {body} }}"
    assert re.search(r"(a\[99\]|99> a|a: array<i32, 99>);", VettedShader(source, target).text)
    assert computed(source, target, np.int32, 1).tolist() == [4]


def test_msl_adds_floats_atomically_and_orders_a_coherent_buffer():
    source = f"""struct Sums {{ total: atomic[f32], old: f32 }} external {{ [coherent] res: storage[Sums] }}
    fn Add(x: f32) {{ res.total.Add(x); memory_fence(); }}
    {MAIN} {{ res.total.Store(1); Add(0.5); res.old = res.total.Exchange(res.total.Load() * 2); }}"""
    assert VettedShader(source, "msl").text.count("coherent(device) device Sums& res") == 2
    assert computed(source, "msl", np.float32, 2).tolist() == [3, 1.5]


WIDE = "external { n: storage[u64] }"
LIMITS = [
    ("glsl-es msl wgsl", computing("[precise] let x = 1.0;"), "`precise`", "precise"),
    ("glsl msl", computing("n = subgroup_add(n);", WIDE), "subgroup operations on 64-bit", "subgroup_add(n)"),
    ("glsl msl", fragment("f32(n)", "", "n: i64"), "64-bit integer inputs", "n"),
    ("glsl wgsl", computing("a[0] = 1;", LANES + "shared a: array[i32, Lanes % 3];"), "`%` of signed", "a"),
    ("wgsl", computing("let a: array[i32, Lanes];", LANES), "specialised length but", "a"),
    ("glsl-es", LANES + "[entry(comp), workgroup(Slots)] fn main() { }", "arithmetic on", "workgroup(Slots)"),
    (
        "glsl",
        fragment("a[1].v[1]", "[layout(scalar)] struct S { v: array[f32, 2] } external { a: array[uniform[S], 2] }"),
        "array of uniform",
        "a",
    ),
    (
        "msl wgsl",
        fragment("d.Sample(x.xx) * d.SampleDepthComp(x.xx, x)", "external { d: depth_sampler2D }"),
        "combined sampler",
        "d.SampleDepthComp(x.xx, x)",
    ),
    (
        "msl",
        computing("a.AtomicOr(ivec3(0), 1);", "external { a: texture_cube[u32, readwrite, r32ui] }"),
        "atomics on cube",
        "a.AtomicOr(ivec3(0), 1)",
    ),
    ("msl", computing("a.Add(1);", "shared a: atomic[f32];"), "`atomic[f32]` in", "a"),
    (
        "msl",
        fragment("a.Read(ivec2(0))", "external { [coherent] a: texture2D[f32, readwrite, r32f] }"),
        "`coherent` images",
        "coherent",
    ),
    (
        "msl",
        "[entry(vert)] fn V([builtin(subgroup_size)] n: u32) -> vec4 { return vec4(f32(n)); }",
        "index or size",
        "n",
    ),
]


@pytest.mark.parametrize(("targets", "source", "subject", "place"), LIMITS, ids=[each[2] for each in LIMITS])
def test_the_limit_of_a_feature_is_refused_at_its_place(targets, source, subject, place):
    for target in targets.split():
        with pytest.raises(CompileError) as caught:
            Shader(source, target)
        (error,) = [each for each in caught.value.diagnostics if each.severity == "error"]
        assert (error.code, error.span.spelling) == ("unsupported-by-target", place)
        assert f"has no {subject}" in error.message
