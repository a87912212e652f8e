"""Say `&` by `|` where FXC may know some bits of both operands, and all bits of neither.

It then takes the bits that it knows to be set for the whole mask: `x >> 30 & (y | 1)` comes out as `x >> 30 & 1`.

    a & b  ->  ~(~a | ~b)

DXC folds that back. Runs after `polyfill`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.build import apply
from shaderlang.ir.tree import Apply, Constant, Place, Value
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import respell_operations


def hide_masks(module: Module) -> None:
    respell_operations(module, {ops.AND: _by_or})


def _is_all_or_nothing(value: Value) -> bool:
    """Whether FXC knows each of its bits, or none."""
    if isinstance(value, Place):
        return value.root.space in ("uniform", "storage", "push_constant", "specialization")
    return isinstance(value, Constant)


def _complement(value: Value) -> Value:
    if isinstance(value, Apply) and value.operation is ops.COMPLEMENT:
        return value.arguments[0]
    return apply(ops.COMPLEMENT, value)


def _by_or(node: Apply) -> Value:
    if any(map(_is_all_or_nothing, node.arguments)):
        return node
    return _complement(apply(ops.OR, *map(_complement, node.arguments)))
