"""Inputs and outputs that share locations, each in its own components."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.ir.attributes import COMPONENT, LOCATION
from shaderlang.ir.types import innermost, scalar_of
from shaderlang.link.numbering import Numbering, location_count
from shaderlang.link.program import StageVariable

_COMPONENTS = 4


def _width(variable: StageVariable) -> int:
    """The components that it takes in each of its locations."""
    type = innermost(variable.type)
    return type.size * (2 if scalar_of(type).bits == 64 else 1) or _COMPONENTS


def _kind(variable: StageVariable) -> tuple[object, ...]:
    """What Vulkan wants alike in one location."""
    frequency = variable.is_patch, variable.is_per_primitive, variable.located_type is variable.type
    return innermost(variable.type).scalar, variable.interpolation, variable.sampling, frequency


def _fault(variable: StageVariable, is_between_stages: bool) -> str | None:
    first, type = variable.attributes[COMPONENT], innermost(variable.type)
    if variable.builtin or not is_between_stages:
        return "`component` only stands on a value that one stage passes to the next"
    if LOCATION not in variable.attributes:
        return "`component` needs a `location` beside it"
    if not type.size or first + _width(variable) > _COMPONENTS:
        return f"a `{type}` does not fit into a location from component {first}"
    return f"a `{type}` starts at component 0 or 2" if scalar_of(type).bits == 64 and first % 2 else None


def claim(
    report: Report, variables: Sequence[StageVariable], numbering: Numbering[StageVariable], is_between_stages: bool
) -> set[StageVariable]:
    """Claim the locations of those variables that have a `component` or meet one that has, and give them."""
    sharers: dict[int, list[StageVariable]] = {}
    claimed = set()
    for variable in sorted(variables, key=lambda each: COMPONENT not in each.attributes):
        is_marked, start = COMPONENT in variable.attributes, variable.location
        if is_marked and (message := _fault(variable, is_between_stages)):
            report.error("invalid-interface", message, variable.attributes.spans[COMPONENT])
            claimed |= set() if start is None else {variable}
        elif start is not None and (count := location_count(variable.located_type)) <= limits.LOCATIONS:
            locations = range(start, start + count)
            if is_marked or any(each in sharers for each in locations):
                claimed.add(variable)
                _check_apart(report, variable, [(at, other) for at in locations for other in sharers.get(at, ())])
                for each in locations:
                    sharers.setdefault(each, []).append(variable)
                    numbering.claim(each, 1, variable)
    return claimed


def _check_apart(report: Report, variable: StageVariable, others: Sequence[tuple[int, StageVariable]]) -> None:
    first, span = variable.position[1], variable.attributes.spans.get(LOCATION, variable.span)
    for location, other in others:
        start = other.position[1]
        if first < start + _width(other) and start < first + _width(variable):
            message = f"component {max(first, start)} of location {location} is already in use"
        elif _kind(variable) != _kind(other):
            message = f"what shares location {location} must have one scalar type, and be interpolated alike"
        else:
            continue
        report.error("location-collision", message, span, related=[(other.span, "this is there too")])
        return
