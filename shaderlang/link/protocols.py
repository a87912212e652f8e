"""The rules that Vulkan has for the order and the arguments of mesh outputs, reported hits and interlocks."""

from __future__ import annotations

from collections.abc import Iterable

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import INTERLOCK, MAX_PRIMITIVES, MAX_VERTICES, OUTPUT, Attribute
from shaderlang.ir.operation import Operation
from shaderlang.ir.stages import FRAGMENT, INTERSECTION, MESH
from shaderlang.ir.tree import Apply, Body, Constant, Function, Signature, Value
from shaderlang.ir.types import MESH_PRIMITIVES, Field
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span


def check(report: Report, entry: EntryPoint) -> None:
    if any(function.is_incomplete for function in entry.functions):
        return  # What is missing may be the very call that the rules ask for.
    if entry.stage is MESH:
        _Mesh(report, entry).body(entry.function.body)
    elif entry.stage is INTERSECTION:
        _check_hit_attributes(report, entry)
    elif entry.stage is FRAGMENT:
        _check_interlock(report, entry)


class _Uses(Traverser):
    def __init__(self, operation: Operation, functions: Iterable[Function]) -> None:
        self._operation = operation
        self.found: list[Apply] = []
        for function in functions:
            if operation in function.summary.operations:
                self.body(function.body)

    def visit_apply(self, node: Apply) -> None:
        super().visit_apply(node)
        self.found += [node] * (node.operation is self._operation)


def uses_of(operation: Operation, entry: EntryPoint) -> list[Apply]:
    return _Uses(operation, entry.functions).found


def hit_attribute(report: Apply) -> Value | None:
    """What a call of `report_hit` passes on, if anything."""
    return report.arguments[2] if len(report.arguments) > 2 else None


def reports_with_attributes(entry: EntryPoint) -> list[Apply]:
    return list(filter(hit_attribute, uses_of(ops.REPORT_HIT, entry)))


def _check_hit_attributes(report: Report, entry: EntryPoint) -> None:
    reports = reports_with_attributes(entry)
    for each in reports[1:]:
        first, type = reports[0].arguments[-1].type, each.arguments[-1].type
        if type is not first:
            message = f"an intersection stage reports one type of attribute, but this is `{type}`"
            report.error("invalid-stage-call", message, each.span, related=[(reports[0].span, f"this is `{first}`")])


def _check_interlock(report: Report, entry: EntryPoint) -> None:
    """Every invocation must pass both calls once, in order. A discarded one counts as having done so."""
    body = entry.function.body
    places = {each.value: at for at, each in enumerate(body) if isinstance(each, tree.Evaluate)}
    begins, ends = uses_of(ops.BEGIN_INTERLOCK, entry), uses_of(ops.END_INTERLOCK, entry)
    help = "call `begin_interlock()` and then `end_interlock()` once each, in the entry point and outside any block"
    strays = [each for each in [*begins, *ends] if each not in places] + begins[1:] + ends[1:]
    if strays:
        report.error("invalid-stage-call", f"`{strays[0].operation.word}` cannot stand here", strays[0].span, help=help)
    elif not begins or not ends or places[ends[0]] < places[begins[0]]:
        span = [*[each.span for each in [*ends, *begins]], entry.attributes.spans.get(INTERLOCK)][0]
        report.error(
            "invalid-stage-call",
            "an interlock must begin and then end",
            span or entry.function.signature.span,
            help=help,
        )
    elif early := _Returns(body[: places[ends[0]]]).found:
        report.error(
            "invalid-stage-call", "this returns before the interlock has ended", early[0], related=[(ends[0].span, "")]
        )


class _Returns(Traverser):
    def __init__(self, body: Body) -> None:
        self.found: list[Span] = []
        self.body(body)

    def visit_return(self, node: tree.Return) -> None:
        self.found.append(node.span)


class _Mesh(Traverser):
    """Follows whether `SetCounts` has been called. It reports only what is wrong on every way to a place."""

    def __init__(self, report: Report, entry: EntryPoint) -> None:
        self._report = report
        self._start = entry.function.signature
        self._settings = entry.settings
        self._functions = {function.signature: function for function in entry.functions}
        #: For each way here, whether the counts are set.
        self._states = frozenset([False])
        self._returned = frozenset[bool]()
        self._calls: dict[tuple[Signature, frozenset[bool]], frozenset[bool]] = {}

    def _check_bound(self, value: Value, most: Attribute[int], what: str, span: Span, is_count: bool = False) -> None:
        if isinstance(value, Constant) and most in self._settings:
            number = max(value.data) if value.type.size > 1 else value.data
            if number > self._settings[most] - (not is_count):
                message = f"{what} {number} is past `{most}({self._settings[most]})`"
                self._report.error("index-out-of-range", message, span, related=[(self._settings.spans[most], "")])

    def visit_apply(self, node: Apply) -> None:
        super().visit_apply(node)
        if node.operation is ops.SET_COUNTS:
            for count, most in zip(node.arguments[1:], (MAX_VERTICES, MAX_PRIMITIVES)):
                self._check_bound(count, most, "a count of", node.span, is_count=True)
            if self._states == {True}:
                self._report.error("invalid-stage-call", "`SetCounts` has been called already", node.span)
            self._states = frozenset([True])

    def visit_assign(self, node: tree.Assign) -> None:
        super().visit_assign(node)
        if node.place.root.space != "stream":
            return
        field, index, *_ = node.place.path
        assert isinstance(field, Field) and isinstance(index, Value)
        if self._states == {False}:
            self._report.error("invalid-stage-call", "this writes to the mesh before `SetCounts`", node.span)
        self._check_bound(index, MAX_VERTICES if field.name == "vertices" else MAX_PRIMITIVES, "index", node.span)
        if field.name in MESH_PRIMITIVES:
            self._check_bound(node.value, MAX_VERTICES, "vertex", node.span)
            if (word := self._settings.get(OUTPUT, field.name)) != field.name and word in MESH_PRIMITIVES:
                message = f"`{word}` have {MESH_PRIMITIVES[word]} indices each, not {node.value.type.size}"
                self._report.error("type-mismatch", message, node.span, related=[(self._settings.spans[OUTPUT], "")])

    def visit_call(self, node: tree.Call) -> None:
        super().visit_call(node)
        key = (node.callee, self._states)
        if key not in self._calls and node.callee in self._functions:
            self._calls[key] = self._states  # Recursion has its own error.
            outer, self._returned = self._returned, frozenset()
            self.body(self._functions[node.callee].body)
            self._calls[key], self._returned = self._states | self._returned, outer
        self._states = self._calls.get(key, self._states)

    def visit_return(self, node: tree.Return) -> None:
        super().visit_return(node)
        self._returned, self._states = self._returned | self._states, frozenset()

    def _alternatives(self, bodies: Iterable[Body]) -> None:
        before, after = self._states, frozenset[bool]()
        for body in bodies:
            self._states = before
            self.body(body)
            after |= self._states
        self._states = after

    def visit_if(self, node: tree.If) -> None:
        for condition, _ in node.arms:
            self.value(condition)
        self._alternatives([*[body for _, body in node.arms], node.otherwise])

    def visit_switch(self, node: tree.Switch) -> None:
        self.value(node.selector)
        self._alternatives([(), *[body for _, body in node.cases], node.default])

    def visit_loop(self, node: tree.Loop) -> None:
        # A later pass may come with the counts set.
        self._states |= {True} if ops.SET_COUNTS in Function(self._start, [node]).summary.operations else set()
        self._alternatives([(), node.body])
