"""A module of numpy dtypes."""

from __future__ import annotations

import builtins
import inspect
import keyword
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from shaderlang.reflect import keys
from shaderlang.reflect.bindings import File, Frame, Shader
from shaderlang.reflect.host import records
from shaderlang.reflect.host.definitions import (
    Alias,
    Constant,
    Enum,
    Field,
    Loop,
    SetLayout,
    Step,
    Struct,
    Synonym,
    default_steps,
)
from shaderlang.reflect.host.entries import Entry
from shaderlang.reflect.host.key_plan import Condition, Term, key_terms
from shaderlang.reflect.host.names import Namer, comment_lines, identifier
from shaderlang.reflect.host.writer import BANNER, Writer, content_name, indented, joined
from shaderlang.reflect.pack import reader
from shaderlang.reflect.scalars import HOST_SCALARS
from shaderlang.reflect.stage_flags import StagesOf

_NUMPY_KINDS = {"bool": "u", "int": "i", "uint": "u", "float": "f"}
#: The dtype of each scalar, by its name.
SCALAR_TYPES = {name: f"<{_NUMPY_KINDS[scalar.kind]}{scalar.bits // 8}" for name, scalar in HOST_SCALARS.items()}

#: What this module's own code names.
_TAKEN = frozenset("np enum typing range zip dict list str int bytes value shape _struct ShcFile ShcVariant".split())
#: What an `IntEnum` keeps for itself.
_ENUM_ATTRIBUTES = frozenset(["mro", "name", "value"])

_PRELUDE = '''\
import enum
import typing

import numpy as np


def _struct(size, *fields):
    """Each field is a name, a type and an offset. The bytes between them are padding."""
    names, formats, offsets = ([field[column] for field in fields] for column in range(3))
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})'''

_VARIANT_TYPES = '''\
class ShcFile(typing.NamedTuple):
    """The code of one entry point for one target."""

    entry_point: str
    stage: str
    target: str
    #: What the code calls the entry point.
    emitted_name: str
    #: Relative to the folder of the build's outputs.
    path: str
    #: If it is embedded.
    code: typing.Optional[bytes]


class ShcVariant(typing.NamedTuple):
    files: list
    #: The set and binding of each resource, by name.
    bindings: dict

    def file(self, entry_point, target):
        """The first file for this target of the entry point of this name, or of this stage ("vert"); else `None`."""
        for file in self.files:
            if entry_point in (file.entry_point, file.stage) and file.target == target:
                return file
        return None'''


def frame(name: str, shaders: Sequence[Shader], is_packed: bool) -> Frame:
    return _Module(name, shaders, is_packed).frame()


def tables(name: str, array_name: str, shader: Shader, stages: StagesOf) -> list[Iterable[str]]:
    if not any(variant.files for variant in shader.variants):
        return []
    codes: dict[str, str] = {}

    def code(file: File) -> str:
        if file.content is None:
            return "None"
        constant = content_name("_code", text := repr(file.content))
        codes[constant] = f"{constant} = {text}"
        return constant

    rows = []
    for variant in shader.variants:
        files = [
            f"ShcFile({', '.join(map(ascii, [*file[:4], file.code.path]))}, {code(file.code)}),"
            for file in records.files(variant, shader.steps)
        ]
        resources = variant.reflection["resources"]
        bindings = {each["name"]: (each["set"], each["binding"]) for each in resources if each["set"] is not None}
        rows += ["ShcVariant(", *indented(["[", *indented(files), "],", f"{bindings!a},"]), "),"]
    return [[*codes.values(), "\n".join([f"{array_name} = [", *indented(rows), "]"])]]


def _pack_reader() -> str:
    """The source of the module, less its docstring, and the function that keys are made with."""
    source = inspect.getsource(reader).partition("\n\n")[2]
    source += f"\n\nWORD_MASK = {keys.WORD_MASK:#x}\n\n\n{inspect.getsource(keys.mix).rstrip()}"
    # A shader may well have a constant `Version`, or a function `mix`.
    own = [name for name in vars(reader) if name.isupper() and not name.startswith("SHC_")]
    return re.sub(rf"\b({'|'.join(own)}|WORD_MASK|mix)\b", r"_shc_\1", source)


@cache
def _taken_with_a_pack() -> set[str]:
    """Only the builtins that the reader names, since the others differ from one Python, and one shell, to the next."""
    words = set(re.findall(r"\w+", _pack_reader()))
    globals = vars(builtins).keys() | vars(reader).keys()
    return {*(word for word in words if word in globals or word.startswith("_shc_")), "key", "pack"}


class _Module(Writer):
    default_suffix = "default"

    def __init__(self, name: str, shaders: Sequence[Shader], is_packed: bool) -> None:
        super().__init__(name, shaders, (), is_packed)
        self.name_fields(lambda name: keyword.iskeyword(name) or name in self.scope or self._is_taken_by_pack(name))

    def _is_taken_by_pack(self, name: str) -> bool:
        return self.is_packed and name in _taken_with_a_pack()

    def is_reserved(self, name: str) -> bool:
        is_counter = name[0] == "i" and name[1:].isdigit()
        return keyword.iskeyword(name) or name in _TAKEN or is_counter or self._is_taken_by_pack(name)

    def scalar_type(self, name: str) -> str:
        return f'"{SCALAR_TYPES[name]}"'

    def name_members(self, enum: Enum) -> list[str]:
        # A name between underscores would be no member.
        wanted = {n: identifier([member.name.lstrip("_")]) for n, member in enumerate(enum.members)}
        return list(Namer(lambda name: keyword.iskeyword(name) or name in _ENUM_ATTRIBUTES).take_all(wanted).values())

    def frame(self) -> Frame:
        lookups = [list(self._lookup(entry)) for entry in self.built]
        types = [_pack_reader() if self.is_packed else _VARIANT_TYPES] if lookups else []
        layouts = map(self._set_layout, self.set_layouts)
        paragraphs = [*self.definitions(), *layouts, types, *self.host_code()]
        start = joined([[f'"""{BANNER}"""', "", _PRELUDE], *paragraphs], "\n\n\n")
        names = [self.names[entry, "variants"] for entry in self.catalogue.entries]
        return Frame([start, joined(lookups, "\n\n\n")], names)

    def _set_layout(self, layout: SetLayout) -> list[str]:
        return [f"{self.names[layout]} = [", *indented(f"{each._asdict()}," for each in layout.record.descriptors), "]"]

    def print_host_code(self) -> list[list[str]]:
        from shaderlang.reflect.code.python import PythonPrinter

        return PythonPrinter(self).paragraphs()

    def enum(self, enum: Enum) -> Iterator[str]:
        yield from [*comment(enum.doc), f"class {self.names[enum]}(enum.IntEnum):"]
        for index, member in enumerate(enum.members):
            yield from indented([*comment(member.doc), f"{self.names[enum, index]} = {member.value}"])

    def struct(self, type: Struct) -> Iterator[str]:
        name = self.names[type]
        yield from [*comment(type.doc), f"{name} = _struct(", *indented([f"{type.size},"])]
        for field in type.named_fields:
            yield from indented([*comment(field.doc), f"({field.name!a}, {self._type(field)}, {field.offset}),"])
        yield ")"
        if not type.is_wrapper:
            yield from ["", "", f"def {self.names[type, 'default']}(shape=()):"]
            yield from indented([f"value = np.zeros(shape, {name})", *self._steps(default_steps(type)), "return value"])

    def alias(self, alias: Alias) -> list[str]:
        return [*comment(alias.doc), f"{self.names[alias]} = np.dtype({self._type(alias.target)})"]

    def synonym(self, synonym: Synonym) -> Iterator[str]:
        yield f"{self.names[synonym]} = {self.names[synonym.target]}"
        if isinstance(synonym.target, Struct):
            yield f"{self.names[synonym, 'default']} = {self.names[synonym.target, 'default']}"

    def constant(self, constant: Constant) -> str:
        return f"{self.names[constant]} = {constant.value}"

    def _type(self, field: Field) -> str:
        element = self.type_name("u32" if isinstance(field.element, Enum) else field.element)
        return f"({element}, {field.lengths})" if field.lengths else element

    def _steps(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Loop):
                yield f"for {step.counter} in range({step.start}, {step.end}):"
                yield from indented(self._steps(step.body))
                continue
            # numpy gathers the axes of nested arrays at the end, after those of `shape`.
            fields = "".join(f"[{part.name!a}]" for part in step.path if isinstance(part, Field))
            indices = ", ".join(["...", *[str(part) for part in step.path if not isinstance(part, Field)]])
            yield f"value{fields}[{indices}] = {self._literal(step.element, step.value)}"

    def _literal(self, element: str | Enum | Struct, value: int | float) -> str:
        if isinstance(element, Struct):
            return f"{self.names[element, 'default']}()"
        if isinstance(element, Enum) and (member := self.member_of(element, value)):
            return f"{self.names[element]}.{member}"
        return str(value) if math.isfinite(value) else str(value).replace("inf", "np.inf").replace("nan", "np.nan")

    def _condition(self, condition: Condition) -> str:
        return " and ".join(f"{self.names[switch]} == {value}" for switch, value in condition.items()) or "True"

    def _lookup(self, entry: Entry) -> Iterator[str]:
        """The function that picks a variant of a shader by its options."""
        defaults = [f"{self.names[each]}={self._literal(each.element, each.default)}" for each in entry.switches]
        options = ["*", *defaults] if defaults else []
        if self.is_packed:
            yield from self._packed_lookup(entry, options)
            return
        yield f"def {self.names[entry, 'variant']}({', '.join(options)}):"
        body = ['"""`None` if no variant was built with these values."""']
        for index, key in enumerate(entry.keys):
            body += [f"if {self._condition(key)}:", *indented([f"return {self.names[entry, 'variants']}[{index}]"])]
        yield from indented([*body, "return None"])

    def _packed_lookup(self, entry: Entry, options: list[str]) -> Iterator[str]:
        name, key = self.names[entry, "name"], self.names[entry, "key"]
        yield from [f"{name} = {entry.name!a}", f"{self.names[entry, 'interface']} = 0x{entry.interface:08X}", "", ""]
        constant, *terms = key_terms(entry)
        steps = [line for term in terms for line in self._term(term)]
        yield f"def {key}({', '.join(options)}):"
        yield from [*indented([f"key = 0x{constant.amount:X}", *steps, f"return key & 0x{keys.KEY_MASK:X}"]), "", ""]
        passed = ", ".join(f"{self.names[switch]}={self.names[switch]}" for switch in entry.switches)
        yield f"def {self.names[entry, 'variant']}({', '.join(['pack', *options])}):"
        yield from indented([f"return shc_pack_find(pack, {name}, {key}({passed}))"])

    def _term(self, term: Term) -> list[str]:
        amount = f"0x{term.amount:X}"
        if switch := term.switch:
            word = self.names[switch]
            if switch.element in keys.FLOAT_FORMATS:
                type = self.type_name(switch.element)
                word = f"np.array({word}, {type}).view({type.replace('f', 'u')})"
            amount = f"_shc_mix({amount} + int({word}))"
        step = [f"key += {amount}"]
        return [f"if {' or '.join(map(self._condition, term.when))}:", *indented(step)] if term.when else step


def comment(text: str) -> list[str]:
    return [f"#: {line}".rstrip() for line in comment_lines(text)]
