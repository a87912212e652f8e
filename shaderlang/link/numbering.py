"""Hands out runs of numbers, for bindings and for locations."""

from __future__ import annotations

from bisect import bisect_right, insort
from typing import Generic, TypeVar

from shaderlang.ir.types import Array, Matrix, Type

T = TypeVar("T")


def location_count(type: Type) -> int:
    if isinstance(type, (Array, Matrix)):
        return type.length * location_count(type.element)
    return 2 if type.scalar and type.scalar.bits == 64 and type.size > 2 else 1


class Numbering(Generic[T]):
    def __init__(self) -> None:
        self._starts: list[int] = []
        #: By its start, the end and the owner of each run.
        self._runs: dict[int, tuple[int, T]] = {}
        #: Everything below this is taken.
        self._first_free = 0

    def claim(self, start: int, count: int, owner: T) -> tuple[int, T] | None:
        """Take a given run, or give the first number of it that is taken, and by whom."""
        if clash := self._overlap(start, count):
            return max(start, clash[0]), self._runs[clash[0]][1]
        insort(self._starts, start)
        self._runs[start] = (start + count, owner)
        while self._first_free in self._runs:
            self._first_free = self._runs[self._first_free][0]
        return None

    def take(self, count: int, owner: T) -> int:
        """Take the lowest free run."""
        start = self._first_free
        while clash := self._overlap(start, count):
            start = clash[1]
        self.claim(start, count, owner)
        return start

    def _overlap(self, start: int, count: int) -> tuple[int, int] | None:
        after = bisect_right(self._starts, start)
        for other in self._starts[max(after - 1, 0) : after + 1]:
            end = self._runs[other][0]
            if other < start + count and start < end:
                return other, end
        return None
