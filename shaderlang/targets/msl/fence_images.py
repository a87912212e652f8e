"""Put a fence after each write to an image that the invocation may go on to read.

Without one, Metal does not promise that an invocation sees its own write. Atomic methods both read and write, and see
each other.

    canvas.Write(p, c); x = canvas.Read(p);  ->  canvas.Write(p, c); canvas.Fence(); x = canvas.Read(p);

Runs after `hoist_side_effects`, which makes a write a statement and the index into an array of images repeatable.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, evaluate
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Apply, Body, Function, Signature, Variable
from shaderlang.ir.types import VOID
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter

FENCE = Operation("image.Fence", Family.IMAGE, " -> ()", purity=Purity.EFFECT)


def fence_images(module: Module) -> None:
    applied = module.operations()
    accesses = [ops.READ in applied, ops.WRITE in applied, not applied.isdisjoint(ops.IMAGE_ATOMICS)]
    if sum(accesses) > 1:
        _Fencer(module, _Hazards(module.reached()).found).run()


#: An image, and whether it is accessed otherwise than atomically.
_Access: TypeAlias = tuple[Variable, bool]
#: The writes that are not yet known to need a fence.
_Writes: TypeAlias = dict[_Access, set[Apply]]


class _Hazards(Traverser):
    """Finds the writes that a read of their image may follow. Branches count as if they ran one after the other."""

    def __init__(self, functions: Iterable[Function]) -> None:
        """The functions come callees first."""
        self.found: set[Apply] = set()
        self._accesses: dict[Signature, tuple[set[_Access], _Writes]] = {}
        for function in functions:
            self._read: set[_Access] = set()
            self._writes: _Writes = {}
            self.body(function.body)
            self._accesses[function.signature] = self._read, self._writes

    def _follow_with(self, read: set[_Access], writes: _Writes) -> None:
        for image, is_plain in read:
            self.found.update(self._writes.pop((image, True), ()))
            if is_plain:
                self.found.update(self._writes.pop((image, False), ()))
        self._read |= read
        for access, nodes in writes.items():
            self._writes.setdefault(access, set()).update(nodes)

    def visit_apply(self, node: Apply) -> None:
        super().visit_apply(node)
        if node.operation is ops.READ or node.operation in ops.IMAGE_ATOMICS:
            self._follow_with({(node.receiver.root, node.operation is ops.READ)}, {})
        if node.operation.writes_image:
            self._follow_with(set(), {(node.receiver.root, node.operation is ops.WRITE): {node}})

    def visit_call(self, node: tree.Call) -> None:
        super().visit_call(node)
        self._follow_with(*self._accesses[node.callee])

    def visit_loop(self, node: tree.Loop) -> None:
        before = self._read, self._writes
        self._read, self._writes = set(), {}
        super().visit_loop(node)
        inside = self._read, self._writes
        self._follow_with(self._read, {})  # The next pass.
        self._read, self._writes = before
        self._follow_with(*inside)


class _Fencer(StatementRewriter):
    def __init__(self, module: Module, writes: set[Apply]) -> None:
        super().__init__(module)
        self._writes = writes

    def concerns(self, function: Function) -> bool:
        return any(each.writes_image for each in function.summary.operations)

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        return self._fenced(node)

    def visit_declare(self, node: tree.Declare) -> Body:
        return self._fenced(node)

    def _fenced(self, node: tree.Evaluate | tree.Declare) -> Body:
        write = node.value
        if isinstance(write, Apply) and write in self._writes:
            return [node, evaluate(apply(FENCE, write.receiver, type=VOID))]
        return [node]
