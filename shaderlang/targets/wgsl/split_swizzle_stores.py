"""Store to a swizzle one component at a time.

WGSL assigns only to whole vectors and single components, and so does a vector that a buffer holds as scalars.

    v.zx = F();  ->  let value = F(); v.z = value.x; v.x = value.y;

Runs after `hoist_side_effects`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import by_components
from shaderlang.ir.tree import Body, Function
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter


def split_swizzle_stores(module: Module) -> None:
    _Splitter(module).run_keeping()


def _stores_swizzle(node: tree.Assign) -> bool:
    return len(node.place.swizzle or ()) > 1


class _Splitter(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return any(map(_stores_swizzle, inventory(function).assignments))

    def visit_assign(self, node: tree.Assign) -> Body:
        return by_components(node) if _stores_swizzle(node) else [node]
