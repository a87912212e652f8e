"""What a program's pointers point at, which the host must lay out as it does a buffer."""

from __future__ import annotations

from collections.abc import Mapping

from shaderlang.ir.layout import Layout, pointer_stride
from shaderlang.ir.tree import Address, Place
from shaderlang.ir.types import Pointer
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint
from shaderlang.reflect import values
from shaderlang.reflect.json_text import Json


def followed_by(entry: EntryPoint) -> dict[Pointer, Layout]:
    """The pointers that its code reads or writes through. One that is made from an integer stands in no buffer."""
    finder = _Finder()
    for function in entry.as_written.functions:
        finder.body(function.body)
    return finder.found


class _Finder(Traverser):
    def __init__(self) -> None:
        self.found: dict[Pointer, Layout] = {}

    def visit_place(self, node: Place) -> None:
        super().visit_place(node)
        if node.path and isinstance(step := node.path[0], Address) and isinstance(step.offset.type, Pointer):
            self.found[step.offset.type] = step.layout


def listed(targets: Mapping[Pointer, Layout]) -> tuple[list[Json], dict[Pointer, int]]:
    """Each distinct pointee, and the index of each pointer's."""
    numbers = {layout: number for number, layout in enumerate(dict.fromkeys(targets.values()))}
    indices = {pointer: numbers[layout] for pointer, layout in targets.items()}
    return [_pointee(layout, indices) for layout in numbers], indices


def _pointee(layout: Layout, indices: Mapping[Pointer, int]) -> Json:
    found: Json = {"type": layout.type.name, "layout": layout.rule, "alignment": layout.alignment}
    if not layout.type.is_unsized:
        found["stride"] = pointer_stride(layout)
    found |= values.contents(layout, indices)
    found.setdefault("members", [])
    return found
