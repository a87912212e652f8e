"""What a pipeline needs of a variant, as the records of a pack's tables.

A pack stores them, and the bindings of a build without one spell them out, so a host gets the same from both.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from shaderlang.ir.layout import round_up
from shaderlang.ir.stages import FRAGMENT, MESH, STAGES, TESS_CONTROL, VERTEX
from shaderlang.reflect import Json, fixed_state, vulkan
from shaderlang.reflect.bindings import Variant
from shaderlang.reflect.host.vertices import vertex_format
from shaderlang.reflect.interface import is_for_sdl
from shaderlang.reflect.keys import variant_key
from shaderlang.reflect.pack.reader import SCHEMA, SHC_NONE
from shaderlang.reflect.stage_flags import StagesOf

#: The named tuple of one of the tables in `SCHEMA`. The `code` of a file is a `File`.
Record = Any

#: Far more than any device binds. A variant with a higher set gets no Vulkan state, rather than a table of gaps.
MOST_SETS = 256

_BLANKS = {
    name: {field: "" if mark == "text" else () if "[" in mark else 0 for field, mark in table.marks.items()}
    for name, table in SCHEMA.items()
}
#: The keys of a resource that have a number or a word for each target.
_BY_TARGET = (
    "slot space group register_class emitted_name sampler_slot sampler_name sampler_compares sizes_slot".split()
)
_CULLING = {"none": "none", "front": "front_bit", "back": "back_bit"}
_WINDINGS = {"ccw": "counter_clockwise", "cw": "clockwise"}
_GAP = {**fixed_state.OPAQUE, "write_mask": ""}


def _record(table: str, **fields: object) -> Record:
    """The fields that are not given are zero or empty."""
    return SCHEMA[table].record(**_BLANKS[table] | fields)


def variant(variant: Variant, stages: StagesOf, steps: Mapping[str, str]) -> Record:
    """Without what only a pack holds: `options`, `web` and the digests of files."""
    reflection = variant.reflection
    points, resources = reflection["entry_points"], reflection["resources"]
    # SDL makes its own layouts, in which one resource may have a binding for each stage.
    laid_out = [] if is_for_sdl(reflection) else resources
    pushed = [each for each in laid_out if each["kind"] == "push_constant" and each["size"]]
    return _record(
        "variant",
        key=variant_key(reflection["options"]),
        files=files(variant, steps),
        resources=tuple(_resource(each, points, stages, steps) for each in resources),
        entry_points=tuple(_entry_point(each, points, steps) for each in points),
        sets=_sets(laid_out, stages),
        # One range for all: each starts at 0, and a push must name every stage whose range it touches.
        push_constant_size=round_up(max([each["size"] for each in pushed], default=0), 4),
        push_constant_stages=_flags({stage for each in pushed for stage in stages(each)}) if pushed else 0,
    )


def files(variant: Variant, steps: Mapping[str, str]) -> tuple[Record, ...]:
    return tuple(
        _record(
            "file",
            entry_point=point["name"],
            stage=point["stage"],
            target=target,
            emitted_name=emitted_name(point, target, steps),
            code=file,
        )
        for point, own in zip(variant.reflection["entry_points"], variant.files)
        for target, file in own.items()
    )


def emitted_name(point: Json, target: str, steps: Mapping[str, str]) -> str:
    return str(point.get("emitted_name", {}).get(_origin(target, steps), point["name"]))


def _origin(target: str, steps: Mapping[str, str]) -> str:
    """The compiler's target from which a chain of steps has made this one."""
    while target in steps:
        target = steps[target]
    return target


def _flags(stages: set[str]) -> int:
    return vulkan.stage_flags(stages) or vulkan.SHADER_STAGE["all"]


def _resource(resource: Json, points: Sequence[Json], stages: StagesOf, steps: Mapping[str, str]) -> Record:
    slots = list(_slots(resource, points))
    slots += [slot._replace(target=made) for made in steps for slot in slots if slot.target == _origin(made, steps)]
    return _record(
        "resource",
        name=resource["name"],
        kind=resource["kind"],
        set=SHC_NONE if resource["set"] is None else resource["set"],
        binding=SHC_NONE if resource["binding"] is None else resource["binding"],
        count=min(resource["count"], SHC_NONE),
        size=min(resource.get("size", 0), SHC_NONE),
        dynamic=int(resource.get("dynamic", False)),
        stages=_flags(stages(resource)),
        used=int(resource["used"]),
        target_slots=tuple(slots),
    )


def _slots(resource: Json, points: Sequence[Json]) -> Iterator[Record]:
    slot = SCHEMA["slot"].record
    for key in _BY_TARGET:
        for target, value in resource.get(key, {}).items():
            if value is not None and not target.startswith("spv"):
                number, text = (SHC_NONE, value) if isinstance(value, str) else (min(int(value), SHC_NONE), "")
                yield slot(target, key, number, text)
    for target, units in resource.get("texture_units", {}).items():
        yield from (slot(target, "texture_unit", unit["slot"], unit["name"]) for unit in units)
    for point in points:
        for each in point.get("sdl3", {}).get("resources", []):
            if each["name"] == resource["name"]:
                yield slot("sdl3", point["stage"], each["slot"], point["name"])


def _sets(resources: Sequence[Json], stages: StagesOf) -> tuple[Record, ...]:
    described = [each for each in resources if each["kind"] in vulkan.DESCRIPTOR_OF_KIND]
    count = max([each["set"] + 1 for each in described], default=0)
    numbers = range(count if count <= MOST_SETS else 0)
    return tuple(descriptor_set([each for each in described if each["set"] == n], stages) for n in numbers)


def has_layout(variant: Record) -> bool:
    return all(each.set < MOST_SETS or each.kind not in vulkan.DESCRIPTOR_OF_KIND for each in variant.resources)


def descriptor_set(resources: Sequence[Json], stages: StagesOf) -> Record:
    number, descriptors = itemgetter("binding"), []
    # Aliased resources share a binding, and have one type of descriptor.
    for binding, (first, *others) in groupby(sorted(resources, key=number), number):
        sharing = list(filter(vulkan.is_served, [first, *others]))
        counts = [each["count"] for each in sharing]
        is_dynamic = any(each.get("dynamic") for each in sharing)
        descriptor = _record(
            "descriptor",
            binding=binding,
            descriptor_type=vulkan.DESCRIPTOR_TYPE[vulkan.descriptor_of(first) + "_dynamic" * is_dynamic],
            count=min(max(counts), SHC_NONE),
            bindless=int(not all(counts)),
            stages=_flags({stage for each in sharing for stage in stages(each)}),
        )
        descriptors.append(descriptor)
    return _record("set", descriptors=tuple(descriptors))


def _entry_point(point: Json, points: Sequence[Json], steps: Mapping[str, str]) -> Record:
    stage, buffers = STAGES[point["stage"]], point.get("vertex_buffers", [])
    sdl_counts = {
        key.removeprefix("num_").removeprefix("readonly_"): count
        for key, count in point.get("sdl3", {}).items()
        if key.startswith("num_")
    }
    return _record(
        "entry_point",
        name=point["name"],
        stage=stage.name,
        vulkan_name=emitted_name(point, "spv", steps),
        vulkan_stage=vulkan.stage_flags([stage.name]),
        **{f"workgroup_{axis}": size for axis, size in zip("xyz", point.get("workgroup", []))},
        payload_size=point.get("payload_size", 0),
        hit_attribute_size=point.get("hit_attribute_size", 0),
        control_points=_control_points(point) if stage is TESS_CONTROL else 0,
        **sdl_counts,
        vertex_buffers=tuple(map(_vertex_buffer, buffers)),
        attributes=tuple(_attribute(each, buffer, point) for buffer in buffers for each in buffer["attributes"]),
        states=(_state(point, points),) if stage in (VERTEX, MESH) else (),
        attachments=tuple(_attachment(each or _GAP) for each in fixed_state.blends(point)) if stage is FRAGMENT else (),
    )


def _control_points(point: Json) -> int:
    inputs = [*point["inputs"], *[each for each in point["builtins"] if each["direction"] == "input"]]
    return int(max([each.get("vertices", 0) for each in inputs], default=0) or point["output_vertices"])


def _vertex_buffer(buffer: Json) -> Record:
    fields = {key: buffer[key] for key in ("name", "binding", "stride", "divisor")}
    return _record("vertex_buffer", **fields, rate=vulkan.VERTEX_INPUT_RATE[buffer["rate"]])


def _attribute(attribute: Json, buffer: Json, point: Json) -> Record:
    # An input lists only the first of its locations.
    before = [each for each in point["inputs"] if each["location"] <= attribute["location"]]
    is_used = max(before, key=itemgetter("location"))["used"]
    fields = {key: attribute[key] for key in ("name", "location", "offset", "format")}
    format = vulkan.FORMAT[vertex_format(attribute["format"]).vulkan]
    return _record("attribute", **fields, binding=buffer["binding"], vulkan_format=format, used=int(is_used))


def _state(point: Json, points: Sequence[Json]) -> Record:
    stages = [STAGES[each["stage"]] for each in points]
    is_tessellated = TESS_CONTROL in stages and stages.count(VERTEX) == 1
    is_patches = is_tessellated and "topology" not in point
    bias = point.get("depth_bias", {})
    faces = fixed_state.stencil_faces(point)
    front, back = faces or [fixed_state.NO_STENCIL] * 2
    return _record(
        "state",
        topology=vulkan.PRIMITIVE_TOPOLOGY["patch_list" if is_patches else fixed_state.setting(point, "topology")],
        polygon_mode=vulkan.POLYGON_MODE[fixed_state.setting(point, "polygon_mode")],
        cull_mode=vulkan.CULL_MODE[_CULLING[fixed_state.setting(point, "cull")]],
        front_face=vulkan.FRONT_FACE[_WINDINGS[fixed_state.setting(point, "front_face")]],
        depth_clamp=int(point.get("depth_clamp", False)),
        depth_bias=int(bool(bias)),
        depth_bias_constant=float(bias.get("constant", 0)),
        depth_bias_slope=float(bias.get("slope", 0)),
        depth_test=int(fixed_state.tests_depth(point)),
        depth_store=int(fixed_state.stores_depth(point)),
        depth_compare=vulkan.COMPARE_OP[fixed_state.depth_comparison(point)],
        stencil_test=int(bool(faces)),
        **_stencil("front", front),
        **_stencil("back", back),
        alpha_to_coverage=int(point.get("alpha_to_coverage", False)),
    )


def _stencil(face: str, stencil: Json) -> dict[str, int]:
    operations = {f"{face}_{key}": vulkan.STENCIL_OP[stencil[key]] for key in ("pass", "fail", "depth_fail")}
    return operations | {f"{face}_compare": vulkan.COMPARE_OP[stencil["compare"]]}


def _attachment(blend: Json) -> Record:
    parts = {"src": vulkan.BLEND_FACTOR, "dst": vulkan.BLEND_FACTOR, "op": vulkan.BLEND_OP}
    return _record(
        "attachment",
        blend=int(fixed_state.is_blending(blend)),
        **{f"{side}_{part}": words[blend[side][part]] for side in ("color", "alpha") for part, words in parts.items()},
        write_mask=sum(vulkan.COLOR_COMPONENT[f"{channel}_bit"] for channel in blend["write_mask"]),
    )
