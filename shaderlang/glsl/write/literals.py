"""Spells literals, and tells which values SL takes for one.

A value is *placed* if its place gives a literal exactly the value's type. Elsewhere a literal must show its type:
`x * 2`, but `let x = 2.0;`.
"""

from __future__ import annotations

import math

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.constants import exact_integer_of, integer_of
from shaderlang.glsl.ir.symbols import Storage
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import BOOL, FLOAT, INT, UINT, Numeric
from shaderlang.glsl.write.code import Code

#: The least number that rounds to infinity, which SL refuses as a literal.
_OVERFLOWS = {"f16": 65520.0, "f32": 3.4028235677973366e38, "f64": math.inf}


def literal_code(literal: tree.Literal, is_placed: bool) -> Code:
    type, text = literal.type, literal.text
    if not isinstance(type, Numeric) or type is BOOL:
        return Code(text)
    if type.is_float and abs(literal.value) >= _OVERFLOWS[type.scalar]:
        return Code(f"{type}.Infinity")
    if literal.value < 0:
        return Code(f"{type}({text}u)" if type is INT else f"{type}(u{type.bits}({text}))")
    if is_placed or type is INT:
        return Code(text, is_untyped=True)
    if type is FLOAT:
        return Code(text if "." in text or "e" in text else f"{text}.0", is_untyped=True)
    return Code(f"{text}u" if type is UINT else f"{type}({text})")


def is_literal(value: Value) -> bool:
    """With any signs before it."""
    while isinstance(value, tree.Operator) and len(value.operands) == 1:
        value = value.operands[0]
    return isinstance(value, tree.Literal) and isinstance(value.type, Numeric)


def may_adapt(value: Value) -> bool:
    """Whether its spelling depends on its being placed."""
    if isinstance(value, tree.Convert):
        return value.operands[0].type is INT and integer_of(value.operands[0]) is not None
    return is_literal(value)


def is_flexible(value: Value) -> bool:
    """Whether it is made of constants that SL reads as their literals where another type is wanted."""
    if isinstance(value, tree.Operator):
        named = [each for each in value.operands if not _is_bare(each)]
        is_exact = value.operator in ("+", "-", "*") and integer_of(value) == exact_integer_of(value)
        return is_exact and bool(named) and all(map(is_flexible, named))
    if not isinstance(value, tree.Reference) or value.is_ambiguous or value.variable.storage is not Storage.CONSTANT:
        return False
    variable = value.variable
    is_set = variable.module is not None and variable.name in variable.module.settings
    return variable.value is not None and _is_bare(variable.value) and not is_set


def _is_bare(value: Value) -> bool:
    """Whether a constant that is declared with it stands for a literal in SL."""
    if isinstance(value, tree.Operator) and value.operator == "-" and len(value.operands) == 1:
        value = value.operands[0]
    return isinstance(value, tree.Literal) and value.type in (INT, FLOAT) and 0 <= value.value < 2**31
