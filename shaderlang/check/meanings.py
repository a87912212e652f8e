"""What a name or an expression can stand for, besides a value or a type."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from shaderlang.check.modules import Item, Namespace
from shaderlang.ir.intrinsics import Intrinsic
from shaderlang.ir.tree import Value, Variable
from shaderlang.ir.types import Type
from shaderlang.records import record
from shaderlang.syntax import ast


class ConstArgument(NamedTuple):
    """The value of a `const N` parameter. Unlike a `Constant`, it equals its like."""

    type: Type
    data: Hashable


GenericArgument = Type | ConstArgument
#: The generic parameters in scope, `Self` among them, with their arguments.
Bindings = tuple[tuple[str, GenericArgument], ...]


@record
class Template:
    """A predeclared name that takes arguments in brackets, such as `vec3`, `array` or `bitcast`."""

    name: str
    family: str
    #: What the name fixes: a size, or a kind and shape.
    details: tuple[Any, ...] = ()
    arguments: tuple[Type, ...] = ()


@record
class Callee:
    """A function, with as many of its generic arguments as are known."""

    item: Item
    bindings: Bindings = ()


#: An `Item` is a generic struct, an interface, a named external block or a pipeline.
Meaning = Value | Variable | Type | Template | Callee | Intrinsic | Namespace | Item

_ITEM_KINDS = {
    ast.Struct: "generic struct",
    ast.Interface: "interface",
    ast.External: "external block",
    ast.Pipeline: "pipeline",
}


def describe(meaning: Meaning) -> str:
    """What it is, to follow "is"."""
    if isinstance(meaning, (Value, Variable)):
        return "a literal" if meaning.type.is_literal else f"a value of type `{meaning.type}`"
    if isinstance(meaning, Item):
        kind = _ITEM_KINDS[type(meaning.node)]
        return f"{'an' if kind[0] in 'ei' else 'a'} {kind}"
    if isinstance(meaning, Template) and meaning.family in ("bitcast", "const_assert", "bound"):
        return "a bound for generic parameters" if meaning.family == "bound" else "a function"
    return (
        "a module"
        if isinstance(meaning, Namespace)
        else "a type"
        if isinstance(meaning, (Type, Template))
        else "a function"
    )
