"""The attributes that one item carries. `ir.attributes` has the table of those that there are."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, TypeVar, overload

from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.ir.attributes import Attribute

T = TypeVar("T")


class Attributes:
    """Maps rows of the attribute table to values of each row's type. Never changed once its item is made."""

    def __init__(self, *sources: Attributes) -> None:
        """Starts as a copy of the sources, of which the later ones win."""
        self._values: dict[Attribute[Any], Any] = {}
        #: Where each attribute was written. One with an error has a span, but no value.
        self.spans: dict[Attribute[Any], Span] = {}
        for source in sources:
            self._values.update(source._values)
            self.spans.update(source.spans)

    def __contains__(self, attribute: Attribute[Any]) -> bool:
        return attribute in self._values

    def __getitem__(self, attribute: Attribute[T]) -> T:
        value: T = self._values[attribute]
        return value

    @overload
    def get(self, attribute: Attribute[T]) -> T | None: ...
    @overload
    def get(self, attribute: Attribute[T], default: T) -> T: ...
    def get(self, attribute: Attribute[T], default: T | None = None) -> T | None:
        value: T | None = self._values.get(attribute, default)
        return value

    def add(self, attribute: Attribute[T], value: T, span: Span | None = None) -> Attributes:
        """Set a value, and give `self`. An attribute that the compiler adds by itself needs no span."""
        self._values[attribute] = value
        if span is not None:
            self.spans[attribute] = span
        return self


NO_ATTRIBUTES: Final = Attributes()
