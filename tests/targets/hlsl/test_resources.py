"""Arrays of buffers, aliases, atomics of other types, interlocks and specialised sizes."""

import re

import numpy as np
import pytest

from tests.judges.vulkan import Buffer
from tests.support.examples import MAIN, computing, fragment
from tests.support.vendors import shader_for
from tests.targets.hlsl.running import computed, refusal


def test_arrays_of_buffers_of_every_kind():
    source = f"""struct Light {{ on: bool, [row_major] turn: mat2 }}
    struct List {{ count: u32, least: atomic[i32], items: dyn_array[vec2] }}
    [layout(scalar)] struct Tight {{ v: array[f32, 3] }}
    external {{ res: storage[array[vec4, 2]], lights: array[uniform[Light], 2], lists: array[storage[List], 2] }}
    external {{ tight: array[uniform[Tight], 2], turns: array[uniform[mat2x4], 2], bare: array[storage[mat2], 2] }}
    {MAIN}
    {{
        let i = lists[0].count;
        let light = lights[non_uniform(i)];
        bare[non_uniform(i)] = light.turn;
        res[0] = vec4(f32(light.on), lists[i].items[1].x, f32(lists[i].items.Size()), bare[i][1].x);
        res[1] = vec4(tight[i].v[i + 1], turns[i][1].x, f32(lists[non_uniform(i)].least.Min(-3)), tight[0].v[1]);
    }}"""
    resources = {
        "lights": [Buffer(np.float32([n, 0, 0, 0, 1, 2 + n, 0, 0, 3, 4, 0, 0]), "uniform") for n in (0, 1)],
        "lists": [
            Buffer(np.uint32([1, 0, 0, 0])),
            Buffer(np.int32([0, 9]).tobytes() + np.float32([4, 5, 6, 7]).tobytes()),
        ],
        "tight": [Buffer(np.float32([1, 2, 3, 4]) * n, "uniform") for n in (1, 10)],
        "turns": [Buffer(np.arange(8, dtype=np.float32) * n, "uniform") for n in (1, 2)],
        "bare": [Buffer(bytes(16)), Buffer(bytes(16))],
    }
    shader_for("fxc", source).validate()  # vkd3d-shader mistranslates an array of constant buffers.
    assert computed(source, "dxc", np.float32, (2, 4), resources) == [[1, 6, 2, 3], [30, 8, 9, 2]]
    assert np.frombuffer(resources["bare"][1].data, np.float32).tolist() == [1, 3, 3, 4]
    assert np.frombuffer(resources["lists"][1].data, np.int32)[1] == -3


def test_aliased_storage_buffers_are_one_register_and_other_aliases_have_their_own():
    source = """external {
        [aliased, binding(1)] words: dyn_array[storage[u32, readonly]],
        [aliased, binding(1), coherent] res: storage[vec2],
        [aliased, binding(2)] flat: dyn_array[sampled2D], [aliased, binding(2)] deep: dyn_array[sampled3D] }"""
    source += f"{MAIN} {{ res.x = 1; res.y = f32(words[0] >> 23) + f32(flat[0].Levels() + deep[1].Levels()); }}"
    shader = shader_for("dxc", source)
    shader.validate()
    assert re.findall(r"(?m)^(.*) : register\((.*)\);", shader.text) == [
        ("globallycoherent RWByteAddressBuffer words[]", "u1, space1"),
        ("Texture2D<float4> flat[]", "t2, space2"),
        ("Texture3D<float4> deep[]", "t2, space3"),
    ]
    words, res = list(shader.naming.resources.values())[:2]
    assert vars(words) == vars(res)


@pytest.mark.parametrize("judge", ["dxc", "fxc"])
def test_float_atomics_in_a_buffer_and_in_shared_memory(judge):
    source = """struct Sums { total: atomic[f32], old: f32, of_group: f32 } external { res: storage[Sums] }
    shared sum: atomic[f32];
    [entry(comp), workgroup(16)] fn main([builtin(local_invocation_index)] i: u32)
    {
        if (i == 0) sum.Store(0.5);
        workgroup_barrier();
        sum.Add(f32(i));
        res.total.Add(f32(i) / 4);
        workgroup_barrier();
        storage_barrier();
        if (i == 0) { res.of_group = sum.Load(); res.old = res.total.Exchange(-1); }
    }"""
    assert computed(source, judge, np.float32, 3) == [-1, 30, 120.5]


def test_wide_atomics_run_in_shared_memory_and_keep_their_sign_in_a_buffer():
    body = "n.Store(1); n.Min(-(i64(1) << 40)); n.Sub(2); res = n.Load();"
    source = f"external {{ res: storage[i64] }} shared n: atomic[i64]; {MAIN} {{ {body} }}"
    assert computed(source, "dxc", np.int64, 1) == [-(2**40) - 2]
    # DXC makes no SPIR-V of these. In DXIL, 4 and 5 are the signed `min` and `max`, and 6 and 7 the unsigned.
    body = "a.Min(-1); a.Max(b.Min(1) > 0 ? 1 : 2); b.Max(2); b.CompareExchange(3, 4); a.Store(i64(b.Add(1)));"
    shader = shader_for("dxc", computing(body, "external { a: storage[atomic[i64]], b: storage[atomic[u64]] }"))
    code = shader.compile()["main"].disassembly
    assert re.findall(r"atomicBinOp\.i64\(i32 78, \S+ \S+ i32 (\d)", code) == list("465708")


@pytest.mark.parametrize("judge", ["dxc", "fxc"])
def test_an_interlock_orders_what_its_stage_can_write(judge):
    source = """external { n: storage[f32], [coherent] image: texture2D[u32, readwrite, r32ui], other: storage[f32] }
    [entry(frag)] fn F() { begin_interlock(); n += f32(image.AtomicAdd(ivec2(0), 1)); end_interlock(); }"""
    shader = shader_for(judge, source + f"{MAIN} {{ other = 1; }}")
    shader.validate()
    assert re.findall(r"RasterizerOrdered\S+ (\w+)", shader.text) == ["n", "image"]


@pytest.mark.parametrize("judge", ["dxc", "fxc"])
def test_a_macro_sizes_a_workgroup_and_arrays(judge):
    source = """[constant_id(3)] option Lanes: i32 = 2; const Slots = max(Lanes, 3) * 2 + 1;
    external { res: storage[array[i32, 4]] } shared cells: array[i32, Slots];
    [entry(comp), workgroup(Lanes)]
    fn main([builtin(local_invocation_index)] i: i32, [builtin(workgroup_size)] n: ivec3)
    {
        let own: array[i32, Slots];
        own[Slots - 1 - i] = 9;
        cells[Slots - 1 - i] = i + 1;
        workgroup_barrier();
        let total = 0;
        for each in own total += each + 1;
        if (i == 0) res = array(n.x, i32(cells.Size()), cells[7], total + own[Slots - 1]);
    }"""
    shader, result = shader_for(judge, source), Buffer(bytes(16))
    shader.codes = {each: f"#define SL_CONSTANT_3 6\n{code}" for each, code in shader.codes.items()}
    shader.dispatch({"res": result})
    assert np.frombuffer(result.data, np.int32).tolist() == [6, 13, 6, 31]


def test_integers_of_other_widths_lie_in_a_constant_buffer_as_the_host_has_them():
    fields = "a: u16, b: vec3[i16], c: u64, d: vec3[i64], e: array[u16, 3]"
    for layout, offsets in [("std140", (0, 8, 16, 32, 64, 96)), ("scalar", (0, 2, 8, 16, 40, 44))]:
        source = f"""[layout({layout})] struct S {{ {fields} }}
        external {{ s: uniform[S], res: storage[array[i64, 5]] }}
        {MAIN} {{ res = array(i64(s.a), i64(s.b.z), i64(s.c), s.d.z, i64(s.e[s.a])); }}"""
        data = bytearray(128)
        values = [
            np.uint16(2),
            np.int16([0, 0, -3]),
            np.uint64(2**40),
            np.int64([0, 0, -(2**33)]),
            np.uint16(1),
            np.uint16(65535),
        ]
        for offset, value in zip(offsets, values):
            data[offset : offset + value.nbytes] = value.tobytes()
        assert computed(source, "dxc", np.int64, 5, {"s": Buffer(data, "uniform")}) == [2, -3, 2**40, -(2**33), 65535]


def test_dxil_converts_all_of_a_wide_integer_to_a_float():
    """DXC's SPIR-V does not, so no run shows it."""
    shader = shader_for("dxc", computing("x = vec2(n);", "external { n: storage[vec2[u64]], x: storage[vec2] }"))
    assert shader.compile()["main"].disassembly.count("uitofp i64") == 2


def test_precise_keeps_dxc_from_fast_arithmetic():
    source = "external { res: storage[vec2] } fn Scale(x: f32) -> f32 { return x * 3; }"
    source += f"{MAIN} {{ [precise] let y = Scale(res.x) + 1; res = vec2(y, res.y * 5); }}"
    code = shader_for("dxc", source).compile()["main"].disassembly
    assert sorted(re.findall(r"= (f(?:mul|add)(?: fast)?) float", code)) == ["fadd", "fmul", "fmul fast"]


IMAGES = ", ".join(f"[aliased, binding(0)] {name}: texture2D[u32, readwrite, r32ui]" for name in "ab")
LIMITS = [
    (fragment("f32(n)", "", "n: i64"), "64-bit integer inputs", "n"),
    (computing("a.Write(ivec2(0), b.Read(ivec2(1)));", f"external {{ {IMAGES} }}"), "entry point that uses two", "b"),
    (
        "external { n: storage[f32] } [entry(frag)] fn F() { begin_interlock(); n += 1; end_interlock(); }"
        + computing("n = 0;"),
        "interlock in a stage that can write to `n`",
        "begin_interlock()",
    ),
    (
        fragment(
            "s.v[1]",
            "[constant_id(0)] option N: u32 = 2; [layout(scalar)] struct S { v: array[f32, N] }"
            "external { s: uniform[S] }",
        ),
        "specialised length in a uniform",
        "s",
    ),
    (
        "external { n: storage[f32] } [entry(comp), workgroup(4, 2), derivatives(linear)] fn main() { n = ddx(n); }",
        "`derivatives(linear)`",
        "derivatives(linear)",
    ),
    (
        fragment(
            "a[0] + b[0]", "", "[builtin(clip_distance)] a: array[f32, 5], [builtin(cull_distance)] b: array[f32, 4]"
        ),
        "room for more than 8",
        "b",
    ),
]


@pytest.mark.parametrize(("source", "subject", "place"), LIMITS, ids=[each[1] for each in LIMITS])
def test_a_limit_is_refused_at_its_place(source, subject, place):
    message, spelling = refusal(source)
    assert message.startswith(f"HLSL has no {subject}")
    assert spelling == place
