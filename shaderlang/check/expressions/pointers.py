"""Pointers: their types, conversions and operators, and the places that they lead to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from shaderlang import limits
from shaderlang.check import names
from shaderlang.check.declarations import generics, top_level
from shaderlang.check.declarations.offsets import check_offsets
from shaderlang.check.expressions import folding, literals, matching, typenames
from shaderlang.check.origins import DeclaredPointer, DeclaredStruct
from shaderlang.check.predeclared import POINTER_WORDS
from shaderlang.check.resolutions import Bindings
from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir.attributes import LAYOUT
from shaderlang.ir.build import DEVICE_MEMORY
from shaderlang.ir.layout import Layout, layout_of, pointer_stride
from shaderlang.ir.tree import Address, Constant, Place, Value
from shaderlang.ir.types import BOOL, I32, I64, U32, U64, Access, Pointer, Struct, Type, innermost, scalar_of, vector
from shaderlang.modules.index import Item
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

_WORDS: Final = vector(U32, 2)

# Types


def instantiate(checker: Checker, arguments: Sequence[ast.Expression]) -> Pointer:
    words = [typenames.word(checker, each, POINTER_WORDS, "an access mode or `coherent`") for each in arguments[1:]]
    if len(words) == 2 and (words[0] == "coherent" or words[1] != "coherent"):
        raise checker.error("invalid-type", "only `coherent` can follow a pointer's access mode", arguments[2])
    access: Access = "readonly" if "readonly" in words else "readwrite"
    return _pointer(checker.session, _target(checker, arguments[0]), access, "coherent" in words)


@query
def _pointer(session: Session, target: Type | tuple[Item, Bindings], access: Access, is_coherent: bool) -> Pointer:
    name = top_level.instance_name(target[0].name.text, target[1]) if isinstance(target, tuple) else target.name
    return DeclaredPointer(name, target, access, is_coherent)


def _target(checker: Checker, node: ast.Expression) -> Type | tuple[Item, Bindings]:
    """A struct that is named outright is not checked here, so that it can point to itself."""
    item = names.outright(checker, node)
    if item and isinstance(item.node, ast.Struct) and bool(item.node.generics) == isinstance(node, ast.Index):
        given = generics.given_arguments(checker, item, (), node) if isinstance(node, ast.Index) else ()
        return item, generics.infer(checker, item, given, (), node)
    type = checker.type(node)
    _check_target(checker.session, type, node)
    return (type.item, type.bindings) if isinstance(type, DeclaredStruct) else type


def _check_target(session: Session, type: Type, span: Span) -> None:
    if not typenames.has_bytes(type) or type.is_specialized:
        raise session.error("invalid-type", f"a pointer cannot point at `{type}`", span)
    typenames.check_parts(session, type, span)


@query
def pointee(session: Session, pointer: Pointer) -> Layout:
    """The layout of what a pointer points at."""
    assert isinstance(pointer, DeclaredPointer)
    type = top_level.struct(session, *pointer.target) if isinstance(pointer.target, tuple) else pointer.target
    inner = innermost(type)
    if not isinstance(inner, Struct):
        return layout_of(type, "std430")
    _check_target(session, type, inner.span)
    layout = layout_of(type, inner.attributes.get(LAYOUT, "std430"))
    if layout.has_placed_fields:
        check_offsets(session, layout, inner.span)
    return layout


def pointees(session: Session, contents: Iterable[tuple[Type, Span]]) -> dict[Pointer, Layout]:
    """What the pointers in these types point at, and so on from there."""
    found: dict[Pointer, Layout] = {}
    waiting, seen = [(type, span, 0) for type, span in contents][::-1], set[Type]()
    while waiting:
        type, span, depth = waiting.pop()
        if (type := innermost(type)) in seen or not type.has_pointers:
            continue
        seen.add(type)
        with suppress(Reported):
            if isinstance(type, Struct):
                waiting += [(field.type, field.span, depth) for field in reversed(type.fields)]
            elif isinstance(type, Pointer):
                layout = pointee(session, type)
                # Only generics can make new types without end.
                depth += isinstance(layout.type, DeclaredStruct) and bool(layout.type.bindings)
                if depth > limits.NESTING:
                    raise session.over_limit("pointers lead to generic structs deeper than", limits.NESTING, span)
                found[type] = layout
                waiting.append((layout.type, span, depth))
    return found


# Values


def followed(checker: Checker, pointer: Value, span: Span) -> Place:
    """The place that a pointer, which has been loaded, points at."""
    assert isinstance(pointer.type, Pointer)
    layout = pointee(checker.session, pointer.type)
    return Place(layout.type, DEVICE_MEMORY[pointer.type.access], (Address(pointer, layout),), None, span)


def is_step(value: Value) -> bool:
    return value.type.size == 1 and scalar_of(value.type).is_integer


def advanced(checker: Checker, pointer: Value, index: Value, node: ast.Expression, span: Span) -> Value:
    assert isinstance(pointer.type, Pointer)
    index = matching.integer(checker, index, node)
    if isinstance(index, Constant) and index.data == 0:
        return pointer
    layout = pointee(checker.session, pointer.type)
    if layout.type.is_unsized:
        message = f"`{pointer.type}` cannot step, since `{layout.type}` has no fixed size"
        raise checker.error("invalid-operands", message, node, help="point at its elements instead")
    index = matching.as_word(index) if scalar_of(index.type).bits < 32 else index
    return folding.apply(
        checker, pointer.type, ops.ADVANCE, [pointer, index, Constant(U32, pointer_stride(layout))], span
    )


def stepped_back(checker: Checker, pointer: Value, count: Value, node: ast.Binary) -> Value:
    """`p - i`, as steps by signed numbers."""
    count = matching.integer(checker, count, node.right)
    scalar = scalar_of(count.type)
    if scalar.bits != 32 or (isinstance(count, Constant) and abs(count.data) <= I32.greatest):
        signed = I64 if scalar.bits == 64 else I32
        step = folding.apply(checker, signed, ops.NEGATE, [folding.convert(signed, count)], node)
        return advanced(checker, pointer, step, node.right, node)
    # Not every `-i` is an `i32`, but every `bias - i` is.
    bias = -1 if scalar.is_signed else I32.greatest
    step = folding.convert(I32, folding.apply(checker, scalar, ops.SUBTRACT, [Constant(scalar, bias), count], node))
    return advanced(checker, advanced(checker, pointer, step, node.right, node), Constant(I32, -bias), node.right, node)


def binary(checker: Checker, node: ast.Binary, left: Value, right: Value) -> Value | None:
    """`None` if the operator does not take these operands."""
    if node.operator == "+" and is_step(right):
        return advanced(checker, left, right, node.right, node)
    if not isinstance(left.type, DeclaredPointer) or not isinstance(right.type, DeclaredPointer):
        return None
    if node.operator not in ("==", "!=") or left.type.target != right.type.target:
        return None
    words = [address(checker, _WORDS, each, node) for each in (left, right)]
    pairs = folding.apply(checker, vector(BOOL, 2), ops.OPERATIONS[node.operator], words, node)
    return folding.apply(checker, BOOL, ops.ALL if node.operator == "==" else ops.ANY, [pairs], node)


def address(checker: Checker, type: Type, pointer: Value, span: Span) -> Value:
    if type not in (U64, _WORDS):
        help = "its address is a `u64` or a `uvec2`"
        raise checker.error("invalid-constructor", f"cannot convert `{pointer.type}` to `{type}`", span, help=help)
    words = folding.apply(checker, _WORDS, ops.TO_WORDS, [pointer], span)
    return words if type is _WORDS else folding.apply(checker, U64, ops.BITCAST, [words], span)


def construct(checker: Checker, type: Pointer, value: Value, node: ast.Expression) -> Value:
    value = literals.offer(checker, value, U64 if value.type.size == 1 else U32, node)
    if isinstance(value.type, Pointer):
        value = address(checker, _WORDS, value, node)
    elif value.type is U64:
        value = folding.apply(checker, _WORDS, ops.BITCAST, [value], node)
    elif value.type is not _WORDS:
        note = "a pointer is made of a `u64`, a `uvec2` or another pointer"
        raise checker.error("invalid-constructor", f"cannot convert `{value.type}` to `{type}`", node, note=note)
    return folding.apply(checker, type, ops.TO_POINTER, [value], node)
