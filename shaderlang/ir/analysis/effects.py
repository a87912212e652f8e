"""The one analysis of effects: what evaluating a value reads and writes, through the functions that it calls."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, TypeAlias

from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import (
    SHARED_SPACES,
    Apply,
    Call,
    Function,
    Place,
    Signature,
    Value,
    Variable,
    as_place,
    is_coherent,
)
from shaderlang.ir.types import Array

#: The variables that something reads, or that it writes. `None` stands for all that other invocations and the pipeline
#: see: buffers may overlap, so they count as one.
MemorySet: TypeAlias = frozenset[Variable | None]

_NOTHING: Final[MemorySet] = frozenset()
_OUTSIDE: Final[MemorySet] = frozenset([None])
_OUTSIDE_SPACES: Final = (*SHARED_SPACES, "handle", "stream", "output", "ray_payload", "callable_data")


def _memory_of(variables: Iterable[Variable]) -> MemorySet:
    return frozenset([None if variable.space in _OUTSIDE_SPACES else variable for variable in variables])


def _acts_outside(operation: Operation) -> bool:
    """What needs a certain stage hands over to the pipeline, besides writing its arguments. An instruction may."""
    does_more = operation.needs is not None or operation.family is Family.INSTRUCTION
    return operation.purity is Purity.EFFECT and (not operation.writes or does_more)


class Effects:
    """Read and write sets. A call of a function that the analysis was not given is taken to write outside."""

    def __init__(self, functions: Iterable[Function] = ()) -> None:
        """The functions come callees first."""
        self._reads: dict[Value | Signature, MemorySet] = {}
        self._writes: dict[Value | Signature, MemorySet] = {}
        for function in functions:
            self.add(function)

    def add(self, function: Function) -> None:
        summary = function.summary
        reads = _memory_of(summary.globals)
        writes = _memory_of([variable for variable in summary.written if variable.space != "function"])
        if summary.names_coherent or any(map(_acts_outside, summary.operations)):
            writes |= _OUTSIDE
        for callee in summary.callees:
            reads |= self._reads.get(callee, _OUTSIDE)
            writes |= self._writes.get(callee, _OUTSIDE)
        self._reads[function.signature], self._writes[function.signature] = reads, writes

    def reads_of(self, callee: Signature) -> MemorySet:
        return self._reads.get(callee, _OUTSIDE)

    def writes_of(self, callee: Signature) -> MemorySet:
        """What a function writes, besides its arguments."""
        return self._writes.get(callee, _OUTSIDE)

    def assume(self, callee: Signature, writes: MemorySet) -> None:
        """Take what a function writes from another analysis."""
        self._writes[callee] = writes

    def own_writes(self, node: Value) -> MemorySet:
        """What a node writes itself, once its operands have been evaluated."""
        if isinstance(node, Call):
            return self.writes_of(node.callee) | _memory_of([place.root for place in node.written_arguments()])
        if not isinstance(node, Apply):
            # A loop may wait on coherent memory, so reading that is never dropped or moved. An array is only measured.
            may_wait = isinstance(node, Place) and is_coherent(node) and not isinstance(node.type, Array)
            return _OUTSIDE if may_wait else _NOTHING
        if node.operation.purity is not Purity.EFFECT and not node.operation.writes:
            return _NOTHING
        written = _memory_of([as_place(node.arguments[index]).root for index in node.operation.writes])
        return written | _OUTSIDE if _acts_outside(node.operation) else written

    def reads(self, node: Value) -> MemorySet:
        if node not in self._reads:
            self._reads[node] = self._own_reads(node).union(*[self.reads(each) for each in node.operands()])
        return self._reads[node]

    def writes(self, node: Value) -> MemorySet:
        if node not in self._writes:
            self._writes[node] = self.own_writes(node).union(*[self.writes(each) for each in node.operands()])
        return self._writes[node]

    def conflict(self, first: Value, second: Value) -> bool:
        """Whether it matters which of two values is evaluated first."""
        early, late = self.writes(first), self.writes(second)
        return bool((early and early & (late | self.reads(second))) or (late and late & self.reads(first)))

    def _own_reads(self, node: Value) -> MemorySet:
        if isinstance(node, Place):
            return _memory_of([node.root])
        if isinstance(node, Call):
            return self.reads_of(node.callee)
        return _OUTSIDE if isinstance(node, Apply) and node.operation.purity is Purity.VARYING else _NOTHING


def may_have_effects(value: Value) -> bool:
    """Whether evaluating a value may write anything, where the bodies of its callees are not at hand."""
    return bool(Effects().writes(value))
