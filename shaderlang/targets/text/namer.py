"""Legal, unique names, as close to the user's as a target allows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

#: WebGL takes 256 characters, and a suffix must still fit.
_LONGEST = 200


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


def reserved(keywords: str, predeclared: str, types: str, prefixes: str) -> Reserved:
    return Reserved(
        frozenset(keywords.split()), frozenset(predeclared.split()), re.compile(types), (*prefixes.split(),)
    )


class Namer:
    """No name hides another, so that code can move between scopes, but scopes side by side may use the same."""

    def __init__(self, words: Reserved, taken: Iterable[str] = (), names_fields: bool = False) -> None:
        self._words = words
        self._names_fields = names_fields
        self.visible = dict.fromkeys(taken)
        self._ever: set[str] = set()
        self._scopes: list[list[str]] = []
        #: For each stem, a suffix below which all are taken.
        self._suffixes: dict[str, int] = {}

    def claim(self, preferred: str) -> str:
        """A name outside functions. It may be asked for at any time."""
        return self._unique(preferred, self._ever)

    def claim_local(self, preferred: str) -> str:
        name = self._unique(preferred, ())
        self._ever.add(name)
        self._scopes[-1].append(name)
        return name

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._scopes.append([])
        yield
        for name in self._scopes.pop():
            del self.visible[name]
            self._suffixes.pop(name.rpartition("_")[0], None)

    def _unique(self, preferred: str, avoided: set[str] | tuple[()]) -> str:
        name = self._legal(preferred[:_LONGEST])
        stem = name.rstrip("_")
        while name in self.visible or name in avoided:
            self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
            name = self._legal(f"{stem}_{self._suffixes[stem]}")
        self.visible[name] = None
        return name

    def _legal(self, preferred: str) -> str:
        # Every target keeps double underscores for itself, and C++ a leading one too.
        name = re.sub(r"[\W_]+", "_", preferred.rstrip("]")).lstrip("_")
        words = self._words
        if not name[:1].isalpha():
            name = f"v{name}"
        if name.startswith(words.prefixes):
            return f"my_{name}"
        is_predeclared = name in words.predeclared and not self._names_fields
        return f"{name}_" if is_predeclared or name in words.keywords or words.types.fullmatch(name) else name
