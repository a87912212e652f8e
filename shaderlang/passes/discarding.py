"""What a target can do with a discarded pixel, and the passes that it therefore needs."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.stages import Ability
from shaderlang.passes.module import Module
from shaderlang.passes.runner import Pass

#: Turns the pixel into a helper and goes on, for a target whose `discard` kills.
DEMOTE = Operation("demote", Family.JUMP, " -> ()", purity=Purity.EFFECT, needs=Ability.PIXELS)


class Discarding:
    def __init__(self, kills: bool, demotes: bool, masks_stores: bool) -> None:
        #: Whether its `discard` is sure to end a pixel at once, from any function.
        self.kills = kills
        #: Whether it can let a pixel go on as a helper. Unless it kills, that is what its `discard` does.
        self.demotes = demotes
        #: Whether it keeps such a helper from writing to buffers and images.
        self.masks_stores = masks_stores

    def passes(self, module: Module) -> list[Pass]:
        """None for a module without `discard`, which so does not pay for their import."""
        if not any(ops.DISCARD in stage.entry.operations for stage in module.stages):
            return []
        from shaderlang.passes.lower_discards import lower_discards

        if self.masks_stores or not any(
            each.is_writable_resource or each.space == "device" for it in module.stages for each in it.entry.globals
        ):
            return [Pass(lower_discards, self)]
        from shaderlang.passes.guard_stores import guard_stores

        return [Pass(lower_discards, self), Pass(guard_stores)]
