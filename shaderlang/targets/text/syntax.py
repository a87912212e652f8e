"""Expressions as text, with no more parentheses than they need."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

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
WIDTH = 120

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
    """In a format string, `{code:p}` can take a `.` or a `[` after it, and `{code:u}` a prefix operator before it."""

    __slots__ = ("level", "operator", "text")

    def __init__(self, text: str, level: int = PRIMARY, operator: str = "") -> None:
        self.text = text
        self.level = level
        #: The outermost one, if it is binary.
        self.operator = operator

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"

    def __format__(self, spec: str) -> str:
        # `1.0.x` would read as one number.
        if spec == "p" and self.text[0].isdigit() and self.level == PRIMARY:
            return f"({self.text})"
        return self.at({"p": PRIMARY, "u": UNARY}[spec]) if spec else self.text


def prefixed(operator: str, operand: Code) -> Code:
    is_doubled = operator == "-" and operand.text.startswith("-")
    return Code(f"{operator}({operand})" if is_doubled else f"{operator}{operand:u}", UNARY)


def listed(items: Iterable[Code | str | int]) -> str:
    return ", ".join([format(item) for item in items])


def float_text(scalar: Scalar, number: float) -> str:
    """The fewest digits that read back as this finite number."""
    for digits in range(1, 18):
        shortest = float(f"{number:.{digits}g}")
        # WGSL refuses a literal past the largest number, even one that rounds to it.
        if narrow(scalar, shortest) == number and abs(shortest) <= _LARGEST[scalar.bits]:
            break
    mantissa, _, exponent = repr(shortest).partition("e")
    return mantissa + ("" if "." in mantissa else ".0") + (f"e{int(exponent)}" if exponent else "")


_LARGEST = {16: 65504.0, 32: 3.4028234663852886e38, 64: 1.7976931348623157e308}


def wrapped(line: str) -> list[str]:
    """A line that is too long, broken at its outermost commas or operators."""
    if len(line) <= WIDTH:
        return [line]
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    breaks: list[tuple[int, int]] = []
    depth = 0
    for index, character in enumerate(line):
        depth += (character in "([{") - (character in ")]}")
        if character == " " and index > len(indent):
            if line[index - 1] == ",":
                breaks.append((2 * depth - 1, index))
            elif line[index + 1 : index + 4].partition(" ")[0] in ("+", "-", "*", "&&", "||", "?", "|"):
                breaks.append((2 * depth, index))
    lines: list[str] = []
    start = 0
    while len(line) - start + len(indent) * bool(lines) > WIDTH and breaks:
        room = start + WIDTH - len(indent) * bool(lines)
        reachable = [each for each in breaks[:WIDTH] if start + WIDTH // 3 < each[1] <= room] or breaks[:1]
        end = min(reachable, key=lambda each: (each[0], -each[1]))
        lines.append(indent * bool(lines) + line[start : end[1]])
        start, breaks = end[1] + 1, breaks[breaks.index(end) + 1 :]
    return [*lines, indent * bool(lines) + line[start:]]
