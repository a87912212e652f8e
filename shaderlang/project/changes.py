"""What differs between two builds, for a host that reloads its shaders while it runs."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from shaderlang.ir.stages import FRAGMENT
from shaderlang.project.manifest import OutputFiles

#: The keys of the reflection that say where data lies, and those that say where a resource is bound.
_LAYOUT_KEYS = """
    name type size offset array_stride matrix_stride row_major specialized_length expression members location
    attributes format stride rate divisor
"""
_BINDING_KEYS = "name kind set binding count stages access slot emitted_name image attachment_index"


def changes(before: OutputFiles, after: OutputFiles) -> dict[str, Any]:
    """Each variant that is new or has other files, and those that are gone."""
    old, new = _variants(before), _variants(after)
    contents = before.files | after.files
    contract = cache(lambda path: _contract(json.loads(contents[path])))
    changed = []
    for key, variant in new.items():
        earlier = old.get(key)
        if variant == earlier:
            continue
        layout, bindings = contract(earlier["reflection"]) if earlier else (None, None)
        now = contract(variant["reflection"])
        kept = _files(earlier) if earlier else []
        changed.append(
            {
                "source": key[0],
                "options": variant["options"],
                "files": [path for path in _files(variant) if path not in kept],
                "layout_changed": now[0] != layout,
                "bindings_changed": now[1] != bindings,
            }
        )
    return {
        "layout_changed": any(each["layout_changed"] for each in changed),
        "bindings_changed": any(each["bindings_changed"] for each in changed),
        "changed_variants": changed,
        "removed_variants": [{"source": key[0], "options": old[key]["options"]} for key in old if key not in new],
    }


def _variants(layout: OutputFiles) -> dict[tuple[str, int, str], dict[str, Any]]:
    """By source, by which `[[shader]]` of that source, and by options."""
    found = {}
    uses: dict[str, int] = {}
    for shader in layout.shaders:
        source = shader["source"]
        uses[source] = uses.get(source, 0) + 1
        for variant in shader["variants"]:
            found[source, uses[source], json.dumps(variant["options"], sort_keys=True)] = variant
    return found


def _files(variant: dict[str, Any]) -> list[str]:
    return [*(path for entry in variant["entry_points"] for path in entry["files"].values()), variant["reflection"]]


def _contract(reflection: dict[str, Any]) -> tuple[object, object]:
    """The layouts that the host fills or reads, and the bindings that it makes."""
    resources, entries = reflection["resources"], reflection["entry_points"]
    buffers = [each for each in resources if "size" in each] + reflection.get("pointees", [])
    vertices = [buffer for entry in entries for buffer in entry.get("vertex_buffers", ())]
    targets = [output for entry in entries if entry["stage"] == FRAGMENT.name for output in entry["outputs"]]
    bindings = [{key: each.get(key) for key in _BINDING_KEYS.split()} for each in resources]
    return _only([buffers, vertices, targets], set(_LAYOUT_KEYS.split())), bindings


def _only(data: Any, keys: set[str]) -> Any:
    if isinstance(data, dict):
        return {key: _only(value, keys) for key, value in data.items() if key in keys}
    return [_only(each, keys) for each in data] if isinstance(data, list) else data
