"""A shader as the bindings see it: its variants, and the options that pick among them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import attrs

from shaderlang.reflect import interface
from shaderlang.reflect.bindings import Shader, Variant
from shaderlang.reflect.host.definitions import Enum
from shaderlang.reflect.pack.archive import stored_name


@attrs.frozen(eq=False)
class Switch:
    """An option that picks among a shader's variants."""

    name: str
    #: The name of a scalar, or an enum. An option of another type gets an enum of its values.
    element: str | Enum
    default: int | float
    doc: str
    #: Whether its number is the option's own value, and not its place among those that were built.
    is_literal: bool = True

    def label(self, value: int | float) -> str:
        """What a name gets from this value."""
        if isinstance(self.element, Enum):
            return f"{self.name}_{next(each.name for each in self.element.members if each.value == value)}"
        if self.element == "bool":
            return self.name if value else f"No{self.name}"
        return f"{self.name}_{spelled(value)}"


@attrs.define(eq=False)
class Entry:
    """A shader, and the way to each of its variants."""

    #: What the names of its constants and functions start with; empty for the one shader that a file is named after.
    words: list[str]
    shader: Shader
    switches: list[Switch] = attrs.Factory(list)
    #: For each variant, the values of the switches that lead to it.
    keys: list[dict[Switch, int | float]] = attrs.Factory(lambda self: [{} for _ in self.variants], takes_self=True)

    @property
    def variants(self) -> Sequence[Variant]:
        return self.shader.variants

    @property
    def name(self) -> str:
        """In a pack."""
        return stored_name(self.shader.name)

    @property
    def interface(self) -> int:
        """As the directory of a pack has it."""
        return interface.digest([each.reflection for each in self.variants], [each.options for each in self.variants])

    def deciding(self, outcomes: Mapping[int, object], switches: Sequence[Switch]) -> list[Switch]:
        """Of `switches`, as few as tell each variant's outcome, by its index. The earlier ones are preferred."""

        def decide(switches: list[Switch]) -> bool:
            seen: dict[tuple[object, ...], object] = {}
            return all(
                seen.setdefault(tuple(map(self.keys[n].get, switches)), own) == own for n, own in outcomes.items()
            )

        needed = list(switches)
        for switch in reversed(switches):
            if decide(fewer := [other for other in needed if other is not switch]):
                needed = fewer
        return needed


def spelled(value: object) -> str:
    if isinstance(value, list):
        return "_".join(map(spelled, value))
    return value if isinstance(value, str) else str(value).replace("-", "minus").removesuffix(".0")
