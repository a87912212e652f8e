"""How much of each limit an entry point takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from shaderlang.ir.attributes import DYNAMIC, MAX_PRIMITIVES, MAX_VERTICES, STRIDE, TOPOLOGY, WORKGROUP
from shaderlang.ir.builtins import CLIP_DISTANCE, CULL_DISTANCE
from shaderlang.ir.layout import layout_of, round_up
from shaderlang.ir.stages import FRAGMENT, GEOMETRY, MESH, VERTEX, Stage
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Image, Sampler, indexable, innermost
from shaderlang.link.bindings import is_always_in_layout, seen_by
from shaderlang.link.numbering import location_count
from shaderlang.link.program import EntryPoint, Program, StageIo, StageVariable
from shaderlang.source import Span
from shaderlang.targets.profiles.table import Profile
from shaderlang.targets.text.slots import count


class Demand(NamedTuple):
    #: A name of `settings.LIMITS`.
    limit: str
    #: With all that is counted before it.
    amount: int
    span: Span


def demands_of(program: Program, entry: EntryPoint, profile: Profile) -> Iterator[Demand]:
    yield from _of_layout(program, profile)
    yield from _of_resources(program, entry, profile)
    is_points = entry.attributes.get(TOPOLOGY) == "point_list"
    yield from of_interface(entry.stage, entry.io, profile, [*entry.inputs, *entry.outputs], is_points)
    yield from _of_workgroup(entry)
    yield from _of_emitted(entry)


def shares_of(variable: Variable, profile: Profile) -> dict[str, int]:
    """What a variable adds to each sum of a stage."""
    if variable.space in ("workgroup", "task_payload"):
        rule, unit = profile.shared_layout
        return {"shared_bytes": round_up(layout_of(variable.type, rule).size, unit)}
    return dict.fromkeys(_counted_as(variable, profile), count(variable.type))


def starts_of(io: StageIo) -> dict[str, int]:
    """What some of those sums start from."""
    return {"fragment_outputs": _end(_located(io.outputs)), "buffers": len(io.vertex_buffers)}


def of_buffer(variable: Variable, profile: Profile) -> Iterator[Demand]:
    if variable.layout and variable.space == "push_constant":
        yield Demand("push_constant_bytes", variable.layout.size, variable.span)
    if variable.layout and "uniform_buffers" in _counted_as(variable, profile):
        yield Demand("uniform_buffer_bytes", variable.layout.size, variable.span)


def _counted_as(variable: Variable, profile: Profile) -> Sequence[str]:
    """The limits of a stage that each descriptor of a resource counts against."""
    inner = innermost(variable.type)
    if variable.space == "uniform" or (variable.space == "push_constant" and not profile.has_push_constants):
        return ["uniform_buffers", "buffers"]
    if variable.space == "storage":
        access = (
            ["writable_resources", "fragment_outputs"] if variable.is_writable_resource else ["read_only_resources"]
        )
        return ["storage_buffers", "buffers", *access]
    if not isinstance(inner, Image):
        return ["samplers"] if isinstance(inner, Sampler) else []
    if inner.shape.dimension == "attachment":
        return ["input_attachments"]
    if inner.kind == "texture":
        return ["storage_images", "images", "writable_resources", *["fragment_outputs"] * variable.is_writable_resource]
    return ["sampled_images", "images", "read_only_resources", *["samplers"] * (inner.kind == "sampler")]


def _of_layout(program: Program, profile: Profile) -> Iterator[Demand]:
    """A pipeline's layout has every resource, used or not."""
    totals: Counter[str] = Counter()
    for variable, resource in program.resources.items():
        if DYNAMIC in variable.attributes:
            limit = f"dynamic_{variable.space}_buffers"
            totals[limit] += count(variable.type)
            yield Demand(limit, totals[limit], variable.span)
        if is_always_in_layout(resource):
            yield from of_buffer(variable, profile)
        if resource.set is not None and resource.binding is not None:
            yield Demand("sets", resource.set + 1, variable.span)
            yield Demand("bindings", resource.binding + 1, variable.span)


def _of_resources(program: Program, entry: EntryPoint, profile: Profile) -> Iterator[Demand]:
    totals = Counter(starts_of(entry.io))
    seen = set(seen_by(program, entry))
    for variable in dict.fromkeys([*[each for each in program.resources if each in seen], *entry.globals]):
        # A mesh stage reads the payload from elsewhere than its own shared memory.
        if variable.space == "task_payload" and entry.stage is MESH:
            continue
        for limit, amount in shares_of(variable, profile).items():
            totals[limit] += amount
            if limit != "fragment_outputs" or entry.stage is FRAGMENT:
                yield Demand(limit, totals[limit], variable.span)
        yield from of_buffer(variable, profile)


def of_interface(
    stage: Stage, io: StageIo, profile: Profile, used: Sequence[StageVariable] | None = None, is_points: bool = True
) -> Iterator[Demand]:
    """Without `used` and `is_points`, the most that it can take."""
    inputs, outputs = ([each for each in side if used is None or each in used] for side in (io.inputs, io.outputs))
    if stage is VERTEX:
        # The host feeds the attributes that are not read too.
        yield from _locations("vertex_attributes", io.inputs, profile, is_packed=False)
        for number, buffer in enumerate(io.vertex_buffers, 1):
            for attribute in buffer.attributes[:1]:
                declared = attribute.input.parameter or attribute.input
                yield Demand("vertex_buffers", number, declared.span)
                # A host may split a buffer whose stride the shader leaves open.
                if STRIDE in declared.attributes:
                    yield Demand("vertex_stride", buffer.stride, declared.attributes.spans[STRIDE])
    else:
        yield from _locations("varyings", inputs, profile, profile.links_by_name)
    if stage is FRAGMENT:
        yield from (Demand("color_targets", _end([each]), each.span) for each in _located(outputs))
    else:
        point_size = int(profile.locates_point_size and is_points)
        yield from _locations("varyings", outputs, profile, profile.links_by_name, point_size)


def _locations(
    limit: str, variables: Sequence[StageVariable], profile: Profile, is_packed: bool, taken: int = 0
) -> Iterator[Demand]:
    """Distances lie after the last location. Other builtins that take room may have one that is left out."""
    distances = _distance_locations(variables)
    taken += sum(str(each.builtin) in profile.located_builtins for each in variables if each.parameter)
    for each in sorted(_located(variables), key=lambda each: each.location or 0):
        taken += location_count(each.located_type)
        yield Demand(limit, distances + max(taken, 0 if is_packed else _end([each])), each.span)


def _of_workgroup(entry: EntryPoint) -> Iterator[Demand]:
    if not entry.stage.has_workgroup:
        return
    sizes, span = entry.attributes[WORKGROUP], entry.attributes.spans[WORKGROUP]
    yield Demand("workgroup_invocations", prod(sizes), span)
    yield from (Demand(f"workgroup_{axis}", size, span) for axis, size in zip("xyz", sizes))


def _of_emitted(entry: EntryPoint) -> Iterator[Demand]:
    attributes = entry.attributes
    for attribute, limit in [(MAX_VERTICES, "emitted_vertices"), (MAX_PRIMITIVES, "emitted_primitives")]:
        if attribute in attributes:
            yield Demand(limit, attributes[attribute], attributes.spans[attribute])
    if entry.stage is GEOMETRY:
        # A varying may take a whole location, however few components it has.
        components = sum(
            4 * location_count(each.type) if not each.builtin else layout_of(each.type, "scalar").size // 4
            for each in entry.outputs
        )
        yield Demand("geometry_components", components * attributes[MAX_VERTICES], attributes.spans[MAX_VERTICES])


def _located(variables: Iterable[StageVariable]) -> list[StageVariable]:
    return [each for each in variables if each.location is not None]


def _end(located: Iterable[StageVariable]) -> int:
    return max([(each.location or 0) + location_count(each.located_type) for each in located], default=0)


def _distance_locations(variables: Iterable[StageVariable]) -> int:
    lengths = [indexable(each.type).length for each in variables if each.builtin in (CLIP_DISTANCE, CULL_DISTANCE)]
    return round_up(sum(lengths), 4) // 4
