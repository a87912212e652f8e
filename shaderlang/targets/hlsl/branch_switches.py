"""Ask for branches in the place of each switch that lies in another, if that one holds a loop.

FXC ends some of these with "internal error: no storage type for block output". `[branch]` makes it use `if`s, and
DXC does not see it. On the outer switch, the hint would have FXC refuse some samples in the inner one.

    switch (a) { case 0: { loop {...} switch (b) {...} } }  ->  ... switch (as_branch(b)) {...} ...

Runs last, since no other pass knows the mark.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.build import apply
from shaderlang.ir.tree import Body, Function, Signature
from shaderlang.passes.module import Module, StatementRewriter
from shaderlang.targets.hlsl.compilers import AS_BRANCH
from shaderlang.targets.hlsl.inlining import summaries_within


def branch_switches(module: Module) -> None:
    marker = _Marker(module)
    for function in reversed(module.reached()):
        marker.rewrite(function)


class _Marker(StatementRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        #: Whether the statement at hand lies in a switch with a loop, and the functions that such a switch reaches.
        self._is_inside = False
        self._reached: set[Signature] = set()
        self._has_marked = False

    def rewrite(self, function: Function) -> None:
        """Callers come first."""
        self.current, self._is_inside = function, function.signature in self._reached
        self._has_marked = False
        body = self.function(function)
        if self._has_marked:
            self.module.add(Function(function.signature, body))

    def visit_switch(self, node: tree.Switch) -> Body:
        selector, was_inside = node.selector, self._is_inside
        if was_inside:
            selector, self._has_marked = apply(AS_BRANCH, selector), True
        else:
            inside = summaries_within([node], self.current, self.module)
            self._is_inside = any(each.written_in for each in inside)
            self._reached.update(*[each.callees for each in inside if self._is_inside])
        result = super().visit_switch(tree.Switch(node.span, selector, node.cases, node.default))
        self._is_inside = was_inside
        return result
