"""The records of `host.records` in Rust: their structs, the reader of a pack, and the tables that stand for one."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator

from shaderlang.reflect import runtime
from shaderlang.reflect.bindings import File
from shaderlang.reflect.host.records import Record
from shaderlang.reflect.host.writer import content_name, indented, joined
from shaderlang.reflect.pack.reader import DIRECTORY_ROW, HEADER, SCHEMA, SHC_NONE, VERSION, ShcTable
from shaderlang.reflect.pack.shapes import first_words, shape

#: An attribute of the whole file would keep it from `include!`.
ALLOW = "#[allow(warnings, missing_docs, unsafe_code, clippy::all)]"

#: By the mark of a field: its type, and the method of `ShcRow` that reads it.
_FIELDS = {
    "": ("u32", "number"),
    "u64": ("u64", "long_number"),
    "f32": ("f32", "float"),
    "text": ("&{} str", "text"),
    "code": ("&{} [u8]", "code"),
}
#: Without a pack, these have other fields than their rows, and are in types.rs.
_WRITTEN_OUT = ("variant", "file")


def module(is_packed: bool) -> str:
    """The types that all bindings have. In a module of their own, no name of the user's can hide what they use."""
    tables = [table for name, table in SCHEMA.items() if name != "output" and (is_packed or name not in _WRITTEN_OUT)]
    paragraphs = [
        ["/// Stands for no number.", f"pub const SHC_NONE: u32 = 0x{SHC_NONE:X};"],
        [runtime.source("pack.rs", constants=_constants()) if is_packed else runtime.source("types.rs")],
        ["// In these, enums and flags have Vulkan's numbers."],
        *(_struct(table, is_packed) for table in tables),
        *(_reader(table) for table in tables if is_packed),
    ]
    body = joined(paragraphs).splitlines()
    return "\n".join([*block("mod shc_runtime", body, ALLOW), ALLOW, "pub use self::shc_runtime::*;"])


def _constants() -> str:
    shapes = [f'b"{shape(table)}",' for table in SCHEMA.values()]
    return "\n".join(
        [
            f"const VERSION: u32 = {VERSION};",
            f"const HEADER_BYTES: usize = {HEADER.size};",
            f"const DIRECTORY_ROW_BYTES: usize = {DIRECTORY_ROW.size};",
            f"const OUTPUT_TABLE: usize = {list(SCHEMA).index('output')};",
            "/// A letter for each word of a table's rows: `n` a number, `t` a string, `c` code, and for the start",
            "/// of a run the letter of its table, from `A`.",
            f"const SHAPES: [&[u8]; {len(SCHEMA)}] = [",
            *indented(shapes),
            "];",
        ]
    )


def path_of(table: str) -> str:
    """Of its struct, whose plain name a user's struct may have."""
    return f"shc_runtime::{SCHEMA[table].type_name}"


def _type_name(table: ShcTable, is_packed: bool) -> str:
    borrows = is_packed and not set(table.marks.values()) <= {"", "u64", "f32"}
    return table.type_name + "<'a>" * borrows


def _struct(table: ShcTable, is_packed: bool) -> list[str]:
    def type(mark: str) -> str:
        if not mark.endswith("[]"):
            return _FIELDS[mark][0].format("'a" if is_packed else "'static")
        element = _type_name(SCHEMA[mark[:-2]], is_packed)
        return f"ShcList<'a, {element}>" if is_packed else f"&'static [{element}]"

    fields = [f"pub {field}: {type(mark)}," for field, mark in table.marks.items()]
    return block(f"pub struct {_type_name(table, is_packed)}", fields, "#[derive(Clone, Copy, Debug)]")


def _reader(table: ShcTable) -> list[str]:
    fields = [
        f"{field}: row.{'list' if mark.endswith('[]') else _FIELDS[mark][1]}({word}),"
        for (field, mark), word in zip(table.marks.items(), first_words(table))
    ]
    read = block("fn read(row: ShcRow<'a>) -> Self", block("Self", fields))
    number = f"const TABLE: usize = {list(SCHEMA).index(table.name)};"
    return block(f"impl<'a> ShcRecord<'a> for {_type_name(table, True)}", [number, *read])


class Tables:
    """Statics, each after those that it names."""

    def __init__(self) -> None:
        self._paragraphs: dict[str, str] = {}
        self._runs: dict[tuple[str, tuple[Record, ...]], str] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._paragraphs.values())

    def variant(self, variant: Record) -> str:
        files = [
            {
                **{key: string(getattr(file, key)) for key in ("entry_point", "stage", "target", "emitted_name")},
                "path": string(file.code.path),
                "code": self._code(file.code),
            }
            for file in variant.files
        ]
        numbered = [each for each in variant.resources if each.set != SHC_NONE]
        bindings = [{"name": string(each.name), "set": each.set, "binding": each.binding} for each in numbered]
        fields = {"files": self._table("ShcFile", files), "bindings": self._table("ShcBinding", bindings)}
        for field in ("resources", "entry_points", "sets", "push_constant_size", "push_constant_stages"):
            fields[field] = self._field(SCHEMA["variant"].marks[field], getattr(variant, field))
        return literal("ShcVariant", fields)

    def records(self, name: str, run: tuple[Record, ...]) -> str:
        """A slice of them."""
        if (name, run) not in self._runs:
            marks = SCHEMA[name].marks
            rows = [dict(zip(marks, map(self._field, marks.values(), record))) for record in run]
            self._runs[name, run] = self._table(path_of(name), rows)
        return self._runs[name, run]

    def _field(self, mark: str, value: Record) -> str:
        if mark.endswith("[]"):
            return self.records(mark[:-2], value)
        return string(value) if mark == "text" else number("f32", value) if mark == "f32" else str(value)

    def _table(self, type: str, rows: list[dict[str, Record]]) -> str:
        lines = "\n".join(["[", *indented(f"{literal(type, row)}," for row in rows), "]"])
        return "&" + self._static("SHC_TABLE", f"[{type}; {len(rows)}]", lines) if rows else "&[]"

    def _code(self, file: File) -> str:
        if file.content is None:
            return "None"
        text = re.sub(r'[^ -~]|["\\]', lambda match: f"\\x{ord(match[0]):02x}", file.content.decode("latin-1"))
        name = self._static("SHC_CODE", f"ShcAligned<[u8; {len(file.content)}]>", f'ShcAligned(*b"{text}")')
        return f"Some(&{name}.0)"

    def _static(self, word: str, type: str, value: str) -> str:
        name = content_name(word, type + value)
        self._paragraphs[name] = f"{ALLOW}\nstatic {name}: {type} = {value};"
        return name


def literal(type: str, fields: dict[str, Record]) -> str:
    return f"{type} {{ {', '.join(f'{key}: {value}' for key, value in fields.items())} }}"


def block(head: str, body: Iterable[str], *attributes: str) -> list[str]:
    return [*attributes, f"{head} {{", *indented(body), "}"]


def string(text: str) -> str:
    valid = text.encode(errors="surrogateescape").decode(errors="replace")
    return '"' + re.sub(r'[^ -~]|["\\]', lambda match: f"\\u{{{ord(match[0]):x}}}", valid) + '"'


def number(type: str, value: float) -> str:
    if math.isfinite(value):
        return str(value)
    return f"{type}::{'NAN' if math.isnan(value) else 'INFINITY' if value > 0 else 'NEG_INFINITY'}"
