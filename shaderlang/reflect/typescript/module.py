"""The frame of the module: its runtime, types and constants, and the functions that find variants."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from shaderlang.reflect.bindings import Frame, Shader
from shaderlang.reflect.host.definitions import Alias, Constant, Enum, Field, SetLayout, Struct, Synonym
from shaderlang.reflect.host.entries import Entry, Switch
from shaderlang.reflect.host.key_plan import Term, key_terms
from shaderlang.reflect.host.names import Namer, identifier
from shaderlang.reflect.host.writer import BANNER, Writer, indented, joined
from shaderlang.reflect.keys import KEY_MASK
from shaderlang.reflect.pack.reader import SCHEMA
from shaderlang.reflect.pack.shapes import first_words
from shaderlang.reflect.typescript import runtime, values, words
from shaderlang.reflect.typescript.words import comment, literal
from shaderlang.reflect.web import webgpu

#: Lets a bundler drop a writer that the program does not use.
_PURE = "/* @__PURE__ */"


class Module(Writer):
    tells_matrices_apart = True

    def __init__(self, name: str, shaders: Sequence[Shader], is_packed: bool, is_typed: bool) -> None:
        super().__init__(name, shaders, (), is_packed)
        self.is_typed = is_typed
        self.name_fields(words.INHERITED.__contains__)

    def is_reserved(self, name: str) -> bool:
        return words.is_reserved(name)

    def scalar_type(self, name: str) -> str:
        return values.scalar_type(name)

    def name_members(self, enum: Enum) -> list[str]:
        wanted = {index: identifier([member.name]) for index, member in enumerate(enum.members)}
        return list(Namer(lambda name: False).take_all(wanted).values())

    def frame(self) -> Frame:
        entries = self.catalogue.entries
        modules = runtime.WITH_A_PACK if self.is_packed else runtime.ALWAYS
        fixed = [[text] for text in runtime.text_of(modules, self.is_typed)]
        head = [[f"// {BANNER}"], *fixed, self._pack_tables() if self.is_packed else [], *self.definitions()]
        head += map(self._set_layout, self.set_layouts)
        tail = [paragraph for entry in entries for paragraph in self._lookups(entry)]
        head += self.host_code()
        return Frame([joined(head), joined(tail)], [self.names[entry, "variants"] for entry in entries])

    def print_host_code(self) -> list[list[str]]:
        from shaderlang.reflect.code.typescript import TypeScriptPrinter

        return TypeScriptPrinter(self, self.is_typed, comment).paragraphs()

    def _typed(self, text: str) -> str:
        return text if self.is_typed else ""

    def enum(self, enum: Enum) -> Iterator[str]:
        name = self.names[enum]
        yield from [*comment(enum.doc), f"export const {name} = {{"]
        for index, member in enumerate(enum.members):
            yield from indented([*comment(member.doc), f"{self.names[enum, index]}: {member.value},"])
        yield f"}}{self._typed(' as const')};"
        if self.is_typed:
            yield f"export type {name} = number;"  # A shader can convert any number to an enum.

    def struct(self, type: Struct) -> Iterator[str]:
        if type.is_wrapper:
            return
        name, fields = self.names[type], type.named_fields
        if self.is_typed:
            members = [(field, f": {values.type_of(field, self.names)}") for field in fields]
            yield from [*comment(type.doc), *self._interface(name, members)]
        yield from comment(type.doc)
        yield f"export const {name} = {_PURE} new ShcType{self._typed(f'<{name}>')}(shcStruct({type.size}, ["
        yield from [*indented(map(self._field, fields)), "]));"]

    def _interface(self, name: str, members: Iterable[tuple[Field | Switch, str]]) -> Iterator[str]:
        yield f"export interface {name} {{"
        for member, type in members:
            doc = member.doc if isinstance(member, Switch) else values.doc_of(member)
            yield from indented([*comment(doc), f"{self.names[member]}{type};"])
        yield "}"

    def _field(self, field: Field) -> str:
        parts = [literal(self.names[field]), str(field.offset), values.codec_of(field, self.names)]
        if field.default is not None:
            parts.append(values.value_of(field, field.default, self.names))
        return f"[{', '.join(parts)}],"

    def alias(self, alias: Alias) -> Iterator[str]:
        name = self.names[alias]
        if self.is_typed:
            yield f"export type {name} = {values.type_of(alias.target, self.names)};"
        type = f"new ShcType{self._typed(f'<{name}>')}({values.codec_of(alias.target, self.names)})"
        # The order of a matrix in memory is of no account here.
        yield from comment(alias.doc.removesuffix(" It is stored row by row."))
        yield f"export const {name} = {_PURE} {type};"

    def synonym(self, synonym: Synonym) -> Iterator[str]:
        name, target = self.names[synonym], self.names[synonym.target]
        if self.is_typed:
            yield f"export type {name} = {target};"
        yield f"export const {name} = {target};"

    def _set_layout(self, layout: SetLayout) -> Iterator[str]:
        if entries := [f"{literal(each['entry'])}," for each in webgpu.bindings(layout.resources)]:
            type = self._typed(": { entries: ShcGpuLayoutEntry[] }")
            yield f"export const {self.names[layout]}{type} = {{ entries: ["
            yield from [*indented(entries), "] };"]

    def constant(self, constant: Constant) -> str:
        return f"export const {self.names[constant]} = {constant.value};"

    def _pack_tables(self) -> Iterator[str]:
        yield f"const SHC_PACK_TABLES{self._typed(': readonly ShcPackTable[]')} = ["
        for name, table in SCHEMA.items():
            fields = list(zip(table.marks, [4 * word for word in first_words(table)], table.marks.values()))
            yield from indented([f"{literal([name, table.row.size, fields])},"])
        yield "];"

    def _lookups(self, entry: Entry) -> Iterator[Iterable[str]]:
        if self.is_typed and entry.switches:
            members = [(each, f"?: {self.type_name(each.element)} | undefined") for each in entry.switches]
            yield self._interface(self.names[entry, "Options"], members)
        yield from self._pack_lookups(entry) if self.is_packed else [self._variant(entry)]

    def _function(self, entry: Entry, word: str, first: Sequence[str], result: str, body: Iterable[str]) -> list[str]:
        options = [f"options{self._typed(': ' + self.names[entry, 'Options'])} = {{}}"] if entry.switches else []
        head = f"export function {self.names[entry, word]}({', '.join([*first, *options])}){self._typed(f': {result}')}"
        return [f"{head} {{", *indented(body), "}"]

    def _variant(self, entry: Entry) -> list[str]:
        body = []
        for index, key in enumerate(entry.keys):
            result = f"return {self.names[entry, 'variants']}[{index}];"
            body.append(f"if ({self._test(key)}) {result}" if key else result)
            if not key:
                break
        else:
            body.append("return undefined;")
        doc = comment("`undefined` if no variant was built with these values.")
        return [*doc, *self._function(entry, "variant", [], "ShcVariant | undefined", body)]

    def _pack_lookups(self, entry: Entry) -> Iterator[list[str]]:
        name, interface = self.names[entry, "name"], self.names[entry, "interface"]
        yield [f"export const {name} = {literal(entry.name)};", f"export const {interface} = 0x{entry.interface:08x};"]
        first, *terms = key_terms(entry)
        sum = [f"let shcSum = {first.amount}n;", *map(self._term, terms), f"return Number(shcSum & {KEY_MASK}n);"]
        yield self._function(entry, "key", [], "number", sum)
        key = f"{self.names[entry, 'key']}({'options' * bool(entry.switches)})"
        pack, body = f"shcPack{self._typed(': ShcPack')}", f"return shc_pack_find(shcPack, {name}, {key});"
        yield self._function(entry, "variant", [pack], "ShcVariant | undefined", [body])

    def _term(self, term: Term) -> str:
        amount = f"{term.amount}n"
        if switch := term.switch:
            scalar = switch.element if isinstance(switch.element, str) else "u32"
            amount = f"shcKeyTerm({amount}, {self._value(switch)}, {literal(scalar)})"
        test = " || ".join(self._test(each) or "true" for each in term.when)
        return f"if ({test}) shcSum += {amount};" if test else f"shcSum += {amount};"

    def _value(self, switch: Switch) -> str:
        return f"options.{self.names[switch]} ?? {values.scalar_value(switch.element, switch.default, self.names)}"

    def _test(self, key: Mapping[Switch, int | float]) -> str:
        tests = []
        for switch, value in key.items():
            sides = f"({self._value(switch)})", values.scalar_value(switch.element, value, self.names)
            form = "Math.fround{} === Math.fround({})" if switch.element == "f32" else "{} === {}"
            tests.append(form.format(*sides))
        return " && ".join(tests)
