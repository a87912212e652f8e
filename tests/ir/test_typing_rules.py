"""For every typing rule, an operation that keeps it and those that break it."""

import pytest

from shaderlang.ir import operations as ops
from shaderlang.ir import typing_rules
from shaderlang.ir.build import apply
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import Conditional, Constant
from shaderlang.ir.types import (
    BOOL,
    COMPARISON_STATE,
    F32,
    F64,
    I32,
    SAMPLER_STATE,
    STRING,
    U32,
    VOID,
    Pointer,
    atomic,
    matrix,
    stream,
    vector,
)
from shaderlang.ir.validate import InvalidTree, validate
from tests.ir.planting import MAT2, PAIR, VEC2, VEC3, WORDS, A, B, M, N, P, U, V, X, function_of, outside
from tests.support.tree import program_of

IMAGES = "external { combined: sampler2D, separate: sampled2D, stored: texture2D[f32, readonly, rgba8] }"
COMBINED, SEPARATE, STORED = [outside(each.name, each.type, "handle") for each in program_of(IMAGES).resources]
SAMPLER, COMPARER = outside("sampler", SAMPLER_STATE, "handle"), outside("comparer", COMPARISON_STATE, "handle")
COUNTER, DOTS = outside("counter", atomic(U32), "workgroup"), outside("dots", stream(PAIR), "stream")
IVEC2, UVEC2, VEC4, MAT3 = vector(I32, 2), vector(U32, 2), vector(F32, 4), matrix(F32, 3, 3)
IV, UV, WIDE = outside("iv", IVEC2), outside("uv", UVEC2), outside("wide", matrix(F64, 2, 2))
LINK = outside("link", Pointer("u32", "readwrite", False))
COLOR, TEXT = outside("color", VEC4), Constant(STRING, "{}")

#: An operation, its arguments and result as they should be, and then as they should not.
ROWS = [
    (ops.ADD, [N, N, I32], [N, U, I32], [N, N, U32], [N, I32], [N, N, N, I32], [B, B, BOOL], [V, X, VEC2]),
    (ops.LESS, [V, V, vector(BOOL, 2)], [V, V, BOOL]),
    (ops.SHIFT_LEFT, [IV, UV, IVEC2], [IV, U, IVEC2], [IV, V, IVEC2]),
    (ops.CLAMP, [V, V, V, VEC2], [V, X, X, VEC2]),
    (ops.LENGTH, [V, F32], [V, VEC2], [IV, I32]),
    (ops.OUTER_PRODUCT, [V, V, MAT2], [V, COLOR, MAT2], [V, V, VEC2]),
    (ops.TO_POINTER, [UV, LINK.type], [U, LINK.type], [UV, UVEC2]),
    (ops.TO_WORDS, [LINK, UVEC2], [UV, UVEC2], [LINK, U32]),
    (ops.ADVANCE, [LINK, N, U, LINK.type], [LINK, X, U, LINK.type], [LINK, N, U, UVEC2], [UV, N, U, UVEC2]),
    (ops.DIAGONAL, [X, MAT2], [X, VEC2], [N, MAT2]),
    (ops.PRODUCT, [M, V, VEC2], [M, V, MAT2], [M, COLOR, VEC2], [WIDE, V, VEC2], [M, MAT2]),
    (ops.RESIZE, [M, MAT3], [V, MAT3], [M, VEC3], [WIDE, MAT3]),
    (ops.BITCAST, [V, F64], [V, F32], [P, PAIR], [F32]),
    (ops.DEBUG_PRINT, [TEXT, V, VOID], [V, VOID], [TEXT, P, VOID], [TEXT, I32]),
    (ops.ARRAY_SIZE, [WORDS, U32], [WORDS, I32], [A, U32], [N, U32]),
    (ops.SAMPLE, [COMBINED, V, VEC4], [COMBINED, IV, VEC4], [COMBINED, V, F32], [COMBINED, VEC4], [N, V, VEC4]),
    (ops.SAMPLE_LEVEL, [COMBINED, V, X, IV, VEC4], [COMBINED, V, X, V, VEC4], [COMBINED, V, X, IV, IV, VEC4]),
    (
        ops.SAMPLE,
        [SEPARATE, SAMPLER, V, VEC4],
        [SEPARATE, V, VEC4],
        [SEPARATE, VEC4],
        [SEPARATE, COMPARER, V, VEC4],
        [SEPARATE, Conditional(SAMPLER_STATE, B, SAMPLER, SAMPLER), V, VEC4],
    ),
    (ops.IMAGE_SIZE, [STORED, UVEC2], [COMBINED, UVEC2]),
    (ops.ATOMIC_ADD, [COUNTER, U, U32], [COUNTER, N, U32], [COUNTER, U32], [COUNTER, U, VOID], [U, U, U32]),
    (ops.ATOMIC_STORE, [COUNTER, U, VOID], [COUNTER, U, U32]),
    (ops.EMIT, [DOTS, P, VOID], [DOTS, V, VOID], [DOTS, VOID], [P, P, VOID]),
    (ops.ASSERT, [B, VOID], [N, VOID]),
    (ops.ASSERT_EQ, [P, P, VOID], [N, U, VOID], [N, N, BOOL]),
    (ops.ASSERT_NEAR, [V, V, X, VOID], [V, V, V, VOID], [V, V, VOID], [P, P, X, VOID]),
]


def check(operation, parts):
    validate(function_of(apply(operation, *parts[:-1], type=parts[-1])))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0].name)
def test_an_operation_takes_its_own_types_and_no_others(row):
    operation, right, *wrong = row
    check(operation, right)
    for parts in wrong:
        with pytest.raises(InvalidTree, match=r"takes \[.*\] and gives"):
            check(operation, parts)


def test_an_operation_without_a_rule_is_refused():
    with pytest.raises(InvalidTree, match="`novel` takes"):
        check(Operation("novel", Family.MATH, "x"), [X, F32])


def test_every_rule_has_a_row():
    operations = {row[0] for row in ROWS}
    assert set(typing_rules._OWN_RULES) <= operations
    assert set(typing_rules._FAMILY_RULES) <= {operation.family for operation in operations}
