"""The LALR(1) tables of the grammar: made by Lark once, then loaded without it.

Importing Lark and building the tables takes several times as long as a whole compile. A wheel ships them; a
checkout makes them whenever the grammar has changed.
"""

from __future__ import annotations

import marshal
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from shaderlang import bundled

if TYPE_CHECKING:
    import lark

END = "$END"

#: By token kind or rule name: the next state, or `~n` to reduce by rule `n`.
State = dict[str, int]
#: Its name, length and builder method, and the places of its absent options.
Rule = tuple[str, int, str, tuple[int, ...]]


class Tables:
    def __init__(
        self,
        grammar: str,
        states: list[State],
        rules: list[Rule],
        start: int,
        literals: list[str],
        patterns: dict[str, str],
        ignored: list[str],
    ) -> None:
        #: The text that these were made from.
        self.grammar = grammar
        self.states = states
        self.rules = rules
        self.start = start
        #: Keywords and punctuation. Such a token's kind is its text.
        self.literals = literals
        #: The regular expression of every other kind.
        self.patterns = patterns
        self.ignored = ignored

    def to_bytes(self) -> bytes:
        return marshal.dumps(
            (self.grammar, self.states, self.rules, self.start, self.literals, self.patterns, self.ignored)
        )


def load(grammar_path: str = bundled.GRAMMAR, tables_path: str = bundled.PARSE_TABLES) -> Tables:
    with open(grammar_path, encoding="utf-8") as stream:
        grammar = stream.read()
    with suppress(OSError, EOFError, ValueError, TypeError), open(tables_path, "rb") as stored:
        tables = Tables(*marshal.loads(stored.read()))
        if tables.grammar == grammar:
            return tables

    from shaderlang.files import write_files

    tables = make(grammar)
    with suppress(OSError):
        write_files({tables_path: tables.to_bytes()})
    return tables


def lark_parser(grammar: str) -> lark.Lark:
    import lark

    return lark.Lark(grammar, parser="lalr", lexer="basic", keep_all_tokens=True, maybe_placeholders=True)


def make(grammar: str) -> Tables:
    from lark.parsers.lalr_analysis import Shift

    parser = lark_parser(grammar)
    table: Any = parser.parser.parser._parse_table  # Lark has no public way to its tables.
    literals = {str(each.name): each.pattern.value for each in parser.terminals if each.pattern.type == "str"}
    patterns = {str(each.name): each.pattern.value for each in parser.terminals if each.pattern.type == "re"}
    ignored = [patterns.pop(name) for name in parser.ignore_tokens]
    numbers = {rule: number for number, rule in enumerate(parser.rules)}

    # A short name for each rule, which no token kind can equal. One object a name keeps the file small.
    names = {str(rule.origin.name): f"<{rule.origin.name}>" for rule in parser.rules} | literals
    states = [
        {
            names.setdefault(str(symbol), str(symbol)): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [
        (names[rule.origin.name], len(rule.expansion), str(rule.alias or ""), _absent(rule.options.empty_indices))
        for rule in parser.rules
    ]
    states, start = _without_unit_rules(states, rules, table.start_states["start"])
    return Tables(grammar, states, rules, start, sorted(literals.values()), patterns, ignored)


def _without_unit_rules(states: list[State], rules: list[Rule], start: int) -> tuple[list[State], int]:
    """The same parser, less the reductions that only rename their one child, which are over half of all its steps.

    Where a state would rename and so land in another, a new state does at once what that other would do.
    """

    def landing(below: int, state: int, kind: str) -> int | None:
        while (action := states[state].get(kind)) is not None and action < 0 and not rules[~action][2]:
            state = states[below][rules[~action][0]]
        return None if action is None else state

    # A new state is known by the old one that acts for each kind of token.
    numbers: dict[tuple[tuple[str, int], ...], int] = {}
    keys: list[tuple[tuple[str, int], ...]] = []

    @cache
    def merged(below: int, state: int) -> int:
        kinds = sorted(kind for kind in states[state] if kind not in names)
        key = tuple((kind, actor) for kind in kinds if (actor := landing(below, state, kind)) is not None)
        if key not in numbers:
            numbers[key] = len(keys)
            keys.append(key)
        return numbers[key]

    names = {name for name, _, _, _ in rules}
    first = merged(start, start)
    result: list[State] = []
    for key in keys:
        row: State = {}
        gotos = [
            (name, actor) for actor in sorted({actor for _, actor in key}) for name in states[actor] if name in names
        ]
        for symbol, actor in [*key, *sorted(gotos)]:
            action = states[actor][symbol]
            action = action if action < 0 else merged(actor, action)
            assert row.setdefault(symbol, action) == action, f"the grammar needs its renamings, for {symbol}"
            row[symbol] = action
        result.append(row)
    return result, first


def _absent(is_empty: tuple[bool, ...]) -> tuple[int, ...]:
    return tuple(place for place, empty in enumerate(is_empty) if empty)
