"""Forbid the unrolling of every loop that FXC could not unroll.

Left to itself it tries, above all where the loop samples an image, and then refuses the shader.

    while (depth < Height(uv)) {...}  ->  [unroll(never)] while (depth < Height(uv)) {...}

Runs after `recover_for_loops`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.analysis.loops import counter_values
from shaderlang.ir.tree import Body, Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter

#: FXC gives up on a loop at this many passes.
_MOST_PASSES = 1024


def limit_unrolling(module: Module) -> None:
    _Limiter(module).run_keeping()


class _Limiter(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return bool(function.summary.written_in)

    def visit_loop(self, node: tree.Loop) -> Body:
        values = counter_values(node, self.current)
        unroll = node.unroll if values is not None and len(values) < _MOST_PASSES else "never"
        return [
            tree.Loop(node.span, node.condition, self.body(node.body), node.step, unroll, node.start, node.is_retry)
        ]
