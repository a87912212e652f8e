"""Where the bytes of a buffer lie. The host, the reflection and every target take their offsets from here."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir.attributes import LAYOUT
from shaderlang.ir.types import Array, Atomic, Matrix, Scalar, Struct, Type, Vector, innermost


class Layout:
    """A type under one rule. Interned, like the type."""

    def __init__(
        self,
        type: Type,
        rule: str,
        size: int,
        alignment: int,
        members: Sequence[Layout] = (),
        offsets: Sequence[int] = (),
        stride: int = 0,
    ) -> None:
        self.type = type
        self.rule = rule
        #: In bytes. A `dyn_array` counts as empty.
        self.size = size
        self.alignment = alignment
        #: The layouts of a struct's fields, or the one of an array's elements or a matrix's columns.
        self.members = members
        #: Of a struct's fields.
        self.offsets = offsets
        #: Between an array's elements or a matrix's columns.
        self.stride = stride


def buffer_layout(content: Type, space: str) -> Layout:
    """The layout of what a view of that address space shows."""
    rule = "std140" if space == "uniform" else "std430"
    if isinstance(struct := innermost(content), Struct):
        rule = struct.attributes.get(LAYOUT) or struct.mode.struct_layout or rule
    return layout_of(content, rule)


def layout_of(type: Type, rule: str) -> Layout:
    """The layout of a type inside something laid out by `rule`. A struct that names its own rule keeps it."""
    if isinstance(type, Struct):
        rule = type.attributes.get(LAYOUT, rule)
    return type.layouts.get(rule) or type.layouts.setdefault(rule, _lay_out(type, rule))


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _lay_out(type: Type, rule: str) -> Layout:
    if isinstance(type, (Scalar, Vector)):
        width = type.scalar.bits // 8
        slots = 1 if rule == "scalar" else 4 if type.size == 3 else type.size
        return Layout(type, rule, width * type.size, width * slots)
    if isinstance(type, Atomic):
        return Layout(type, rule, type.element.bits // 8, type.element.bits // 8)
    least = 16 if rule == "std140" else 1
    if isinstance(type, (Array, Matrix)):
        element = layout_of(type.element, rule)
        alignment = max(element.alignment, least)
        # SPIR-V has no stride of 0, which empty structs would ask for.
        stride = round_up(max(element.size, 1), alignment)
        return Layout(type, rule, stride * type.length, alignment, [element], stride=stride)
    if not isinstance(type, Struct):
        raise TypeError(f"`{type}` has no bytes")
    members = [layout_of(field.type, rule) for field in type.fields]
    offsets = []
    end, alignment = 0, least if members else max(least, 4)
    for member in members:
        is_aggregate = isinstance(member.type, Struct)
        needed = max(member.alignment, least) if is_aggregate else member.alignment
        offsets.append(round_up(end, needed))
        end = offsets[-1] + (round_up(member.size, needed) if is_aggregate else member.size)
        alignment = max(alignment, needed)
    return Layout(type, rule, end if type.is_unsized else round_up(end, alignment), alignment, members, offsets)
