"""The rows of a pack's tables word by word, for the readers that are generated in other languages."""

from __future__ import annotations

from itertools import accumulate

from shaderlang.reflect.pack.reader import SCHEMA, ShcTable

_LETTERS = {"": "n", "u64": "nn", "f32": "n", "text": "t", "code": "c"}


def shape(table: ShcTable) -> str:
    """A letter for each word: `n` a number, `t` a string, `c` code, and for the start of a run its table, from `A`."""
    return "".join(map(_letters, table.marks.values()))


def first_words(table: ShcTable) -> list[int]:
    """Where each field starts."""
    return [0, *accumulate(len(_letters(mark)) for mark in table.marks.values())][:-1]


def _letters(mark: str) -> str:
    return chr(ord("A") + list(SCHEMA).index(mark[:-2])) + "n" if mark.endswith("[]") else _LETTERS[mark]
