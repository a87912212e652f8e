"""A header for C11 and C++17."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from shaderlang.ir.types import I64
from shaderlang.reflect import c_records, c_vulkan, runtime
from shaderlang.reflect.bindings import Frame, Shader
from shaderlang.reflect.c_tables import Tables, initialiser, string
from shaderlang.reflect.host import c_names, records
from shaderlang.reflect.host.definitions import Alias, Constant, Enum, Field, Loop, Step, Struct, Synonym, default_steps
from shaderlang.reflect.host.entries import Entry, Switch
from shaderlang.reflect.host.key_plan import Condition, Term, key_terms
from shaderlang.reflect.host.names import capitals, comment_lines, identifier
from shaderlang.reflect.host.writer import BANNER, Writer, half_bits, indented, joined
from shaderlang.reflect.interface import is_for_sdl
from shaderlang.reflect.keys import FLOAT_FORMATS, KEY_MASK
from shaderlang.reflect.pack.reader import SHC_NONE
from shaderlang.reflect.stage_flags import StagesOf

#: Bytes of an `ShcPackRoom`: for any variant, and for each of its resources and entry points with every target.
_ROOM, _ROOM_FOR_RESOURCE, _ROOM_FOR_ENTRY_POINT = 32768, 2048, 4096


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


def frame(name: str, shaders: Sequence[Shader], is_packed: bool) -> Frame:
    return _Header(name, shaders, is_packed).frame()


def tables(name: str, array_name: str, shader: Shader, stages: StagesOf) -> list[Iterable[str]]:
    """For the gaps of the frame: plain tables, Vulkan's, and the array of variants."""
    plain, for_vulkan = Tables(_prefix(name)), Tables(_prefix(name))
    state, rows = c_vulkan.State(for_vulkan, plain), []
    for each in shader.variants:
        variant = records.variant(each, stages, shader.steps)
        files = [
            [*map(string, [*file[:4], file.code.path]), *plain.code(file.code, file.target), 0]
            for file in variant.files
        ]
        bindings = [[string(r.name), f"{r.set}u", f"{r.binding}u"] for r in variant.resources if r.set != SHC_NONE]
        row = [
            *plain.counted("ShcFile", files),
            *plain.counted("ShcBinding", bindings),
            f"SHC_IF_VULKAN({state.of_variant(variant)})",
            *plain.records("resource", variant.resources),
            *plain.records("entry_point", variant.entry_points),
        ]
        rows.append(f"{initialiser(row)},")
    array = "\n".join([f"static const ShcVariant {array_name}[] = {{", *indented(rows), "};"])
    return [plain, for_vulkan, [array] if rows else []]


def _room(reflection: Mapping[str, Any]) -> int:
    resources, entry_points = len(reflection["resources"]), len(reflection["entry_points"])
    return _ROOM + _ROOM_FOR_RESOURCE * resources + _ROOM_FOR_ENTRY_POINT * entry_points


def _prefix(name: str) -> str:
    return identifier([name.lstrip("_")])


class _Header(Writer):
    default_suffix = "init"

    def __init__(self, name: str, shaders: Sequence[Shader], is_packed: bool) -> None:
        super().__init__(name, shaders, [_prefix(name)], is_packed)
        self.name_fields(lambda field: c_names.is_reserved_field(field) or field in self.scope)
        self._needs_math = False

    def is_reserved(self, name: str) -> bool:
        return c_names.is_reserved(name)

    def scalar_type(self, name: str) -> str:
        return SCALAR_TYPES[name].name

    def name_members(self, enum: Enum) -> list[str]:
        wanted = {n: capitals([self.names[enum], member.name]) for n, member in enumerate(enum.members)}
        return list(self.scope.take_all(wanted).values())

    def frame(self) -> Frame:
        guard = f"SHC_{self.prefix[0].strip('_')}_H"
        entries = [entry for entry in self.catalogue.entries if entry.variants]
        definitions = [list(lines) for lines in self.definitions()]
        lookups = [list(self._lookup(entry)) for entry in entries]
        for_vulkan = Tables(self.prefix[0])
        state = c_vulkan.State(for_vulkan, for_vulkan)
        layouts = [
            [
                f"SHC_FUNCTION const VkDescriptorSetLayoutCreateInfo *{self.names[each]}(void)",
                *_braced([f"return {state.of_set(each.record)};"]),
            ]
            for each in self.set_layouts
        ]
        headers = [*["math"] * self._needs_math, "stdbool", "stddef", "stdint", "string"]
        start = [
            [f"/* {BANNER} */", f"#ifndef {guard}", f"#define {guard}"],
            [f"#include <{header}.h>" for header in headers],
            [c_records.types()],
        ]
        switch = ["#define SHC_IF_VULKAN(state) state", "#else", "#define SHC_IF_VULKAN(state) NULL", "#endif"]
        texts = [
            joined([*start, *definitions, *self.host_code()]),
            joined([["#ifdef VK_VERSION_1_0"], [runtime.source("vulkan.h")]]),
            joined([*layouts, switch]),
            joined([["#undef SHC_IF_VULKAN"], *self._helpers(), *lookups, ["#endif"]]),
        ]
        return Frame(texts, [self.names[entry, "variants"] for entry in self.catalogue.entries], [[], list(for_vulkan)])

    def _helpers(self) -> Iterator[list[str]]:
        """The reader of a pack, and what SDL needs."""
        reflections = [variant.reflection for entry in self.catalogue.entries for variant in entry.variants]
        if self.is_packed:
            room = max(map(_room, reflections), default=_ROOM)
            remark = "/** The bytes for the structures of one variant. Define it before this header to choose. */"
            yield [remark, "#ifndef SHC_PACK_ROOM", f"#define SHC_PACK_ROOM {room}", "#endif"]
            yield [c_records.pack_reader()]
        if any(map(is_for_sdl, reflections)):
            from shaderlang.reflect import c_sdl

            yield [c_sdl.helpers()]

    def print_host_code(self) -> list[list[str]]:
        from shaderlang.reflect.code.c import CPrinter

        return CPrinter(self).paragraphs()

    def enum(self, enum: Enum) -> Iterator[str]:
        # Not an `enum`, whose size is the compiler's choice and whose values end at `INT_MAX`.
        yield from comment(enum.doc)
        yield f"typedef uint32_t {self.names[enum]};"
        for index, member in enumerate(enum.members):
            yield from comment(member.doc)
            yield f"#define {self.names[enum, index]} {member.value}u"

    def struct(self, type: Struct) -> Iterator[str]:
        name = self.names[type]
        yield from [f"#pragma pack(push, {type.alignment})"] * type.is_packed
        yield from comment(type.doc)
        yield f"typedef struct {name} {{"
        for field in type.fields:
            yield from indented([*comment(field.doc), f"{self._declaration(field, self.names[field])};"])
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
            *comment(alias.doc),
            f"typedef {self._declaration(alias.target, name)};",
            f"SHC_ASSERT(sizeof({name}) == {alias.target.size});",
        ]

    def synonym(self, synonym: Synonym) -> Iterator[str]:
        name, target = self.names[synonym], synonym.target
        yield f"typedef {self.names[target]} {name};"
        if isinstance(target, Struct):
            yield f"#define {self.names[synonym, 'default']} {self.names[target, 'default']}"
        for index, member in enumerate(target.members if isinstance(target, Enum) else []):
            yield f"#define {self.scope.take(capitals([name, member.name]))} {self.names[target, index]}"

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
        """A shader's options, and the function that picks a variant by them."""
        if entry.switches:
            yield from [*self._options(entry), ""]
        yield from self._packed_lookup(entry) if self.is_packed else self._listed_lookup(entry)

    def _options(self, entry: Entry) -> Iterator[str]:
        options = self.names[entry, "Options"]
        yield f"typedef struct {options} {{"
        for switch in entry.switches:
            type = "bool" if switch.element == "bool" else self.type_name(switch.element)
            yield from indented([*comment(switch.doc), f"{type} {self.names[switch]};"])
        yield from [f"}} {options};", ""]
        yield f"SHC_FUNCTION void {self.scope.take(identifier([options, 'init']))}({options} *options)"
        yield from _braced(f"options->{self.names[s]} = {self._choice(s, s.default)};" for s in entry.switches)

    def _listed_lookup(self, entry: Entry) -> Iterator[str]:
        function, variants = self.names[entry, "variant"], self.names[entry, "variants"]
        yield from [f"#define {self.scope.take(capitals([function, 'count']))} {len(entry.variants)}u", ""]
        if not entry.switches:
            yield from [f"SHC_FUNCTION const ShcVariant *{function}(void)", *_braced([f"return {variants};"])]
            return
        yield "/** NULL if no variant was built with these values. */"
        yield f"SHC_FUNCTION const ShcVariant *{function}({self.names[entry, 'Options']} options)"
        tests = map(self._condition, entry.keys)
        yield from _braced([*(f"if ({test}) return &{variants}[{n}];" for n, test in enumerate(tests)), "return NULL;"])

    def _packed_lookup(self, entry: Entry) -> Iterator[str]:
        name, key = self.names[entry, "name"], self.names[entry, "key"]
        options = [f"{self.names[entry, 'Options']} options"] if entry.switches else []
        yield f"#define {name} {string(entry.name)}"
        yield from [f"#define {self.names[entry, 'interface']} 0x{entry.interface:08X}u", ""]
        constant, *terms = key_terms(entry)
        steps = [f"uint64_t key = 0x{constant.amount:X}ull;", *["(void)options;"] * bool(options and not terms)]
        yield f"SHC_FUNCTION uint64_t {key}({''.join(options) or 'void'})"
        yield from [*_braced([*steps, *map(self._term, terms), f"return key & 0x{KEY_MASK:X}ull;"]), ""]
        parameters = ", ".join(["const ShcPack *pack", *options, "ShcPackRoom *room"])
        yield f"SHC_FUNCTION const ShcVariant *{self.names[entry, 'variant']}({parameters})"
        yield from _braced([f"return shc_pack_find(pack, {name}, {key}({'options' * bool(options)}), room);"])

    def _term(self, term: Term) -> str:
        amount = f"0x{term.amount:X}ull"
        if switch := term.switch:
            word = f"shc_bits_of_{switch.element}" if switch.element in FLOAT_FORMATS else "(uint64_t)"
            amount = f"shc_mix({amount} + {word}(options.{self.names[switch]}))"
        tests = [f"({self._condition(each)})" if len(term.when) > 1 else self._condition(each) for each in term.when]
        return f"if ({' || '.join(tests)}) key += {amount};" if tests else f"key += {amount};"

    def _choice(self, switch: Switch, value: int | float) -> str:
        return str(value).lower() if switch.element == "bool" else self._literal(switch.element, value)

    def _condition(self, condition: Condition) -> str:
        return " && ".join(self._test(*each) for each in condition.items()) or "true"

    def _test(self, switch: Switch, value: int | float) -> str:
        field = f"options.{self.names[switch]}"
        return (
            f"{'' if value else '!'}{field}"
            if switch.element == "bool"
            else f"{field} == {self._choice(switch, value)}"
        )


def _braced(lines: Iterable[str]) -> list[str]:
    return ["{", *indented(lines), "}"]


def comment(text: str) -> list[str]:
    # A space breaks up what would open or close a comment, or make a trigraph. No line ends in the user's backslash.
    return [
        f"/** {re.sub(r'(?<=[*])(?=/)|(?<=/)(?=[*])|(?<=[?])(?=[?])', ' ', line)} */" for line in comment_lines(text)
    ]
