"""Legal, unique names, as close to the user's as a target allows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

#: WebGL takes 256 characters, and a suffix must still fit.
_LONGEST = 200
_GAPS = re.compile(r"[\W_]+")


class Reserved:
    def __init__(
        self, keywords: frozenset[str], predeclared: frozenset[str], types: re.Pattern[str], prefixes: tuple[str, ...]
    ) -> None:
        #: What nothing may be called.
        self.keywords = keywords
        #: What only a field may be called, since anything else would hide it.
        self.predeclared = predeclared
        #: Matches the names of its many vectors, matrices and images.
        self.types = types
        self.prefixes = prefixes

    @lru_cache(maxsize=4096)  # noqa: B019  (Each target has one, for good.)
    def legal(self, preferred: str, is_field: bool) -> str:
        name = preferred
        if not name.isalnum():
            # Every target keeps double underscores for itself, and C++ a leading one too.
            name = _GAPS.sub("_", name.rstrip("]")).lstrip("_")
        if not name[:1].isalpha():
            name = f"v{name}"
        if name.startswith(self.prefixes):
            return f"my_{name}"
        is_predeclared = name in self.predeclared and not is_field
        return f"{name}_" if is_predeclared or name in self.keywords or self.types.fullmatch(name) else name


def reserved(keywords: str, predeclared: str, types: str, prefixes: str) -> Reserved:
    return Reserved(
        frozenset(keywords.split()), frozenset(predeclared.split()), re.compile(types), (*prefixes.split(),)
    )


def has_kin(text: str, name: str) -> bool:
    """Whether a text holds a name, or one that differs from it only by the suffixes of a `Namer`."""
    stem = re.sub(r"(_\d*)+$", "", name)
    return stem in text and re.search(rf"\b{re.escape(stem)}(_\d*)*\b", text) is not None


class Namer:
    """No name hides another, so that code can move between scopes, but scopes side by side may use the same."""

    def __init__(self, words: Reserved, taken: Iterable[str] = (), names_fields: bool = False) -> None:
        self._words = words
        self._names_fields = names_fields
        self.visible = dict.fromkeys(taken)
        self._ever: set[str] = set()
        self._scopes: list[list[str]] = []
        #: For each stem, a suffix up to which all are taken.
        self._suffixes: dict[str, int] = {}

    @property
    def has_clashed(self) -> bool:
        """Whether a visible name has needed a suffix."""
        return bool(self._suffixes)

    def claim(self, preferred: str) -> str:
        """A name outside functions. It may be asked for at any time."""
        return self._unique(preferred, self._ever)

    def claim_local(self, preferred: str) -> str:
        name = self._unique(preferred, ())
        self._ever.add(name)
        self._scopes[-1].append(name)
        return name

    def open_scope(self) -> None:
        self._scopes.append([])

    def close_scope(self) -> None:
        for name in self._scopes.pop():
            del self.visible[name]
            stem, _, suffix = name.rpartition("_")
            if stem in self._suffixes:
                self._suffixes[stem] = min(self._suffixes[stem], max(int(suffix) - 1, 0) if suffix.isdigit() else 0)

    def _unique(self, preferred: str, avoided: set[str] | tuple[()]) -> str:
        name = self._words.legal(preferred[:_LONGEST], self._names_fields)
        stem = name.rstrip("_")
        while name in self.visible or name in avoided:
            self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
            name = self._words.legal(f"{stem}_{self._suffixes[stem]}", self._names_fields)
        self.visible[name] = None
        return name
