"""Read each specialisation constant through a variable.

WGSL works out an expression of `override`s when the pipeline is made, and fails there if it wraps around, divides by
zero or indexes out of range, even in a branch that never runs. The variable is local, so that it stays uniform.

    fn Last() { return Count - 1; }  ->  fn Last() { let Count_value = Count; return Count_value - 1; }
"""

from __future__ import annotations

from shaderlang.ir.build import local
from shaderlang.ir.tree import Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import Copier


def copy_specializations(module: Module) -> None:
    _Specializations(module, {}).run_keeping()


class _Specializations(Copier):
    def concerns(self, function: Function) -> bool:
        constants = [each for each in function.summary.globals if each.space == "specialization"]
        self.replacements = {each: local(f"{each.name}_value", each.type) for each in constants}
        return bool(self.replacements)
