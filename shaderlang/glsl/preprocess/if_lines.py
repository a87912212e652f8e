"""Reads the test of an `#if`, an `#ifdef` or an `#elif`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from shaderlang.glsl import limits
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition, Formula, Logic
from shaderlang.glsl.preprocess.environment import SETTLE_CONSTANTS, Environment, counting_zero, settling, tested
from shaderlang.glsl.preprocess.expansion import Expander
from shaderlang.glsl.preprocess.formulas import as_int32, condition_of, macros_in, operation, value_of
from shaderlang.glsl.preprocess.lexer import MACRO, NAME, NUMBER, Token
from shaderlang.glsl.preprocess.macros import Macro, Options
from shaderlang.glsl.preprocess.numbers import read_number
from shaderlang.glsl.preprocess.outline import Directive
from shaderlang.glsl.preprocess.predefined import is_settled
from shaderlang.glsl.preprocess.stream import ELSE, END_IF, Element, If
from shaderlang.glsl.problems import Budget, OverLimit, Retry, invalid
from shaderlang.glsl.syntax import ast
from shaderlang.glsl.syntax.parser import parse_expression

_DEFINED = "defined "


@attrs.frozen
class IfLines:
    environment: Environment
    logic: Logic
    options: Options
    budget: Budget

    def condition(self, directive: Directive, assumption: Condition) -> Condition:
        word, operands = directive.word, directive.operands
        if word.text in ("ifdef", "ifndef"):
            if not operands or operands[0].kind != NAME:
                raise invalid(f"`#{word.text}` needs the name of a macro", word)
            defined = self.defined(operands[0].text)
            return defined if word.text == "ifdef" else ~defined
        expander = Expander(self.environment, self.budget, is_in_condition=True)
        result = NEVER
        for where, tokens in _each_side(expander.expand(_hide_defined(operands), assumption), word):
            if where.meets(assumption):
                formula = self._formula(parse_expression(_hide_defined(tokens), word), 0)
                result |= where & condition_of(formula, self.logic, self.options)
        return result

    def defined(self, name: str) -> Condition:
        definitions = self.environment.definitions(name)
        if not definitions:
            option = self._new_option(name)
            return self._is_given(option) if option else NEVER
        result = NEVER
        for where, macro in definitions:
            if macro and macro.is_set_to_zero:
                raise Retry(settling(name))
            if macro and self._is_its_own_test(macro, where):
                result |= where & self._is_given(macro)
            elif macro:
                result |= where
        return result

    def _is_given(self, macro: Macro) -> Condition:
        """A number is defined where it is not 0, unless the file asks whether it is defined as 0."""
        given = condition_of(macro, self.logic, self.options)
        if macro.is_option:
            self.environment.unit.facts[_DEFINED + macro.name] = True
            if self.environment.fact(counting_zero(macro.name)):
                given |= condition_of(self.options.macro(f"{macro.name}_IS_DEFINED"), self.logic, self.options)
        return given

    def _applied(self, at: Token, *operands: Formula) -> Formula:
        if at.text in ("/", "%") and operands[1:] == (0,):
            raise invalid("this divides by 0", at)
        option = operands[0]
        is_about_zero = (at.text, *operands[1:]) in (("!",), ("==", 0), ("<=", 0), ("<", 1))
        if is_about_zero and isinstance(option, Macro) and self.environment.fact(_DEFINED + option.name):
            if not self.environment.fact(counting_zero(option.name)):
                raise Retry(counting_zero(option.name))
        if at.text == "%" and any(value_of(each, {}) < 0 for each in operands):
            # SL's remainder has the sign of the divisor.
            self.budget.spend(sum(1 for each in operands for _ in macros_in(each)), at)
            return operation("-", operands[0], operation("*", operation("/", *operands), operands[1]))
        return operation(at.text, *operands)

    def _is_its_own_test(self, macro: Macro, where: Condition) -> bool:
        if macro.is_option:
            return not macro.has_default
        is_constant = macro.is_flag and macro.is_kept and where.is_always
        return is_constant and not self.environment.fact(SETTLE_CONSTANTS)

    def _new_option(self, name: str) -> Macro | None:
        if is_settled(name):
            return None
        self.environment.unit.facts[tested(name)] = True
        return self.options.macro(name)

    def _formula(self, node: ast.Expression, depth: int) -> Formula:
        if depth > limits.CHAIN:
            raise OverLimit("this condition has more operators than", limits.CHAIN, node.at)
        if isinstance(node, ast.Group):
            return self._formula(node.inner, depth + 1)
        if isinstance(node, ast.Unary) and node.at.text not in ("++", "--"):
            return self._applied(node.at, self._formula(node.operand, depth + 1))
        if isinstance(node, ast.Binary) and node.at.text not in ("^^", ","):
            return self._applied(node.at, self._formula(node.left, depth + 1), self._formula(node.right, depth + 1))
        token = node.at
        if token.kind == NUMBER and isinstance(value := read_number(token)[0], int):
            return as_int32(value)
        if isinstance(node, ast.Name) and token.text.startswith(_DEFINED):
            # As a number, `defined` is 0 or 1 whatever the macro's value.
            return operation("!", operation("!", self.defined(token.text.removeprefix(_DEFINED)).formula))
        if isinstance(node, ast.Name) and token.kind == MACRO:
            macro = token.definitions[0][1]
        elif isinstance(node, ast.Name):
            macro = None if self.environment.definitions(token.text) else self._new_option(token.text)
        else:
            raise invalid(f"`{token.text}` cannot stand in the condition of an `#if`", token)
        if macro and macro.literal and macro.literal[1] != "i32":
            raise Retry(settling(macro.name))
        if macro:
            self.options.use(macro)
        return macro or 0


def _hide_defined(tokens: Sequence[Token]) -> list[Token]:
    """Make each `defined(X)` one name, so that its `X` is not expanded."""
    result: list[Token] = []
    waiting = list(reversed(tokens))
    while waiting:
        token = waiting.pop()
        if token.text == "defined":
            kinds = [NAME if each.kind == MACRO else each.kind for each in waiting[-3:]]
            if kinds == [")", NAME, "("]:
                waiting[-3:] = [waiting[-2]]
            elif kinds[-1:] != [NAME]:
                raise invalid("`defined` needs the name of a macro", token)
            token = token.but(text=_DEFINED + waiting.pop().text, is_painted=True)
        result.append(token)
    return result


def _each_side(elements: list[Element], at: Token) -> Iterator[tuple[Condition, list[Token]]]:
    """The texts that a line has, where its macros depend on conditionals."""
    sides: list[tuple[Condition, list[Token]]] = [(ALWAYS, [])]
    present = [ALWAYS]
    for element in elements:
        if isinstance(element, If):
            split = [(where & test, text) for where, text in sides for test in (element.condition, ~element.condition)]
            sides = [(where, list(text)) for where, text in split if not where.is_never]
            present.append(present[-1] & element.condition)
            if len(sides) > limits.SIDES:
                raise OverLimit("the macros of this condition combine in more ways than", limits.SIDES, at)
        elif element is ELSE:
            present[-1] = present[-2] & ~present[-1]
        elif element is END_IF:
            present.pop()
        elif isinstance(element, Token):
            for where, text in sides:
                if where.implies(present[-1]):
                    text.append(element)
    return iter(sides)
