"""Take `continue` out of the loops that hold a barrier.

To Tint and FXC, invocations that part at a `continue` never meet again, so they refuse the barrier of the next pass.

    loop { barrier(); if (c) continue; f(); }
    ->  loop { let skips = false; barrier(); if (c) skips = true; if (!skips) f(); }

Runs before `hoist_side_effects`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.build import apply, assign, declare, local, when
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Body, Function, Place, Signature, Statement
from shaderlang.ir.types import BOOL
from shaderlang.passes.module import Module, StatementRewriter


def flag_continues(module: Module) -> None:
    _Flagger(module).run()


class _Flagger(StatementRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        #: The functions that reach a barrier.
        self._waiting: set[Signature] = set()

    def _waits(self, function: Function) -> bool:
        summary = function.summary
        return summary.uses(Family.BARRIER) or not self._waiting.isdisjoint(summary.callees)

    def concerns(self, function: Function) -> bool:
        if self._waits(function):
            self._waiting.add(function.signature)
        return function.signature in self._waiting

    def visit_loop(self, node: tree.Loop) -> Body:
        body = self.body(node.body)
        if "continue" not in exits_of(body) or not self._waits(Function(self.current.signature, [node])):
            return [node.with_body(body)]
        skips = local("skips", BOOL)
        return [node.with_body([declare(skips, tree.FALSE), *_flagged(body, skips)])]


def _flagged(body: Body, skips: Place) -> list[Statement]:
    """A body in which each `continue` sets the flag, and what would come after it is left out while that is set."""
    for index, node in enumerate(body):
        if "continue" in exits_of([node]):
            rest = _flagged(body[index + 1 :], skips)
            guarded = [when(apply(ops.NOT, skips), rest)] if rest else []
            return [*body[:index], _statement(node, skips), *guarded]
    return list(body)


def _statement(node: Statement, skips: Place) -> Statement:
    if isinstance(node, tree.If):
        arms = [(condition, _flagged(body, skips)) for condition, body in node.arms]
        return tree.If(node.span, arms, _flagged(node.otherwise, skips))
    if isinstance(node, tree.Switch):
        cases = [(labels, _flagged(body, skips)) for labels, body in node.cases]
        return tree.Switch(node.span, node.selector, cases, _flagged(node.default, skips))
    if isinstance(node, tree.Block):
        return tree.Block(node.span, _flagged(node.body, skips))
    return assign(skips, tree.TRUE)
