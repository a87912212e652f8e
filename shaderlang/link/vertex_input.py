"""How the host lays out the vertex buffers that feed a vertex stage."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from shaderlang.diagnostics import Report, Reported
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import FORMAT, OFFSET, PER_INSTANCE, STRIDE, Attribute
from shaderlang.ir.layout import round_up
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import F32, F64, I32, U32, Array, Field, Matrix, Scalar, Struct, Type, vector
from shaderlang.ir.vertex_formats import VERTEX_FORMATS
from shaderlang.link.numbering import location_count
from shaderlang.link.program import StageVariable, VertexAttribute, VertexBuffer

_ALIGNMENT = 4
_ENCODINGS = {"float": "float", "int": "sint", "uint": "uint"}
_OF_VERTEX_INPUTS: Sequence[Attribute[Any]] = (FORMAT, OFFSET, STRIDE, PER_INSTANCE)


def vertex_buffers(report: Report, inputs: Sequence[StageVariable]) -> list[VertexBuffer]:
    """One for each struct parameter, and a last one for all other parameters."""
    groups: dict[Variable | None, list[StageVariable]] = {}
    for input in inputs:
        if not input.builtin and input.parameter:
            groups.setdefault(input.parameter if isinstance(input.parameter.type, Struct) else None, []).append(input)
    return [_buffer(report, owner, groups[owner]) for owner in sorted(groups, key=lambda owner: owner is None)]


def check_placement(report: Report, written: Attributes, is_vertex_input: bool) -> None:
    """For the attributes of a parameter. Those of a field are left alone, since its struct may serve many stages."""
    for name in () if is_vertex_input else _OF_VERTEX_INPUTS:
        if name in written:
            report.error(
                "invalid-attribute", f"`{name}` only stands on an input from a vertex buffer", written.spans[name]
            )


def _buffer(report: Report, owner: Variable | None, inputs: Sequence[StageVariable]) -> VertexBuffer:
    attributes: list[VertexAttribute] = []
    cursor, end = owner.attributes.get(OFFSET, 0) if owner else 0, 0
    entered: set[tuple[Field | int, ...]] = set()
    for input in inputs:
        # An `offset` on a struct is that of its first field.
        for depth, step in enumerate(input.path[:-1], start=1):
            if isinstance(step, Field) and input.path[:depth] not in entered:
                entered.add(input.path[:depth])
                cursor = step.attributes.get(OFFSET, cursor)
        with suppress(Reported):
            attributes += _attributes(report, input, input.attributes.get(OFFSET, round_up(cursor, _ALIGNMENT)))
            cursor = attributes[-1].offset + VERTEX_FORMATS[attributes[-1].format].size
            end = max(end, cursor)

    written = _shared_attributes(report, list(dict.fromkeys(input.parameter for input in inputs if input.parameter)))
    stride = written.get(STRIDE, round_up(end, _ALIGNMENT))
    if stride < end or stride % _ALIGNMENT:
        wanted = f"at least {end}, where the last field ends" if stride < end else f"a multiple of {_ALIGNMENT}"
        report.error("invalid-vertex-format", f"the stride must be {wanted}", written.spans[STRIDE])
    divisor = written.get(PER_INSTANCE)
    return VertexBuffer(
        owner.name if owner else "", stride, "instance" if divisor else "vertex", divisor or 1, attributes
    )


def _shared_attributes(report: Report, parameters: Sequence[Variable]) -> Attributes:
    first = next((each for each in parameters if STRIDE in each.attributes), parameters[0])
    for other in parameters:
        has_other_rate = other.attributes.get(PER_INSTANCE) != first.attributes.get(PER_INSTANCE)
        if has_other_rate or other.attributes.get(STRIDE) not in (None, first.attributes.get(STRIDE)):
            what = "rate" if has_other_rate else "stride"
            message = f"`{other.name}` shares a vertex buffer with `{first.name}`, but has another {what}"
            help = "parameters that are no structs share one buffer; put this one in a struct"
            report.error("invalid-vertex-format", message, other.span, related=[(first.span, "")], help=help)
    return first.attributes


def _attributes(report: Report, input: StageVariable, offset: int) -> list[VertexAttribute]:
    """One for each column or element."""
    part, count = input.type, 1
    while isinstance(part, (Array, Matrix)):
        count *= part.length
        part = part.element
    format = input.attributes.get(FORMAT) or _natural_format(part)
    size = VERTEX_FORMATS[format].size
    if not _fits(format, part):
        message = f"`{format}` gives `{_natural_type(format)}`, not `{part}`"
        raise report.error(
            "invalid-vertex-format",
            message,
            input.attributes.spans[FORMAT],
            related=[(input.span, f"this is `{input.type}`")],
        )
    if offset % min(size, _ALIGNMENT):
        message = f"the offset of a `{format}` must be a multiple of {min(size, _ALIGNMENT)}"
        raise report.error("invalid-vertex-format", message, input.attributes.spans.get(OFFSET, input.span))
    assert input.location is not None
    step = round_up(size, _ALIGNMENT)
    return [
        VertexAttribute(input, input.location + index * location_count(part), offset + index * step, format)
        for index in range(count)
    ]


def _natural_format(type: Type) -> str:
    assert type.scalar
    name = f"{_ENCODINGS[type.scalar.kind]}{type.scalar.bits}"
    sized = f"{name}x{type.size}" if type.size > 1 else name
    return sized if sized in VERTEX_FORMATS else f"{name}x4"


def _natural_type(format: str) -> Type:
    row = VERTEX_FORMATS[format]
    scalar: Scalar = F64 if format.startswith("float64") else {"sint": I32, "uint": U32}.get(row.encoding, F32)
    return vector(scalar, row.components)


def _fits(format: str, type: Type) -> bool:
    given = _natural_type(format)
    assert given.scalar and type.scalar
    # Narrow formats have no three-component form.
    is_padded = type.size == 3 and given.size == 4 and VERTEX_FORMATS[format].size <= 8
    is_same_kind = given.scalar.kind == type.scalar.kind and (given.scalar is F64) == (type.scalar is F64)
    return is_same_kind and (given.size == type.size or is_padded)
