"""Runs Lark's tables over the tokens, building the syntax tree in the reductions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, count, repeat
from typing import Any

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.source import Source, Span
from shaderlang.syntax import ast
from shaderlang.syntax.builder import Builder, ChainTooLong
from shaderlang.syntax.lexer import INVALID, TABLES, Tokens
from shaderlang.syntax.tables import END

_DEPTH_CHANGES = ({"{": 1, "}": -1}, {"(": 1, "[": 1, ")": -1, "]": -1})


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
    return ast.File(source, parser.declarations, report.diagnostics, Counter(tokens.texts))


class Parser:
    """The stacks of an LR parser, which can be fed again after it has refused a token."""

    def __init__(self, source: Source, tokens: Tokens) -> None:
        builder = Builder(source, tokens)
        self._rules: list[tuple[str, int, Any, tuple[int, ...]]] = [
            (name, length, getattr(builder, method, None), absent) for name, length, method, absent in TABLES.rules
        ]
        self.states = [TABLES.states[TABLES.start]]
        self.values: list[Any] = []
        #: The result, once the end of the file has been taken.
        self.declarations: list[ast.Statement] | None = None

    def feed(self, tokens: Iterable[tuple[str, Any]]) -> Any:
        """Take kinds and tokens up to the first that does not fit, and return that token."""
        table, rules, states, values = TABLES.states, self._rules, self.states, self.values
        state = states[-1]
        for kind, token in tokens:
            while True:
                try:
                    action = state[kind]
                except KeyError:
                    return token
                if action >= 0:
                    state = table[action]
                    states.append(state)
                    values.append(token)
                    break
                name, length, build, absent = rules[~action]
                if length == 1 and not absent and kind != END:
                    # Most reductions, and they need no slices.
                    values[-1] = build(values[-1])
                    state = states[-1] = table[states[-2][name]]
                    continue
                kept = len(values) - length
                children = values[kept:]
                del values[kept:], states[kept + 1 :]
                for place in absent:
                    children.insert(place, None)
                values.append(build(*children))
                if name == "<start>":
                    self.declarations = values.pop()
                    return token
                state = table[states[-1][name]]
                states.append(state)
        return None


def _too_deep(tokens: Tokens) -> int | None:
    """The first bracket past the limit of nesting."""
    for changes in _DEPTH_CHANGES:
        if sum([tokens.kinds.count(mark) for mark, change in changes.items() if change > 0]) <= limits.NESTING:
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
        if depth + node.end - node.start > limits.CHAIN_LINKS or isinstance(node, ast.Declaration):
            waiting += [(child, depth + 1) for child in node.children()]


def _unreadable(source: Source, report: Report) -> ast.File:
    return ast.File(source, [ast.Broken(source, 0, len(source.text))], report.diagnostics, {})
