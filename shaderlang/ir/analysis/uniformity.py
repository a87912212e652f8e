"""Which values and which control flow may differ between the invocations of a workgroup.

A value diverges if it comes from their indices or from memory that they write, or is assigned under control flow that
diverges. Each function is analysed for each way that it is called.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import is_

from shaderlang.ir import tree
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Body, Function, Place, Signature, Value, Variable, as_place
from shaderlang.ir.types import Field
from shaderlang.ir.visitor import Traverser
from shaderlang.source import Span

#: A function is analysed for this many ways of calling it.
_MOST_CONTEXTS = 32


class Uniformity:
    def __init__(self, functions: Iterable[Function], inputs: Sequence[tuple[Variable, Sequence[Field | int]]]) -> None:
        self.functions = {function.signature: function for function in functions}
        #: The parts of the entry point's parameters that diverge.
        self.inputs = inputs
        self.globals: set[Variable] = set()
        #: Each barrier that only some invocations may reach, and the condition that parts them.
        self.barriers: dict[Span, Span] = {}
        self._results: dict[Signature, dict[tuple[object, ...], Walk | None]] = {}

    def run(self, start: Function) -> None:
        # Writes to module variables are found as the walk goes, and may matter to code that it has passed.
        known = -1
        while known < len(self.globals):
            known = len(self.globals)
            self._results.clear()
            self.walk(start, set(), None).run()

    def walk(self, function: Function, divergent: set[Variable], control: Span | None) -> Walk:
        return Walk(self, function, divergent, control)

    def call(self, callee: Signature, divergent: Sequence[Variable], control: Span | None) -> Walk | None:
        contexts = self._results.setdefault(callee, {})
        key = (control is None, *divergent)
        if key not in contexts and len(contexts) >= _MOST_CONTEXTS:
            return self.one_call_too_many(callee, next(reversed(contexts.values())))
        if key not in contexts and callee in self.functions:
            contexts[key] = None  # Recursion has its own error.
            contexts[key] = self.walk(self.functions[callee], set(divergent), control).run()
        return contexts.get(key)

    def one_call_too_many(self, callee: Signature, latest: Walk | None) -> Walk | None:
        """What stands for a call past the limit. A guess will do for a warning."""
        return latest


class Walk(Traverser):
    """Through one function, for one way of calling it. It tells what is true; a subclass may know less."""

    def __init__(
        self, analysis: Uniformity, function: Function, divergent: set[Variable], control: Span | None
    ) -> None:
        self.analysis = analysis
        self.function = function
        self.divergent = divergent
        #: Why not all invocations are here, if that may be so.
        self.control = control
        #: For each kind of jump that only some invocations have taken, why.
        self.jumps: dict[str, Span] = {}
        self.result_diverges = False
        #: Whether the value that is being visited diverges.
        self.found = False

    def run(self) -> Walk:
        self.body(self.function.body)
        return self

    def cause(self) -> Span | None:
        return self.control or next(iter(self.jumps.values()), None)

    def diverges(self, value: Value) -> bool:
        outer, self.found = self.found, False
        self.value(value)
        diverges, self.found = self.found, outer or self.found
        return diverges

    def _write(self, target: Value, diverges: bool) -> None:
        place = as_place(target)
        if diverges or self.cause() or any(self.diverges(step) for step in place.operands()):
            (self.divergent if place.root.space == "function" else self.analysis.globals).add(place.root)
        elif not place.path and not place.swizzle:
            self.divergent.discard(place.root)

    def guarded(self, condition: Value, span: Span) -> None:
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
        is_input = any(each is root and all(map(is_, path, node.path)) for each, path in self.analysis.inputs)
        # Memory that the workgroup shares holds one value for all, unless they race.
        self.found |= is_input or root in self.divergent or (root in self.analysis.globals and not is_shared)

    def visit_apply(self, node: tree.Apply) -> None:
        diverges = any([self.diverges(argument) for argument in node.arguments])  # noqa: C419
        operation = node.operation
        if operation.family is Family.BARRIER and (cause := self.cause()):
            self.analysis.barriers.setdefault(node.span, cause)
        if operation.writes and not operation.is_method:
            self._write(node.arguments[operation.writes[0]], diverges)
        elif not operation.is_uniform:
            self.found = True

    def visit_conditional(self, node: tree.Conditional) -> None:
        outer = self.control
        self.guarded(node.condition, self.function.signature.span)
        self.value(node.then)
        self.value(node.otherwise)
        self.control = outer

    def visit_call(self, node: tree.Call) -> None:
        pairs = list(zip(node.callee.parameters, node.arguments))
        outer = self.found
        divergent = [parameter for parameter, argument in pairs if self.diverges(argument)]
        callee = self.analysis.call(node.callee, divergent, self.cause())
        for parameter, argument in pairs:
            if parameter.mode != "in" and callee:
                self._write(argument, parameter in callee.divergent)
        self.found = outer or bool(callee and callee.result_diverges)

    def visit_declare(self, node: tree.Declare) -> None:
        if self.diverges(node.value):
            self.divergent.add(node.variable)

    def visit_assign(self, node: tree.Assign) -> None:
        self._write(node.place, self.diverges(node.value))

    def visit_if(self, node: tree.If) -> None:
        outer = self.control
        for condition, body in node.arms:
            self.guarded(condition, node.span)
            self._alternatives([body])
        self._alternatives([node.otherwise])
        self.control = outer

    def visit_switch(self, node: tree.Switch) -> None:
        outer, broken = self.control, self.jumps.get("break")
        self.guarded(node.selector, node.span)
        self._alternatives([*(body for _, body in node.cases), node.default])
        self.control = outer
        self.rejoin(node, "break", broken)

    def visit_loop(self, node: tree.Loop) -> None:
        outer, broken, continued = self.control, self.jumps.get("break"), self.jumps.get("continue")
        while True:
            before = (len(self.divergent), len(self.jumps), self.control)
            if node.condition:
                self.guarded(node.condition, node.span)
            self._alternatives([node.body])
            self.rejoin(node, "continue", continued)
            self._alternatives([[node.step] if node.step else []])
            if before == (len(self.divergent), len(self.jumps), self.control):
                break
        self.control = outer
        self.rejoin(node, "break", broken)

    def rejoin(self, node: tree.Loop | tree.Switch, keyword: str, earlier: Span | None) -> None:
        """The invocations that took a jump within a statement meet the others again."""
        if earlier is None:
            self.jumps.pop(keyword, None)

    def visit_return(self, node: tree.Return) -> None:
        self.result_diverges |= bool(node.value and self.diverges(node.value)) or self.cause() is not None
        if cause := self.cause():
            self.jumps.setdefault("return", cause)

    def visit_jump(self, node: tree.Jump) -> None:
        if cause := self.cause():
            self.jumps.setdefault(node.keyword, cause)
