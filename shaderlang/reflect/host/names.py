"""Turns users' names into identifiers of a host language, and their text into what a comment can hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


def identifier(words: Iterable[str]) -> str:
    """Without what C and C++ keep for themselves: two underscores in a row, or one before a capital at the start."""
    text = "_".join(part for word in words for part in re.findall(r"\w+", word, re.ASCII))
    text = re.sub(r"^_(?=[A-Z])", "", re.sub(r"__+", "_", text))
    return text if re.match(r"[A-Za-z]|_\w", text) else re.sub(r"__+", "_", f"sl_{text}")


def capitals(words: Iterable[str]) -> str:
    """`baseColorMap` as `BASE_COLOR_MAP`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])", "_", identifier(words))
    return identifier([text.upper()])


class Namer:
    """The names of one scope."""

    def __init__(self, is_reserved: Callable[[str], object]) -> None:
        self._is_reserved = is_reserved
        self._taken: set[str] = set()
        self._last_number: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._taken

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and not self._is_reserved(name)

    def take(self, wanted: str) -> str:
        """The name itself, else a reserved one with `_` after it, else with a number."""
        stem = wanted.rstrip("_")
        name = f"{stem}_" if self._is_reserved(wanted) else wanted
        while not self._is_free(name):
            self._last_number[stem] = number = self._last_number.get(stem, 1) + 1
            # A whole family of names may be reserved, numbered ones too.
            name = f"{stem}_{number}_" if self._is_reserved(f"{stem}_{number}") else f"{stem}_{number}"
        self._taken.add(name)
        return name

    def take_all(self, wanted: Mapping[T, str]) -> dict[T, str]:
        """A name that needs no change keeps it, whatever others are changed to."""
        kept = {key: self.take(name) for key, name in wanted.items() if self._is_free(name)}
        return {key: kept.get(key) or self.take(name) for key, name in wanted.items()}


def comment_lines(text: str) -> list[str]:
    """Nothing in them is invisible, ends a line or turns the direction of the text."""
    lines = ["".join(map(_visible, line.replace("\t", " "))).rstrip() for line in text.split("\n")]
    return lines if text else []


def _visible(character: str) -> str:
    return character if character.isprintable() else f"<U+{ord(character):04X}>"
