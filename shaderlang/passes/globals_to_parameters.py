"""Pass variables that stand outside functions to the functions that use them.

In Metal, resources and builtins are parameters of the entry point, and nothing writable is global. In HLSL a stream is.

    fn Tint() -> vec4 { return material.tint; }  ->  fn Tint(material) -> vec4 { return material.tint; }

The variable itself becomes the parameter, and keeps its address space. An entry point takes them all. Runs after every
pass that adds a function, or a use of such a variable.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shaderlang.ir import tree
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Function, Signature, Value, Variable
from shaderlang.passes.module import Module


def globals_to_parameters(module: Module, is_passed: Callable[[Variable], bool]) -> None:
    if not any(map(is_passed, module.globals())):
        return
    used = module.globals_by_function()
    signatures: dict[Signature, Signature] = {}
    for function in module.reached():
        old = function.signature
        if added := [variable for variable in used[old] if is_passed(variable)]:
            parameters = tuple(dict.fromkeys([*old.parameters, *added]))
            signatures[old] = module.kept.get(_Calls, (old, parameters), partial(old.replace, parameters=parameters))
            key = function, signatures[old], *map(signatures.get, function.summary.callees)
            module.add(module.kept.get(globals_to_parameters, key, partial(_Calls(signatures).function, function)))
    for stage in module.stages:
        stage.signature = signatures.get(stage.signature, stage.signature)


class _Calls(Rewriter):
    def __init__(self, signatures: dict[Signature, Signature]) -> None:
        self._signatures = signatures

    def function(self, function: Function) -> Function:
        return Function(self._signatures[function.signature], self.body(function.body))

    def visit_call(self, node: tree.Call) -> Value:
        callee = self._signatures.get(node.callee, node.callee)
        added = [tree.whole(variable) for variable in callee.parameters[len(node.arguments) :]]
        return tree.Call(node.type, callee, [*map(self.value, node.arguments), *added], node.span)
