"""The types that some functions use, down to the scalars in their structs and arrays."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from shaderlang.ir import tree
from shaderlang.ir.tree import Function, Statement, Value
from shaderlang.ir.types import Array, Atomic, Struct, Type
from shaderlang.ir.visitor import Traverser
from shaderlang.source import Span


def used_types(functions: Sequence[Function]) -> dict[Type, Span]:
    """Each type with the place of its first use: a variable outside the functions, a field, or a statement."""
    finder = _Finder()
    for variable in {each: None for function in functions for each in function.summary.globals}:
        finder.note(variable.type, variable.span)
    for function in functions:
        for type, span in _types_in(function).items():
            finder.found.setdefault(type, span)
    return finder.found


@lru_cache(maxsize=1024)
def _types_in(function: Function) -> dict[Type, Span]:
    """Variants share most functions, and so each is searched once."""
    finder, signature = _Finder(), function.signature
    for parameter in signature.parameters:
        finder.note(parameter.type, parameter.span)
    finder.note(signature.result, signature.span)
    finder.body(function.body)
    return finder.found


class _Finder(Traverser):
    _span: Span

    def __init__(self) -> None:
        self.found: dict[Type, Span] = {}

    def note(self, type: Type, span: Span) -> None:
        if type in self.found:
            return
        self.found[type] = span
        if isinstance(type, (Array, Atomic)):
            self.note(type.element, span)
        elif isinstance(type, Struct):
            for field in type.fields:
                self.note(field.type, field.span)

    def statement(self, node: Statement) -> None:
        self._span = node.variable.span if isinstance(node, tree.Declare) else node.span
        super().statement(node)

    def value(self, node: Value) -> None:
        if node.type not in self.found:
            self.note(node.type, self._span)
        node.accept(self)
