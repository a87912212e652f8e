"""Repeat a compare-and-exchange until it succeeds, or meets another value than the expected one.

Metal has only the weak form, which may fail for no reason. It writes the value that it meets over the expected one.

    let old = a.CompareExchange(x, y);  ->  let old = x; while (!a.CompareExchangeWeak(inout old, y) && old == x) {}

Runs after `hoist_side_effects`, which makes an exchange stand alone and its arguments repeatable.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, apply, declare, local
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Apply, Body, Place, Value
from shaderlang.ir.types import BOOL
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import expand_operations

_WEAK_EXCHANGE = Operation(
    "atomic.CompareExchangeWeak",
    Family.ATOMIC,
    "inout expected: T, desired: T -> bool",
    "integer scalar",
    purity=Purity.EFFECT,
)


def retry_exchanges(module: Module) -> None:
    expand_operations(module, {ops.COMPARE_EXCHANGE: _loop})


def _loop(node: Apply, result: Place | None) -> Body:
    place, expected, desired = node.arguments
    old = result or local("old", node.type)
    return [declare(old, expected), retrying(apply(_WEAK_EXCHANGE, place, old, desired, type=BOOL), old, expected)]


def retrying(attempt: Value, old: Value, expected: Value) -> tree.Loop:
    """`attempt` gives whether it has stored, and leaves the value that it met in `old`."""
    is_spurious = tree.Conditional(
        BOOL, apply(ops.NOT, attempt), apply(ops.EQUAL, old, expected, type=BOOL), tree.FALSE
    )
    return tree.Loop(NOWHERE, is_spurious, (), is_retry=True)
