"""The tokens of a file, and the comments and line ends in the gaps between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from shaderlang.document import BLANK_LINE, BREAK, PARAGRAPH, Comment, Concat, Document, Indent, Line
from shaderlang.syntax.lexer import Tokens

OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")
#: What may follow the last item of a list.
_LIST_ENDS = CLOSERS | {"from", ":"}


class Remark(NamedTuple):
    text: str
    #: How many line ends stand between it and what comes before.
    line_ends: int


def remarks(gap: str) -> Iterator[Remark]:
    """The comments in the text between two tokens, and then an empty one that stands for the second token."""
    position = 0
    while (start := gap.find("/", position)) >= 0:
        line_ends = gap.count("\n", position, start)
        position = _comment_end(gap, start)
        yield Remark(gap[start:position].rstrip(" \t"), line_ends)
    yield Remark("", gap.count("\n", position))


def _comment_end(gap: str, start: int) -> int:
    if gap.startswith("//", start):
        return end if (end := gap.find("\n", start)) >= 0 else len(gap)
    depth = 0
    for mark in re.compile(r"/\*|\*/").finditer(gap, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(gap)


class Stream:
    """Leaves out trailing commas, which are for the style to place. A gap has the index of the token after it."""

    def __init__(self, text: str) -> None:
        tokens = Tokens(text)
        following = [*tokens.kinds[1:], ""]
        kept = [index for index, kind in enumerate(tokens.kinds) if kind != "," or following[index] not in _LIST_ENDS]
        self.kinds = [tokens.kinds[index] for index in kept]
        self.texts = [tokens.texts[index] for index in kept]
        self.starts = [tokens.starts[index] for index in kept]
        ends = [tokens.ends[index] for index in kept]
        self.gaps = [text[end:start] for end, start in zip([0, *ends], self.starts)]
        #: By the offset where a token starts, its index; by the offset where it ends, the index after it.
        self.at = {start: index for index, start in enumerate(self.starts)}
        self.after = {end: index + 1 for index, end in enumerate(ends[:-1])}
        #: For each bracket, the other of its pair.
        self.partner: dict[int, int] = {}
        opened = []
        for index, kind in enumerate(self.kinds):
            if kind in OPENERS:
                opened.append(index)
            elif kind in CLOSERS and opened:
                first = self.partner[index] = opened.pop()
                self.partner[first] = index

    def content(self) -> list[str]:
        """All that formatting must keep: tokens and comments, in order."""
        return [each.text or text for gap, text in zip(self.gaps, self.texts) for each in remarks(gap)]

    def comments(self) -> Iterator[tuple[int, str, bool]]:
        """The offset and the text of each, and whether a trailing comma follows it in its gap."""
        for gap, end in zip(self.gaps, self.starts):
            position = 0
            for text, _ in list(remarks(gap))[:-1] if "/" in gap else ():
                position = gap.index(text, position) + len(text)
                is_before_comma = "," in gap[position:] and Tokens(gap[position:]).kinds[0] == ","
                yield end - len(gap) + position - len(text), text, is_before_comma

    def outermost(self, first: int, end: int) -> Iterator[int]:
        """The tokens of a range that are in none of its brackets. Of a pair, only the first is given."""
        while first < end:
            yield first
            first = self.partner[first] + 1 if self.kinds[first] in OPENERS else first + 1

    def starts_line(self, index: int) -> bool:
        return "\n" in self.gaps[index]

    def has_comment_line(self, index: int) -> bool:
        """Whether a gap has both a comment and a line end."""
        return "/" in self.gaps[index] and any(each.line_ends for each in list(remarks(self.gaps[index]))[1:])

    def gap(self, index: int, separator: Line | str, keeps_blank: bool = False) -> Document:
        """The separator, with the comments of the gap around it. One that needs a line end gets it."""
        if "/" not in self.gaps[index]:
            return BLANK_LINE if keeps_blank and self.gaps[index].count("\n") > 1 else separator
        found = list(remarks(self.gaps[index]))
        # Those on the line of the next token go with it.
        split = max([place for place, each in enumerate(found) if each.line_ends], default=0)
        attached: list[Document] = [part for each in found[split:-1] for part in (Comment(each.text), " ")]
        if not split:
            if not separator and self.kinds[index] in (",", ";", ".", "(", "["):
                return Concat(" ", *attached[:-1])
            is_blank = keeps_blank and found[0].line_ends > 1
            return Concat(BLANK_LINE if is_blank else separator, *attached)
        parts = _own_lines([*found[:split], Remark("", found[split].line_ends)], separator, keeps_blank)
        # Where nothing was meant to break, the line goes on one level deeper.
        return (Indent if isinstance(separator, str) else Concat)(*parts, *attached)

    def closing_gap(self, index: int, separator: Line | str) -> Document:
        """The same before a closing bracket: the comments belong to what it encloses."""
        *found, bracket = remarks(self.gaps[index])
        if not found:
            return separator
        parts = _own_lines(found, BREAK, keeps_blank=self.kinds[index - 1] not in OPENERS)
        if not separator and self.kinds[index - 1] in OPENERS and not self.starts_line(index):
            parts[0] = Comment(found[0].text)
        return Concat(Indent(*parts), BREAK if any(each.line_ends for each in [*found, bracket]) else separator)

    def head_and_tail(self) -> tuple[Document, Document]:
        """The comments before the first token, and those after the last."""
        first, *rest = remarks(self.gaps[0])
        head = Concat(Comment(first.text), *_own_lines(rest, BREAK, keeps_blank=True))
        if len(self.kinds) == 1:
            return head, ""
        return head, Concat(*_own_lines(list(remarks(self.gaps[-1]))[:-1], PARAGRAPH, keeps_blank=True))


def _own_lines(found: list[Remark], separator: Line | str, keeps_blank: bool) -> list[Document]:
    """Each comment after a space or on a new line, as it was."""
    parts: list[Document] = []
    line = PARAGRAPH if isinstance(separator, Line) and separator.blank == "after-brace" else BREAK
    for text, line_ends in found:
        if line_ends:
            parts += [BLANK_LINE if line_ends > 1 and keeps_blank else line, Comment(text)]
            # An empty line after a comment parts it from what follows, which matters to `///`.
            line, keeps_blank = BREAK, True
        else:
            parts.append(Comment(f" {text}"))
    return parts
