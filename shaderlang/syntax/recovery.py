"""Gets the parser going again after a syntax error, so that one run finds the next error too.

A missing or stray mark is mended if the text after it then reads well. Otherwise the statement or declaration
is given up, and becomes a `Broken` node.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.source import Source, Span
from shaderlang.syntax.lexer import TABLES, Tokens
from shaderlang.syntax.mistakes import Mistake, describe
from shaderlang.syntax.parser import Parser
from shaderlang.syntax.tables import END

State = dict[str, int]

_KINDS = [*TABLES.literals, *TABLES.patterns, END]
_FORGETTABLE = (";", ")", "]", ",")
_ONLY_AT_TOP_LEVEL = frozenset(["fn", "struct", "external", "import", "option", "alias", "module", END])
_CONVINCING_TOKENS = 5


class Recovery:
    def __init__(self, parser: Parser, source: Source, tokens: Tokens, report: Report) -> None:
        self.parser = parser
        self.source = source
        self.tokens = tokens
        self.kinds = tokens.kinds
        self.report = report

    def finish(self, refused: int) -> None:
        """Parse to the end of the file, from the first token that was refused."""
        resumed = -1
        for _ in range(limits.SYNTAX_ERRORS):
            missing = self._missing_mark(refused)
            # Stumbling over the very token that parsing resumed at is still the earlier mistake.
            if refused > resumed:
                describe(self._mistake(refused, missing), self.report)
            resumed = self._mend(refused, missing, again=refused == resumed)
            refused = self.parser.feed((self.kinds[index], index) for index in range(resumed, len(self.kinds)))
            if self.parser.declarations is not None:
                return
        start, end = self.tokens.starts[refused], self.tokens.ends[refused]
        self.report.over_limit(
            "this file has more syntax errors than", limits.SYNTAX_ERRORS, Span(self.source, start, end)
        )

    def _mistake(self, refused: int, missing: str | None) -> Mistake:
        expected = frozenset(kind for kind in _KINDS if self._reads([kind]))
        after_arrow = self.kinds[refused - 2 : refused] == [")", "->"]
        wants_type = after_arrow or "<type>" in self.parser.states[-1]
        return Mistake(self.source, self.tokens, refused, expected, wants_type, missing, self._open_brackets())

    def _open_brackets(self) -> list[int]:
        """The brackets on the parser's stack that have no partner yet, innermost last."""
        opened: list[int] = []
        for value in self.parser.values:
            if type(value) is int and self.kinds[value] in ("(", "[", "{"):
                opened.append(value)
            elif type(value) is int and self.kinds[value] in (")", "]", "}") and opened:
                opened.pop()
        return opened

    def _missing_mark(self, refused: int) -> str | None:
        following = self.kinds[refused : refused + _CONVINCING_TOKENS]
        if self._starts_declaration(refused) and self._reads(["}"]):
            return "}"
        for mark in _FORGETTABLE:
            if self._reads([mark, *following]):
                return mark
        starts_line = "\n" in self.source.text[self.tokens.ends[refused - 1] : self.tokens.starts[refused]]
        return ";" if starts_line and self._reads([";", following[0]]) else None

    def _starts_declaration(self, index: int) -> bool:
        return self.kinds[index] in _ONLY_AT_TOP_LEVEL and self.kinds[index + 1 : index + 2] not in (
            [":"],
            ["="],
            ["."],
        )

    def _mend(self, refused: int, missing: str | None, again: bool) -> int:
        """Change the parser's stacks so that it can go on, and return the token to go on from."""
        if missing:
            self.parser.feed([(missing, refused - 1)])
            return refused
        following = self.kinds[refused + 1 : refused + 1 + _CONVINCING_TOKENS]
        if self.kinds[refused] == ";":
            for replacement in ([], [","]):
                if self._reads([*replacement, *following]):
                    self.parser.feed((kind, refused) for kind in replacement)
                    return refused + 1
        return self._give_up(refused, again)

    def _give_up(self, refused: int, again: bool) -> int:
        states, values = self.parser.states, self.parser.values
        first = refused
        while not self._at_item_boundary():
            states.pop()
            first = min(first, self._first_token(values.pop(), first))
        at_top_level = "<declaration>" in states[-1]

        depth = sum((kind == "{") - (kind == "}") for kind in self.kinds[first:refused])
        index = refused
        while self.kinds[index] != END:
            kind = self.kinds[index]
            may_stop = index > first and not (again and index == refused)
            if may_stop and self._starts_declaration(index) and (depth <= 0 or kind != "fn"):
                break
            if kind == "}" and depth <= 0 and not at_top_level:
                break
            depth += (kind == "{") - (kind == "}")
            index += 1
            in_c_loop_head = (
                kind == ";" and self.kinds[first : first + 2] == ["for", "("] and self._in_head(first, index)
            )
            if depth <= 0 and kind in (";", "}") and self.kinds[index] != "else" and not in_c_loop_head:
                break
        self.parser.feed([("BROKEN", (first, max(first, index - 1)))])
        return index

    def _in_head(self, first: int, index: int) -> bool:
        head = self.kinds[first:index]
        return head.count(";") <= 2 and head.count("(") > head.count(")")

    def _at_item_boundary(self) -> bool:
        """Whether the parser stands between the statements of a block, or the declarations of a module."""
        states, values = self.parser.states, self.parser.values
        return not values or (states[-1].get("BROKEN", -1) >= 0 and type(values[-1]) is list)

    def _first_token(self, value: object, fallback: int) -> int:
        if isinstance(value, list) and value:
            return self._first_token(value[0], fallback)
        if isinstance(value, Span):
            return bisect_left(self.tokens.starts, value.start)
        return value if isinstance(value, int) else fallback

    def _reads(self, kinds: Iterable[str]) -> bool:
        """Whether the parser would take these tokens next. Leaves it as it is."""
        below = self.parser.states
        height = len(below)
        above: list[State] = []
        for kind in kinds:
            while True:
                action = (above[-1] if above else below[height - 1]).get(kind)
                if action is None:
                    return False
                if action >= 0:
                    above.append(TABLES.states[action])
                    break
                name, length, _, _ = TABLES.rules[~action]
                if name == "<start>":
                    return True
                height -= max(length - len(above), 0)
                del above[max(len(above) - length, 0) :]
                above.append(TABLES.states[(above[-1] if above else below[height - 1])[name]])
        return True
