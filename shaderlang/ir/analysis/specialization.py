"""Values that would be constants if the options with a `constant_id` were set."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.operation import Family, Purity
from shaderlang.ir.tree import Apply, Place, Value, Variable
from shaderlang.ir.types import BOOL, I32, U32

_SIZING_FAMILIES = (Family.ARITHMETIC, Family.BITWISE, Family.SHIFT, Family.COMPARISON)


def is_specialized(value: Value) -> bool:
    if isinstance(value, Place):
        return value.root.space == "specialization"
    if isinstance(value, tree.Call) or (isinstance(value, Apply) and value.operation.purity is not Purity.PURE):
        return False
    return all(map(is_specialized, value.operands()))


def can_size(value: Value) -> bool:
    """Whether a specialised value is integer arithmetic, which a driver works out as it makes a pipeline."""
    if isinstance(value, Apply):
        is_simple = value.operation.family in _SIZING_FAMILIES or value.operation in (ops.MIN, ops.MAX, ops.NOT)
    else:
        is_simple = isinstance(value, (tree.Constant, Place, tree.Convert, tree.Conditional))
    return is_simple and value.type in (I32, U32, BOOL) and all(map(can_size, value.operands()))


def options_in(value: Value) -> list[Variable]:
    if isinstance(value, Place):
        return [value.root]
    return [option for operand in value.operands() for option in options_in(operand)]
