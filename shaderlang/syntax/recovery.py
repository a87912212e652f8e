"""Gets the parser going again after a syntax error, so that one run finds the next error too.

A missing or stray mark is mended if the text after it then reads well. Otherwise the statement or declaration
is given up, and becomes a `Broken` node.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.source import Source, Span
from shaderlang.syntax import ast
from shaderlang.syntax.builder import ChainTooLong
from shaderlang.syntax.lexer import TABLES, Tokens
from shaderlang.syntax.mistakes import Mistake, describe
from shaderlang.syntax.parser import Parser
from shaderlang.syntax.tables import END

_KINDS = [*TABLES.literals, *TABLES.patterns, END]
_FORGETTABLE = (";", ")", "]", ",")
_ONLY_AT_TOP_LEVEL = frozenset(["fn", "struct", "external", "import", "option", "alias", "module", END])
_CONTEXTUAL_AT_TOP_LEVEL = frozenset(["enum", "impl", "interface", "pipeline"])
_LONE_WORDS = [[mark, "NAME"] for mark in ";{}"]
_CONVINCING_TOKENS = 5
_LONGEST_ATTRIBUTES = 100


def refuse_nesting(source: Source, tokens: Tokens, deepest: int, report: Report) -> None:
    """Brackets that were never closed add up to any depth, so an earlier syntax error is the likelier cause."""
    parser = Parser(source, tokens)
    with suppress(ChainTooLong):
        if (refused := parser.feed(zip(tokens.kinds, range(deepest)))) is not None:
            Recovery(parser, source, tokens, report).describe_first(refused)
            return
    span = Span(source, tokens.starts[deepest], tokens.ends[deepest])
    report.over_limit("brackets and blocks nest deeper than", limits.NESTING, span)


class Recovery:
    def __init__(self, parser: Parser, source: Source, tokens: Tokens, report: Report) -> None:
        self.parser = parser
        self.source = source
        self.tokens = tokens
        self.kinds = tokens.kinds
        self.report = report
        #: The indices of every `{`, and of every `}`.
        self._braces = [[index for index, kind in enumerate(self.kinds) if kind == brace] for brace in "{}"]
        self._last_slip: list[int] | None = None

    def finish(self, refused: int) -> None:
        """Parse to the end of the file, from the first token that was refused."""
        resumed = previous = -1
        missing: str | None = None
        for _ in range(limits.SYNTAX_ERRORS):
            refused = self._rewind(refused)
            # A second stumble in the same statement shows that the mark was a wrong guess.
            is_new = missing is None or self._is_apart(resumed, refused)
            missing = self._missing_mark(refused)
            # Stumbling over the very token that parsing resumed at is still the earlier mistake, on the same line.
            starts_afresh = refused > previous and self._starts_line(refused) and self.kinds[refused] != END
            if (refused > resumed and is_new) or starts_afresh:
                self._describe(self._mistake(refused, missing))
            previous = refused
            resumed = self._mend(refused, missing, again=refused == resumed)
            refused = self.parser.feed((self.kinds[index], index) for index in range(resumed, len(self.kinds)))
            if self.parser.declarations is not None:
                return
        start, end = self.tokens.starts[refused], self.tokens.ends[refused]
        self.report.over_limit(
            "this file has more syntax errors than", limits.SYNTAX_ERRORS, Span(self.source, start, end)
        )

    def describe_first(self, refused: int) -> None:
        refused = self._rewind(refused)
        self._describe(self._mistake(refused, self._missing_mark(refused)))

    def _describe(self, mistake: Mistake) -> None:
        """The same slip after every field of one struct is one mistake."""
        slip = mistake.open_brackets[-1:] if mistake.text() == ";" and "," in mistake.expected else None
        if not slip or slip != self._last_slip:
            describe(mistake, self.report)
        self._last_slip = slip

    def _mistake(self, refused: int, missing: str | None) -> Mistake:
        expected = frozenset(kind for kind in _KINDS if self._reads([kind]))
        after_arrow = self.kinds[refused - 2 : refused] == [")", "->"]
        wants_type = after_arrow or "<type>" in self.parser.state
        opened, is_declaration = self._open_brackets(), self._starts_declaration(refused)
        return Mistake(self.source, self.tokens, refused, expected, wants_type, missing, opened, is_declaration)

    def _rewind(self, refused: int) -> int:
        """After an unclosed block, go back over the first tokens of a declaration that passed for a statement."""
        if not self.parser.stack or self._unclosed_braces(refused) <= 0:
            return refused
        top = next(self.parser.values())
        if self.kinds[refused - 1] in _CONTEXTUAL_AT_TOP_LEVEL and self._starts_line(refused - 1):
            start = refused - 1
        elif isinstance(top, list) and top and isinstance(top[0], ast.Attribute):
            start = self._first_token(top, refused) - 1
        else:
            return refused
        if not self._starts_declaration(start):
            return refused
        self.parser.pop()
        return start

    def _unclosed_braces(self, index: int) -> int:
        """How many `{` on the parser's stack the rest of the file leaves open. Negative if it closes too many."""
        opened, closed = (len(indices) - bisect_left(indices, index) for indices in self._braces)
        return sum(self.kinds[each] == "{" for each in self._open_brackets()) + opened - closed

    def _is_apart(self, first: int, second: int) -> bool:
        between = self.source.text[self.tokens.ends[first - 1] : self.tokens.starts[second]]
        return ";" in between or "\n" in between

    def _starts_line(self, index: int) -> bool:
        return not index or "\n" in self.source.text[self.tokens.ends[index - 1] : self.tokens.starts[index]]

    def _open_brackets(self) -> list[int]:
        """The brackets on the parser's stack that have no partner yet, innermost last."""
        opened: list[int] = []
        for value in list(self.parser.values())[::-1]:
            if type(value) is int and self.kinds[value] in ("(", "[", "{"):
                opened.append(value)
            elif type(value) is int and self.kinds[value] in (")", "]", "}") and opened:
                opened.pop()
        return opened

    def _missing_mark(self, refused: int) -> str | None:
        following = self.kinds[refused : refused + _CONVINCING_TOKENS]
        if self._starts_declaration(refused) and self._reads(["}"]) and self._unclosed_braces(refused) > 0:
            return "}"
        if self._unclosed_braces(refused) < 0 and self._reads(["{", *following]):
            return "{"
        if self._reads([":", *following]) and not self._reads(["."]) and not self._reads(["="]):
            return ":"
        # A lone word would make a statement, but is more likely a type or another language's keyword.
        if self.kinds[max(refused - 2, 0) : refused] in _LONE_WORDS and not self._starts_line(refused):
            if self.kinds[refused] != "}":
                return None
        for mark in _FORGETTABLE:
            if self._reads([mark, *following]):
                return mark
        return ";" if self._starts_line(refused) and self._reads([";", following[0]]) else None

    def _starts_declaration(self, index: int) -> bool:
        depth = 0
        last = min(index + _LONGEST_ATTRIBUTES, len(self.kinds) - 1)
        while index < last and (depth or self.kinds[index] == "["):
            depth += (self.kinds[index] == "[") - (self.kinds[index] == "]")
            index += 1
        kind, following = self.kinds[index], self.kinds[index + 1 : index + 2]
        if kind in _CONTEXTUAL_AT_TOP_LEVEL:
            return following == ["NAME"]
        return kind in _ONLY_AT_TOP_LEVEL and following not in ([":"], ["="], ["."])

    def _mend(self, refused: int, missing: str | None, again: bool) -> int:
        """Change the parser's stack so that it can go on, and return the token to go on from."""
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
        first = refused
        is_directive = self.tokens.texts[refused] == "#"
        # The item before may be whole, and only wait for a token that can follow it.
        is_between_items = self.kinds[refused - 1] in (";", "{", "}") and self._reads(["BROKEN"])
        if not is_between_items and not is_directive:
            while not self._at_item_boundary():
                first = min(first, self._first_token(self.parser.pop(), first))
        index = self._next_line(refused) if is_directive else self._end_of_item(first, refused, again)
        if not is_directive or self._reads(["BROKEN"]):
            self.parser.feed([("BROKEN", (first, max(first, index - 1)))])
        return index

    def _next_line(self, index: int) -> int:
        index += 1
        while self.kinds[index] != END and (not self._starts_line(index) or self.tokens.texts[index - 1] == "\\"):
            index += 1
        return index

    def _end_of_item(self, first: int, refused: int, again: bool) -> int:
        kinds = self.kinds
        at_top_level = self._reads(["struct"])
        depth = sum((kind == "{") - (kind == "}") for kind in kinds[first:refused])
        # Broken attributes take their declaration with them: without them it would mean something else.
        in_attributes = "[" in kinds[max(first - 1, 0) : first + 1] or self.tokens.texts[first] == "@"
        in_attributes &= _ONLY_AT_TOP_LEVEL.isdisjoint(kinds[first:refused])
        continuation = "while" if self.tokens.texts[first] == "do" else "else"
        index = refused
        while kinds[index] != END:
            kind = kinds[index]
            may_stop = index > first and not (again and index == refused) and not in_attributes
            in_attributes &= kind not in _ONLY_AT_TOP_LEVEL
            if may_stop and self._starts_line(index) and self._starts_declaration(index):
                if depth <= 0 or (kind not in ("fn", "[") and kinds[index - 1] != "]"):
                    break
            if kind == "}" and depth <= 0 and not at_top_level:
                break
            depth += (kind == "{") - (kind == "}")
            index += 1
            in_c_loop_head = kind == ";" and kinds[first : first + 2] == ["for", "("] and self._in_head(first, index)
            is_c_instance = kind == "}" and kinds[index : index + 2] == ["NAME", ";"] and not self._starts_line(index)
            goes_on = kinds[index] == continuation or in_c_loop_head or is_c_instance
            if depth <= 0 and kind in (";", "}") and not goes_on:
                break
        return index

    def _in_head(self, first: int, index: int) -> bool:
        head = self.kinds[first:index]
        return head.count(";") <= 2 and head.count("(") > head.count(")")

    def _at_item_boundary(self) -> bool:
        """Whether the parser stands between the statements of a block, or the declarations of a module."""
        parser = self.parser
        return not parser.stack or (parser.state.get("BROKEN", -1) >= 0 and type(next(parser.values())) is list)

    def _first_token(self, value: object, fallback: int) -> int:
        if isinstance(value, list) and value:
            return self._first_token(value[0], fallback)
        if isinstance(value, Span):
            return bisect_left(self.tokens.starts, value.start)
        return value if isinstance(value, int) else fallback

    def _reads(self, kinds: Iterable[str]) -> bool:
        """Whether the parser would take these tokens next. Leaves it as it is."""
        state, stack = self.parser.state, self.parser.stack
        for kind in kinds:
            while (action := state.get(kind)) is not None and action < 0:
                name, length, _, _ = TABLES.rules[~action]
                if name == "<start>":
                    return True
                for _ in range(length):
                    state, _, stack = stack
                state, stack = TABLES.states[state[name]], (state, None, stack)
            if action is None:
                return False
            state, stack = TABLES.states[action], (state, None, stack)
        return True
