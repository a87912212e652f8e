"""Runs Lark's tables over the tokens, building the syntax tree in the reductions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate, count, repeat
from typing import Any, Final, TypeAlias

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.source import Source, Span
from shaderlang.syntax import ast
from shaderlang.syntax.builder import Builder, ChainTooLong
from shaderlang.syntax.lexer import INVALID, TABLES, Tokens
from shaderlang.syntax.tables import State

_DEPTH_CHANGES = ({"{": 1, "}": -1}, {"(": 1, "[": 1, ")": -1, "]": -1})

#: `None`, or a tuple of the state that the top value was pushed in, that value, and the stack below it.
Stack: TypeAlias = Any

#: Each rule's name, how many children it is built from as they stand (else -1), and its method of the builder.
_REDUCTIONS: Final[list[tuple[str, int, Any]]] = [
    (name, -1 if absent or name == "<start>" else length, getattr(Builder, method, None))
    for name, length, method, absent in TABLES.rules
]


def parse(source: Source) -> ast.File:
    """The tree of a file. After a syntax error it holds what could be read, with `Broken` nodes for the rest."""
    report = Report()
    if source.defect:
        report.error(*source.defect, Span(source, len(source.text), len(source.text)))
        return _unreadable(source, report)
    tokens = Tokens(source.text)
    if source.stray_bytes or (not source.text.isascii() and INVALID in tokens.kinds):
        from shaderlang.syntax import characters

        if characters.refuses_encoding(source, tokens, report):
            return _unreadable(source, report)
        tokens = characters.without_lookalikes(source, tokens, report)
    if (deepest := _too_deep(tokens)) is not None:
        from shaderlang.syntax.recovery import refuse_nesting

        refuse_nesting(source, tokens, deepest, report)
        return _unreadable(source, report)

    parser = Parser(source, tokens)
    try:
        refused = parser.feed(zip(tokens.kinds, count()))
        if parser.declarations is None:
            from shaderlang.syntax.recovery import Recovery

            Recovery(parser, source, tokens, report).finish(refused)
        if parser.declarations is None:
            return _unreadable(source, report)
        if len(tokens.kinds) > limits.CHAIN_LINKS:
            _check_depth(parser.declarations)
    except ChainTooLong as stop:
        report.over_limit("this chain has more links than", limits.CHAIN_LINKS, stop.args[0])
        return _unreadable(source, report)
    return ast.File(source, parser.declarations, report.diagnostics, tokens.occurrences)


class Parser:
    """The stack of an LR parser, which can be fed again after it has refused a token."""

    def __init__(self, source: Source, tokens: Tokens) -> None:
        self._builder = Builder(source, tokens)
        self.state: State = TABLES.states[TABLES.start]
        self.stack: Stack = None
        #: The result, once the end of the file has been taken.
        self.declarations: list[ast.Statement] | None = None

    def feed(self, tokens: Iterable[tuple[str, Any]]) -> Any:
        """Take kinds and tokens up to the first that does not fit, and return that token."""
        table, builder, state, stack = TABLES.states, self._builder, self.state, self.stack
        for kind, token in tokens:
            while True:
                try:
                    action = state[kind]
                except KeyError:
                    self.state, self.stack = state, stack
                    return token
                if action >= 0:
                    stack = (state, token, stack)
                    state = table[action]
                    break
                name, length, build = _REDUCTIONS[~action]
                # Nearly all reductions are short, and those need no list.
                if length == 1:
                    state, first, stack = stack
                    value = build(builder, first)
                elif length == 2:
                    _, second, (state, first, stack) = stack
                    value = build(builder, first, second)
                elif length == 3:
                    _, third, (_, second, (state, first, stack)) = stack
                    value = build(builder, first, second, third)
                elif length == 4:
                    _, fourth, (_, third, (_, second, (state, first, stack))) = stack
                    value = build(builder, first, second, third, fourth)
                elif length == 0:
                    value = build(builder)
                else:
                    _, length, _, absent = TABLES.rules[~action]
                    children: list[Any] = []
                    for _ in range(length):
                        state, child, stack = stack
                        children.append(child)
                    children.reverse()
                    for place in absent:
                        children.insert(place, None)
                    value = build(builder, *children)
                    if name == "<start>":
                        self.declarations = value
                        return token
                stack = (state, value, stack)
                state = table[state[name]]
        self.state, self.stack = state, stack
        return None

    def values(self) -> Iterator[Any]:
        """Those on the stack, from the top down."""
        stack = self.stack
        while stack:
            _, value, stack = stack
            yield value

    def pop(self) -> Any:
        self.state, value, self.stack = self.stack
        return value


def _too_deep(tokens: Tokens) -> int | None:
    """The first bracket past the limit of nesting."""
    for changes in _DEPTH_CHANGES:
        if sum([tokens.occurrences[mark] for mark, change in changes.items() if change > 0]) <= limits.NESTING:
            continue
        depths = list(accumulate(map(changes.get, tokens.kinds, repeat(0))))
        if max(depths) > limits.NESTING:
            return depths.index(limits.NESTING + 1)
    return None


def _check_depth(declarations: list[ast.Statement]) -> None:
    """Refuse a node so deep in chains of operators, calls or `else if` that later walks could not reach it."""
    waiting: list[tuple[ast.Node, int]] = [(declaration, 0) for declaration in declarations]
    while waiting:
        node, depth = waiting.pop()
        if depth > limits.CHAIN_LINKS:
            raise ChainTooLong(node)
        # Each level takes a character at least, so almost nothing needs to be looked into.
        room = limits.CHAIN_LINKS - depth - 1
        waiting += [
            (child, depth + 1)
            for child in node.children()
            if child.end - child.start > room or isinstance(child, ast.Declaration)
        ]


def _unreadable(source: Source, report: Report) -> ast.File:
    return ast.File(source, [ast.Broken(source, 0, len(source.text))], report.diagnostics, {})
