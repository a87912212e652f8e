"""Spells the conditions of the preprocessor, and its options."""

from __future__ import annotations

from shaderlang.glsl.ir.build import OPPOSITES
from shaderlang.glsl.preprocess.conditions import Condition, Formula
from shaderlang.glsl.preprocess.macros import Macro
from shaderlang.glsl.preprocess.numbers import read_number
from shaderlang.glsl.problems import Problem
from shaderlang.glsl.write.code import PRECEDENCE, PREFIX, Code
from shaderlang.glsl.write.context import Context
from shaderlang.glsl.write.lines import assertion
from shaderlang.glsl.write.names import global_name

_LOGICAL = ("!", "&&", "||", *OPPOSITES)


def condition_text(context: Context, condition: Condition) -> str:
    return _test(context, condition.formula, True).text


def cond_attribute(context: Context, condition: Condition) -> str:
    return "" if condition.is_always else f"cond({condition_text(context, condition)})"


def guarded(context: Context, condition: Condition, statement: str) -> str:
    return statement if condition.is_always else f"const if ({condition_text(context, condition)}) {statement}"


def failure_line(context: Context, problem: Problem, condition: Condition) -> str:
    """For the top level."""
    context.written.failures.append((condition, problem, None))
    return guarded(context, condition, assertion(problem))


def scalar_of(context: Context, macro: Macro) -> str:
    if macro.is_option or (macro.home == context.module.path and context.sets(macro.name)):
        scalar = context.project.options.uses[macro.name].scalar
        return "bool" if scalar is None else macro.literal[1] if macro.literal else scalar
    return macro.literal[1] if macro.literal else "bool"


def value_text(macro: Macro, scalar: str) -> str:
    """Of a macro that is a flag or one literal."""
    if scalar == "bool":
        return "true" if macro.truth else "false"

    number = [read_number(each)[2] if each.text != "-" else "-" for each in macro.body if each.text not in "()"]
    return "".join(number) or "1"


def option_declaration(context: Context, macro: Macro) -> tuple[list[str], str]:
    """Its attributes, and the rest."""
    use, scalar = context.project.options.uses[macro.name], scalar_of(context, macro)
    default = value_text(macro, scalar)
    values = list(use.values) if scalar != "bool" else []
    if values and not any(float(each) == float(macro.literal[0] if macro.literal else 0) for each in values):
        values.insert(0, default)
    if not values and scalar == "i32" and use.is_switch and macro.truth in (0, 1):
        values = ["0", "1"]
    context.written.options.add(macro.name)
    words = [f"values({', '.join(values)})"] if values else []
    return words, f"option {global_name(macro.name)}: {scalar} = {default};"


def _binary(operator: str, left: Code, right: Code) -> Code:
    level = PRECEDENCE[operator]
    # `a || b && c` is clearer with brackets.
    least = PRECEDENCE["&&"] + 1 if operator == "||" else level
    first = left.text if left.precedence == level else left.within(least)
    second = (
        right.text if right.precedence == level and operator in ("&&", "||") else right.within(max(least, level + 1))
    )
    return Code(f"{first} {operator} {second}", level)


def _test(context: Context, formula: Formula, holds: bool) -> Code:
    """Says that the formula is not 0, or else that it is."""
    if isinstance(formula, int):
        return Code("true" if bool(formula) == holds else "false")
    if isinstance(formula, Macro) and scalar_of(context, formula) == "bool":
        return Code(context.macro(formula)) if holds else Code(f"!{context.macro(formula)}", PREFIX)
    if isinstance(formula, Macro) or formula.operator not in _LOGICAL:
        return _binary("!=" if holds else "==", _number(context, formula), Code("0"))
    operator, operands = formula.operator, formula.operands
    if operator == "!":
        return _test(context, operands[0], not holds)
    if operator in OPPOSITES:
        return _binary(operator if holds else OPPOSITES[operator], *[_number(context, each) for each in operands])
    joiner = "&&" if (operator == "&&") == holds else "||"
    return _binary(joiner, *[_test(context, each, holds) for each in operands])


def _number(context: Context, formula: Formula) -> Code:
    if isinstance(formula, int):
        return Code(str(formula), PREFIX)
    if isinstance(formula, Macro) and scalar_of(context, formula) != "bool":
        return Code(context.macro(formula))
    if isinstance(formula, Macro) or formula.operator in _LOGICAL:
        return Code(f"i32({_test(context, formula, True).text})")
    operands = [_number(context, each) for each in formula.operands]
    if len(operands) == 1:
        return Code(formula.operator + operands[0].within(PREFIX + 1), PREFIX)
    return _binary(formula.operator, *operands)
