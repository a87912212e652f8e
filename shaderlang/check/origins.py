"""What the checker remembers of how it made a type or a signature."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shaderlang.check.meanings import Bindings, Meaning
from shaderlang.check.modules import Item
from shaderlang.records import record
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.functions import CheckedBody


@record
class StructOrigin:
    item: Item
    bindings: Bindings
    #: The `cond` attribute of each field that it removed.
    removed_fields: Mapping[str, Span]
    #: Fields whose own error has been reported.
    failed_fields: Sequence[str]


@record
class Archetype:
    """Stands for any type that implements an interface, so that a generic body can use nothing else of it."""

    interface: Item


@record
class Instance:
    """A function with its generic arguments, and the resources that it is given."""

    item: Item
    bindings: Bindings
    #: What each parameter's name means in the body.
    scope: Sequence[tuple[ast.Name, Meaning]]
    #: Whether it was given buffers or images that allow more than their parameters do.
    narrows_access: bool
    #: Whether the result type has an error.
    result_failed: bool
    #: Of an entry point that a pipeline was turned into.
    body: CheckedBody | None = None
