"""What evaluating a value reads and writes, through the functions that it calls."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import tree
from shaderlang.ir.intrinsics import OPERATIONS
from shaderlang.ir.tree import Function, Place, Signature, Value, Variable

#: A variable, or `None` for all that other invocations and the pipeline see. Buffers may overlap, so they are one.
Cell = Variable | None
Cells = frozenset[Cell]

_NOTHING: Cells = frozenset()
_OUTSIDE: Cells = frozenset([None])
_SHARED_SPACES = ("storage", "workgroup", "handle", "stream", "output")


def operands(node: Value) -> Sequence[Value]:
    """The values directly in a value, in the order of their evaluation."""
    if isinstance(node, (tree.Operation, tree.Call)):
        return node.arguments
    if isinstance(node, Place):
        return [step for step in node.path if isinstance(step, Value)]
    if isinstance(node, tree.Construct):
        return [node.arguments[index] for index in node.order] if node.order else node.arguments
    if isinstance(node, tree.Extract):
        return [node.base, node.step] if isinstance(node.step, Value) else [node.base]
    if isinstance(node, tree.Swizzle):
        return [node.base]
    if isinstance(node, tree.Convert):
        return [node.operand]
    return [node.condition, node.then, node.otherwise] if isinstance(node, tree.Conditional) else ()


def cell(variable: Variable) -> Cell:
    return None if variable.space in _SHARED_SPACES else variable


class Footprints:
    def __init__(self, functions: Sequence[Function]) -> None:
        """The functions come callees first."""
        self._reads: dict[Value | Signature, Cells] = {}
        self._writes: dict[Value | Signature, Cells] = {}
        for function in functions:
            summary = function.summary
            reads = frozenset([cell(variable) for variable in summary.globals])
            writes = frozenset([cell(variable) for variable in summary.written if variable.space != "function"])
            if any(name == "discard" or _acts_outside(name) for name in summary.operations):
                writes |= _OUTSIDE
            self._reads[function.signature] = reads.union(*[self._reads[each] for each in summary.callees])
            self._writes[function.signature] = writes.union(*[self._writes[each] for each in summary.callees])

    def reads(self, node: Value) -> Cells:
        if node not in self._reads:
            own = _NOTHING
            if isinstance(node, Place):
                own = frozenset([cell(node.root)])
            elif isinstance(node, tree.Call):
                own = self._reads[node.callee]
            elif isinstance(node, tree.Operation) and OPERATIONS[node.name].purity == "varying":
                own = _OUTSIDE
            self._reads[node] = own.union(*[self.reads(each) for each in operands(node)])
        return self._reads[node]

    def writes(self, node: Value) -> Cells:
        if node not in self._writes:
            own = _NOTHING
            if isinstance(node, tree.Call):
                own = self._writes[node.callee].union([cell(place.root) for place in written_arguments(node)])
            elif isinstance(node, tree.Operation) and _acts_outside(node.name):
                own = _OUTSIDE
            self._writes[node] = own.union(*[self.writes(each) for each in operands(node)])
        return self._writes[node]

    def conflict(self, first: Value, second: Value) -> bool:
        """Whether it matters which is evaluated first."""
        early, late = self.writes(first), self.writes(second)
        return bool((early and early & (late | self.reads(second))) or (late and late & self.reads(first)))


def written_arguments(call: tree.Call) -> list[Place]:
    pairs = zip(call.callee.parameters, call.arguments)
    return [argument for parameter, argument in pairs if parameter.mode != "in" and isinstance(argument, Place)]


def _acts_outside(operation: str) -> bool:
    return OPERATIONS[operation].purity == "effect" and operation not in ("frexp", "modf")
