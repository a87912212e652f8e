"""How much room a type takes, in a buffer or among a stage's locations.

SL lays buffers out as GLSL does. These are needed only for what SL has no word for: `align`, and `scalar`'s use of the
padding that ends a struct.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.symbols import Field, Struct
from shaderlang.glsl.ir.types import Array, Numeric, Pointer, Type, innermost, numeric
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import unsupported
from shaderlang.ir.layout import round_up


def extent(type: Type, packing: str, is_row_major: bool, at: Token) -> tuple[int, int]:
    """The size and the alignment."""
    least = 16 if packing == "std140" else 1
    if isinstance(type, Pointer):
        return 8, 8
    if isinstance(type, Numeric) and not type.is_matrix:
        width = type.bits // 8
        return width * type.size, width * (1 if packing == "scalar" else 4 if type.size == 3 else type.size)
    if isinstance(type, Struct):
        places = placed(type, packing, is_row_major)
        alignment = max([least, *[alignment for _, _, alignment in places.values()]])
        return round_up(max([offset + size for offset, size, _ in places.values()], default=0), alignment), alignment
    if isinstance(type, Numeric):
        size, count = (type.columns, type.size) if is_row_major else (type.size, type.columns)
        element: Type = numeric(type.scalar, size)
    elif isinstance(type, Array) and (type.length or not type.size):
        element, count = type.element, type.length or 0
    else:
        raise unsupported("an alignment after an array whose length varies", at)
    size, alignment = extent(element, packing, is_row_major, at)
    alignment = max(alignment, least)
    return round_up(size, alignment) * count, alignment


def placed(struct: Struct, packing: str, is_row_major: bool) -> dict[Field, tuple[int, int, int]]:
    """The offset, size and alignment of each field."""
    places = {}
    cursor = 0
    for field in struct.fields:
        qualifiers = field.qualifiers
        if field.condition != struct.fields[0].condition:
            raise unsupported("an alignment among members that conditionals add or remove", field.at)
        by_rows = "row_major" in qualifiers or (is_row_major and "column_major" not in qualifiers)
        size, alignment = extent(field.type, packing, by_rows, field.at)
        given = {word: integer_of(qualifiers.values[word]) for word in ("offset", "align") if word in qualifiers}
        if None in given.values():
            raise unsupported("an alignment or an offset that varies", field.at)
        cursor = round_up(given.get("offset", cursor) or 0, max(alignment, given.get("align") or 1))
        places[field] = cursor, size, alignment
        cursor += size
    return places


def end_of(struct: Struct, packing: str) -> int:
    """Where its last field ends, as GLSL counts."""
    places = placed(struct, packing, False)
    if not places:
        return 0
    last = struct.fields[-1]
    offset, size, _ = places[last]
    return offset + size - (_last_padding(last.type, last.at) if packing == "scalar" else 0)


def refuse_shared_padding(block: Struct) -> None:
    """Under `scalar`, GLSL starts a field in the padding that ends the struct before it, and SL after that."""
    for struct in structs_within(block, set()):
        for field, following in pairwise(struct.fields):
            width = max(_widths(following.type))
            is_placed = "offset" in following.qualifiers
            if not is_placed and width < max(_widths(field.type)) and width <= _last_padding(field.type, field.at):
                raise unsupported("a member of a `scalar` block in the padding of the struct before it", following.at)


def _last_padding(type: Type, at: Token) -> int:
    """Under `scalar`, that of a struct, or of the last one of an array."""
    inner = innermost(type)
    if not isinstance(inner, Struct) or len(_widths(inner)) == 1:
        return 0
    return extent(inner, "scalar", False, at)[0] - end_of(inner, "scalar")


def _widths(type: Type) -> set[int]:
    """Of its scalars, in bytes."""
    parts = [type, *[field.type for struct in structs_within(type, set()) for field in struct.fields]]
    leaves = [each for each in map(innermost, parts) if not isinstance(each, Struct)]
    return {each.bits // 8 if isinstance(each, Numeric) else 8 for each in leaves} or {1}


def structs_within(type: Type, seen: set[Struct]) -> Iterator[Struct]:
    inner = innermost(type)
    if isinstance(inner, Struct) and inner not in seen:
        seen.add(inner)
        yield inner
        for field in inner.fields:
            yield from structs_within(field.type, seen)


def location_count(type: Type, defaults: Mapping[str, int] | None = None) -> int:
    """Of an array whose length varies, that with the options' defaults."""
    if isinstance(type, Array):
        length = type.length or (type.size and integer_of(type.size, defaults or {})) or 1
        return length * location_count(type.element, defaults)
    if isinstance(type, Struct):
        return sum([location_count(field.type, defaults) for field in type.fields])
    return type.columns * (2 if type.bits * type.size > 128 else 1) if isinstance(type, Numeric) else 1
