"""The bindings of a whole build: one file for each language."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from shaderlang.project.cache import Cache
from shaderlang.project.config import ShaderTable
from shaderlang.project.manifest import OutputFiles

_NAME = "shaders"


def host_code(
    cache: Cache, layout: OutputFiles, tables: Sequence[ShaderTable], pack: str | None
) -> dict[str, tuple[str, bytes]]:
    """The name and content of each language's file. `tables` has the `[[shader]]` of each shader of the layout."""
    found = {}
    for language in dict.fromkeys(language for table in tables for language in table.bindings):
        chosen = [(shader, table.embed) for shader, table in zip(layout.shaders, tables) if language in table.bindings]
        # The names of the files stand for their contents.
        name = cache.data(("name", language), lambda: _file_name(language))  # noqa: B023
        found[language] = name, cache.content((language, chosen), lambda: _generate(language, layout, chosen))  # noqa: B023
    return found


def _file_name(language: str) -> str:
    from shaderlang.reflect.languages import LANGUAGES

    return f"{_NAME}.{LANGUAGES[language]}"


def _generate(language: str, layout: OutputFiles, chosen: list[tuple[dict[str, Any], bool]]) -> bytes:
    from shaderlang.reflect.bindings import File, Shader, Variant, generate

    def variant(listed: dict[str, Any], embed: bool) -> Variant:
        files = [
            {target: File(path, layout.files[path] if embed else None) for target, path in entry["files"].items()}
            for entry in listed["entry_points"]
        ]
        return Variant(listed["options"], json.loads(layout.files[listed["reflection"]]), files)

    shaders = [
        Shader(shader["name"], [variant(each, embed) for each in shader["variants"]]) for shader, embed in chosen
    ]
    return generate(language, _NAME, shaders).encode()
