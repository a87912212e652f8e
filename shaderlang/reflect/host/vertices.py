"""Vertex formats as a host meets them, and the fields of the struct for a vertex buffer."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import attrs

from shaderlang.ir.vertex_formats import VERTEX_FORMATS
from shaderlang.reflect import Json
from shaderlang.reflect.host.definitions import Field
from shaderlang.reflect.scalars import HOST_SCALARS

#: By bits.
_LARGEST_FLOATS = {16: 65504.0, 32: 3.4028234663852886e38, 64: sys.float_info.max}


@attrs.frozen
class VertexFormat:
    #: What holds it in a struct: a key of `HOST_SCALARS`, and how many.
    scalar: str
    components: int
    #: Its `VkFormat`, less `VK_FORMAT_`.
    vulkan: str


_IRREGULAR = {
    "unorm10_10_10_2": VertexFormat("u32", 1, "A2B10G10R10_UNORM_PACK32"),
    "unorm8x4_bgra": VertexFormat("u8", 4, "B8G8R8A8_UNORM"),
}
_ENCODINGS = {
    "uint": ("u", "UINT"),
    "sint": ("i", "SINT"),
    "unorm": ("u", "UNORM"),
    "snorm": ("i", "SNORM"),
    "float": ("f", "SFLOAT"),
}


def vertex_format(name: str) -> VertexFormat:
    if name in _IRREGULAR:
        return _IRREGULAR[name]
    row = VERTEX_FORMATS[name]
    letter, suffix = _ENCODINGS[row.encoding]
    bits = 8 * row.size // row.components
    channels = "".join(f"{channel}{bits}" for channel in "RGBA"[: row.components])
    return VertexFormat(f"{letter}{bits}", row.components, f"{channels}_{suffix}")


def vertex_fields(buffer: Json, inputs: Sequence[Json]) -> list[Field]:
    by_location = {each["location"]: each for each in inputs}
    # An input lists only the first of its locations.
    owners, owner = [], None
    for attribute in buffer["attributes"]:
        owner = by_location.get(attribute["location"], owner)
        owners.append((owner, attribute))
    fields = [
        field
        for owner, pairs in groupby(owners, lambda pair: pair[0])
        if owner
        for field in _fields(owner, [attribute for _, attribute in pairs])
    ]
    # Attributes may share bytes, which fields cannot: the first then stands for all.
    kept, end = [], 0
    for field in sorted(fields, key=lambda field: field.offset):
        if end <= field.offset <= buffer["stride"] - field.size:
            kept.append(field)
            end = field.offset + field.size
    return kept


def _fields(input: Json, attributes: Sequence[Json]) -> list[Field]:
    """One for the whole input; or where there are gaps between its locations, one for each."""
    name, format = input["name"], attributes[0]["format"]
    stored = vertex_format(format)
    scalar, count = stored.scalar, stored.components
    doc = "\n".join(
        filter(None, [input.get("doc"), "" if format.startswith(("float32", "float64")) else f"`{format}`"])
    )
    parts = [Field(name, each["offset"], scalar, (count,) if count > 1 else (), doc=doc) for each in attributes]
    if "default" in input:
        numbers, step = list(_numbers(input["default"], input)), input.get("components") or input.get("rows", 1)
        parts = [
            attrs.evolve(part, default=_encoded(format, numbers[index * step : (index + 1) * step]))
            for index, part in enumerate(parts)
        ]

    first = parts[0]
    if len(parts) == 1:
        return parts
    if all(part.offset == first.offset + index * first.size for index, part in enumerate(parts)):
        default = [part.default for part in parts] if "default" in input else None
        matrix = (len(parts), count) if (input.get("columns"), input.get("rows")) == (len(parts), count) else None
        return [Field(name, first.offset, scalar, (len(parts), *first.lengths), default, doc, matrix=matrix)]
    return [attrs.evolve(part, name=f"{name}[{index}]") for index, part in enumerate(parts)]


def _numbers(value: Any, input: Json) -> Iterator[float]:
    if isinstance(value, list):
        for part in value:
            yield from _numbers(part, input)
    elif isinstance(value, str) and "enum" in input:
        yield next(member["value"] for member in input["enum"]["members"] if member["name"] == value)
    else:
        yield float(value)


def _encoded(format: str, numbers: list[float]) -> float | list[float]:
    """What the buffer holds for a shader to read these, or the nearest that the format has."""
    host_format = vertex_format(format)
    scalar, count = HOST_SCALARS[host_format.scalar], host_format.components
    numbers = [*numbers, 0.0, 0.0, 0.0]
    if format == "unorm10_10_10_2":
        return sum(_integer(format, numbers[n], 0, 2**bits - 1) << 10 * n for n, bits in enumerate([10, 10, 10, 2]))
    if format.endswith("_bgra"):
        numbers[0], numbers[2] = numbers[2], numbers[0]
    if scalar.is_float:
        largest = _LARGEST_FLOATS[scalar.bits]
        stored = [max(-largest, min(each, largest)) if math.isfinite(each) else each for each in numbers[:count]]
    else:
        stored = [_integer(format, each, scalar.least, scalar.greatest) for each in numbers[:count]]
    return stored if count > 1 else stored[0]


def _integer(format: str, number: float, least: int, most: int) -> int:
    return 0 if math.isnan(number) else round(max(least, min(number * most if "norm" in format else number, most)))
