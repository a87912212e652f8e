"""Split each combined sampler into an image and a sampler.

HLSL, Metal and WGSL bind the two apart.

    albedo.Sample(uv)  ->  albedo.Sample(albedo_sampler, uv)

Leaves no combined sampler. Runs after `hoist_side_effects`, which makes the indices into arrays of them repeatable.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from shaderlang.ir.images import handle_in, with_image_kind
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Function, Value, Variable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def split_samplers(module: Module, samplers: Mapping[Variable, Variable]) -> None:
    """`samplers` has the variable for the sampler in each combined one."""
    _Splitter(module, samplers).run_keeping()


class _Splitter(ModuleRewriter):
    def __init__(self, module: Module, samplers: Mapping[Variable, Variable]) -> None:
        super().__init__(module)
        self._samplers = samplers

    def concerns(self, function: Function) -> bool:
        return not self._samplers.keys().isdisjoint(function.summary.globals)

    def context(self, function: Function) -> Hashable:
        return tuple(map(self._samplers.get, function.summary.globals))

    def visit_apply(self, node: Apply) -> Value:
        node = node.with_arguments([self.value(argument) for argument in node.arguments])
        if node.operation.family is not Family.IMAGE or node.receiver.root not in self._samplers:
            return node
        image = node.receiver
        alone = self.helper(image.root, lambda: image.root.stand_in(with_image_kind(image.root.type, "sampled")))
        handles = [handle_in(image, alone)]
        if node.operation.takes_sampler:
            handles.append(handle_in(image, self._samplers[image.root]))
        return node.with_arguments([*handles, *node.arguments[1:]])
