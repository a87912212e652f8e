"""The formatter. It changes only blanks and trailing commas, and checks that before it gives a result."""

from __future__ import annotations

import codecs
import re

from shaderlang import limits
from shaderlang.diagnostics import CompileError, Report
from shaderlang.document import render
from shaderlang.source import Source, Span
from shaderlang.syntax.format.statements import Statements
from shaderlang.syntax.format.stream import Stream
from shaderlang.syntax.parser import parse

_SWITCH = re.compile(r"//\s*fmt:\s*(off|on)")
_MARKED_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@limits.on_deep_stack
def format_source(source: Source) -> str:
    """The text in the one style. Raises `CompileError` if it has a syntax error."""
    file = parse(source)
    if file.errors:
        raise CompileError(file.errors)
    stream = Stream(source.text)
    text = render(Statements(stream).file(file)).rstrip(" \n")
    if "fmt:" in text:
        text = _with_kept_regions(text, source.text)
    if Stream(text).content() != stream.content():
        raise AssertionError("formatting would have changed a token or a comment")
    return text and f"{text}\n"


def _with_kept_regions(formatted: str, written: str) -> str:
    """Puts back what was written between each `// fmt: off` and the next `// fmt: on`, or the end of the file.

    The formatter keeps comments in their order, so the nth of one text is the nth of the other.
    """
    pieces: list[str] = []
    is_off, start = False, 0
    for (old, comment, is_before_comma), (new, _, _) in zip(Stream(written).comments(), Stream(formatted).comments()):
        found = _SWITCH.fullmatch(comment)
        # The formatter moves a trailing comma across such a comment, which would double it or lose it.
        if not found or is_before_comma:
            continue
        if found[1] == "off" and not is_off:
            pieces.append(formatted[start:new])
            is_off, start = True, old
        elif found[1] == "on" and is_off:
            before = written[start:old].rstrip(" \t")
            # On a line of its own, the comment is indented like the code that follows it.
            margin = formatted[len(formatted[:new].rstrip(" ")) : new]
            pieces.append(before + margin if before.endswith("\n") else written[start:old])
            is_off, start = False, new
    return "".join([*pieces, (written if is_off else formatted)[start:]]).rstrip(" \t\n")


def format_file(path: str, content: bytes) -> bytes:
    """The same for the bytes of a file, which keeps its encoding, and its line ends if the first is CRLF."""
    source = Source(path, content)
    text = format_source(source)
    mark = next((mark for mark in _MARKED_ENCODINGS if content.startswith(mark)), b"")
    encoding = _MARKED_ENCODINGS.get(mark, "utf-8")
    if re.match(r"[^\r\n]*\r\n", content.decode(encoding, "replace")):
        text = text.replace("\n", "\r\n")
    formatted = mark + _with_stray_bytes(text, source).encode(encoding, "surrogateescape")
    if len(formatted) > limits.SOURCE_BYTES:
        report = Report()
        report.over_limit("formatted, this file would be larger than", "4 MiB", Span(source, 0, 0))
        raise CompileError(report.diagnostics)
    return formatted


def _with_stray_bytes(text: str, source: Source) -> str:
    """The formatter keeps comments in their order, so the nth U+FFFD of its text is the nth of the source."""
    if not source.stray_bytes:
        return text
    stray = (source.stray_bytes.get(found.start()) for found in re.finditer("\ufffd", source.text))
    return re.sub("\ufffd", lambda found: chr(0xDC00 + byte) if (byte := next(stray)) else found[0], text)
