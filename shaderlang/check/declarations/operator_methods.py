"""The rules for a method with the attribute `operator`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from shaderlang.check.declarations import impls, members
from shaderlang.check.expressions import operators
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.attributes import OPERATOR
from shaderlang.ir.types import BOOL, VOID, Struct
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.functions import Header
    from shaderlang.check.expressions.checking import Checker

SYMBOLS: Final = ("+", "-", "*", "/", "%", "==")


def check_operator(checker: Checker, header: Header) -> None:
    if problem := _form_problem(header) or _meaning_problem(checker, header):
        checker.error("invalid-operator", problem, header.attributes.spans[OPERATOR])


def _form_problem(header: Header) -> str | None:
    symbol, parameters = header.attributes[OPERATOR], header.parameters
    if symbol not in SYMBOLS:
        derived = f"; `{symbol}` comes with `{symbol[:-1].replace('!', '==')}`" * _is_derived(symbol)
        return f"the operators that a type can have are {quoted(SYMBOLS)}{derived}"
    if not parameters or parameters[0].name.text != "self":
        return "an operator takes `self`, which is its left operand"
    if len(parameters) != 2 and not (symbol == "-" and len(parameters) == 1):
        return f"`{symbol}` takes `self` and one more parameter"
    if any(each.mode != "in" or each.default for each in parameters):
        return "the parameters of an operator have no mode and no default"
    if header.result is VOID or (symbol == "==" and header.result not in (BOOL, None)):
        return "`==` gives a `bool`" if symbol == "==" else "an operator gives a value"
    return None


def _is_derived(symbol: str) -> bool:
    return symbol == "!=" or (symbol[:-1] in SYMBOLS[:-1] and symbol[-1] == "=")


def _meaning_problem(checker: Checker, header: Header) -> str | None:
    item, symbol = header.item, header.attributes[OPERATOR]
    operands = [type for type in header.types if type]
    assert item.owner
    if len(operands) < len(header.types) or item.function.generics or not isinstance(item.owner.node, ast.Impl):
        return None
    left = operands[0]
    if symbol == "==" and left is operands[1] and isinstance(left, Struct):
        home = impls.home_of(left)
        is_at_home = home is not None and home.module is item.namespace.module
        return None if is_at_home else f"only the file of `{left}` can give it its own `==`"
    interface = impls.impl(checker.session, item.owner).interface
    required = impls.members_of(checker.session, interface).get(item.name.text, ()) if interface else ()
    if operators.is_predefined(symbol, operands) and not any(map(members.operator_of, required)):
        return f"`{symbol}` on {quoted(operands)} is SL's own, and cannot be redefined"
    return None
