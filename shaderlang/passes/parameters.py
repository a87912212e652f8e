"""Copy each parameter that its function writes to into a variable.

WGSL's parameters are immutable.

    fn Halve(x: f32) { x /= 2; ... }  ->  fn Halve(x: f32) { let x_1 = x; x_1 /= 2; ... }

Runs after every pass that adds functions.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.tree import Function, Statement
from shaderlang.passes.building import declare, local
from shaderlang.passes.module import Module, RootReplacer


def copy_written_parameters(module: Module) -> None:
    _Copier(module, {}).run()


class _Copier(RootReplacer):
    def concerns(self, function: Function) -> bool:
        written = [each for each in function.signature.parameters if each in function.summary.written]
        self.replacements = {each: local(each.name, each.type) for each in written if each.mode == "in"}
        return bool(self.replacements)

    def function(self, function: Function) -> list[Statement]:
        copies = [declare(copy, tree.whole(parameter)) for parameter, copy in self.replacements.items()]
        return [*copies, *self.body(function.body)]
