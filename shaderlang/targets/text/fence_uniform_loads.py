"""Read the place of a `workgroup_uniform_load` between two barriers.

Only WGSL has the operation, and there it takes neither a component of a vector nor an index that may diverge.

    workgroup_uniform_load(tile[i])  ->  load_tile(i), which is { barrier(); let value = tile[index]; barrier(); ... }

Runs first.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.build import apply, declare, evaluate, local, returning
from shaderlang.ir.tree import Apply, Constant, Function, Place, Value, step_type
from shaderlang.ir.types import VOID, Vector
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def fence_uniform_loads(module: Module, keeps_fixed_parts: bool) -> None:
    _Loads(module, keeps_fixed_parts).run()
    for stage in module.stages:
        module.find_helpers(stage)


def _is_fixed_part(place: Place) -> bool:
    container = place.root.type
    for step in place.path:
        if isinstance(container, Vector):
            return False
        container = step_type(container, step)
    return not place.swizzle and all(isinstance(index, Constant) for index in place.operands())


class _Loads(ModuleRewriter):
    def __init__(self, module: Module, keeps_fixed_parts: bool) -> None:
        super().__init__(module)
        self._keeps_fixed_parts = keeps_fixed_parts

    def concerns(self, function: Function) -> bool:
        return ops.UNIFORM_LOAD in function.summary.operations

    def visit_apply(self, node: Apply) -> Value:
        if node.operation is not ops.UNIFORM_LOAD or (self._keeps_fixed_parts and _is_fixed_part(node.receiver)):
            return super().visit_apply(node)
        place, value = node.receiver, local("value", node.type)
        indices = [local("index", each.type) for each in place.operands()]
        barrier = evaluate(apply(ops.WORKGROUP_BARRIER, type=VOID))
        body = [barrier, declare(value, place.with_operands(indices)), barrier, returning(value)]
        loader = self.module.define(f"load_{place.root.name}", [each.root for each in indices], node.type, body)
        return self.module.call(loader, *map(self.value, place.operands()))
