"""The three forms of a diagnostic: human, short and JSON."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from shaderlang.diagnostics import Diagnostic
from shaderlang.source import Source, Span

Paint = Callable[[str, str], str]

_STYLES = {"error": "1;31", "warning": "1;33", "frame": "1;34", "strong": "1"}
_TAB = "    "
_WINDOW = 160
_LONGEST_MESSAGE = 600


class _Underline(NamedTuple):
    column: int
    strokes: str
    label: str
    style: str


def plain(style: str, text: str) -> str:
    return text


def coloured(style: str, text: str) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def human(diagnostic: Diagnostic, paint: Paint = plain) -> str:
    marks = [(diagnostic.span, diagnostic.label, True), *((span, text, False) for span, text in diagnostic.related)]
    by_source: dict[Source, list[tuple[Span, str, bool]]] = {}
    for mark in marks:
        by_source.setdefault(mark[0].source, []).append(mark)
    margin = " " * max(len(str(_line(span))) for span, _, _ in marks)
    bar = paint("frame", f"{margin} |")

    title = paint(diagnostic.severity, f"{diagnostic.severity}[{diagnostic.code}]")
    lines = [title + paint("strong", f": {_sentence(diagnostic.message)}")]
    for source, group in by_source.items():
        first, _, is_primary = group[0]
        lines += [] if is_primary else [bar]
        lines += [f"{margin}{paint('frame', '-->' if is_primary else ':::')} {_location(first)}", bar]
        rows: dict[tuple[int, str], list[_Underline]] = {}
        for span, label, is_primary in sorted(group, key=lambda mark: mark[0].start):
            text, indent, width = _excerpt(source, span)
            style, stroke = (diagnostic.severity, "^") if is_primary else ("frame", "-")
            rows.setdefault((_line(span), text), []).append(_Underline(indent, stroke * width, _sentence(label), style))
        previous = None
        for (number, text), underlines in rows.items():
            if previous and number > previous + 1:
                lines.append(paint("frame", "..."))
            previous = number
            lines.append(f"{paint('frame', f'{number:>{len(margin)}} |')} {text}".rstrip())
            lines += [f"{bar} {row}" for row in _drawn(underlines, paint)]

    footers = [("note", note) for note in diagnostic.notes] + ([("help", diagnostic.help)] if diagnostic.help else [])
    lines += [bar] if footers else []
    lines += [f"{margin} {paint('frame', '=')} {paint('strong', kind)}: {_sentence(text)}" for kind, text in footers]
    return "\n".join(lines)


def _drawn(underlines: list[_Underline], paint: Paint) -> Iterator[str]:
    """The rows under a line of source. Underlines share one, with their labels hung below, unless they overlap."""

    def row(pieces: list[tuple[_Underline, str]]) -> str:
        text, end = "", 0
        for underline, piece in pieces:
            text += " " * (underline.column - end) + paint(underline.style, piece)
            end = underline.column + len(piece)
        return text

    if any(left.column + len(left.strokes) > right.column for left, right in pairwise(underlines)):
        yield from (row([(each, f"{each.strokes} {each.label}".rstrip())]) for each in underlines)
        return
    *others, last = underlines
    yield row([*((each, each.strokes) for each in others), (last, f"{last.strokes} {last.label}".rstrip())])
    hanging = [(each, "|") for each in others if each.label]
    if hanging:
        yield row(hanging)
    while hanging:
        underline, _ = hanging.pop()
        yield row([*hanging, (underline, underline.label)])


def short(diagnostic: Diagnostic, paint: Paint = plain) -> str:
    severity = paint(diagnostic.severity, diagnostic.severity)
    return f"{_location(diagnostic.span)}: {severity}: {_sentence(diagnostic.message)} [{diagnostic.code}]"


def as_data(diagnostic: Diagnostic) -> dict[str, object]:
    """The object that `--diagnostics json` prints."""
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        **_range(diagnostic.span),
        "label": diagnostic.label,
        "related": [{"message": text, **_range(span)} for span, text in diagnostic.related],
        "notes": list(diagnostic.notes),
        "help": diagnostic.help,
        "replacement": diagnostic.replacement,
    }


def printable(text: str) -> str:
    """The text, with nothing in it that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def _sentence(text: str) -> str:
    if len(text) > _LONGEST_MESSAGE:
        text = f"{text[: _LONGEST_MESSAGE // 2]}...{text[-_LONGEST_MESSAGE // 2 :]}"
    return printable(text)


def _range(span: Span) -> dict[str, object]:
    line, column = span.source.position(span.start)
    end_line, end_column = span.source.position(span.end)
    return {"path": span.source.path, "line": line, "column": column, "end_line": end_line, "end_column": end_column}


def _line(span: Span) -> int:
    return span.source.position(span.start)[0]


def _location(span: Span) -> str:
    line, column = span.source.position(span.start)
    return f"{printable(span.source.path)}:{line}:{column}"


def _excerpt(source: Source, span: Span) -> tuple[str, int, int]:
    """The span's first line as shown, and the offset and width of the span in terminal cells."""
    number, column = source.position(span.start)
    line = source.line(number)
    start = column - 1
    end = min(start + span.end - span.start, len(line))
    left = 0 if len(line) <= _WINDOW or start < _WINDOW // 2 else start - _WINDOW // 4
    right = left + _WINDOW
    before, marked, after = (
        printable(part.replace("\t", _TAB))
        for part in (line[left:start], line[start : min(end, right)], line[end:right])
    )
    before = f"...{before}" if left else before
    after = f"{after}..." if right < len(line) else after
    return before + marked + after, _cells(before), max(_cells(marked), 1)


def _cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
