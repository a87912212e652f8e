"""What a `pipeline` block derives: varyings, vertex buffers and state."""

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Attribute, VertexBuffer, draw

TRIANGLE = "vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1)"


def compiled(source, **arguments):
    shader = shaderlang.compile_source(source, **arguments)
    spirv.validate(shader.code)
    assert not shader.warnings
    return shader


def drawn(shader, **arguments):
    return draw({"vert": (shader.code, "P_vert"), "frag": (shader.code, "P_frag")}, **arguments).color


def varyings(shader):
    vertex, fragment = shader.reflection["entry_points"]
    written = [(each["name"], each["type"], each["location"]) for each in vertex["outputs"]]
    assert written == [(each["name"], each["type"], each["location"]) for each in fragment["inputs"]]
    return [name for name, _, _ in written]


PLUMBING = f"""
option Extra: bool = false;
struct Inner {{ a: f32, b: f32, on: bool }}
struct Outer {{ inner: Inner, list: array[Inner, 2], turn: mat2, unread: vec4 }}
fn Second(inner: Inner) -> f32 {{ return inner.b; }}
pipeline P()
{{
    vert([builtin(vertex_index)] i: i32)
    {{
        const Scale = 10.0;
        let data: Outer;
        data.inner = Inner(1, 2, true);
        data.list[1].a = 3;
        data.turn = mat2(4, 5, 6, 7);
        let late = 0.0;
        let extra = 9.0;
        late = 8;
        return {TRIANGLE};
    }}
    frag([builtin(frag_coord)] pixel: vec4)
    {{
        late += f32(i);
        let x = Second(data.inner) + data.inner.b * Scale + (Extra ? extra : 0);
        return vec4(x, data.inner.on ? data.list[1].a : -1, data.turn[i32(pixel.x) & 1].y, late);
    }}
}}
"""


def test_plumbs_exactly_what_frag_reads_each_once():
    names = ["i", "data_inner_b", "data_inner_on", "data_list_1_a", "data_turn", "late"]
    assert varyings(compiled(PLUMBING)) == names
    assert varyings(compiled(PLUMBING, options={"Extra": True})) == [*names, "extra"]


def test_frag_sees_the_last_values():
    color = drawn(compiled(PLUMBING))
    assert color[0, 0] == pytest.approx([22, 3, 5, 8])
    assert color[2, 1] == pytest.approx([22, 3, 7, 8])


def test_interp_on_a_let_applies_to_its_varying():
    source = f"""
    pipeline P()
    {{
        vert([builtin(vertex_index)] i: i32)
        {{
            let smooth = f32(i & 1) * 2;
            [interp(flat)] let flat = smooth + 5;
            return {TRIANGLE};
        }}
        frag {{ return vec4(smooth, flat, 0, 1); }}
    }}"""
    assert drawn(compiled(source))[0, 3] == pytest.approx([0.875, 5, 0, 1])


BUFFERS = """
struct Vertex { position: vec2, [format(unorm8x4)] tint: vec4, [format(uint8x2)] id: uvec2, [offset(20)] last: f32 }
struct Instance { turn: mat2, [builtin(instance_index)] index: i32 }
struct OnlyBuiltins { [builtin(vertex_index)] index: i32 }
[cull(none), front_face(cw), depth_test(less_equal), depth_store(false), topology(triangle_strip)]
pipeline P(loose: f32, v: Vertex, b: OnlyBuiltins, [per_instance(2), stride(32)] instance: Instance, also: i32)
{
    vert { return vec4(instance.turn * v.position, 0, 1); }
    frag { return v.tint + vec4(vec2(v.id), v.last + loose, f32(also)); }
}
"""


def test_reflects_vertex_buffers_and_state():
    vertex = compiled(BUFFERS).reflection["entry_points"][0]
    buffers = [
        (
            each["stride"],
            each["rate"],
            each["divisor"],
            [(a["location"], a["offset"], a["format"]) for a in each["attributes"]],
        )
        for each in vertex["vertex_buffers"]
    ]
    assert buffers == [
        (24, "vertex", 1, [(1, 0, "float32x2"), (2, 8, "unorm8x4"), (3, 12, "uint8x2"), (4, 20, "float32")]),
        (32, "instance", 2, [(5, 0, "float32x2"), (6, 8, "float32x2")]),
        (8, "vertex", 1, [(0, 0, "float32"), (7, 4, "sint32")]),
    ]
    state = {key: vertex[key] for key in ("cull", "front_face", "depth_test", "depth_store", "topology")}
    assert list(state.values()) == ["none", "cw", "less_or_equal", False, "triangle_strip"]


def test_state_that_is_not_given_is_not_reflected():
    assert not {"cull", "topology", "depth_test"} & compiled(PLUMBING).reflection["entry_points"][0].keys()


def test_draws_from_buffers_laid_out_as_reflected():
    shader = compiled(BUFFERS)
    formats = {"float32x2": "r32g32_sfloat", "unorm8x4": "r8g8b8a8_unorm", "uint8x2": "r8g8_uint"}
    formats |= {"float32": "r32_sfloat", "sint32": "r32_sint"}
    values = {
        0: np.float32([[100]] * 3),
        1: np.float32([[-1, -1], [3, -1], [-1, 3]]),
        2: np.uint8([[255, 0, 51, 255]] * 3),
        3: np.uint8([[10, 20]] * 3),
        4: np.float32([[7]] * 3),
        5: np.float32([[1, 0]] * 3),
        6: np.float32([[0, 1]] * 3),
        7: np.int32([[-4]] * 3),
    }
    buffers = []
    for each in shader.reflection["entry_points"][0]["vertex_buffers"]:
        data = np.zeros((3, each["stride"]), np.uint8)
        for attribute in each["attributes"]:
            content = values[attribute["location"]].view(np.uint8)
            data[:, attribute["offset"] : attribute["offset"] + content.shape[1]] = content
        attributes = [Attribute(a["location"], a["offset"], formats[a["format"]]) for a in each["attributes"]]
        buffers.append(VertexBuffer(data, each["stride"], attributes, each["rate"]))
    assert drawn(shader, vertex_buffers=buffers)[1, 2] == pytest.approx([11, 20, 107.2, -3])


def test_an_imported_pipeline_brings_its_entry_points(tmp_path):
    (tmp_path / "Lib.sl").write_text("[export] pipeline P(p: vec4) { vert { return p; } frag { return p; } }")
    shader = compiled("import P from Lib;", name=tmp_path / "main.sl")
    assert spirv.entry_points(shader.code) == [("vert", "P_vert"), ("frag", "P_frag")]


def test_frag_interpolates_a_varying_elsewhere():
    source = f"""
    struct Pair {{ unread: f32, at: vec2 }}
    pipeline P([builtin(vertex_index)] i: i32)
    {{
        vert {{ let pair = Pair(0, {TRIANGLE}.xy); return vec4(pair.at, 0, 1); }}
        frag {{ return vec4((interpolate_at_offset(pair.at.x, vec2(0.25, 0)) - pair.at.x) / ddx(pair.at.x)); }}
    }}"""
    assert drawn(compiled(source))[1, 1] == pytest.approx([0.25] * 4, abs=0.01)


def test_an_offset_on_a_struct_parameter_is_that_of_its_first_field():
    source = "struct V { a: vec2, b: vec2 } [entry(vert)] fn Main([offset(8)] v: V) -> vec4 { return vec4(v.a, v.b); }"
    (buffer,) = compiled(source).reflection["entry_points"][0]["vertex_buffers"]
    assert (buffer["stride"], [each["offset"] for each in buffer["attributes"]]) == (24, [8, 16])
