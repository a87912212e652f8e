"""Put a fence after each write to an image that the invocation may go on to read.

Without one, Metal does not promise that an invocation sees its own write.

    canvas.Write(p, c); x = canvas.Read(p);  ->  canvas.Write(p, c); canvas.Fence(); x = canvas.Read(p);

Runs after `hoist_side_effects`, which makes a write a statement and the index into an array of images repeatable.
"""

from __future__ import annotations

from collections.abc import Iterable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, evaluate
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Apply, Body, Function, Signature, Variable
from shaderlang.ir.types import VOID
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module, StatementRewriter

FENCE = Operation("image.Fence", Family.IMAGE, " -> ()", purity=Purity.EFFECT)


def fence_images(module: Module) -> None:
    if {ops.READ, ops.WRITE} <= module.operations():
        _Fencer(module, _Hazards(module.reached()).found).run()


class _Hazards(Traverser):
    """Finds the writes that a read of their image may follow. Branches count as if they ran one after the other."""

    def __init__(self, functions: Iterable[Function]) -> None:
        """The functions come callees first."""
        self.found: set[Apply] = set()
        self._accesses: dict[Signature, tuple[set[Variable], set[Apply]]] = {}
        for function in functions:
            self._read: set[Variable] = set()
            self._writes: set[Apply] = set()
            self.body(function.body)
            self._accesses[function.signature] = self._read, self._writes

    def _follow_with(self, read: set[Variable], writes: set[Apply]) -> None:
        self.found.update([write for write in self._writes if write.receiver.root in read])
        self._read |= read
        self._writes |= writes

    def visit_apply(self, node: Apply) -> None:
        super().visit_apply(node)
        if node.operation is ops.READ:
            self._follow_with({node.receiver.root}, set())
        elif node.operation is ops.WRITE:
            self._writes.add(node)

    def visit_call(self, node: tree.Call) -> None:
        super().visit_call(node)
        self._follow_with(*self._accesses[node.callee])

    def visit_loop(self, node: tree.Loop) -> None:
        before = self._read, self._writes
        self._read, self._writes = set(), set()
        super().visit_loop(node)
        inside = self._read, self._writes
        self._follow_with(*inside)  # The next pass.
        self._read, self._writes = before
        self._follow_with(*inside)


class _Fencer(StatementRewriter):
    def __init__(self, module: Module, writes: set[Apply]) -> None:
        super().__init__(module)
        self._writes = writes

    def concerns(self, function: Function) -> bool:
        return ops.WRITE in function.summary.operations

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        write = node.value
        if isinstance(write, Apply) and write in self._writes:
            return [node, evaluate(apply(FENCE, write.receiver, type=VOID))]
        return [node]
