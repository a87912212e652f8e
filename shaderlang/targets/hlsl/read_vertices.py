"""Declare each `per_vertex` input as one vertex's value, and ask for it at each of the three.

    let corners = in_corners;  ->  let corners = array(at_vertex(in_corners, 0), ..., at_vertex(in_corners, 2));

Runs after `lower_stage_io`, which reads an input whole, and before `flatten_io`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.attributes import PER_VERTEX
from shaderlang.ir.build import apply, part
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.stages import Ability
from shaderlang.ir.tree import Constant, Place, Value, Variable
from shaderlang.ir.types import U32, indexable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

_AT_VERTEX = Operation(
    "at_vertex", Family.INTERPOLATION, "input: T, vertex: count -> T", purity=Purity.VARYING, needs=Ability.PIXELS
)


def read_vertices(module: Module) -> None:
    singles: dict[Variable, Variable] = {}
    for stage in module.stages:
        for at, variable in enumerate(stage.variables):
            source = module.io_variables[variable].source
            if source and PER_VERTEX in source.attributes:
                singles[variable] = stage.variables[at] = variable.replace(type=source.located_type)
                module.io_variables[singles[variable]] = module.io_variables.pop(variable)
    _Reader(module, singles).run()


def _at_vertex(input: Value, vertex: int) -> Value:
    if input.type.size:
        return apply(_AT_VERTEX, input, Constant(U32, vertex))
    return tree.Construct(
        input.type, [_at_vertex(part(input, at), vertex) for at in range(indexable(input.type).length)]
    )


class _Reader(ModuleRewriter):
    def __init__(self, module: Module, singles: dict[Variable, Variable]) -> None:
        super().__init__(module)
        self._singles = singles

    def visit_place(self, node: Place) -> Value:
        if node.root not in self._singles:
            return super().visit_place(node)
        return tree.Construct(node.type, [_at_vertex(tree.whole(self._singles[node.root]), at) for at in range(3)])
