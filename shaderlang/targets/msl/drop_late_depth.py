"""Drop the depth that a fragment stage writes after `early_fragment_tests`.

The depth buffer has been written by then. Vulkan and OpenGL ignore such an output, but Metal refuses it.

    output depth: f32;  ->  let depth: f32;

Runs between `flatten_io` and `gather_io`, while each output is a variable of its own.
"""

from __future__ import annotations

from shaderlang.ir.attributes import EARLY_FRAGMENT_TESTS
from shaderlang.ir.build import declare, local
from shaderlang.ir.builtins import FRAG_DEPTH
from shaderlang.ir.tree import Function, Variable
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.rewriters import RootReplacer


def drop_late_depth(module: Module) -> None:
    for stage in module.stages:
        depth = next((each for each in stage.variables if module.io_variables[each].builtin is FRAG_DEPTH), None)
        if depth and stage.entry.settings.get(EARLY_FRAGMENT_TESTS):
            module.rewrite_stage(stage, _drop, depth)


def _drop(module: Module, stage: LoweredStage, depth: Variable) -> None:
    stage.variables.remove(depth)
    ignored = local(f"ignored_{depth.name}", depth.type)
    body = RootReplacer(module, {depth: ignored}).body(module.functions[stage.signature].body)
    module.add(Function(stage.signature, [declare(ignored), *body]))
