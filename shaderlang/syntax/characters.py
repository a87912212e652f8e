"""What a file has outside ASCII: bytes of another encoding, and marks that were pasted from a page."""

from __future__ import annotations

import unicodedata
from bisect import bisect_right

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.source import Source, Span
from shaderlang.syntax.lexer import INVALID, Tokens

_LOOKALIKES = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb\u2033", '"'),
    **dict.fromkeys("\u00d7\u00b7\u2217", "*"),
    "\u00f7": "/",
}
#: Unicode's categories of spaces, and of characters that show as nothing.
_BLANKS = ("Zs", "Zl", "Zp", "Cf")
_NOTE = "outside comments and strings, SL is written in ASCII"


def refuses_encoding(source: Source, tokens: Tokens, report: Report) -> bool:
    """Reports the first byte that is no UTF-8 and stands outside a comment."""
    for offset, byte in source.stray_bytes.items():
        index = bisect_right(tokens.starts, offset) - 1
        if index >= 0 and offset < tokens.ends[index]:
            message = f"this file is not valid UTF-8: it has the byte 0x{byte:02X} here"
            report.error("invalid-encoding", message, Span(source, offset, offset))
            return True
    return False


def without_lookalikes(source: Source, tokens: Tokens, report: Report) -> Tokens:
    """Reports each run of marks that stand for ASCII ones, and gives the tokens as they were meant."""
    runs: list[Span] = []
    for kind, text, start in zip(tokens.kinds, tokens.texts, tokens.starts):
        if kind == INVALID and _lookalike(text):
            if runs and runs[-1].end == start and source.text[start - 1] == text:
                runs[-1].end += 1
            else:
                runs.append(Span(source, start, start + 1))
    if not runs:
        return tokens
    characters = list(source.text)
    for number, run in enumerate(runs):
        character = source.text[run.start]
        meant = _lookalike(character)
        characters[run.start : run.end] = meant * (run.end - run.start)
        if number < limits.ERRORS // 2:
            is_invisible = unicodedata.category(character) == "Cf"
            help = "remove it" if is_invisible else "type a plain space" if meant == " " else None
            replacement = "" if is_invisible else meant * (run.end - run.start)
            report.error(
                "invalid-character", unexpected(character), run, note=_NOTE, help=help, replacement=replacement
            )
    return Tokens("".join(characters))


def unexpected(character: str) -> str:
    if character.isascii() and character.isprintable():
        return f"unexpected character `{character}`"
    name = unicodedata.name(character, "").lower()
    return f"unexpected character U+{ord(character):04X}" + (f" ({name})" if name else "")


def note_for(character: str) -> str | None:
    return None if character.isascii() else _NOTE


def _lookalike(text: str) -> str:
    if len(text) != 1 or text.isascii():
        return ""
    if unicodedata.category(text) in _BLANKS:
        return " "
    # The full-width forms of East Asian input methods.
    return chr(ord(text) - 0xFEE0) if "\uff01" <= text <= "\uff5e" else _LOOKALIKES.get(text, "")
