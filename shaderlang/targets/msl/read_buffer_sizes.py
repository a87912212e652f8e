"""Take the lengths of `dyn_array`s from a buffer of sizes that the host fills.

A Metal buffer is a bare pointer.

    particles.Size()  ->  buffer_sizes[2] / 32, for a buffer at slot 2

Runs before `legalize_buffer_layout`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import element_count, part
from shaderlang.ir.tree import Apply, Function, Value, Variable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def read_buffer_sizes(module: Module, sizes: Variable, slot: Callable[[Variable], int]) -> None:
    if ops.ARRAY_SIZE in module.operations():
        _Sizes(module, sizes, slot).run_keeping(sizes)


class _Sizes(ModuleRewriter):
    def __init__(self, module: Module, sizes: Variable, slot: Callable[[Variable], int]) -> None:
        super().__init__(module)
        self._sizes = sizes
        self._slot = slot

    def context(self, function: Function) -> Hashable:
        return tuple([self._slot(each) for each in function.summary.globals if each.layout and each.type.is_unsized])

    def concerns(self, function: Function) -> bool:
        return ops.ARRAY_SIZE in function.summary.operations

    def visit_apply(self, node: Apply) -> Value:
        if node.operation is not ops.ARRAY_SIZE:
            return super().visit_apply(node)
        buffer = node.receiver.root
        assert buffer.layout
        return element_count(part(tree.whole(self._sizes), self._slot(buffer)), buffer.layout)
