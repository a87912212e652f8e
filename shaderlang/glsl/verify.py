"""Has the compiler check a result before it is written, and points its errors at the GLSL.

The converter checks only as much of GLSL as it needs for the types. This catches the rest, such as recursion, and what
SL refuses in ways that no table here knows of.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from shaderlang.compiler import Driver
from shaderlang.diagnostics import Diagnostic
from shaderlang.glsl.problems import error
from shaderlang.glsl.write.lines import Line
from shaderlang.source import Span

_ROOT = os.path.abspath(os.sep + "<imported>")


class Verifier:
    def __init__(self) -> None:
        self._files: dict[str, Sequence[str]] = {}
        self._driver = Driver(self._load)

    def _load(self, path: str) -> str | None:
        return "\n".join(self._files[path]) if path in self._files else None

    def errors(self, entry: str, files: Mapping[str, Sequence[str]], fallback: Span) -> list[Diagnostic]:
        """Those of the variant that no `-D` changes."""
        self._files = {os.path.join(_ROOT, *path.split("/")): lines for path, lines in files.items()}
        unit = self._driver.load(os.path.join(_ROOT, *entry.split("/")), [_ROOT])
        found = self._driver.analyse(unit, {}).diagnostics
        return [self._located(each, fallback) for each in found if each.severity == "error"]

    def _located(self, found: Diagnostic, origin: Span) -> Diagnostic:
        number = 0
        for line in self._files.get(found.path, ()):
            origin = line.origin if isinstance(line, Line) else origin
            number += line.count("\n") + 1
            if number >= found.line:
                break
        code = "limit-exceeded" if found.code == "limit-exceeded" else "unsupported-glsl"
        note = f"as SL, that is `{found.span.source.line(found.line).strip()}`; see `shc explain {found.code}`"
        return error(code, f"SL refuses this: {found.message}", origin, note)
