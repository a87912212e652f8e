"""What passes and printers have made, kept so that the outputs of variants share all in which they do not differ."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

#: A function takes about one result for each pass, so these are a thousand functions.
_MOST_RESULTS = 50_000


class Kept:
    """Tables of results, each under all that it is made from. A result may be dropped only together with all others."""

    def __init__(self) -> None:
        self._tables: dict[Hashable, dict[Any, Any]] = {}
        #: The most results that one output has added.
        self._largest_output = 0
        self._size = 0

    def table(self, owner: Hashable) -> dict[Any, Any]:
        table = self._tables.get(owner)
        if table is None:
            table = self._tables[owner] = {}
        return table

    def get(self, owner: Hashable, key: Hashable, make: Callable[[], T]) -> T:
        table = self.table(owner)
        if key not in table:
            table[key] = make()
        made: T = table[key]
        return made

    def make_room(self) -> None:
        """Between outputs: forget everything if there is too much. A large program has room for all targets."""
        size = sum(map(len, self._tables.values()))
        self._largest_output, self._size = max(self._largest_output, size - self._size), size
        if size > max(_MOST_RESULTS, 16 * self._largest_output):
            self._tables, self._size = {}, 0
