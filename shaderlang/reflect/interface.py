"""The interface of a variant: the part of its reflection from which the bindings' definitions are made.

A build caches those definitions under the interfaces of all its shaders. With a pack, an interface holds nothing that
the body of a function decides, and so neither do the bindings.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from shaderlang.reflect import Json

#: How the keys of a resource end that hold a number for each target, such as `sampler_slot`.
TARGET_NUMBERS = ("slot", "space", "group")
#: The keys of an entry point that are sizes in bytes, of what it takes or passes on.
PAYLOAD_SIZES = ("payload_size", "hit_attribute_size", "callable_data_size", "task_payload_size")

_OF_USE = frozenset(
    """used filtered filters emitted_name sampler_name sampler_compares register_class texture_units in_layout
    blend""".split()
)
_OF_ENTRY_POINTS = "name stage vertex_buffers workgroup specialized_workgroup max_vertices max_primitives".split()
#: Where a stage has the variables whose locations a host needs: vertex attributes and colour targets.
FACING_THE_HOST = {"vert": "inputs", "frag": "outputs"}
_REMARKS = frozenset(["doc", "tag", "block_tag", "meta", "default"])


def is_for_sdl(reflection: Json) -> bool:
    return any("sdl3" in point for point in reflection["entry_points"])


def interface_of(reflection: Json, is_packed: bool) -> Json:
    resources = [_resource(each, is_packed) for each in reflection["resources"]]
    if is_packed and is_for_sdl(reflection):
        # SDL's model numbers only what a stage uses, and resources are listed by their numbers.
        resources = [each | {"set": None, "binding": None} for each in sorted(resources, key=itemgetter("name"))]
    found = {
        **reflection,
        "resources": resources,
        "entry_points": [_entry_point(each, is_packed) for each in reflection["entry_points"]],
    }
    if is_packed and "pointees" in found:
        found["pointees"] = _declared_pointees(reflection)
    return found


def _resource(resource: Json, is_packed: bool) -> dict[str, Any]:
    found = _without_use(resource)
    if "image" in found:
        found["image"] = _without_use(found["image"])
    if "sealed" not in found:
        found.pop("bound_as", None)  # It follows use, but the layout of a sealed set cannot do without it.
    if not found.get("fixed_stages"):
        del found["stages"]
    kept = {key: value for key, value in found.items() if not (is_packed and key.endswith(TARGET_NUMBERS))}
    if "sealed" in found:
        # The bindings hold WebGPU's layout of the set too, whose numbers only the block's declarations decide.
        kept |= {key: {"wgsl": found[key]["wgsl"]} for key in found if key not in kept and "wgsl" in found[key]}
    return kept


def _entry_point(point: Json, is_packed: bool) -> Json:
    found = {key: point[key] for key in [*_OF_ENTRY_POINTS, *([] if is_packed else PAYLOAD_SIZES)] if key in point}
    found |= {"inputs": [], "outputs": [], **({"sdl3": {}} if "sdl3" in point else {})}
    if key := FACING_THE_HOST.get(point["stage"]):
        found[key] = list(map(_without_use, point[key]))
    return found


def _without_use(part: Json) -> dict[str, Any]:
    return {key: value for key, value in part.items() if key not in _OF_USE}


def _declared_pointees(reflection: Json) -> Sequence[Json]:
    """Those that buffers lead to. They are listed before those that only code follows."""
    pointees: Sequence[Json] = reflection["pointees"]
    reached: set[int] = set()
    waiting = list(_pointees_in(reflection["resources"]))
    while waiting:
        if (index := waiting.pop()) not in reached:
            reached.add(index)
            waiting += _pointees_in([pointees[index]])
    return pointees[: max(reached, default=-1) + 1]


def _pointees_in(parts: Sequence[Json]) -> Iterator[int]:
    for part in parts:
        if "pointee" in part.get("pointer", {}):
            yield part["pointer"]["pointee"]
        yield from _pointees_in(part.get("members", []))


def digest(interfaces: Sequence[Json], varied: Iterable[Iterable[str]]) -> int:
    """Of what a host that was compiled with the bindings relies on, in the interfaces of a packed shader.

    `varied` has the options that each variant names. The values of all the others are compiled into the host's keys.
    """
    switches = set[str]().union(*varied)
    parts = _each_once([*each["resources"], *each["entry_points"], *each.get("pointees", [])] for each in interfaces)
    parts += _each_once([each["host"]] for each in interfaces if "host" in each)
    for option in _each_once(each["options"] for each in interfaces):
        unused = ["values", "requires", *["value"] * (option["name"] in switches)]
        parts.append({key: value for key, value in option.items() if key not in unused})
    texts = {json.dumps(_without_remarks(part), sort_keys=True) for part in parts}
    return zlib.crc32("".join(sorted(texts)).encode())


def _each_once(lists: Iterable[Iterable[Json]]) -> list[Json]:
    return list({id(part): part for parts in lists for part in parts}.values())


def _without_remarks(value: object) -> object:
    if isinstance(value, dict):
        # The keys within a `value` are the names of a struct's fields.
        kept = {key: each for key, each in value.items() if key not in _REMARKS}
        return {key: each if key == "value" else _without_remarks(each) for key, each in kept.items()}
    return list(map(_without_remarks, value)) if isinstance(value, list) else value


def folded(interfaces: Iterable[Json]) -> Json:
    """As data in which each distinct value, or item of a list, stands once. Variants share most."""
    numbers: dict[str, int] = {}

    def number(part: object) -> int:
        return numbers.setdefault(json.dumps(part), len(numbers))

    listed = [
        {key: list(map(number, value)) if isinstance(value, list) else number(value) for key, value in each.items()}
        for each in interfaces
    ]
    return {"parts": list(map(json.loads, numbers)), "interfaces": listed}


def unfolded(data: Json) -> list[Json]:
    """Equal items are the very same object."""
    parts = data["parts"]
    return [
        {
            key: [parts[n] for n in value] if isinstance(value, list) else parts[value]
            for key, value in interface.items()
        }
        for interface in data["interfaces"]
    ]
