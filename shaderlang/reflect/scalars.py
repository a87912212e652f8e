"""Leads from the name of a scalar, as the reflection spells it, back to its row in the table of types."""

from __future__ import annotations

from shaderlang.ir.types import SCALARS, Scalar

#: Integers that vertex buffers and padding are made of, whether or not a shader can name them.
_NARROW = [Scalar("u8", "uint", 8), Scalar("i8", "int", 8), Scalar("u16", "uint", 16), Scalar("i16", "int", 16)]

#: Every scalar that a host can meet, by name.
HOST_SCALARS = {scalar.name: scalar for scalar in [*_NARROW, *SCALARS]}


def size_of(name: str) -> int:
    """The bytes that a scalar takes in a buffer."""
    return HOST_SCALARS[name].bits // 8
