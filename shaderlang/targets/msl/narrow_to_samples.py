"""Make `frag_coord` and `sample_mask` those of the one sample, in a fragment stage that runs for each sample.

Metal gives the centre and the coverage of the whole pixel even then.

    frag_coord  ->  frag_coord + vec4(sample_position(sample_index) - 0.5, 0, 0)
    sample_mask  ->  sample_mask & 1 << sample_index

Runs between `flatten_io` and `gather_io`, while each input is a variable of its own.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, apply, declare, filled, local, resized
from shaderlang.ir.builtins import BUILTINS, FRAG_COORD, SAMPLE_MASK
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.tree import Constant, Function, Place, Value, Variable
from shaderlang.ir.types import F32, U32, vector
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.passes.rewriters import RootReplacer

_SAMPLE_INDEX = BUILTINS["sample_index"]
_VEC2 = vector(F32, 2)
SAMPLE_POSITION = Operation("sample_position", Family.MATH, "index", types=[U32, _VEC2])
_OF_ONE_SAMPLE = (_SAMPLE_INDEX, BUILTINS["sample_position"])


def narrow_to_samples(module: Module) -> None:
    for stage in module.stages:
        is_per_sample = any(each.builtin in _OF_ONE_SAMPLE or each.sampling == "sample" for each in stage.entry.inputs)
        if stage.entry.stage is FRAGMENT and is_per_sample:
            module.rewrite_stage(stage, _narrow)


def _narrow(module: Module, stage: LoweredStage) -> None:
    inputs = {io.builtin: each for each in stage.variables if (io := module.io_variables[each]).is_input}
    if FRAG_COORD not in inputs and SAMPLE_MASK not in inputs:
        return
    index = sample_index(module, stage)
    position = apply(SAMPLE_POSITION, index, type=_VEC2)
    corrections: dict[Variable, Value] = {}
    if coord := inputs.get(FRAG_COORD):
        offset = resized(apply(ops.SUBTRACT, position, filled(_VEC2, 0.5)), 4)
        corrections[coord] = apply(ops.ADD, tree.whole(coord), offset)
    if mask := inputs.get(SAMPLE_MASK):
        corrections[mask] = apply(ops.AND, tree.whole(mask), apply(ops.SHIFT_LEFT, Constant(U32, 1), index))
    copies: dict[Variable, Place] = {each: local(f"{each.name}_of_sample", each.type) for each in corrections}
    body = RootReplacer(module, copies).body(module.functions[stage.signature].body)
    module.add(Function(stage.signature, [*[declare(copies[each], it) for each, it in corrections.items()], *body]))


def sample_index(module: Module, stage: LoweredStage) -> Place:
    """The input, which is added if the stage has none."""
    variable = next((each for each in stage.variables if module.io_variables[each].builtin is _SAMPLE_INDEX), None)
    if variable is None:
        variable = Variable("sample_index", U32, NOWHERE, "input", "readonly")
        module.io_variables[variable] = IoVariable(True, stage.entry, _SAMPLE_INDEX, None)
        stage.variables.append(variable)
    return tree.whole(variable)
