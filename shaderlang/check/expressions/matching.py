"""How arguments meet parameters: one rule for functions, intrinsics, methods, operators and constructors.

A call is checked in three steps. Its caller works out the parameters from the arguments' types, `fits` says whether an
argument may be passed, and `passed` converts it or reports why not. The first two steps report nothing and build
nothing, so any number of candidates can be tried.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from shaderlang.check.expressions import folding, literals
from shaderlang.check.expressions.literals import name_of
from shaderlang.diagnostics import Label, Reported
from shaderlang.ir.tree import Constant, Place, Value
from shaderlang.ir.types import (
    BOOL,
    BUFFER_SPACES,
    I32,
    U32,
    U64,
    Atomic,
    Block,
    BufferArray,
    Enum,
    Image,
    Pointer,
    Type,
    View,
    image,
    innermost,
    is_integer,
    scalar_of,
    view,
)
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

#: What a parameter takes besides its own type: a `scalar`, which is splatted, or any `integer` of its shape.
Leniency = Literal["scalar", "integer"]


class Parameter:
    def __init__(self, type: Type, because: Label | None = None, also_takes: Leniency | None = None) -> None:
        self.type = type
        #: What to point at when an argument has another type.
        self.because = because
        self.also_takes = also_takes


def fits(value: Value, parameter: Parameter) -> bool:
    type = parameter.type
    if type.is_resource or isinstance(type, Atomic):
        return isinstance(value, Place) and _can_pass(value, type)
    if isinstance(value.type, Block):
        return value.type.content is type
    if _is_other_integer(value, parameter):
        return True
    scalar = innermost(type).scalar
    return (literals.type_when_offered(value, scalar) if scalar else value.type) is _unsplatted(value, parameter)


def _is_other_integer(value: Value, parameter: Parameter) -> bool:
    scalar = value.type.scalar
    is_lenient = parameter.also_takes == "integer" and value.type.size == parameter.type.size
    return is_lenient and scalar is not None and is_integer(scalar)


def _unsplatted(value: Value, parameter: Parameter) -> Type:
    """The type that an argument must have before any splat."""
    return scalar_of(parameter.type) if parameter.also_takes == "scalar" and value.type.size == 1 else parameter.type


def _can_pass(place: Place, type: Type) -> bool:
    if isinstance(type, Image) and type.kind == "texture":
        return place.type in (type, image(type.kind, type.shape, False, type.component, "readwrite", type.format))
    if not isinstance(type, View):
        return (place.type.declared if isinstance(place.type, BufferArray) else place.type) is type
    root = place.root
    if place.swizzle and (len(place.swizzle) > 1 or type.space != "workgroup"):
        return False
    # The type of a task's payload does not say that a mesh stage only reads it.
    has_access = root.access in (type.access, "readwrite") or root.space == "task_payload"
    return place.type is type.content and root.space == type.space and has_access


def passed(checker: Checker, value: Value, parameter: Parameter, span: Span) -> Value:
    """An argument as its parameter's type. A resource stays the place that it is."""
    type = parameter.type
    if value.type is type and type.is_plain:
        return value
    if not fits(value, parameter):
        from shaderlang.check.expressions.bare_constants import written_in

        # The value of `x += N` has the span of `N`.
        literal = value if _is_compound_value(checker, value, span) else written_in(checker, value, span)
        if not fits(literal, parameter):
            raise refuse(checker, value, parameter, span)
        value = literal
    if _is_other_integer(value, parameter):
        return folding.convert(type, value)
    scalar = innermost(type).scalar
    if scalar is None or type.is_resource:
        return value
    return folding.splat(literals.offer(checker, value, scalar, span), type.size or 1)


def _is_compound_value(checker: Checker, value: Value, span: Span) -> bool:
    node = checker.assignment[0] if checker.assignment else None
    return node is not None and span is node.value and bool(node.operator) and not isinstance(value, Constant)


def all_passed(
    checker: Checker, values: Sequence[Value], parameters: Sequence[Parameter], spans: Sequence[Span]
) -> list[Value]:
    """Reports every argument that does not fit."""
    return checker.each(lambda i: passed(checker, values[i], parameters[i], spans[i]), range(len(values)))


def coerce(checker: Checker, value: Value, type: Type, span: Span, because: Label | None = None) -> Value:
    """A value that is assigned, returned or tested is passed to a parameter of the type that it must have."""
    return value if value.type is type else passed(checker, value, Parameter(type, because), span)


def integer(checker: Checker, value: Value, span: Span) -> Value:
    """A value that must be an integer scalar, and keeps its own type."""
    value = literals.with_default_type(checker, value, span)
    if not is_integer(value.type):
        help = conversion_help(value.type, I32, span)
        raise checker.error("type-mismatch", f"expected an integer, found `{value.type}`", span, help=help)
    return value


def as_word(value: Value) -> Value:
    """An integer as the one of 32 bits that has its sign."""
    return folding.convert(I32 if scalar_of(value.type).is_signed else U32, value)


def index(checker: Checker, value: Value, span: Span) -> Value:
    """An index, which in the tree has 32 bits. SPIR-V would take a narrow one to have a sign."""
    value = integer(checker, value, span)
    if isinstance(value, Constant) and not 0 <= value.data <= U32.greatest:
        raise checker.error("index-out-of-range", f"index {value.data} is out of range", span)
    return as_word(value)


def refuse(checker: Checker, value: Value, parameter: Parameter, span: Span) -> Reported:
    found, wanted = value.type, _unsplatted(value, parameter)
    if parameter.also_takes == "integer" and wanted.size == 1:
        integer(checker, value, span)
    if wanted.is_resource and isinstance(value, Place) and not value.swizzle:
        space = value.root.space
        found = view(space, found, value.root.access) if space in BUFFER_SPACES or space == "workgroup" else found
    retyping = None
    if checker.assignment and span is checker.assignment[0].value:
        from shaderlang.check.suggestions import literal_declaration_help

        retyping = literal_declaration_help(checker.assignment[1], found)
    return checker.error(
        "type-mismatch",
        f"expected `{wanted}`, found {name_of(found)}",
        span,
        f"this is {name_of(found)}",
        related=[parameter.because] if parameter.because else [],
        note="these are different types with the same name" if found.name == wanted.name else None,
        help=retyping or conversion_help(found, wanted, span),
    )


def conversion_help(found: Type, wanted: Type, span: Span) -> str | None:
    text = span.spelling if span.end - span.start <= 24 and "\n" not in span.spelling else "..."
    if isinstance(wanted, Pointer) and (isinstance(found, Pointer) or found is U64):
        return f"convert it with `{wanted}({text})`"
    if isinstance(found, Pointer) and wanted in (U64, BOOL):
        return f"its address is `u64({text})`" if wanted is U64 else f"compare it: `{text} != {found}()`"
    if wanted is BOOL and found.size:
        return (
            f"reduce it with `all({text})` or `any({text})`" if found.scalar is BOOL else f"compare it: `{text} != 0`"
        )
    if not found.size or not wanted.size or isinstance(span, ast.Boolean):
        return None
    if isinstance(found, Enum) and wanted.scalar and not wanted.scalar.is_integer:
        return f"an enum converts only to an integer: `u32({text})`"
    if found.size == wanted.size:
        return f"convert it with `{wanted}({text})`"
    if found.size > wanted.size:
        return f"take the components that you need, such as `.{'xyzw'[: wanted.size]}`"
    return f"widen it with `{wanted}({text}{'' if found.size == 1 else ', ...'})`"
