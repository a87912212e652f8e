"""The expressions of `#if`: their values, and the conditions that they are."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping

from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition, Formula, Logic, Operation
from shaderlang.glsl.preprocess.macros import Macro, Options
from shaderlang.glsl.preprocess.numbers import divide, remainder

_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
}
BINARY: dict[str, Callable[[int, int], int]] = {
    "*": operator.mul,
    "/": divide,
    "%": remainder,
    "+": operator.add,
    "-": operator.sub,
    "<<": lambda left, right: left << (right & 63),
    ">>": lambda left, right: left >> (right & 63),
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "&": operator.and_,
    "^": operator.xor,
    "|": operator.or_,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}
#: Each is tested as the negation of the other, so that `X < 2` and `X >= 2` are known to exclude each other.
_OPPOSITES = {"!=": "==", ">=": "<", "<=": ">"}


def value_of(formula: Formula, settings: Mapping[str, Macro]) -> int:
    """The value in the variant that no `-D` changes. `settings` are the options that the entry file sets."""
    if isinstance(formula, int):
        return formula
    if isinstance(formula, Macro):
        setting = settings.get(formula.name) if formula.is_option else None
        return (setting or formula).truth
    values = [value_of(each, settings) for each in formula.operands]
    value = _UNARY[formula.operator](*values) if len(values) == 1 else BINARY[formula.operator](*values)
    return as_int32(value)


def as_int32(value: int) -> int:
    """glslang's preprocessor has no other type."""
    return (value + 2**31) % 2**32 - 2**31


def macros_in(formula: Formula, but_within: str = "") -> Iterator[Macro]:
    waiting = [formula]
    while waiting:
        each = waiting.pop()
        if isinstance(each, Macro):
            yield each
        elif isinstance(each, Operation) and each.operator != but_within:
            waiting += reversed(each.operands)


def operation(operator: str, *operands: Formula) -> Formula:
    result = Operation(operator, operands)
    return value_of(result, {}) if all(isinstance(each, int) for each in operands) else result


def condition_of(formula: Formula, logic: Logic, options: Options) -> Condition:
    if isinstance(formula, int):
        return ALWAYS if formula else NEVER
    logic.has_constants |= any(not each.is_option for each in macros_in(formula))
    if isinstance(formula, Macro):
        return logic.test(_key(formula), formula)
    operator, operands = formula.operator, formula.operands
    if operator in ("!", "&&", "||"):
        parts = [condition_of(each, logic, options) for each in operands]
        return ~parts[0] if operator == "!" else parts[0] & parts[1] if operator == "&&" else parts[0] | parts[1]
    if operator in _OPPOSITES:
        return ~condition_of(Operation(_OPPOSITES[operator], operands), logic, options)
    if operator == "==" and isinstance(operands[0], Macro) and isinstance(operands[1], int):
        name = _key(operands[0])
        options.use(operands[0]).is_switch &= operands[1] in (0, 1)
        if operands[1] == 0:
            return ~logic.test(name, operands[0])
        equal = logic.test(name, operands[0]) & logic.test(_key(formula), formula, compared=name)
        return Condition(equal.diagram, formula, 1)
    for macro in macros_in(formula, but_within="!"):
        options.use(macro).is_switch = False
    return logic.test(_key(formula), formula)


def _key(formula: Formula) -> str:
    if isinstance(formula, Macro):
        return formula.name if formula.is_option else f"{formula.name}={formula.truth}"
    if isinstance(formula, int):
        return str(formula)
    return f"({formula.operator} {' '.join([_key(each) for each in formula.operands])})"
