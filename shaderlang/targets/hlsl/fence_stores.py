"""Put a fence between a store and a later atomic operation on the same variable.

At shader model 5.0, FXC never ends if it tries to merge two stores across an atomic operation on the word beside them.

    s.a = 1; s.n.Add(1); s.b = 2;  ->  s.a = 1; fence(); s.n.Add(1); s.b = 2;

A barrier serves as well, so clearing a histogram costs nothing. Runs after `pass_results_out`.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Body, Signature, Variable
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module, StatementRewriter
from shaderlang.targets.hlsl.compilers import DEVICE_FENCE, fence

_SPACE_ORDERED_BY = {ops.WORKGROUP_BARRIER: "workgroup", ops.STORAGE_BARRIER: "storage", DEVICE_FENCE: "storage"}


def fence_atomics(module: Module) -> None:
    if any(function.summary.uses(Family.ATOMIC) for function in module.reached()):
        flow = _Flow(module)
        for start in module.starts():
            flow.after(start, frozenset())
        _Fencer(module, flow.exposed).run()


class _Flow(Traverser):
    """Follows the variables that may have been stored to since their last fence, through every call."""

    def __init__(self, module: Module) -> None:
        self._module = module
        #: The atomic operations that such a store reaches.
        self.exposed: set[Apply] = set()
        self._stored = frozenset[Variable]()
        #: What was stored at the jumps of this function so far, wherever they lead.
        self._at_jumps = frozenset[Variable]()
        self._results: dict[tuple[Signature, frozenset[Variable]], frozenset[Variable]] = {}

    def after(self, callee: Signature, stored: frozenset[Variable]) -> frozenset[Variable]:
        if (callee, stored) not in self._results:
            outer, self._at_jumps, self._stored = self._at_jumps, frozenset(), stored
            self.body(self._module.functions[callee].body)
            self._results[callee, stored], self._at_jumps = self._stored | self._at_jumps, outer
        return self._results[callee, stored]

    def visit_call(self, node: tree.Call) -> None:
        super().visit_call(node)
        self._stored = self.after(node.callee, self._stored)
        for place in node.written_arguments():
            self._store(place.root)

    def _store(self, variable: Variable) -> None:
        if variable.space in ("storage", "workgroup"):
            self._stored |= {variable}

    def visit_assign(self, node: tree.Assign) -> None:
        super().visit_assign(node)
        self._store(node.place.root)

    def visit_apply(self, node: Apply) -> None:
        super().visit_apply(node)
        if node.operation.name == ops.ATOMIC_STORE.name:
            self._store(node.receiver.root)
        elif node.operation.family is Family.ATOMIC and node.receiver.root in self._stored:
            self.exposed.add(node)
            self._order(node.receiver.root.space)
        elif node.operation in _SPACE_ORDERED_BY:
            self._order(_SPACE_ORDERED_BY[node.operation])

    def _order(self, space: str) -> None:
        self._stored = frozenset([each for each in self._stored if each.space != space])

    def _either(self, bodies: Sequence[Body]) -> None:
        before, after = self._stored, frozenset[Variable]()
        for body in bodies:
            self._stored = before
            self.body(body)
            after |= self._stored
        self._stored = after | self._at_jumps

    def visit_if(self, node: tree.If) -> None:
        for condition, _ in node.arms:
            self.value(condition)
        self._either([*[body for _, body in node.arms], node.otherwise])

    def visit_switch(self, node: tree.Switch) -> None:
        self.value(node.selector)
        self._either([*[body for _, body in node.cases], node.default])

    def visit_loop(self, node: tree.Loop) -> None:
        before = None
        while before != self._stored:
            before = self._stored
            super().visit_loop(node)
            self._stored |= before | self._at_jumps

    def visit_jump(self, node: tree.Jump) -> None:
        self._at_jumps |= self._stored

    def visit_return(self, node: tree.Return) -> None:
        super().visit_return(node)
        self._at_jumps |= self._stored


class _Fencer(StatementRewriter):
    def __init__(self, module: Module, exposed: set[Apply]) -> None:
        super().__init__(module)
        self._exposed = exposed

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(node.value, Apply) and node.value in self._exposed:
            return [fence(node.value.receiver.root.space), node]
        return [node]
