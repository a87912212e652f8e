"""Finds room in a table of slots."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping, Sequence

from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Array, Type


def count(type: Type) -> int:
    """How many slots a resource takes."""
    return max(type.length, 1) * count(type.element) if isinstance(type, Array) and type.is_resource else 1


class Runs:
    """The slots of a table that are taken."""

    def __init__(self) -> None:
        #: In order. Runs that touch are one.
        self._starts: list[int] = []
        self._stops: list[int] = []

    def add(self, start: int, length: int) -> None:
        low, high = bisect_left(self._stops, start), bisect_right(self._starts, start + length)
        self._starts[low:high] = [min([start, *self._starts[low:high]])]
        self._stops[low:high] = [max([start + length, *self._stops[low:high]])]

    def lowest_free(self, length: int, floor: int = 0) -> int:
        """The start of the lowest free run of a length, from `floor` on."""
        for at in range(bisect_right(self._stops, floor), len(self._stops)):
            if floor + length <= self._starts[at]:
                break
            floor = self._stops[at]
        return floor

    def take(self, preferred: int | None, length: int, floor: int = 0) -> int:
        """Add the run that starts at `preferred` if it is free, else the lowest that is, and give its start."""
        start = preferred
        if start is None or self.lowest_free(length, start) != start:
            start = self.lowest_free(length, floor)
        self.add(start, length)
        return start


def repacked(
    old: Mapping[Variable, int],
    moved: Sequence[Variable],
    groups: Sequence[Collection[Variable]],
    size: int,
    floors: Mapping[Variable, int] | None = None,
) -> dict[Variable, int] | None:
    """The slots, with each of `moved` in the lowest run that is free in all its groups. `None` if one finds none.

    `floors` has the least slot of those that cannot have any.
    """
    members = [set(group) for group in groups]
    shared_by = {each: [group for group in members if each in group] for each in moved}
    slots = {each: slot for each, slot in old.items() if each not in shared_by}
    # What several groups share goes first, so that it does not split the room that they have left.
    for variable in sorted(moved, key=lambda each: (-len(shared_by[each]), -count(each.type))):
        taken, length = Runs(), count(variable.type)
        for each in slots.keys() & set().union(*shared_by[variable]):
            taken.add(slots[each], count(each.type))
        slots[variable] = taken.lowest_free(length, (floors or {}).get(variable, 0))
        if slots[variable] + length > size:
            return None
    return slots
