"""Turn each loop that cannot repeat into a branch.

FXC unrolls such a loop unasked, and loses a `return` from it if another loop is around it.

    while (c) { if (a) break; return; }  ->  if (c) { let skips = false; if (a) skips = true; if (!skips) return; }

Runs after `simplify_switches`, which makes such loops, and before `recover_for_loops`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.build import when
from shaderlang.ir.tree import Body, Function, Statement
from shaderlang.passes.flag_jumps import without_jumps
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter


def straighten_loops(module: Module) -> None:
    _Straightener(module).run_keeping()


class _Straightener(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return bool(function.summary.written_in)

    def visit_loop(self, node: tree.Loop) -> Body:
        body = self.body(node.body)
        if not exits_of(body).isdisjoint(["next", "continue"]):
            return [node.with_body(body)]
        once = without_jumps("break", _Reachable(self.module).body(body))
        return [when(node.condition, once) if node.condition else tree.Block(node.span, once)]


class _Reachable(StatementRewriter):
    """Drops what follows a jump, where another `break` or `continue` would be left without its loop."""

    def body(self, statements: Body) -> list[Statement]:
        end = next((at + 1 for at, each in enumerate(statements) if "next" not in exits_of([each])), None)
        return super().body(statements[:end])
