"""The two ways in which a late pass replaces the operations that a target has in another form."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Body, Function, Place, Value
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter, StatementRewriter

#: Gives the node itself to leave it alone.
Replacement: TypeAlias = Callable[[Apply], Value]
#: Is given the variable that takes the result, if any does, and declares it.
Expansion: TypeAlias = Callable[[Apply, Place | None], Body]


def replace_operations(module: Module, replacements: Mapping[Operation, Replacement]) -> None:
    """Put another value in the place of each use of these operations."""
    _Replacer(module, replacements).run()


def respell_operations(module: Module, replacements: Mapping[Operation, Replacement]) -> None:
    """The same, by functions that look only at their node and are the same for every output."""
    if not module.operations().isdisjoint(replacements):
        _Replacer(module, replacements).run_keeping(*replacements.items())


def expand_operations(module: Module, expansions: Mapping[Operation, Expansion]) -> None:
    """Put statements in the place of each use of these operations, which `hoist_side_effects` has made stand alone."""
    if not module.operations().isdisjoint(expansions):
        _Expander(module, expansions).run_keeping(*expansions.items())


class _Replacer(ModuleRewriter):
    def __init__(self, module: Module, replacements: Mapping[Operation, Replacement]) -> None:
        super().__init__(module)
        self._replacements = replacements

    def concerns(self, function: Function) -> bool:
        replacements = self._replacements
        if replacements.keys().isdisjoint(function.summary.operations):
            return False
        nodes = [each for each in inventory(function).applications if each.operation in replacements]
        return any(replacements[each.operation](each) is not each for each in nodes)

    def visit_apply(self, node: Apply) -> Value:
        node = node.with_arguments([self.value(argument) for argument in node.arguments])
        replace = self._replacements.get(node.operation)
        return replace(node) if replace else node


class _Expander(StatementRewriter):
    def __init__(self, module: Module, expansions: Mapping[Operation, Expansion]) -> None:
        super().__init__(module)
        self._expansions = expansions

    def concerns(self, function: Function) -> bool:
        return not self._expansions.keys().isdisjoint(function.summary.operations)

    def visit_declare(self, node: tree.Declare) -> Body:
        return self._expanded(node, tree.whole(node.variable))

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        return self._expanded(node, None)

    def _expanded(self, node: tree.Declare | tree.Evaluate, result: Place | None) -> Body:
        value = node.value
        if isinstance(value, Apply) and value.operation in self._expansions:
            return self._expansions[value.operation](value, result)
        return [node]
