"""Whether the field that `extract_bits` or `insert_bits` names is known to lie within its integer."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Constant, Function
from shaderlang.ir.types import scalar_of
from shaderlang.ir.visitor import Traverser


def has_safe_bit_field(node: Apply) -> bool:
    """False for a field that may go past the type's width, which most targets leave undefined."""
    if node.operation not in (ops.EXTRACT_BITS, ops.INSERT_BITS):
        return True
    offset, count = node.arguments[-2:]
    width = scalar_of(node.type).bits
    return isinstance(offset, Constant) and isinstance(count, Constant) and offset.data + count.data <= width


def has_other_width(node: Apply) -> bool:
    """Whether it is a bit intrinsic on other integers than those of 32 bits, which are all that Vulkan has them for."""
    return node.operation.family is Family.BITS and scalar_of(node.type).bits != 32


class _Widths(Traverser):
    found = False

    def visit_apply(self, node: Apply) -> None:
        self.found |= has_other_width(node)
        super().visit_apply(node)


def uses_other_width(function: Function) -> bool:
    widths = _Widths()
    widths.body(function.body if function.summary.uses(Family.BITS) else ())
    return widths.found
