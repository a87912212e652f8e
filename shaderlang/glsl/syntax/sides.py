"""Parses a unit whose conditionals may stand anywhere.

The grammar takes a conditional only around whole statements, declarations or members. So this walks the tokens by
their brackets and semicolons, and where it meets an `#if`, reads the innermost unfinished item once for each side:

    f(a                      #ifdef FOG
    #ifdef FOG               f(a, b);
      , b             ->     #else
    #endif                   f(a);
    );                       #endif

The two readings go on, the one that is behind first, until both end an item at the same token.
"""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from shaderlang.glsl import limits
from shaderlang.glsl.preprocess.conditions import ALWAYS, Condition
from shaderlang.glsl.preprocess.lexer import END, Token
from shaderlang.glsl.preprocess.stream import ELSE, END_IF, Define, Element, Failure, If, Include, Mark, Remark, Unit
from shaderlang.glsl.problems import Budget, OverLimit, Problem, invalid
from shaderlang.glsl.syntax import ast
from shaderlang.glsl.syntax.parser import parse

_DECLARATIONS, _STATEMENTS, _MEMBERS = "DECLARATIONS", "STATEMENTS", "MEMBERS"
#: Starting the parser on a side takes as long as reading so many tokens.
_SIDE_COST = 4
_DEPTH_CHANGES = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class _Cut(Exception):
    """The item that is being read depends on the conditional at this index."""

    def __init__(self, index: int) -> None:
        self.index = index


class _CaseInSide(Exception):
    """SL has no conditional case, so the side must hold the whole `switch`."""


class _Text:
    """What all readings of a unit share."""

    def __init__(self, unit: Unit) -> None:
        self.elements: Sequence[Element] = [*unit.elements, unit.end]
        #: From each `If` to its `ELSE`, and from that to its `END_IF`.
        self.partner: dict[int, int] = {}
        opened: list[int] = []
        for index, element in enumerate(self.elements):
            if element is ELSE or element is END_IF:
                self.partner[opened.pop()] = index
            if element is ELSE or isinstance(element, If):
                opened.append(index)
        subject = "conditionals that cut across the syntax repeat more tokens than"
        self.budget = Budget(subject, limits.REPEATED)
        self.budget.grant(unit.size)
        #: The macros that are defined within the declaration that is being read.
        self.defines: dict[Define, None] = {}

    def settled(self, index: int) -> int:
        """The first place from here that is not the end of a side."""
        while isinstance(self.elements[index], Mark):
            index = self.partner[index] + 1 if self.elements[index] is ELSE else index + 1
        return index


def parse_unit(unit: Unit) -> list[ast.Item]:
    reading = _Reading(_Text(unit), 0, ALWAYS)
    while reading.step(_DECLARATIONS):
        pass
    if (token := reading.peek()).kind != END:
        raise invalid("this `}` closes nothing", token)
    items: list[ast.Item] = parse(_DECLARATIONS, reading.taken, unit.end)
    return items


@attrs.define
class _Reading:
    """A walk through the variants in which an assumption holds."""

    text: _Text
    index: int
    assumption: Condition
    depth: int = 0
    #: Whether it is a side, and has not entered a `switch` since.
    is_side: bool = False
    taken: list[Token | ast.Item] = attrs.Factory(list)
    _remarks: list[Remark] = attrs.Factory(list)

    def step(self, level: str) -> bool:
        """Take one item, or enter one side. Gives `False` at the end of the list."""
        text = self.text
        start = self.index = text.settled(self.index)
        element = text.elements[start]
        if isinstance(element, Token) and element.kind in ("}", END):
            return False
        if isinstance(element, (Remark, Define, Include, Failure)):
            self.index += 1
            if isinstance(element, Define) and level != _DECLARATIONS:
                text.defines[element] = None
            else:
                self.taken.append(element)
            return True
        if isinstance(element, If) and (verdict := self.assumption.decides(element.condition)) is not None:
            self.index = start + 1 if verdict else text.partner[start] + 1
            return True
        count, state = len(self.taken), (self.depth, self.is_side, self._remarks)
        self._remarks = []
        try:
            self._statement() if level == _STATEMENTS else self._declaration(level)
            self.taken[count:count] = self._remarks
            self._remarks = state[2]
        except _Cut as cut:
            del self.taken[count:]
            self.depth, self.is_side, self._remarks = state
            self._fork(start, cut.index, level)
        if level == _DECLARATIONS and not self.is_side:
            self.taken[count:count] = text.defines
            text.defines.clear()
        return True

    def _fork(self, start: int, cut: int, level: str, known: dict[int, Problem] | None = None) -> None:
        """`known` has the side that is known to fail, if any."""
        text = self.text
        mark = text.elements[cut]
        assert isinstance(mark, If)
        end = text.partner[text.partner[cut]]
        tests = (mark.condition, ~mark.condition)
        sides = [_Reading(text, start, self.assumption & test, self.depth, is_side=True) for test in tests]
        problems = dict(known or {})
        while alive := [number for number in (0, 1) if number not in problems]:
            places = [text.settled(sides[number].index) for number in alive]
            self.index = min(places)
            if self.index == max(places) and self.index > min(start, end) and (self.index > cut or not problems):
                if len(alive) == 2 or self.index > end:
                    break
            number = alive[places.index(self.index)]
            text.budget.spend(_SIDE_COST, mark.at)
            try:
                if not sides[number].step(level):
                    if level != _DECLARATIONS:
                        raise _Cut(cut)
                    raise invalid("the brackets of this side do not match", mark.at)
            except Problem as mistake:
                problems[number] = mistake
            except _CaseInSide:
                raise _Cut(cut) from None
        else:
            if start != cut:
                raise problems[0]
            self.index = end
        then, otherwise = [
            [Failure(problems[number])] if number in problems else _parsed(level, sides[number].taken, mark.at)
            for number in (0, 1)
        ]
        if start == cut and not known and self.index > text.settled(end):
            # A side that is no GLSL has run on, and must not take what follows with it.
            for number, side in enumerate((then, otherwise)):
                if problem := _only_problem(side):
                    return self._fork(start, cut, level, {number: problem})
        return self.taken.append(ast.Conditional(mark.at, mark.condition, then, otherwise))

    # Tokens

    def peek(self) -> Token:
        text = self.text
        while not isinstance(element := text.elements[self.index], Token):
            if isinstance(element, If):
                verdict = self.assumption.decides(element.condition)
                if verdict is None:
                    raise _Cut(self.index)
                self.index = self.index if verdict else text.partner[self.index]
            elif isinstance(element, Failure):
                raise element.problem
            elif isinstance(element, Include):
                raise invalid("an `#include` cannot stand within a declaration here", element.at)
            elif isinstance(element, Define):
                text.defines[element] = None
            elif isinstance(element, Remark):
                self._remarks += [element] if element.text.strip() else []
            elif element is ELSE:
                self.index = text.partner[self.index]
            self.index += 1
        return element

    def _take(self) -> Token:
        token = self.peek()
        if token.kind == END:
            raise invalid("the file ends within a declaration", token)
        self.text.budget.spend(1, token)
        self.taken.append(token)
        self.index += 1
        self.depth += _DEPTH_CHANGES.get(token.kind, 0)
        if self.depth > limits.NESTING:
            raise OverLimit("brackets and blocks nest deeper than", limits.NESTING, token)
        return token

    def _may_else_follow(self) -> bool:
        waiting, seen = [self.index], set()
        while waiting:
            index = self.text.settled(waiting.pop())
            element = self.text.elements[index]
            if index in seen or isinstance(element, Token):
                if isinstance(element, Token) and element.text == "else":
                    return True
                continue
            seen.add(index)
            verdict = self.assumption.decides(element.condition) if isinstance(element, If) else True
            waiting += [] if verdict is False else [index + 1]
            waiting += [] if verdict else [self.text.partner[index] + 1]
        return False

    # Items

    def _list(self, level: str) -> None:
        self._take()
        was_side, self.is_side = self.is_side, False
        while self.step(level):
            pass
        self.is_side = was_side
        self._take()

    def _brackets(self) -> None:
        depth = self.depth
        self._take()
        while self.depth > depth:
            self._take()

    def _statement(self) -> None:
        word = self.peek().text
        if word == "{":
            self._list(_STATEMENTS)
        elif word == "[":
            self._brackets()
            self._statement()
        elif word in ("if", "for", "while", "switch"):
            self._take()
            self._brackets()
            self._statement()
            if word == "if" and self._may_else_follow() and self.peek().text == "else":
                self._take()
                self._statement()
        elif word == "do":
            self._take()
            self._statement()
            self._declaration(_STATEMENTS)
        elif word in ("case", "default"):
            if self.is_side:
                raise _CaseInSide
            while self._take().kind != ":":
                pass
        else:
            self._declaration(_STATEMENTS)

    def _declaration(self, level: str) -> None:
        """Up to a semicolon, or to the end of a function's body."""
        previous, has_value = "", False
        while (token := self.peek()).kind != ";":
            if token.kind == "{" and previous == ")" and level == _DECLARATIONS:
                return self._list(_STATEMENTS)
            if token.kind == "{" and not has_value:
                self._list(_MEMBERS)
            elif token.kind in ("(", "[", "{"):
                self._brackets()
            elif token.kind in _DEPTH_CHANGES:
                raise invalid(f"expected `;`, found `{token.text}`", token)
            else:
                self._take()
            previous, has_value = ")" if token.kind == "(" else token.kind, has_value or token.kind == "="
        self._take()
        return None


def _only_problem(items: Sequence[ast.Item]) -> Problem | None:
    """Why they fail, if they do on all their sides."""
    for item in items:
        if isinstance(item, Failure):
            return item.problem
        if isinstance(item, ast.Conditional) and _only_problem(item.then) and (last := _only_problem(item.otherwise)):
            return last
    return None


def _parsed(level: str, taken: Sequence[Token | ast.Item], at: Token) -> list[ast.Item]:
    try:
        items: list[ast.Item] = parse(level, taken, at)
    except Problem as problem:
        return [Failure(problem)]
    return items
