"""Say an atomic load, store or subtraction with another atomic operation.

GLSL and HLSL have none of the three.

    a.Load()  ->  a.Or(0)        a.Store(x)  ->  a.Exchange(x)        a.Sub(x)  ->  a.Add(-x)

Runs after `hoist_side_effects`, which leaves each store as a statement of its own.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.build import apply
from shaderlang.ir.tree import Apply, Constant, Value
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import replace_operations


def reduce_atomics(module: Module) -> None:
    replace_operations(module, {ops.ATOMIC_LOAD: _load, ops.ATOMIC_STORE: _store, ops.ATOMIC_SUB: _subtract})


def _load(node: Apply) -> Value:
    return apply(ops.ATOMIC_OR, node.receiver, Constant(node.type, 0), type=node.type)


def _store(node: Apply) -> Value:
    place, value = node.arguments
    return apply(ops.ATOMIC_EXCHANGE, place, value, type=value.type)


def _subtract(node: Apply) -> Value:
    place, value = node.arguments
    return apply(ops.ATOMIC_ADD, place, apply(ops.NEGATE, value), type=node.type)
