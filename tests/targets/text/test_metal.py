"""The workarounds of docs/metal.md: each is in the output, and the judge objects to the output without it."""

import re

import numpy as np
import pytest

import shaderlang
from tests.judges import metal
from tests.judges.vulkan import Buffer
from tests.support.examples import fragment
from tests.support.targets import Shader
from tests.targets.text.running import MAIN, computed, unless_refused

CANVAS = (
    "external { canvas: texture2D[f32, readwrite, r32f], other: texture2D[f32, readwrite, r32f], res: storage[vec4] }"
)
WRITE, READ = "canvas.Write(ivec2(0), res);", "res = canvas.Read(ivec2(0));"
LAYERS = f"""external {{ all: array[texture2D[f32, readwrite, r32f], 2], res: storage[vec4] }}
let turn = 0; fn Next() -> i32 {{ turn += 1; return turn; }}
{MAIN} {{ all[Next()].Write(ivec2(0), res); res = all[1].Read(ivec2(0)); }}"""
DEPTH = """struct Out { color: vec4, [builtin(frag_depth)] depth: f32 }
[entry(frag)] fn F() -> Out { return Out(vec4(1), 0.5); }"""


def valid_text(source):
    shader = Shader(source, "msl")
    shader.validate()
    return shader.text


@pytest.mark.parametrize(
    ("source", "right", "wrong", "complaint"),
    [
        (fragment("x % 3"), "static ", "", "no previous prototype"),
        (f"{CANVAS} {MAIN} {{ {WRITE} {READ} }}", r"canvas\.fence\(\);", "", "without a fence"),
        (LAYERS, r"texture2d<float, access::read_write>\((\S+)\)\.fence", r"\1.fence", "fence"),
        (f"shared m: mat2; {MAIN} {{ m[0].x = 1; }}", "array<float2, 2> m", "float2x2 m", "cannot hold float2x2"),
        (f"struct S {{ on: bool }} shared s: S; {MAIN} {{ s.on = true; }}", "uint on", "bool on", "cannot hold bool"),
        (
            fragment("array(mat2(1), mat2(2))[i32(x)][0].x"),
            r"(?s)(.*?;\n)(.*)(array<[^;]*table = [^;]*;)",
            r"\1constant \3\2",
            "global constructor",
        ),
        (fragment("f32(tanh(f16(x)))"), r"float\((half\(x\))\)", r"\1", "deleted"),
        (fragment("subgroup_ballot(x > 0)"), r"ulong\(", "(", "two types of one size"),
        (DEPTH, "fragment ", "[[early_fragment_tests]]\nfragment ", "no depth output"),
        ("fn quad() -> f32 { return 1; }" + fragment("quad() * x"), "quad_", "quad", "redefinition"),
        (
            fragment("a + b", "external { a: uniform[f32], b: uniform[f32] }"),
            r"buffer\(1\)",
            "buffer(0)",
            "share a buffer slot",
        ),
        (fragment("a.Sample(x.xx)", "external { a: sampler2D }"), r"sampler\(0\)", "sampler(16)", "no sampler slot 16"),
        (
            fragment("a.Gather(x.xx, 1)", "external { a: sampler2D }"),
            "component::y",
            "component(int(x))",
            "must be a constant",
        ),
        (
            fragment("a.Fetch(1, i32(x))", "external { a: sampler1D }"),
            r"read\(1u",
            "read(1u, uint(x)",
            "must be a constant 0",
        ),
    ],
    ids="static fence fence-in-array matrix bool table half ballot depth name slot last-slot gather level".split(),
)
def test_the_judge_refuses_msl_without_its_workaround(source, right, wrong, complaint):
    text = valid_text(source)
    with pytest.raises(AssertionError, match=complaint):
        metal.validate(re.sub(right, wrong, text))


@pytest.mark.parametrize(
    ("body", "fences"),
    [
        (f"{WRITE} {READ}", 1),
        (f"{READ} {WRITE}", 0),
        ("canvas.Write(ivec2(0), canvas.Read(ivec2(0)));", 0),
        (f"{WRITE} res = other.Read(ivec2(0));", 0),
        (f"for i in 0 -> 2 {{ {READ} {WRITE} }}", 1),
        (f"{WRITE} for i in 0 -> 2 {{ {READ} }}", 1),
        (f"{READ} for i in 0 -> 2 {{ {WRITE} }}", 0),
        ("Put(); Get();", 1),
        ("Get(); Put();", 0),
        (f"if (res.x > 0) {WRITE} else Put(); Get();", 2),
    ],
)
def test_msl_has_a_fence_where_a_read_can_follow_a_write(body, fences):
    source = f"{CANVAS} fn Put() {{ {WRITE} }} fn Get() {{ {READ} }} {MAIN} {{ {body} }}"
    assert valid_text(source).count("canvas.fence();") == fences


def test_msl_has_a_fence_between_an_atomic_method_and_a_plain_one():
    body = "n.Write(0, uvec4(1)); n.AtomicAdd(0, 1); res = n.AtomicMax(0, 3); res += n.Read(0).x;"
    source = f"external {{ res: storage[u32], n: texture1D[u32, readwrite, r32ui] }} {MAIN} {{ BODY }}"
    assert valid_text(source.replace("BODY", body)).count("n.fence();") == 3
    assert "fence" not in valid_text(source.replace("BODY", "res = n.Read(0).x; n.AtomicAdd(0, 1); n.AtomicOr(0, 1);"))


def test_a_fence_in_msl_does_not_evaluate_the_index_again():
    assert valid_text(LAYERS).count("Next(turn)") == 1


@pytest.mark.parametrize("scalar", ["f32", "f16"])
def test_fast_math_in_msl_spoils_no_function_that_has_a_value(scalar):
    source = f"""external {{ args: storage[vec4, readonly], res: storage[array[vec2, 6]] }}
    {MAIN} {{
        let a = vec4[{scalar}](args);
        res = array(vec2(tanh(a.xy)), vec2(atan2(a.zz, a.xy)), vec2(nmin(a.xw, a.wx)), vec2(nmax(a.yw, a.wy)),
            vec2(nclamp(a.wx, 1, 2)), vec2(vec2[{scalar}](sinh(a.z), cosh(a.z))));
    }}"""
    values = computed(source, "msl", np.float32, 12, {"args": Buffer(np.float32([100, -100, 0, np.nan]))})
    assert values.tolist() == pytest.approx([1, -1, 0, np.pi, 100, 100, -100, -100, 1, 2, 0, 1], abs=1e-3)


@pytest.mark.parametrize(
    ("rate", "is_narrowed"),
    [("n: i32", False), ("[builtin(sample_index)] n: i32", True), ("[interp(smooth, sample)] n: f32", True)],
)
def test_msl_takes_the_position_and_mask_of_the_sample_that_it_runs_for(rate, is_narrowed):
    inputs = f"{rate}, [builtin(frag_coord)] at: vec4, [builtin(sample_mask)] mask: i32"
    text = valid_text(fragment("at * f32(n) * f32(mask)", "", inputs))
    assert ["get_sample_position(" in text, "mask & 1u <<" in text] == [is_narrowed] * 2


def test_an_atomic_works_beside_a_matrix_in_the_shared_memory_of_msl():
    source = f"""external {{ res: storage[f32] }} struct Rig {{ pose: mat2, visits: atomic[u32] }} shared rig: Rig;
    {MAIN} {{ rig.pose = mat2(2); rig.visits.Store(5); res = rig.pose[1].y + f32(rig.visits.Load()); }}"""
    assert computed(source, "msl", np.float32, 1) == [7]


def test_msl_has_no_depth_output_after_early_tests():
    assert "[[depth(" not in valid_text(DEPTH.replace("entry(frag)", "entry(frag), early_fragment_tests"))


def test_msl_avoids_the_words_of_some_versions_but_in_the_names_that_hosts_use():
    source = """struct complex { M_E: vec4 } external { quad: uniform[complex] }
    fn imaginary(LLONG_MAX: f32) -> f32 { let VARIABLE_TRACEPOINT = LLONG_MAX; return VARIABLE_TRACEPOINT; }
    [entry(frag)] fn compute() -> vec4 { return vec4(imaginary(quad.M_E.x)); }"""
    assert "compute(constant complex_& quad " in valid_text(source)


def two_stages(externals, in_vertex, in_fragment):
    return f"""{externals} [entry(vert)] fn V() -> vec4 {{ return {in_vertex}; }}
    [entry(frag)] fn F() -> vec4 {{ return {in_fragment}; }}"""


def sampled(*images):
    return " + ".join(f"{image}.SampleLevel(vec2(0), 0)" for image in images)


def slots(source, key):
    shader = shaderlang.compile_source(source, target="msl")
    metal.validate(shader.code)
    return [each.get(key, {}).get("msl") for each in shader.reflection["resources"]]


MAPS = "external { maps: array[sampler2D, 16] } [set(1)] external { bones: sampler2D }"
FETCH = "bones.Fetch(ivec2(0), 0)"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (two_stages(MAPS, sampled("bones"), sampled("maps[1]")), [0, 0]),
        (two_stages(MAPS, FETCH, sampled("maps[1]")), [0, None]),
        (two_stages(MAPS, "vec4(0)", f"{FETCH} + {sampled('maps[1]')}"), [0, None]),
        # What fits stays as it is, with a slot for what is unused or only fetched from.
        (two_stages(MAPS, "vec4(0)", sampled("maps[1]")), [0, 16]),
        (two_stages(MAPS.replace("16", "15"), FETCH, sampled("maps[1]")), [0, 15]),
        # `a` must leave the middle of the table; `b` belongs to a stage that fits.
        (
            two_stages(
                "external { [binding(8)] a: sampler2D, [binding(9)] b: sampler2D, [set(1)] c: array[sampler2D, 15] }",
                sampled("b"),
                sampled("a", "c[1]"),
            ),
            [15, 9, 0],
        ),
    ],
)
def test_each_stage_of_msl_has_its_own_samplers(source, expected):
    assert slots(source, "sampler_slot") == expected


def test_a_separate_sampler_past_the_table_of_msl_takes_a_free_slot():
    externals = "external { image: sampled2D, [binding(20)] linear: sampler_state }"
    assert slots(two_stages(externals, "vec4(0)", "image.Sample(linear, vec2(0))"), "slot") == [0, 0]


def test_each_stage_of_msl_has_its_own_buffers():
    names = [f"b{index}" for index in range(40)]
    externals = f"[set(1)] external {{ {', '.join(f'{name}: uniform[vec4]' for name in names)} }}"
    assert slots(two_stages(externals, "+".join(names[:20]), "+".join(names[20:])), "slot") == [*range(31), *range(9)]


def test_msl_refuses_a_stage_that_needs_more_slots_than_it_has():
    source = two_stages(MAPS, "vec4(0)", sampled("maps[1]", "bones"))
    assert unless_refused(source, "msl") == ["MSL has no sampler slot 16, which `bones` would take"]
    names = [f"b{index}" for index in range(31)]
    externals = f"external {{ {', '.join(f'{name}: storage[dyn_array[f32], readonly]' for name in names)} }}"
    source = fragment(" + ".join(f"{name}[{name}.Size() - 1]" for name in names), externals)
    assert unless_refused(source, "msl") == ["MSL has no buffer slot 31, which the size of `b0` would take"]
