"""Put an operation in the place of each mask that is an input.

Only SPIR-V and GLSL have the masks of a subgroup as builtins.

    let below = in_lt_mask;  ->  let below = subgroup_lt_mask();

Runs straight after `lower_stage_io`.
"""

from __future__ import annotations

from shaderlang.ir.build import apply
from shaderlang.ir.builtins import SUBGROUP_MASKS
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Place, Value, Variable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

#: For each mask, an operation that always takes a polyfill.
MASK_QUERIES = {
    builtin: Operation(builtin.name, Family.SUBGROUP, " -> uvec4", purity=Purity.VARYING)
    for builtin in SUBGROUP_MASKS.values()
}


def compute_masks(module: Module) -> None:
    masks: dict[Variable, Operation] = {}
    for stage in module.stages:
        for variable in list(stage.variables):
            if (builtin := module.io_variables[variable].builtin) and builtin in MASK_QUERIES:
                masks[variable] = MASK_QUERIES[builtin]
                stage.variables.remove(variable)
    if masks:
        _Masks(module, masks).run()


class _Masks(ModuleRewriter):
    def __init__(self, module: Module, masks: dict[Variable, Operation]) -> None:
        super().__init__(module)
        self._masks = masks

    def visit_place(self, node: Place) -> Value:
        # `lower_stage_io` reads an input whole.
        return apply(self._masks[node.root], type=node.type) if node.root in self._masks else super().visit_place(node)
