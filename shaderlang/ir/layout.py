"""Where the bytes of a buffer lie. The host, the reflection and every target take their offsets from here."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir.attributes import LAYOUT, OFFSET, ROW_MAJOR
from shaderlang.ir.types import Array, Atomic, Matrix, Pointer, Scalar, Struct, Type, Vector, innermost, vector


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
        is_row_major: bool = False,
    ) -> None:
        self.type = type
        self.rule = rule
        #: In bytes. A `dyn_array` counts as empty.
        self.size = size
        self.alignment = alignment
        #: The layouts of a struct's fields, or the one of an array's elements or a matrix's columns.
        self.members = members
        #: Of a struct's fields. With `offset` attributes they need not rise.
        self.offsets = offsets
        #: Between an array's elements or a matrix's columns.
        self.stride = stride
        #: Of a matrix: its one member and its stride are those of its rows.
        self.is_row_major = is_row_major
        #: Whether an `offset` attribute places a field anywhere in it.
        self.has_placed_fields: bool = isinstance(type, Struct) and type.places_fields
        for member in members:
            self.has_placed_fields |= member.has_placed_fields

    def in_memory_order(self) -> list[int]:
        """The indices of a struct's fields, by where they lie."""
        return sorted(range(len(self.offsets)), key=self.offsets.__getitem__)

    def room_of(self, index: int) -> int:
        """The bytes from the start of a field to the next in memory, or to the end of the struct."""
        order = self.in_memory_order()
        following = order[order.index(index) + 1 :]
        return (self.offsets[following[0]] if following else self.size) - self.offsets[index]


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


def _row_major_layout(type: Type, rule: str) -> Layout:
    """Of a matrix, or an array of them."""
    key = f"{rule} row_major"
    if key not in type.layouts and isinstance(type, Matrix):
        type.layouts[key] = _repeated(type, rule, layout_of(vector(type.scalar, type.columns), rule), type.rows, True)
    elif key not in type.layouts and isinstance(type, Array):
        type.layouts[key] = _repeated(type, rule, _row_major_layout(type.element, rule), type.length)
    return type.layouts.get(key) or layout_of(type, rule)


def _repeated(type: Type, rule: str, element: Layout, count: int, is_row_major: bool = False) -> Layout:
    alignment = max(element.alignment, 16 if rule == "std140" else 1)
    # SPIR-V has no stride of 0, which empty structs would ask for.
    stride = round_up(max(element.size, 1), alignment)
    return Layout(type, rule, stride * count, alignment, [element], stride=stride, is_row_major=is_row_major)


def pointer_stride(target: Layout) -> int:
    """How far `p + 1` is from `p`: as far as the elements of an array are apart."""
    return _repeated(target.type, target.rule, target, 1).stride


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def field_demands(member: Layout, rule: str) -> tuple[int, int]:
    """The alignment of a field in a struct with that rule, and the bytes that it keeps the next field out of."""
    if not isinstance(member.type, Struct):
        return member.alignment, member.size
    alignment = max(member.alignment, 16 if rule == "std140" else 1)
    return alignment, round_up(member.size, alignment)


def _lay_out(type: Type, rule: str) -> Layout:
    if isinstance(type, (Scalar, Vector)):
        width = type.scalar.bits // 8
        slots = 1 if rule == "scalar" else 4 if type.size == 3 else type.size
        return Layout(type, rule, width * type.size, width * slots)
    if isinstance(type, Atomic):
        return Layout(type, rule, type.element.bits // 8, type.element.bits // 8)
    if isinstance(type, Pointer):
        return Layout(type, rule, 8, 8)
    least = 16 if rule == "std140" else 1
    if isinstance(type, (Array, Matrix)):
        return _repeated(type, rule, layout_of(type.element, rule), type.length)
    if not isinstance(type, Struct):
        raise TypeError(f"`{type}` has no bytes")
    members = [
        (_row_major_layout if ROW_MAJOR in field.attributes else layout_of)(field.type, rule) for field in type.fields
    ]
    offsets = []
    cursor, end, alignment = 0, 0, least if members else max(least, 4)
    for field, member in zip(type.fields, members):
        needed, size = field_demands(member, rule)
        offset = round_up(cursor, needed)
        offsets.append(field.attributes.get(OFFSET, offset) if type.places_fields else offset)
        cursor = offsets[-1] + size
        end, alignment = max(end, cursor), max(alignment, needed)
    return Layout(type, rule, end if type.is_unsized else round_up(end, alignment), alignment, members, offsets)
