"""What a target cannot do with a feature that it has. Each function gives phrases that read on from "WGSL has no"."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from shaderlang.ir import operations as ops
from shaderlang.ir.attributes import WORKGROUP, WORKGROUP_EXTENTS
from shaderlang.ir.tree import Apply, Value
from shaderlang.ir.types import Scalar, SpecializedArray, innermost, scalar_of
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.features import Uses

Limits: TypeAlias = Iterator[tuple[str, Span]]


def two_way_samplers(bindings: BindingMap, entry: EntryPoint) -> Limits:
    """The sampler that is split off a depth image has one type."""
    for (image, compares), span in bindings.uses(entry).depth_samplers.items():
        others = bindings.program.entry_points if compares and image in bindings.samplers else ()
        if any((image, False) in bindings.uses(each).depth_samplers for each in others):
            yield "combined sampler that filters both with and without a comparison", span


def floored_extents(uses: Uses, entry: EntryPoint) -> Limits:
    """The `%` of signed integers is a polyfill, which no constant expression can call."""
    extents = [(type.extent, span) for type, span in uses.types.items() if isinstance(type, SpecializedArray)]
    extents += [(each, entry.attributes.spans[WORKGROUP]) for each in entry.attributes.get(WORKGROUP_EXTENTS) or ()]
    yield from (("`%` of signed integers in a specialised size", span) for each, span in extents if _is_floored(each))


def _is_floored(value: Value) -> bool:
    is_remainder = isinstance(value, Apply) and value.operation is ops.REMAINDER
    return (is_remainder and scalar_of(value.type).is_signed) or any(map(_is_floored, value.operands()))


def integers_between_invocations(uses: Uses, entry: EntryPoint, bits: int) -> Limits:
    """For a width of integers that the target computes with, and passes neither to a stage nor within a subgroup."""

    def has_width(scalar: Scalar | None) -> bool:
        return scalar is not None and scalar.is_integer and scalar.bits == bits

    for io in [*entry.as_written.inputs, *entry.as_written.outputs]:
        if has_width(innermost(io.type).scalar):
            yield f"{bits}-bit integer inputs or outputs", io.span
    for node in uses.subgroup_operations:
        if node.arguments and has_width(node.arguments[0].type.scalar):
            yield f"subgroup operations on {bits}-bit integers", node.span
