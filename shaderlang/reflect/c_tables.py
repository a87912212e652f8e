"""The constant tables of a header: the variants of one shader, and all that they point at.

A row of a table is a list of its fields, all of them and in order: C++17 has no designated initialisers.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Sequence

from shaderlang.reflect.bindings import File
from shaderlang.reflect.host.records import Record
from shaderlang.reflect.host.writer import content_name, indented
from shaderlang.reflect.pack.reader import SCHEMA, SHC_NONE

_NUMBERS_IN_A_LINE = 10
_SPIRV_MAGIC = (0x07230203).to_bytes(4, "little")


class Tables:
    """Paragraphs of one gap in a header's frame, each after those that it names."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._paragraphs: dict[str, str] = {}
        self._runs: dict[tuple[str, tuple[Record, ...]], str] = {}
        self._codes: dict[File, str] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._paragraphs.values())

    def table(self, type: str, rows: Sequence[object]) -> str:
        """The name of a constant array of these rows."""
        return self._array("table", type, [f"{initialiser(row)}," for row in rows]) if rows else "NULL"

    def counted(self, type: str, rows: Sequence[object]) -> list[object]:
        return [len(rows), self.table(type, rows)]

    def records(self, table: str, run: tuple[Record, ...]) -> list[object]:
        """The count and the name of an array of records."""
        if (table, run) not in self._runs:
            marks = SCHEMA[table].marks.values()
            rows = [[part for each in zip(marks, record) for part in self._field(*each)] for record in run]
            self._runs[table, run] = self.table(SCHEMA[table].type_name, rows)
        return [len(run), self._runs[table, run]]

    def _field(self, mark: str, value: Record) -> list[object]:
        if mark.endswith("[]"):
            return self.records(mark[:-2], value)
        if mark:
            return [string(value) if mark == "text" else number(value)]
        return ["SHC_NONE" if value == SHC_NONE else value]

    def code(self, file: File, target: str) -> list[object]:
        """The name of an embedded file's array, and its size."""
        content = file.content
        if content is None:
            return ["NULL", 0]
        if file not in self._codes:
            # What a step makes of SPIR-V may be SPIR-V again, which a driver reads as words.
            if target == "spv" or content.startswith(_SPIRV_MAGIC):
                words = struct.iter_unpack("<I", content + bytes(-len(content) % 4))  # A step may write anything.
                type, items = "uint32_t", [f"0x{word:08X}," for (word,) in words]
            else:
                # Not a string, which a compiler may refuse past 4,095 characters.
                type, items = "unsigned char", [f"{byte}," for byte in content + b"\0"]
            starts = range(0, len(items), _NUMBERS_IN_A_LINE)
            lines = [" ".join(items[start : start + _NUMBERS_IN_A_LINE]) for start in starts]
            self._codes[file] = self._array("code", type, lines)
        return [self._codes[file], len(content)]

    def _array(self, word: str, type: str, lines: Sequence[str]) -> str:
        body = "\n".join(indented(lines))
        name = content_name(f"{self._prefix}_{word}", type + body)
        self._paragraphs[name] = f"static const {type} {name}[] = {{\n{body}\n}};"
        return name


def string(text: str) -> str:
    """`?` is escaped too, as it may start a trigraph."""
    encoded = text.encode(errors="surrogateescape").decode("latin-1")
    return '"' + re.sub(r'[^ -~]|["\\?]', lambda match: f"\\{ord(match[0]):03o}", encoded) + '"'


def number(value: float) -> str:
    return f"{float(value)}f"


def initialiser(value: object) -> str:
    return f"{{{', '.join(map(initialiser, value))}}}" if isinstance(value, list) else str(value)
