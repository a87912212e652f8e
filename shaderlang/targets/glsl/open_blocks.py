"""Read field by field each buffer whose struct is the block itself.

A block counts as a level of structs, of which WebGL takes four. So the fields of a struct that is that deep become the
members of the block, and a block cannot be read whole.

    let copy = scene;  ->  let copy = Scene(scene.lights, scene.count);

Runs after `legalize_buffer_layout`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.build import part
from shaderlang.ir.tree import Function, Place, Value, Variable
from shaderlang.ir.types import Struct
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter
from shaderlang.targets.text.features import DEEPEST_STRUCT, struct_depth


def is_open(buffer: Variable) -> bool:
    """Whether its fields are the members of its block. One that ends in a `dyn_array` can be no struct either."""
    type = buffer.type
    is_deep = buffer.space != "storage" and struct_depth(type) == DEEPEST_STRUCT
    return bool(buffer.layout) and isinstance(type, Struct) and (type.is_unsized or is_deep)


def open_blocks(module: Module) -> None:
    _Opener(module).run_keeping()


class _Opener(ModuleRewriter):
    def concerns(self, function: Function) -> bool:
        return any(each.type.is_plain and is_open(each) for each in function.summary.globals)

    def visit_place(self, node: Place) -> Value:
        if node.path or not isinstance(node.type, Struct) or not is_open(node.root):
            return super().visit_place(node)
        return tree.Construct(node.type, [part(node, field) for field in node.type.fields])
