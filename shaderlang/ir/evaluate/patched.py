"""The data of a long array or struct while a function fills it, so that a store need not copy it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from shaderlang.ir.types import Data

#: Shorter data is copied.
_SHORTEST_PATCHED: Final = 64
_DIGIT_BITS: Final = 5
_DIGIT_MASK: Final = (1 << _DIGIT_BITS) - 1

#: By the next digit of an index: a further trie, or after the last digit the new part.
_Trie = dict[int, Any]


class Patched:
    """Data with some parts replaced. It never changes: a store copies one path of its trie, and shares the rest."""

    def __init__(self, base: Data, changes: _Trie) -> None:
        self.base = base
        self.changes = changes
        #: Where the highest digit of an index starts.
        self.shift = (len(base) - 1).bit_length() // _DIGIT_BITS * _DIGIT_BITS

    def __len__(self) -> int:
        return len(self.base)

    def __getitem__(self, index: int) -> Data:
        node: Any = self.changes
        for shift in range(self.shift, -1, -_DIGIT_BITS):
            digit = index >> shift & _DIGIT_MASK
            if digit not in node:
                return self.base[index]
            node = node[digit]
        return node

    def __iter__(self) -> Iterator[Data]:
        return map(self.__getitem__, range(len(self.base)))


def replaced(data: Data, index: int, part: Data) -> Data:
    if len(data) < _SHORTEST_PATCHED:
        parts = list(data)
        parts[index] = part
        return tuple(parts)
    old = data if isinstance(data, Patched) else Patched(data, {})
    return Patched(old.base, _inserted(old.changes, old.shift, index, part))


def _inserted(trie: _Trie, shift: int, index: int, part: Data) -> _Trie:
    digit = index >> shift & _DIGIT_MASK
    new = trie.copy()
    new[digit] = _inserted(trie.get(digit, {}), shift - _DIGIT_BITS, index, part) if shift else part
    return new


class TooLarge(Exception):
    """There is no room to spell some data out."""


class Unpatcher:
    """Turns patched data into tuples, as the rest of the compiler has it."""

    def __init__(self, room: int) -> None:
        #: How many more parts may be copied.
        self._room = room
        #: The results so far by `id`, since one part may stand in very many places.
        self._known: dict[int, Data] = {}

    def plain(self, data: Data) -> Data:
        if not isinstance(data, (tuple, Patched)):
            return data
        if id(data) not in self._known:
            self._known[id(data)] = self._applied(data) if isinstance(data, Patched) else self._of_tuple(data)
        return self._known[id(data)]

    def _of_tuple(self, data: Data) -> Data:
        """The very same tuple if it holds no patch, since a type's default is known by its identity."""
        parts = [self.plain(part) for part in data]
        return data if all(new is old for new, old in zip(parts, data)) else tuple(parts)

    def _applied(self, data: Patched) -> Data:
        self._room -= len(data)
        if self._room < 0:
            raise TooLarge
        parts = list(self.plain(data.base))
        self._apply(data.changes, data.shift, 0, parts)
        return tuple(parts)

    def _apply(self, trie: _Trie, shift: int, start: int, parts: list[Data]) -> None:
        for digit, node in trie.items():
            if shift:
                self._apply(node, shift - _DIGIT_BITS, start + (digit << shift), parts)
            else:
                parts[start + digit] = self.plain(node)
