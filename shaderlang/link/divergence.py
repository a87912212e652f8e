"""Warns of barriers that some invocations of a workgroup may skip.

A value diverges if it may differ between invocations: it comes from their indices or from memory that they write, or
is assigned under control flow that diverges. Each function is analysed for each way that it is called.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir import tree
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Body, Function, Place, Signature, Value, Variable, as_place
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span

#: A function is analysed for this many ways of calling it; any further call is taken to be like the last of them.
_MOST_CONTEXTS = 32


def warn_of_divergent_barriers(report: Report, entry: EntryPoint) -> None:
    analysis = _Analysis(entry)
    # Writes to module variables are found as the walk goes, and may matter to code that it has passed.
    known = -1
    while known < len(analysis.globals):
        known = len(analysis.globals)
        analysis.results.clear()
        _Walk(analysis, entry.function, set(), None).run()
    for barrier, cause in analysis.barriers.items():
        related = [(cause, "this can differ between invocations")]
        help = "every invocation of the workgroup must reach it; move it out of the condition"
        report.warning(
            "divergent-barrier", "some invocations may skip this barrier", barrier, related=related, help=help
        )


class _Analysis:
    def __init__(self, entry: EntryPoint) -> None:
        self.functions = {function.signature: function for function in entry.functions}
        self.inputs = [each for each in entry.io.inputs if not (each.builtin and each.builtin.is_uniform)]
        self.globals: set[Variable] = set()
        self.barriers: dict[Span, Span] = {}
        self.results: dict[Signature, dict[tuple[object, ...], _Walk | None]] = {}

    def call(self, callee: Signature, divergent: Sequence[Variable], control: Span | None) -> _Walk | None:
        contexts = self.results.setdefault(callee, {})
        key = (control is None, *divergent)
        if key not in contexts and callee in self.functions and len(contexts) < _MOST_CONTEXTS:
            contexts[key] = None  # Recursion has its own error.
            contexts[key] = _Walk(self, self.functions[callee], set(divergent), control).run()
        return contexts.get(key, next(reversed(contexts.values()), None))


class _Walk(Traverser):
    def __init__(self, analysis: _Analysis, function: Function, divergent: set[Variable], control: Span | None) -> None:
        self.analysis = analysis
        self.function = function
        self.divergent = divergent
        #: Why not all invocations are here, if that may be so.
        self.control = control
        #: For each kind of jump that only some invocations have taken, why.
        self.jumps: dict[str, Span] = {}
        self.result_diverges = False
        self._found = False

    def run(self) -> _Walk:
        self.body(self.function.body)
        return self

    def cause(self) -> Span | None:
        return self.control or next(iter(self.jumps.values()), None)

    def diverges(self, value: Value) -> bool:
        outer, self._found = self._found, False
        self.value(value)
        found, self._found = self._found, outer or self._found
        return found

    def _write(self, target: Value, diverges: bool) -> None:
        place = as_place(target)
        if diverges or self.cause() or any(self.diverges(step) for step in place.operands()):
            (self.divergent if place.root.space == "function" else self.analysis.globals).add(place.root)
        elif not place.path and not place.swizzle:
            self.divergent.discard(place.root)

    def _guarded(self, condition: Value, span: Span) -> None:
        if self.diverges(condition):
            self.control = self.control or getattr(condition, "span", span)

    def _alternatives(self, bodies: Sequence[Body]) -> None:
        before, after = self.divergent, set[Variable]()
        for body in bodies:
            self.divergent = set(before)
            self.body(body)
            after |= self.divergent
        self.divergent = after | before

    def visit_place(self, node: Place) -> None:
        super().visit_place(node)
        root = node.root
        is_shared = root.space in ("workgroup", "storage") and root.access != "readonly"
        is_input = any(
            each.parameter is root and all(a is b for a, b in zip(each.path, node.path))
            for each in self.analysis.inputs
        )
        # Memory that the workgroup shares holds one value for all, unless they race.
        self._found |= is_input or root in self.divergent or (root in self.analysis.globals and not is_shared)

    def visit_apply(self, node: tree.Apply) -> None:
        diverges = any([self.diverges(argument) for argument in node.arguments])  # noqa: C419
        operation = node.operation
        if operation.family is Family.BARRIER and (cause := self.cause()):
            self.analysis.barriers.setdefault(node.span, cause)
        if operation.writes and not operation.is_method:
            self._write(node.arguments[operation.writes[0]], diverges)
        elif not operation.is_uniform:
            self._found = True

    def visit_conditional(self, node: tree.Conditional) -> None:
        outer = self.control
        self._guarded(node.condition, self.function.signature.span)
        self.value(node.then)
        self.value(node.otherwise)
        self.control = outer

    def visit_call(self, node: tree.Call) -> None:
        pairs = list(zip(node.callee.parameters, node.arguments))
        outer = self._found
        divergent = [parameter for parameter, argument in pairs if self.diverges(argument)]
        callee = self.analysis.call(node.callee, divergent, self.cause())
        for parameter, argument in pairs:
            if parameter.mode != "in" and callee:
                self._write(argument, parameter in callee.divergent)
        self._found = outer or bool(callee and callee.result_diverges)

    def visit_declare(self, node: tree.Declare) -> None:
        if self.diverges(node.value):
            self.divergent.add(node.variable)

    def visit_assign(self, node: tree.Assign) -> None:
        self._write(node.place, self.diverges(node.value))

    def visit_if(self, node: tree.If) -> None:
        outer = self.control
        for condition, body in node.arms:
            self._guarded(condition, node.span)
            self._alternatives([body])
        self._alternatives([node.otherwise])
        self.control = outer

    def visit_switch(self, node: tree.Switch) -> None:
        outer, broken = self.control, self.jumps.get("break")
        self._guarded(node.selector, node.span)
        self._alternatives([*(body for _, body in node.cases), node.default])
        self.control = outer
        self._rejoin("break", broken)

    def visit_loop(self, node: tree.Loop) -> None:
        outer, broken, continued = self.control, self.jumps.get("break"), self.jumps.get("continue")
        while True:
            before = (len(self.divergent), len(self.jumps), self.control)
            if node.condition:
                self._guarded(node.condition, node.span)
            self._alternatives([node.body])
            self._rejoin("continue", continued)
            self._alternatives([[node.step] if node.step else []])
            if before == (len(self.divergent), len(self.jumps), self.control):
                break
        self.control = outer
        self._rejoin("break", broken)

    def _rejoin(self, keyword: str, earlier: Span | None) -> None:
        if earlier is None:
            self.jumps.pop(keyword, None)

    def visit_return(self, node: tree.Return) -> None:
        self.result_diverges |= bool(node.value and self.diverges(node.value)) or self.cause() is not None
        if cause := self.cause():
            self.jumps.setdefault("return", cause)

    def visit_jump(self, node: tree.Jump) -> None:
        if cause := self.cause():
            self.jumps.setdefault(node.keyword, cause)
