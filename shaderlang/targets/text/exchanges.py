"""For targets whose compare-and-exchange may fail for no reason, and so is written as a loop."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply, Value
from shaderlang.targets.text.images import split_arguments


def is_exchange(node: Apply) -> bool:
    return node.operation is ops.COMPARE_EXCHANGE


def repeated_arguments(node: Apply) -> Sequence[Value]:
    """Those that the loop names in each pass, and those that an image method takes apart."""
    return node.arguments if is_exchange(node) else split_arguments(node)
