"""Whether evaluating a value can change anything."""

from shaderlang.ir import tree
from shaderlang.ir.intrinsics import OPERATIONS
from shaderlang.ir.visitor import Traverser


def may_have_effects(value: tree.Value) -> bool:
    """True for any call, since a callee's body is not at hand."""
    finder = _Finder()
    finder.value(value)
    return finder.found


class _Finder(Traverser):
    found = False

    def operation(self, node: tree.Operation) -> None:
        self.found |= OPERATIONS[node.name].purity == "effect"
        super().operation(node)

    def call(self, node: tree.Call) -> None:
        self.found = True
