"""Whether a division may be the one whose result does not fit."""

from __future__ import annotations

from shaderlang.ir.tree import Apply, Constant, Value
from shaderlang.ir.types import scalar_of


def may_overflow(node: Apply) -> bool:
    """Whether a `/` or `%` may be of the least signed integer by -1."""
    scalar = scalar_of(node.type)
    return scalar.is_signed and all(map(_may_be, node.arguments, (scalar.least, -1)))


def _may_be(value: Value, number: int) -> bool:
    return not isinstance(value, Constant) or number in (value.data if value.type.size > 1 else [value.data])
