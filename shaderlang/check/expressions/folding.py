"""Makes the values of the typed tree, folding each whose operands are constant."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.evaluate import evaluator
from shaderlang.ir.evaluate.arithmetic import NoResult
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import FALSE, TRUE, Constant, Value
from shaderlang.ir.types import BOOL, INT_LITERAL, Data, Scalar, Type, scalar_of, vector
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

#: The operators that have no result for some integers.
_PARTIAL: Final = {ops.DIVIDE, ops.REMAINDER, *ops.of_family(Family.SHIFT).values()}


class Truncated(Constant):
    """An integer literal behind which a division dropped its remainder."""

    def __init__(self, type: Type, data: Data, span: Span) -> None:
        super().__init__(type, data)
        self.span = span


def _data(values: Sequence[Value]) -> list[Data] | None:
    data = []
    for value in values:
        if not isinstance(value, Constant):
            return None
        data.append(value.data)
    return data


def apply(checker: Checker, type: Type, operation: Operation, arguments: Sequence[Value], span: Span) -> Value:
    if operation in _PARTIAL:
        check_right_operand(checker, operation, scalar_of(type), arguments[1], span)
    operands = _data(arguments)
    # What counting or mirroring bits gives depends on a width, which a literal does not have yet.
    if not operands or operation.purity is not Purity.PURE or (type.is_literal and operation.family is Family.BITS):
        return tree.Apply(type, operation, arguments, span)
    try:
        data = operation.result_of(type, arguments[0].type, operands)
    except NoResult as undefined:
        raise checker.error(undefined.code, undefined.message, span) from None
    if type is INT_LITERAL:
        if operation is ops.DIVIDE and operands[0] % operands[1]:
            return Truncated(type, data, span)
        for argument in arguments:
            if isinstance(argument, Truncated):
                return Truncated(type, data, argument.span)
    return Constant(type, data)


def check_right_operand(checker: Checker, operator: Operation, scalar: Scalar, right: Value, span: Span) -> None:
    """Refuse a constant divisor or count for which an operator on that scalar has no result."""
    if not scalar.is_integer or not isinstance(right, Constant) or not right.type.size:
        return
    culprit = span.right if isinstance(span, ast.Binary) else span
    for number in right.data if right.type.size > 1 else [right.data]:
        if operator in (ops.DIVIDE, ops.REMAINDER) and number == 0:
            raise checker.error("division-by-zero", "division by zero", culprit, "this is zero")
        if operator.family is Family.SHIFT and not 0 <= number < scalar.bits:
            note = f"a constant count is 0 to {scalar.bits - 1}"
            raise checker.error("shift-out-of-range", f"cannot shift by {number}", culprit, note=note)


def construct(type: Type, arguments: Sequence[Value], order: Sequence[int] | None = None) -> Value:
    parts = _data(arguments)
    return tree.Construct(type, arguments, order) if parts is None else Constant(type, evaluator.assemble(type, parts))


def splat(value: Value, size: int) -> Value:
    """A scalar as a vector of that size. A vector is returned as it is."""
    if value.type.size != 1 or size == 1:
        return value
    return construct(vector(scalar_of(value.type), size), [value])


def convert(type: Type, value: Value) -> Value:
    if value.type is type:
        return value
    return (
        Constant(type, evaluator.converted(type, value.data))
        if isinstance(value, Constant)
        else tree.Convert(type, value)
    )


def known_by_type(operand: Value, result: Value, span: Span) -> Value:
    """A result that follows from the type of an operand, which is then evaluated only for its effects."""
    parts = operand.operands() if isinstance(operand, tree.Place) else [operand]
    if effects := [each for each in parts if may_have_effects(each)]:
        from shaderlang.check.expressions.after_effects import AfterEffects

        return AfterEffects(effects, result, span)
    return result


def conditional(condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, Constant):
        return then if condition.data else otherwise
    if then.type is BOOL and isinstance(then, Constant) and isinstance(otherwise, Constant):
        if then.data and not otherwise.data:
            return condition
        if then.data == otherwise.data and not may_have_effects(condition):
            return TRUE if then.data else FALSE
    return tree.Conditional(then.type, condition, then, otherwise)
