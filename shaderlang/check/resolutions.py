"""What a name or an expression can stand for, besides a value or a type."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Value, Variable
from shaderlang.ir.types import Type
from shaderlang.modules.index import Item, Namespace
from shaderlang.syntax import ast


class ConstArgument(NamedTuple):
    """The value of a `const N` parameter. Unlike a `Constant`, it equals its like."""

    type: Type
    data: Hashable


GenericArgument = Type | ConstArgument
#: The generic parameters in scope, `Self` among them, with their arguments.
Bindings = tuple[tuple[str, GenericArgument], ...]


class Template:
    """A predeclared name that takes arguments in brackets, such as `vec3`, `array` or `bitcast`."""

    def __init__(self, name: str, family: str, details: tuple[Any, ...] = (), arguments: tuple[Type, ...] = ()) -> None:
        self.name = name
        self.family = family
        #: What the name fixes: a size, or a kind and shape.
        self.details = details
        self.arguments = arguments


class Callee:
    """A function, with as many of its generic arguments as are known."""

    def __init__(self, item: Item, bindings: Bindings = ()) -> None:
        self.item = item
        self.bindings = bindings


#: An `Item` is a generic struct, an interface, a named external block or a pipeline.
Resolution = Value | Variable | Type | Template | Callee | Operation | Namespace | Item

_ITEM_KINDS = {
    ast.Struct: "generic struct",
    ast.Interface: "interface",
    ast.External: "external block",
    ast.Pipeline: "pipeline",
}


def describe(resolved: Resolution) -> str:
    """What it is, to follow "is"."""
    if isinstance(resolved, (Value, Variable)):
        return "a literal" if resolved.type.is_literal else f"a value of type `{resolved.type}`"
    if isinstance(resolved, Item):
        kind = _ITEM_KINDS[type(resolved.node)]
        return f"{'an' if kind[0] in 'ei' else 'a'} {kind}"
    if isinstance(resolved, Template) and resolved.family in ("bitcast", "const_assert", "bound"):
        return "a bound for generic parameters" if resolved.family == "bound" else "a function"
    return (
        "a module"
        if isinstance(resolved, Namespace)
        else "a type"
        if isinstance(resolved, (Type, Template))
        else "a function"
    )
