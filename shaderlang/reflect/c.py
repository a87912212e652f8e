"""A header for C11 and C++17."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Iterable, Iterator, Sequence

import attrs

from shaderlang.ir.types import I64
from shaderlang.reflect import c_vulkan
from shaderlang.reflect.bindings import File, Shader, Variant
from shaderlang.reflect.host import c_names
from shaderlang.reflect.host.catalogue import Entry, Switch
from shaderlang.reflect.host.definitions import Alias, Constant, Enum, Field, Loop, Step, Struct, default_steps
from shaderlang.reflect.host.names import capitals, comment_lines, identifier
from shaderlang.reflect.host.writer import BANNER, Writer, half_bits, indented, joined, numbers, outputs

#: The same in every header, so that one function of a host can take the variants of all.
_COMMON = """\
#ifndef SHC_TYPES_1
#define SHC_TYPES_1

#ifdef __cplusplus
#define SHC_ASSERT(condition) static_assert(condition, #condition)
#else
#define SHC_ASSERT(condition) _Static_assert(condition, #condition)
#endif

#ifdef __GNUC__
#define SHC_FUNCTION static inline __attribute__((unused))
#else
#define SHC_FUNCTION static inline
#endif

/** The code of one entry point for one target. */
typedef struct ShcFile {
    const char *entry_point;
    const char *stage;
    const char *target;
    /** What the code calls the entry point. */
    const char *emitted_name;
    /** Relative to the folder of the build's outputs. */
    const char *path;
    /** NULL unless it is embedded. SPIR-V is aligned for words; text has a 0 after its `size` bytes. */
    const void *code;
    size_t size;
} ShcFile;

typedef struct ShcBinding {
    const char *name;
    uint32_t set;
    uint32_t binding;
} ShcBinding;

typedef struct ShcVariant {
    size_t file_count;
    const ShcFile *files;
    size_t binding_count;
    const ShcBinding *bindings;
    /** NULL unless vulkan.h was included before this header. */
    const struct ShcVulkanVariant *vulkan;
} ShcVariant;

/** The first file for this target of the entry point of this name, or of this stage ("vert"); else NULL. */
SHC_FUNCTION const ShcFile *shc_file(const ShcVariant *variant, const char *entry_point, const char *target)
{
    for (size_t i = 0; i < variant->file_count; i++) {
        const ShcFile *file = &variant->files[i];
        bool is_wanted = !strcmp(file->entry_point, entry_point) || !strcmp(file->stage, entry_point);
        if (is_wanted && !strcmp(file->target, target))
            return file;
    }
    return NULL;
}

/** NULL if this variant has no such resource. */
SHC_FUNCTION const ShcBinding *shc_binding(const ShcVariant *variant, const char *name)
{
    for (size_t i = 0; i < variant->binding_count; i++)
        if (!strcmp(variant->bindings[i].name, name))
            return &variant->bindings[i];
    return NULL;
}

#endif"""
_NUMBERS_IN_A_LINE = 10


@attrs.frozen
class ScalarType:
    name: str
    #: What a literal of the type ends in.
    suffix: str = ""


#: By the name of the scalar. C has no `f16`, so a field holds its bits.
SCALAR_TYPES = {
    "bool": ScalarType("uint32_t"),
    "i8": ScalarType("int8_t"),
    "u8": ScalarType("uint8_t"),
    "i16": ScalarType("int16_t"),
    "u16": ScalarType("uint16_t"),
    "i32": ScalarType("int32_t"),
    "u32": ScalarType("uint32_t", "u"),
    "i64": ScalarType("int64_t", "ll"),
    "u64": ScalarType("uint64_t", "ull"),
    "f16": ScalarType("uint16_t"),
    "f32": ScalarType("float", "f"),
    "f64": ScalarType("double"),
}


def write(name: str, shaders: Sequence[Shader]) -> str:
    return _Header(name, shaders).text()


class _Header(Writer):
    default_suffix = "init"

    def __init__(self, name: str, shaders: Sequence[Shader]) -> None:
        super().__init__(name, shaders, [identifier([name.lstrip("_")])])
        self.name_fields(lambda field: c_names.is_reserved_field(field) or field in self.scope)
        self._needs_math = False
        self._tables: list[str] = []
        self._vulkan_tables: list[str] = []
        self._vulkan = c_vulkan.State(shaders, self._vulkan_table, self._code, string)
        self._if_vulkan = self.scope.take(capitals([*self.prefix, "if_vulkan"]))

    def is_reserved(self, name: str) -> bool:
        return c_names.is_reserved(name)

    def scalar_type(self, name: str) -> str:
        return SCALAR_TYPES[name].name

    def name_members(self, enum: Enum) -> list[str]:
        wanted = {n: capitals([self.names[enum], member.name]) for n, member in enumerate(enum.members)}
        return list(self.scope.take_all(wanted).values())

    def text(self) -> str:
        guard = f"SHC_{self.prefix[0].strip('_')}_H"
        definitions = [list(lines) for lines in self.definitions()]
        lookups = [list(self._lookup(entry)) for entry in self.catalogue.entries if entry.variants]
        headers = [*["math"] * self._needs_math, "stdbool", "stddef", "stdint", "string"]
        return joined(
            [
                [f"/* {BANNER} */", f"#ifndef {guard}", f"#define {guard}"],
                [f"#include <{header}.h>" for header in headers],
                [_COMMON],
                *definitions,
                self._tables,
                ["#ifdef VK_VERSION_1_0"],
                [c_vulkan.TYPES],
                self._vulkan_tables,
                [
                    f"#define {self._if_vulkan}(state) state",
                    "#else",
                    f"#define {self._if_vulkan}(state) NULL",
                    "#endif",
                ],
                *lookups,
                [f"#undef {self._if_vulkan}", "#endif"],
            ]
        )

    def enum(self, enum: Enum) -> Iterator[str]:
        # Not an `enum`, whose size is the compiler's choice and whose values end at `INT_MAX`.
        yield from _comment(enum.doc)
        yield f"typedef uint32_t {self.names[enum]};"
        for index, member in enumerate(enum.members):
            yield from _comment(member.doc)
            yield f"#define {self.names[enum, index]} {member.value}u"

    def struct(self, type: Struct) -> Iterator[str]:
        name = self.names[type]
        yield from [f"#pragma pack(push, {type.alignment})"] * type.is_packed
        yield from _comment(type.doc)
        yield f"typedef struct {name} {{"
        for field in type.fields:
            yield from indented([*_comment(field.doc), f"{self._declaration(field, self.names[field])};"])
        yield f"}} {name};"
        yield from ["#pragma pack(pop)"] * type.is_packed
        yield f"SHC_ASSERT(sizeof({name}) == {type.size});"
        for field in type.named_fields:
            yield f"SHC_ASSERT(offsetof({name}, {self.names[field]}) == {field.offset});"
        if not type.is_wrapper:
            yield ""
            yield f"SHC_FUNCTION void {self.names[type, 'default']}({name} *value)"
            yield from _braced(["memset(value, 0, sizeof *value);", *self._steps(default_steps(type))])

    def alias(self, alias: Alias) -> list[str]:
        name = self.names[alias]
        return [
            *_comment(alias.doc),
            f"typedef {self._declaration(alias.target, name)};",
            f"SHC_ASSERT(sizeof({name}) == {alias.target.size});",
        ]

    def constant(self, constant: Constant) -> str:
        return f"#define {self.names[constant]} {constant.value}u"

    def _declaration(self, field: Field, name: str) -> str:
        return f"{self.type_name(field.element)} {name}{''.join(f'[{length}]' for length in field.lengths)}"

    def _steps(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Loop):
                yield f"for (size_t {step.counter} = {step.start}; {step.counter} < {step.end}; {step.counter}++) {{"
                yield from [*indented(self._steps(step.body)), "}"]
                continue
            place = f"value->{self.place(step.path)[1:]}"
            if isinstance(step.element, Struct):
                yield f"{self.names[step.element, 'default']}(&{place});"
            else:
                yield f"{place} = {self._literal(step.element, step.value)};"

    def _literal(self, element: str | Enum, value: int | float) -> str:
        if isinstance(element, Enum):
            return self.member_of(element, value) or f"{value}u"
        if element == "f16":
            return half_bits(value)
        if not math.isfinite(value):
            self._needs_math = True
            return str(value).upper().replace("INF", "INFINITY")
        if value == I64.least and element == I64.name:
            return "INT64_MIN"  # C negates a literal, and no signed literal is as large.
        return f"{value}{SCALAR_TYPES[element].suffix}"

    def _lookup(self, entry: Entry) -> Iterator[str]:
        """A shader's variants, and the function that picks one."""
        function, options = self.names[entry, "variant"], self.names[entry, "Options"]
        variants = self.names[entry, "variants"]
        yield f"#define {self.scope.take(capitals([function, 'count']))} {len(entry.variants)}u"
        yield f"static const ShcVariant {variants}[] = {{"
        yield from indented(f"{self._variant(variant)}," for variant in entry.variants)
        yield from ["};", ""]
        if not entry.switches:
            yield from [f"SHC_FUNCTION const ShcVariant *{function}(void)", *_braced([f"return {variants};"])]
            return

        yield f"typedef struct {options} {{"
        for switch in entry.switches:
            type = "bool" if switch.element == "bool" else self.type_name(switch.element)
            yield from indented([*_comment(switch.doc), f"{type} {self.names[switch]};"])
        yield from [f"}} {options};", ""]
        yield f"SHC_FUNCTION void {self.scope.take(identifier([options, 'init']))}({options} *options)"
        yield from _braced(f"options->{self.names[s]} = {self._choice(s, s.default)};" for s in entry.switches)

        yield from ["", "/** NULL if no variant was built with these values. */"]
        yield f"SHC_FUNCTION const ShcVariant *{function}({options} options)"
        tests = [" && ".join(self._test(*each) for each in key.items()) or "true" for key in entry.keys]
        yield from _braced([*(f"if ({test}) return &{variants}[{n}];" for n, test in enumerate(tests)), "return NULL;"])

    def _choice(self, switch: Switch, value: int | float) -> str:
        return str(value).lower() if switch.element == "bool" else self._literal(switch.element, value)

    def _test(self, switch: Switch, value: int | float) -> str:
        field = f"options.{self.names[switch]}"
        return (
            f"{'' if value else '!'}{field}"
            if switch.element == "bool"
            else f"{field} == {self._choice(switch, value)}"
        )

    def _variant(self, variant: Variant) -> str:
        files = [
            [*map(string, output.texts.values()), *self._code(output.file, output.target)]
            for output in outputs(variant)
        ]
        bindings = [[string(name), f"{set}u", f"{binding}u"] for name, set, binding in numbers(variant)]
        return _initialiser(
            [
                *[len(files), self._table(self._tables, "ShcFile", files)],
                *[len(bindings), self._table(self._tables, "ShcBinding", bindings)],
                f"{self._if_vulkan}({self._vulkan.of_variant(variant)})",
            ]
        )

    def _table(self, section: list[str], type: str, rows: Sequence[object]) -> str:
        """The name of a constant array of these rows."""
        lines = tuple([f"{_initialiser(row)}," for row in rows])

        def define(name: str) -> None:
            section.extend([f"static const {type} {name}[] = {{", *indented(lines), "};"])

        return self.shared((type, lines), "table", define) if rows else "NULL"

    def _vulkan_table(self, type: str, rows: Sequence[object]) -> str:
        return self._table(self._vulkan_tables, type, rows)

    def _code(self, file: File, target: str) -> tuple[str, str]:
        """The name of an embedded file's array, and its size."""
        content = file.content
        if content is None:
            return "NULL", "0"

        def define(name: str) -> None:
            if target == "spv":
                type, items = "uint32_t", [f"0x{word:08X}," for (word,) in struct.iter_unpack("<I", content)]
            else:
                # Not a string, which a compiler may refuse past 4,095 characters.
                type, items = "unsigned char", [f"{byte}," for byte in content + b"\0"]
            starts = range(0, len(items), _NUMBERS_IN_A_LINE)
            lines = [" ".join(items[start : start + _NUMBERS_IN_A_LINE]) for start in starts]
            self._tables.extend([f"static const {type} {name}[] = {{", *indented(lines), "};"])

        return self.shared(file, "code", define), str(len(content))


def string(text: str) -> str:
    """`?` is escaped too, as it may start a trigraph."""
    encoded = text.encode(errors="surrogateescape").decode("latin-1")
    return '"' + re.sub(r'[^ -~]|["\\?]', lambda match: f"\\{ord(match[0]):03o}", encoded) + '"'


def _initialiser(value: object) -> str:
    return f"{{{', '.join(map(_initialiser, value))}}}" if isinstance(value, list) else str(value)


def _braced(lines: Iterable[str]) -> list[str]:
    return ["{", *indented(lines), "}"]


def _comment(text: str) -> list[str]:
    # A space breaks up what would open or close a comment, or make a trigraph. No line ends in the user's backslash.
    return [
        f"/** {re.sub(r'(?<=[*])(?=/)|(?<=/)(?=[*])|(?<=[?])(?=[?])', ' ', line)} */" for line in comment_lines(text)
    ]
