"""Whether the field that `extract_bits` or `insert_bits` names is known to lie within its integer."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply, Constant
from shaderlang.ir.types import scalar_of


def has_safe_bit_field(node: Apply) -> bool:
    """False for a field that may go past the type's width, which most targets leave undefined."""
    if node.operation not in (ops.EXTRACT_BITS, ops.INSERT_BITS):
        return True
    offset, count = node.arguments[-2:]
    width = scalar_of(node.type).bits
    return isinstance(offset, Constant) and isinstance(count, Constant) and offset.data + count.data <= width
