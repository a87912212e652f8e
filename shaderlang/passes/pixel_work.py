"""What a piece of a fragment stage may do, as far as that matters to a pixel that has been discarded."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final, TypeAlias

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Operation, Purity
from shaderlang.ir.stages import Ability
from shaderlang.ir.tree import (
    STORAGE_SPACES,
    Apply,
    Body,
    Call,
    Constant,
    Function,
    Place,
    Signature,
    Statement,
    Value,
    as_place,
)

#: A set of the bits below.
Work: TypeAlias = int

#: Something that reads the other pixels of its quad.
DERIVATIVE: Final = 1
#: A loop that is not plainly counted, and so may never end for values that a `discard` was to keep out.
OPEN_LOOP: Final = 2
#: A write to a buffer or an image.
STORE: Final = 4
DISCARD: Final = 8
#: A `discard` within a function that is called.
CALLED_DISCARD: Final = 16
# Jumps out of the piece.
BREAK: Final = 32
CONTINUE: Final = 64
RETURN: Final = 128

_JUMPS: Final = {"discard": DISCARD, "break": BREAK, "continue": CONTINUE}


def is_derivative(operation: Operation) -> bool:
    return operation.needs is Ability.DERIVATIVES or Feature.SUBGROUP_QUADS in operation.features


def stored_places(node: Apply | Call) -> list[Place]:
    """The arguments that are buffers or images which the operation or the call itself writes."""
    if isinstance(node, Call):
        written = node.written_arguments()
    elif node.operation.writes_image:
        return [node.receiver]
    else:
        indices = () if node.operation is ops.ATOMIC_LOAD else node.operation.writes
        written = [as_place(node.arguments[index]) for index in indices]
    return [place for place in written if place.root.space in STORAGE_SPACES]


def is_open(loop: tree.Loop) -> bool:
    bounds = [loop.condition, loop.step.value if loop.step else None]
    return not all(isinstance(each, Apply) and isinstance(each.arguments[-1], Constant) for each in bounds)


@lru_cache(maxsize=1024)
def _own_work(function: Function) -> Work:
    """Variants share most functions, and so each is summed up once."""
    summary = function.summary
    stores = any(each.writes_image for each in summary.operations) or any(
        each.space in STORAGE_SPACES for each in summary.written
    )
    return (
        DERIVATIVE * any(map(is_derivative, summary.operations))
        | OPEN_LOOP * any(map(is_open, summary.written_in))
        | STORE * stores
        | DISCARD * (ops.DISCARD in summary.operations)
    )


class PixelWork:
    def __init__(self, functions: Iterable[Function]) -> None:
        """The functions come callees first."""
        self._known: dict[Signature | Statement | Value, Work] = {}
        for function in functions:
            work = _own_work(function)
            for callee in function.summary.callees:
                work |= self._of_call(callee)
            self._known[function.signature] = work

    def of_function(self, signature: Signature) -> Work:
        return self._known[signature]

    def _of_call(self, callee: Signature) -> Work:
        work = self._known[callee]
        return work | CALLED_DISCARD if work & DISCARD else work

    def of_body(self, body: Body) -> Work:
        work = 0
        for statement in body:
            work |= self.of_statement(statement)
        return work

    def of_values(self, values: Sequence[Value]) -> Work:
        work = 0
        for value in values:
            work |= self.of_value(value)
        return work

    def of_value(self, node: Value) -> Work:
        operands = node.operands()
        if not operands and not isinstance(node, Call):
            return 0
        work = self._known.get(node)
        if work is None:
            work = self.own(node)
            for operand in operands:
                work |= self.of_value(operand)
            self._known[node] = work
        return work

    def own(self, node: Value) -> Work:
        """What a value does once its operands have been evaluated."""
        if isinstance(node, Apply):
            work = DERIVATIVE if is_derivative(node.operation) else 0
            if node.operation.purity is Purity.PURE and not node.operation.writes:
                return work
        elif isinstance(node, Call):
            work = self._of_call(node.callee)
        else:
            return 0
        return work | STORE if stored_places(node) else work

    def of_statement(self, node: Statement) -> Work:
        if node not in self._known:
            self._known[node] = self._of_statement(node)
        return self._known[node]

    def _of_statement(self, node: Statement) -> Work:
        if isinstance(node, (tree.Declare, tree.Evaluate)):
            return self.of_value(node.value)
        if isinstance(node, tree.Assign):
            return self.of_values([node.place, node.value]) | (STORE if node.place.root.space in STORAGE_SPACES else 0)
        if isinstance(node, tree.If):
            bodies = [statement for _, body in node.arms for statement in body]
            return self.of_values([condition for condition, _ in node.arms]) | self.of_body([*bodies, *node.otherwise])
        if isinstance(node, tree.Switch):
            bodies = [statement for _, body in node.cases for statement in body]
            return self.of_value(node.selector) | self.of_body([*bodies, *node.default]) & ~BREAK
        if isinstance(node, tree.Loop):
            head = self.of_value(node.condition or tree.TRUE) | (self.of_statement(node.step) if node.step else 0)
            return head | self.of_body(node.body) & ~(BREAK | CONTINUE) | (OPEN_LOOP if is_open(node) else 0)
        if isinstance(node, tree.Block):
            return self.of_body(node.body)
        if isinstance(node, tree.Return):
            return RETURN | self.of_value(node.value or tree.TRUE)
        if isinstance(node, tree.Jump):
            return _JUMPS[node.keyword]
        raise TypeError(f"`{type(node).__name__}` is no statement")
