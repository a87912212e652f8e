"""Give each `launch_meshes` its task's payload, and end every way through a task with one.

    fn Cull(batch) { if (any) launch_meshes(n); }
    ->  fn Cull(batch) { if (any) launch_with(n, batch); launch_with(uvec3(0), batch); }

A function that launches is copied for each task. Runs before `lower_stage_io`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.build import evaluate, filled
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import TASK
from shaderlang.ir.tree import Apply, Body, Function, Signature, Value
from shaderlang.ir.types import U32, VOID, vector
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.source import Span

_GROUPS = vector(U32, 3)


def complete_launches(module: Module) -> None:
    for stage in module.stages:
        if stage.entry.stage is TASK:
            _Launcher(module, stage).run()


class _Launcher(Rewriter):
    def __init__(self, module: Module, stage: LoweredStage) -> None:
        self._module = module
        self._stage = stage
        self._payload = stage.signature.task_payload
        self._copies: dict[Signature, Signature] = {}
        self._is_entry = False

    def run(self) -> None:
        *helpers, start = self._module.functions_of(self._stage)
        for function in helpers:
            summary = function.summary
            if ops.LAUNCH_MESHES in summary.operations or not self._copies.keys().isdisjoint(summary.callees):
                copy = Function(function.signature.replace(), self.body(function.body))
                self._copies[function.signature] = self._module.add(copy)
        self._is_entry = True
        body = self.body(start.body)
        self._module.add(
            Function(start.signature, [*body, self._none(start.signature.span)] if can_complete(body) else body)
        )
        self._module.find_helpers(self._stage)
        self._stage.privates += [self._payload] if self._payload else []

    def _none(self, span: Span) -> tree.Evaluate:
        return evaluate(self._launch(filled(_GROUPS, 0), span))

    def _launch(self, groups: Value, span: Span) -> Apply:
        if self._payload is None:
            return Apply(VOID, ops.LAUNCH_MESHES, [groups], span)
        row = ops.LAUNCH_MESHES.overload("groups, payload", [_GROUPS, self._payload.type, VOID])
        return Apply(VOID, row, [groups, tree.whole(self._payload)], span)

    def visit_apply(self, node: Apply) -> Value:
        value = super().visit_apply(node)
        return self._launch(value.operands()[0], node.span) if node.operation is ops.LAUNCH_MESHES else value

    def visit_call(self, node: tree.Call) -> Value:
        return super().visit_call(
            tree.Call(node.type, self._copies.get(node.callee, node.callee), node.arguments, node.span)
        )

    def visit_return(self, node: tree.Return) -> Body:
        return [self._none(node.span), node] if self._is_entry else super().visit_return(node)
