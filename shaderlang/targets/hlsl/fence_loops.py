"""Start each turn of a loop with a fence, if the loop stores to a `shared` variable, waits, and holds another loop.

When FXC finds the inner loop useless and drops it, it forgets the outer one's stores: every turn then reads what was
stored before the first.

    loop { a[i] *= 2; barrier(); loop {...} }  ->  loop { fence(); a[i] *= 2; barrier(); loop {...} }

Runs after `limit_unrolling`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Function
from shaderlang.passes.module import Module, StatementRewriter
from shaderlang.targets.hlsl.compilers import fence
from shaderlang.targets.hlsl.inlining import summaries_within


def fence_loops(module: Module) -> None:
    if ops.WORKGROUP_BARRIER in module.operations():
        _Fencer(module).run()


class _Fencer(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return bool(function.summary.written_in)

    def visit_loop(self, node: tree.Loop) -> Body:
        inside = summaries_within(node.body, self.current, self.module)
        is_at_risk = (
            any(each.written_in for each in inside)
            and any(ops.WORKGROUP_BARRIER in each.operations for each in inside)
            and any(variable.space == "workgroup" for each in inside for variable in each.written)
        )
        body = self.body(node.body)
        return [node.with_body([fence("workgroup"), *body] if is_at_risk else body)]
