"""How a field's value is typed, laid out and spelled. The padding that other languages show is the runtime's here."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from typing import Any

from shaderlang.reflect.host.definitions import Enum, Field, Struct
from shaderlang.reflect.scalars import HOST_SCALARS, size_of

Names = Mapping[Hashable, str]
Element = str | Enum | Struct

_NOT_FINITE = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


def scalar_type(name: str) -> str:
    scalar = HOST_SCALARS[name]
    if scalar.is_integer:
        return "bigint" if scalar.bits == 64 else "number"
    return "number" if scalar.is_float else "boolean"


def _array_lengths(field: Field) -> tuple[int, ...]:
    """Of the arrays and the vector around its element or matrix."""
    return field.lengths[:-2] if field.matrix else field.lengths


def _wrapped(element: Element) -> Field | None:
    return element.named_fields[0] if isinstance(element, Struct) and element.is_wrapper else None


def type_of(field: Field, names: Names) -> str:
    element = field.element
    if inner := _wrapped(element):
        type = type_of(inner, names)
    else:
        type = scalar_type(element) if isinstance(element, str) else names[element]
    return type + "[]" * (len(_array_lengths(field)) + bool(field.matrix))


def doc_of(field: Field) -> str:
    """The catalogue's remark on a matrix is about its padding and order in memory, which a value here does not show."""
    lines = [line for line in field.doc.splitlines() if not (field.matrix and re.match(r"`(array\[)*mat\d", line))]
    shape = [f"{field.matrix[0]} columns of {field.matrix[1]} numbers."] if field.matrix else []
    return "\n".join([*lines, *shape])


def codec_of(field: Field, names: Names) -> str:
    """An expression of the runtime's type `ShcCodec`."""
    element = field.element
    if isinstance(element, Struct):
        inner = _wrapped(element)
        codec = f"shcPadded({codec_of(inner, names)}, {element.size})" if inner else f"{names[element]}.codec"
    else:
        scalar = element if isinstance(element, str) else "u32"
        codec = f"shcScalars.{scalar}"
        if field.matrix:
            (columns, rows), stride = field.matrix, field.lengths[-1] * size_of(scalar)
            codec = f"shcMatrix({codec}, {columns}, {rows}, {stride}{', true' * field.is_row_major})"
    for length in reversed(_array_lengths(field)):
        codec = f"shcArray({codec}, {length})"
    return codec


def value_of(field: Field, data: Any, names: Names) -> str:
    """`data` is as the reflection has it."""
    element = field.element

    def spelled(data: Any, depth: int) -> str:
        if depth:
            return f"[{', '.join(spelled(part, depth - 1) for part in data)}]"
        if field.matrix:
            return f"[{', '.join(scalar_value(element, number, names) for column in data for number in column)}]"
        if inner := _wrapped(element):
            return value_of(inner, data, names)
        if isinstance(element, Struct):
            parts = [f"{names[each]}: {value_of(each, data[each.name], names)}" for each in element.named_fields]
            return f"{{ {', '.join(parts)} }}"
        return scalar_value(element, data, names)

    return spelled(data, len(_array_lengths(field)))


def scalar_value(element: Element, data: Any, names: Names) -> str:
    if isinstance(element, Enum):
        for index, member in enumerate(element.members):
            if data in (member.name, member.value):
                return f"{names[element]}.{names[element, index]}"
        return str(data)
    assert isinstance(element, str)
    if HOST_SCALARS[element].is_float:
        text = repr(float(data))
        return _NOT_FINITE.get(text, text.removesuffix(".0"))
    type = scalar_type(element)
    return str(bool(data)).lower() if type == "boolean" else str(int(data)) + "n" * (type == "bigint")
