"""Gives the locations and bindings that OpenGL leaves to its linker, and finds the resources that share a binding.

The files of one stem in one folder are one program. Its varyings are numbered so that their names meet, and its
resources so that none collide. A header's resource has one number in all programs.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, count

from shaderlang.diagnostics import Diagnostic
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.layout import location_count
from shaderlang.glsl.ir.symbols import Key, Storage, Struct, Variable
from shaderlang.glsl.ir.types import SCENE, Array, Image, innermost
from shaderlang.glsl.problems import note
from shaderlang.glsl.program.entries import Entry

_BOUND = (Storage.HANDLE, Storage.UNIFORM, Storage.BUFFER)
_PIPELINE = ("vert", "tesc", "tese", "geom", "frag")


def _given(variable: Variable, word: str) -> int | None:
    value = variable.qualifiers.values.get(word)
    return None if value is None else integer_of(value, {})


def _descriptor(variable: Variable) -> object:
    inner = innermost(variable.type)
    if isinstance(inner, Image):
        return inner.kind, inner.dimension in ("buffer", "attachment") and inner.dimension
    return inner == SCENE, variable.storage


def _linked_name(variable: Variable) -> str:
    """What OpenGL matches it by."""
    inner = innermost(variable.type)
    return inner.name if isinstance(inner, Struct) and inner.qualifiers else variable.name


def _lacks_location(variable: Variable) -> bool:
    inner = innermost(variable.type)
    has_own = isinstance(inner, Struct) and any("location" in field.qualifiers for field in inner.fields)
    return not (has_own or variable.builtin or "location" in variable.qualifiers)


def needs_linker(entry: Entry) -> bool:
    """Whether its default variant leaves out numbers that Vulkan demands."""
    left = [where for where, each in entry.variables(*_BOUND) if "binding" not in each.qualifiers]
    left += [where for where, each in entry.variables(Storage.INPUT, Storage.OUTPUT) if _lacks_location(each)]
    return any(map(entry.holds, left))


class Numbers:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.bindings: dict[Key, int] = {}
        self.locations: dict[Variable, int] = {}
        #: Those that share a binding, and whether one that they share it with is another kind of descriptor.
        self.aliased: dict[Key, bool] = {}
        self.notes: defaultdict[Entry, list[Diagnostic]] = defaultdict(list)

        by_stem: defaultdict[object, list[Entry]] = defaultdict(list)
        for entry in entries:
            folder, name = os.path.split(entry.module.path)
            by_stem[(folder, stem_of(name)) if entry.stage in _PIPELINE else entry].append(entry)
        for program in by_stem.values():
            self._number_locations(program)
        self._number_resources([program for program in by_stem.values() if any(map(self._is_for_opengl, program))])
        for entry in entries:
            self._find_aliases(entry)

    # Locations

    def _number_locations(self, program: Sequence[Entry]) -> None:
        stages = [stage for stage in (*_PIPELINE, "mesh") if any(entry.stage == stage for entry in program)]
        for before, after in zip([None, *stages], [*stages, None]):
            sides = [(entry, Storage.OUTPUT) for entry in program if entry.stage == before]
            sides += [(entry, Storage.INPUT) for entry in program if entry.stage == after]
            self._number_interface([(entry, each) for entry, storage in sides for _, each in entry.variables(storage)])

    def _number_interface(self, variables: Sequence[tuple[Entry, Variable]]) -> None:
        counts: defaultdict[str, int] = defaultdict(int)
        for _, variable in variables:
            type = variable.type
            is_arrayed = variable.is_arrayed or "pervertexEXT" in variable.qualifiers
            size = location_count(type.element if is_arrayed and isinstance(type, Array) else type)
            counts[_linked_name(variable)] = max(counts[_linked_name(variable)], min(size, 1024))
        firsts = {_linked_name(each): first for _, each in variables if (first := _given(each, "location")) is not None}
        taken = {first + step for name, first in firsts.items() for step in range(counts[name])}
        for _, variable in variables:
            if _lacks_location(variable):
                name = _linked_name(variable)
                if name not in firsts:
                    firsts[name] = next(
                        first for first in count() if taken.isdisjoint(range(first, first + counts[name]))
                    )
                    taken.update(range(firsts[name], firsts[name] + counts[name]))
                self.locations[variable] = firsts[name]
        for entry in dict.fromkeys(entry for entry, _ in variables):
            given = [each for owner, each in variables if owner is entry and each in self.locations]
            self._note(entry, "location", [(each, self.locations[each]) for each in given])

    # Bindings

    def _is_for_opengl(self, entry: Entry) -> bool:
        """Whether Vulkan would refuse it."""
        resources = [each for _, each in entry.variables(*_BOUND)]
        if entry in self.notes or any("binding" not in each.qualifiers for each in resources):
            return True
        has_sets = any("set" in each.qualifiers for each in resources)
        return not has_sets and any(_descriptor(a) != _descriptor(b) for a, b in self._sharing(entry))

    def _number_resources(self, programs: Sequence[Sequence[Entry]]) -> None:
        #: What has one number: a header's resource, or those of one name in the entry files of a program.
        groups: dict[object, list[tuple[int, Entry, Variable]]] = defaultdict(list)
        for index, program in enumerate(programs):
            for entry in program:
                for _, variable in entry.variables(*_BOUND):
                    is_own = variable.module is entry.module and variable is not entry.module.loose_uniforms
                    name = (index, _linked_name(variable), _descriptor(variable), _given(variable, "binding"))
                    groups[name if is_own else variable.key].append((index, entry, variable))
        taken: defaultdict[tuple[int, int, int], set[object]] = defaultdict(set)
        waiting = []
        for members in sorted(groups.values(), key=lambda members: members[0][2].module is members[0][1].module):
            variable = members[0][2]
            binding = _given(variable, "binding")
            slots = [(index, _given(variable, "set") or 0, binding or 0) for index, _, _ in members]
            if binding is None or any(taken[slot] - {_descriptor(variable)} for slot in slots):
                waiting.append(members)
            else:
                for slot in slots:
                    taken[slot].add(_descriptor(variable))
        for members in waiting:
            sets = {(index, _given(variable, "set") or 0) for index, _, variable in members}
            binding = next(number for number in count() if not any(taken[*each, number] for each in sets))
            for each in sets:
                taken[*each, binding].add(None)
            self.bindings |= {variable.key: binding for _, _, variable in members}
        for entry in [entry for program in programs for entry in program]:
            given = [each for _, each in entry.variables(*_BOUND) if each.key in self.bindings]
            self._note(entry, "binding", [(each, self.bindings[each.key]) for each in given])

    def _sharing(self, entry: Entry) -> Iterable[tuple[Variable, Variable]]:
        slots = defaultdict(list)
        for where, variable in entry.variables(*_BOUND):
            binding = self.bindings.get(variable.key, _given(variable, "binding"))
            slots[_given(variable, "set") or 0, binding].append((where, variable))
        for (_, binding), members in slots.items():
            for (first, a), (second, b) in combinations(members if binding is not None else [], 2):
                if first.meets(second) and a.key != b.key:
                    yield a, b

    def _find_aliases(self, entry: Entry) -> None:
        for first, second in self._sharing(entry):
            for each in (first, second):
                self.aliased[each.key] = self.aliased.get(each.key) or _descriptor(first) != _descriptor(second)

    def _note(self, entry: Entry, word: str, numbers: Sequence[tuple[Variable, int]]) -> None:
        if numbers:
            listing = ", ".join(dict.fromkeys(f"`{variable.name}` {number}" for variable, number in numbers))
            self.notes[entry].append(note(f"the host must use these {word}s: {listing}", numbers[0][0].at))


def stem_of(name: str) -> str:
    """`2.1.lit.vs` and `2.1.lit.frag.glsl` have one."""
    return name.removesuffix(".glsl").rpartition(".")[0] or name
