"""Source text, and places in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from shaderlang import limits
from shaderlang.files import STRAY_BYTE, decode
from shaderlang.native import mypyc_attr


@mypyc_attr(serializable=True)
class Source:
    """The text of one file, with LF line ends and no byte order mark."""

    def __init__(self, path: str, content: str | bytes, name: str | None = None) -> None:
        #: Where the user finds the file.
        self.path = path
        #: What outputs call it, the same in whatever folder it is compiled.
        self.name = name or path
        text, defect = _decode(content)
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        #: By offset, the bytes that are no UTF-8. A comment may hold them, and `text` has U+FFFD for each.
        self.stray_bytes: dict[int, int] = {}
        if not self.text.isascii():
            self.stray_bytes = {found.start(): ord(found[0]) & 0xFF for found in re.finditer(STRAY_BYTE, self.text)}
            self.text = re.sub(STRAY_BYTE, "\ufffd", self.text)
        #: Why the file is no source at all, as a diagnostic's code and message. `text` then ends at the cause.
        self.defect = defect
        self._line_starts: list[int] | None = None

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        return self.text[self.line_starts[number - 1] : self.line_starts[number] - 1]

    def documentation(self, offset: int) -> str:
        """The `///` lines above a declaration whose first attribute, or else whose first word, is at this offset."""
        end = self.text.rfind("\n", 0, offset)
        if self.text[end + 1 : offset].strip(" \t["):
            return ""
        lines = []
        while end >= 0:
            start = self.text.rfind("\n", 0, end)
            line = self.text[start + 1 : end].strip()
            if not line.startswith("///"):
                break
            lines.append(line[3:].removeprefix(" "))
            end = start
        return "\n".join(reversed(lines))

    @property
    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            self._line_starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]
        return self._line_starts


@mypyc_attr(allow_interpreted_subclasses=True)
class Span:
    """A range of a source's text. Every syntax node is one."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    def __reduce__(self) -> tuple[type[Span], tuple[Source, int, int]]:
        """A copy of a syntax node is only its place, so that a diagnostic travels without the tree."""
        return Span, (self.source, self.start, self.end)

    def holds(self, other: Span) -> bool:
        """Whether the other starts within this one."""
        return other.source is self.source and self.start <= other.start < self.end

    @property
    def spelling(self) -> str:
        return self.source.text[self.start : self.end]


def _decode(content: str | bytes) -> tuple[str, tuple[str, str] | None]:
    if isinstance(content, str):
        content = content.encode("utf-8", "surrogatepass")
    if len(content) > limits.SOURCE_BYTES:
        return "", ("limit-exceeded", f"this file is larger than the limit of {limits.SOURCE_BYTES >> 20} MiB")
    try:
        return decode(content), None
    except UnicodeDecodeError as error:
        message = f"this file is not valid UTF-16: it has the byte 0x{content[error.start]:02X} here"
        return content[: error.start].decode("UTF-16", "ignore"), ("invalid-encoding", message)
