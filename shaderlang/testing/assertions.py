"""What an assertion compares, when it holds, and what to say when it does not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import Failure, element_step, show
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.types import BOOL, Array, Data, Matrix, Pointer, Scalar, Struct, Type, Vector, indexable
from shaderlang.source import Span

FAILED = "assertion-failed"


@attrs.frozen
class Assertion:
    """Every scalar or pointer of the first operand must stand in a relation to the same one of the second."""

    #: A comparison; `ASSERT_NEAR`, with a tolerance as the third operand; or `None`, for a lone condition.
    relation: Operation | None
    operands: Sequence[tree.Value]
    span: Span

    @staticmethod
    def of(node: tree.Apply) -> Assertion:
        if node.operation is not ops.ASSERT:
            return Assertion(
                ops.EQUAL if node.operation is ops.ASSERT_EQ else node.operation, node.arguments, node.span
            )
        (condition,) = node.arguments
        if isinstance(condition, tree.Apply) and condition.operation is ops.ALL:
            (condition,) = condition.arguments
        if isinstance(condition, tree.Apply) and condition.operation.family is Family.COMPARISON:
            pointers = [pointer for each in condition.arguments if (pointer := _pointer_in(each))]
            are_pointers = condition.operation is ops.EQUAL and len(pointers) == 2
            if are_pointers and pointers[0].type is pointers[1].type:
                return Assertion(ops.EQUAL, pointers, node.span)
            return Assertion(condition.operation, condition.arguments, node.span)
        return Assertion(None, node.arguments, node.span)

    def offence(self, values: Sequence[Data]) -> tuple[str, Scalar | Pointer, Data, Data] | None:
        """The path to the first scalar that breaks the relation, its type, and both its values."""
        if self.relation is None:
            return None if values[0] else ("", BOOL, False, True)
        left, right, *tolerance = values
        for path, scalar, a, b in _pairs(self.operands[0].type, left, right):
            if isinstance(scalar, Pointer):
                holds = a == b
            elif self.relation is ops.ASSERT_NEAR:
                holds = a == b or abs(arithmetic.narrow(scalar, a - b)) <= tolerance[0]
            else:
                holds = self.relation.result_of(BOOL, scalar, [a, b])
            if not holds:
                return path, scalar, a, b
        return None

    def failure(self, values: Sequence[Data]) -> Failure:
        if self.relation is None:
            return Failure(FAILED, "the condition is false", self.span)
        left, right, *tolerance = (show(operand.type, value) for operand, value in zip(self.operands, values))
        notes = [f" left: {left}", f"right: {right}"]
        label = ""
        if offence := self.offence(values):
            path, scalar, a, b = offence
            if tolerance:
                label = f"off by {abs(a - b):.3g}" + (f" at `{path}`" if path else "")
            elif path:
                label = f"at `{path}` they are {show(scalar, a)} and {show(scalar, b)}"
        message = f"the values are not within {tolerance[0]}" if tolerance else f"`left {self.relation} right` is false"
        return Failure(FAILED, message, self.span, label, notes)


def _pointer_in(value: tree.Value) -> tree.Value | None:
    """The pointer that a value is the words of. The tree compares pointers by those."""
    return value.arguments[0] if isinstance(value, tree.Apply) and value.operation is ops.TO_WORDS else None


def _pairs(type: Type, left: Data, right: Data, path: str = "") -> Iterator[tuple[str, Scalar | Pointer, Data, Data]]:
    if isinstance(type, (Scalar, Pointer)):
        yield path, type, left, right
    elif isinstance(type, Struct):
        for field, a, b in zip(type.fields, left, right):
            yield from _pairs(field.type, a, b, f"{path}.{field.name}")
    else:
        for index, (a, b) in enumerate(zip(left, right)):
            yield from _pairs(indexable(type).element, a, b, path + element_step(type, index))


def scalar_count(type: Type) -> int:
    if isinstance(type, Struct):
        return sum(scalar_count(field.type) for field in type.fields)
    return type.length * scalar_count(type.element) if isinstance(type, (Vector, Matrix, Array)) else 1
