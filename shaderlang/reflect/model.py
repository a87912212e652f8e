"""The reflection of a linked program. docs/reflection.md describes its keys."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.ir.attributes import (
    ALIASED,
    ATTACHMENT_INDEX,
    BLEND_INDEX,
    COHERENT,
    COMPONENT,
    CONSTANT_ID,
    DYNAMIC,
    ENTRY_SETTINGS,
    INVARIANT,
    PER_VERTEX,
    PIPELINE,
    REQUIRES,
    SEALED,
    STAGE_FLAGS,
    TAG,
    WORKGROUP_EXTENTS,
)
from shaderlang.ir.layout import Layout
from shaderlang.ir.program import Choice, Option
from shaderlang.ir.stages import STAGES, VERTEX, Stage
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Array, BufferArray, Field, Image, Pointer, Struct, Type, extent_of, innermost
from shaderlang.link.bindings import COMBINED, descriptor_of, is_always_in_layout
from shaderlang.link.program import EntryPoint, Program, Resource, StageVariable, VertexBuffer
from shaderlang.reflect import values
from shaderlang.reflect.json_text import Json, enclosed, members, render
from shaderlang.reflect.sampling import Sampling
from shaderlang.targets import Naming

if TYPE_CHECKING:
    from shaderlang.reflect.code.describing import Describer

FORMAT = 1

#: How far in an entry point, a resource or an option stands.
_DEPTH = 2
#: The `kind` of the images that take descriptors of their own, by their kind in SL and their dimension.
_IMAGE_KINDS = {
    ("sampled", "buffer"): "texel_buffer",
    ("texture", "buffer"): "storage_texel_buffer",
    ("sampled", "attachment"): "input_attachment",
}


class Reflector:
    """Variants share most of their parts, so the text of each is kept for as long as the checker's memo."""

    def __init__(self) -> None:
        self._pieces: dict[object, str] = {}
        self._interfaces: dict[object, list[str]] = {}
        self._sampling = Sampling()
        self._describer: Describer | None = None
        self._followed: dict[EntryPoint, Mapping[Pointer, Layout]] = {}

    def data(self, program: Program, entry_points: Sequence[EntryPoint], namings: Mapping[str, Naming]) -> Json:
        """A fresh copy, which the caller may change. `namings` is keyed by target."""
        found: Json = json.loads(self.text(program, entry_points, namings))
        return found

    @limits.on_deep_stack
    def text(self, program: Program, entry_points: Sequence[EntryPoint], namings: Mapping[str, Naming]) -> str:
        pointees, indices = self._pointees(program)
        host = self._host(program) if program.host else {}
        lists = {
            "entry_points": [self._entry_point(entry, namings) for entry in entry_points],
            "resources": self._resources(program, entry_points, namings, indices, host),
            "options": [self._option(option) for option in program.options],
            **({"pointees": pointees} if pointees else {}),
        }
        items = [f'"{key}": {enclosed("[]", pieces, 1)}' for key, pieces in lists.items()]
        items += [f'"host": {render(host, 1)}'] if host else []
        return enclosed("{}", [f'"format": {FORMAT}', *items], 0) + "\n"

    def _host(self, program: Program) -> Json:
        from shaderlang.reflect.code.describing import Describer  # Few shaders have anything for the host.

        self._describer = self._describer or Describer()
        return self._describer.describe(program)

    def _keep(self, key: object, piece: Json) -> str:
        return self._pieces.setdefault(key, render(piece, _DEPTH))

    def _pointees(self, program: Program) -> tuple[list[str], Mapping[Pointer, int]]:
        """The text of each pointee, and the index of each pointer's."""
        targets = dict(program.pointees)
        for entry in program.entry_points:
            if entry not in self._followed:
                self._followed[entry] = _followed_by(entry)
            targets.update(self._followed[entry])
        if not targets:
            return [], {}
        from shaderlang.reflect import pointees

        listed, indices = pointees.listed(targets)
        return [render(each, _DEPTH) for each in listed], indices

    def _entry_point(self, entry: EntryPoint, namings: Mapping[str, Naming]) -> str:
        names: tuple[object, ...] = ()
        key: tuple[object, ...] = (entry,)
        for target, naming in namings.items():
            described = repr((naming.needs.get(entry), naming.described.get(entry)))
            key += (target, naming.entry_points.get(entry), described)
            if naming.stage_variables:
                names += (target, *map(naming.stage_variables.get, [*entry.io.inputs, *entry.io.outputs]))
        if known := self._pieces.get((key, names)):
            return known
        if not entry.io.inputs and not entry.io.outputs:  # It may fit on one line.
            return self._keep((key, names), _entry_point(entry, namings) | _interface(entry, namings))
        interface = (entry.io, entry.inputs, entry.outputs, names)
        if interface not in self._interfaces:
            self._interfaces[interface] = members(_interface(entry, namings), _DEPTH)
        lines = [*members(_entry_point(entry, namings), _DEPTH), *self._interfaces[interface]]
        return self._pieces.setdefault((key, names), enclosed("{}", lines, _DEPTH))

    def _resources(
        self,
        program: Program,
        entry_points: Sequence[EntryPoint],
        namings: Mapping[str, Naming],
        pointees: Mapping[Pointer, int],
        host: Json,
    ) -> list[str]:
        # The numbers are Vulkan's, where the targets have different binding models.
        first = namings.get("spv") or next(iter(namings.values()), None)
        resources = first.numbers if first and first.numbers else program.resources
        stages: dict[Variable, tuple[Stage, ...]] = {}
        marked = self._sampling.marked(entry_points)
        for entry in entry_points:
            for variable in entry.globals:
                stages[variable] = (*stages.get(variable, ()), entry.stage)
        inputs = {each["name"]: each["derived_from"] for each in host.get("functions", []) if "derived_from" in each}
        bound = _bound_as(program)
        slots = [(target, naming.resources) for target, naming in namings.items()]

        pieces = []
        for variable, resource in resources.items():
            users, is_marked = stages.get(variable, ()), variable in marked
            key: tuple[object, ...] = (variable, resource.set, resource.binding, resource.block, is_marked, users)
            if pointees and variable.type.has_pointers:
                key += tuple(pointees.items())
            for target, by_variable in slots:
                if slot := by_variable.get(variable):
                    key += (target, slot.name, slot.slot, slot.group, repr(slot.extra) if slot.extra else None)
            more: Json = {}
            if variable.name in inputs:
                more["derived_from"] = inputs[variable.name]
            if variable in bound:
                more["bound_as"] = bound[variable]
            if more:
                key += (repr(more),)
            piece = self._pieces.get(key)
            pieces.append(
                piece or self._keep(key, _resource(variable, resource, users, namings, pointees, is_marked) | more)
            )
        return pieces

    def _option(self, option: Option) -> str:
        return self._pieces.get(option) or self._keep(option, _option(option))


def _bound_as(program: Program) -> dict[Variable, str]:
    """For each `aliased` external whose binding has another type of descriptor than its own, a `kind` of that type."""
    if not any(ALIASED in variable.attributes for variable in program.resources):
        return {}
    from shaderlang.link import aliases

    kinds = {descriptor_of(each): _kind(each) for each in program.resources} | {COMBINED: "sampler"}
    held = aliases.descriptors(program.entry_points, program.resources)
    return {each: kinds[descriptor] for each, descriptor in held.items() if descriptor != descriptor_of(each)}


def _followed_by(entry: EntryPoint) -> Mapping[Pointer, Layout]:
    if all(variable.space != "device" for variable in entry.as_written.globals):
        return {}
    from shaderlang.reflect import pointees

    return pointees.followed_by(entry)


def _entry_point(entry: EntryPoint, namings: Mapping[str, Naming]) -> Json:
    found: Json = {"name": entry.name, "stage": entry.stage.name, **values.doc(entry.function.signature.doc)}
    if names := {target: each.entry_points[entry] for target, each in namings.items() if entry in each.entry_points}:
        found["emitted_name"] = names
    if PIPELINE in entry.attributes:
        found["pipeline"] = entry.attributes[PIPELINE]
    if needs := {target: each.needs[entry] for target, each in namings.items() if entry in each.needs}:
        found["needs"] = needs
    for naming in namings.values():
        found |= naming.described.get(entry, {})
    settings = entry.settings
    for attribute in ENTRY_SETTINGS:
        if attribute.key and attribute in settings:
            found[attribute.key] = settings[attribute]
    if WORKGROUP_EXTENTS in settings:
        from shaderlang.reflect import extents

        found["specialized_workgroup"] = [extents.described(each) for each in entry.workgroup_extents]
    if entry.stage.is_meshing or entry.stage.is_ray:
        from shaderlang.reflect import payloads

        found |= payloads.sizes(entry)
    return found


def _interface(entry: EntryPoint, namings: Mapping[str, Naming]) -> Json:
    """The further keys of an entry point, which those with the same inputs and outputs share."""
    found: Json = {"inputs": [], "outputs": [], "builtins": []}
    io = entry.io
    for direction, variables, used in [("input", io.inputs, entry.inputs), ("output", io.outputs, entry.outputs)]:
        for variable in variables:
            described = _stage_variable(variable, variable in used, namings)
            if blend := io.blends.get(variable):
                equations = {"color": blend.color._asdict(), "alpha": blend.alpha._asdict()}
                described["blend"] = {"write_mask": blend.write_mask, **equations}
            if entry.stage is VERTEX and variable.parameter and not variable.builtin:
                described |= _default(variable.parameter.type, variable)
            if variable.builtin:
                found["builtins"].append(described | {"direction": direction})
            else:
                found[f"{direction}s"].append(described)
    if entry.stage is VERTEX:
        found["vertex_buffers"] = [_vertex_buffer(*each) for each in enumerate(io.vertex_buffers)]
    return found


def _stage_variable(variable: StageVariable, is_used: bool, namings: Mapping[str, Naming]) -> Json:
    type, is_per_vertex = variable.located_type, PER_VERTEX in variable.attributes
    found: Json = {"name": variable.name, "type": type.name}
    found |= {"builtin": variable.builtin.name} if variable.builtin else {"location": variable.location}
    found |= {"used": is_used, **values.shape(type)}
    optional = {
        "interpolation": variable.interpolation,
        "sampling": variable.sampling,
        "patch": variable.is_patch,
        "vertices": 3 if is_per_vertex else 0 if variable.is_per_primitive else variable.vertices,
        "per_vertex": is_per_vertex,
        "per_primitive": variable.is_per_primitive,
        "component": variable.attributes.get(COMPONENT),
        "blend_index": variable.attributes.get(BLEND_INDEX),
        "invariant": variable.attributes.get(INVARIANT),
        "emitted_name": {
            target: naming.stage_variables[variable]
            for target, naming in namings.items()
            if naming.stage_variables and variable in naming.stage_variables
        },
    }
    found |= {key: each for key, each in optional.items() if each}
    is_declared = variable.path or variable.parameter
    return found | (values.notes(variable.span, variable.attributes) if is_declared else {})


def _default(parameter: Type, variable: StageVariable) -> Json:
    """What the fields on the way to a vertex input give it."""
    if not any(isinstance(step, Field) and step.default is not None for step in variable.path):
        return {}
    data = parameter.default
    for step in variable.path:
        data = data[step.index if isinstance(step, Field) else step]
    return {"default": values.value(variable.type, data)}


def _vertex_buffer(binding: int, buffer: VertexBuffer) -> Json:
    found: Json = {"name": buffer.name}
    parameter = buffer.attributes[0].input.parameter if buffer.name and buffer.attributes else None
    if parameter and isinstance(parameter.type, Struct):
        found["type"] = parameter.type.name
    attributes = [
        {"name": each.input.name, "location": each.location, "offset": each.offset, "format": each.format}
        for each in buffer.attributes
    ]
    rate = {"rate": buffer.rate, "divisor": buffer.divisor}
    return found | {"binding": binding, "stride": buffer.stride, **rate, "attributes": attributes}


def _resource(
    variable: Variable,
    resource: Resource,
    stages: Sequence[Stage],
    namings: Mapping[str, Naming],
    pointees: Mapping[Pointer, int],
    is_marked: bool,
) -> Json:
    """`is_marked` is what `Sampling` says of it."""
    type, inner = variable.type, innermost(variable.type)
    found: Json = {
        "name": variable.name,
        "kind": _kind(variable),
        "type": type.element.name if isinstance(type, BufferArray) else type.name,
        "set": resource.set,
        "binding": resource.binding,
        "count": _descriptor_count(type),
        "used": bool(stages),
        "stages": [name for name, stage in STAGES.items() if stage in (resource.block.get(STAGE_FLAGS) or stages)],
        **values.notes(variable.span, variable.attributes),
    }
    if type.is_resource and (extent := extent_of(type)):
        from shaderlang.reflect import extents

        found["specialized_count"] = extents.described(extent)
    if TAG in resource.block:
        found["block_tag"] = resource.block[TAG]
    layout = {
        "fixed_stages": STAGE_FLAGS in resource.block,
        "sealed": SEALED in resource.block and resource.block_name,
        "in_layout": is_always_in_layout(resource),
    }
    found |= {key: each for key, each in layout.items() if each}
    for attribute in (ALIASED, COHERENT, DYNAMIC, ATTACHMENT_INDEX):
        if attribute in variable.attributes:
            found[attribute.name] = attribute is ALIASED or variable.attributes.get(attribute)
    for target, naming in namings.items():
        if slot := naming.resources.get(variable):
            for key, each in {"emitted_name": slot.name, "slot": slot.slot, **(slot.extra or {})}.items():
                found.setdefault(key, {})[target] = each
            if slot.group not in (None, resource.set or 0):
                found.setdefault("group", {})[target] = slot.group
    if variable.layout:
        found |= {"access": variable.access, "layout": variable.layout.rule}
        found |= values.contents(variable.layout, pointees)
        found.setdefault("members", [])
    elif isinstance(inner, Image):
        found["image"] = _image(inner) | {"filtered": is_marked}
        found |= {"access": inner.access} if inner.access else {}
    elif is_marked:
        found["filters"] = False
    elif variable.space == "primitive":
        found |= values.shape(type)
    return found


def _kind(variable: Variable) -> str:
    inner = innermost(variable.type)
    if isinstance(inner, Image):
        return _IMAGE_KINDS.get((inner.kind, inner.shape.dimension), inner.kind)
    return inner.name if variable.space == "handle" else variable.space


def _descriptor_count(type: Type) -> int:
    return type.length * _descriptor_count(type.element) if isinstance(type, Array) and type.is_resource else 1


def _image(image: Image) -> Json:
    return {
        "dimension": image.shape.dimension,
        "arrayed": image.shape.is_arrayed,
        "multisampled": image.shape.is_multisampled,
        "depth": image.is_depth,
        "scalar": image.component.name,
        **({"format": image.format} if image.format else {}),
    }


def _option(option: Option) -> Json:
    found: Json = {"name": option.name, "type": option.type_name, "value": _choice(option.value)}
    if option.default:
        found["default"] = _choice(option.default)
    if option.values is not None:
        found["values"] = [_choice(each) for each in option.values]
    if REQUIRES in option.attributes:
        found["requires"] = option.attributes[REQUIRES]
    if option.specialization:
        found["constant_id"] = option.attributes[CONSTANT_ID]
    if option.type:
        found |= values.shape(option.type)
    return found | values.doc(option.doc) | values.labels(option.attributes)


def _choice(choice: Choice) -> object:
    return choice[0] if isinstance(choice, tuple) else values.value(choice.type, choice.data)
