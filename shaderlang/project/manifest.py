"""`manifest.json`, which tells the host the files of each variant."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from shaderlang.project.results import Compiled

MANIFEST = "manifest.json"
FORMAT = 1


class OutputFiles:
    """Gives each distinct output its place: the folder of the first shader that has it."""

    def __init__(self) -> None:
        #: By path in the output folder.
        self.files: dict[str, bytes] = {}
        #: As the manifest lists them.
        self.shaders: list[dict[str, Any]] = []
        self._paths: dict[str, str] = {}

    def add(self, source: str, compiled: Compiled) -> None:
        folder, paths = re.sub(r"[^\w-]", "_", stem(source)), self._paths
        for name, content in compiled.files.items():
            self.files[paths.setdefault(name, f"{folder}/{name}")] = content
        variants = [
            {
                "options": options,
                "reflection": paths[reflection],
                "entry_points": [
                    {"name": name, "stage": stage, "files": {target: paths[file] for target, file in files.items()}}
                    for name, stage, files in entry_points
                ],
            }
            for options, reflection, entry_points in compiled.variants
        ]
        self.shaders.append({"source": source, "variants": variants})

    def manifest(self, bindings: Mapping[str, str]) -> dict[str, Any]:
        return {"format": FORMAT, **({"bindings": dict(bindings)} if bindings else {}), "shaders": self.shaders}


def stem(source: str) -> str:
    return os.path.splitext(os.path.basename(source))[0]


def manifest_text(manifest: Mapping[str, Any]) -> bytes:
    """With a line for each variant."""
    # JSON escapes the quotes in strings, so these can only match its own structure.
    text = json.dumps(manifest).replace('{"source": ', '\n {"source": ').replace('{"options": {', '\n  {"options": {')
    return text.replace(", \n", ",\n").encode() + b"\n"


def named_files(text: bytes) -> set[str]:
    """The files that a manifest names, or none if it is damaged."""
    try:
        manifest = json.loads(text)
        variants = [variant for shader in manifest["shaders"] for variant in shader["variants"]]
        names = [*manifest.get("bindings", {}).values(), *(variant["reflection"] for variant in variants)]
        names += [name for variant in variants for each in variant["entry_points"] for name in each["files"].values()]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return set()
    return {name for name in names if isinstance(name, str)}


def is_foreign(text: bytes) -> bool:
    """Whether this is the sound manifest of some other program."""
    try:
        manifest = json.loads(text)
    except (ValueError, RecursionError):
        return False
    return isinstance(manifest, dict) and bool(manifest) and not manifest.keys() & {"format", "shaders"}
