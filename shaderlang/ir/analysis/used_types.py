"""The types that some functions use, down to the scalars in their structs and arrays."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import tree
from shaderlang.ir.tree import Function, Statement, Value
from shaderlang.ir.types import Array, Atomic, Struct, Type
from shaderlang.ir.visitor import Traverser
from shaderlang.source import Span


def used_types(functions: Sequence[Function]) -> dict[Type, Span]:
    """Each type with the place of its first use: a variable outside the functions, a field, or a statement."""
    return _Finder(functions).found


class _Finder(Traverser):
    def __init__(self, functions: Sequence[Function]) -> None:
        self.found: dict[Type, Span] = {}
        for variable in [each for function in functions for each in function.summary.globals]:
            self._note(variable.type, variable.span)
        for function in functions:
            for parameter in function.signature.parameters:
                self._note(parameter.type, parameter.span)
            self._span = function.signature.span
            self._note(function.signature.result, self._span)
            self.body(function.body)

    def _note(self, type: Type, span: Span) -> None:
        if type in self.found:
            return
        self.found[type] = span
        if isinstance(type, (Array, Atomic)):
            self._note(type.element, span)
        elif isinstance(type, Struct):
            for field in type.fields:
                self._note(field.type, field.span)

    def statement(self, node: Statement) -> None:
        self._span = node.variable.span if isinstance(node, tree.Declare) else node.span
        super().statement(node)

    def value(self, node: Value) -> None:
        self._note(node.type, self._span)
        super().value(node)
