"""Decides for each use of a kept macro whether its constant or its function means the same, and else expands it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from attrs import evolve

from shaderlang.glsl.check.scopes import Fork, Globals, Scopes
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import is_constant, is_specialized
from shaderlang.glsl.ir.symbols import Function, Qualifiers, Storage, Symbol, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import Numeric, Pointer
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.macros import Macro
from shaderlang.glsl.problems import Problem, invalid
from shaderlang.glsl.syntax import ast
from shaderlang.glsl.syntax.parser import parse_expression

if TYPE_CHECKING:
    from shaderlang.glsl.check.expressions import Expressions

#: The argument for each parameter, with the bindings of the place where it was written.
Bindings: TypeAlias = dict[str, tuple[ast.Expression, "Bindings"]]


def symbol_name(macro: Macro) -> str:
    """The name under which the symbol of a macro is declared, which no other can have."""
    return f"#{macro.at.source.path}:{macro.at.start}"


def parse_text(macro: Macro) -> ast.Expression:
    return parse_expression(macro.expansion, macro.at)


def declare(expressions: Expressions, macro: Macro) -> Variable | None:
    """Gives the constant, if it has no parameters and its text is one."""
    globals = expressions.scopes.globals
    symbol = Symbol(macro.at, macro.name, globals.module)
    if macro.parameters is None and not macro.is_flag and not macro.is_option:
        value = _in_isolation(expressions, globals, macro, ())
        if value is None or not is_constant(value) or not isinstance(value.type, Numeric):
            return None
        words = Qualifiers.of("const", "constant_id") if is_specialized(value) else Qualifiers.of("const")
        symbol = Variable(macro.at, macro.name, globals.module, value.type, Storage.CONSTANT, words, value)
    globals.add(symbol_name(macro), symbol, macro.condition)
    return symbol if isinstance(symbol, Variable) else None


def option(expressions: Expressions, macro: Macro) -> Value:
    expressions.checker.options.use(macro).is_switch = False
    default = _expanded(expressions, macro, ())
    variable = Variable(macro.at, macro.name, None, default.type, Storage.OPTION, value=default, macro=macro)
    return tree.reference(variable)


def use(expressions: Expressions, at: Token, arguments: Sequence[ast.Expression] | None) -> Value:
    if at.text in expressions.bindings:
        outer = expressions.bindings
        argument, expressions.bindings = outer[at.text]
        try:
            return _grouped(expressions.value(argument))
        finally:
            expressions.bindings = outer
    assumption = expressions.scopes.assumption
    sides = [(where, macro) for where, macro in at.definitions if macro and where.meets(assumption)]
    if not sides:
        raise invalid(f"cannot find `{at.text}`", at)
    where, macro = sides[0]
    given = None if arguments is None else len(arguments)
    if given != (None if macro.parameters is None else len(macro.parameters)) and len(sides) == 1:
        raise invalid(f"`{at.text}` cannot be given these arguments", at)
    symbols = [_symbol(expressions, each) for _, each in sides]
    constants = [each for each in symbols if isinstance(each, Variable)]
    if len(constants) == len(sides) and len({(each.type, each.module) for each in constants}) == 1 and given is None:
        return tree.Reference(constants[0].type, (), constants[0], is_ambiguous=len(sides) > 1)
    if len(sides) > 1:
        raise Fork(where)
    if macro.is_option:
        return option(expressions, macro)
    call = _call(expressions, macro, symbols[0], arguments) if symbols[0] and arguments is not None else None
    return call or _expanded(expressions, macro, arguments or ())


def _symbol(expressions: Expressions, macro: Macro) -> Symbol | None:
    """`None` where a local hides a name in its text, or it has not been declared yet."""
    if any(expressions.scopes.is_local(name) for name in macro.names):
        return None
    return next((symbol for _, symbol in expressions.scopes.globals.candidates(symbol_name(macro))), None)


def _grouped(value: Value) -> Value:
    """The brackets of a macro are there for the preprocessor's sake."""
    return evolve(value, is_grouped=False) if value.is_grouped else value


def _expanded(expressions: Expressions, macro: Macro, arguments: Sequence[ast.Expression]) -> Value:
    outer = expressions.bindings
    expressions.bindings = {name: (argument, outer) for name, argument in zip(macro.parameters or (), arguments)}
    try:
        return _grouped(expressions.value(expressions.checker.text_of(macro)))
    finally:
        expressions.bindings = outer


def _in_isolation(
    expressions: Expressions, globals: Globals, macro: Macro, parameters: Sequence[Variable]
) -> Value | None:
    """The text of a macro, as if it stood at the top level of its module."""
    scopes = Scopes(globals, macro.condition)
    scopes.locals.append({each.name: ((macro.condition, each),) for each in parameters})
    try:
        return _grouped(type(expressions)(expressions.checker, scopes).value(expressions.checker.text_of(macro)))
    except (Problem, Fork):
        return None


def _call(expressions: Expressions, macro: Macro, symbol: Symbol, nodes: Sequence[ast.Expression]) -> Value | None:
    try:
        arguments = [_grouped(expressions.value(each)) for each in nodes]
    except Problem:
        return None
    for argument in arguments:
        # A macro may skip an argument, which must then be as safe as it is idle.
        is_risky = any(isinstance(part.type, Pointer) for part in tree.parts_of(argument))
        if (
            not isinstance(argument.type, Numeric)
            or not build.is_repeatable(argument)
            or is_risky
            or is_specialized(argument)
        ):
            return None
    functions = expressions.checker.macro_functions[symbol_name(macro)]
    types = tuple([each.type for each in arguments])
    if types not in functions:
        functions[types] = _function(expressions, macro, symbol, arguments)
    function = functions[types]
    if function and _skips_operands(function) and any(map(_needs_its_guard, tree.parts_of(*arguments))):
        return None
    return tree.Call(function.result, arguments, function) if function else None


def _skips_operands(function: Function) -> bool:
    """Another macro that it calls may do so."""
    return any(isinstance(part, tree.Call) or tree.skips_operands(part) for part in tree.values_in(function.body or ()))


def _needs_its_guard(value: Value) -> bool:
    """Whether evaluating it where the macro would not may differ, or go out of bounds."""
    if isinstance(value, tree.Intrinsic):
        return value.nature is not tree.Nature.PURE
    return isinstance(value, tree.Index) and not is_constant(value.operands[1])


def _depends_on_the_stage(value: Value) -> bool:
    if isinstance(value, tree.Reference):
        return value.variable.storage not in (Storage.CONSTANT, Storage.OPTION)
    return isinstance(value, tree.Intrinsic) and value.nature is not tree.Nature.PURE


def _function(expressions: Expressions, macro: Macro, symbol: Symbol, arguments: Sequence[Value]) -> Function | None:
    assert symbol.module
    parameters = [
        Variable(macro.at, name, None, argument.type, Storage.CONSTANT)
        for name, argument in zip(macro.parameters or (), arguments)
    ]
    value = _in_isolation(expressions, Globals(symbol.module, None), macro, parameters)
    if value is None or not isinstance(value.type, Numeric) or not build.is_repeatable(value):
        return None
    if tree.variable_of(value) in parameters:
        # It may be assigned to.
        return None
    if any(map(_depends_on_the_stage, tree.parts_of(value))):
        return None
    for parameter in parameters:
        parameter.storage = Storage.LOCAL
    function = Function(macro.at, macro.name, symbol.module, parameters, value.type, [tree.Return(macro.at, value)])
    function.family, function.macro, function.is_constant, function.is_one_line = [function], macro, True, True
    return function
