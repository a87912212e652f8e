"""Khronos' grammar of SPIR-V, from the digest that `scripts/spirv_grammar.py` writes.

Only a shader that names something of SPIR-V's, and the disassembler, load it.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Final, NamedTuple

from shaderlang.bundled import SPIRV_GRAMMAR

with open(SPIRV_GRAMMAR, encoding="utf-8") as _file:
    _DIGEST: Final = json.load(_file)

#: The enumerations whose members are bits.
MASKS: Final[Sequence[str]] = _DIGEST["masks"]
#: The names of SL's builtins, by SPIR-V's.
SL_BUILTINS: Final[Mapping[str, str]] = _DIGEST["builtins"]
#: The instructions (`Op`, `Glsl`) and the enumerations.
KINDS: Final[Sequence[str]] = list(_DIGEST["kinds"])


class Member(NamedTuple):
    """An instruction or an enumerant, under one of its names."""

    name: str
    number: int
    #: The operands that follow it, each one of `KINDS` or a lower-case word. `?` is optional, and `*` repeats.
    operands: Sequence[str]
    #: The first version of SPIR-V that has it. `None` if only extensions do.
    version: int | None
    #: Any one of these enables it.
    capabilities: Sequence[str]
    #: Any one of these brings it to an earlier version.
    extensions: Sequence[str]
    #: The class of an instruction, such as `Arithmetic`.
    group: str


@cache
def by_name(kind: str) -> Mapping[str, Member]:
    return {
        name: Member(name, number, tuple(operands.split()), version, tuple(capabilities), tuple(extensions), group)
        for name, (number, operands, version, capabilities, extensions, group) in _DIGEST["kinds"][kind].items()
    }


@cache
def by_number(kind: str) -> Mapping[int, Member]:
    """Each under its first name."""
    return {member.number: member for member in reversed(list(by_name(kind).values()))}


def enumerants(kind: str, word: int) -> list[Member] | None:
    """What an operand of an enumeration says: one member, or the bits of a mask. `None` if it has no such."""
    numbers = [1 << bit for bit in range(32) if word >> bit & 1] if word and kind in MASKS else [word]
    members = by_number(kind)
    return [members[number] for number in numbers] if members.keys() >= set(numbers) else None


@cache
def extensions() -> Sequence[str]:
    return sorted({name for kind in KINDS for member in by_name(kind).values() for name in member.extensions})


def is_for_kernels(member: Member) -> bool:
    """Whether only OpenCL has it, where no shader runs."""
    needed = [by_name("Capability")[name] for name in member.capabilities]
    return member.name in ("Kernel", "Addresses") or (bool(needed) and all(map(is_for_kernels, needed)))
