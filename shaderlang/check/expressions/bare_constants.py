"""Reads an operand again with the literals of its constants written in, where its place has refused its type.

With `const N = 64;`, `N - 1` is an `i32`. In `i < N - 1`, for a `u32`, it is read as `64 - 1`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.check.expressions import literals
from shaderlang.check.origins import BareConstant
from shaderlang.check.resolutions import Template
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Value
from shaderlang.ir.types import F32, I32, innermost
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


def written_in(checker: Checker, value: Value, node: Span) -> Value:
    """The value of `node` with the literals written in, or `value` itself if there is more to it than those."""
    uses = _uses(checker, value, node)
    if not uses or not isinstance(node, ast.Expression):
        return value
    checker.written_in.update(uses)
    return checker.value(node)


def can_write_in(checker: Checker, value: Value, node: Span) -> bool:
    return bool(_uses(checker, value, node))


def all_written_in(checker: Checker, values: Sequence[Value], nodes: Sequence[Span]) -> list[Value]:
    return [written_in(checker, value, node) for value, node in zip(values, nodes)]


def agreeing(checker: Checker, values: Sequence[Value], nodes: Sequence[Span]) -> Sequence[Value]:
    """Values that must have one component type, with the literals written in if they do not."""
    scalar = literals.common_scalar(values)
    for value in values if scalar else ():
        if innermost(value.type).scalar is not scalar and not (scalar and literals.can_adapt(value.type, scalar)):
            return all_written_in(checker, values, nodes)
    return values


def _uses(checker: Checker, value: Value, node: Span) -> list[ast.Expression]:
    found: list[ast.Expression] = []
    is_candidate = innermost(value.type).scalar in (I32, F32) and isinstance(node, ast.Expression)
    return found if is_candidate and _collect(checker, node, found) else []


def _collect(checker: Checker, node: Span, uses: list[ast.Expression]) -> bool:
    """Whether it is made only of literals and such constants, whose uses are added."""
    if node in checker.not_literal:
        return False
    parts: Sequence[Span] | None = None
    if isinstance(node, (ast.Name, ast.Member)):
        if node in checker.written_in or (_is_path(node) and isinstance(checker.resolve(node), BareConstant)):
            uses.append(node)
            parts = ()
    elif isinstance(node, (ast.Number, ast.Group, ast.Unary, ast.Binary)):
        parts = node.children()
    elif isinstance(node, ast.Ternary):
        parts = [node.then, node.otherwise]
    elif isinstance(node, ast.ConstSelect):
        parts = [checker.chosen(node)]
    elif isinstance(node, ast.Call) and isinstance(node.callee, ast.Name):
        callee = checker.resolve(node.callee)
        is_array = isinstance(callee, Template) and callee.family == "array"
        parts = node.arguments if isinstance(callee, Operation) or is_array else None
    is_literal = parts is not None
    for part in parts or ():
        is_literal = is_literal and _collect(checker, part, uses)
    if not is_literal:
        checker.not_literal.add(node)
    return is_literal


def _is_path(node: ast.Expression) -> bool:
    while isinstance(node, ast.Member):
        node = node.base
    return isinstance(node, ast.Name)
