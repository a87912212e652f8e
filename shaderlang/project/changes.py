"""What differs between two builds, for a host that reloads its shaders while it runs."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from shaderlang.ir.attributes import ENTRY_SETTINGS
from shaderlang.ir.stages import FRAGMENT
from shaderlang.project.manifest import OutputFiles, code_files, identities

#: The keys of the reflection that say where data lies, and what it means.
_LAYOUT_KEYS = """
    name type size offset array_stride matrix_stride row_major specialized_length expression members location
    attributes format stride rate divisor enum value
"""
#: The keys of a resource that have no say in how it is bound. Any other has.
_UNBOUND_KEYS = """
    type size layout struct members array_lengths array_stride matrix_stride row_major specialized_length scalar
    components columns rows atomic enum pointer derived_from doc tag block_tag meta used
""".split()
_FLAGS = ("layout_changed", "bindings_changed", "state_changed")


def changes(before: OutputFiles, after: OutputFiles) -> dict[str, Any]:
    """Each variant that is new or has other files, and those that are gone."""
    old, new = _variants(before), _variants(after)
    contents = before.files | after.files
    contract = cache(lambda path: _contract(json.loads(contents[path])))
    changed = []
    for identity, (names, variant) in new.items():
        earlier = old[identity][1] if identity in old else None
        if old.get(identity) == (names, variant):
            continue
        then = contract(earlier["reflection"]) if earlier else [None] * len(_FLAGS)
        flags = {flag: now != was for flag, now, was in zip(_FLAGS, contract(variant["reflection"]), then)}
        kept = _files(earlier) if earlier else []
        changed.append({**names, "files": [path for path in _files(variant) if path not in kept], **flags})
    return {
        **{flag: any(each[flag] for each in changed) for flag in _FLAGS},
        "changed_variants": changed,
        "removed_variants": [names for identity, (names, _) in old.items() if identity not in new],
    }


def _variants(layout: OutputFiles) -> dict[tuple[str, str], tuple[dict[str, Any], dict[str, Any]]]:
    """By shader and options: what a host knows a variant by, and the variant."""
    found = {}
    for identity, shader in zip(identities(each["source"] for each in layout.shaders), layout.shaders):
        for variant in shader["variants"]:
            options = variant["options"]
            names = {"source": shader["source"], "name": shader["name"], "options": options, "key": variant.get("key")}
            found[identity, json.dumps(options, sort_keys=True)] = names, variant
    return found


def _files(variant: dict[str, Any]) -> list[str]:
    return [*code_files(variant), variant["reflection"]]


def _contract(reflection: dict[str, Any]) -> tuple[object, object, object]:
    """The layouts that the host fills or reads, the bindings that it makes, and the state that it sets."""
    resources, entries = reflection["resources"], reflection["entry_points"]
    buffers = [each for each in resources if "size" in each] + reflection.get("pointees", [])
    vertices = [buffer for entry in entries for buffer in entry.get("vertex_buffers", ())]
    targets = [output for entry in entries if entry["stage"] == FRAGMENT.name for output in entry["outputs"]]
    bindings = [{key: value for key, value in each.items() if key not in _UNBOUND_KEYS} for each in resources]
    bindings += [entry["sdl3"] for entry in entries if "sdl3" in entry]
    return _only([buffers, vertices, targets], set(_LAYOUT_KEYS.split())), bindings, list(map(_state, entries))


def _state(entry: dict[str, Any]) -> object:
    settings = [entry.get(attribute.key) for attribute in ENTRY_SETTINGS if attribute.key]
    return entry["stage"], settings, [(each["location"], each["blend"]) for each in entry["outputs"] if "blend" in each]


def _only(data: Any, keys: set[str]) -> Any:
    if isinstance(data, dict):
        return {key: _only(value, keys) for key, value in data.items() if key in keys}
    return [_only(each, keys) for each in data] if isinstance(data, list) else data
