"""Calls of GLSL's built-in functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from shaderlang.glsl.check import images, rays
from shaderlang.glsl.check.conversions import common_scalar, cost, implicit
from shaderlang.glsl.check.function_table import ATOMIC_METHODS, BITCASTS, ROWS, Row
from shaderlang.glsl.check.operators import by_columns
from shaderlang.glsl.check.predeclared import belongs_to_entry
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.builtin_variables import CONSTANTS
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.tree import Intrinsic, Nature, Trait, Value
from shaderlang.glsl.ir.types import BOOL, NAMED_TYPES, STRING, UINT, VOID, Numeric, Type, is_resource, numeric
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import Problem, invalid, unsupported

if TYPE_CHECKING:
    from shaderlang.glsl.check.expressions import Expressions

Handler = Callable[["Expressions", Token, Sequence[Value]], Value]
NON_UNIFORM = "non_uniform({0})"
_IN_SHAPE = {"B": "bool", "I": "i32", "U": "u32", "F": "f32"}
_SUBGROUP, _SHARED = CONSTANTS["gl_ScopeSubgroup"][1], CONSTANTS["gl_StorageSemanticsShared"][1]


def handler_of(name: str) -> Handler | None:
    if name in _HANDLERS:
        return _HANDLERS[name]
    return _from_table if name in ROWS else images.handler_of(name)


def no_overload(at: Token, arguments: Sequence[Value]) -> Problem:
    return invalid(f"no `{at.text}` takes ({', '.join(f'`{each.type}`' for each in arguments)})", at)


def _from_table(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    fits = [(fit, row) for row in ROWS[at.text] if (fit := _fit(row, arguments))]
    if not fits:
        raise no_overload(at, arguments)
    (_, types, generic), row = min(fits, key=lambda each: each[0][0])
    if "{stream}" in row.template or "{mesh}" in row.template:
        belongs_to_entry(expressions)
    writes = [place for place, each in enumerate(row.parameters) if each.startswith("&")]
    inner, _, outer = row.result.partition(">")
    result = _type_of(inner, generic)
    template = row.for_scalars if row.for_scalars and generic.components == 1 else row.template

    def call(operands: Sequence[Value]) -> Value:
        if "{" not in template and "(" not in template:
            return tree.Operator(result, operands, template)
        text = template.replace("{result}", str(result)).replace("{pair}", str(numeric(generic.scalar, 2)))
        if "{device}" in text:
            text, operands = text.replace("{device}", "{0}"), [build.number(tree.DEVICE_SCOPE, UINT)]
        value = Intrinsic(result, operands, text, row.nature, writes, instruction=row.instruction, traits=row.traits)
        return build.in_order(value, at)

    value = expressions.passing(arguments, types, writes, at, call)
    return build.convert(value, _IN_SHAPE[outer]) if outer else value


def _fit(row: Row, arguments: Sequence[Value]) -> tuple[int, list[Type], Numeric] | None:
    """What the conversions cost, the types of the parameters, and `T`."""
    if len(arguments) != len(row.parameters):
        return None
    given = [each.type for each, letter in zip(arguments, row.parameters) if letter in ("T", "X", "S")]
    shapes = [each for each in given if isinstance(each, Numeric)]
    scalar = common_scalar([each.scalar for each in shapes], row.scalars) if given else "f32"
    if scalar is None or len(shapes) < len(given):
        return None
    generic = max(shapes, key=lambda each: each.components, default=BOOL).of(scalar)
    total, types = 0, []
    for argument, letter in zip(arguments, row.parameters):
        own = argument.type
        is_scalar = isinstance(own, Numeric) and own.components == 1
        if letter == "n" and isinstance(own, Numeric) and is_scalar and own.is_integer:
            type: Type = own
        else:
            type = _type_of({"X": "S" if is_scalar else "T", "n": "int"}.get(letter, letter.lstrip("&")), generic)
        if (price := cost(type, own) if letter.startswith("&") else cost(own, type)) is None:
            return None
        total += price
        types.append(type)
    return total, types, generic


def _type_of(letter: str, generic: Numeric) -> Type:
    if letter in _IN_SHAPE:
        return generic.of(_IN_SHAPE[letter])
    return generic if letter == "T" else numeric(generic.scalar) if letter == "S" else NAMED_TYPES[letter]


def _shapes(at: Token, arguments: Sequence[Value], count: int) -> list[Numeric]:
    shapes = [each.type for each in arguments if isinstance(each.type, Numeric)]
    if not len(shapes) == len(arguments) == count:
        raise no_overload(at, arguments)
    return shapes


def _bitcast(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    source, target = BITCASTS[at.text]
    (shape,) = _shapes(at, arguments, 1)
    operand, result = implicit(arguments[0], shape.of(source), at), shape.of(target)
    return Intrinsic(result, [operand], f"bitcast[{result}]({{0}})", traits=Trait.READS_BITS)


def _transpose(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    (shape,) = _shapes(at, arguments, 1)
    if not shape.is_matrix:
        raise no_overload(at, arguments)
    return Intrinsic(numeric(shape.scalar, shape.columns, shape.size), arguments, "transpose({0})")


def _products(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    first, second = _shapes(at, arguments, 2)
    scalar = common_scalar([first.scalar, second.scalar], ("f16", "f32", "f64"))
    is_outer = at.text == "outerProduct"
    if not scalar or any(each.size == 1 or each.is_matrix == is_outer for each in (first, second)):
        raise no_overload(at, arguments)
    left, right = [build.convert(each, scalar) for each in arguments]
    if is_outer:
        return Intrinsic(numeric(scalar, first.size, second.size), [left, right], "outer_product({0}, {1})")
    return by_columns("*", left, implicit(right, left.type, at), at)


def _extended_product(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    type = _shapes(at, arguments, 4)[2].of("u32" if at.text == "umulExtended" else "i32")

    def call(operands: Sequence[Value]) -> Value:
        low = Intrinsic(type, operands[:3], "mul_extended({0}, {1}, out {2})", writes=[2])
        return tree.Assign(type, [operands[3], low], "=")

    return expressions.passing(arguments, [type] * 4, [2, 3], at, call)


def _atomic(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    method, count = ATOMIC_METHODS[at.text.removeprefix("atomic")]
    type = _shapes(at, arguments, len(arguments))[0] if len(arguments) > count else None
    if type is None or type.components > 1 or type is BOOL:
        raise no_overload(at, arguments)
    operands = [arguments[0], *[implicit(each, type, at) for each in arguments[1 : count + 1]]]
    atomic = tree.Atomic(VOID if method == "Store" else type, operands, method)
    if count == 2 and not all(map(build.is_repeatable, operands[1:])):
        # SPIR-V takes the two the other way round.
        value = build.sharing_all(
            operands[1:], "operand", at, lambda rest: evolve(atomic, operands=[operands[0], *rest])
        )
        return images.ordered(value, arguments[count + 1 :], at)
    return images.ordered(atomic, arguments[count + 1 :], at)


def _counter(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    name = at.text.removeprefix("atomicCounter").removesuffix("ARB")
    amount = [build.number(1, UINT)] if name in ("Increment", "Decrement") else []
    if name not in ("Decrement", "Subtract"):
        return _atomic(
            expressions, at.but(text={"": "Load", "Increment": "Add"}.get(name, name)), [*arguments, *amount]
        )
    old = _atomic(expressions, at.but(text="Add"), [*arguments, *amount])
    assert isinstance(old, tree.Atomic)
    old.method = "Sub"
    # Of all these, only a decrement gives the new value.
    return tree.Operator(UINT, [old, *amount], "-") if amount else old


def _barrier_with_scopes(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    """SL's barriers order at least as much as these ask for."""
    if not arguments:
        return _from_table(expressions, at, arguments)
    numbers = [integer_of(each) for each in arguments]
    if None in numbers or len(numbers) != (4 if at.text == "controlBarrier" else 3):
        raise no_overload(at, arguments)
    storage = numbers[-2]
    fence = Intrinsic(VOID, (), "workgroup_fence()" if storage == _SHARED else "memory_fence()", Nature.EFFECT)
    if len(numbers) == 3:
        return fence
    if numbers[0] == _SUBGROUP:
        wait = Intrinsic(VOID, (), "subgroup_barrier()", Nature.EFFECT)
    else:
        wait = Intrinsic(VOID, (), "workgroup_barrier()", Nature.EFFECT, traits=Trait.WAITS)
    return wait if storage in (0, _SHARED) else tree.Comma(VOID, [fence, wait])


def _broadcast(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    is_fixed = len(arguments) != 2 or integer_of(arguments[1]) is not None
    return _from_table(expressions, at if is_fixed else at.but(text="subgroupShuffle"), arguments)


def _non_uniform(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    if len(arguments) != 1:
        raise no_overload(at, arguments)
    return non_uniform(arguments[0])


def non_uniform(value: Value) -> Value:
    """SL marks the index of a table, and GLSL anything on the way from it."""
    type = value.type
    if isinstance(value, Intrinsic) and value.template == NON_UNIFORM:
        return value
    if isinstance(type, Numeric) and type.is_integer and type.size == 1:
        return Intrinsic(type, [value], NON_UNIFORM, Nature.READS)
    if is_resource(type) and isinstance(value, tree.Index):
        return tree.Index(type, [value.operands[0], non_uniform(value.operands[1])])
    return tree.with_operands(value, [non_uniform(each) for each in value.operands]) if is_resource(type) else value


def _print(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    if not arguments or not isinstance(form := arguments[0], tree.Literal) or form.type != STRING:
        raise no_overload(at, arguments)
    if "{}" in form.text:
        raise unsupported("`{}` in the text of `debugPrintfEXT`", at)
    text = re.sub(r"%%|%[-+ #\d.]*(?:v\d)?l?[a-zA-Z]", lambda match: "%" if match[0] == "%%" else "{}", form.text)
    text = re.sub(r"\\(.)", lambda match: match[0] if match[1] in 'nrt"\\' else match[1], text)
    operands = [tree.Literal(STRING, (), 0, text), *arguments[1:]]
    return Intrinsic(
        VOID, operands, f"debug_print({', '.join(f'{{{n}}}' for n in range(len(operands)))})", Nature.EFFECT
    )


_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(BITCASTS, _bitcast),
    **{f"atomic{name}": _atomic for name in ATOMIC_METHODS},
    **{
        f"atomicCounter{name}": _counter
        for name in ",Increment,Decrement,Subtract,Add,Min,Max,And,Or,Xor,Exchange,CompSwap".split(",")
    },
    **rays.HANDLERS,
    "transpose": _transpose,
    "outerProduct": _products,
    "matrixCompMult": _products,
    "umulExtended": _extended_product,
    "imulExtended": _extended_product,
    "controlBarrier": _barrier_with_scopes,
    "memoryBarrier": _barrier_with_scopes,
    "subgroupBroadcast": _broadcast,
    "nonuniformEXT": _non_uniform,
    "debugPrintfEXT": _print,
}
