"""The one way that the compiler declares its attrs classes.

Importing attrs and letting it write the methods of every class would add a third to the time of `shc compile`, which
needs nothing of them but `__init__`. So that is written here, and attrs takes a class in when its fields are first
asked for: by `attrs.fields`, `attrs.evolve` and their kin.
"""

from functools import cache
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

_own_fields: dict[type, list[str]] = {}


@dataclass_transform(eq_default=False)
def record(cls: type[T]) -> type[T]:
    """An attrs class that compares by identity. Its fields are its annotations, and defaults are plain values."""

    def first_init(self: T, *arguments: Any, **keywords: Any) -> None:
        cls.__init__ = _initialiser(cls)  # type: ignore[method-assign]
        cls.__init__(self, *arguments, **keywords)

    _own_fields[cls] = [name for name, kind in cls.__annotations__.items() if "ClassVar" not in str(kind)]
    cls.__init__ = first_init  # type: ignore[assignment, method-assign]
    cls.__attrs_attrs__ = _FieldsOnDemand(cls)  # type: ignore[attr-defined]
    return cls


@cache
def field_names(cls: type) -> list[str]:
    return [name for base in reversed(cls.__mro__) for name in _own_fields.get(base, ())]


def _initialiser(cls: type) -> Any:
    names = field_names(cls)
    parameters = [f"{name}=cls.{name}" if hasattr(cls, name) else name for name in names]
    scope = {"cls": cls}
    exec(f"def __init__(self, {', '.join(parameters)}): " + "; ".join(f"self.{name} = {name}" for name in names), scope)
    return scope["__init__"]


class _FieldsOnDemand:
    """Stands where attrs keeps the fields of a class, until attrs replaces it with them."""

    def __init__(self, cls: type) -> None:
        self._cls = cls

    def __get__(self, instance: object, owner: type) -> object:
        import attrs

        attrs.define(self._cls, init=False, slots=False, eq=False, repr=False, on_setattr=attrs.setters.NO_OP)
        return attrs.fields(self._cls)


def changed(original: T, **changes: Any) -> T:
    """A copy of a record with some fields replaced."""
    import attrs

    return attrs.evolve(original, **changes)  # type: ignore[misc]
