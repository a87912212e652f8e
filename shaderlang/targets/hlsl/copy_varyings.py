"""Multiply the varyings of a fragment stage by one, where it indexes an array at run time.

If such an array holds only varyings, FXC indexes the stage's inputs in its place, and then refuses that.

    array(inputs.a, inputs.b)[i]  ->  array(inputs.a * 1, inputs.b * 1)[i]

Runs after `gather_io`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import apply, filled
from shaderlang.ir.operation import Family
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.tree import Apply, Constant, Function, Place, Value
from shaderlang.ir.types import Array, Field, scalar_of
from shaderlang.passes.module import LoweredStage, Module


def copy_varyings(module: Module) -> None:
    for stage in module.stages:
        if stage.entry.stage is FRAGMENT and any(map(_indexes_an_array, module.functions_of(stage))):
            module.rewrite_stage(stage, _copy)


def _copy(module: Module, stage: LoweredStage) -> None:
    module.add(Function(stage.signature, _Copier(module).body(module.functions[stage.signature].body)))


def _indexes_an_array(function: Function) -> bool:
    return any(map(_is_array_at_run_time, inventory(function).extracts)) or any(
        each.space in ("function", "private") and each.access != "readonly" for each in function.summary.indexed
    )


def _is_array_at_run_time(node: tree.Extract) -> bool:
    is_table = isinstance(node.base, Constant)
    return isinstance(node.base.type, Array) and not is_table and not isinstance(node.step, Constant)


class _Copier(Rewriter):
    def __init__(self, module: Module) -> None:
        self._io_variables = module.io_variables

    def visit_place(self, node: Place) -> Value:
        field = node.path[0] if node.path else None
        io = self._io_variables.get(field) if isinstance(field, Field) else None
        if io and io.is_input and io.is_varying and scalar_of(node.type).is_number:
            return apply(ops.MULTIPLY, node, filled(node.type, scalar_of(node.type).zero + 1))
        return super().visit_place(node)

    def visit_apply(self, node: Apply) -> Value:
        if node.operation.family is Family.INTERPOLATION:
            return node.with_arguments([node.receiver, *map(self.value, node.arguments[1:])])
        return super().visit_apply(node)
