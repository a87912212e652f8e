"""The one way that the compiler declares its attrs classes."""

from typing import Any, TypeVar, dataclass_transform

import attr

T = TypeVar("T")


@dataclass_transform(eq_default=False)
def record(cls: type[T]) -> type[T]:
    """A slotted attrs class that compares by identity.

    Every method that attrs generates is compiled at each start of `shc`, so only `__init__` is.
    """
    return attr.s(cls, auto_attribs=True, slots=True, eq=False, repr=False, match_args=False, getstate_setstate=False)


def changed(original: T, **changes: Any) -> T:
    """A copy of a record with some fields replaced."""
    return attr.evolve(original, **changes)  # type: ignore[misc]
