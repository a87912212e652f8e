"""Decides what a call is of: a type, a macro, a function of the shader, or one of GLSL's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.glsl.check import intrinsics, macros, predeclared
from shaderlang.glsl.check.conversions import cost
from shaderlang.glsl.check.moved_images import moved_image
from shaderlang.glsl.check.scopes import Fork
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.builtin_variables import BLOCK_ARRAYS
from shaderlang.glsl.ir.symbols import Function, Unusable, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import COMPARISON, SAMPLER, SCENE, UINT, Array, Image, Numeric
from shaderlang.glsl.preprocess.conditions import NEVER
from shaderlang.glsl.preprocess.lexer import MACRO, Token
from shaderlang.glsl.problems import Problem, invalid, unsupported
from shaderlang.glsl.syntax import ast

if TYPE_CHECKING:
    from shaderlang.glsl.check.expressions import Expressions


def call(expressions: Expressions, node: ast.Call) -> Value:
    callee, at = node.callee, node.at
    if isinstance(callee, ast.Member) and at.text == "length" and not node.arguments:
        return _length(expressions, callee)
    if isinstance(callee, ast.Name) and at.kind == MACRO:
        return macros.use(expressions, at, node.arguments)
    arguments = [expressions.value(each) for each in node.arguments]
    type = expressions.type(callee)
    if isinstance(type, Image) and type.kind == "sampler":
        if (
            len(arguments) != 2
            or not isinstance(arguments[0].type, Image)
            or arguments[1].type not in (SAMPLER, COMPARISON)
        ):
            raise unsupported(f"a `{at.text}` that is not made of a texture and a sampler", at)
        return tree.Construct(type, arguments)
    if type == SCENE:
        raise unsupported("an acceleration structure that is made from its address", at)
    # `texture2D` is a type in Vulkan, and a function in old OpenGL.
    if type and not isinstance(type, Image):
        return expressions.construct(type, arguments, at)
    if not isinstance(callee, ast.Name):
        raise invalid("this cannot be called", at)
    handler = intrinsics.handler_of(at.text)
    if function := _overload(expressions, at, arguments, has_builtin=handler is not None):
        return _call_function(expressions, function, arguments, at)
    if handler:
        return handler(expressions, at, arguments)
    raise intrinsics.no_overload(at, arguments) if expressions.scopes.candidates(at.text) else predeclared.unknown(at)


def written_parameters(function: Function) -> list[Variable]:
    """Without those that images have been moved to."""
    return [each for each in function.parameters if not each.is_moved]


def _overload(expressions: Expressions, at: Token, arguments: Sequence[Value], has_builtin: bool) -> Function | None:
    scopes = expressions.scopes
    candidates = scopes.candidates(at.text)
    fits = []
    for where, symbol in candidates:
        if isinstance(symbol, Function) and (costs := _costs(symbol, arguments)) is not None:
            fits.append((sum(costs), where, symbol))
    if not fits:
        for _, symbol in candidates:
            if isinstance(symbol, Unusable):
                raise symbol.problem
        return None
    price, _, best = min(fits, key=lambda each: each[0])
    if price and has_builtin and _fits_builtin(expressions, at, arguments):
        return None
    present = NEVER
    for _, where, function in fits:
        present |= where if function.family is best.family else NEVER
    if not scopes.assumption.implies(present) and (
        has_builtin or any(each.family is not best.family for *_, each in fits)
    ):
        raise Fork(present)
    scopes.globals.require(best)
    return best


def _fits_builtin(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> bool:
    """Whether GLSL's own function of that name takes the arguments as they are."""
    handler = intrinsics.handler_of(at.text)
    try:
        return handler is not None and {*handler(expressions, at, arguments).operands} <= {*arguments}
    except Problem:
        return False


def _costs(function: Function, arguments: Sequence[Value]) -> list[int] | None:
    parameters = written_parameters(function)
    if len(parameters) != len(arguments):
        return None
    costs = []
    for parameter, argument in zip(parameters, arguments):
        price = cost(parameter.type, argument.type) if parameter.mode else cost(argument.type, parameter.type)
        if price is None or (price and parameter.mode == "inout"):
            return None
        costs.append(price)
    return costs


def _call_function(expressions: Expressions, function: Function, arguments: Sequence[Value], at: Token) -> Value:
    if any(isinstance(each.type, Image) and isinstance(each, tree.Construct) for each in arguments):
        raise invalid("a sampler must be constructed where it is used", at)
    parameters = written_parameters(function)
    images = [moved_image(each, path, at) for each, parameter in zip(arguments, parameters) for path in parameter.moved]
    writes = [index for index, parameter in enumerate(parameters) if parameter.mode]
    types = [parameter.type for parameter in parameters]
    return expressions.passing(
        arguments, types, writes, at, lambda given: tree.Call(function.result, [*given, *images], function)
    )


def _length(expressions: Expressions, callee: ast.Member) -> Value:
    name = callee.base.at
    if isinstance(callee.base, ast.Name) and name.text in BLOCK_ARRAYS:
        base: Value = tree.reference(predeclared.of_vertices(expressions, name, name.but(text="gl_Position")))
    else:
        base = expressions.value(callee.base)
    type = base.type
    if isinstance(type, Numeric) and type.size > 1:
        return build.number(type.columns if type.is_matrix else type.size)
    if not isinstance(type, Array):
        raise invalid(f"a `{type}` has no `length`", callee.at)
    if isinstance(base, tree.Reference) and base.variable.is_arrayed:
        return predeclared.vertex_count(expressions, base.variable, callee.at)
    if type.size and not (isinstance(base, tree.Reference) and base.is_ambiguous):
        if not isinstance(type.size, tree.Literal):
            return build.convert(type.size, "i32")
        if not build.is_repeatable(base):
            return type.size
    return build.convert(tree.Length(UINT, [base]), "i32", is_exact=True)
