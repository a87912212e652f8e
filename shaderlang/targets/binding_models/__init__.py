"""Other ways to number a linked program's resources than the linker's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy

from shaderlang.ir.tree import Variable
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.targets import Naming


class Arrangement:
    """A program as a binding model has it for one target."""

    def __init__(
        self,
        original: Program,
        numbers: Mapping[Variable, Resource],
        resources: Sequence[Resource] | None = None,
        entry_points: Mapping[EntryPoint, EntryPoint] | None = None,
        described: Mapping[EntryPoint, Mapping[str, object]] | None = None,
    ) -> None:
        """`numbers` has, for each variable of the original, the resource that stands for it in the reflection."""
        self.numbers = numbers
        #: By those of the original. A model may give an entry point variables of its own.
        self.entry_points = entry_points or {entry: entry for entry in original.entry_points}
        #: More keys for the reflection of each entry point.
        self.described = described or {}
        #: What the back end is given.
        self.program = copy(original)
        self.program.entry_points = list(self.entry_points.values())
        self.program.resources = {each.variable: each for each in resources or numbers.values()}

    def for_original(self, naming: Naming) -> Naming:
        """What a back end says of `program`, in terms of the original."""
        entry_points = {entry: naming.entry_points[own] for entry, own in self.entry_points.items()}
        resources = {variable: naming.resources[own.variable] for variable, own in self.numbers.items()}
        translated = Naming(entry_points, resources, naming.stage_variables)
        translated.numbers, translated.described = self.numbers, self.described
        return translated


def renumbered(resource: Resource, set: int | None, binding: int | None, pins: Mapping[str, int]) -> Resource:
    other = copy(resource)
    other.set, other.binding, other.pins = set, binding, pins
    return other
