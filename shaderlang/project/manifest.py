"""`manifest.json`, which tells the host the files of each variant."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from shaderlang.project.cache import MISSHAPEN
from shaderlang.project.config import Step
from shaderlang.project.results import Compiled, Shader
from shaderlang.project.schema import DEVICE_NAME

MANIFEST = "manifest.json"
FORMAT = 1

Json = dict[str, Any]


class OutputFiles:
    """Gives each distinct output its place: the folder of the first shader that has it."""

    def __init__(self) -> None:
        #: By path in the output folder, whether or not they are written there.
        self.files: dict[str, bytes] = {}
        #: As the manifest lists them, but that each variant has its reflection.
        self.shaders: list[Json] = []
        #: Just as the manifest lists them.
        self.listed: list[Json] = []
        self._paths: dict[str, str] = {}

    def add(self, shader: Shader, compiled: Compiled, steps: Sequence[Step]) -> None:
        folder, paths = folder_of(shader.name), self._paths
        for name, content in compiled.files.items():
            self.files[paths.setdefault(name, f"{folder}/{name}")] = content
        variants = [
            {
                "options": variant.options,
                **({} if variant.key is None else {"key": variant.key}),
                "reflection": paths[variant.reflection],
                "entry_points": [
                    {"name": name, "stage": stage, "files": {target: paths[file] for target, file in files.items()}}
                    for name, stage, files in variant.entry_points
                ],
            }
            for variant in compiled.variants
        ]
        targets = compiled.variants[0].entry_points[0][2]
        made = {step.target: step.source for step in steps if step.target in targets}
        head = {"source": shader.source, "name": shader.name, **({"steps": made} if made else {})}
        self.shaders.append({**head, "variants": variants})
        if not shader.table.reflection:
            variants = [{key: value for key, value in each.items() if key != "reflection"} for each in variants]
        self.listed.append({**head, "variants": variants})

    def manifest(self, bindings: Mapping[str, str], pack: str | None) -> Json:
        indexes = {"bindings": dict(bindings), "pack": pack}
        return {"format": FORMAT, **{key: value for key, value in indexes.items() if value}, "shaders": self.listed}

    def code(self) -> set[str]:
        return {path for shader in self.shaders for variant in shader["variants"] for path in code_files(variant)}


def folder_of(name: str) -> str:
    """For a shader's outputs: one that every system can hold, in the output folder itself."""
    folder = re.sub(r"[^\w-]", "_", name) or "_"
    return f"{folder}_" if re.fullmatch(DEVICE_NAME, folder) else folder


def identities(sources: Iterable[str]) -> Iterator[str]:
    """What tells a shader from one build to the next: its source, and which `[[shader]]` of that source it is."""
    uses: dict[str, int] = {}
    for source in sources:
        uses[source] = uses.get(source, 0) + 1
        yield f"{uses[source]} {source}"


def code_files(variant: Json) -> list[str]:
    return [path for entry in variant["entry_points"] for path in entry["files"].values()]


def manifest_text(manifest: Json) -> bytes:
    """With a line for each variant."""
    # JSON escapes the quotes in strings, so these can only match its own structure.
    text = json.dumps(manifest).replace('{"source": ', '\n {"source": ').replace('{"options": {', '\n  {"options": {')
    return text.replace(", \n", ",\n").encode() + b"\n"


def loose_files(manifest: Json) -> list[str]:
    """The code and the reflections that lie beside a manifest."""
    found = []
    for shader in manifest["shaders"]:
        for variant in shader["variants"]:
            found += [] if "pack" in manifest else code_files(variant)
            found += [variant["reflection"]] if "reflection" in variant else []
    return list(dict.fromkeys(found))


def named_files(manifest: Json) -> list[str]:
    pack = [manifest["pack"]] if "pack" in manifest else []
    return [*loose_files(manifest), *manifest.get("bindings", {}).values(), *pack]


def parse_manifest(text: bytes) -> Json | None:
    """`None` unless `shc build` could have written it."""
    with suppress(*MISSHAPEN):
        manifest: Json = json.loads(text)
        texts = [*named_files(manifest), *(shader["source"] for shader in manifest["shaders"])]
        if manifest["format"] == FORMAT and manifest["shaders"] and all(isinstance(each, str) for each in texts):
            return manifest
    return None
