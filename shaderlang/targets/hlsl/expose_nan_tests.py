"""Say with `isnan` what a comparison of a float with itself says.

FXC and DXC take no value to be NaN, and fold such a comparison. `isnan` is then polyfilled by a test of the bits.

    x != x  ->  isnan(x)        x == x  ->  !isnan(x)

Runs before `polyfill`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.equality import is_same_value
from shaderlang.ir.build import apply
from shaderlang.ir.tree import Apply, Value
from shaderlang.ir.types import scalar_of
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import respell_operations


def expose_nan_tests(module: Module) -> None:
    comparisons = [ops.EQUAL, ops.NOT_EQUAL, ops.LESS_OR_EQUAL, ops.GREATER_OR_EQUAL]
    respell_operations(module, dict.fromkeys(comparisons, _compare))


def _compare(node: Apply) -> Value:
    left, right = node.arguments
    if not scalar_of(left.type).is_float or not is_same_value(left, right):
        return node
    is_nan = apply(ops.FUNCTIONS["isnan"], left, type=node.type)
    return is_nan if node.operation is ops.NOT_EQUAL else apply(ops.NOT, is_nan)
