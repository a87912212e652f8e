"""The order and the names of a file of host code. A subclass gives the words of its language."""

from __future__ import annotations

import hashlib
import struct
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count

from shaderlang.reflect.bindings import Shader
from shaderlang.reflect.host.catalogue import Catalogue
from shaderlang.reflect.host.definitions import (
    Alias,
    Constant,
    Definition,
    Enum,
    Field,
    Path,
    SetLayout,
    Struct,
    Synonym,
)
from shaderlang.reflect.host.entries import Entry
from shaderlang.reflect.host.names import Namer, capitals, identifier

BANNER = "Made by shc from shader sources. Changes to this file will be lost."
INDENT = "    "


class Writer(ABC):
    #: What the function that gives a struct its defaults is named after it.
    default_suffix = ""
    #: Whether a `mat3` and a `mat3x4` are two types even where both are stored as 3 columns of 4 numbers.
    tells_matrices_apart = False

    def __init__(
        self, name: str, shaders: Sequence[Shader], prefix: Sequence[str] = (), is_packed: bool = False
    ) -> None:
        self.is_packed = is_packed
        self.catalogue = catalogue = Catalogue(name, shaders, self.tells_matrices_apart)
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
        wanted |= {each: capitals([*prefix, *each.words]) for each in constants if not each.yields}
        #: Of each definition, and of what goes with one, by the two together.
        self.names = self.scope.take_all(wanted)
        self._name_companions(self.structs, enums)
        self.synonyms = list(self._name_synonyms())
        self.set_layouts = catalogue.of_kind(SetLayout)
        for late in [*constants, *self.set_layouts]:
            if late.yields:
                self.names[late] = self.scope.take(capitals([*prefix, *late.words]))
        for entry in catalogue.entries if is_packed else []:
            self.names[entry, "key"] = self.scope.take(identifier([*prefix, *entry.words, "key"]))
            for word in ("name", "interface"):
                self.names[entry, word] = self.scope.take(capitals([*prefix, *entry.words, word]))

    def _name_companions(self, structs: Sequence[Struct], enums: Sequence[Enum]) -> None:
        for each in structs if self.default_suffix else []:
            self.names[each, "default"] = self.scope.take(identifier([self.names[each], self.default_suffix]))
        for enum in enums:
            members = self.name_members(enum)
            self.names |= {(enum, index): member for index, member in enumerate(members)}

    def _name_synonyms(self) -> Iterator[Synonym]:
        """Those that are not their type's name already. One that would stand for two types stands for neither."""
        wanted = {each: identifier([*self.prefix, *each.words]) for each in self.catalogue.synonyms}
        meanings = Counter(name for name, _ in {(name, each.target) for each, name in wanted.items()})
        for synonym, name in wanted.items():
            if name != self.names[synonym.target] and meanings[name] == 1:
                self.names[synonym] = name = self.scope.take(name)
                if (synonym.target, "default") in self.names:
                    self.names[synonym, "default"] = self.scope.take(identifier([name, self.default_suffix]))
                yield synonym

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
    def synonym(self, synonym: Synonym) -> Iterable[str]: ...

    @abstractmethod
    def constant(self, constant: Constant) -> str: ...

    @abstractmethod
    def print_host_code(self) -> list[list[str]]: ...

    def definitions(self) -> Iterator[Iterable[str]]:
        """Paragraphs of lines."""
        yield from map(self.enum, self.catalogue.of_kind(Enum))
        yield from map(self.struct, self.structs)
        yield from map(self.alias, self.catalogue.of_kind(Alias))
        yield [line for each in self.synonyms for line in self.synonym(each)]
        yield map(self.constant, self.catalogue.of_kind(Constant))

    def host_code(self) -> list[list[str]]:
        """Call it last: it takes its names then, so that no other changes. Few files need `reflect.code` imported."""
        is_needed = any("host" in each.reflection for entry in self.catalogue.entries for each in entry.variants)
        return self.print_host_code() if is_needed else []

    def late_types(self, definitions: Sequence[Definition]) -> list[list[str]]:
        """Names and prints the types among definitions that were added after all the others had their names."""
        enums = [each for each in definitions if isinstance(each, Enum)]
        structs = [each for each in definitions if isinstance(each, Struct)]
        for each in [*structs, *enums]:
            name = identifier([*self.prefix, *each.words])
            self.names[each] = self.scope.take(identifier([name, each.layout]) if name in self.scope else name)
        self._name_companions(structs, enums)
        self._name_fields_of(structs)
        return [*[list(self.enum(each)) for each in enums], *[list(self.struct(each)) for each in structs]]

    def type_name(self, element: str | Enum | Struct) -> str:
        return self.scalar_type(element) if isinstance(element, str) else self.names[element]

    def name_fields(self, is_reserved: Callable[[str], object]) -> None:
        self._is_reserved_field = is_reserved
        self._name_fields_of(self.structs)
        for entry in self.catalogue.entries:
            self.names.update(Namer(is_reserved).take_all({s: identifier([s.name]) for s in entry.switches}).items())

    def _name_fields_of(self, structs: Sequence[Struct]) -> None:
        for type in structs:
            numbers = count()
            fields = sorted(type.fields, key=lambda field: not field.name)
            wanted = {field: identifier([field.name or f"_pad{next(numbers)}"]) for field in fields}
            self.names.update(Namer(self._is_reserved_field).take_all(wanted).items())

    def place(self, path: Path) -> str:
        """`.lights[i0].color[2]`."""
        return "".join(f".{self.names[step]}" if isinstance(step, Field) else f"[{step}]" for step in path)

    def member_of(self, enum: Enum, value: int | float) -> str | None:
        return next((self.names[enum, n] for n, each in enumerate(enum.members) if each.value == value), None)

    @property
    def built(self) -> list[Entry]:
        """The shaders that have files."""
        return [entry for entry in self.catalogue.entries if entry.shader.is_built]


def content_name(prefix: str, text: str) -> str:
    """The name of a table, which is the same in every shader that has it."""
    return f"{prefix}_{hashlib.sha256(text.encode()).hexdigest()[:16]}"


def half_bits(value: float) -> str:
    return f"0x{struct.unpack('<H', struct.pack('<e', value))[0]:04X}"


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else line for line in lines]


def joined(paragraphs: Iterable[Iterable[str]], gap: str = "\n\n") -> str:
    return gap.join(filter(None, map("\n".join, paragraphs))) + "\n"
