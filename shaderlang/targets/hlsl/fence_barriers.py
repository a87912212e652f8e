"""Put a fence before each workgroup barrier.

FXC sometimes drops a barrier in a branch, and the stores before it too; it then refuses the reads as uninitialised.
With the fence it keeps them, and makes one instruction of the two.

    workgroup_barrier();  ->  fence(); workgroup_barrier();

Runs after `prove_uniformity` and `clear_shared`, which add barriers.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.tree import Apply, Body, Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import fence


def fence_barriers(module: Module) -> None:
    _Fencer(module).run_keeping()


class _Fencer(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return ops.WORKGROUP_BARRIER in function.summary.operations

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        is_barrier = isinstance(node.value, Apply) and node.value.operation is ops.WORKGROUP_BARRIER
        return [fence("workgroup"), node] if is_barrier else [node]
