"""The subgroup operations that a target spells otherwise or polyfills, held to what SPIR-V gives."""

import numpy as np
import pytest

from shaderlang.ir import operations as ops
from shaderlang.ir.builtins import SUBGROUP_MASKS
from tests.support.vendors import VettedShader
from tests.targets.text.running import computed

MASKS = ", ".join(f"[builtin({builtin.name})] {word}: uvec4" for word, builtin in SUBGROUP_MASKS.items())
#: `bits` has some set past the end of the subgroup.
ROWS = [
    *SUBGROUP_MASKS,
    "uvec4(subgroup_and(i | 4), subgroup_or(i * 2), subgroup_xor(i * i), u32(subgroup_or(i == 3)))",
    "uvec4(subgroup_inclusive_mul(i + 1), subgroup_exclusive_mul(i + 1), uvec2(subgroup_and(uvec2(i, 0) == 0)))",
    "uvec4(bvec4(subgroup_all_equal(uvec2(i, 1)), subgroup_all_equal(i < 9), "
    "subgroup_inverse_ballot(bits), Has(bits, i)))",
    "Counts(bits)",
    "uvec4(subgroup_ballot_find_lsb(bits), subgroup_ballot_find_msb(bits), 0, 0)",
    "uvec4(subgroup_shuffle_xor(i, size / 2), up * u32(i > 0), down * u32(i + 1 < size), 0)",
]
QUADS = """uvec4(subgroup_quad_swap_horizontal(i), subgroup_quad_swap_vertical(i), subgroup_quad_swap_diagonal(i),
    subgroup_quad_broadcast(i, 2))"""


def source_of(rows, lanes, more=""):
    return f"""external {{ res: storage[array[array[uvec4, {len(rows)}], {lanes}]] }}
    fn Has(bits: uvec4, i: u32) -> bool {{ return subgroup_ballot_bit_extract(bits, i ^ 1); }}
    fn Counts(bits: uvec4) -> uvec4
    {{
        return uvec4(subgroup_ballot_bit_count(bits), subgroup_ballot_inclusive_bit_count(bits),
            subgroup_ballot_exclusive_bit_count(bits), 0);
    }}
    [entry(comp), workgroup({lanes})]
    fn main([builtin(local_invocation_index)] i: u32, [builtin(subgroup_size)] size: u32, {MASKS}, {more})
    {{
        let bits = subgroup_ballot(i % 3 == 1) | uvec4(0, 0, 0, 1);
        let up = subgroup_shuffle_up(i + 5, 1);
        let down = subgroup_shuffle_down(i + 5, 1);
        res[i] = array({", ".join(rows)});
    }}"""


def test_wgsl_gives_what_spirv_gives():
    source = source_of([*ROWS, QUADS], 8)
    found, expected = (computed(source, each, np.uint32, (8, len(ROWS) + 1, 4)).tolist() for each in ("wgsl", "spv"))
    assert found == expected


def test_msl_gives_the_values_of_a_subgroup_of_one():
    rows = [*ROWS[:9], "uvec4(subgroup_ballot_find_lsb(bits), subgroup_ballot_find_msb(~bits), index, count)"]
    more = "[builtin(subgroup_index)] index: u32, [builtin(subgroup_count)] count: u32"
    found = computed(source_of([*rows, ROWS[-1], QUADS], 1, more), "msl", np.uint32, (len(rows) + 2, 4)).tolist()
    assert [row[0] for row in found[:5]] == [1, 1, 0, 1, 0]
    assert found[5:10] == [[4, 0, 0, 0], [1, 1, 1, 1], [1, 1, 0, 0], [0, 0, 0, 0], [96, 0, 0, 1]]


@pytest.mark.parametrize("target", ["glsl", "glsl-es"])
def test_glsl_has_each_operation_and_asks_for_its_extension(target):
    reductions = [
        f"uvec4({operation.name}(i{', 4' * (each.span == 'clustered')}))" for operation, each in ops.REDUCTIONS.items()
    ]
    shader = VettedShader(source_of([*ROWS, QUADS, *reductions], 8), target)
    shader.validate()
    assert shader.text.count("#extension GL_KHR_shader_subgroup_") == 8


@pytest.mark.parametrize("target", ["glsl", "msl", "wgsl"])
def test_a_fragment_stage_has_the_builtins_of_subgroups(target):
    source = f"""[entry(frag)] fn F([builtin(subgroup_size)] size: i32, {MASKS}) -> vec4
    {{ return vec4(ge + subgroup_ballot_bit_count(eq)) * f32(size); }}"""
    VettedShader(source, target).validate()


def test_a_name_in_wgsl_gives_way_to_a_quad_function_only_where_that_is_used():
    source = "external { quadSwapX: storage[u32] } [entry(comp), workgroup(4)] fn main() { quadSwapX = VALUE; }"
    assert " quadSwapX: u32" in VettedShader(source.replace("VALUE", "1"), "wgsl").text
    VettedShader(source.replace("VALUE", "subgroup_quad_swap_horizontal(quadSwapX)"), "wgsl").validate()
