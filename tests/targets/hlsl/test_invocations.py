"""Waves, quads, and the builtins of later shader models."""

import numpy as np
import pytest

from shaderlang.ir import operations as ops
from tests.support.examples import CONTROL, fragment
from tests.support.vendors import shader_for
from tests.targets.hlsl.running import computed
from tests.targets.text.test_subgroups import QUADS, ROWS, source_of


def both(source, dtype, count):
    return [computed(source, each, dtype, count) for each in ("dxc", "spv")]


def test_ballots_masks_shuffles_and_quads_give_what_spirv_gives():
    found, expected = both(source_of([*ROWS, QUADS], 8), np.uint32, (8, len(ROWS) + 1, 4))
    assert found == expected


def test_every_reduction_leaves_out_the_invocations_that_are_not_active():
    rows = []
    for operation, each in ops.REDUCTIONS.items():
        size = ", 4" * (each.span == "clustered")
        other = "x > 0" if each.combination in ("and", "or", "xor") else "f32(x)"
        rows.append(f"vec4(vec2({operation}(ivec2(x, 3){size})), f32({operation}({other}{size})), 0)")
    source = f"""external {{ res: storage[array[array[vec4, {len(rows)}], 8]] }}
    [entry(comp), workgroup(8)] fn main([builtin(local_invocation_index)] i: i32)
    {{
        let x = i * 5 % 7 * 2 - 5;
        if (i != 2) res[i] = array({", ".join(rows)});
    }}"""
    found, expected = both(source, np.float32, (8, len(rows), 4))
    assert found == expected


def test_dxc_takes_subgroup_operations_on_other_widths():
    calls = ["subgroup_or(x)", "subgroup_inclusive_min(x)", "subgroup_add(x)", "subgroup_quad_swap_vertical(x)"]
    source = (
        "external { a: storage[i16], b: storage[vec2[i64]] } fn F[T](x: T) -> T { return " + " + ".join(calls) + "; }"
    )
    shader_for("dxc", source + "[entry(comp), workgroup(4)] fn main() { a = F(a); b = F(b); }").validate()


@pytest.mark.parametrize(
    ("shape", "down"), [("workgroup(4, 2), derivatives(quads)", 4), ("workgroup(8), derivatives(linear)", 2)]
)
def test_a_workgroup_has_derivatives(shape, down):
    source = f"""external {{ res: storage[array[vec2, 8]] }}
    [entry(comp), {shape}] fn main([builtin(local_invocation_index)] i: u32)
    {{ res[i] = vec2(ddx(f32(i)), ddy(f32(i))); }}"""
    assert computed(source, "dxc", np.float32, (8, 2)) == [[1, down]] * 8


GIVEN = """struct V { [builtin(position)] p: vec4, x: f32, m: mat2, after: uvec2,
    [builtin(primitive_shading_rate)] r: u32,
    [builtin(viewport_index)] v: u32, [builtin(layer)] l: u32, [builtin(cull_distance)] b: array[f32, 5],
    [builtin(clip_distance)] a: array[f32, 2] }
    [entry(vert)] fn Vertex() -> V { return V(); }"""


@pytest.mark.parametrize(
    ("value", "parameters"),
    [
        ("f32(v)", "[builtin(viewport_index)] v: u32"),
        ("b[4]", "[builtin(cull_distance)] b: array[f32, 5]"),
        ("f32(r + i)", "[builtin(shading_rate)] r: u32, [builtin(primitive_index)] i: u32"),
        ("f32(i)", "[builtin(primitive_index)] i: u32"),
        (
            "m[2][1] * w.xy, vec2(after)",
            "[per_vertex] m: array[mat2, 3], after: uvec2, [builtin(barycentrics)] w: vec3",
        ),
        (
            "p, f32(i), f32(h)",
            "[builtin(sample_position)] p: vec2, [builtin(sample_index)] i: i32, [builtin(helper_invocation)] h: bool",
        ),
    ],
)
def test_a_fragment_stage_that_reads_some_builtins_links_with_one_that_writes_all(value, parameters):
    shader_for("dxc", GIVEN + fragment(value, "", parameters)).validate()


@pytest.mark.parametrize("judge", ["dxc", "fxc"])
def test_a_patch_has_as_many_vertices_as_it_declares(judge):
    control = CONTROL.replace("1])", "4], [builtin(patch_vertices)] n: i32)").replace("BODY", "p[0].x = f32(n);")
    evaluation = (
        "[entry(tess_eval), domain(isolines)] fn E([builtin(patch_vertices)] m: u32) -> vec4 { return vec4(f32(m)); }"
    )
    shader = shader_for(judge, control + evaluation)
    shader.validate()
    assert [line.strip() for line in shader.text.splitlines() if line.endswith("u;")] == ["uint n = 4u;"] * 2 + [
        "uint m = 1u;"
    ]
