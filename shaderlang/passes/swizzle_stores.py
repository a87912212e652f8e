"""Store to a swizzle one component at a time.

WGSL assigns only to whole vectors and single components, and so does a vector that a buffer holds as scalars.

    v.zx = F();  ->  let value = F(); v.z = value.x; v.x = value.y;

Runs after `sequence`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Constant, Place, Statement, Step, Value
from shaderlang.passes.building import assign, components, declare, local
from shaderlang.passes.module import Module, Pass
from shaderlang.records import changed


def split_swizzle_stores(module: Module) -> None:
    _Splitter(module).run()


def by_components(node: tree.Assign) -> list[Statement]:
    """An assignment to several components, as assignments to each."""
    statements: list[Statement] = []

    def kept(step: Step, name: str) -> Step:
        if not isinstance(step, Value) or isinstance(step, Constant):
            return step
        if isinstance(step, Place) and not step.path and step.root is not node.place.root:
            return step
        statements.append(declare(temporary := local(name, step.type), step))
        return temporary

    place = changed(node.place, path=tuple([kept(step, "index") for step in node.place.path]))
    value = kept(node.value, "value")
    assert isinstance(value, Value)
    return statements + [assign(components(place, [i]), components(value, [i])) for i in range(place.type.size)]


class _Splitter(Pass):
    def value(self, node: Value) -> Value:
        return node

    def assign(self, node: tree.Assign) -> Body:
        return by_components(node) if len(node.place.swizzle or ()) > 1 else [node]
