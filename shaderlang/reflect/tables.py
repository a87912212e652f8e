"""The offsets and padding of a shader's buffers, drawn for people."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import attrs

from shaderlang.reflect.host.vertices import vertex_format
from shaderlang.reflect.json_text import Json
from shaderlang.reflect.scalars import size_of

_PADDING = "(padding)"


@attrs.frozen
class _Row:
    offset: str
    size: str
    member: str
    type: str = ""
    note: str = ""


def draw(reflection: Json) -> str:
    tables = [_buffer(resource) for resource in reflection["resources"] if "layout" in resource]
    tables += [_pointee(pointee) for pointee in reflection.get("pointees", [])]
    for point in reflection["entry_points"]:
        tables += [_vertex_buffer(point["name"], buffer) for buffer in point.get("vertex_buffers", [])]
    return "\n\n".join(tables) or "There are no buffers."


def _buffer(resource: Json) -> str:
    words = [f"{resource['name']}: {resource['kind']}[{resource['type']}]"]
    if resource["count"] != 1:
        words.append(f"{resource['count'] or 'any number of'} buffers")
    if resource["set"] is not None:
        words += [f"set {resource['set']}", f"binding {resource['binding']}"]
    return _contents(words, resource)


def _pointee(pointee: Json) -> str:
    words = [f"ptr[{pointee['type']}]", f"aligned to {pointee['alignment']}"]
    if pointee.get("stride", pointee["size"]) != pointee["size"]:
        words.append(f"stride {pointee['stride']}")
    return _contents(words, pointee | {"name": "[0]"})


def _contents(words: list[str], resource: Json) -> str:
    """The table of a buffer or a pointee, whose title starts with `words`."""
    is_struct = "struct" in resource and "array_lengths" not in resource
    members = resource["members"] if is_struct else [resource | {"offset": 0}]
    size = f"{resource['size']} bytes"
    if padding := resource["size"] - sum(map(_data_bytes, members)):
        size += f" ({padding} of padding)"
    if members and _is_unsized(members[-1]):
        each = f"{members[-1]['array_stride']} bytes for each element"
        size = f"{size}, then {each}" if resource["size"] else each
    title = ", ".join([*words, resource["layout"], size])
    return _table(title, list(_rows(members, 0, resource["size"], "")))


def _rows(members: Sequence[Json], start: int, size: int, indent: str) -> Iterator[_Row]:
    """Offsets are from the start of the buffer. Of an array, the first element is shown."""
    end = 0
    for member in sorted(members, key=lambda member: member["offset"]):
        yield from _gap(start + end, start + member["offset"], indent)
        offset, shown = start + member["offset"], "..." if _is_unsized(member) else str(member["size"])
        yield _Row(str(offset), shown, indent + member["name"], member["type"], _strides(member))
        if "struct" in member:
            element_size = _element_stride(member) or member["size"]
            yield from _rows(member["members"], offset, element_size, f"{indent}  ")
        end = member["offset"] + member["size"]
    yield from _gap(start + end, start + size, indent)


def _gap(start: int, end: int, indent: str = "") -> list[_Row]:
    return [_Row(str(start), str(end - start), indent + _PADDING)] if end > start else []


def _is_unsized(member: Json) -> bool:
    return 0 in member.get("array_lengths", [])


def _element_stride(member: Json) -> int:
    """Of the innermost array; 0 if there is none."""
    return int(member.get("array_stride", 0) // math.prod(member.get("array_lengths", [])[1:]))


def _element_bytes(member: Json) -> int:
    """Less all padding."""
    if "struct" in member:
        return sum(map(_data_bytes, member["members"]))
    return size_of(member["scalar"]) * math.prod(int(member.get(key, 1)) for key in ("components", "columns", "rows"))


def _data_bytes(member: Json) -> int:
    return int(math.prod(member.get("array_lengths", []))) * _element_bytes(member)


def _strides(member: Json) -> str:
    notes = []
    if stride := _element_stride(member):
        is_padded = "struct" not in member and "columns" not in member
        notes.append(_stride("stride", stride, _element_bytes(member) if is_padded else stride))
    if "matrix_stride" in member:
        word, count = ("row", member["rows"]) if member.get("row_major") else ("column", member["columns"])
        notes.append(_stride(f"{word} stride", member["matrix_stride"], _element_bytes(member) // count))
    if "specialized_length" in member:
        notes.append(f"{member['array_lengths'][0]} long by default")
    return ", ".join(notes)


def _stride(word: str, stride: int, used: int) -> str:
    return f"{word} {stride}" + (f" ({stride - used} of padding)" if stride > used else "")


def _vertex_buffer(entry_point: str, buffer: Json) -> str:
    rows, end = [], 0
    for each in sorted(buffer["attributes"], key=lambda attribute: attribute["offset"]):
        format = vertex_format(each["format"])
        offset, size = each["offset"], size_of(format.scalar) * format.components
        rows += _gap(end, offset)
        rows.append(_Row(str(offset), str(size), each["name"], each["format"], f"location {each['location']}"))
        end = max(end, offset + size)
    name = ".".join(filter(None, [entry_point, buffer["name"]]))
    unit = buffer["rate"] if buffer["rate"] == "vertex" or buffer["divisor"] == 1 else f"{buffer['divisor']} instances"
    title = f"{name}: vertex buffer {buffer['binding']}, {buffer['stride']} bytes for each {unit}"
    return _table(title, rows + _gap(end, buffer["stride"]))


def _table(title: str, rows: list[_Row]) -> str:
    grid = [attrs.astuple(row) for row in [_Row("offset", "size", "member", "type"), *rows]] if rows else []
    widths = [max(map(len, column)) for column in zip(*grid)]
    lines = ["  ".join(f"{cell:{side}{width or 1}}" for cell, side, width in zip(row, ">><<<", widths)) for row in grid]
    return "\n".join([title, *[f"  {line}".rstrip() for line in lines]])
