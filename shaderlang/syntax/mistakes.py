"""Puts a syntax error into the words of the source: what was expected, or which other language was spoken."""

from __future__ import annotations

import re

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.habits import FOREIGN_SYNTAX, foreign_type
from shaderlang.diagnostics.wording import joined, nearest
from shaderlang.records import record
from shaderlang.source import Source, Span
from shaderlang.syntax.builder import PRECEDENCE
from shaderlang.syntax.lexer import INVALID, KEYWORDS, UNCLOSED_COMMENT, Tokens
from shaderlang.syntax.tables import END

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MARKS_BY_LIKELIHOOD = [";", ",", ")", "]", "(", ":", "=", "->", "{", "}", "in", "from", "if"]


@record
class Mistake:
    source: Source
    tokens: Tokens
    #: The token that the parser refused.
    index: int
    expected: frozenset[str]
    wants_type: bool
    #: A mark that would mend the text if it stood before that token.
    missing: str | None
    open_brackets: list[int]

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
    if not _bad_token(mistake, report) and not _foreign_syntax(mistake, report):
        _unexpected(mistake, report)


def _bad_token(mistake: Mistake, report: Report) -> bool:
    text, span = mistake.text(), mistake.span()
    if text == UNCLOSED_COMMENT:
        report.error("unclosed-comment", "this comment is never closed", span, note="`/*` comments nest")
    elif text == '"':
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
        shown = f"`{text}`" if text.isascii() and text.isprintable() else f"U+{ord(text):04X}"
        why = None if text.isascii() else "outside comments and strings, SL is written in ASCII"
        report.error("invalid-character", f"unexpected character {shown}", span, note=why)
    elif mistake.kind(-1) == "NUMBER" and mistake.kind() in ("NAME", "NUMBER") and not mistake.gap():
        number = mistake.text(-1)
        help = "numbers look like `12`, `12u`, `0xFF`, `0b101`, `1.5`, `1.5f` or `1e-3`"
        if number.endswith(".") and re.fullmatch("[xyzwrgba]+", text):
            help = f"the dot belongs to the number; to swizzle it, write `{number}0.{text}`"
        report.error("invalid-number", f"`{number}{text}` is not a number", mistake.span(-1, 0), help=help)
    else:
        return False
    return True


def _foreign_syntax(mistake: Mistake, report: Report) -> bool:
    """Recognise a habit from C, GLSL, HLSL, WGSL or Rust."""

    def refuse(span: Span, message: str, help: str) -> bool:
        report.error("foreign-syntax", message, span, help=help)
        return True

    text = mistake.text
    for first in (0, -2):
        if text(first) == text(first + 1) in ("+", "-") and not mistake.gap(first + 1):
            beside = first + 2 if first == 0 else first - 1
            variable = text(beside) if mistake.kind(beside) == "NAME" and text(beside - 1) != "." else "x"
            message = f"SL has no `{text(first) * 2}`"
            return refuse(mistake.span(first, first + 1), message, f"write `{variable} {text(first)}= 1`")

    starts_item = text(-2) in ("", ";", "{", "}", "]")
    for offset, words, applies in (
        (0, text() + text(1), text() in ("#", ":")),
        (-1, text(-1) + text(), text() == ":"),
        (0, text(), mistake.kind() == INVALID),
        (-1, f"{text(-1)} {text()}", True),
        (-2, f"{text(-2)} {text(-1)}", text(-2) == "let"),
        (-1, text(-1), starts_item and mistake.kind(-1) == "NAME"),
    ):
        if applies and words in FOREIGN_SYNTAX:
            return refuse(mistake.span(offset), *FOREIGN_SYNTAX[words])
    line = mistake.source.line(mistake.source.position(mistake.span().start)[0])
    if re.match(r"\s*layout\s*\(", line):
        return refuse(mistake.span(), *FOREIGN_SYNTAX["layout"])
    if generic := re.search(r"\b(vec[234]|mat[234](?:x[234])?|array|atomic)<(\w+(?:, *\w+)?)>", line):
        return refuse(mistake.span(), "type arguments stand in square brackets", f"write `{generic[1]}[{generic[2]}]`")

    if mistake.kind(-1) == mistake.kind() == "NAME" and "\n" not in mistake.gap() and (kind := foreign_type(text(-1))):
        span = mistake.span(-1, 0)
        if text(1) == "(":
            result = "" if kind == "void" else f" -> {kind}"
            return refuse(span, "a function starts with `fn`", f"write `fn {text()}(...){result}`")
        keyword = (
            "const " if text(-2) == "const" else "let " if ";" in mistake.expected or "(" in mistake.expected else ""
        )
        return refuse(span, "a type stands after the name", f"write `{keyword}{text()}: {kind}`")
    if text(-3) == "(" and text(-1) == ")" and (kind := foreign_type(text(-2))):
        return refuse(mistake.span(-3, -1), "a conversion is written as a call", f"write `{kind}(...)`")
    return False


def _unexpected(mistake: Mistake, report: Report) -> None:
    text, expected = mistake.text(), mistake.expected
    found = "the end of the file" if mistake.kind() == END else f"`{text}`"
    opener = mistake.open_brackets[-1] - mistake.index if mistake.open_brackets else None
    closer = None if opener is None else _CLOSERS[mistake.text(opener)]

    if mistake.missing == "}" and opener is not None:
        related = [(mistake.span(), f"expected `}}` before {found}")]
        report.error("unclosed-bracket", "this `{` is never closed", mistake.span(opener), related=related)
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
    help = None
    if text in KEYWORDS and "NAME" in expected and mistake.text(1) in (":", "=", "(", ".", ",", ")", ";"):
        help = f"`{text}` is a reserved word, and cannot be a name"
    elif text == ";" and "," in expected and closer == "}":
        help = "fields are separated by `,`"
    elif text == ";" and mistake.text(-1) in ("}", ";"):
        help = "remove it"
    elif text == "=" and "==" in expected:
        help = "assignment is a statement; to compare, write `==`"
    elif mistake.text(-1) in ("if", "while", "switch"):
        help = f"write `{mistake.text(-1)} (...)`"
    elif mistake.text(-2) == "option":
        help = f"an option needs a type: `option {mistake.text(-1)}: bool = false;`"
    elif mistake.text(-2) == "let" and text == ";":
        help = "a variable needs a type or a value"
    elif text == "else":
        help = "this `else` follows no `if`"
    related = []
    if opener is not None and closer in expected and closer != "}":
        related = [(mistake.span(opener), "this is still open")]
    span = mistake.span()
    if mistake.kind() == END and mistake.index:
        span = Span(mistake.source, mistake.span(-1).end, mistake.span(-1).end)
    report.error("syntax", f"expected {wanted}, found {found}", span, f"expected {wanted}", related=related, help=help)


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
