"""Where the invocations of a workgroup wait for each other, and which conditions decide whether they get there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Body, Function, Signature, Statement, Value
from shaderlang.ir.visitor import Traverser

_JUMPS = frozenset(["break", "continue", "return"])


class Waiting(Traverser):
    def __init__(self, functions: Iterable[Function]) -> None:
        """The functions come callees first."""
        #: The functions, statements and values that reach a barrier.
        self.waits: set[Signature | Statement | Value] = set()
        #: The conditions and selectors that a barrier hangs on. Every invocation must find each the same.
        self.deciding: set[Value] = set()
        self._count = 0
        for function in functions:
            summary = function.summary
            if summary.uses(Family.BARRIER) or not self.waits.isdisjoint(summary.callees):
                self.waits.add(function.signature)
                self.body(function.body)
                self._matters(function.body, frozenset())

    def statement(self, node: Statement) -> None:
        before = self._count
        super().statement(node)
        if self._count > before:
            self.waits.add(node)

    def value(self, node: Value) -> None:
        before = self._count
        super().value(node)
        is_barrier = isinstance(node, tree.Apply) and node.operation.family is Family.BARRIER
        self._count += is_barrier or (isinstance(node, tree.Call) and node.callee in self.waits)
        if self._count > before:
            self.waits.add(node)
        if isinstance(node, tree.Conditional) and not self.waits.isdisjoint([node.then, node.otherwise]):
            self.deciding.add(node.condition)

    def _matters(self, body: Body, jumps: frozenset[str]) -> bool:
        """Whether a body holds a barrier or one of `jumps`, which are those that would skip one."""
        matters = False
        for node in reversed(body):
            matters |= self._statement_matters(node, _JUMPS if matters else jumps) or node in self.waits
        return matters

    def _statement_matters(self, node: Statement, jumps: frozenset[str]) -> bool:
        if isinstance(node, tree.If):
            matters = self._matters(node.otherwise, jumps)
            for condition, body in reversed(node.arms):
                matters = self._decides(condition, [self._matters(body, jumps), matters]) or condition in self.waits
            return matters
        if isinstance(node, tree.Switch):
            bodies = [*[body for _, body in node.cases], node.default]
            return self._decides(node.selector, [self._matters(body, jumps - {"break"}) for body in bodies])
        if isinstance(node, tree.Loop):
            if node not in self.waits and not ("return" in jumps and "return" in exits_of(node.body)):
                return False
            self._matters(node.body, _JUMPS - {"continue"})
            self.deciding.update(filter(None, [node.condition]))
            return True
        if isinstance(node, tree.Block):
            return self._matters(node.body, jumps)
        return not jumps.isdisjoint(exits_of([node]))

    def _decides(self, condition: Value, branches: Sequence[bool]) -> bool:
        if any(branches):
            self.deciding.add(condition)
        return any(branches)
