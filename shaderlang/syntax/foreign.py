"""Recognises, at a syntax error, a habit from C, GLSL, HLSL, WGSL, Rust or Python."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shaderlang.diagnostics.habits import (
    ANGLE_BRACKETS,
    ARROW,
    FOREIGN_OPERATORS,
    FOREIGN_SYNTAX,
    RANGE,
    angled_arguments,
    foreign_declaration,
    foreign_semantic,
    foreign_type,
)
from shaderlang.source import Span
from shaderlang.syntax.lexer import INVALID

if TYPE_CHECKING:
    from shaderlang.syntax.mistakes import Mistake

#: Where it is, the message, and the help.
Habit = tuple[Span, str, str]

#: Only so much of a line is searched for angle brackets.
_LONGEST_LINE = 1000
_ITEM_STARTS = ("", ";", "{", "}", "]")


def recognise(mistake: Mistake) -> Habit | None:
    for habits in (_operators, _special_declarations, _words, _line, _declarations, _expressions):
        for habit in habits(mistake):
            return habit
    return None


def _operators(mistake: Mistake) -> Iterator[Habit]:
    text = mistake.text
    for first in (0, -2):
        if text(first) == text(first + 1) in ("+", "-") and not mistake.gap(first + 1):
            beside = first + 2 if first == 0 else first - 1
            variable = text(beside) if mistake.kind(beside) == "NAME" and text(beside - 1) != "." else "x"
            yield (
                mistake.span(first, first + 1),
                f"SL has no `{text(first) * 2}`",
                f"write `{variable} {text(first)}= 1`",
            )
    if text(-1).endswith(".") and text().startswith(".") and not mistake.gap():
        start = mistake.span().start
        yield Span(mistake.source, start - 1, start + 1), *RANGE
    if (pair := text(-1) + text()) in FOREIGN_OPERATORS and mistake.index and not mistake.gap():
        yield mistake.span(-1, 0), f"SL has no `{pair}`", FOREIGN_OPERATORS[pair]
    if text() == "->" and mistake.kind(-1) == mistake.kind(1) == "NAME" and not mistake.gap() + mistake.gap(1):
        yield mistake.span(), *ARROW
    if text() in FOREIGN_OPERATORS and "\n" not in mistake.gap():
        yield mistake.span(), f"SL has no `{text()}`", FOREIGN_OPERATORS[text()]


def _line_of(mistake: Mistake) -> tuple[str, int]:
    """The text of its line, and where that starts."""
    source = mistake.source
    number = source.position(mistake.span().start)[0]
    return source.line(number), source.line_starts[number - 1]


def _special_declarations(mistake: Mistake) -> Iterator[Habit]:
    line, start = _line_of(mistake)
    if found := foreign_declaration(line[:_LONGEST_LINE]):
        word, help = found
        yield Span(mistake.source, start + word.start(), start + word.end()), f"SL has no `{word[0]}`", help
    if mistake.text() == ":" and (advice := foreign_semantic(mistake.text(1))):
        yield mistake.span(0, 1), "SL has no semantics", advice


def _words(mistake: Mistake) -> Iterator[Habit]:
    text = mistake.text
    if text(-1) == "for" and text() == "(" and text(2) == "in":
        yield mistake.span(), "the head of a `for` has no parentheses", f"write `for {text(1)} in ... {{ ... }}`"
    if text() == "from" and text(-1) in _ITEM_STARTS and text(2) == "import":
        yield mistake.span(), "an import starts with `import`", f"write `import {text(3)} from {text(1)};`"
    for first, last, words, applies in (
        (0, 1, text() + text(1), text() in ("#", ":")),
        (-1, 0, text(-1) + text(), text() == ":"),
        (0, 0, text(), mistake.kind() == INVALID or "struct" in mistake.expected),
        (-1, -1, f"{text(-1)} {text()}", True),
        (-1, -1, f"{text(-2)} {text(-1)}", text(-2) == "let"),
        (-1, -1, text(-1), text(-2) in _ITEM_STARTS and mistake.kind(-1) == "NAME"),
    ):
        if applies and words in FOREIGN_SYNTAX:
            yield mistake.span(first, last), *FOREIGN_SYNTAX[words]


def _line(mistake: Mistake) -> Iterator[Habit]:
    """Those that the parser takes for something else, and stumbles over only later in their line."""
    source, (line, start) = mistake.source, _line_of(mistake)
    if found := re.match(r"\s*(layout)\s*\([^)]*\)\s*(?:flat +)?(in\b|out\b)?", line):
        span = Span(source, start + found.start(1), start + found.end(1))
        yield span, FOREIGN_SYNTAX["layout"][0], FOREIGN_SYNTAX[found[2] or "layout"][1]
    if mistake.text() == "<" and mistake.text(-2) in ("fn", "struct"):
        help = f"write `{mistake.text(-2)} {mistake.text(-1)}[{mistake.text(1)}]`"
        yield mistake.span(), "generic parameters stand in square brackets", help
    for opener in re.finditer("<", line[: mistake.span().end - start][:_LONGEST_LINE]):
        if angled := angled_arguments(line, opener.start()):
            yield Span(source, start + angled[0], start + angled[1]), ANGLE_BRACKETS, f"write `{angled[2]}`"


def _declarations(mistake: Mistake) -> Iterator[Habit]:
    """A type before a name."""
    text = mistake.text
    if not mistake.kind(-1) == mistake.kind() == "NAME" or "\n" in mistake.gap() or text(-2) in (":", "->"):
        return
    kind = foreign_type(text(-1))
    if not kind and text(-1)[0].isupper() and text(-2) in _ITEM_STARTS and text(1) in ("=", ";", "("):
        kind = text(-1)
    if kind and text(1) == "(":
        result = "" if kind == "void" else f" -> {kind}"
        yield mistake.span(-1, 0), "a function starts with `fn`", f"write `fn {text()}(...){result}`"
    elif kind:
        if text(1) == "[" and text(3) == "]":
            kind = f"array[{kind}, {text(2)}]"
        is_local = ";" in mistake.expected or "(" in mistake.expected
        keyword = f"{text(-2)} " if text(-2) in ("const", "shared", "let") else "let " if is_local else ""
        yield mistake.span(-1, 0), "a type stands after the name", f"write `{keyword}{text()}: {kind}`"


def _expressions(mistake: Mistake) -> Iterator[Habit]:
    text = mistake.text
    if text(-3) == "(" and text(-1) == ")" and (kind := foreign_type(text(-2))):
        yield mistake.span(-3, -1), "a conversion is written as a call", f"write `{kind}(...)`"
    if text() == "as" and (kind := foreign_type(text(1))):
        yield mistake.span(0, 1), "a conversion is written as a call", f"write `{kind}(...)`"
    if text() in ("{", "[") and text(-1) in ("=", "return"):
        help = "call the type: `array(1, 2)`, `vec2(1, 2)` or `Light(field: value)`"
        yield mistake.span(), f"no value starts with `{text()}`", help
    if text() == "{" and mistake.kind(-1) == "NAME" and text(-2) in ("=", "return") and text(2) == ":":
        yield mistake.span(), "a struct is built by a call", f"write `{text(-1)}(field: value)`"
