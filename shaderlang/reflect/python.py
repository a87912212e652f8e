"""A module of numpy dtypes."""

from __future__ import annotations

import keyword
import math
from collections.abc import Iterable, Iterator, Sequence

from shaderlang.reflect.bindings import File, Shader, Variant
from shaderlang.reflect.host.catalogue import Entry
from shaderlang.reflect.host.definitions import Alias, Constant, Enum, Field, Loop, Step, Struct, default_steps
from shaderlang.reflect.host.names import Namer, comment_lines, identifier
from shaderlang.reflect.host.writer import BANNER, Writer, indented, joined, numbers, outputs
from shaderlang.reflect.scalars import HOST_SCALARS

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


def write(name: str, shaders: Sequence[Shader]) -> str:
    return _Module(name, shaders).text()


class _Module(Writer):
    default_suffix = "default"

    def __init__(self, name: str, shaders: Sequence[Shader]) -> None:
        super().__init__(name, shaders)
        self.name_fields(lambda name: keyword.iskeyword(name) or name in self.scope)
        self._codes: list[str] = []

    def is_reserved(self, name: str) -> bool:
        return keyword.iskeyword(name) or name in _TAKEN or (name[0] == "i" and name[1:].isdigit())

    def scalar_type(self, name: str) -> str:
        return f'"{SCALAR_TYPES[name]}"'

    def name_members(self, enum: Enum) -> list[str]:
        # A name between underscores would be no member.
        wanted = {n: identifier([member.name.lstrip("_")]) for n, member in enumerate(enum.members)}
        return list(Namer(lambda name: keyword.iskeyword(name) or name in _ENUM_ATTRIBUTES).take_all(wanted).values())

    def text(self) -> str:
        lookups = [list(self._lookup(entry)) for entry in self.built]
        variants = [[_VARIANT_TYPES], self._codes, *lookups] if lookups else []
        return joined([[f'"""{BANNER}"""', "", _PRELUDE], *self.definitions(), *variants], "\n\n\n")

    def enum(self, enum: Enum) -> Iterator[str]:
        yield from [*_comment(enum.doc), f"class {self.names[enum]}(enum.IntEnum):"]
        for index, member in enumerate(enum.members):
            yield from indented([*_comment(member.doc), f"{self.names[enum, index]} = {member.value}"])

    def struct(self, type: Struct) -> Iterator[str]:
        name = self.names[type]
        yield from [*_comment(type.doc), f"{name} = _struct(", *indented([f"{type.size},"])]
        for field in type.named_fields:
            yield from indented([*_comment(field.doc), f"({field.name!a}, {self._type(field)}, {field.offset}),"])
        yield ")"
        if not type.is_wrapper:
            yield from ["", "", f"def {self.names[type, 'default']}(shape=()):"]
            yield from indented([f"value = np.zeros(shape, {name})", *self._steps(default_steps(type)), "return value"])

    def alias(self, alias: Alias) -> list[str]:
        return [*_comment(alias.doc), f"{self.names[alias]} = np.dtype({self._type(alias.target)})"]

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

    def _lookup(self, entry: Entry) -> Iterator[str]:
        variants = self.names[entry, "variants"]
        yield from [f"{variants} = [", *indented(line for each in entry.variants for line in self._variant(each)), "]"]
        parameters = [
            f"{self.names[switch]}={self._literal(switch.element, switch.default)}" for switch in entry.switches
        ]
        yield from [
            "",
            "",
            f"def {self.names[entry, 'variant']}({', '.join(['*', *parameters]) if parameters else ''}):",
        ]
        body = ['"""`None` if no variant was built with these values."""']
        for index, key in enumerate(entry.keys):
            test = " and ".join(f"{self.names[switch]} == {value}" for switch, value in key.items()) or "True"
            body += [f"if {test}:", *indented([f"return {variants}[{index}]"])]
        yield from indented([*body, "return None"])

    def _variant(self, variant: Variant) -> list[str]:
        files = [
            f"ShcFile({', '.join(map(ascii, output.texts.values()))}, {self._code(output.file)}),"
            for output in outputs(variant)
        ]
        bindings = {name: (set, binding) for name, set, binding in numbers(variant)}
        return ["ShcVariant(", *indented(["[", *indented(files), "],", f"{bindings!a},"]), "),"]

    def _code(self, file: File) -> str:
        if file.content is None:
            return "None"
        return self.shared(file, "_code", lambda name: self._codes.append(f"{name} = {file.content!r}"))


def _comment(text: str) -> list[str]:
    return [f"#: {line}".rstrip() for line in comment_lines(text)]
