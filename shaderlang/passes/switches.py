"""Take `continue` out of switches, and turn a switch with only a default into a loop that runs once.

Direct3D's older compiler refuses the first and miscompiles the second.

    switch (x) { case 0: { continue; } ... }
    ->  let skips = false; switch (x) { case 0: { skips = true; break; } ... } if (skips) continue;
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.effects import may_have_effects
from shaderlang.ir.tree import Body, Place, Statement, Value
from shaderlang.ir.types import BOOL
from shaderlang.passes.building import assign, declare, local, when
from shaderlang.passes.module import Module, Pass
from shaderlang.passes.returns import can_complete


def simplify_switches(module: Module) -> None:
    _Switches(module).run()


class _Switches(Pass):
    #: Whether the nearest loop or switch is a switch, and then its flag, once it needs one.
    _in_switch = False
    _flag: Place | None = None

    def value(self, node: Value) -> Value:
        return node

    def place(self, node: Place) -> Place:
        return node

    def _inside(self, node: tree.Loop | tree.Switch) -> tuple[Statement, Place | None]:
        outer = self._in_switch, self._flag
        self._in_switch, self._flag = isinstance(node, tree.Switch), None
        (statement,) = super().switch(node) if isinstance(node, tree.Switch) else super().loop(node)
        flag = self._flag
        self._in_switch, self._flag = outer
        return statement, flag

    def loop(self, node: tree.Loop) -> Body:
        return [self._inside(node)[0]]

    def switch(self, node: tree.Switch) -> Body:
        switch, flag = self._inside(node)
        assert isinstance(switch, tree.Switch)
        statements: list[Statement] = [switch]
        if not node.cases:
            end = [tree.Jump(node.span, "break")] if can_complete(switch.default) else []
            statements = [declare(local("unused", node.selector.type), node.selector)] * may_have_effects(node.selector)
            statements.append(tree.Loop(node.span, None, [*switch.default, *end]))
        if flag is None:
            return statements
        return [declare(flag, tree.FALSE), *statements, when(flag, self.jump(tree.Jump(node.span, "continue")))]

    def jump(self, node: tree.Jump) -> Body:
        if node.keyword != "continue" or not self._in_switch:
            return [node]
        self._flag = self._flag or local("skips", BOOL)
        return [assign(self._flag, tree.TRUE), tree.Jump(node.span, "break")]
