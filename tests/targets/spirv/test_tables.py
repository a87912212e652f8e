"""The back end's tables agree with those of the typed tree, and what has no row is never emitted."""

import pytest

import shaderlang
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.types import F64, Scalar
from shaderlang.targets.spirv import pool, stages, values

SOURCE = "[entry(frag)] fn main([builtin(frag_coord)] p: vec4) -> vec4 { return vec4(f32(f64(sin(p.x)) * 3)); }"


@pytest.mark.parametrize(
    ("table", "row"),
    [
        (values.EMITTERS, FUNCTIONS["sin"]),
        (pool.SCALAR_CAPABILITIES, F64),
        (stages.MODELS, FRAGMENT),
        (stages.BUILTIN_VARIABLES, BUILTINS["frag_coord"]),
    ],
    ids=["operation", "scalar", "stage", "builtin"],
)
def test_a_missing_row_stops_the_compile(table, row, monkeypatch):
    assert shaderlang.Compiler().compile_source(SOURCE).code
    monkeypatch.delitem(table, row)
    with pytest.raises((KeyError, shaderlang.CompileError)):
        shaderlang.Compiler().compile_source(SOURCE)


def test_a_builtin_has_a_capability_in_each_of_its_stages():
    by_stage = {builtin: each for builtin, (_, each) in stages.BUILTIN_VARIABLES.items() if isinstance(each, dict)}
    assert by_stage
    for builtin, capabilities in by_stage.items():
        assert capabilities.keys() == {*builtin.input_of, *builtin.output_of}, builtin


@pytest.mark.parametrize(
    ("kind", "bits", "number", "words"),
    [
        ("int", 16, -2, [0xFFFFFFFE]),
        ("uint", 16, 0xFFFE, [0xFFFE]),
        ("float", 16, -2.0, [0xC000]),
        ("int", 64, -2, [0xFFFFFFFE, 0xFFFFFFFF]),
        ("uint", 64, 0x1_0000_0002, [2, 1]),
        ("float", 64, -2.0, [0, 0xC0000000]),
    ],
)
def test_a_literal_goes_by_width_and_sign(kind, bits, number, words):
    assert pool.literal(Scalar("number", kind, bits), number) == words
