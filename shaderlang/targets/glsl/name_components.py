"""Name the component that a constant index picks from a vector of 64-bit integers.

Where Mesa folds such a vector, the index gives 0.

    v[1]  ->  v.y

Runs after every pass that makes such an index.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.build import components
from shaderlang.ir.tree import Constant, Place, Value
from shaderlang.ir.types import Type, Vector, scalar_of
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def name_components(module: Module) -> None:
    _Namer(module).run_keeping()


def _is_wide_vector(type: Type) -> bool:
    return isinstance(type, Vector) and scalar_of(type).is_integer and scalar_of(type).bits == 64


class _Namer(ModuleRewriter):
    def place(self, node: Place) -> Place:
        node, container = super().place(node), node.root.type
        for step in node.path[:-1]:
            container = tree.step_type(container, step)
        if node.path and isinstance(index := node.path[-1], Constant) and _is_wide_vector(container):
            return Place(node.type, node.root, node.path[:-1], (index.data,), node.span)
        return node

    def visit_extract(self, node: tree.Extract) -> Value:
        if isinstance(node.step, Constant) and _is_wide_vector(node.base.type):
            return components(self.value(node.base), [node.step.data])
        return super().visit_extract(node)
