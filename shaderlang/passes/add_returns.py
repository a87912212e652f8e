"""End with a `return` wherever a target could think that control runs on.

Targets know less than the checker about where control cannot get to, and in Metal and WGSL it goes on past `discard`.

    while (true) { if (x) discard; }  ->  while (true) { if (x) { discard; return 0; } } return 0;

Runs after `hoist_side_effects` and `simplify_switches`, which both hide that a chain of statements always returns.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.build import declare, local, returning
from shaderlang.ir.tree import Body, Function, Place, Statement, Value
from shaderlang.ir.types import VOID
from shaderlang.passes.module import Module, ModuleRewriter


def add_returns(module: Module, discard_continues: bool) -> None:
    _Returns(module, discard_continues).run()


class _Returns(ModuleRewriter):
    def __init__(self, module: Module, discard_continues: bool) -> None:
        super().__init__(module)
        self._discard_continues = discard_continues
        self._loops = 0

    def function(self, function: Function) -> list[Statement]:
        needs_walk = self._discard_continues and ops.DISCARD in function.summary.operations
        body = self.body(function.body) if needs_walk else list(function.body)
        return [*body, *self._leaving()] if function.signature.result is not VOID and can_complete(body) else body

    def _leaving(self) -> list[Statement]:
        type = self.current.signature.result
        if type is VOID or type.scalar:
            return [returning(None if type is VOID else tree.Constant(type, type.zero))]
        unused = local("unreached", type)
        return [declare(unused), returning(unused)]

    def value(self, node: Value) -> Value:
        return node

    def place(self, node: Place) -> Place:
        return node

    def visit_loop(self, node: tree.Loop) -> Body:
        self._loops += 1
        statements = super().visit_loop(node)
        self._loops -= 1
        return statements

    def visit_jump(self, node: tree.Jump) -> Body:
        return [node, *self._leaving()] if node.keyword == "discard" and self._loops else [node]
