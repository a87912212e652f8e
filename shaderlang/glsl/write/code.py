"""The text of an expression, with what its neighbours must know of it."""

from __future__ import annotations

from typing import NamedTuple

_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS, 1) for operator in operators.split()}
CHOICE, PREFIX, POSTFIX = 0, len(_LEVELS) + 1, len(_LEVELS) + 2


class Code(NamedTuple):
    text: str
    precedence: int = POSTFIX
    #: Whether SL takes it for a literal, which has no type until it meets one.
    is_untyped: bool = False
    #: Whether its author put it in brackets, which stay where it is an operand.
    is_grouped: bool = False

    def within(self, least: int) -> str:
        return f"({self.text})" if self.precedence < least or self.is_grouped else self.text
