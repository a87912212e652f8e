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
from shaderlang.ir.tree import Body, Function, Place, Statement, Value
from shaderlang.ir.types import BOOL
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter

#: Past so many jumps in a row their guards follow each other, since targets limit how deep they nest.
_DEEPEST_GUARDS = 16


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
    ends = [index + 1 for index, node in enumerate(body) if keyword in exits_of([node])]
    if not ends:
        return list(body)
    *pieces, rest = [body[start:end] for start, end in zip([0, *ends], [*ends, len(body)])]
    first, *later = [[*piece[:-1], _statement(piece[-1], keyword, skips)] for piece in pieces]
    guard = apply(ops.NOT, skips)
    following: list[Statement] = [when(guard, rest)] if rest else []
    for depth, piece in enumerate(reversed(later), 1):
        if depth > _DEEPEST_GUARDS and not any(map(_declares_aggregate, piece)):
            following[:0] = _declared_outside(guard, piece)
        else:
            following = [when(guard, [*piece, *following])]
    return [*first, *following]


def _declares_aggregate(node: Statement) -> bool:
    """HLSL has some values of structs and arrays only in a declaration."""
    return isinstance(node, tree.Declare) and not node.variable.type.scalar


def _declared_outside(guard: Value, piece: Body) -> Body:
    """Some statements under a guard, with their variables still in scope after it."""
    declarations: list[Statement] = []
    guarded: list[Statement] = []
    for node in piece:
        if not isinstance(node, tree.Declare):
            guarded.append(node)
            continue
        declarations.append(declare(variable := tree.whole(node.variable)))
        if not isinstance(node.value, tree.Undefined):
            guarded.append(assign(variable, node.value))
    return [*declarations, when(guard, guarded)]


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
