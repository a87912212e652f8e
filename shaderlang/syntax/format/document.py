"""Text with places where it may break, and the printer that chooses among them (after Wadler and Oppen)."""

from __future__ import annotations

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


Document = str | Line | IfBroken | Comment | Concat

SPACE_OR_BREAK = Line(" ")
NOTHING_OR_BREAK = Line("")
BREAK = Line(None)
BLANK_LINE = Line(None, blank="always")
#: A break, with an empty line if it comes after a `}` on a line of its own.
PARAGRAPH = Line(None, blank="after-brace")
SPACE_OR_PARAGRAPH = Line(" ", blank="after-brace")

#: A document, its indentation, and whether its group is broken.
_Task = tuple[Document, int, bool]


def render(document: Document) -> str:
    lines: list[str] = []
    line = ""
    tasks: list[_Task] = [(document, 0, True)]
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
        elif isinstance(part, IfBroken):
            room -= len(part.text) * is_broken
        elif is_broken:
            return True
        else:
            room -= len(part.flat)
    return False
