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

#: A walk's `divergent` and `jumps` at the end of a branch.
_End = tuple[set[Variable], dict[str, Span]]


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
        #: For each kind of jump, the variables that diverged where one was taken.
        self._carried: dict[str, set[Variable]] = {}
        self.result_diverges = False
        #: Whether the value that is being visited diverges.
        self.found = False

    def run(self) -> Walk:
        self.body(self.function.body)
        self._land("return")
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

    def _branch(self, body: Body, ends: list[_End]) -> None:
        """Walk one of several bodies, of which the others must see nothing."""
        divergent, jumps = set(self.divergent), dict(self.jumps)
        self.body(body)
        ends.append((self.divergent, self.jumps))
        self.divergent, self.jumps = divergent, jumps

    def _join(self, ends: Sequence[_End]) -> None:
        self.divergent = {variable for divergent, _ in ends for variable in divergent}
        self.jumps = {keyword: cause for _, jumps in reversed(ends) for keyword, cause in jumps.items()}

    def _jump(self, keyword: str) -> None:
        """What diverges here goes with the jump, and not on to the next statement."""
        if cause := self.cause():
            self.jumps.setdefault(keyword, cause)
        self._carried.setdefault(keyword, set()).update(self.divergent)
        self.divergent = set()

    def _land(self, keyword: str) -> None:
        self.divergent |= self._carried.pop(keyword, set())

    def visit_place(self, node: Place) -> None:
        super().visit_place(node)
        root = node.root
        is_shared = root.space in tree.SHARED_SPACES and root.access != "readonly"
        is_input = any(each is root and all(map(is_, path, node.path)) for each, path in self.analysis.inputs)
        # Memory that the workgroup shares holds one value for all, unless they race.
        self.found |= is_input or root in self.divergent or (root in self.analysis.globals and not is_shared)

    def visit_apply(self, node: tree.Apply) -> None:
        diverges = any([self.diverges(argument) for argument in node.arguments])  # noqa: C419
        operation = node.operation
        if operation.is_convergent and (cause := self.cause()):
            self.analysis.barriers.setdefault(node.span, cause)
        if operation.family is Family.INSTRUCTION:
            # Nothing says what it gives, and only what surely diverges is worth a warning.
            for index in operation.writes:
                self._write(node.arguments[index], diverges)
        elif operation.writes and not operation.is_method:
            self._write(node.arguments[operation.writes[0]], diverges)
        elif not operation.is_uniform:
            self.found = True
        if not operation.returns and (cause := self.cause()):
            self.jumps.setdefault("return", cause)

    def visit_conditional(self, node: tree.Conditional) -> None:
        outer = self.control
        self.guarded(node.condition, self.function.signature.span)
        before = set(self.divergent)
        self.value(node.then)
        after_then, self.divergent = self.divergent, before
        self.value(node.otherwise)
        self.divergent |= after_then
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
        else:
            self.divergent.discard(node.variable)

    def visit_assign(self, node: tree.Assign) -> None:
        self._write(node.place, self.diverges(node.value))

    def visit_if(self, node: tree.If) -> None:
        outer, ends = self.control, list[_End]()
        for condition, body in node.arms:
            self.guarded(condition, node.span)
            self._branch(body, ends)
        self._branch(node.otherwise, ends)
        self._join(ends)
        self.control = outer

    def visit_switch(self, node: tree.Switch) -> None:
        outer, broken, ends = self.control, self.jumps.get("break"), list[_End]()
        carried = self._carried.pop("break", set())
        self.guarded(node.selector, node.span)
        for body in [*[body for _, body in node.cases], node.default]:
            self._branch(body, ends)
        self._join(ends)
        self._land("break")
        self.control, self._carried["break"] = outer, carried
        self.rejoin(node, "break", broken)

    def visit_loop(self, node: tree.Loop) -> None:
        outer, broken, continued = self.control, self.jumps.get("break"), self.jumps.get("continue")
        carried = {keyword: self._carried.pop(keyword, set()) for keyword in ("break", "continue")}
        while True:
            at_head, before = set(self.divergent), (len(self.jumps), self.control)
            if node.condition:
                self.guarded(node.condition, node.span)
            self._carried.setdefault("break", set()).update(self.divergent)
            self.body(node.body)
            self._land("continue")
            self.rejoin(node, "continue", continued)
            self.body([node.step] if node.step else [])
            self.divergent |= at_head
            if self.divergent == at_head and before == (len(self.jumps), self.control):
                break
        self._land("break")
        self._carried |= carried
        self.control = outer
        self.rejoin(node, "break", broken)

    def rejoin(self, node: tree.Loop | tree.Switch, keyword: str, earlier: Span | None) -> None:
        """The invocations that took a jump within a statement meet the others again."""
        if earlier is None:
            self.jumps.pop(keyword, None)

    def visit_return(self, node: tree.Return) -> None:
        self.result_diverges |= bool(node.value and self.diverges(node.value)) or self.cause() is not None
        self._jump("return")

    def visit_jump(self, node: tree.Jump) -> None:
        self._jump(node.keyword)
