"""Put a fence between a load from a writable buffer and the next store to one.

At shader model 5.0, FXC moves a load down to the first use of its value, past any store to the same bytes.

    let old = a[i]; a[i] = x; b = old;  ->  let old = a[i]; fence(); a[i] = x; b = old;

Only FXC sees the fence. Runs after `decompose_access` and `pass_results_out`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.build import evaluate
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Body, Call, Function, Place, Statement, Value, Variable
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import fence


def fence_loads(module: Module) -> None:
    if any(map(_is_writable_buffer, module.globals())):
        _Fencer(module).run()


def _is_writable_buffer(variable: Variable) -> bool:
    return variable.space == "storage" and variable.is_writable_resource


class _Loads(Traverser):
    """Finds whether a piece of code loads from a writable buffer, itself or in the functions that it calls."""

    def __init__(self, loading: set[tree.Signature]) -> None:
        self._loading = loading
        self.found = False

    def visit_place(self, node: Place) -> None:
        self.found |= node.is_at_offset and node.type.is_plain and _is_writable_buffer(node.root)
        super().visit_place(node)

    def visit_call(self, node: Call) -> None:
        self.found |= node.callee in self._loading
        super().visit_call(node)

    def visit_assign(self, node: tree.Assign) -> None:
        for value in [*node.place.operands(), node.value]:
            self.value(value)


class _Fencer(StatementRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._starts = set(module.starts())
        self._loading: set[tree.Signature] = set()
        for function in module.reached():
            if self._loads(function.body):
                self._loading.add(function.signature)
        #: Whether a value that was loaded since the last fence may still be in use.
        self._is_pending = False

    def _loads(self, body: Body) -> bool:
        loads = _Loads(self._loading)
        loads.body(body)
        return loads.found

    def concerns(self, function: Function) -> bool:
        return bool(self._loading) and any(map(_is_writable_buffer, function.summary.written))

    def function(self, function: Function) -> Body:
        self._is_pending = function.signature not in self._starts
        return super().function(function)

    def _store(self, node: Statement, operands: list[Value]) -> Body:
        """A store uses up what it loads itself, but a function that it calls may keep a value."""
        was_pending = self._is_pending
        self._is_pending = any(map(may_have_effects, operands)) and self._loads([node])
        return [fence("storage"), node] if was_pending else [node]

    def _plain(self, node: Statement) -> Body:
        self._is_pending = self._is_pending or self._loads([node])
        return [node]

    def visit_assign(self, node: tree.Assign) -> Body:
        return self._store(node, [node.place, node.value]) if node.place.is_at_offset else self._plain(node)

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        value = node.value
        if isinstance(value, Apply) and value.operation.family is Family.ATOMIC and value.receiver.is_at_offset:
            return self._store(node, list(value.arguments))
        return self._plain(node)

    def visit_declare(self, node: tree.Declare) -> Body:
        return self._plain(node)

    def _branch(self, body: Body, head: Body) -> Body:
        """Rewrite code that may not run, or may run again. `head` is all that can load before it, besides."""
        before = self._is_pending = self._is_pending or self._loads(head)
        result = self.body(body)
        self._is_pending |= before
        return result

    def visit_if(self, node: tree.If) -> Body:
        arms = [(each, self._branch(body, _with_calls(each))) for each, body in node.arms]
        return [tree.If(node.span, arms, self._branch(node.otherwise, ()))]

    def visit_switch(self, node: tree.Switch) -> Body:
        self._plain(node)
        cases = [(labels, self._branch(body, ())) for labels, body in node.cases]
        return [tree.Switch(node.span, node.selector, cases, self._branch(node.default, ()))]

    def visit_loop(self, node: tree.Loop) -> Body:
        return [node.with_body(self._branch(node.body, [node]))]


def _with_calls(condition: Value) -> Body:
    """A branch uses up what its condition loads, unless a call keeps it."""
    return [evaluate(condition)] if may_have_effects(condition) else []
