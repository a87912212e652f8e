"""Ask for a real branch wherever a loop may set a variable to zero or `false`, or else leave it as it is.

FXC flattens that to a choice between the old value and zero, and then takes the variable never to change.

    loop { if (!(a && b)) isOk = false; }  ->  loop { if (as_branch(!(a && b))) isOk = false; }
    loop { x = c ? x : 0; }                ->  loop { if (as_branch(c)) {} else x = 0; }

Runs after `branch_stores`, and leaves its marks alone.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable
from functools import partial

from shaderlang.ir import tree
from shaderlang.ir.analysis.equality import is_same_value
from shaderlang.ir.build import apply, assign
from shaderlang.ir.tree import Apply, Body, Constant, Function, Signature, Value
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import AS_BRANCH, IS_FXC


def branch_resets(module: Module) -> None:
    repeated: set[Signature] = set()
    for function in reversed(module.reached()):
        if function.signature in repeated:
            repeated.update(function.summary.callees)
        elif function.summary.written_in:
            repeated.update(module.kept.get(_called_in_loops, function, partial(_called_in_loops, function)))
    _Marker(module, repeated).run_keeping()


def _called_in_loops(function: Function) -> Collection[Signature]:
    return Function(function.signature, list(function.summary.written_in)).summary.callees


def _has_zero(value: Value) -> bool:
    if not isinstance(value, Constant) or not value.type.scalar:
        return False
    return value.data == value.type.zero or (value.type.size > 1 and not all(value.data))


def _marked(condition: Value) -> Value:
    is_settled = isinstance(condition, Apply) and condition.operation in (AS_BRANCH, IS_FXC)
    return condition if is_settled else apply(AS_BRANCH, condition)


class _Marker(StatementRewriter):
    def __init__(self, module: Module, repeated: set[Signature]) -> None:
        super().__init__(module)
        #: The functions that loops reach, and whether the statement at hand is in a loop.
        self._repeated = repeated
        self._repeats = False
        #: How many assignments of zero there have been in loops.
        self._resets = 0

    def context(self, function: Function) -> Hashable:
        return function.signature in self._repeated

    def concerns(self, function: Function) -> bool:
        return function.signature in self._repeated or bool(function.summary.written_in)

    def function(self, function: Function) -> Body:
        self._repeats, before = function.signature in self._repeated, self._resets
        body = super().function(function)
        return body if self._resets > before else function.body

    def visit_loop(self, node: tree.Loop) -> Body:
        outer, self._repeats = self._repeats, True
        body, self._repeats = self.body(node.body), outer
        return [node.with_body(body)]

    def visit_assign(self, node: tree.Assign) -> Body:
        place, value = node.place, node.value
        if not self._repeats or place.root.space not in ("function", "private"):
            return [node]
        self._resets += _has_zero(value)
        if isinstance(value, tree.Conditional) and not value.is_logical:
            sides = value.then, value.otherwise
            if any(map(_has_zero, sides)) and any(is_same_value(each, place) for each in sides):
                self._resets += 1
                then, otherwise = [[assign(place, each)] if _has_zero(each) else [] for each in sides]
                return [tree.If(node.span, [(_marked(value.condition), then)], otherwise)]
        return [node]

    def visit_if(self, node: tree.If) -> Body:
        before = self._resets
        arms, otherwise = [(condition, self.body(body)) for condition, body in node.arms], self.body(node.otherwise)
        if self._resets > before and self._repeats:
            arms = [(_marked(condition), body) for condition, body in arms]
        return [tree.If(node.span, arms, otherwise)]
