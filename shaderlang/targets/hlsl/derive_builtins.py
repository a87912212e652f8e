"""Work out the builtins that Direct3D has no semantic for.

A patch there has as many vertices as the stage declares, and a sample's position is asked for by its index.

    fn Main(p: sample_position)  ->  fn Main(i: sample_index) { let p = sample_offset(i) + 0.5; ... }

Runs after `gather_io`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.build import apply, declare, filled
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Constant, Function, Signature, Statement, whole
from shaderlang.ir.types import U32, Array
from shaderlang.passes.module import LoweredStage, Module

#: From the centre of the pixel.
_SAMPLE_OFFSET = Operation("sample_offset", Family.MATH, "index: u32 -> vec2", purity=Purity.VARYING)
_SAMPLE_INDEX = BUILTINS["sample_index"]


def derive_builtins(module: Module) -> None:
    for stage in module.stages:
        stage.signature = _derived(module, stage, stage.signature)
        stage.patch_function = stage.patch_function and _derived(module, stage, stage.patch_function)


def _derived(module: Module, stage: LoweredStage, signature: Signature) -> Signature:
    given = {io.builtin: each for each in signature.parameters if (io := module.io_variables.get(each))}
    parameters, starts = dict.fromkeys(signature.parameters), list[Statement]()
    if old := given.get(BUILTINS["patch_vertices"]):
        (length,) = [each.type.length for each in parameters if isinstance(each.type, Array)]
        starts.append(declare(whole(old), Constant(U32, length)))
        del parameters[old]
    if old := given.get(BUILTINS["sample_position"]):
        index = module.builtin_parameter(stage, signature, _SAMPLE_INDEX, _SAMPLE_INDEX.name)
        offset = apply(_SAMPLE_OFFSET, whole(index), type=old.type)
        starts.append(declare(whole(old), apply(ops.ADD, offset, filled(old.type, 0.5))))
        parameters[index] = None
        del parameters[old]
    body = [*starts, *module.functions[signature].body]
    return module.add(Function(signature.replace(parameters=list(parameters)), body)) if starts else signature
