"""The value of a `const`, wherever it is declared."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.check.expressions import literals, typenames
from shaderlang.check.origins import BareConstant
from shaderlang.ir.analysis.specialization import is_specialized
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.tree import FALSE, TRUE, Constant, Place, Value
from shaderlang.ir.types import BOOL, Type
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


def declared(checker: Checker, node: ast.Binding) -> Value:
    """A constant, or an expression of specialisation constants that the name then stands for."""
    return settled(checker, node, typed_value(checker, node))


def typed_value(checker: Checker, node: ast.Binding) -> Value:
    assert node.value
    if node.type:
        type = typenames.plain_type(checker, node.type, f"`{node.name.text}`")
        return checker.typed(node.value, type, (node.type, "because of this type"))
    return literals.with_default_type(checker, checker.value(node.value), node.value)


def settled(checker: Checker, node: ast.Binding, value: Value) -> Value:
    assert node.value
    value = literals.final(value)
    if _is_open(checker, value, node.value):
        return value
    constant = interned(checker.evaluated(value, node.value))
    number = node.value.operand if isinstance(node.value, ast.Unary) and node.value.operator == "-" else node.value
    if isinstance(number, ast.Number) and not node.type:
        literal = checker.value(node.value)
        if isinstance(literal, Constant) and literal.type.is_literal:
            return BareConstant(constant, literal)
    return constant


def folded(checker: Checker, node: ast.Binding, value: Value) -> Value | None:
    """As `settled`, in a body. `None` if the value is only known at run time."""
    assert node.value
    if not isinstance(value, Constant) and not _is_open(checker, value, node.value):
        try:
            value = checker.within_size(checker.run(value), node.value)
        except Failure as failure:
            if failure.code == "not-constant" or _names_variable(value):
                return None
            raise checker.refuse_failure(failure, node.value) from None
    return settled(checker, node, value)


def _names_variable(value: Value) -> bool:
    return isinstance(value, Place) or any(_names_variable(each) for each in value.operands())


def _is_open(checker: Checker, value: Value, node: ast.Expression) -> bool:
    if isinstance(value, Constant) or not is_specialized(value):
        return False
    from shaderlang.check.expressions import extents

    return extents.is_open(checker, value, node)


def initial(checker: Checker, node: ast.Let) -> Constant:
    """What a top-level variable starts at."""
    type: Type | None = typenames.plain_type(checker, node.type, f"`{node.name.text}`") if node.type else None
    if node.value is None:
        assert type
        return Constant(type, type.default)
    return checker.constant(node.value, type, (node.type, "because of this type") if node.type else None)


def interned(value: Constant) -> Constant:
    """Readers of a `bool` can then be reused, however the options came to give it."""
    return (TRUE if value.data else FALSE) if value.type is BOOL else value
