"""Refuses the `offset` attributes in a buffer that break a field's alignment, or make two fields overlap.

Only a buffer can tell: its rule gives the alignments, and in a vertex buffer the same fields may overlap.
"""

from __future__ import annotations

from shaderlang.diagnostics import Label, Report
from shaderlang.ir.attributes import CAPPED, OFFSET
from shaderlang.ir.layout import Layout, field_demands, round_up
from shaderlang.ir.types import Field, Struct
from shaderlang.source import Span


def check_offsets(report: Report, buffer: Layout, declaration: Span) -> None:
    waiting, seen = [buffer], {buffer}
    while waiting:
        layout = waiting.pop()
        if isinstance(layout.type, Struct) and layout.type.places_fields:
            use = (declaration, f"this buffer lays it out by `{layout.rule}`")
            if _are_aligned(report, layout.type, layout, use):
                _check_overlaps(report, layout.type, layout, use)
        inner = [each for each in dict.fromkeys(layout.members) if each.has_placed_fields and each not in seen]
        seen.update(inner)
        waiting += inner


def _are_aligned(report: Report, struct: Struct, layout: Layout, use: Label) -> bool:
    are_aligned = True
    for field, member, offset in zip(struct.fields, layout.members, layout.offsets):
        alignment = field_demands(member, layout.rule)[0]
        if offset % alignment:
            are_aligned = False
            message = f"`{field.name}` cannot start at byte {offset}: a `{field.type}` is aligned to {alignment} bytes"
            help = f"the next offset that it can have is {round_up(offset, alignment)}"
            report.error("invalid-layout", message, field.attributes.spans[OFFSET], related=[use], help=help)
    return are_aligned


def _may_grow(field: Field) -> bool:
    if not field.type.is_specialized or CAPPED in field.attributes:
        return field.type.is_unsized
    from shaderlang.check.expressions import extents

    return field.type.is_unsized or extents.may_grow(field.type)


def _check_overlaps(report: Report, struct: Struct, layout: Layout, use: Label) -> None:
    """Of two fields that overlap, the one that is declared later has the error."""
    ends = [offset + field_demands(each, layout.rule)[1] for offset, each in zip(layout.offsets, layout.members)]
    first, *others = layout.in_memory_order()
    # Of the fields so far, the one that reaches furthest.
    furthest = struct.fields[first]
    blamed = set()
    for field in [struct.fields[index] for index in others]:
        if _may_grow(furthest) or layout.offsets[field.index] < ends[furthest.index]:
            earlier, later = (furthest, field) if furthest.index < field.index else (field, furthest)
            if later not in blamed:
                blamed.add(later)
                extent = f"this starts at byte {layout.offsets[earlier.index]}, and ends before {ends[earlier.index]}"
                report.error(
                    "invalid-layout",
                    f"`{later.name}`, at byte {layout.offsets[later.index]}, overlaps `{earlier.name}`",
                    later.attributes.spans.get(OFFSET, later.span),
                    related=[(earlier.span, extent), use],
                )
        if not _may_grow(furthest) and (_may_grow(field) or ends[field.index] > ends[furthest.index]):
            furthest = field
