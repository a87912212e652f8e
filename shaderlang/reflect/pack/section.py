"""The section of a pack for one shader. It refers to nothing outside itself, so a build can cache it."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from shaderlang.reflect.bindings import Shader
from shaderlang.reflect.host import records
from shaderlang.reflect.host.records import Record
from shaderlang.reflect.pack.archive import stored_name
from shaderlang.reflect.pack.reader import COUNTS, SCHEMA
from shaderlang.reflect.stage_flags import StagesOf
from shaderlang.reflect.web import described

_DIGEST_DIGITS = 16


def section(shader: Shader, stages: StagesOf, paths: Sequence[str]) -> bytes:
    """`paths` has those of all its files, in the order of the table of outputs, which is left as zeros."""
    variants: dict[int, Record] = {}
    for variant in shader.variants:
        made = records.variant(variant, stages, shader.steps)
        files = tuple(file._replace(digest=_digest(file.code.path)) for file in made.files)
        options = json.dumps(variant.options, separators=(",", ":"))
        web = described(variant.reflection, stages)
        variants.setdefault(made.key, made._replace(files=files, options=options, web=web))
    encoder = _Encoder(stored_name(shader.name), paths)
    encoder.run("variant", tuple(variants[key] for key in sorted(variants)))
    return encoder.content()


def _digest(path: str) -> int:
    """An output is named by its content."""
    return int(os.path.basename(path)[:_DIGEST_DIGITS], 16)


class _Encoder:
    """Keeps each distinct string, and each distinct run of rows, once."""

    def __init__(self, name: str, paths: Sequence[str]) -> None:
        self._outputs = {path: row for row, path in enumerate(paths)}
        self._tables: dict[str, list[bytes]] = {name: [] for name in SCHEMA}
        self._tables["output"] = [bytes(SCHEMA["output"].row.size)] * len(paths)
        self._runs: dict[tuple[str, tuple[Record, ...]], int] = {}
        self._strings = bytearray()
        self._offsets: dict[str, int] = {}
        self._text(name)

    def run(self, name: str, run: tuple[Record, ...]) -> int:
        """Its first row and its length, as the two words of one number."""
        if (name, run) not in self._runs:
            table, rows = SCHEMA[name], self._tables[name]
            self._runs[name, run] = len(run) << 32 | len(rows)
            rows += [table.row.pack(*map(self._field, table.marks.values(), record)) for record in run]
        return self._runs[name, run]

    def content(self) -> bytes:
        strings = bytes(self._strings) + bytes(-len(self._strings) % 4)
        counts = COUNTS.pack(*map(len, self._tables.values()), len(strings))
        return b"".join([counts, *(row for rows in self._tables.values() for row in rows), strings])

    def _field(self, mark: str, value: Any) -> object:
        if mark == "text":
            return self._text(value)
        if mark == "code":
            return self._outputs[value.path]
        return self.run(mark[:-2], value) if mark.endswith("[]") else value

    def _text(self, text: str) -> int:
        if text not in self._offsets:
            self._offsets[text] = len(self._strings)
            self._strings += text.encode() + b"\0"
        return self._offsets[text]
