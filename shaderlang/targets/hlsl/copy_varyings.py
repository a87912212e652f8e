"""Multiply the varyings that a stage reads by one, where it indexes an array at run time.

If such an array holds only varyings, FXC indexes the stage's inputs in its place, and then refuses that. It
can index vertices, so a stage that takes an array of them may index that.

    array(inputs.a, inputs.b)[i]  ->  array(inputs.a * 1, inputs.b * 1)[i]

Runs after `gather_io`.
"""

from __future__ import annotations

from collections.abc import Container

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import apply, filled
from shaderlang.ir.operation import Family
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.tree import Apply, Constant, Function, Place, Value, Variable
from shaderlang.ir.types import Array, Field, scalar_of
from shaderlang.passes.module import LoweredStage, Module


def copy_varyings(module: Module) -> None:
    for stage in module.stages:
        kind = stage.entry.stage
        vertices = {*stage.signature.parameters, *[io.parameter for io in stage.entry.inputs if io.is_in_vertex_array]}
        if (kind is FRAGMENT or kind.takes_vertices) and any(
            _indexes_an_array(each, vertices) for each in module.functions_of(stage)
        ):
            module.rewrite_stage(stage, _copy)


def _copy(module: Module, stage: LoweredStage) -> None:
    for start in filter(None, [stage.signature, stage.patch_function]):
        module.add(Function(start, _Copier(module).body(module.functions[start].body)))


def _indexes_an_array(function: Function, vertices: Container[Variable | None]) -> bool:
    nodes = inventory(function)
    within_vertex = {each.root for each in nodes.indexed_places if any(map(_is_run_time, each.path[1:]))}
    return any(map(_is_array_at_run_time, nodes.extracts)) or any(
        each.space in ("function", "private") and each.access != "readonly"
        for each in function.summary.indexed
        if each not in vertices or each in within_vertex
    )


def _is_run_time(step: tree.PathStep) -> bool:
    return not isinstance(step, (Field, Constant))


def _is_array_at_run_time(node: tree.Extract) -> bool:
    is_table = isinstance(node.base, Constant)
    return isinstance(node.base.type, Array) and not is_table and not isinstance(node.step, Constant)


class _Copier(Rewriter):
    def __init__(self, module: Module) -> None:
        self._io_variables = module.io_variables

    def visit_place(self, node: Place) -> Value:
        field = next((step for step in node.path if isinstance(step, Field)), None)
        io = self._io_variables.get(field) if field else None
        if io and io.is_input and io.is_varying and scalar_of(node.type).is_number:
            return apply(ops.MULTIPLY, node, filled(node.type, scalar_of(node.type).zero + 1))
        return super().visit_place(node)

    def visit_apply(self, node: Apply) -> Value:
        if node.operation.family is Family.INTERPOLATION:
            return node.with_arguments([node.receiver, *map(self.value, node.arguments[1:])])
        return super().visit_apply(node)
