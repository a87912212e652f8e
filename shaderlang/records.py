"""The one way that the compiler declares its attrs classes."""

from threading import RLock
from typing import Any, TypeVar, dataclass_transform

import attr

T = TypeVar("T")

_waiting: set[type] = set()
_lock = RLock()


@dataclass_transform(eq_default=False)
def record(cls: type[T]) -> type[T]:
    """An attrs class that compares by identity.

    attrs compiles the methods of a class at each start of `shc`, which for all records would be a sixth of a compile.
    So it is only asked for `__init__`, and only once a first instance is wanted.
    """

    def first_init(self: T, *arguments: Any, **keywords: Any) -> None:
        _finish(cls)
        cls.__init__(self, *arguments, **keywords)

    cls.__init__ = first_init  # type: ignore[assignment, method-assign]
    _waiting.add(cls)
    return cls


def _finish(cls: type) -> None:
    with _lock:
        for each in reversed(cls.__mro__):
            if each in _waiting:
                _waiting.remove(each)
                attr.s(each, auto_attribs=True, eq=False, repr=False, match_args=False)


def changed(original: T, **changes: Any) -> T:
    """A copy of a record with some fields replaced."""
    return attr.evolve(original, **changes)  # type: ignore[misc]
