"""What differs between two builds, for a host that reloads its shaders while it runs."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from shaderlang.ir.attributes import ENTRY_SETTINGS
from shaderlang.ir.stages import FRAGMENT
from shaderlang.project.manifest import Json, OutputFiles, code_files, identities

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


class _Variant(NamedTuple):
    #: Of its shader, as `manifest.identities` gives it.
    identity: str
    #: What a host knows it by.
    names: Json
    entry_points: list[Json]
    #: The path of its reflection, which may not be written.
    reflection: str
    #: The paths that the manifest has.
    files: list[str]

    @property
    def options(self) -> tuple[str, str]:
        return self.identity, json.dumps(self.names["options"], sort_keys=True)

    @property
    def key(self) -> tuple[str, object]:
        return self.identity, self.names["key"] if self.names["key"] is not None else self.options


def changes(before: OutputFiles, after: OutputFiles) -> Json:
    """Each variant that is new or has other files, and those that are gone.

    A variant stays the same one if it keeps its options, or its key: its options grow when another one varies more.
    """
    old, new = list(_variants(before)), list(_variants(after))
    by_options, by_key = {each.options: each for each in old}, {each.key: each for each in old}
    contents = before.files | after.files
    contract = cache(lambda path: _contract(json.loads(contents[path])))
    changed = []
    for variant in new:
        earlier = by_options.get(variant.options) or by_key.get(variant.key)
        if earlier == variant:
            continue
        then = contract(earlier.reflection) if earlier else [None] * len(_FLAGS)
        flags = {flag: now != was for flag, now, was in zip(_FLAGS, contract(variant.reflection), then)}
        files = [path for path in variant.files if not earlier or path not in earlier.files]
        changed.append({**variant.names, "files": files, **flags})
    options, keys = {each.options for each in new}, {each.key for each in new}
    return {
        **{flag: any(each[flag] for each in changed) for flag in _FLAGS},
        "changed_variants": changed,
        "removed_variants": [each.names for each in old if each.options not in options and each.key not in keys],
    }


def _variants(layout: OutputFiles) -> Iterator[_Variant]:
    sources = [each["source"] for each in layout.shaders]
    for identity, shader, listed in zip(identities(sources), layout.shaders, layout.listed):
        for variant, own in zip(shader["variants"], listed["variants"]):
            names = {"source": shader["source"], "name": shader["name"]}
            names |= {"options": variant["options"], "key": variant.get("key")}
            files = [*code_files(own), *([own["reflection"]] if "reflection" in own else [])]
            yield _Variant(identity, names, variant["entry_points"], variant["reflection"], files)


def _contract(reflection: Json) -> tuple[object, object, object]:
    """The layouts that the host fills or reads, the bindings that it makes, and the state that it sets."""
    resources, entries = reflection["resources"], reflection["entry_points"]
    buffers = [each for each in resources if "size" in each] + reflection.get("pointees", [])
    vertices = [buffer for entry in entries for buffer in entry.get("vertex_buffers", ())]
    targets = [output for entry in entries if entry["stage"] == FRAGMENT.name for output in entry["outputs"]]
    bindings = [{key: value for key, value in each.items() if key not in _UNBOUND_KEYS} for each in resources]
    bindings += [entry["sdl3"] for entry in entries if "sdl3" in entry]
    return _only([buffers, vertices, targets], set(_LAYOUT_KEYS.split())), bindings, list(map(_state, entries))


def _state(entry: Json) -> object:
    settings = [entry.get(attribute.key) for attribute in ENTRY_SETTINGS if attribute.key]
    return entry["stage"], settings, [(each["location"], each["blend"]) for each in entry["outputs"] if "blend" in each]


def _only(data: Any, keys: set[str]) -> Any:
    if isinstance(data, dict):
        return {key: _only(value, keys) for key, value in data.items() if key in keys}
    return [_only(each, keys) for each in data] if isinstance(data, list) else data
