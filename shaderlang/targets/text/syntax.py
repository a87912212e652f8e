"""Expressions as text, with no more parentheses than they need."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from shaderlang.ir.evaluate.arithmetic import narrow
from shaderlang.ir.operations import OPERATIONS
from shaderlang.ir.types import Scalar

PRIMARY, UNARY, TERNARY = 13, 12, 1
#: C's.
PRECEDENCE = {
    operator: level
    for level, operators in enumerate(["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"], 2)
    for operator in operators.split()
}
_INFIXES = {operator: f"{{0}} {operator} {{1}}" for operator in PRECEDENCE}

#: How every text target spells these operations, by their names.
BINARY_OPERATORS = {
    **{name: name for name in PRECEDENCE if name in OPERATIONS},
    **dict.fromkeys(["product", "matrix*scalar", "scalar*matrix"], "*"),
    "matrix/scalar": "/",
}
PREFIX_OPERATORS = {"negate": "-", "~": "~", "not": "!"}


class ScalarSpelling(NamedTuple):
    name: str
    #: Ends a literal of the type.
    suffix: str = ""
    #: Marks the name of a vector or matrix of the type, where that does not hold the scalar's own name.
    mark: str = ""


def same_names(names: str) -> dict[str, str]:
    """Rows for a table of spellings, for what a target calls as SL does."""
    return {name: name for name in names.split()}


class Code:
    """A piece of a line. One that is made directly is never broken; `compose` and `listed` make those that may be.

    In a template, `{0:p}` can take a `.` or a `[` after it, and `{0:u}` a prefix operator before it.
    """

    __slots__ = ("level", "operator", "text")

    def __init__(self, text: str, level: int = PRIMARY, operator: str = "") -> None:
        #: All on one line.
        self.text = text
        self.level = level
        #: The outermost one, if it is binary.
        self.operator = operator

    def at(self, level: int) -> Code:
        return self if self.level >= level else compose("({0})", self)

    def in_field(self, spec: str) -> Code:
        """As a field of a template with that format spec has it."""
        # `1.0.x` would read as one number.
        if spec == "p" and self.text[0].isdigit() and self.level == PRIMARY:
            return compose("({0})", self)
        return self.at({"p": PRIMARY, "u": UNARY}[spec]) if spec else self

    def __str__(self) -> str:
        """What mypyc's f-strings ask for, in place of `__format__`."""
        return self.text

    def __format__(self, spec: str) -> str:
        return self.in_field(spec).text if spec else self.text


#: A string or a number is a word, and is never broken.
Piece: TypeAlias = Code | str | int


class Composed(Code):
    __slots__ = ("pieces", "template")
    template: str
    pieces: Sequence[Piece]


class Listed(Code):
    __slots__ = ("items",)
    items: Sequence[Piece]


def compose(template: str, *pieces: Piece, level: int = PRIMARY, operator: str = "") -> Code:
    """A template with its fields filled. It may break after its own commas and before some operators: see `lines`."""
    code = Composed(template.format(*pieces), level, operator)
    code.template, code.pieces = template, pieces
    return code


def listed(items: Sequence[Piece]) -> Code:
    """Items with commas between them, after each of which the line may break."""
    code = Listed(", ".join([item.text if isinstance(item, Code) else str(item) for item in items]))
    code.items = items
    return code


def spaced(*words: Piece) -> Code:
    """Those of the words that are not empty, with spaces between them."""
    kept = [word for word in words if word != ""]
    return compose(" ".join([f"{{{index}}}" for index in range(len(kept))]), *kept)


def prefixed(operator: str, operand: Code) -> Code:
    is_doubled = operator == "-" and operand.text.startswith("-")
    return compose("{0}({1})" if is_doubled else "{0}{1:u}", operator, operand, level=UNARY)


def infixed(operator: str, left: Code, right: Code) -> Code:
    """A binary operator between operands that have all the parentheses that they need."""
    return compose(_INFIXES[operator], left, right, level=PRECEDENCE[operator], operator=operator)


def float_text(scalar: Scalar, number: float) -> str:
    """The fewest digits that read back as this finite number."""
    return ("-" if math.copysign(1, number) < 0 else "") + _digits(scalar, abs(number))


@lru_cache(maxsize=1024)
def _digits(scalar: Scalar, number: float) -> str:
    for digits in range(1, 18):
        shortest = float(f"{number:.{digits}g}")
        # WGSL refuses a literal past the largest number, even one that rounds to it.
        if narrow(scalar, shortest) == number and shortest <= _LARGEST[scalar.bits]:
            break
    mantissa, _, exponent = repr(shortest).partition("e")
    return mantissa + ("" if "." in mantissa else ".0") + (f"e{int(exponent)}" if exponent else "")


_LARGEST = {16: 65504.0, 32: 3.4028234663852886e38, 64: 1.7976931348623157e308}
