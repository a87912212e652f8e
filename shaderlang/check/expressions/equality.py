"""`==` on matrices, arrays and structs: a call of the struct's own, or of a function that is written here."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from shaderlang.check.declarations import functions, impls, members
from shaderlang.check.expressions import checking, folding, literals, matching, overloading, user_calls
from shaderlang.check.expressions.arguments import Given
from shaderlang.check.origins import Archetype, DeclaredStruct, Generated
from shaderlang.diagnostics import Reported
from shaderlang.ir import build, tree, types
from shaderlang.ir import operations as ops
from shaderlang.ir.tree import FALSE, TRUE, Apply, Constant, Value, Variable
from shaderlang.ir.types import BOOL, I32, U32, Array, Matrix, Pointer, Struct, Type, innermost, vector
from shaderlang.modules.index import Namespace
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


def compared(checker: Checker, node: ast.Binary, left: Value, right: Value) -> Value | None:
    """`None` unless the two are such values, of one type."""
    if not isinstance(left.type, (Matrix, Array, Struct)) or isinstance(left.type, Archetype) or not left.type.is_plain:
        return None
    if checker.promised.get(node.operator_start):
        return None  # It is the operator of a bound.
    if scalar := literals.common_scalar([left, right]):
        scalar = literals.default_scalar(scalar) if scalar.is_literal else scalar
        left = literals.adapt(checker, left, scalar, node.left)
    if not matching.fits(right, matching.Parameter(left.type)):
        return None
    call = _equal(checker, left, matching.coerce(checker, right, left.type, node.right), node)
    if isinstance(call, tree.Call):
        checker.mentions.setdefault(call.callee, node)
    checker.session.observe(node.mark, call)
    return call


def _equal(checker: Checker, left: Value, right: Value, span: Span) -> Value:
    type = left.type
    if isinstance(type, Pointer):
        left, right = [Apply(vector(U32, 2), ops.TO_WORDS, [each], span) for each in (left, right)]
    if size := left.type.size:
        pairs = Apply(vector(BOOL, size), ops.OPERATIONS["=="], [left, right], span)
        return pairs if size == 1 else Apply(BOOL, ops.ALL, [pairs], span)
    # One function serves a struct in all files. A matrix has no file, and takes that of its use.
    namespace = impls.home_of(innermost(type)) or checker.namespace
    return tree.Call(BOOL, _comparer(checker.session, type, namespace), [left, right], span)


@query
def _comparer(session: Session, type: Type, namespace: Namespace) -> tree.Signature:
    """The struct's own `==`, or a function that compares part by part and stops at the first difference."""
    checker, inner = checking.Checker(session, namespace), innermost(type)
    span = inner.span if isinstance(inner, Struct) else Span(namespace.module.file.source, 0, 0)
    left, right = [tree.whole(Variable(name, type, span)) for name in "ab"]
    if isinstance(type, DeclaredStruct) and (own := _own_equality(checker, type, [left, right])):
        return own
    signature = Generated(f"equal_{build.type_word(type)}", [left.root, right.root], BOOL, span)

    def equal_at(step: tree.Step) -> Value:
        return _equal(checker, tree.part(left, step, span), tree.part(right, step, span), span)

    def check_element(index: Value) -> tree.Statement:
        return build.when(Apply(BOOL, ops.NOT, [equal_at(index)], span), [tree.Return(span, FALSE)])

    if isinstance(type, Array):
        return functions.with_body(signature, [build.counting(type.length, check_element), tree.Return(span, TRUE)])
    steps: Sequence[tree.Step] = (
        type.fields if isinstance(type, Struct) else [Constant(I32, i) for i in range(types.indexable(type).length)]
    )
    holds: Value = TRUE
    result = reduce(lambda so_far, step: folding.conditional(so_far, equal_at(step), FALSE), steps, holds)
    return functions.with_body(signature, [tree.Return(span, result)])


def _own_equality(checker: Checker, struct: DeclaredStruct, operands: Sequence[Value]) -> tree.Signature | None:
    name = struct.item.name
    given = [Given(index, each, name) for index, each in enumerate(operands)]
    callees = members.operators(checker, struct, "==", name, ())
    candidates = [overloading.Candidate(each, given) for each in callees if len(each.item.function.parameters) == 2]
    found = overloading.fitting(checker, candidates, name)
    if not found:
        return None
    chosen = overloading.best_of(checker, found, candidates, "`==`", name)
    call = user_calls.made(checker, chosen.callee, given, name, None)
    if not isinstance(call, tree.Call) or call.type is not BOOL:
        raise Reported  # Its declaration has the error.
    return call.callee
