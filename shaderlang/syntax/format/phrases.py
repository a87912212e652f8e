"""Lays out a run of tokens without braces: an expression, a simple statement, or the head of a declaration."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from shaderlang.document import BREAK, NOTHING_OR_BREAK, SPACE_OR_BREAK, Concat, Document, Group, Indent
from shaderlang.syntax.builder import PRECEDENCE
from shaderlang.syntax.format.stream import OPENERS, Stream
from shaderlang.syntax.lexer import Tokens
from shaderlang.syntax.words import CONTEXTUAL_KEYWORDS

_OPERAND_ENDS = frozenset(["NAME", "NUMBER", "STRING", "true", "false", "const_select", ")", "]"]) | CONTEXTUAL_KEYWORDS
_PREFIXES = frozenset("-+!~")
_PLAIN_NUMBER = frozenset(["NUMBER", "-", "+", ","])


class Phrases:
    """A range is given by its first token and the one after its last. The gaps around it are the caller's."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.kinds = stream.kinds
        #: Tokens that look like the end of an operand, and are not: the `]` of attributes, or `case` as a keyword.
        self.leaders: set[int] = set()
        #: Each `:` that has a space before it.
        self.spaced: set[int] = set()

    def phrase(self, first: int, end: int, hangs: bool = True) -> Document:
        """It breaks at the marks that bind least. With `hangs`, the lines after the first are indented."""
        outer = list(self.stream.outermost(first, end))
        for index in outer:
            if self.kinds[index] == "[" and (index == first or not self._follows_operand(index)):
                self.leaders.add(self.stream.partner[index])
        if commas := [index + 1 for index in outer if self.kinds[index] == ","]:
            head, *rest = [self._item(start, stop, hangs) for start, stop in pairwise([first, *commas, end])]
            filled = [Group(self.stream.gap(index, SPACE_OR_BREAK), piece) for index, piece in zip(commas, rest)]
            return Concat(head, Indent(*filled))
        return self._chain(first, end, self._ternary_marks(outer) or self._loosest_operators(outer), hangs)

    def _follows_operand(self, index: int) -> bool:
        return self.kinds[index - 1] in _OPERAND_ENDS and index - 1 not in self.leaders

    def _ternary_marks(self, outer: Sequence[int]) -> list[int]:
        questions: list[int] = []
        colons: list[int] = []
        for index in outer:
            if self.kinds[index] == "?":
                questions.append(index)
            elif self.kinds[index] == ":" and len(colons) < len(questions):
                colons.append(index)
        # A chain of them reads as a table, with a condition and its value on each line.
        return questions + colons if len(colons) == 1 else colons

    def _loosest_operators(self, outer: Sequence[int]) -> list[int]:
        operators = [index for index in outer[1:] if self.kinds[index] in PRECEDENCE and self._follows_operand(index)]
        loosest = min([PRECEDENCE[self.kinds[index]] for index in operators], default=0)
        return [index for index in operators if PRECEDENCE[self.kinds[index]] == loosest]

    def _chain(self, first: int, end: int, marks: list[int], hangs: bool) -> Document:
        if not marks:
            return self._words(first, end)
        stream = self.stream
        links: list[Document] = []
        for mark, stop in pairwise([*sorted(marks), end]):
            # An operator starts its line, unless that would leave it alone there with a comment.
            trails = stream.has_comment_line(mark + 1)
            links += [stream.gap(mark, " " if trails else SPACE_OR_BREAK), stream.texts[mark]]
            links.append(stream.gap(mark + 1, SPACE_OR_BREAK if trails else " "))
            links.append(self._operand(mark + 1, stop))
        return Group(self._operand(first, min(marks)), (Indent if hangs else Concat)(*links))

    def _operand(self, first: int, end: int) -> Document:
        return self._chain(first, end, self._loosest_operators(list(self.stream.outermost(first, end))), hangs=True)

    def _words(self, first: int, end: int) -> Document:
        stream = self.stream
        parts: list[Document] = []
        for index in stream.outermost(first, end):
            if index > first and self.kinds[index - 1] == "=" and "(" not in self.kinds[index:end]:
                # Such a value has no place of its own to break at.
                return Concat(*parts, Group(Indent(stream.gap(index, SPACE_OR_BREAK), self._words(index, end))))
            if index > first:
                parts.append(stream.gap(index, " " if self._has_space(index) else ""))
            parts.append(self.bracketed(index) if self.kinds[index] in OPENERS else stream.texts[index])
        return Concat(*parts)

    def _has_space(self, index: int) -> bool:
        before, kind = self.kinds[index - 1], self.kinds[index]
        if kind in ("(", "[") and self._follows_operand(index):
            return False
        if kind in (",", ";", ".", ":") or before == "." or before in _PREFIXES:
            return index in self.spaced or _would_merge(self.stream.texts[index - 1], self.stream.texts[index])
        return True

    def bracketed(self, opener: int) -> Document:
        """A list on one line; else on a line of its own; else an item a line, or as many numbers as fit.

        One whose first item starts a line keeps the rows that it was written in, as a matrix should.
        """
        stream = self.stream
        first, closer = opener + 1, stream.partner[opener]
        left, right = stream.texts[opener], stream.texts[closer]
        if first == closer:
            return Concat(left, stream.closing_gap(closer, ""), right)
        starts = [first, *[index + 1 for index in stream.outermost(first, closer) if self.kinds[index] == ","]]
        if self._holds_warning_codes(opener):
            return Concat(left, *self._codes(first, closer), stream.closing_gap(closer, ""), right)
        keeps_rows = stream.starts_line(first)
        is_subscript = left == "[" and closer not in self.leaders
        if not keeps_rows and (is_subscript or closer == first + 1):
            parts = [
                part
                for start, end in pairwise([*starts, closer])
                for part in (stream.gap(start, " " if start > first else ""), self._item(start, end, hangs=True))
            ]
            return Concat(left, *parts, stream.closing_gap(closer, ""), right)

        is_filled = keeps_rows or _PLAIN_NUMBER.issuperset(self.kinds[first:closer])
        hangs = len(starts) > 1
        head, *rest = [self._item(start, end, hangs) for start, end in pairwise([*starts, closer])]
        items = [head]
        for start, item in zip(starts[1:], rest):
            line = BREAK if keeps_rows and stream.starts_line(start) else SPACE_OR_BREAK
            items.append((Group if is_filled else Concat)(stream.gap(start, line, keeps_blank=line is BREAK), item))
        opening = stream.gap(first, BREAK if keeps_rows else NOTHING_OR_BREAK)
        return Group(left, Indent(opening, Group(*items)), stream.closing_gap(closer, NOTHING_OR_BREAK), right)

    def _item(self, first: int, end: int, hangs: bool) -> Document:
        if self.kinds[end - 1] != ",":
            return self.phrase(first, end, hangs)
        return Concat(self.phrase(first, end - 1, hangs), self.stream.gap(end - 1, ""), ",")

    def _holds_warning_codes(self, opener: int) -> bool:
        """In `[allow(unused-name)]` the `-` is a hyphen."""
        if self.stream.texts[opener - 1 : opener + 1] != ["allow", "("]:
            return False
        index = self.stream.partner[opener] + 1
        while self.kinds[index] not in (")", "]", "}", ";", "{"):
            index = self.stream.partner[index] + 1 if self.kinds[index] in OPENERS else index + 1
        inside = self.kinds[opener + 1 : self.stream.partner[opener]]
        return index in self.leaders and {"NAME", "-", ","}.issuperset(inside)

    def _codes(self, first: int, end: int) -> list[Document]:
        stream = self.stream
        return [
            part
            for index in range(first, end)
            for part in (stream.gap(index, " " if self.kinds[index - 1] == "," else ""), stream.texts[index])
        ]


@lru_cache(maxsize=1024)
def _would_merge(first: str, second: str) -> bool:
    """As `1` and `.x` would; and `--x` would be misread."""
    return first + second in ("--", "++") or Tokens(first + second).texts[:-1] != [first, second]
