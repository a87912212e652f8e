"""Say an atomic load, store or subtraction with another atomic operation.

GLSL and HLSL have none of the three, on buffers or on images.

    a.Load()  ->  a.Or(0)        a.Store(x)  ->  a.Exchange(x)        a.Sub(x)  ->  a.Add(-x)

A load from a `readonly` buffer stays, since that takes no atomic operation: it is printed as a plain one. Runs after
`hoist_side_effects`, which leaves each store as a statement of its own.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.build import apply
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Constant, Value
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import respell_operations

_ON_IMAGES = {atomic: method for method, atomic in ops.IMAGE_ATOMICS.items()}


def reduce_atomics(module: Module) -> None:
    reductions = {ops.ATOMIC_LOAD: _load, ops.ATOMIC_STORE: _store, ops.ATOMIC_SUB: _subtract}
    respell_operations(module, reductions | {_ON_IMAGES[each]: reduce for each, reduce in reductions.items()})


def _instead(node: Apply, atomic: Operation, *arguments: Value) -> Value:
    method = _ON_IMAGES[atomic] if node.operation in ops.IMAGE_ATOMICS else atomic
    return apply(method, *arguments, type=arguments[-1].type)


def _load(node: Apply) -> Value:
    if node.operation is ops.ATOMIC_LOAD and node.receiver.root.access == "readonly":
        return node
    return _instead(node, ops.ATOMIC_OR, *node.arguments, Constant(node.type, node.type.zero))


def _store(node: Apply) -> Value:
    return _instead(node, ops.ATOMIC_EXCHANGE, *node.arguments)


def _subtract(node: Apply) -> Value:
    return _instead(node, ops.ATOMIC_ADD, *node.arguments[:-1], apply(ops.NEGATE, node.arguments[-1]))
