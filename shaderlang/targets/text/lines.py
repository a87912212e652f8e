"""Lays out a line of code. One that is too long becomes a `Fill`, whose gaps are those that its templates have.

A template has a gap after each comma, and before each of `+ - * | && || ?`, up to any comment. A gap is the deeper the
more brackets are around it, and that of an operator is deeper than that of a comma beside it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from shaderlang.document import INDENT, WIDTH, Fill, render
from shaderlang.targets.text.syntax import Code, Composed, Listed, Piece, compose

#: A declaration outside functions, or a function, as the lines that `laid_out` gives.
Lines: TypeAlias = list[str]

_TOKEN = r"(?P<field>\{(\d+):?(\w?)\})|\{\{|\}\}|//.*|[()\[\]]|, |(?P<operator> (?=(?:[-+*|?]|&&|\|\|) ))|."
_NESTING = {"(": 1, "[": 1, "{{": 1, ")": -1, "]": -1, "}}": -1}
_COMMA, _OPERATOR = 0, 1


def laid_out(code: Code, depth: int = 0) -> str:
    """The text of a line within so many blocks. It holds line ends if it had to be broken."""
    margin = INDENT * depth
    if margin + len(code.text) <= WIDTH:
        return " " * margin + code.text
    words = _Words()
    words.add(code)
    return render(Fill(words.words, words.depths), margin)


def line(template: str, *pieces: Piece) -> str:
    """A line outside all blocks."""
    return laid_out(compose(template, *pieces))


def braced(head: Code, members: Iterable[Code], tail: str = ";") -> Lines:
    return [line("{0} {{", head), *[laid_out(member, 1) for member in members], "}" + tail]


class _Step:
    """A part of a template: text, and then a change in the number of open brackets, a gap or a field."""

    def __init__(self) -> None:
        self.text = ""
        self.nesting = 0
        self.gap: int | None = None
        #: The index of a piece, and its format spec.
        self.field: tuple[int, str] | None = None


@cache
def _parsed(template: str) -> list[_Step]:
    steps = [_Step()]
    for match in re.finditer(_TOKEN, template):
        step, token = steps[-1], match[0]
        if match["field"]:
            step.field = int(match[2]), match[3]
        elif match["operator"]:
            step.gap = _OPERATOR
        elif token == ", ":
            step.text, step.gap = f"{step.text},", _COMMA
        elif token in _NESTING:
            step.text, step.nesting = step.text + token[0], _NESTING[token]
        else:
            step.text += token
            continue
        steps.append(_Step())
    return steps


class _Words:
    def __init__(self) -> None:
        self.words = [""]
        self.depths: list[int] = []
        self._brackets = 0

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Composed):
            for step in _parsed(piece.template):
                self.words[-1] += step.text
                self._brackets += step.nesting
                if step.gap is not None:
                    self._gap(step.gap)
                elif step.field:
                    inner, spec = piece.pieces[step.field[0]], step.field[1]
                    self.add(inner.in_field(spec) if isinstance(inner, Code) else inner)
        elif isinstance(piece, Listed):
            for index, item in enumerate(piece.items):
                if index:
                    self.words[-1] += ","
                    self._gap(_COMMA)
                self.add(item)
        else:
            self.words[-1] += format(piece)

    def _gap(self, kind: int) -> None:
        self.words.append("")
        self.depths.append(2 * self._brackets + kind)
