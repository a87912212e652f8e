"""Take `continue` out of switches, and turn a switch with only a default into a loop that runs once.

Direct3D's older compiler refuses the first and miscompiles the second. Mesa miscompiles the first, but only
in a switch within a switch.

    switch (x) { case 0: { continue; } ... }
    ->  let skips = false; switch (x) { case 0: { skips = true; break; } ... } if (skips) continue;
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.build import assign, declare, local, when
from shaderlang.ir.tree import Body, Function, Place, Statement
from shaderlang.ir.types import BOOL
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter


def simplify_switches(module: Module, only_nested: bool = False) -> None:
    _Switches(module, only_nested).run_keeping(only_nested)


class _Switches(StatementRewriter):
    def __init__(self, module: Module, only_nested: bool) -> None:
        super().__init__(module)
        self._only_nested = only_nested
        #: How many switches there are up to the nearest loop, and the flag of the innermost, once it needs one.
        self._depth = 0
        self._flag: Place | None = None

    def concerns(self, function: Function) -> bool:
        return function.summary.has_switch

    def _inside(self, node: tree.Loop | tree.Switch) -> tuple[Statement, Place | None]:
        outer = self._depth, self._flag
        self._depth, self._flag = self._depth + 1 if isinstance(node, tree.Switch) else 0, None
        (statement,) = super().visit_switch(node) if isinstance(node, tree.Switch) else super().visit_loop(node)
        return statement, self._leave(*outer)

    def _leave(self, depth: int, flag: Place | None) -> Place | None:
        """Go back to the statement outside, and give the flag of the one that is left."""
        inner, self._depth, self._flag = self._flag, depth, flag
        return inner

    def visit_loop(self, node: tree.Loop) -> Body:
        return [self._inside(node)[0]]

    def visit_switch(self, node: tree.Switch) -> Body:
        switch, flag = self._inside(node)
        assert isinstance(switch, tree.Switch)
        statements: list[Statement] = [switch]
        if not node.cases and not self._only_nested:
            end = [tree.Jump(node.span, "break")] if can_complete(switch.default) else []
            statements = [declare(local("unused", node.selector.type), node.selector)] * may_have_effects(node.selector)
            statements.append(tree.Loop(node.span, None, [*switch.default, *end]))
        if flag is None:
            return statements
        return [declare(flag, tree.FALSE), *statements, when(flag, self.visit_jump(tree.Jump(node.span, "continue")))]

    def visit_jump(self, node: tree.Jump) -> Body:
        if node.keyword != "continue" or self._depth < (2 if self._only_nested else 1):
            return [node]
        self._flag = self._flag or local("skips", BOOL)
        return [assign(self._flag, tree.TRUE), tree.Jump(node.span, "break")]
