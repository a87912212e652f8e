"""Write a size of 1 from a vertex stage that draws points and gives them none.

Vulkan, OpenGL ES and Metal leave such points undefined.

    [topology(point_list)] fn Main() {...}  ->  fn Main() { point_size = 1.0; ... }

Runs straight after `lower_stage_io`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.build import assign
from shaderlang.ir.builtins import POINT_SIZE
from shaderlang.ir.tree import Constant, Function, Variable
from shaderlang.ir.types import F32
from shaderlang.link.program import StageVariable
from shaderlang.passes.module import IoVariable, LoweredStage, Module


def add_point_size(module: Module) -> None:
    for stage in module.stages:
        if stage.entry.lacks_point_size:
            module.rewrite_stage(stage, _add_size)


def _add_size(module: Module, stage: LoweredStage) -> None:
    span = stage.signature.span
    source = StageVariable(POINT_SIZE.name, F32, span, NO_ATTRIBUTES, None, (), POINT_SIZE)
    size = Variable(source.name, F32, span, "output")
    stage.variables.append(size)
    module.io_variables[size] = IoVariable(False, stage.entry, POINT_SIZE, None, source)
    body = module.functions[stage.signature].body
    module.add(Function(stage.signature, [assign(tree.whole(size), Constant(F32, 1.0)), *body]))
