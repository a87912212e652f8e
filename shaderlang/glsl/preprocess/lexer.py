"""Splits a file into lines of tokens. Comments and blank lines stay with the tokens beside them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from shaderlang.glsl.problems import invalid
from shaderlang.source import Source, Span

if TYPE_CHECKING:
    from shaderlang.glsl.preprocess.macros import Definitions

NAME, NUMBER, STRING, MACRO, END = "NAME", "NUMBER", "STRING", "MACRO", "$END"

_LINE_COMMENT = r"//(?:[^\n\\]+|\\\n?)*+"
_TOKEN = re.compile(
    rf"(?P<gap>(?:\s+|\\\n|{_LINE_COMMENT}|/\*.*?\*/)*+)"
    r"(?:(?P<NAME>[A-Za-z_](?:\w|\\\n(?=\w))*+)"
    r"|(?P<NUMBER>0[xX]\w*|(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]\d)?\w*+)"
    r'|(?P<STRING>"(?:[^"\\\n]|\\.)*+")'
    r"|(?P<mark><<=|>>=|\+\+|--|<<|>>|&&|\|\||\^\^|##|/\*|[-+*/%&|^<>=!]=|.)"
    r"|\Z)",
    re.DOTALL | re.ASCII,
)
_GAP_PART = re.compile(rf"\\\n|\n|{_LINE_COMMENT}|/\*.*?\*/", re.DOTALL)


class Token(Span):
    #: The comments on the lines above, each of which ends its line. An empty line stands for one or more.
    before = ""
    #: The comments from here to the end of the line.
    after = ""
    #: Whether it names a macro within that macro's own expansion, and so is never expanded.
    is_painted = False
    #: Of a `MACRO`: what it may stand for.
    definitions: Definitions = ()

    def __init__(self, kind: str, text: str, source: Source, start: int, end: int) -> None:
        self.kind = kind
        self.text = text
        self.source = source
        self.start = start
        self.end = end

    def but(self, **changes: object) -> Token:
        copy = Token(self.kind, self.text, self.source, self.start, self.end)
        # A span's own fields are not in `vars`.
        for name, value in (vars(self) | changes).items():
            setattr(copy, name, value)
        return copy


def lines_of(source: Source) -> list[list[Token]]:
    """The lines that have tokens, and then one with only the `END` token."""
    lines: list[list[Token]] = []
    previous: Token | None = None
    for match in _TOKEN.finditer(source.text):
        gap, group = match["gap"], match.lastgroup or "gap"
        text = "" if group == "gap" else match[group]
        kind = text if group == "mark" else END if group == "gap" else group
        token = Token(kind, text.replace("\\\n", ""), source, match.end("gap"), match.end())
        if kind == "/*":
            raise invalid("this comment is never closed", token)
        starts_line = len(gap) > 0 and gap != " " and _share_gap(gap, previous, token)
        if starts_line or previous is None or kind == END:
            lines.append([])
        lines[-1].append(token)
        if kind == END:
            break
        previous = token
    return lines


def _share_gap(gap: str, previous: Token | None, token: Token) -> bool:
    """Give the comments between two tokens to them, and tell whether a line ends there."""
    rows: list[list[str]] = [[]]
    for part in _GAP_PART.findall(gap):
        if part == "\n":
            rows.append([])
        elif part != "\\\n":
            rows[-1].append(_as_sl(part))
    texts = [" ".join(row) for row in rows]
    if previous and len(texts) > 1 and (after := texts.pop(0)):
        previous.after = after
    if not texts[-1]:
        texts.pop()
    if texts:
        token.before = "".join(f"{text}\n" for text in texts)
    return len(rows) > 1


def _as_sl(comment: str) -> str:
    """SL's comments nest, and none of them goes on after a backslash."""
    if comment.startswith("//"):
        return comment.replace("\\\n", "\n// ").rstrip()
    inside = comment[2:-2].replace("/*", "/ *")
    return f"/*{inside} */" if inside.endswith("/") else f"/*{inside}*/"


def tokens_of(text: str, name: str) -> list[Token]:
    """The tokens of a text that stands in no file."""
    return [token for line in lines_of(Source(name, text))[:-1] for token in line]
