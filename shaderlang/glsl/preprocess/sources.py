"""Finds and reads GLSL files, each at most once."""

from __future__ import annotations

import codecs
import os
from collections.abc import Sequence

from shaderlang.files import read_file
from shaderlang.glsl.preprocess.outline import Outline, outline_of
from shaderlang.glsl.problems import Problem, error, invalid
from shaderlang.source import Source, Span


class Sources:
    def __init__(self, include: Sequence[str]) -> None:
        self._include = include
        self._outlines: dict[str, Outline] = {}

    def read(self, path: str) -> Outline:
        """Raises `OSError` if the file cannot be read."""
        key = os.path.realpath(path)
        if key not in self._outlines:
            self._outlines[key] = outline_of(read_source(path))
        return self._outlines[key]

    def included(self, name: str, at: Span, is_beside: bool) -> Outline:
        folders = [os.path.dirname(at.source.path), *self._include] if is_beside else self._include
        for folder in folders:
            path = os.path.normpath(os.path.join(folder, name.replace("\\", "/")))
            if os.path.isfile(path):
                try:
                    return self.read(path)
                except OSError as failure:
                    raise Problem(error("unreadable-file", f"cannot read `{path}`: {failure.strerror}", at)) from None
        raise invalid(f"cannot find `{name}`; name its folder with `-I`", at)


def read_source(path: str) -> Source:
    content = read_file(path)
    source = Source(path, content)
    if not source.defect and "\ufffd" in source.text and "\ufffd".encode() not in content:
        # GLSL takes any bytes in a comment, and old files have Windows' there.
        source = Source(path, content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"))
    if source.defect:
        raise Problem(error(*source.defect, Span(source, 0, 0)))
    return source
