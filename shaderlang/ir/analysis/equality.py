"""Whether two pieces of the tree plainly give the same value."""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.operation import Purity
from shaderlang.ir.tree import Apply, Constant, Place, Value
from shaderlang.ir.types import Field


def is_same_value(first: Value, second: Value) -> bool:
    """They are built alike, of loads and pure operations, and nothing is written between them."""
    if type(first) is not type(second) or first.type is not second.type:
        return isinstance(first, Constant) and isinstance(second, Constant) and _is_same_constant(first, second)
    ours, theirs = first.operands(), second.operands()
    return _is_same_node(first, second) and len(ours) == len(theirs) and all(map(is_same_value, ours, theirs))


def _is_same_constant(first: Constant, second: Constant) -> bool:
    return first.type is second.type and bool(first.data == second.data)


def _fields(place: Place) -> list[Field | None]:
    return [step if isinstance(step, Field) else None for step in place.path]


def _is_same_node(first: Value, second: Value) -> bool:
    if isinstance(first, Constant) and isinstance(second, Constant):
        return _is_same_constant(first, second)
    if isinstance(first, Place) and isinstance(second, Place):
        return (first.root, first.swizzle, _fields(first)) == (second.root, second.swizzle, _fields(second))
    if isinstance(first, Apply) and isinstance(second, Apply):
        return first.operation is second.operation and first.operation.purity is Purity.PURE
    if isinstance(first, tree.Swizzle) and isinstance(second, tree.Swizzle):
        return first.components == second.components
    if isinstance(first, tree.Extract) and isinstance(second, tree.Extract):
        return first.step is second.step or not isinstance(first.step, Field)
    return isinstance(first, (tree.Construct, tree.Convert))
