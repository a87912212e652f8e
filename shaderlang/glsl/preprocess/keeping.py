"""Which macros may stand as a constant or a function, as far as their tokens tell. The checker has the last word."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.glsl.preprocess.lexer import MACRO, NAME, Token
from shaderlang.glsl.problems import Problem
from shaderlang.glsl.syntax import ast
from shaderlang.glsl.syntax.parser import parse_expression

_OPENERS, _CLOSERS = frozenset("([,"), frozenset(")],")
#: Their calls look like expressions, and are not.
_NOT_FUNCTIONS = frozenset(["defined", "layout"])


def is_one_operand(body: Sequence[Token], parameters: Sequence[str] | None, at: Token) -> bool:
    """Whether the text means the same beside any operator, and so do the arguments in it."""
    kinds = ["", *[token.kind for token in body], ""]
    for token, before, after in zip(body, kinds, kinds[2:]):
        if token.text in (parameters or ()) and not (before in _OPENERS and after in _CLOSERS):
            return False
        if token.text in _NOT_FUNCTIONS:
            return False
    try:
        node = parse_expression(body, at)
    except Problem:
        return False
    # `NEGATIVE.x` is `-v.x`, which is `(-v).x`; but the other prefixes do not commute with a suffix.
    while isinstance(node, ast.Unary) and node.at.text in "-+~!":
        node = node.operand
    if isinstance(node, ast.Call):
        # `#define DECLARE f(x)` may be part of a declaration, but then follows its type and is expanded.
        return node.at.kind in (NAME, MACRO)
    if isinstance(node, ast.Name):
        return node.at.kind == MACRO or node.at.text in ("true", "false")
    return isinstance(node, (ast.Number, ast.Group))
