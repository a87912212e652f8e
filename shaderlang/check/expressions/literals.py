"""Literals, which have no type until their context offers one.

A *provisional* value, such as `1 << i`, is between a literal and a typed value. It has an integer type, but only for
want of a better one, and is made anew in any other that it is offered.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.check.expressions import folding
from shaderlang.check.origins import BareConstant
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.tree import Apply, Constant, Value
from shaderlang.ir.types import (
    F32,
    FLOAT_LITERAL,
    I32,
    INT_LITERAL,
    U32,
    Data,
    Scalar,
    Type,
    innermost,
    is_integer,
    with_scalar,
)
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

_BASES = {"0x": 16, "0b": 2}
_MOST_DIGITS = 64


def untyped_number(checker: Checker, node: ast.Number) -> tuple[Constant, Scalar | None]:
    """A number as a literal, and the type that its suffix asks for."""
    text = node.spelling.replace("_", "").lower()
    base = _BASES.get(text[:2], 10)
    if base == 10 and ("." in text or "e" in text):
        number = float(text.removesuffix("f"))
        if math.isinf(number):
            raise checker.error("literal-out-of-range", "this number is too large for any float type", node)
        return Constant(FLOAT_LITERAL, number), F32 if text[-1] == "f" else None
    digits = text[0 if base == 10 else 2 :].removesuffix("u").lstrip("0") or "0"
    if len(digits) > _MOST_DIGITS or int(digits, base) >= 2**64:
        raise checker.error("literal-out-of-range", "this number is too large for any integer type", node)
    return Constant(INT_LITERAL, int(digits, base)), U32 if text[-1] == "u" else None


def number(checker: Checker, node: ast.Number, negation: Span | None = None) -> Value:
    literal, suffix = untyped_number(checker, node)
    if negation:
        literal = Constant(literal.type, -literal.data)
        if literal.type is INT_LITERAL and literal.data < INT_LITERAL.least:
            raise checker.error("literal-out-of-range", "this number is too large for any integer type", negation)
    if suffix:
        return adapt(checker, literal, suffix, negation or node)
    return with_default_type(checker, literal, negation or node) if checker.mode.types_literals else literal


def default_scalar(literal: Type) -> Scalar:
    return F32 if innermost(literal).scalar is FLOAT_LITERAL else I32


def with_default_type(checker: Checker, value: Value, span: Span) -> Value:
    return adapt(checker, value, default_scalar(value.type), span) if value.type.is_literal else value


def can_adapt(type: Type, scalar: Scalar) -> bool:
    return type.is_literal and (scalar.is_float or (scalar.is_integer and innermost(type).scalar is INT_LITERAL))


def can_become(literal: Type, type: Type) -> bool:
    scalar = innermost(type).scalar
    return scalar is not None and can_adapt(literal, scalar) and with_scalar(literal, scalar) is type


def common_scalar(values: Sequence[Value]) -> Scalar | None:
    """The component type of the first value that has one; among literals alone, the widest."""
    scalars = [innermost(value.type).scalar for value in values]
    for scalar in scalars:
        if scalar is None or not scalar.is_literal:
            return scalar
    return FLOAT_LITERAL if FLOAT_LITERAL in scalars else INT_LITERAL


def adapt(checker: Checker, value: Value, scalar: Scalar, span: Span) -> Value:
    """Give an untyped value its component type. Anything else is returned as it is."""
    if not can_adapt(value.type, scalar):
        return value
    type = with_scalar(value.type, scalar)
    if type is value.type:
        return value
    if isinstance(value, Constant):
        if isinstance(value, folding.Truncated) and scalar.is_float:
            _warn_of_truncation(checker, value.span)
        return Constant(type, _fitted(checker, value.data, scalar, span))

    # Literals that a run-time condition chooses between, or whose result depends on their width.
    def each(values: Sequence[Value]) -> list[Value]:
        return [adapt(checker, part, scalar, span) for part in values]

    if isinstance(value, tree.Conditional):
        return tree.Conditional(type, value.condition, *each([value.then, value.otherwise]))
    if isinstance(value, tree.Construct):
        return folding.construct(type, each(value.arguments))
    if isinstance(value, tree.Extract):
        return tree.Extract(type, adapt(checker, value.base, scalar, span), value.step, value.span)
    if isinstance(value, tree.Swizzle):
        return tree.Swizzle(type, adapt(checker, value.base, scalar, span), value.components)
    if isinstance(value, tree.Apply) and _keeps_meaning(value, scalar):
        return folding.apply(checker, type, value.operation, each(value.arguments), value.span)
    if isinstance(value, tree.Apply) and value.operation is ops.DIVIDE and scalar.is_float:
        _warn_of_truncation(checker, value.span)
    return folding.convert(type, with_default_type(checker, value, span))


def _warn_of_truncation(checker: Checker, division: Span) -> None:
    message = "this divides integers, and drops the remainder before the result becomes a float"
    checker.session.warning(
        "integer-division", message, division, help="write one operand as a float, such as `1.0 / 2`"
    )


def _keeps_meaning(node: tree.Apply, scalar: Scalar) -> bool:
    """Whether doing the operation in the new type gives what doing it on the literals would."""
    operation = node.operation
    if scalar is default_scalar(node.type):
        return True
    if operation.domain and operation.name in ops.FUNCTIONS:
        return operation.domain.admits(scalar)
    becomes_float = scalar.is_float and node.type.scalar is INT_LITERAL
    return not becomes_float or operation in (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.NEGATE)


def _fitted(checker: Checker, data: Data, scalar: Scalar, span: Span) -> Data:
    if isinstance(data, tuple):
        return tuple([_fitted(checker, part, scalar, span) for part in data])
    result = arithmetic.narrow(scalar, float(data) if scalar.is_float else data)
    if math.isinf(result) == math.isinf(data) if scalar.is_float else result == data:
        return result
    note = help = None
    if scalar.is_integer:
        note = f"`{scalar}` holds {scalar.least:,} to {scalar.greatest:,}"
        help = "for a `u32`, add the suffix `u`" if scalar is I32 and 0 < data <= U32.greatest else None
        help = f"for 64 bits, write `u64({span.spelling})`" if scalar is I32 and data > U32.greatest else help
        help = "for all bits set, write `~0u` or `u32.Max`" if scalar is U32 and data == -1 else help
        if (
            scalar is U32
            and data < 0
            and (mask := re.search(r"~[(\s]*(?:0[xX][\da-fA-F_]+|0[bB][01_]+|\d[\d_]*)", span.spelling))
        ):
            spelling = f"{span.spelling[: mask.end()]}u{span.spelling[mask.end() :]}"
            help = f"the complement of an untyped literal is negative; add the suffix `u`: `{spelling}`"
    raise checker.error("literal-out-of-range", f"{data} does not fit in `{scalar}`", span, note=note, help=help)


class ProvisionalApply(Apply):
    def __init__(self, value: Apply, written: Apply) -> None:
        super().__init__(value.type, value.operation, value.arguments, value.span)
        #: The operation on its operands as they were before they met.
        self.written = written


class ProvisionalConstant(Constant):
    def __init__(self, value: Constant, written: Apply) -> None:
        super().__init__(value.type, value.data)
        self.written = written


def provisional(value: Value, written: Apply) -> Value:
    if isinstance(value, Constant):
        return ProvisionalConstant(value, written)
    return ProvisionalApply(value, written) if isinstance(value, Apply) else value


def is_provisional(value: Value) -> bool:
    return isinstance(value, (ProvisionalApply, ProvisionalConstant))


def final(value: Value) -> Value:
    """The value, which from now on keeps the type that it has."""
    if isinstance(value, (ProvisionalConstant, BareConstant)):
        return Constant(value.type, value.data)
    return value.with_arguments(value.arguments) if isinstance(value, ProvisionalApply) else value


def type_when_offered(value: Value, scalar: Scalar) -> Type:
    """The type of what `offer` would give."""
    takes_it = can_adapt(value.type, scalar) or (is_provisional(value) and is_integer(scalar))
    return with_scalar(value.type, scalar) if takes_it else value.type


def offer(checker: Checker, value: Value, scalar: Scalar, span: Span) -> Value:
    """Give a literal or a provisional value its component type. Anything else is returned as it is."""
    if not isinstance(value, (ProvisionalApply, ProvisionalConstant)):
        return adapt(checker, value, scalar, span)
    type, written = type_when_offered(value, scalar), value.written
    if type is value.type:
        return value
    operands = [folding.splat(offer(checker, each, scalar, written.span), type.size) for each in written.arguments]
    return folding.apply(checker, type, written.operation, operands, written.span)


def name_of(type: Type) -> str:
    if type is INT_LITERAL or type is FLOAT_LITERAL:
        return "an integer literal" if type is INT_LITERAL else "a float literal"
    return f"`{type}`"
