"""Call a function for each builtin that is no input in Metal.

    let at = in_sample_position;  ->  let position = sample_position(sample_index); let at = position;

Runs between `flatten_io` and `gather_io`, while each input is a variable of its own.
"""

from __future__ import annotations

from shaderlang.ir.build import apply, declare, local
from shaderlang.ir.builtins import HELPER_INVOCATION
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import RootReplacer
from shaderlang.targets.msl.narrow_to_samples import SAMPLE_POSITION, sample_index
from shaderlang.targets.msl.tables import QUERIED

_IS_HELPER = Operation("helper_invocation", Family.MATH, " -> bool", purity=Purity.VARYING)


def query_builtins(module: Module) -> None:
    for stage in module.stages:
        for variable in list(stage.variables):
            builtin = module.io_variables[variable].builtin
            if not builtin or builtin.name not in QUERIED:
                continue
            stage.variables.remove(variable)
            if builtin is HELPER_INVOCATION:
                value = apply(_IS_HELPER, type=variable.type)
            else:
                value = apply(SAMPLE_POSITION, sample_index(module, stage), type=variable.type)
            copy = local(builtin.name, variable.type)
            body = RootReplacer(module, {variable: copy}).body(module.functions[stage.signature].body)
            module.add(Function(stage.signature, [declare(copy, value), *body]))
