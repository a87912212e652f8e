"""Folding and the evaluator give what numpy gives, on the operands that the targets are given at run time."""

import itertools
import math

import numpy as np
import pytest

from shaderlang.ir.evaluate.evaluator import Evaluator
from shaderlang.ir.operation import Family, Purity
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


def assert_is_expected(check, round, data):
    expected, precision = check.expected(round), PRECISIONS.get(check.result.scalar)
    assert np.shape(data) == check.result.shape, check.constant(round)
    if precision:
        assert np.allclose(data, expected.astype(float), precision, precision, equal_nan=True), check.constant(round)
    else:
        assert np.array(data, object).tolist() == expected.tolist(), check.constant(round)


@pytest.mark.parametrize("name", [name for name, checks in operations.checks().items() if checks[0].folds])
def test_folds_to_what_numpy_gives(name):
    checks = [check for check in operations.checks()[name] if check.folds]
    # Each check takes two of the rounds, and its neighbours of other shapes take the others.
    runs = [(check, (i + half) % operations.ROUNDS) for i, check in enumerate(checks) for half in (0, 3)]
    for (check, round), value in zip(runs, folded([check.constant(round) for check, round in runs]), strict=True):
        assert value.type.scalar.name == check.result.scalar, check.constant(round)
        assert_is_expected(check, round, value.data)


@pytest.mark.parametrize("scalar", operations.INTEGERS)
def test_integers_evaluate_at_their_edges(scalar):
    checks = list(operations.edge_checks(scalar))
    source = operations.declarations_of(checks)
    for number, check in enumerate(checks):
        parameters = ", ".join(f"{name}: {operand.type}" for name, operand in zip("abcd", check.operands))
        source += f"fn F{number}({parameters}) -> {check.result} {{ return {check.expression.format(*'abcd')}; }}\n"
        source += f"[test] fn T{number}() {{ F{number}({', '.join(f'{each.type}(1)' for each in check.operands)}); }}\n"
    functions = program_of(source).functions
    by_name = {signature.name: function for signature, function in functions.items()}
    evaluator = Evaluator(functions.__getitem__)
    for (number, check), round in itertools.product(enumerate(checks), range(operations.EDGE_ROUNDS)):
        function, values = by_name[f"F{number}"], [operand.value(round).tolist() for operand in check.operands]
        arguments = [tuple(value) if isinstance(value, list) else value for value in values]
        assert_is_expected(check, round, evaluator.run(function, dict(zip(function.signature.parameters, arguments))))


def test_the_run_cases_reach_every_operation_that_has_a_value():
    reached, owed = set(), {name for name, each in FUNCTIONS.items() if each.purity is Purity.PURE}
    for name in ("intrinsics-f64", *operations.FAMILIES.keys() & operations.checks().keys()):
        (entry,) = program_of(operations.operation_case(name).source).entry_points
        reached |= entry.operations.keys()
    # Pointers have no numpy type. The tests of `shc test` have their values.
    pure = {each for each in OPERATIONS.values() if each.purity is Purity.PURE and each.family is not Family.POINTER}
    valued = pure | {each for each in FUNCTIONS.values() if each.writes and each.evaluate}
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
        ("i8.Min / -1", -128),
        ("i64.Min / -1", -(2**63)),
        ("u8(f32(300))", 255),
        ("i64(f32(1e20))", 2**63 - 1),
        ("u64(f64.Infinity)", 2**64 - 1),
        ("f16(u64.Max)", math.inf),
        # By way of an `f64`, each would be a tie, and go to its even neighbour.
        ("f32((u64(1) << 60) + (1 << 36) + 1)", 2.0**60 + 2.0**37),
        ("f32(-(i64(1) << 60) - (3 << 36) + 1)", -(2.0**60) - 2.0**37),
        ("pack_unorm4x8(vec4(f32.NaN))", 0),
        ("pack_half2x16(vec2(1e10, 0))", 0x7C00),
    ],
)
def test_the_edges_of_a_type_fold_without_raising(expression, expected):
    (value,) = folded([expression])
    assert repr(value.data) == repr(expected)
