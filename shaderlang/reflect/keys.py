"""The key of a variant: a sum with a term for the value of each option. docs/pack.md defines it.

The bindings compute the same sum, and a sum lets them fold the options that do not vary into one constant.
"""

from __future__ import annotations

import json
import struct
from collections.abc import Iterable
from functools import lru_cache

from shaderlang.reflect import Json

#: A key fits a double, so that JSON and JavaScript hold it.
KEY_MASK = 2**53 - 1
WORD_MASK = 2**64 - 1
#: The formats of `struct` that give a float's bits. A host has no `f16`, and passes an `f32`.
FLOAT_FORMATS = {"f16": "<f", "f32": "<f", "f64": "<d"}


def variant_key(options: Iterable[Json]) -> int:
    """`options` is that list of a variant's reflection."""
    return sum(map(term, options)) & KEY_MASK


def term(option: Json) -> int:
    return mix(text_hash(option["name"]) + _word(option))


def is_number(option: Json) -> bool:
    """Whether it is a scalar or an enum, whose term a host can compute for any value."""
    return "scalar" in option and option.keys().isdisjoint(["array_lengths", "components", "columns"])


@lru_cache(1024)
def text_hash(text: str) -> int:
    """FNV-1a."""
    word = 0xCBF29CE484222325
    for byte in text.encode():
        word = (word ^ byte) * 0x100000001B3 & WORD_MASK
    return word


def mix(word: int) -> int:
    """The finaliser of SplitMix64, by which each bit of a word decides every bit of its term."""
    word &= WORD_MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & WORD_MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & WORD_MASK
    return word ^ word >> 31


def _word(option: Json) -> int:
    value = option["value"]
    if not is_number(option):
        return text_hash(json.dumps(value, separators=(",", ":")))
    if "enum" in option and isinstance(value, str):
        return int(next(member["value"] for member in option["enum"]["members"] if member["name"] == value))
    if format := FLOAT_FORMATS.get(option["scalar"]):
        return int.from_bytes(struct.pack(format, float(value)), "little")
    return int(value)
