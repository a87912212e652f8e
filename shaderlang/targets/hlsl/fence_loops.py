"""Start each turn of a loop with a fence, if the loop stores to a `shared` variable, waits, and holds another loop.

When FXC finds the inner loop useless and drops it, it forgets the outer one's stores: every turn then reads what was
stored before the first.

    loop { a[i] *= 2; barrier(); loop {...} }  ->  loop { fence(); a[i] *= 2; barrier(); loop {...} }

Runs after `limit_unrolling`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.summary import Summary
from shaderlang.ir.tree import Body, Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import fence
from shaderlang.targets.hlsl.inlining import Inlined


def fence_loops(module: Module) -> None:
    if ops.WORKGROUP_BARRIER in module.operations():
        _Fencer(module).run()


def _loops(summary: Summary) -> bool:
    return bool(summary.written_in)


def _waits(summary: Summary) -> bool:
    return ops.WORKGROUP_BARRIER in summary.operations


def _stores_shared(summary: Summary) -> bool:
    return any(variable.space == "workgroup" for variable in summary.written)


class _Fencer(StatementRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._conditions = [Inlined(module, each) for each in (_loops, _waits, _stores_shared)]

    def concerns(self, function: Function) -> bool:
        return bool(function.summary.written_in)

    def visit_loop(self, node: tree.Loop) -> Body:
        inside = Function(self.current.signature, node.body).summary
        is_at_risk = all(each.holds_in(inside) for each in self._conditions)
        body = self.body(node.body)
        return [node.with_body([fence("workgroup"), *body] if is_at_risk else body)]
