"""Folding gives what numpy gives, on the operands that the targets are given at run time."""

import math

import numpy as np
import pytest

from shaderlang.ir.operation import Purity
from shaderlang.ir.operations import FUNCTIONS, OPERATIONS
from shaderlang.ir.tree import Constant
from tests.support import operations
from tests.support.tree import program_of

#: Folding rounds once, from 64 bits.
PRECISIONS = {"f16": 2**-10, "f32": 2**-23, "f64": 2**-48}


def folded(expressions):
    lines = "\n".join(f"let _r{number} = {expression};" for number, expression in enumerate(expressions))
    (entry,) = program_of(f"[entry(comp), workgroup(1)] fn main() {{\n{lines}\n}}").entry_points
    values = [statement.value for statement in entry.function.body[: len(expressions)]]
    assert all(isinstance(value, Constant) for value in values)
    return values


@pytest.mark.parametrize("name", [name for name, checks in operations.checks().items() if checks[0].folds])
def test_folds_to_what_numpy_gives(name):
    checks = [check for check in operations.checks()[name] if check.folds]
    # Each check takes two of the rounds, and its neighbours of other shapes take the others.
    runs = [(check, (i + half) % operations.ROUNDS) for i, check in enumerate(checks) for half in (0, 3)]
    expressions = [check.constant(round) for check, round in runs]
    for (check, round), expression, value in zip(runs, expressions, folded(expressions), strict=True):
        scalar, shape = check.result
        assert (value.type.scalar.name, np.shape(value.data)) == (scalar, shape), expression
        precision = PRECISIONS.get(scalar, 0)
        expected, actual = check.expected(round).astype(float), np.array(value.data, float)
        assert np.allclose(actual, expected, precision, precision, equal_nan=True), expression


def test_the_run_cases_reach_every_operation_that_has_a_value():
    reached, owed = set(), {name for name, each in FUNCTIONS.items() if each.purity is Purity.PURE}
    for name in operations.FAMILIES:
        for variant in (name, f"{name}-f64") if name == "intrinsics" else (name,):
            (entry,) = program_of(operations.operation_case(variant).source).entry_points
            reached |= entry.operations.keys()
    valued = {each for each in OPERATIONS.values() if each.purity is Purity.PURE or each.writes == [1]}
    assert reached == {each for each in valued if each.name in operations.KNOWN or each.name not in owed}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("f32(16777216) + 1", 16777216.0),
        ("f16(2048) + 1", 2048.0),
        ("f16(65504) * 2", math.inf),
        ("f16(i32(-70000))", -math.inf),
        ("f32.Max * -2", -math.inf),
        ("f32(1) / 0", math.inf),
        ("f32(1) / -f32(0)", -math.inf),
        ("sqrt(f32(-1))", math.nan),
        ("log(f32(0))", -math.inf),
        ("exp(f32(1000))", math.inf),
        ("sinh(f32(-1000))", -math.inf),
        ("sin(f32.Infinity)", math.nan),
        ("floor(f32.NaN)", math.nan),
        ("round(f32(-0.25))", -0.0),
        ("round(f64(-3.5))", -4.0),
        ("ldexp(f32(-1), 2000000000)", -math.inf),
        ("f32(1) % 0", math.nan),
        ("i32.Max + 1", -(2**31)),
        ("abs(i32.Min)", -(2**31)),
        ("i32.Min / -1", -(2**31)),
        ("-u32(1)", 2**32 - 1),
        ("i32(f32(1e20))", 2**31 - 1),
        ("u32(f32(-3))", 0),
        ("i32(f32.NaN)", 0),
        ("pack_unorm4x8(vec4(f32.NaN))", 0),
        ("pack_half2x16(vec2(1e10, 0))", 0x7C00),
    ],
)
def test_the_edges_of_a_type_fold_without_raising(expression, expected):
    (value,) = folded([expression])
    assert repr(value.data) == repr(expected)
