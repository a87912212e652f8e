"""Mistakes in `shc.toml`, and where in its text they are."""

from __future__ import annotations

import errno
import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shaderlang.diagnostics import Diagnostic

#: The way to a value: names in tables, and indices among `[[shader]]` tables.
Key = tuple[str | int, ...]

STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_TOKEN = rf"{STRING}|#[^\n]*|[\w-]+|[^ \t]"


class ProjectError(OSError):
    """A `shc.toml` cannot be used. `filename`, `line` and `message` say where and why."""

    def __init__(self, path: str, text: str, start: int, end: int, message: str, help: str | None = None) -> None:
        self.line = text.count("\n", 0, start) + 1
        self.message = message
        self._details = (path, text, start, end, message, help)
        super().__init__(errno.EINVAL, f"line {self.line}: {message}{f'; {help}' if help else ''}", path)

    def __str__(self) -> str:
        return f"{self.filename}: {self.strerror}"

    def __reduce__(self) -> tuple[type[ProjectError], tuple[object, ...]]:
        return ProjectError, self._details

    def diagnostic(self) -> Diagnostic:
        from shaderlang.diagnostics import Report
        from shaderlang.source import Source, Span

        path, text, start, end, message, help = self._details
        report = Report()
        report.error("invalid-project", message, Span(Source(path, text), start, end), help=help)
        return report.diagnostics[0]


class Document:
    """The text of `shc.toml`, or of a file that it names."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    def mistake(self, key: Key, message: str, help: str | None = None) -> ProjectError:
        """An error at a key, or if that is not written, at the nearest table around it."""
        places: dict[Key, tuple[int, int]] = {(): (0, 0)}
        for each, span in _keys(self.text):
            places.setdefault(each, span)
        while key not in places:
            key = key[:-1]
        return ProjectError(self.path, self.text, *places[key], message, help)

    def at_word(self, word: str, message: str, help: str | None = None) -> ProjectError:
        """An error at the first string that holds just this word, in a file that is not TOML."""
        start = self.text.find(f'"{word}"')
        span = (start, start + len(word) + 2) if start >= 0 else (0, 0)
        return ProjectError(self.path, self.text, *span, message, help)

    def unknown(self, key: Key, message: str, word: str, known: Iterable[str]) -> ProjectError:
        return self.mistake(key, message, suggestion(word, known))


def suggestion(word: str, known: Iterable[str]) -> str | None:
    from shaderlang.diagnostics.wording import nearest, quoted

    choices = list(known)
    if guess := nearest(word, choices):
        return f"did you mean `{guess}`?"
    return f"the choices are {quoted(choices)}" if choices else None


def _keys(text: str) -> Iterator[tuple[Key, tuple[int, int]]]:
    """Every key with its place, which `tomllib` does not keep."""
    table: Key = ()
    key: Key = ()
    #: The arrays and inline tables that are open.
    around: list[Key] = []
    tables: dict[Key, int] = {}
    is_in_value = False
    header_brackets = 0
    for token in re.finditer(_TOKEN, text, re.DOTALL):
        word = token[0]
        if word == "\n" and not around:
            table = key if header_brackets else table
            key, is_in_value, header_brackets = table, False, 0
        elif word == "[" and not is_in_value:
            key, header_brackets = (), header_brackets + 1
        elif word == "]" and header_brackets:
            if header_brackets == 2:
                tables[key] = tables.get(key, -1) + 1
                key, header_brackets = (*key, tables[key]), 1
                yield key, (text.rfind("[[", 0, token.start()), token.end() + 1)
        elif word in ("[", "{"):
            around.append(key)
            key, is_in_value = ((*key, 0), True) if word == "[" else (key, False)
        elif word in ("]", "}"):
            key, is_in_value = around.pop(), True
        elif word == ",":
            step = key[len(around[-1])]
            key, is_in_value = ((*around[-1], step + 1), True) if isinstance(step, int) else (around[-1], False)
        elif word == "=":
            is_in_value = True
        elif word == "." and header_brackets and key in tables:
            key = (*key, tables[key])
        elif word[0] not in ".#\n":
            if not is_in_value:
                key = (*key, *tomllib.loads(f"{word} = 0"))
            yield key, token.span()
