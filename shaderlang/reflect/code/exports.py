"""What host code adds to the catalogue of the bindings: its public functions and constants, and their types."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import attrs

from shaderlang.reflect import Json
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.encoding import Decoder
from shaderlang.reflect.host.catalogue import Catalogue
from shaderlang.reflect.host.definitions import Definition, Enum, Field, Struct
from shaderlang.reflect.host.entries import Entry


@attrs.frozen(eq=False)
class Port:
    """A parameter or the result of a public function."""

    name: str
    #: Its type in the bindings. `None` for a struct without bytes, which they do not have.
    field: Field | None
    mode: str = "in"
    #: Whether it is the struct that the bindings put round a buffer that is no struct.
    is_wrapped: bool = False

    @property
    def is_struct(self) -> bool:
        return bool(self.field and isinstance(self.field.element, Struct) and not self.field.lengths)


@attrs.define(eq=False)
class PublicFunction(Definition):
    parameters: Sequence[Port]
    result: Port
    code: nodes.Function
    halves: nodes.Halves | None
    #: Whether it computes a derived buffer, which its result is named after.
    is_derivation: bool


@attrs.define(eq=False)
class PublicConstant(Definition):
    field: Field
    #: As the reflection has it.
    value: Any


def add_exports(catalogue: Catalogue) -> list[Definition]:
    """All the new definitions. Variants whose code differs get a function each, named after their options."""
    return catalogue.add_late("host", _Exports(catalogue).add)


class _Exports:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._decoder = Decoder()

    def add(self, entry: Entry, reflection: Json) -> None:
        host, define = reflection["host"], self._catalogue.define
        for each in host["constants"]:
            if field := self._field(each):
                constant = PublicConstant([*entry.words, each["name"]], each.get("doc", ""), "", field, each["value"])
                define(constant, (entry, "constant", each["name"]), *_type_key(field), repr(each["value"]))
        if not host["functions"]:
            return
        code = self._decoder.decode(host["code"])
        uses = Counter(head["name"] for head in host["functions"])
        # Overloads come last, so that the name of one never displaces a name that the user has written.
        pairs = zip(host["functions"], code.functions)
        for head, function in sorted(pairs, key=lambda pair: uses[pair[0]["name"]] > 1):
            words, doc, parameters, result = self._head(head, reflection["resources"])
            # No language here but C++ could tell overloads apart.
            words += [_type_word(each) for each in head.get("parameters", []) if uses[head["name"]] > 1]
            details = [(port.name, port.mode, *_type_key(port.field)) for port in (*parameters, result)]
            public = PublicFunction(
                [*entry.words, *words], doc, "", parameters, result, function, code.halves, "derived_from" in head
            )
            define(public, (entry, "function", *words), function, *details)

    def _head(self, head: Json, resources: Sequence[Json]) -> tuple[list[str], str, list[Port], Port]:
        name = head["name"]
        if "derived_from" not in head:
            parameters = [Port(each["name"], self._field(each), each["mode"]) for each in head["parameters"]]
            result = Port("result", self._field(head["result"]) if "result" in head else None, "out")
            return [name], head.get("doc", ""), parameters, result
        by_name = {each["name"]: each for each in resources}
        inputs = [self._buffer(by_name[each], "in") for each in head["derived_from"]]
        return [name, "derive"], f"Computes the buffer `{name}`.", inputs, self._buffer(by_name[name], "out")

    def _buffer(self, resource: Json, mode: str) -> Port:
        struct = self._catalogue.buffer_struct(resource)
        is_wrapped = "struct" not in resource or "array_lengths" in resource
        return Port(resource["name"], Field("", 0, struct) if struct else None, mode, is_wrapped)

    def _field(self, described: Json) -> Field | None:
        """Outside a struct, nothing pads the columns of a matrix or the elements of an array."""
        element: str | Enum | Struct | None
        if "struct" in described:
            element = self._catalogue.struct(described["struct"], described["members"])
        else:
            element = self._catalogue.enum_of(described) or described["scalar"]
        matrix = (described["columns"], described["rows"]) if "columns" in described else None
        shape = matrix or ([described["components"]] if "components" in described else [])
        lengths = (*described.get("array_lengths", []), *shape)
        return Field("", 0, element, lengths, matrix=matrix) if element else None


def _type_word(described: Json) -> str:
    """`vec3` for a vector of `f32`, as a shader writes it."""
    return re.sub(r"(?<=\d)\[f32\]", "", described["type"])


def _type_key(field: Field | None) -> tuple[object, ...]:
    return (field.element, field.lengths) if field else ()
