"""The operators that methods give a type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.check.declarations import members
from shaderlang.check.expressions import bare_constants, equality, folding, literals, overloading, user_calls
from shaderlang.check.expressions.arguments import Given
from shaderlang.check.resolutions import Callee
from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.tree import Value
from shaderlang.ir.types import BOOL, Pointer, Type
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


def unary(checker: Checker, node: ast.Unary, operand: Value) -> Value | None:
    sign = Span(node.source, node.start, node.start + 1)
    callees = members.operators(checker, operand.type, node.operator, sign)
    return _applied(checker, callees, [Given(0, operand, node.operand)], node, sign)


def binary(checker: Checker, node: ast.Binary, left: Value, right: Value) -> Value | None:
    """`None` if no operator of the left operand's type has this symbol and takes two operands."""
    symbol, mark = node.operator.replace("!=", "=="), node.mark
    result = equality.compared(checker, node, left, right) if symbol == "==" else None
    if result is None:
        further = members.visible_namespaces(checker, right.type)
        callees = [
            callee
            for type in _left_types(checker, left, node.left)
            for callee in members.operators(checker, type, symbol, mark, further)
        ]
        # SL's own operators have the better message between numbers, and may yet take a pointer and a number.
        is_optional = bool((left.type.scalar or isinstance(left.type, Pointer)) and right.type.scalar)
        result = _applied(checker, callees, _operands(node, left, right), node, mark, is_optional)
    return folding.apply(checker, BOOL, ops.NOT, [result], node) if result and node.operator == "!=" else result


def _operands(node: ast.Binary, left: Value, right: Value) -> list[Given]:
    return [Given(0, left, node.left), Given(1, right, node.right)]


def _left_types(checker: Checker, left: Value, node: ast.Expression) -> list[Type]:
    """The types that the left operand could be passed as."""
    is_open = left.type.is_literal or literals.is_provisional(left) or bare_constants.can_write_in(checker, left, node)
    if not is_open or not left.type.scalar:
        return [left.type]
    return [types.with_scalar(left.type, scalar) for scalar in types.SCALARS if scalar.is_float or left.type.size]


def _applied(
    checker: Checker,
    callees: Sequence[Callee],
    operands: Sequence[Given],
    node: ast.Expression,
    mark: Span,
    is_optional: bool = False,
) -> Value | None:
    candidates = [
        overloading.Candidate(callee, operands)
        for callee in callees
        if len(callee.item.function.parameters) == len(operands)
    ]
    found = overloading.fitting(checker, candidates, node)
    if not candidates or (is_optional and not found):
        return None
    chosen = overloading.best_of(checker, found, candidates, f"`{mark.spelling}`", mark)
    call = user_calls.made(checker, chosen.callee, chosen.given, node, None)
    checker.session.observe(mark, chosen.callee)
    checker.session.observe(mark, call)
    return call
