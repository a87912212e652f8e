"""What `hoist_side_effects` must know of a target that runs `retry_exchanges` and `split_layers`."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply, Value
from shaderlang.targets.text.split_layers import split_arguments


def is_exchange(node: Apply) -> bool:
    return node.operation is ops.COMPARE_EXCHANGE


def repeated_arguments(node: Apply) -> Sequence[Value]:
    """The arguments that an exchange's loop names in each pass, or that an image's method takes apart."""
    return node.arguments if is_exchange(node) else split_arguments(node)
