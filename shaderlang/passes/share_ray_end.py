"""Read `hit_distance` and `ray_tmax` from one input, where a stage asks for both.

They are one builtin to SPIR-V, and Vulkan lets an entry point have each builtin once.

    let t = in_hit_distance; let end = in_ray_tmax;  ->  let t = in_hit_distance; let end = in_hit_distance;

Runs straight after `lower_stage_io`.
"""

from __future__ import annotations

from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.tree import Function, whole
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import RootReplacer

_ENDS = (BUILTINS["hit_distance"], BUILTINS["ray_tmax"])


def share_ray_end(module: Module) -> None:
    for stage in module.stages:
        ends = [each for each in stage.variables if module.io_variables[each].builtin in _ENDS]
        if len(ends) > 1:
            kept, dropped = ends
            stage.variables.remove(dropped)
            body = RootReplacer(module, {dropped: whole(kept)}).body(module.functions[stage.signature].body)
            module.add(Function(stage.signature, body))
