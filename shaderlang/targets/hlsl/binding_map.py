"""Direct3D's registers. A set is a register space."""

from __future__ import annotations

from collections.abc import Mapping

from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Image, Sampler, innermost
from shaderlang.link.program import Program
from shaderlang.targets.hlsl.tables import RESERVED
from shaderlang.targets.text.binding_map import BindingMap


class HlslBindingMap(BindingMap):
    def __init__(self, program: Program) -> None:
        super().__init__(program, RESERVED)
        self.split_samplers()
        self._spaces = {each.variable: each.set or 0 for each in self.resources}
        # A table without a size takes every register after its first, and so gets a space to itself.
        for variable in program.resources:
            if variable.space == "handle" and variable.type.is_unsized:
                own = filter(None, [variable, self.samplers.get(variable)])
                self._spaces |= dict.fromkeys(own, max(self._spaces.values()) + 1)
        self.number(lambda it: (_class_of(it.variable), self._spaces[it.variable]), lambda each: each.binding)

    def register(self, variable: Variable) -> list[str]:
        space = self._spaces[variable]
        slot = f"{_class_of(variable)}{self.slots[variable]}"
        return [slot, f"space{space}"] if space else [slot]

    def extra(self, variable: Variable) -> Mapping[str, object]:
        return {**super().extra(variable), "register_class": _class_of(variable), "space": self._spaces[variable]}


def _class_of(variable: Variable) -> str:
    inner = innermost(variable.type)
    if isinstance(inner, Image):
        return "u" if inner.kind == "texture" else "t"
    if variable.space == "storage":
        return "t" if variable.access == "readonly" else "u"
    return "s" if isinstance(inner, Sampler) else "b"
