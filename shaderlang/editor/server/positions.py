"""Between the compiler's offsets and the protocol's positions, whose columns count UTF-16 code units."""

from __future__ import annotations

from lsprotocol import types as lsp

from shaderlang.source import Source, Span


def width(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def position_of(source: Source, offset: int) -> lsp.Position:
    line, column = source.position(offset)
    return lsp.Position(line - 1, width(source.text[offset - column + 1 : offset]))


def range_of(span: Span) -> lsp.Range:
    return lsp.Range(position_of(span.source, span.start), position_of(span.source, span.end))


def offset_of(text: str, position: lsp.Position) -> int:
    """A position past the end of its line, or of the text, means that end."""
    lines = text.split("\n", position.line + 1)
    if position.line >= len(lines):
        return len(text)
    start = sum(map(len, lines[: position.line])) + position.line
    units = 0
    for column, character in enumerate(lines[position.line]):
        units += 1 + (character > "\uffff")
        if units > position.character:
            return start + column
    return start + len(lines[position.line])
