"""The lines of the result, with their comments and attributes."""

from __future__ import annotations

from collections.abc import Iterable

from shaderlang.glsl.problems import Problem
from shaderlang.source import Span


class Line(str):
    """A line of code, with the GLSL that it comes from. Comments and blank lines are plain strings."""

    origin: Span
    has_comment: bool

    @staticmethod
    def of(text: str, origin: Span, has_comment: bool = False) -> Line:
        line = Line(text)
        line.origin, line.has_comment = origin, has_comment
        return line


def is_only_code(lines: Iterable[str]) -> bool:
    """Whether they may be joined into one line, where a comment would swallow what follows it."""
    return all(not each.has_comment if isinstance(each, Line) else not each for each in lines)


def add_comment(lines: list[str], text: str, is_trailing: bool = False) -> None:
    last = lines[-1] if lines else None
    if text and is_trailing and isinstance(last, Line) and not last.has_comment:
        lines[-1] = Line.of(f"{last} {text}", last.origin, has_comment=True)
    elif text:
        lines += text.removesuffix("\n").split("\n")


def attributes(words: Iterable[str]) -> str:
    """With a blank after them. Empty words do not count."""
    listing = ", ".join(filter(None, words))
    return listing and f"[{listing}] "


def assertion(problem: Problem) -> str:
    message = problem.diagnostic.message.replace("\\", "\\\\").replace('"', '\\"')
    printable = "".join(each if " " <= each <= "~" else "?" for each in message)
    return f'const_assert(false, "{printable}");'
