"""Pass through a function each constant index into an array whose length the host sets.

A compiler refuses one that is past the length it was given, even in a branch that then never runs.

    if (Lanes > 7) cells[7] = 0;  ->  if (Lanes > 7) cells[at_run_time_i32(7)] = 0;

Runs after `fence_uniform_loads`.
"""

from __future__ import annotations

from shaderlang.ir.tree import Constant, PathStep, Place, step_type
from shaderlang.ir.types import SpecializedArray
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def hide_indices(module: Module) -> None:
    _Hider(module).run()
    for stage in module.stages:
        module.find_helpers(stage)


class _Hider(ModuleRewriter):
    def place(self, node: Place) -> Place:
        node, container = super().place(node), node.root.type
        path: list[PathStep] = []
        for step in node.path:
            if isinstance(container, SpecializedArray) and isinstance(step, Constant) and step.data:
                step = self.at_run_time(step)
            path.append(step)
            container = step_type(container, step)
        return node.moved(node.root, path)
