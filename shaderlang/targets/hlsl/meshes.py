"""What Direct3D's amplification and mesh shaders cannot do. Each phrase reads on from "HLSL has no"."""

from __future__ import annotations

from collections.abc import Iterable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.attributes import MAX_PRIMITIVES, MAX_VERTICES, OUTPUT
from shaderlang.ir.layout import layout_of, round_up
from shaderlang.ir.stages import TASK
from shaderlang.ir.tree import Apply, Body, Constant, Signature, Value
from shaderlang.ir.types import VOID
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint
from shaderlang.passes.module import LoweredStage
from shaderlang.source import Span
from shaderlang.targets.hlsl.signatures import mesh_members
from shaderlang.targets.text.limits import Limits

_MOST_OUTPUTS = 256
_PAYLOAD_BYTES = 16 * 2**10
_OUTPUT_BYTES = 32 * 2**10
_PAYLOAD_AND_OUTPUT_BYTES = 47 * 2**10
_REGISTERS = 32


def sets_no_counts(value: Value) -> bool:
    """Whether it is `SetCounts(0, 0)`."""
    if not isinstance(value, Apply) or value.operation is not ops.SET_COUNTS:
        return False
    return all(isinstance(each, Constant) and not each.data for each in value.arguments[1:])


def mesh_limits(entry: EntryPoint) -> Limits:
    payload = entry.function.signature.task_payload
    size = layout_of(payload.type, "scalar").size if payload else 0
    if payload and size > _PAYLOAD_BYTES:
        yield f"task payload of more than {_PAYLOAD_BYTES:,} bytes", payload.span
    if entry.stage is TASK:
        yield from _launches(entry)
    else:
        yield from _outputs(entry, min(_OUTPUT_BYTES, _PAYLOAD_AND_OUTPUT_BYTES - min(size, _PAYLOAD_BYTES)))
        yield from _Counts(entry).faults


def _launches(entry: EntryPoint) -> Limits:
    launching: dict[Signature, Span] = {}
    for function in entry.functions:
        summary = function.summary
        calls = [span for callee, span in summary.callees.items() if callee in launching]
        if span := summary.operations.get(ops.LAUNCH_MESHES) or next(iter(calls), None):
            if function.signature.result is not VOID:
                yield "`launch_meshes` within a function that has a result", span
                return
            launching[function.signature] = span


def _outputs(entry: EntryPoint, room: int) -> Limits:
    settings, signature = entry.settings, entry.function.signature
    if settings[OUTPUT] == "points":
        yield "mesh of points", settings.spans[OUTPUT]
    bounds = [MAX_VERTICES, MAX_PRIMITIVES]
    if excessive := [each for each in bounds if settings[each] > _MOST_OUTPUTS]:
        yield from ((f"`{each}` past {_MOST_OUTPUTS}", settings.spans[each]) for each in excessive)
        return
    sides, span = mesh_members(LoweredStage(entry, signature, [])), (signature.stream or signature).span
    widths = [sum([4 * member.type.size for member in members]) for members in sides]
    size = sum([width * round_up(settings[most], 32) for width, most in zip(widths, bounds)])
    if sum([-(-width // 16) for width in widths]) > _REGISTERS:
        yield f"mesh with more than {_REGISTERS} vectors of outputs", span
    elif size > room:
        yield f"room for a mesh of {size:,} bytes, at 16 for each location; it has {room:,}", span


class _Counts(Traverser):
    """DXC inlines every call, and then wants one `SetCounts`, which every way to a write must pass."""

    def __init__(self, entry: EntryPoint) -> None:
        self._functions = {function.signature: function for function in entry.functions}
        self._concerned: set[Signature] = set()
        for each in entry.functions:
            uses_mesh = any(variable.space == "stream" for variable in each.summary.globals)
            if uses_mesh or not self._concerned.isdisjoint(each.summary.callees):
                self._concerned.add(each.signature)
        self.faults: list[tuple[str, Span]] = []
        self._is_set = self._is_in_loop = self._was_seen = False
        self._is_set_at_returns = True
        #: The functions that have been walked with the counts set, and had no `SetCounts`.
        self._harmless: set[Signature] = set()
        self.body(entry.function.body)

    def _refuse(self, subject: str, span: Span) -> None:
        self.faults = self.faults or [(subject, span)]

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        if not sets_no_counts(node.value):
            super().visit_evaluate(node)

    def visit_apply(self, node: Apply) -> None:
        super().visit_apply(node)
        if node.operation is ops.SET_COUNTS:
            if self._was_seen or self._is_in_loop:
                self._refuse("`SetCounts` in a loop, or in a second place, other than `SetCounts(0, 0)`", node.span)
            self._is_set = self._was_seen = True

    def visit_assign(self, node: tree.Assign) -> None:
        super().visit_assign(node)
        if node.place.root.space == "stream" and not self._is_set:
            self._refuse("write to a mesh outside the branch that has its `SetCounts`", node.span)

    def visit_call(self, node: tree.Call) -> None:
        super().visit_call(node)
        if node.callee in self._concerned and not self.faults and not (self._is_set and node.callee in self._harmless):
            self._harmless |= {node.callee} if self._is_set else set()
            outer, self._is_set_at_returns = self._is_set_at_returns, True
            self.body(self._functions[node.callee].body)
            self._is_set, self._is_set_at_returns = self._is_set and self._is_set_at_returns, outer

    def visit_return(self, node: tree.Return) -> None:
        super().visit_return(node)
        self._is_set_at_returns &= self._is_set

    def _alternatives(self, bodies: Iterable[Body]) -> None:
        before, after = self._is_set, True
        for body in bodies:
            self._is_set = before
            self.body(body)
            after &= self._is_set or not can_complete(body)
        self._is_set = after

    def visit_conditional(self, node: tree.Conditional) -> None:
        self.value(node.condition)
        before = self._is_set
        for side in (node.then, node.otherwise):
            self.value(side)
            self._is_set = before

    def visit_if(self, node: tree.If) -> None:
        (condition, body), *rest = node.arms
        self.value(condition)
        self._alternatives([body, [tree.If(node.span, rest, node.otherwise)] if rest else node.otherwise])

    def visit_switch(self, node: tree.Switch) -> None:
        self.value(node.selector)
        self._alternatives([(), *[body for _, body in node.cases], node.default])

    def visit_loop(self, node: tree.Loop) -> None:
        outer, self._is_in_loop = self._is_in_loop, True
        super().visit_loop(node)
        self._is_in_loop = outer
