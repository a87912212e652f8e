"""Have FXC compile each switch as branches.

From its own switches it drops the stores that follow an empty case, and it ends some nested ones with an internal
error. `[branch]` makes it use `if`s, and DXC does not see that.

    switch (x) {...}  ->  switch (as_branch(x)) {...}

A switch stays one if it is long, or has a `return`, which as a branch would not leave the loop around it. So empty
cases also go last. Runs last, since no other pass knows the mark.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.build import apply
from shaderlang.ir.tree import Body, Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import AS_BRANCH

#: Each case nests one deeper than the one before it, and Direct3D allows 64 levels in all.
_MOST_CASES = 16


def branch_switches(module: Module) -> None:
    _Marker(module).run_keeping()


class _Marker(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return function.summary.has_switch

    def visit_switch(self, node: tree.Switch) -> Body:
        can_branch = len(node.cases) <= _MOST_CASES and "return" not in exits_of([node])
        selector = apply(AS_BRANCH, node.selector) if can_branch else node.selector
        cases = sorted(node.cases, key=lambda case: not case[1])
        return super().visit_switch(tree.Switch(node.span, selector, cases, node.default))
