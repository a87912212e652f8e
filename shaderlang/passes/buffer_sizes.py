"""Take the lengths of `dyn_array`s from a buffer of sizes that the host fills.

A Metal buffer is a bare pointer.

    particles.Size()  ->  buffer_sizes[2] / 32, for a buffer at slot 2

Runs before `buffers`.
"""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir import tree
from shaderlang.ir.tree import Function, Operation, Place, Value, Variable
from shaderlang.passes.building import part
from shaderlang.passes.module import Module, Pass
from shaderlang.passes.word_buffers import element_count


def read_sizes_from(module: Module, sizes: Variable, slot: Callable[[Variable], int]) -> None:
    _Sizes(module, sizes, slot).run()


class _Sizes(Pass):
    def __init__(self, module: Module, sizes: Variable, slot: Callable[[Variable], int]) -> None:
        super().__init__(module)
        self._sizes = sizes
        self._slot = slot

    def concerns(self, function: Function) -> bool:
        return "array.Size" in function.summary.operations

    def operation(self, node: Operation) -> Value:
        if node.name != "array.Size":
            return super().operation(node)
        (place,) = node.arguments
        assert isinstance(place, Place) and place.root.layout
        return element_count(part(tree.whole(self._sizes), self._slot(place.root)), place.root.layout)
