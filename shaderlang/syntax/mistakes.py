"""Puts a syntax error into the words of the source, never those of the grammar."""

from __future__ import annotations

import re

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.habits import FOREIGN_SYNTAX
from shaderlang.diagnostics.wording import joined, nearest
from shaderlang.source import Source, Span
from shaderlang.syntax import characters, foreign
from shaderlang.syntax.builder import PRECEDENCE
from shaderlang.syntax.lexer import INVALID, KEYWORDS, UNCLOSED_COMMENT, Tokens
from shaderlang.syntax.tables import END

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MARKS_BY_LIKELIHOOD = [";", ",", ")", "]", "(", ":", "=", "->", "{", "}", "in", "from", "if"]


class Mistake:
    def __init__(
        self,
        source: Source,
        tokens: Tokens,
        index: int,
        expected: frozenset[str],
        wants_type: bool,
        missing: str | None,
        open_brackets: list[int],
        is_declaration: bool,
    ) -> None:
        self.source = source
        self.tokens = tokens
        #: The token that the parser refused.
        self.index = index
        self.expected = expected
        self.wants_type = wants_type
        #: A mark that would mend the text if it stood before that token.
        self.missing = missing
        self.open_brackets = open_brackets
        #: Whether the token starts a declaration that only stands at top level.
        self.is_declaration = is_declaration

    def text(self, offset: int = 0) -> str:
        index = self.index + offset
        return self.tokens.texts[index] if 0 <= index < len(self.tokens.texts) else ""

    def kind(self, offset: int = 0) -> str:
        index = self.index + offset
        return self.tokens.kinds[index] if 0 <= index < len(self.tokens.kinds) else ""

    def span(self, first: int = 0, last: int | None = None) -> Span:
        end = self.tokens.ends[self.index + (first if last is None else last)]
        return Span(self.source, self.tokens.starts[self.index + first], end)

    def gap(self, offset: int = 0) -> str:
        """The text before a token."""
        index = self.index + offset
        return self.source.text[self.tokens.ends[index - 1] : self.tokens.starts[index]] if index > 0 else "\n"


def describe(mistake: Mistake, report: Report) -> None:
    if _bad_token(mistake, report):
        return
    if habit := foreign.recognise(mistake):
        span, message, help = habit
        report.error("foreign-syntax", message, span, help=help)
    elif not _misplaced(mistake, report):
        _unexpected(mistake, report)


def _bad_token(mistake: Mistake, report: Report) -> bool:
    text, span = mistake.text(), mistake.span()
    if text == UNCLOSED_COMMENT:
        report.error("unclosed-comment", "this comment is never closed", span, note="`/*` comments nest")
    elif text.startswith('"') and mistake.kind() == INVALID:
        rest = mistake.source.text[span.start :].partition("\n")[0]
        valid = re.match(r'"(?:[^"\\]|\\[nrt"\\])*+', rest)
        end = valid.end() if valid else 1
        if end + 1 < len(rest):
            escape = Span(mistake.source, span.start + end, span.start + end + 2)
            note = r"the escapes are `\n`, `\r`, `\t`, `\"` and `\\`"
            report.error("invalid-string", f"unknown escape `{escape.spelling}`", escape, note=note)
        else:
            report.error("invalid-string", "this string is not closed on its line", span)
    elif mistake.kind() == INVALID and text not in FOREIGN_SYNTAX:
        help = "a string stands in double quotes" if text == "'" else None
        report.error("invalid-character", characters.unexpected(text), span, note=characters.note_for(text), help=help)
    elif mistake.kind(-1) == "NUMBER" and mistake.kind() in ("NAME", "NUMBER") and not mistake.gap():
        number = mistake.text(-1)
        if number.endswith(".") and text.startswith("."):
            return False  # A range, as other languages write it.
        help = "numbers look like `12`, `12u`, `0xFF`, `0b101`, `1.5`, `1.5f` or `1e-3`"
        if number.endswith(".") and re.fullmatch("[xyzwrgba]+", text):
            help = f"the dot belongs to the number; to swizzle it, write `{number}0.{text}`"
        elif wide := re.fullmatch(r"(\d+|0x[\da-f]+)(u?)ll?", number + text, re.IGNORECASE):
            help = f"a 64-bit integer has no suffix; write `{'u' if wide[2] else 'i'}64({wide[1]})`"
        elif number.isdigit() and text == "f":
            help = f"a float has a dot or an exponent: `{number}.0f`"
        report.error("invalid-number", f"`{number}{text}` is not a number", mistake.span(-1, 0), help=help)
    else:
        return False
    return True


def _misplaced(mistake: Mistake, report: Report) -> bool:
    """A declaration between braces that are all closed in the end."""
    if not mistake.is_declaration or mistake.missing or not mistake.open_brackets or mistake.kind() == END:
        return False
    if mistake.kind(-1) not in ("{", "}", ";", ",", "]"):
        return False
    text, in_body = mistake.text(), "while" in mistake.expected
    help = "a method stands in an `impl` after its struct" if text == "fn" and not in_body else "move it to top level"
    what = {"fn": "a function", "struct": "a struct"}.get(text, f"`{text}`")
    message = f"{what} cannot be declared {'inside a function' if in_body else 'here'}"
    report.error("syntax", message, mistake.span(), help=help)
    return True


def _unclosed(mistake: Mistake) -> int:
    """The `{` that has lost its partner. A `}` that stands left of its `{`'s line belongs to an outer one."""
    source, tokens = mistake.source, mistake.tokens
    opened: list[int] = []
    for index in range(mistake.open_brackets[-1], mistake.index):
        if tokens.kinds[index] == "{":
            opened.append(index)
        elif tokens.kinds[index] == "}" and opened:
            opener = opened.pop()
            if "\n" in mistake.gap(index - mistake.index):
                line = source.line(source.position(tokens.starts[opener])[0])
                if source.position(tokens.starts[index])[1] <= len(line) - len(line.lstrip()):
                    return opener
    return mistake.open_brackets[-1]


def _unexpected(mistake: Mistake, report: Report) -> None:
    text, expected = mistake.text(), mistake.expected
    found = "the end of the file" if mistake.kind() == END else f"`{text}`"
    opener = mistake.open_brackets[-1] - mistake.index if mistake.open_brackets else None
    closer = None if opener is None else _CLOSERS[mistake.text(opener)]

    if mistake.missing == "}" and opener is not None:
        related = [(mistake.span(), f"expected `}}` before {found if mistake.kind() == END else 'this declaration'}")]
        span = mistake.span(_unclosed(mistake) - mistake.index)
        report.error("unclosed-bracket", "this `{` is never closed", span, related=related)
        return
    if mistake.kind(-1) == "NAME" and "\n" not in mistake.gap() and mistake.text(-2) in ("", ";", "{", "}", "]", ")"):
        if keyword := nearest(mistake.text(-1), sorted(KEYWORDS)):
            report.error("syntax", f"unknown keyword `{mistake.text(-1)}`", mistake.span(-1), replacement=keyword)
            return
        if "NAME" not in expected and mistake.text(-2) != ")" and not mistake.open_brackets:
            report.error("syntax", f"expected a declaration, found `{mistake.text(-1)}`", mistake.span(-1))
            return
    if mistake.missing and mistake.index:
        end = mistake.span(-1).end
        related = [(mistake.span(opener), "to close this")] if opener is not None and closer == mistake.missing else []
        message = f"expected `{mistake.missing}` before {found}"
        label, gap = f"add `{mistake.missing}` here", Span(mistake.source, end, end)
        report.error("syntax", message, gap, label, related=related, replacement=mistake.missing)
        return

    wanted = _wanted(mistake)
    help = next((advice for applies, advice in _advice(mistake, closer) if applies), None)
    related = []
    if opener is not None and closer in expected and closer != "}":
        related = [(mistake.span(opener), "this is still open")]
    span = mistake.span()
    if mistake.kind() == END and mistake.index:
        span = Span(mistake.source, mistake.span(-1).end, mistake.span(-1).end)
    report.error("syntax", f"expected {wanted}, found {found}", span, f"expected {wanted}", related=related, help=help)


def _advice(mistake: Mistake, closer: str | None) -> list[tuple[bool, str]]:
    text, before, expected = mistake.text(), mistake.text(-1), mistake.expected
    is_used_as_name = "NAME" in expected and mistake.text(1) in (":", "=", "(", ".", ",", ")", ";")
    opening = mistake.source.line(mistake.source.position(mistake.span().start)[0]).lstrip().partition(" ")[0]
    return [
        (text in KEYWORDS and is_used_as_name, f"`{text}` is a reserved word, and cannot be a name"),
        (text == ":" and before in ("in", "out", "inout"), f"`{before}` is a reserved word, and cannot be a name"),
        (text == ";" and "," in expected and closer == "}", "fields are separated by `,`"),
        (text == ";" and before in ("}", ";"), "remove it"),
        (text == "=" and closer == ")", "assignment is a statement; to compare, write `==`"),
        (text == "=" and opening == "shared", "`shared` variables start undefined; assign to it in the entry point"),
        (before in ("if", "while", "switch"), f"write `{before} (...)`"),
        (before == "import" and mistake.kind() == "STRING", FOREIGN_SYNTAX["#include"][1]),
        (before == ":" and expected == {"{"}, "the body of a case stands in braces, and never falls through"),
        (mistake.text(-2) == "option", f"an option needs a type: `option {before}: bool = false;`"),
        (mistake.text(-2) == "let" and text == ";", "a variable needs a type or a value"),
        (text == ";" and "return" in expected, "an empty body is written `{ }`"),
        (text == ":" and mistake.text(-2) == "enum", "an enum is always a `u32`; leave the type out"),
        (text == ":" and mistake.text(-2) == "interface", "an interface cannot extend another; repeat its methods"),
        (text == ":" and mistake.text(-2) == "struct", f"to implement an interface, write `impl ... for {before}`"),
        (text == "[" and before == "impl", "an `impl` declares no parameters: write `impl Pair[T]`"),
        (
            text == ":" and opening == "impl" and closer == "]",
            "an `impl` takes its bounds from its struct: `struct Pair[T: Float]`",
        ),
        (text == "[" and mistake.text(-2) == "alias", "an alias has no generic parameters"),
        (text == "&" and mistake.text(1) in ("self", "mut"), "write `self`, or `inout self` to change it"),
        (text == ";" and opening == "fn" and "{" in expected, "a method of an `impl` cannot lack a body"),
        (text == "*" and "NAME" in expected and opening != "import", "follow a pointer with `p[0]` or `p.field`"),
        (text == "&" and "NAME" in expected, "nothing has its address taken; step a pointer with `p + i`"),
        (before == "shared" and mistake.text(1) == ":", "a `shared` variable is declared at top level"),
        (text == "else", "this `else` follows no `if`"),
    ]


def _wanted(mistake: Mistake) -> str:
    expected = mistake.expected
    if "struct" in expected:
        return "a declaration"
    if "return" in expected:
        return "a statement"
    if "NUMBER" in expected:
        return "a type" if mistake.wants_type else "an expression"
    phrases = ["a name"] if "NAME" in expected else []
    implied = {"("} if expected >= PRECEDENCE.keys() else {"in"} if "NAME" in expected else set()
    phrases += [f"`{mark}`" for mark in _MARKS_BY_LIKELIHOOD if mark in expected - implied]
    phrases += [
        f"`{word}`"
        for word in ("fn", "case", "default", "let", "for", "while")
        if word in expected and "NAME" not in expected
    ]
    return joined(phrases[:4] or ["something else"], "or")
