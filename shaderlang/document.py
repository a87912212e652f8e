"""Text with places where it may break, and the printer that chooses among them (after Wadler and Oppen).

The formatter lays out SL with it, and the text targets their long lines.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

WIDTH = 120
INDENT = 4


class Line:
    """A line end if its group is broken, else `flat`."""

    __slots__ = ("blank", "flat", "is_forced")

    def __init__(self, flat: str | None, blank: str = "never") -> None:
        self.flat = flat or ""
        self.is_forced = flat is None
        #: When an empty line follows: `never`, `always` or `after-brace`.
        self.blank = blank


class IfBroken:
    __slots__ = ("text",)
    is_forced = False

    def __init__(self, text: str) -> None:
        self.text = text


class Comment:
    __slots__ = ("is_forced", "text", "width")

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_forced = "\n" in text
        # Code is not broken to make room for a remark after it.
        self.width = 0 if text.lstrip().startswith("//") else len(text.partition("\n")[0])


class Concat:
    """Parts one after another."""

    __slots__ = ("is_forced", "parts")

    def __init__(self, *parts: Document) -> None:
        self.parts: Sequence[Document] = parts
        self.is_forced: bool = any(not isinstance(part, str) and part.is_forced for part in parts)


class Indent(Concat):
    __slots__ = ()


class Group(Concat):
    """On one line if that fits. Otherwise all its own `Line`s break, and the groups within choose again."""

    __slots__ = ()


class Fill:
    """Words with a space or a line end between each two. A line ends at the shallowest gap that leaves it well filled.

    Every line after the first is indented by one step.
    """

    __slots__ = ("depths", "words")
    is_forced = False

    def __init__(self, words: Sequence[str], depths: Sequence[int]) -> None:
        self.words = words
        #: Of the gap after each word but the last.
        self.depths = depths


Document = str | Line | IfBroken | Comment | Concat | Fill

SPACE_OR_BREAK = Line(" ")
NOTHING_OR_BREAK = Line("")
BREAK = Line(None)
BLANK_LINE = Line(None, blank="always")
#: A break, with an empty line if it comes after a `}` on a line of its own.
PARAGRAPH = Line(None, blank="after-brace")
SPACE_OR_PARAGRAPH = Line(" ", blank="after-brace")

#: A document, its indentation, and whether its group is broken.
_Task = tuple[Document, int, bool]


def render(document: Document, margin: int = 0) -> str:
    """The text, with every line indented by at least `margin` columns."""
    lines: list[str] = []
    line = " " * margin
    tasks: list[_Task] = [(document, margin, True)]
    while tasks:
        part, indent, is_broken = tasks.pop()
        if isinstance(part, str):
            line += part
        elif isinstance(part, Concat):
            if isinstance(part, Indent):
                indent += INDENT
            elif isinstance(part, Group) and is_broken:
                is_broken = part.is_forced or not _fits(part, tasks, WIDTH - len(line))
            tasks += [(each, indent, is_broken) for each in reversed(part.parts)]
        elif isinstance(part, Comment):
            *finished, line = (line + part.text).split("\n")
            lines += finished
        elif isinstance(part, Fill):
            *finished, line = _filled(part, line, indent + INDENT) if is_broken else [line + " ".join(part.words)]
            lines += finished
        elif isinstance(part, IfBroken):
            line += part.text if is_broken else ""
        elif is_broken:
            lines.append(line.rstrip(" "))
            if part.blank == "always" or (part.blank == "after-brace" and line.startswith("}", indent)):
                lines.append("")
            line = " " * indent
        else:
            line += part.flat
    return "\n".join([*lines, line])


def _filled(fill: Fill, line: str, indent: int) -> list[str]:
    """The lines of a fill that starts at the end of `line`."""
    text = line + " ".join(fill.words)
    gaps: list[int] = []
    for word in fill.words[:-1]:
        gaps.append((gaps[-1] + 1 if gaps else len(line)) + len(word))
    lines: list[str] = []
    margin, start = "", 0
    # A break within the indentation of the next line would gain no room.
    first = bisect_right(gaps, indent)
    while len(margin) + len(text) - start > WIDTH and first < len(gaps):
        shortest, longest = start + WIDTH // 3, start + WIDTH - len(margin)
        choices = range(bisect_right(gaps, shortest, first), bisect_right(gaps, longest, first))
        chosen = min(reversed(choices), key=fill.depths.__getitem__, default=first)
        lines.append(margin + text[start : gaps[chosen]])
        margin, start, first = " " * indent, gaps[chosen] + 1, chosen + 1
    return [*lines, margin + text[start:]]


def _fits(group: Group, later: list[_Task], room: int) -> bool:
    """Whether the group, and what follows it up to the next chance of a break, fit in so many columns."""
    waiting: list[tuple[Document, bool]] = [(group, False)]
    rest = reversed(later)
    while room >= 0:
        if waiting:
            part, is_broken = waiting.pop()
        elif task := next(rest, None):
            part, _, is_broken = task
        else:
            return True
        if isinstance(part, str):
            room -= len(part)
        elif isinstance(part, Concat):
            # Each part but a few takes a column, so the rest of a long list cannot matter.
            waiting += [(each, is_broken) for each in reversed(part.parts[: 4 * WIDTH])]
        elif isinstance(part, Comment):
            room -= part.width
            if part.is_forced:
                return room >= 0
        elif isinstance(part, Fill):
            room -= len(" ".join(part.words[:WIDTH]))
        elif isinstance(part, IfBroken):
            room -= len(part.text) * is_broken
        elif is_broken:
            return True
        else:
            room -= len(part.flat)
    return False
