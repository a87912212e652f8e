"""Which modules a `*` import may bring a name from.

A list of names for each module would grow with the square of a chain of `[export] import *`. So each module has one
bit, and a set of modules is an integer: those that export a name, and those that a module passes on.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from shaderlang.modules.index import Item, Namespace

#: The bit of a module that cannot be found, and so may export anything.
UNKNOWN: Final = 1


class Exporters:
    """The modules that may export each name themselves, under some options."""

    def __init__(self) -> None:
        self._by_name: dict[str, int] = {}
        self._namespaces: list[Namespace] = []

    def add(self, namespace: Namespace, names: Iterable[str]) -> int:
        """Gives the bit of the module."""
        self._namespaces.append(namespace)
        bit = UNKNOWN << len(self._namespaces)
        for name in names:
            self._by_name[name] = self._by_name[name] | bit if name in self._by_name else bit
        return bit

    def of(self, name: str) -> int:
        return self._by_name.get(name, 0)

    def only(self, modules: int) -> Namespace | None:
        """That of the module in a set of one."""
        return self._namespaces[modules.bit_length() - 2] if modules.bit_count() == 1 else None


class Wildcards:
    """Some `*` imports, as a binary tree in which each node knows the modules that are reached from it."""

    def __init__(self, statements: Sequence[Item]) -> None:
        self._statements = statements
        middle = len(statements) // 2
        self._halves = [Wildcards(statements[:middle]), Wildcards(statements[middle:])] if middle else []
        self.reach: int = self._halves[0].reach | self._halves[1].reach if middle else statements[0].reach

    def reaching(self, modules: int) -> Sequence[Item]:
        """The imports that lead to any of these modules."""
        if not self.reach & modules:
            return ()
        if not self._halves:
            return self._statements
        return [*self._halves[0].reaching(modules), *self._halves[1].reaching(modules)]
