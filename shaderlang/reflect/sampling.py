"""Which images an entry point reads through a sampler, which WebGPU's layouts must say."""

from __future__ import annotations

from collections.abc import Iterable

from shaderlang.ir.images import ImageOperands
from shaderlang.ir.tree import Apply, Function, Variable
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint


class Sampling(Traverser):
    def __init__(self) -> None:
        self._found: dict[Function, set[Variable]] = {}
        self._by_entry: dict[EntryPoint, set[Variable]] = {}
        self._current: set[Variable] = set()

    def marked(self, entry_points: Iterable[EntryPoint]) -> set[Variable]:
        """The images that are filtered, and the separate samplers that must not filter."""
        return set().union(*[self._of_entry(entry) for entry in entry_points])

    def _of_entry(self, entry: EntryPoint) -> set[Variable]:
        if entry not in self._by_entry:
            self._by_entry[entry] = set().union(*[self._of_function(function) for function in entry.functions])
        return self._by_entry[entry]

    def _of_function(self, function: Function) -> set[Variable]:
        if function not in self._found:
            self._current = self._found[function] = set()
            if any(operation.takes_sampler for operation in function.summary.operations):
                self.body(function.body)
        return self._found[function]

    def visit_apply(self, node: Apply) -> None:
        if node.operation.takes_sampler:
            operands = ImageOperands(node)
            is_float, compares = operands.type.component.is_float, "reference" in operands.arguments
            if is_float:
                self._current.add(operands.image.root)
            if operands.sampler and not compares and (operands.type.is_depth or not is_float):
                self._current.add(operands.sampler.root)
        super().visit_apply(node)
