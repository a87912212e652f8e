"""The order and the names of a file of host code. A subclass gives the words of its language."""

from __future__ import annotations

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count

import attrs

from shaderlang.reflect.bindings import File, Shader, Variant
from shaderlang.reflect.host.catalogue import Catalogue, Entry
from shaderlang.reflect.host.definitions import Alias, Constant, Enum, Field, Path, Struct
from shaderlang.reflect.host.names import Namer, capitals, identifier

BANNER = "Made by shc from shader sources. Changes to this file will be lost."
INDENT = "    "


@attrs.frozen
class Output:
    """One file of a variant."""

    entry_point: str
    stage: str
    target: str
    #: What the code calls the entry point.
    emitted_name: str
    file: File

    @property
    def texts(self) -> dict[str, str]:
        """The strings of its `ShcFile`, by field and in order."""
        return {
            "entry_point": self.entry_point,
            "stage": self.stage,
            "target": self.target,
            "emitted_name": self.emitted_name,
            "path": self.file.path,
        }


class Writer(ABC):
    #: What the function that gives a struct its defaults is named after it.
    default_suffix = ""

    def __init__(self, name: str, shaders: Sequence[Shader], prefix: Sequence[str] = ()) -> None:
        self.catalogue = catalogue = Catalogue(name, shaders)
        self.prefix = prefix
        self.scope = Namer(self.is_reserved)
        self.structs = catalogue.of_kind(Struct)
        enums, constants = catalogue.of_kind(Enum), catalogue.of_kind(Constant)

        wanted: dict[Hashable, str] = {}
        for each in [*self.structs, *enums, *catalogue.of_kind(Alias)]:
            wanted[each] = identifier([*prefix, *each.words])
        for entry in catalogue.entries:
            wanted |= {(entry, word): identifier([*prefix, *entry.words, word]) for word in ("Options", "variant")}
            wanted[entry, "variants"] = capitals([*prefix, *entry.words, "variants"])
        wanted |= {each: capitals([*prefix, *each.words]) for each in constants}
        #: Of each definition, and of what goes with one, by the two together.
        self.names = self.scope.take_all(wanted)
        for each in self.structs if self.default_suffix else []:
            self.names[each, "default"] = self.scope.take(identifier([self.names[each], self.default_suffix]))
        for enum in enums:
            members = self.name_members(enum)
            self.names |= {(enum, index): member for index, member in enumerate(members)}
        self._shared: dict[Hashable, str] = {}

    @abstractmethod
    def is_reserved(self, name: str) -> bool:
        """At the top level of the file."""

    @abstractmethod
    def scalar_type(self, name: str) -> str:
        """The language's type for a key of `HOST_SCALARS`."""

    @abstractmethod
    def name_members(self, enum: Enum) -> list[str]: ...

    @abstractmethod
    def enum(self, enum: Enum) -> Iterable[str]: ...

    @abstractmethod
    def struct(self, type: Struct) -> Iterable[str]: ...

    @abstractmethod
    def alias(self, alias: Alias) -> Iterable[str]: ...

    @abstractmethod
    def constant(self, constant: Constant) -> str: ...

    def definitions(self) -> Iterator[Iterable[str]]:
        """Paragraphs of lines."""
        yield from map(self.enum, self.catalogue.of_kind(Enum))
        yield from map(self.struct, self.structs)
        yield from map(self.alias, self.catalogue.of_kind(Alias))
        yield map(self.constant, self.catalogue.of_kind(Constant))

    def type_name(self, element: str | Enum | Struct) -> str:
        return self.scalar_type(element) if isinstance(element, str) else self.names[element]

    def name_fields(self, is_reserved: Callable[[str], object]) -> None:
        for type in self.structs:
            numbers = count()
            fields = sorted(type.fields, key=lambda field: not field.name)
            wanted = {field: identifier([field.name or f"_pad{next(numbers)}"]) for field in fields}
            self.names.update(Namer(is_reserved).take_all(wanted).items())
        for entry in self.catalogue.entries:
            self.names.update(Namer(is_reserved).take_all({s: identifier([s.name]) for s in entry.switches}).items())

    def place(self, path: Path) -> str:
        """`.lights[i0].color[2]`."""
        return "".join(f".{self.names[step]}" if isinstance(step, Field) else f"[{step}]" for step in path)

    def member_of(self, enum: Enum, value: int | float) -> str | None:
        return next((self.names[enum, n] for n, each in enumerate(enum.members) if each.value == value), None)

    def shared(self, key: Hashable, word: str, define: Callable[[str], None]) -> str:
        """The name of something that is defined when it is first needed."""
        if key not in self._shared:
            self._shared[key] = self.scope.take(identifier([*self.prefix, f"{word}{len(self._shared)}"]))
            define(self._shared[key])
        return self._shared[key]

    @property
    def built(self) -> list[Entry]:
        """The shaders that have files."""
        return [entry for entry in self.catalogue.entries if any(variant.files for variant in entry.variants)]


def outputs(variant: Variant) -> list[Output]:
    return [
        Output(point["name"], point["stage"], target, point.get("emitted_name", {}).get(target, point["name"]), file)
        for point, files in zip(variant.reflection["entry_points"], variant.files)
        for target, file in files.items()
    ]


def numbers(variant: Variant) -> list[tuple[str, int, int]]:
    """The name, set and binding of each resource that has them."""
    resources = variant.reflection["resources"]
    return [(each["name"], each["set"], each["binding"]) for each in resources if each["set"] is not None]


def half_bits(value: float) -> str:
    return f"0x{struct.unpack('<H', struct.pack('<e', value))[0]:04X}"


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else line for line in lines]


def joined(paragraphs: Iterable[Iterable[str]], gap: str = "\n\n") -> str:
    return gap.join(filter(None, map("\n".join, paragraphs))) + "\n"
