"""What WGSL cannot do with a feature that it has."""

from __future__ import annotations

from shaderlang.ir.tree import Declare, Variable
from shaderlang.ir.types import SpecializedArray
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint
from shaderlang.targets.text.limits import Limits


def specialized_arrays(entry: EntryPoint) -> Limits:
    """An `override` may give a length only to the whole of a workgroup variable."""
    for variable in [*entry.globals, *_Locals(entry).found]:
        type = variable.type
        is_whole = isinstance(type, SpecializedArray) and not type.element.is_specialized
        if type.is_specialized and not (is_whole and variable.space == "workgroup"):
            yield "specialised length but that of a whole `shared` variable", variable.span


class _Locals(Traverser):
    def __init__(self, entry: EntryPoint) -> None:
        self.found: list[Variable] = []
        for function in entry.functions:
            self.body(function.body)

    def visit_declare(self, node: Declare) -> None:
        self.found.append(node.variable)
