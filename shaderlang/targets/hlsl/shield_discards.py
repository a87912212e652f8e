"""Give FXC `clip` in the place of a `discard` that it would get wrong, and a fence before it if the pixel can store.

FXC drops a store before a `discard` if one after it has the same address. It refuses a derivative after a `discard`
that depends on writable memory, or follows an atomic operation. And it finds no `return` in a function that discards,
if a switch calls that.

    discard;  ->  if (is_fxc()) { fence(); clip(); } else discard;

Leaves the entry point's own `discard` alone if the stage has no writable resource. Runs after `add_returns`.
"""

from __future__ import annotations

from collections.abc import Hashable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, evaluate
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.stages import Ability
from shaderlang.ir.tree import Body, Function
from shaderlang.ir.types import VOID
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import UNDER_FXC, fence

_CLIP = Operation("clip", Family.JUMP, " -> ()", purity=Purity.EFFECT, needs=Ability.PIXELS)


def shield_discards(module: Module) -> None:
    if entries := [stage.entry for stage in module.stages if ops.DISCARD in stage.entry.operations]:
        can_store = any(each.is_writable_resource for entry in entries for each in entry.globals)
        _Shielder(module, can_store).run_keeping(can_store)


class _Shielder(StatementRewriter):
    def __init__(self, module: Module, can_store: bool) -> None:
        super().__init__(module)
        self._can_store = can_store
        self._starts = set(module.starts())

    def context(self, function: Function) -> Hashable:
        return function.signature in self._starts

    def concerns(self, function: Function) -> bool:
        discards = ops.DISCARD in function.summary.operations
        return discards and (self._can_store or function.signature not in self._starts)

    def visit_jump(self, node: tree.Jump) -> Body:
        if node.keyword != "discard":
            return [node]
        before = [fence("storage")] if self._can_store else []
        return [tree.If(node.span, [(UNDER_FXC, [*before, evaluate(apply(_CLIP, type=VOID))])], [node])]
