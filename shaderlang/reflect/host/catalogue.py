"""Gathers what the variants of some shaders need defined. What several share is defined once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, TypeVar, cast

from shaderlang.ir.stages import MESH
from shaderlang.reflect import Json
from shaderlang.reflect.bindings import Shader
from shaderlang.reflect.host import definitions, namesakes, records
from shaderlang.reflect.host.definitions import (
    Alias,
    Constant,
    Definition,
    Enum,
    Enumerator,
    Field,
    SetLayout,
    Struct,
    Synonym,
)
from shaderlang.reflect.host.entries import Entry, Switch, spelled
from shaderlang.reflect.host.names import Namer, identifier
from shaderlang.reflect.host.vertices import vertex_fields
from shaderlang.reflect.interface import FACING_THE_HOST, PAYLOAD_SIZES, TARGET_NUMBERS, is_for_sdl
from shaderlang.reflect.scalars import HOST_SCALARS, size_of
from shaderlang.reflect.stage_flags import StagesOf, stages_by, uses_in
from shaderlang.reflect.vulkan import DESCRIPTOR_OF_KIND

D = TypeVar("D", bound=Definition)


class Catalogue:
    def __init__(self, name: str, shaders: Sequence[Shader], tells_matrices_apart: bool = False) -> None:
        self._tells_matrices_apart = tells_matrices_apart
        self._by_key: dict[Hashable, Definition] = {}
        #: Definitions that stand for one thing in the source.
        self._families: defaultdict[Hashable, list[Definition]] = defaultdict(list)
        self._uses: defaultdict[Definition, defaultdict[Entry, list[int]]] = defaultdict(lambda: defaultdict(list))
        #: All that a part of a reflection needs, by its identity, since most parts recur in every variant.
        self._needs_of: dict[Hashable, list[Definition]] = {}
        self._needs: list[Definition] = []
        #: Each struct with all that it needs, by its text, since those of a module recur in every shader.
        self._structs: dict[str, tuple[Struct | None, list[Definition]]] = {}

        names = Namer(lambda name: False).take_all({n: identifier([each.name]) for n, each in enumerate(shaders)})
        is_alone = [shader.name for shader in shaders] == [name]
        self.entries = [Entry([] if is_alone else [names[n]], each) for n, each in enumerate(shaders)]
        sealed = ({**each, "resources": _sealed(each)} for shader in shaders for each in _reflections(shader))
        self._stages: StagesOf = stages_by(uses_in(sealed))
        for entry in self.entries:
            for index, variant in enumerate(entry.variants):
                self._add_variant(entry, index, variant.reflection)
            self._add_switches(entry)
        types = [family for family in self._families.values() if _is_named_type(family[0]) and not is_alone]
        self.synonyms = [Synonym(*each) for family in types for each in namesakes.own_names(family, self._uses)]
        for family in self._families.values():
            namesakes.tell_apart(family, self._uses)

    def of_kind(self, kind: type[D]) -> list[D]:
        """Each after those that it is made of."""
        return [each for each in self._by_key.values() if isinstance(each, kind)]

    def add_late(self, key: str, add: Callable[[Entry, Json], None]) -> list[Definition]:
        """The new definitions that `add` makes of each reflection with that key. They change no name of the others."""
        known = len(self._by_key)
        self._families.clear()
        for entry in self.entries:
            for index, variant in enumerate(entry.variants):
                self._needs = []
                if key in variant.reflection:
                    add(entry, variant.reflection)
                for definition in dict.fromkeys(self._needs):
                    self._uses[definition][entry].append(index)
        for family in self._families.values():
            namesakes.tell_apart(family, self._uses)
        return list(self._by_key.values())[known:]

    def define(self, definition: D, family: Hashable, *details: Hashable) -> D:
        """The one definition of this family with these details."""
        first = self._by_key.setdefault((family, details), definition)
        if first is definition:
            self._families[family].append(definition)
        self._needs.append(first)
        return cast(D, first)

    def _add_variant(self, entry: Entry, index: int, reflection: Json) -> None:
        parts = {
            "resources": self._add_resource,
            "pointees": self._add_pointee,
            "entry_points": self._add_entry_point,
            "options": self._add_option,
        }
        for kind, add in parts.items():
            for part in reflection.get(kind, []):
                self._use(entry, index, (kind, id(part)), partial(add, entry, part))
        sets: defaultdict[tuple[str, int], list[Json]] = defaultdict(list)
        for resource in _sealed(reflection):
            sets[resource["sealed"], resource["set"]].append(resource)
        for (name, number), members in sets.items():
            self._use(entry, index, tuple(map(id, members)), partial(self._add_set, name, number, members))

    def _use(self, entry: Entry, index: int, part: Hashable, add: Callable[[], None]) -> None:
        """Note that a variant has the definitions which `add` makes of a part."""
        if (entry, part) not in self._needs_of:
            self._needs = []
            add()
            self._needs_of[entry, part] = list(dict.fromkeys(self._needs))
            self._needs = []
        for definition in self._needs_of[entry, part]:
            self._uses[definition][entry].append(index)

    def _add_set(self, name: str, number: int, resources: Sequence[Json]) -> None:
        record = records.descriptor_set(resources, self._stages)
        self.define(Constant([name, "set"], "", "", number, yields=True), ("sealed", name), number)
        members = [{**each, "stages": self._stages(each)} for each in resources]
        self.define(SetLayout([name, "set_layout"], "", "", record, members, yields=True), ("layout", name), record)

    def _constant(self, entry: Entry, words: list[str], value: int, stage: str = "") -> None:
        self.define(Constant([*entry.words, *words], "", "", value), (entry, stage, *words), value)

    def _add_resource(self, entry: Entry, resource: Json) -> None:
        name = resource["name"]
        for key in ("set", "binding", "attachment_index"):
            if resource.get(key) is not None:
                self._constant(entry, [name, key], resource[key])
        if resource["count"] > 1:
            self._constant(entry, [name, "count"], resource["count"])
        for key in resource:
            for target, number in resource[key].items() if key.endswith(TARGET_NUMBERS) else []:
                if number is not None and not target.startswith("spv"):
                    self._constant(entry, [name, target, key], number)
        if "layout" not in resource:
            self.enum_of(resource)
        elif _is_unsized(resource):
            self._add_element([name], resource["layout"], {**resource, "offset": None})
        else:
            self.buffer_struct(resource)

    def buffer_struct(self, resource: Json) -> Struct | None:
        """The struct of a buffer whose size is fixed. One that holds something else gets a struct round that."""
        if "struct" in resource and "array_lengths" not in resource:
            return self.struct(resource["struct"], resource["members"])
        about = {"name": f"{resource['name']}_Buffer", "layout": resource["layout"], "size": resource["size"]}
        return self.struct(about, [{**resource, "name": "value", "offset": 0}])

    def _add_pointee(self, entry: Entry, pointee: Json) -> None:
        if "struct" in pointee and "array_lengths" not in pointee:
            self.struct(pointee["struct"], pointee["members"])
            return
        if "stride" in pointee:
            lengths = [0, *pointee.get("array_lengths", [])]
            pointee = {**pointee, "array_lengths": lengths, "array_stride": pointee["stride"]}
        self._add_element([f"ptr[{pointee['type']}]"], pointee["layout"], {**pointee, "name": "", "offset": None})

    def _add_entry_point(self, entry: Entry, point: Json) -> None:
        name, stage = point["name"], point["stage"]
        for axis, size, extent in zip(
            "xyz", point.get("workgroup", []), point.get("specialized_workgroup", [None] * 3)
        ):
            for words, number in _extent_constants(size, extent):
                self._constant(entry, [name, "workgroup", axis, *words], number)
        for key in [*PAYLOAD_SIZES, *(["max_vertices", "max_primitives"] if stage == MESH.name else [])]:
            if key in point:
                self._constant(entry, [name, key], point[key], stage)
        for variable in point[FACING_THE_HOST[stage]] if stage in FACING_THE_HOST else []:
            self._constant(entry, [name, variable["name"], "location"], variable["location"], stage)
            self.enum_of(variable)
        for buffer in point.get("vertex_buffers", []):
            self._constant(entry, [name, buffer["name"] or "loose", "buffer"], buffer["binding"])
            if buffer["stride"]:
                type = buffer.get("type") or f"{name}_Inputs"
                self._struct_of(type, "", "vertex", buffer["stride"], vertex_fields(buffer, point["inputs"]))

    def _add_option(self, entry: Entry, option: Json) -> None:
        self.enum_of(option)
        if "constant_id" in option:
            self._constant(entry, [option["name"], "constant_id"], option["constant_id"])

    def enum_of(self, described: Json) -> Enum | None:
        if not (enum := described.get("enum")):
            return None
        members = [Enumerator(each["name"], each["value"], each.get("doc", "")) for each in enum["members"]]
        made = Enum([enum["name"]], enum.get("doc", ""), "", members)
        return self.define(made, ("enum", enum["name"]), *[(member.name, member.value) for member in members])

    def struct(self, about: Json, members: Sequence[Json]) -> Struct | None:
        """`None` for one without bytes, which C cannot declare."""
        key = repr((about, members))
        if key not in self._structs:
            known = len(self._needs)
            self._structs[key] = self._new_struct(about, members), self._needs[known:]
        else:
            self._needs += self._structs[key][1]
        return self._structs[key][0]

    def _new_struct(self, about: Json, members: Sequence[Json]) -> Struct | None:
        fields, size = [], about["size"]
        for member in sorted(members, key=lambda member: member["offset"]):
            if _is_unsized(member):
                self._add_element([about["name"], member["name"]], about["layout"], member)
                size = member["offset"] if "specialized_length" in member else size
            elif field := self._field(member, member.get("array_lengths", [])):
                fields.append(field)
        if not size:
            return None
        return self._struct_of(about["name"], about.get("doc", ""), about["layout"], size, fields)

    def _struct_of(self, name: str, doc: str, layout: str, size: int, fields: Sequence[Field]) -> Struct:
        details = [(f.name, f.offset, f.element, f.lengths, f.is_row_major, repr(f.default)) for f in fields]
        made = definitions.struct([name], doc, layout, size, fields)
        return self.define(made, ("struct", name), layout, size, *details, *map(self._matrix, fields))

    def _matrix(self, field: Field) -> Hashable:
        return field.matrix if self._tells_matrices_apart else None

    def _field(self, member: Json, array_lengths: Sequence[int]) -> Field | None:
        element = self.struct(member["struct"], member["members"]) if "struct" in member else member["scalar"]
        if element is None:
            return None
        lengths: tuple[int, ...] = ()
        is_row_major = member.get("row_major", False)
        if "columns" in member:
            lengths = (
                member["rows" if is_row_major else "columns"],
                member["matrix_stride"] // size_of(member["scalar"]),
            )
        elif "components" in member:
            lengths = (member["components"],)
        matrix = (member["columns"], member["rows"]) if "columns" in member else None
        field = Field("value", 0, self.enum_of(member) or element, lengths, matrix=matrix)
        if "array_stride" in member:
            stride = member["array_stride"]
            for length in member["array_lengths"][1:]:
                stride //= length
            if stride > field.size:
                field = Field("value", 0, self._wrapper(field, stride))
        lengths = (*array_lengths, *field.lengths)
        doc = "\n".join(filter(None, [member.get("doc"), _remark(member, lengths)]))
        default = member.get("default")
        return Field(member["name"], member["offset"], field.element, lengths, default, doc, is_row_major, field.matrix)

    def _wrapper(self, field: Field, stride: int) -> Struct:
        element = field.element if isinstance(field.element, str) else field.element.words[0]
        name = "x".join([element, *map(str, field.lengths)]) + f"_Stride{stride}"
        return self._struct_of(name, "An element of an array, and the padding up to the next.", "", stride, [field])

    def _add_element(self, words: list[str], layout: str, member: Json) -> None:
        """An array whose length the host chooses is no field: the host puts its elements after the struct."""
        if field := self._field(member, member["array_lengths"][1:]):
            doc = f"An element of `{'.'.join(words)}`." + (" It is stored row by row." if field.is_row_major else "")
            alias = Alias([*words, "Element"], doc, layout, field)
            self.define(
                alias, ("element", *words), field.element, field.lengths, field.is_row_major, self._matrix(field)
            )
        if member["offset"] is not None:
            offset = Constant([*words, "offset"], "", layout, member["offset"])
            self.define(offset, ("offset", *words), offset.value)
        if extent := member.get("specialized_length"):
            for more, number in _extent_constants(member["array_lengths"][0], extent):
                self.define(Constant([*words, "length", *more], "", "", number), ("length", *words, *more), number)

    def _add_switches(self, entry: Entry) -> None:
        described = [{option["name"]: option for option in each.reflection["options"]} for each in entry.variants]
        for name in dict.fromkeys(name for variant in entry.variants for name in variant.options):
            # Where other options remove this one, its value cannot matter.
            options = {index: each[name] for index, each in enumerate(described) if name in each}
            if options:
                switch, number = self._switch(entry, list(options.values()))
                entry.switches.append(switch)
                for index, option in options.items():
                    entry.keys[index][switch] = number(option["value"])

    def _switch(self, entry: Entry, options: Sequence[Json]) -> tuple[Switch, Callable[[Any], int | float]]:
        """From the descriptions of one option in each variant. The function gives what stands for a value of it."""
        first = options[0]
        values = [option["value"] for option in options]
        default = first["default"] if first.get("default") in values else values[0]
        is_uniform = all(option["type"] == first["type"] for option in options)
        if is_uniform and _is_integer(first):
            # The reflection gives the largest integers as strings.
            return Switch(first["name"], first["scalar"], int(default), first.get("doc", "")), int
        if is_uniform and "enum" not in first and all(isinstance(value, (int, float)) for value in values):
            scalar = "f32" if first["scalar"] == "f16" else first["scalar"]
            return Switch(first["name"], scalar, default, first.get("doc", "")), lambda value: value

        enum = self.enum_of(first)
        numbers = {repr(member.name): member.value for member in enum.members} if enum else {}
        is_literal = is_uniform and all(repr(value) in numbers for value in values)
        if not enum or any(repr(value) not in numbers for value in values):
            distinct = {repr(value): value for value in values}
            numbers = {text: number for number, text in enumerate(distinct)}
            members = [Enumerator(spelled(value), numbers[text]) for text, value in distinct.items()]
            enum = self.define(Enum([*entry.words, first["name"]], "", "", members), (entry, "values", first["name"]))
        switch = Switch(first["name"], enum, numbers[repr(default)], first.get("doc", ""), is_literal)
        return switch, lambda value: numbers[repr(value)]


def _reflections(shader: Shader) -> list[Json]:
    return [variant.reflection for variant in shader.variants]


def _sealed(reflection: Json) -> list[Json]:
    """The resources of sealed sets. SDL makes its own layouts."""
    resources = [] if is_for_sdl(reflection) else reflection["resources"]
    return [each for each in resources if "sealed" in each and each["kind"] in DESCRIPTOR_OF_KIND]


def _is_named_type(definition: Definition) -> bool:
    return isinstance(definition, (Enum, Alias)) or (isinstance(definition, Struct) and not definition.is_wrapper)


def _is_unsized(member: Json) -> bool:
    """Whether the host chooses its length, by the size of the buffer or by specialisation constants."""
    return bool(member.get("array_lengths", [1])[0] == 0) or "specialized_length" in member


def _is_integer(described: Json) -> bool:
    is_scalar = "scalar" in described and described.keys().isdisjoint(["array_lengths", "components", "enum"])
    return is_scalar and HOST_SCALARS[described["scalar"]].is_integer


def _extent_constants(size: int, extent: Json | None) -> list[tuple[list[str], int]]:
    """How the names of a size's constants end, and their values. A size that the host can change has no plain name."""
    if extent is None:
        return [([], size)]
    return [(["default"], size), *([(["constant_id"], extent["constant_id"])] if "constant_id" in extent else [])]


def _remark(member: Json, lengths: Sequence[int]) -> str:
    """What a member's type in the host's language does not say."""
    if member.get("row_major"):
        padding = (
            f": only the first {member['columns']} numbers of each count" if member["columns"] < lengths[-1] else ""
        )
        return f"`{member['type']}`, row by row{padding}."
    if "pointer" in member:
        return f"`{member['type']}`: a device address."
    if "columns" in member and member["rows"] < lengths[-1]:
        return f"`{member['type']}`: only the first {member['rows']} numbers of each column count."
    return f"`{member['type']}`" if member.get("scalar") in ("bool", "f16") else ""
