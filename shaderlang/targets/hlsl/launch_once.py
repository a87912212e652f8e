"""End each task with its only launch.

Direct3D's `DispatchMesh` returns, may stand once in a shader, and must be on every way through it.

    fn Cull() { if (any) launch_meshes(n); Rest(); }
    ->  fn Cull_body() { if (any) { request_launch(n); return; } Rest(); }
        fn Cull() { Cull_body(); launch_meshes(mesh_groups, payload); }

A function that launches has no result: `meshes.py` refuses that. Runs after `declare_payloads` and `gather_io`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.build import NOWHERE, assign, evaluate, local, overloaded, returning, when
from shaderlang.ir.stages import TASK
from shaderlang.ir.tree import Apply, Body, Function, Signature, Statement, Value, Variable, whole
from shaderlang.ir.types import BOOL, U32, VOID, vector
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.rewriters import ModuleRewriter

_GROUPS = vector(U32, 3)


def launch_once(module: Module) -> None:
    launcher = _Launcher(module)
    for stage in module.stages:
        if stage.entry.stage is TASK:
            launcher.end(stage)
            module.find_helpers(stage)


def _groups_of(node: Statement) -> Value | None:
    """The argument, if the statement is a launch."""
    value = node.value if isinstance(node, tree.Evaluate) else None
    return value.arguments[0] if isinstance(value, Apply) and value.operation is ops.LAUNCH_MESHES else None


class _Launcher(ModuleRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._groups = whole(Variable("mesh_groups", _GROUPS, NOWHERE, "private", initial=_GROUPS.zero))
        self._has_launched = whole(Variable("has_launched", BOOL, NOWHERE, "private", initial=False))
        groups = local("groups", _GROUPS)
        body = [assign(self._groups, groups), assign(self._has_launched, tree.TRUE)]
        self._request = module.define("request_launch", [groups.root], VOID, body)
        self._launching = {self._request}

    def _launches(self, body: Body) -> bool:
        summary = Function(self._request, body).summary
        return ops.LAUNCH_MESHES in summary.operations or not self._launching.isdisjoint(summary.callees)

    def end(self, stage: LoweredStage) -> None:
        *helpers, start = self.module.functions_of(stage)
        for each in helpers:
            if each.signature not in self._launching and self._launches(each.body):
                self._launching.add(self.module.add(Function(each.signature, self.body(each.body))))
        signature, before = start.signature, start.body[:-1]
        groups = _groups_of(start.body[-1]) if start.body else None
        if groups is None or self._launches(before) or "return" in exits_of(before):
            inner = Signature(f"{signature.name}_body", signature.parameters, VOID, signature.span)
            self.module.add(Function(inner, self.body(start.body)))
            before, groups = [evaluate(self.module.call(inner, *map(whole, signature.parameters)))], self._groups
        (payload,) = stage.privates
        launch = overloaded(ops.LAUNCH_MESHES, (), {"groups": groups, "payload": whole(payload)}, VOID)
        self.module.add(Function(signature, [*before, evaluate(launch)]))

    def body(self, statements: Body) -> list[Statement]:
        last = next((at for at, each in enumerate(statements) if _groups_of(each)), len(statements))
        return super().body(statements[: last + 1])

    def visit_apply(self, node: Apply) -> Value:
        value = super().visit_apply(node)
        return self.module.call(self._request, *value.operands()) if node.operation is ops.LAUNCH_MESHES else value

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        statements = super().visit_evaluate(node)
        if _groups_of(node):
            return [*statements, returning(None)]
        return [*statements, when(self._has_launched, [returning(None)])] if self._launches([node]) else statements
