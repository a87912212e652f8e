"""Put flags in the place of the jumps that would make a barrier seem divergent.

To Tint and FXC, invocations that part at a `continue` never meet again. To Tint the same goes for the `break` of a
switch that has another way out too.

    loop { barrier(); if (c) continue; f(); }
    ->  loop { let skips = false; barrier(); if (c) skips = true; if (!skips) f(); }

Runs before `hoist_side_effects`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.analysis.waiting import Waiting
from shaderlang.ir.build import apply, assign, declare, local, when
from shaderlang.ir.tree import Body, Function, Place, Statement
from shaderlang.ir.types import BOOL
from shaderlang.passes.module import Module, StatementRewriter


def flag_jumps(module: Module) -> None:
    _Flagger(module).run()


class _Flagger(StatementRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._waits = Waiting(module.reached()).waits

    def concerns(self, function: Function) -> bool:
        return function.signature in self._waits

    def visit_loop(self, node: tree.Loop) -> Body:
        body = self.body(node.body)
        return [node.with_body(without_jumps("continue", body) if node in self._waits or _returns(body) else body)]

    def visit_switch(self, node: tree.Switch) -> Body:
        has_other_exit = exits_of([node]) != {"next"}
        *cases, default = [
            without_jumps("break", self.body(body)) if has_other_exit else self.body(body)
            for body in [*[body for _, body in node.cases], node.default]
        ]
        return [tree.Switch(node.span, node.selector, list(zip([labels for labels, _ in node.cases], cases)), default)]


def _returns(body: Body) -> bool:
    return "return" in exits_of(body)


def without_jumps(keyword: str, body: Body) -> Body:
    """The body of a loop or of a case, in which each `break` or each `continue` runs on to its end instead."""
    if keyword not in exits_of(body):
        return body
    skips = local("skips", BOOL)
    return [declare(skips, tree.FALSE), *_flagged(body, keyword, skips)]


def _flagged(body: Body, keyword: str, skips: Place) -> list[Statement]:
    """A body in which each such jump sets the flag, and what would come after it is left out while that is set."""
    for index, node in enumerate(body):
        if keyword in exits_of([node]):
            rest = _flagged(body[index + 1 :], keyword, skips)
            guarded = [when(apply(ops.NOT, skips), rest)] if rest else []
            return [*body[:index], _statement(node, keyword, skips), *guarded]
    return list(body)


def _statement(node: Statement, keyword: str, skips: Place) -> Statement:
    if isinstance(node, tree.If):
        arms = [(condition, _flagged(body, keyword, skips)) for condition, body in node.arms]
        return tree.If(node.span, arms, _flagged(node.otherwise, keyword, skips))
    if isinstance(node, tree.Switch):
        cases = [(labels, _flagged(body, keyword, skips)) for labels, body in node.cases]
        return tree.Switch(node.span, node.selector, cases, _flagged(node.default, keyword, skips))
    if isinstance(node, tree.Block):
        return tree.Block(node.span, _flagged(node.body, keyword, skips))
    return assign(skips, tree.TRUE)
