"""The records of `host.records` in C: their structs, and the functions that read them from a pack."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shaderlang.reflect import runtime
from shaderlang.reflect.host.records import MOST_SETS
from shaderlang.reflect.host.writer import indented, joined
from shaderlang.reflect.pack.reader import DIRECTORY_ROW, HEADER, SCHEMA, VERSION, ShcTable
from shaderlang.reflect.pack.shapes import first_words, shape

#: By the mark of a field: its type, and how it is read.
_FIELDS = {
    "": ("uint32_t ", "shc_word(row, {0})"),
    "u64": ("uint64_t ", "shc_long_word(row, {0})"),
    "f32": ("float ", "shc_float(row, {0})"),
    "text": ("const char *", "section->strings + shc_word(row, {0})"),
}
#: Those that only the reader needs. `ShcFile` and `ShcVariant` have more fields than their rows, and are in types.h.
_OF_THE_READER = ("descriptor", "set", "variant")
_WITHOUT_STRUCT = ("file", "output")


def types() -> str:
    names = [name for name in reversed(SCHEMA) if name not in _OF_THE_READER + _WITHOUT_STRUCT]
    return runtime.source("types.h", records=joined(_struct(SCHEMA[name]) for name in names).rstrip())


def pack_reader() -> str:
    numbers = {
        "PACK_VERSION": VERSION,
        "HEADER_BYTES": HEADER.size,
        "DIRECTORY_ROW_BYTES": DIRECTORY_ROW.size,
        "MOST_SETS": MOST_SETS,
        **{f"TABLE_{name.upper()}": number for number, name in enumerate([*SCHEMA, "count"])},
    }
    structs = [_struct(SCHEMA[name]) for name in _OF_THE_READER]
    readers = [_reader(table) for table in reversed(SCHEMA.values()) if table.name != "output"]
    return runtime.source(
        "pack.h",
        constants="\n".join(f"#define SHC_{name} {number}" for name, number in numbers.items()),
        shapes="\n".join(f'        "{shape(table)}",' for table in SCHEMA.values()),
        readers=joined([*structs, *readers]).rstrip(),
        vulkan=runtime.source("pack_vulkan.h"),
    )


def _type_name(table: str) -> str:
    return SCHEMA[table].type_name + "Row" * (table == "variant")


def _count_of(field: str) -> str:
    return f"{field.removesuffix('s')}_count"


def _struct(table: ShcTable) -> Iterable[str]:
    fields = []
    for field, mark in table.marks.items():
        if mark.endswith("[]"):
            fields += [f"uint32_t {_count_of(field)};", f"const {_type_name(mark[:-2])} *{field};"]
        else:
            fields.append(f"{_FIELDS[mark][0]}{field};")
    name = _type_name(table.name)
    return [f"typedef struct {name} {{", *indented(fields), f"}} {name};"]


def _reader(table: ShcTable) -> Iterable[str]:
    type = _type_name(table.name)
    row = f"const unsigned char *row = shc_row(section, SHC_TABLE_{table.name.upper()}, first + i);"
    loop = ["for (uint32_t i = 0; items && i < count; i++) {", *indented([row, *_assignments(table)]), "}"]
    return [
        f"SHC_FUNCTION const {type} *shc_read_{table.name}(",
        "    const ShcSection *section, uint32_t first, uint32_t count, ShcPackRoom *room)",
        "{",
        *indented([f"{type} *items = SHC_TAKE(room, count, {type});", *loop, "return items;"]),
        "}",
    ]


def _assignments(table: ShcTable) -> Iterator[str]:
    for (field, mark), word in zip(table.marks.items(), first_words(table)):
        if mark.endswith("[]"):
            count = f"items[i].{_count_of(field)}"
            yield f"{count} = shc_word(row, {word + 1});"
            yield f"items[i].{field} = shc_read_{mark[:-2]}(section, shc_word(row, {word}), {count}, room);"
        elif mark == "code":
            yield f"const unsigned char *output = shc_row(section, SHC_TABLE_OUTPUT, shc_word(row, {word}));"
            yield from ["items[i].code = section->pack + shc_word(output, 0);", "items[i].size = shc_word(output, 1);"]
        else:
            yield f"items[i].{field} = {_FIELDS[mark][1].format(word)};"
