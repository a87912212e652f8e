"""The values and types of GLSL's number literals."""

from __future__ import annotations

import re

from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import invalid

_INTEGER = re.compile(r"(0x[0-9a-f]{1,32}|0[0-7]{0,32}|[1-9]\d{0,32})(u|l|ul|s|us|)")
_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(f|lf|hf|)")
_INTEGER_SUFFIXES = {"": "i32", "u": "u32", "l": "i64", "ul": "u64", "s": "i16", "us": "u16"}
_FLOAT_SUFFIXES = {"": "f32", "f": "f32", "lf": "f64", "hf": "f16"}


def read_number(token: Token) -> tuple[int | float, str, str]:
    """The value, the name of its type in SL, and its digits as SL reads them."""
    text = token.text.lower()
    if match := _INTEGER.fullmatch(text):
        digits, scalar = match[1], _INTEGER_SUFFIXES[match[2]]
        value = int(digits, 16 if digits.startswith("0x") else 8 if digits.startswith("0") else 10)
        if value >> int(scalar[1:]):
            raise invalid("this number is too large for its type", token)
        return value, scalar, token.text[: len(digits)] if digits.startswith("0x") else str(value)
    if match := _FLOAT.fullmatch(text):
        return float(match[1]), _FLOAT_SUFFIXES[match[2]], re.sub(r"\.(?!\d)", ".0", re.sub(r"^\.", "0.", match[1]))
    raise invalid(f"`{token.text}` is not a number", token)


def divide(left: int, right: int) -> int:
    """As C divides. Nothing can be relied on for a divisor of 0."""
    return 0 if right == 0 else abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def remainder(left: int, right: int) -> int:
    return left - divide(left, right) * right
