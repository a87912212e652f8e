"""Ask for a real branch at each `if` that has a store to memory under a further condition.

FXC may overlook the store, set out to flatten the `if`, and end with "internal error: flattened side effect". No
compiler can flatten such an `if`, so `[branch]` costs nothing.

    if (a) x = 0; else if (b) n.Add(1);  ->  if (as_branch(a)) x = 0; else if (as_branch(b)) n.Add(1);

Runs after every pass that does not know the mark.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.analysis.summary import Summary
from shaderlang.ir.build import apply
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Body, Function, Signature
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import AS_BRANCH, IS_FXC
from shaderlang.targets.hlsl.inlining import Inlined


def branch_stores(module: Module) -> None:
    if any(_stores(function.summary) for function in module.reached()):
        _Marker(module).run()


def _stores(summary: Summary) -> bool:
    if any(variable.space in ("storage", "workgroup") for variable in summary.written):
        return True
    return any(each.writes_image or each.family is Family.ATOMIC for each in summary.operations)


def _is_constant(condition: tree.Value) -> bool:
    return isinstance(condition, tree.Apply) and condition.operation is IS_FXC


class _Marker(StatementRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._stores = Inlined(module, _stores)
        #: How many `if`s with a store there have been, and the functions that reach one.
        self._count = 0
        self._reaching: set[Signature] = set()

    def concerns(self, function: Function) -> bool:
        return self._stores.holds_in(function.summary)

    def function(self, function: Function) -> Body:
        before, body = self._count, super().function(function)
        if self._count > before or not self._reaching.isdisjoint(function.summary.callees):
            self._reaching.add(function.signature)
        return body

    def visit_if(self, node: tree.If) -> Body:
        before = self._count
        arms, otherwise = [(condition, self.body(body)) for condition, body in node.arms], self.body(node.otherwise)
        inside = Function(self.current.signature, [node]).summary
        if self._stores.holds_in(inside) and not _is_constant(arms[0][0]):
            if len(arms) > 1 or self._count > before or not self._reaching.isdisjoint(inside.callees):
                arms = [(apply(AS_BRANCH, condition), body) for condition, body in arms]
            self._count += 1
        return [tree.If(node.span, arms, otherwise)]
