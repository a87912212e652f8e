"""Leads from the name of a scalar, as the reflection spells it, back to its row in the table of types."""

from __future__ import annotations

from shaderlang.ir.types import SCALARS

#: Every scalar that a host can meet, by name.
HOST_SCALARS = {scalar.name: scalar for scalar in SCALARS}


def size_of(name: str) -> int:
    """The bytes that a scalar takes in a buffer."""
    return HOST_SCALARS[name].bits // 8
