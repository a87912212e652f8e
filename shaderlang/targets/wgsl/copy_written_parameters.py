"""Copy each parameter that its function writes to into a variable.

WGSL's parameters are immutable.

    fn Halve(x: f32) { x /= 2; ... }  ->  fn Halve(x: f32) { let x_1 = x; x_1 /= 2; ... }

Runs after every pass that adds functions.
"""

from __future__ import annotations

from shaderlang.ir.build import local
from shaderlang.ir.tree import Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import Copier


def copy_written_parameters(module: Module) -> None:
    _Parameters(module, {}).run_keeping()


class _Parameters(Copier):
    def concerns(self, function: Function) -> bool:
        written = [each for each in function.signature.parameters if each in function.summary.written]
        self.replacements = {each: local(each.name, each.type) for each in written if each.mode == "in"}
        return bool(self.replacements)
