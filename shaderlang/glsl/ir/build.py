"""Makes typed values, as simply as they can be said."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence

from attrs import evolve

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.constants import component_index, is_constant
from shaderlang.glsl.ir.symbols import Storage, Variable
from shaderlang.glsl.ir.tree import Literal, Value
from shaderlang.glsl.ir.types import BOOL, INT, Numeric, Type, is_resource, numeric, wrapped
from shaderlang.glsl.preprocess.lexer import Token

OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
#: The most nodes of a value that is written twice and not given a name.
_CHEAP = 6
#: The same for a constant, which may stand where there are no statements to give it one.
_CHEAP_CONSTANT = 40


def number(value: int, type: Numeric = INT) -> Value:
    if value < 0:
        return tree.Operator(type, [number(-value, type)], "-")
    return Literal(type, (), value, str(value))


def boolean(value: bool) -> Value:
    return Literal(BOOL, (), value, "true" if value else "false")


def shape_of(value: Value) -> Numeric:
    assert isinstance(value.type, Numeric)
    return value.type


def convert(value: Value, scalar: str, is_exact: bool = False) -> Value:
    """The same shape with another scalar."""
    source = shape_of(value)
    if source.scalar == scalar:
        return value
    type = source.of(scalar)
    if (literal := _converted_literal(value, type)) is not None:
        return literal
    if isinstance(value, tree.Convert) and value.is_exact:
        return convert(value.operands[0], scalar)
    if isinstance(value, tree.Swizzle) and isinstance(whole := value.operands[0], tree.Convert) and whole.is_exact:
        return convert(swizzle(whole.operands[0], value.letters), scalar)
    if isinstance(value, tree.Choice):
        arms = [_converted_literal(arm, type) for arm in value.operands[1:]]
        if arms[0] is not None and arms[1] is not None:
            return evolve(value, type=type, operands=[value.operands[0], arms[0], arms[1]])
    if isinstance(value, tree.Operator) and value.operator == "<<" and (source.scalar, scalar) == ("i32", "u32"):
        if isinstance(value.operands[0], Literal):
            return evolve(value, type=type, operands=[convert(value.operands[0], scalar), value.operands[1]])
    if isinstance(value, tree.Operator) and value.operator == "~" and (source.scalar, scalar) == ("i32", "u32"):
        return evolve(value, type=type, operands=[convert(value.operands[0], scalar)])
    return tree.Convert(type, [value], is_exact)


def _converted_literal(value: Value, type: Numeric) -> Value | None:
    if isinstance(value, tree.Operator) and value.operator == "-" and len(value.operands) == 1:
        inner = value.operands[0]
        if isinstance(inner, Literal) and shape_of(inner).scalar[0] != "u" and inner.value > 0:
            if type.is_float:
                return tree.Operator(type, [convert(inner, type.scalar)], "-")
            return _converted_literal(evolve(inner, value=-inner.value, text=""), type)
    if not isinstance(value, Literal) or not math.isfinite(value.value):
        return None
    source = shape_of(value)
    if type is BOOL:
        return boolean(bool(value.value))
    if type.is_float and source.is_float:
        return evolve(value, type=type)
    result = int(value.value) if type.is_float else wrapped(int(value.value), type)
    if (
        result == value.value
        and result >= 0
        and source.is_integer
        and value.text
        and not (type.is_float and "x" in value.text)
    ):
        return evolve(value, type=type)
    if result >= 2**31 and type.is_integer:
        return Literal(
            type,
            (),
            result,
            value.text if result == wrapped(_written(value), type) and "x" in value.text else f"0x{result:X}",
        )
    return number(result, type)


def _written(literal: Literal) -> int:
    return int(literal.text, 0) if "x" in literal.text else int(literal.value)


def swizzle(value: Value, letters: str) -> Value:
    source = shape_of(value)
    if [component_index(letter) for letter in letters] == list(range(source.size)):
        return value
    if isinstance(value, tree.Swizzle):
        return swizzle(value.operands[0], "".join([value.letters[component_index(letter)] for letter in letters]))
    return tree.Swizzle(numeric(source.scalar, len(letters)), [value], letters)


def components(value: Value, first: int, count: int) -> Value:
    """Part of a vector. Of a constructor without effects, that is some of its arguments."""
    source = shape_of(value)
    if (parts := _arguments_between(value, first, first + count)) is not None:
        return parts[0] if len(parts) == 1 else tree.Construct(numeric(source.scalar, count), parts)
    return swizzle(value, "xyzw"[first : first + count])


def _arguments_between(value: Value, first: int, end: int) -> list[Value] | None:
    if not isinstance(value, tree.Construct) or not is_repeatable(value):
        return None
    starts = [0]
    for operand in value.operands:
        starts.append(starts[-1] + shape_of(operand).components)
    if first not in starts or end not in starts or starts[-1] != shape_of(value).size:
        return None
    return list(value.operands[starts.index(first) : starts.index(end)])


def is_repeatable(value: Value) -> bool:
    """Whether evaluating it twice, or not at all, changes nothing."""
    for part in tree.parts_of(value):
        if isinstance(part, (tree.Assign, tree.Atomic, tree.Bind)):
            return False
        if isinstance(part, tree.Call) and not part.function.macro:
            return False
        if isinstance(part, tree.Intrinsic) and (part.nature is tree.Nature.EFFECT or part.writes):
            return False
    return True


def temporary(at: Token, name: str, type: Type) -> Variable:
    return Variable(at, name, None, type, Storage.LOCAL, is_made_up=True)


def sharing(value: Value, name: str, at: Token, use: Callable[[Value], Value], split: int | None = None) -> Value:
    """`use` may name the value several times. With `split`, it only takes the components before and after that."""
    is_split = split is not None and _arguments_between(value, 0, split) is not None
    parts = tree.parts_of(value)
    is_cheap = len(parts) <= _CHEAP and not any(isinstance(each, (tree.Intrinsic, tree.Call)) for each in parts)
    if is_split or (len(parts) <= _CHEAP_CONSTANT and is_constant(value)) or (is_cheap and is_repeatable(value)):
        return use(value)
    return _named(value, name, at, use)


def _named(value: Value, name: str, at: Token, use: Callable[[Value], Value]) -> Value:
    variable = temporary(at, name, value.type)
    result = use(tree.reference(variable))
    return tree.Bind(result.type, [value, result], variable)


def sharing_all(values: Sequence[Value], name: str, at: Token, use: Callable[[list[Value]], Value]) -> Value:
    if not values:
        return use([])
    # A later effect may change what even a cheap value reads.
    share = sharing if is_constant(values[0]) or all(map(is_repeatable, values[1:])) else _named
    return share(values[0], name, at, lambda first: sharing_all(values[1:], name, at, lambda rest: use([first, *rest])))


def in_order(call: tree.Intrinsic, at: Token) -> Value:
    """Where a template names its operands in another order, those with effects are evaluated beforehand."""
    places = [int(each) for each in re.findall(r"\{(\d+)\}", call.template)]
    if places == sorted(places) or all(map(is_repeatable, call.operands)):
        return call
    read = [each for index, each in enumerate(call.operands) if index not in call.writes and not is_resource(each.type)]

    def with_names(names: list[Value]) -> Value:
        named = dict(zip(read, names))
        return evolve(call, operands=[named.get(each, each) for each in call.operands])

    return sharing_all(read, "operand", at, with_names)


def negation(value: Value) -> Value:
    if isinstance(value, tree.Operator):
        operand = value.operands[0].type
        if value.operator == "!":
            return evolve(value.operands[0], is_grouped=False)
        # A NaN fails a comparison and its opposite.
        is_ordered = isinstance(operand, Numeric) and operand.is_integer
        if value.operator in ("==", "!=") or (value.operator in OPPOSITES and is_ordered):
            return evolve(value, operator=OPPOSITES[value.operator])
    return tree.Operator(BOOL, [value], "!")
