"""Give each element of an array of buffers a struct, for GLSL's block or HLSL's `ConstantBuffer`.

    gains[i].x  ->  gains[i].value.x

A struct that ends in a `dyn_array` is the block as it is. Runs after `legalize_buffer_layout`.
"""

from __future__ import annotations

from collections.abc import Collection

from shaderlang.ir.build import NOWHERE
from shaderlang.ir.host_layout import with_element
from shaderlang.ir.tree import Place, Space, Variable
from shaderlang.ir.types import BufferArray, Field, Struct
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def wrap_buffer_arrays(module: Module, spaces: Collection[Space]) -> None:
    _Wrapper(module, spaces).run()


class _Wrapper(ModuleRewriter):
    def __init__(self, module: Module, spaces: Collection[Space]) -> None:
        super().__init__(module)
        self._wrapped: dict[Variable, tuple[Variable, Field]] = {}
        for variable in [each for each in module.globals() if each.space in spaces]:
            type = variable.type
            if isinstance(type, BufferArray) and not (isinstance(type.element, Struct) and type.element.is_unsized):
                field = Field("value", type.element, 0, NOWHERE)
                block = Struct(f"{variable.name}_block", [field], NOWHERE)
                self._wrapped[variable] = variable.stand_in(with_element(type, block)), field

    def place(self, node: Place) -> Place:
        node = super().place(node)
        if node.root not in self._wrapped:
            return node
        variable, field = self._wrapped[node.root]
        return node.moved(variable, [node.path[0], field, *node.path[1:]])
