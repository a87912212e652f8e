"""The names and slots by which the host finds things. They are given out over a whole program, used or not."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import lru_cache

from shaderlang.ir.build import type_word
from shaderlang.ir.features import Feature
from shaderlang.ir.images import sampler_type, with_image_kind
from shaderlang.ir.stages import COMPUTE, FRAGMENT, VERTEX
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import COMPARISON_STATE, Array, Struct, Type, innermost
from shaderlang.link import matching
from shaderlang.link.bindings import seen_by
from shaderlang.link.program import EntryPoint, Program, Resource, StageVariable
from shaderlang.passes.module import Module
from shaderlang.targets import Naming, Slot
from shaderlang.targets.text.features import Uses, uses_of
from shaderlang.targets.text.namer import Namer, Reserved
from shaderlang.targets.text.slots import Runs, count


class BindingMap(ABC):
    def __init__(self, program: Program, words: Reserved, taken: Iterable[str] = ()) -> None:
        """`taken` are the names that only this program must keep clear of."""
        self.program = program
        self.namer = Namer(words, taken)
        self.names: dict[Variable | Struct, str] = {each: self.namer.claim(each.name) for each in program.resources}
        self.entry_names = {entry: self.namer.claim(entry.name) for entry in program.entry_points}
        for variable in program.resources:
            self.name_structs(variable.type)
        #: For each output that the fragment stage reads, its input there.
        self._readers: dict[StageVariable, StageVariable] = {}
        for before, after in matching.neighbours(program.entry_points):
            read = {(each.location, each.type): each for each in after.inputs if after.stage is FRAGMENT}
            self._readers |= {each: read.get((each.location, each.type), each) for each in before.outputs}
        self.slots: dict[Variable, int] = {}
        #: The sampler that is split off each combined one.
        self.samplers: dict[Variable, Variable] = {}
        #: The program's resources and those that the target adds, by set and binding. Push constants come last.
        self.resources = sorted(program.resources.values(), key=lambda it: (it.set is None, it.set, it.binding))

    @staticmethod
    @abstractmethod
    def table_of(variable: Variable) -> str | None:
        """The table that has the slot of a variable, if it takes one."""

    def arguments(self, entry: EntryPoint) -> dict[Variable, Variable]:
        """What the host binds for an entry point, each with the external that it is bound for."""
        found: dict[Variable, Variable] = {}
        for variable in seen_by(self.program, entry):
            for each in self.bound_for(variable, entry):
                if each and each in self.slots:
                    found.setdefault(each, variable)
        return found

    def bound_for(self, variable: Variable, entry: EntryPoint) -> Iterable[Variable | None]:
        return variable, self.samplers.get(variable)

    def past_the_end(self, entry_points: Iterable[EntryPoint]) -> Iterator[tuple[str, Variable, int]]:
        """What they use under a number that the target cannot write: that in words, its owner, and the last."""
        numbers = [(each.variable, *it) for each in self.resources for it in self.numbers_of(each.variable)]
        if excessive := [(variable, word, number, last) for variable, word, number, last in numbers if number > last]:
            owners = {each: owner for entry in entry_points for each, owner in self.arguments(entry).items()}
            for variable, word, number, last in excessive:
                if variable in owners:
                    yield f"{word} {number}", owners[variable], last

    def numbers_of(self, variable: Variable) -> Iterable[tuple[str, int, int]]:
        """The highest of each kind of number that it takes: the target's word, the number, and the last there is."""
        return ()

    def outline(self, entry: EntryPoint) -> tuple[Hashable, ...] | None:
        """All that the text of an entry point takes from its program, besides the names that it must keep clear of.

        `None` where that is more than can be listed. A target whose passes or printer read more must add it.
        """
        if self.namer.has_clashed or entry.stage not in (VERTEX, FRAGMENT, COMPUTE):
            return None
        named = [*seen_by(self.program, entry), *entry.as_written.globals]
        bound = {each for variable in named for each in self.bound_for(variable, entry)}
        return (
            self.entry_names[entry],
            self.program.feeds_rasterizer(entry),
            self.neighbours(entry),
            *map(self.interpolation, entry.io.outputs),
            *[self.outline_of(each.variable) for each in self.resources if each.variable in bound],
        )

    def outline_of(self, variable: Variable) -> Hashable:
        return self.names.get(variable), variable.type, self.slots.get(variable)

    def neighbours(self, entry: EntryPoint) -> tuple[EntryPoint | None, EntryPoint | None]:
        """The `feeder` and the `evaluation` of its `LoweredStage`."""
        return None, None

    def uses(self, entry: EntryPoint) -> Uses:
        """Dead calls count."""
        return uses_of(self.program, entry.as_written)

    def features_of(self, module: Module) -> set[Feature]:
        return {feature for stage in module.stages for feature in self.uses(stage.entry).features}

    def name_structs(self, type: Type) -> None:
        """OpenGL links the buffers of two stages only if their structs have the same names."""
        for struct in _structs(type, self.names):
            self.names[struct] = self.namer.claim(type_word(struct))

    def interpolation(self, io: StageVariable) -> tuple[str | None, str | None]:
        """Its kind and sampling. The fragment stage decides, but OpenGL and WebGPU want both stages to say the same."""
        decider = self._readers.get(io, io)
        return decider.interpolation, decider.sampling

    def split_samplers(self) -> None:
        for resource in list(self.resources):
            if type := self._sampler_type(resource.variable):
                sampler = self.samplers[resource.variable] = _sampler_of(resource.variable, type)
                self.add(Resource(sampler, resource.set, resource.binding, pins=resource.pins))

    def _sampler_type(self, image: Variable) -> Type | None:
        """The sampler of a depth image compares, unless the program filters that image without a comparison."""
        type, entries = sampler_type(image.type), self.program.entry_points
        if type and innermost(type) is COMPARISON_STATE:
            if any((image, False) in self.uses(entry).depth_samplers for entry in entries):
                return sampler_type(with_image_kind(image.type, "sampler", is_raw=True))
        return type

    def add(self, resource: Resource) -> None:
        self.resources.append(resource)
        self.names[resource.variable] = self.namer.claim(resource.variable.name)

    def number(self, table: Callable[[Resource], object], preferred: Callable[[Resource], int | None]) -> None:
        """Give each resource a slot in its table: its pin, the one it prefers if free, else the lowest free run."""
        tables: defaultdict[object, list[Resource]] = defaultdict(list)
        for resource in self.resources:
            tables[table(resource)].append(resource)
        tables.pop(None, None)
        for resources in tables.values():
            taken = Runs()
            loose = []
            for each in resources:
                if (pin := each.pins.get(self.table_of(each.variable) or "")) is None:
                    loose.append(each)
                else:
                    self.slots[each.variable] = pin
                    taken.add(pin, count(each.variable.type))
            # An array gives way to the single resources that follow it.
            for each in sorted(loose, key=lambda each: (preferred(each) is None, count(each.variable.type) > 1)):
                self.slots[each.variable] = taken.take(preferred(each), count(each.variable.type))

    def extra(self, variable: Variable) -> Mapping[str, object]:
        """Further keys for the reflection of a resource."""
        sampler = self.samplers.get(variable)
        if not sampler:
            return {}
        keys: dict[str, object] = {"sampler_name": self.names[sampler], "sampler_slot": self.slots[sampler]}
        return keys if sampler.type is sampler_type(variable.type) else keys | {"sampler_compares": False}

    def naming(self) -> Naming:
        resources = {
            each: Slot(self.names[each], self.slots.get(each), self.extra(each)) for each in self.program.resources
        }
        return Naming(self.entry_names, resources)


@lru_cache(maxsize=1024)
def _sampler_of(image: Variable, type: Type) -> Variable:
    """The same in all variants, so that they can share the functions that name it."""
    return image.replace(name=f"{image.name}_sampler", type=type)


def in_set_zero(resource: Resource) -> int | None:
    """The preferred slot of a resource on a target that has no sets."""
    return resource.binding if resource.set == 0 else None


def _structs(type: Type, known: Mapping[Variable | Struct, str]) -> Iterator[Struct]:
    if isinstance(type, Array):
        yield from _structs(type.element, known)
    elif isinstance(type, Struct) and type not in known:
        yield type
        for field in type.fields:
            yield from _structs(field.type, known)
