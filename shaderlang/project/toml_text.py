"""From the bytes of `shc.toml` to its data, or to a mistake with its place."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from shaderlang.files import STRAY_BYTE, decode
from shaderlang.project.mistakes import STRING, Document, ProjectError

_MOST_BYTES = 2**20
_MOST_KEY_PARTS = 200
_MOST_CHARACTERS_NAMED = 10


def read_text(path: str, most_bytes: int) -> str:
    """With LF line ends and no byte order mark."""
    with open(path, "rb") as stream:
        content = stream.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise ProjectError(path, "", 0, 0, f"this file is larger than the limit of {most_bytes >> 20} MiB")
    try:
        return decode(content).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise ProjectError(path, "", 0, 0, f"this file is not valid UTF-16: {error.reason}") from None


def read_toml(path: str) -> tuple[Document, dict[str, Any]]:
    document = Document(path, read_text(path, _MOST_BYTES))
    data = _parsed(document)
    # A byte that is no UTF-8 does no harm in a comment, but a file that holds nothing else is no project.
    refuse_stray_bytes(document, rf"{STRING}|#[^\n]*" if data else "#[^\n]*", spares_comments=bool(data))
    return document, data


def refuse_stray_bytes(document: Document, tokens: str = r"(?s).+", spares_comments: bool = False) -> None:
    if document.text.isascii():
        return
    for token in re.finditer(tokens, document.text, re.DOTALL):
        if not (spares_comments and token[0].startswith("#")) and (stray := re.search(STRAY_BYTE, token[0])):
            raise _stray_byte(document, token.start() + stray.start())


def _stray_byte(document: Document, at: int) -> ProjectError:
    message = f"this file is not valid UTF-8: it has the byte 0x{ord(document.text[at]) & 0xFF:02X} here"
    return ProjectError(document.path, document.text[:at], at, at, message)


def _parsed(document: Document) -> dict[str, Any]:
    path, text = document.path, document.text
    # The time that `tomllib` takes grows with the square of a key's length.
    if text.count(".") > _MOST_KEY_PARTS and (long := re.search(rf"(?:\.[^.,\n]+){{{_MOST_KEY_PARTS}}}", text)):
        raise ProjectError(path, text, *long.span(), f"this has more parts than the limit of {_MOST_KEY_PARTS}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        start = len(text.rstrip())
        if found := re.match(r"line (\d+), column (\d+)", place):
            start = sum(len(line) + 1 for line in text.split("\n")[: int(found[1]) - 1]) + int(found[2]) - 1
        message = f"this is not valid TOML: {problem[:1].lower()}{problem[1:]}"
        help = "in double quotes, write a path with `/`" if "\\" in text[max(start - 2, 0) : start] else None
        raise pasted_characters(document) or ProjectError(path, text, start, start, message, help) from None
    except RecursionError:
        raise ProjectError(path, text, 0, 0, "a value in this file nests too deeply") from None
    except ValueError:
        raise ProjectError(path, text, 0, 0, "a number in this file has too many digits") from None


def pasted_characters(document: Document) -> ProjectError | None:
    """The mistake of characters outside strings and comments that are not ASCII, such as a web page's quotes."""
    from unicodedata import name

    text = document.text
    lines: dict[str, dict[int, None]] = {}
    first = None
    for number, line in enumerate(_without_strings(text).split("\n"), 1):
        for found in re.finditer(r"[^\0-\x7f]", line):
            lines.setdefault(found[0], {})[number] = None
            first = first or (number, found.start())
    if not first:
        return None
    start = sum(len(line) + 1 for line in text.split("\n")[: first[0] - 1]) + first[1]
    if re.match(STRAY_BYTE, text[start]):
        return _stray_byte(document, start)
    named = [
        f"U+{ord(character):04X} ({name(character, 'unnamed').lower()}) on {_lines(list(numbers))}"
        for character, numbers in list(lines.items())[:_MOST_CHARACTERS_NAMED]
    ]
    message = f"only a string or a comment may hold {'; '.join(named)}"
    return ProjectError(document.path, text, start, start + 1, message, "type plain spaces and quotes in their place")


def _without_strings(text: str) -> str:
    """With every offset and line kept."""
    # A quote that is never closed takes the rest of its line, or the search would start again at each later one.
    quoted = rf"{STRING}|[#\"'][^\n]*"
    return re.sub(quoted, lambda found: re.sub(r"[^\n]", " ", found[0]), text, flags=re.DOTALL)


def _lines(numbers: list[int]) -> str:
    from shaderlang.diagnostics.wording import joined

    shown = [*map(str, numbers[:20]), *(["more"] if numbers[20:] else [])]
    return f"line{'s' * (len(numbers) > 1)} {joined(shown)}"
