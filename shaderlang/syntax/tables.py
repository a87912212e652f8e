"""The LALR(1) tables of the grammar: made by Lark once, then loaded without it.

Importing Lark and building the tables takes several times as long as a whole compile. A wheel ships them; a
checkout makes them whenever the grammar has changed.
"""

from __future__ import annotations

import marshal
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from shaderlang import bundled

if TYPE_CHECKING:
    import lark

END = "$END"


class Tables(NamedTuple):
    #: The text that these were made from.
    grammar: str
    #: For each state, by token kind or rule name: the next state, or `~n` to reduce by rule `n`.
    states: list[dict[str, int]]
    #: Each rule's name, length, builder method (none if it passes its one child on), and places of absent options.
    rules: list[tuple[str, int, str, tuple[int, ...]]]
    start: int
    #: Keywords and punctuation. Such a token's kind is its text.
    literals: list[str]
    #: The regular expression of every other kind.
    patterns: dict[str, str]
    ignored: list[str]


def load() -> Tables:
    with open(bundled.GRAMMAR, encoding="utf-8") as stream:
        grammar = stream.read()
    with suppress(OSError, EOFError, ValueError, TypeError), open(bundled.PARSE_TABLES, "rb") as stored:
        tables = Tables(*marshal.loads(stored.read()))
        if tables.grammar == grammar:
            return tables

    from shaderlang.files import write_files

    tables = make(grammar)
    with suppress(OSError):
        write_files({bundled.PARSE_TABLES: marshal.dumps(tuple(tables))})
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
    return Tables(grammar, states, rules, table.start_states["start"], sorted(literals.values()), patterns, ignored)


def _absent(is_empty: tuple[bool, ...]) -> tuple[int, ...]:
    return tuple(place for place, empty in enumerate(is_empty) if empty)
