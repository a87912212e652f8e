"""Types, their values, and what the author wrote about them, as the reflection gives them."""

from __future__ import annotations

import math
from collections.abc import Mapping

from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import META, TAG
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.layout import Layout
from shaderlang.ir.types import (
    U64,
    Array,
    Atomic,
    Data,
    Enum,
    Matrix,
    Pointer,
    Scalar,
    SpecializedArray,
    Struct,
    Type,
    Vector,
    indexable,
)
from shaderlang.reflect.json_text import Json
from shaderlang.source import Span

#: Past this, a reader of JSON that keeps numbers as doubles could take one integer for another.
_GREATEST_EXACT = 2**53 - 1


def value(type: Type, data: Data) -> object:
    if isinstance(type, Enum):
        return next((name for name, number in type.members.items() if number == data), data)
    if isinstance(type, Pointer):
        return value(U64, data[1] << 32 | data[0])
    if isinstance(type, Scalar):
        if not type.is_float:
            return data if abs(data) <= _GREATEST_EXACT else str(data)
        # JSON has no number for these, so they are the strings `inf`, `-inf` and `nan`.
        return float(arithmetic.spell(type, data)) if math.isfinite(data) else str(data)
    if isinstance(type, Struct):
        return {field.name: value(field.type, data[field.index]) for field in type.fields}
    return [value(indexable(type).element, part) for part in data]


def shape(type: Type) -> Json:
    """What a plain type is made of, so that no host has to parse its name."""
    found: Json = {}
    while isinstance(type, Array):
        found.setdefault("array_lengths", []).append(type.length)
        type = type.element
    if isinstance(type, Atomic):
        found |= {"scalar": type.element.name, "atomic": True}
    elif isinstance(type, Pointer):
        pointer = {"access": type.access, **({"coherent": True} if type.is_coherent else {})}
        found |= {"scalar": U64.name, "pointer": pointer}
    elif isinstance(type.scalar, Enum):
        found |= {"scalar": "u32", "enum": enum(type.scalar)}
    elif type.scalar:
        found["scalar"] = type.scalar.name
    if isinstance(type, Vector):
        found["components"] = type.size
    elif isinstance(type, Matrix):
        found |= {"columns": type.columns, "rows": type.rows}
    return found


def enum(type: Enum) -> Json:
    described = zip(type.members.items(), type.member_docs)
    members = [{"name": name, "value": number, **doc(text)} for (name, number), text in described]
    return {"name": type.name, **doc(type.doc), "members": members}


def contents(layout: Layout, pointees: Mapping[Pointer, int]) -> Json:
    """Where the parts of a buffer, or of one member of it, lie. `pointees` has the index of each pointer's target."""
    found: Json = {"size": layout.size, **shape(layout.type)}
    if isinstance(layout.type, Array):
        found["array_stride"] = layout.stride
    if isinstance(layout.type, SpecializedArray):
        from shaderlang.reflect import extents

        found["specialized_length"] = extents.described(layout.type.extent)
    while isinstance(layout.type, Array):
        layout = layout.members[0]
    inner = layout.type
    if isinstance(inner, Matrix):
        found["matrix_stride"] = layout.stride
        found |= {"row_major": True} if layout.is_row_major else {}
    elif isinstance(inner, Pointer) and inner in pointees:
        found["pointer"]["pointee"] = pointees[inner]
    elif isinstance(inner, Struct):
        found["struct"] = {"name": inner.name, "layout": layout.rule, "size": layout.size}
        found["struct"] |= doc(inner.doc) | labels(inner.attributes)
        found["members"] = [
            {
                "name": field.name,
                "type": field.type.name,
                "offset": offset,
                **contents(member, pointees),
                **({} if field.default is None else {"default": value(field.type, field.default)}),
                **notes(field.span, field.attributes),
            }
            for field, offset, member in zip(inner.fields, layout.offsets, layout.members)
        ]
    return found


def labels(attributes: Attributes) -> Json:
    """`tag` and `meta`."""
    found: Json = {"tag": attributes[TAG]} if TAG in attributes else {}
    if META in attributes:
        entries = attributes[META].items()
        found["meta"] = {key: each if isinstance(each, str) else value(*each) for key, each in entries}
    return found


def notes(name: Span, attributes: Attributes) -> Json:
    """`doc`, `tag` and `meta` of a declaration that starts with its name: a field, a parameter or an external."""
    start = min([span.start for span in attributes.spans.values()], default=name.start)
    return doc(name.source.documentation(start)) | labels(attributes)


def doc(text: str) -> Json:
    return {"doc": text} if text else {}
