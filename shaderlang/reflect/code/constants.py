"""The value of a constant, in the shape that its type has in the bindings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import attrs

from shaderlang.ir.evaluate.arithmetic import narrow
from shaderlang.ir.types import F16
from shaderlang.reflect.code.boundary import Storage
from shaderlang.reflect.host.definitions import Enum, Field, Struct
from shaderlang.reflect.scalars import HOST_SCALARS


@attrs.frozen
class Number:
    element: str | Enum
    value: bool | int | float
    #: Whether a struct holds it, and so may hold a `bool` as a `u32` and an `f16` as its bits.
    is_stored: bool


@attrs.frozen
class Fields:
    struct: Struct
    #: With the padding, unless the storage is plain.
    values: Sequence[tuple[Field, Shaped]]


Shaped: TypeAlias = Number | Fields | list["Shaped"]


def shaped(field: Field, value: Any, storage: Storage) -> Shaped:
    """`value` is as the reflection has it."""

    def of_field(field: Field, lengths: tuple[int, ...], value: Any, is_stored: bool) -> Shaped:
        element = field.element
        if len(lengths) == 2 and field.matrix and storage.is_plain:
            return [of_field(field, (), number, is_stored) for column in value for number in column]
        if lengths:
            parts = list(zip(*value)) if len(lengths) == 2 and field.is_row_major else list(value)
            parts += [0] * (lengths[0] - len(parts))
            return [of_field(field, lengths[1:], part, is_stored) for part in parts]
        if not isinstance(element, Struct):
            return Number(element, _number(element, value), is_stored)
        values = [
            (each, of_field(each, each.lengths, _part(element, each, value), True))
            for each in (element.named_fields if storage.is_plain else element.fields)
        ]
        return values[0][1] if element.is_wrapper and storage.is_plain else Fields(element, values)

    return of_field(field, field.lengths, value, False)


def _part(struct: Struct, field: Field, value: Any) -> Any:
    return [] if not field.name else value if struct.is_wrapper else value[field.name]


def _number(element: str | Enum, written: Any) -> bool | int | float:
    """The reflection has strings for the members of enums, and for the numbers that JSON cannot hold."""
    if isinstance(element, Enum):
        return int({member.name: member.value for member in element.members}.get(written, written))
    if element == F16.name:
        return float(narrow(F16, float(written)))  # No host has the type, to round its shortest digits.
    return bool(written) if element == "bool" else float(written) if HOST_SCALARS[element].is_float else int(written)
