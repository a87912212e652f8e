"""Compute in `f32` the functions that Metal lacks for `f16`, or has in `precise::` only for `f32`.

    tanh(h)  ->  f16(tanh(f32(h)))

Runs after `polyfill`, whose `nclamp` uses two of them.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import converted
from shaderlang.ir.tree import Apply, Value
from shaderlang.ir.types import F16, F32, with_scalar
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import respell_operations

_WITHOUT_HALVES = [ops.OPERATIONS[name] for name in "sinh cosh tanh atan2 nmin nmax".split()]


def widen_halves(module: Module) -> None:
    respell_operations(module, dict.fromkeys(_WITHOUT_HALVES, _widened))


def _widened(node: Apply) -> Value:
    if node.type.scalar is not F16:
        return node
    wide = with_scalar(node.type, F32)
    arguments = [converted(wide, each) for each in node.arguments]
    return tree.Convert(node.type, Apply(wide, node.operation, arguments, node.span))
