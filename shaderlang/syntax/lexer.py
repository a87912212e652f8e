"""Splits text into tokens, with one regular expression that comes from the grammar."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from shaderlang.syntax import tables

TABLES = tables.load()

#: The kind of a character that starts no token, and of a faulty string.
INVALID = "INVALID"
#: The kind of a `/*` without its `*/`.
UNCLOSED_COMMENT = "/*"

KEYWORDS = frozenset(literal for literal in TABLES.literals if literal.isidentifier())
_PUNCTUATION = sorted({*TABLES.literals, UNCLOSED_COMMENT} - KEYWORDS, key=len, reverse=True)
_FIXED_KINDS = {literal: literal for literal in (*KEYWORDS, *_PUNCTUATION)} | {"": tables.END}

#: The marks that no longer token starts with. They are half of all tokens, and so are tried first.
_LONE_MARKS = r"[(),:;\[\]{}]"
_LONG_PUNCTUATION = [re.escape(text) for text in _PUNCTUATION if len(text) > 1]
# Takes a faulty string whole too: starting again at each quote inside it would take quadratic time.
_QUOTED = r'"(?:[^"\\\n]|\\.)*+"?'
_PATTERNS = [_LONE_MARKS, *(TABLES.patterns | {"STRING": _QUOTED}).values(), *_LONG_PUNCTUATION]
_GAP_AND_TOKEN = re.compile(rf"((?:{'|'.join(TABLES.ignored)})*+)({'|'.join(_PATTERNS)}|.|\Z)")


class Tokens:
    """The tokens of a text, as parallel lists; a token is known by its index. The last is the empty end."""

    __slots__ = ("ends", "kinds", "occurrences", "starts", "texts")

    def __init__(self, text: str) -> None:
        # `split` gives a flat list of nothing, gap, token, nothing, gap, token..., all without a Python loop.
        pieces = _GAP_AND_TOKEN.split(blank_block_comments(text))
        del pieces[::3]
        if pieces[-3:] == ["", "", ""]:
            del pieces[-2:]
        offsets = list(accumulate(map(len, pieces)))
        self.texts: list[str] = pieces[1::2]
        self.starts = offsets[::2]
        self.ends = offsets[1::2]
        self.occurrences = Counter(self.texts)
        kinds = {text: _FIXED_KINDS.get(text) or _kind(text) for text in self.occurrences}
        self.kinds: list[str] = list(map(kinds.__getitem__, self.texts))


def scan(text: str) -> Iterator[str]:
    """The text of each token, for a reader that needs only the first few."""
    for found in _GAP_AND_TOKEN.finditer(blank_block_comments(text)):
        yield found[2]


def _kind(text: str) -> str:
    if text[0] == '"':
        # Most strings have no escape, and spare a compile the making of this pattern.
        is_whole = re.fullmatch(TABLES.patterns["STRING"], text) if "\\" in text else text.count('"') == 2
        return "STRING" if is_whole else INVALID
    if text[0] in "0123456789.":
        return "NUMBER"
    return "NAME" if text.isidentifier() and text.isascii() else INVALID


def blank_block_comments(text: str) -> str:
    """Turn `/* */` comments into spaces, keeping every offset. An unclosed one keeps its `/*`."""
    if "/*" not in text:
        return text
    outside = re.compile(rf"//[^\n]*|{_QUOTED}|/\*")
    inside = re.compile(r"/\*|\*/")
    pieces = []
    kept = position = 0
    while found := outside.search(text, position):
        position = found.end()
        if found[0] != "/*":
            continue
        depth = 1
        while depth and (mark := inside.search(text, position)):
            depth += 1 if mark[0] == "/*" else -1
            position = mark.end()
        first = found.end() if depth else found.start()
        position = len(text) if depth else position
        pieces += [text[kept:first], " " * (position - first)]
        kept = position
    return "".join([*pieces, text[kept:]])
