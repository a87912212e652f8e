"""Keep in private variables the builtins that polyfills ask for, which only an entry point is given.

    subgroup_size()  ->  lanes, after `lanes = subgroup_size;` at the start of the entry point

Runs after `gather_io` and `polyfill`.
"""

from __future__ import annotations

from shaderlang.ir.build import NOWHERE, assign
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.tree import Function, Variable, whole
from shaderlang.ir.types import U32
from shaderlang.passes.module import Module
from shaderlang.passes.polyfill import LANE_QUERIES
from shaderlang.targets.text.lowering import replace_operations


def keep_lanes(module: Module) -> None:
    kept = {query: whole(Variable(name, U32, NOWHERE, "private")) for name, query in LANE_QUERIES.items()}
    if module.operations().isdisjoint(kept):
        return
    replace_operations(module, dict.fromkeys(kept, lambda node: kept[node.operation]))
    named = module.globals_by_function()
    for stage in module.stages:
        signature = stage.signature
        parameters, starts = dict.fromkeys(signature.parameters), []
        for query, place in kept.items():
            if place.root in named[signature]:
                parameter = module.builtin_parameter(stage, signature, BUILTINS[query.name], query.name)
                parameters[parameter] = None
                starts.append(assign(place, whole(parameter)))
        body = [*starts, *module.functions[signature].body]
        stage.signature = module.add(Function(signature.replace(parameters=list(parameters)), body))
