"""The functions of ray pipelines and ray queries whose form differs in SL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.glsl.check.conversions import implicit
from shaderlang.glsl.check.function_table import INTERSECTION_QUERIES
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.symbols import Variable
from shaderlang.glsl.ir.tree import Intrinsic, Nature, Value
from shaderlang.glsl.ir.types import BOOL, INT, NAMED_TYPES, RAY_QUERY, UINT, VOID, Array, numeric
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import invalid

if TYPE_CHECKING:
    from shaderlang.glsl.check.expressions import Expressions
    from shaderlang.glsl.check.intrinsics import Handler

#: The name under which the one hit attribute of a stage can be found.
HIT_ATTRIBUTE = "hitAttributeEXT"
_DEFAULTS = {"flags": 0, "mask": 0xFF, "record_offset": 0, "record_stride": 0, "miss_index": 0}


def payload_name(qualifier: str, location: int | None) -> str:
    """The name under which the variable at a location can be found."""
    return f"{qualifier.replace('InEXT', 'EXT')} at location {location}"


def _typed(at: Token, arguments: Sequence[Value], types: str) -> list[Value]:
    """`n` is any integer."""
    if len(arguments) != len(types.split()):
        raise invalid(f"`{at.text}` takes {len(types.split())} arguments", at)
    return [
        each if name == "n" and each.type is INT else implicit(each, NAMED_TYPES.get(name, UINT), at)
        for each, name in zip(arguments, types.split())
    ]


def _variable(expressions: Expressions, name: str, at: Token) -> Value:
    symbol, _ = expressions.scopes.find(name)
    if not isinstance(symbol, Variable):
        raise invalid(f"there is no `{name}`", at)
    return tree.reference(symbol)


def _named(settings: Sequence[Value], first: int) -> str:
    """The arguments by name that are not at their defaults."""
    places = enumerate(zip(_DEFAULTS.items(), settings), first)
    return "".join(
        f", {name}: {{{place}}}"
        for place, ((name, default), value) in places
        if not (isinstance(value, tree.Literal) and value.value == default)
    )


def _trace(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    *operands, location = _typed(at, arguments, "accelerationStructureEXT n n n n n vec3 float vec3 float int")
    payload = _variable(expressions, payload_name("rayPayloadEXT", integer_of(location)), at)
    template = f"{{0}}.Trace({{6}}, {{8}}, {{7}}, {{9}}, inout {{10}}{_named(operands[1:6], 1)})"
    return build.in_order(Intrinsic(VOID, [*operands, payload], template, Nature.EFFECT, [10]), at)


def _call(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    index, location = _typed(at, arguments, "n int")
    data = _variable(expressions, payload_name("callableDataEXT", integer_of(location)), at)
    return Intrinsic(VOID, [index, data], "call_shader({0}, inout {1})", Nature.EFFECT, [1])


def _report(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    operands = _typed(at, arguments, "float n")
    if not expressions.scopes.candidates(HIT_ATTRIBUTE):
        return Intrinsic(BOOL, operands, "report_hit({0}, {1})", Nature.EFFECT)
    attribute = _variable(expressions, HIT_ATTRIBUTE, at)
    return Intrinsic(BOOL, [*operands, attribute], "report_hit({0}, {1}, {2})", Nature.EFFECT)


def _start_query(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    query, *operands = _typed(at, arguments, "rayQueryEXT accelerationStructureEXT n n vec3 float vec3 float")
    template = f"{{0}}.Query({{3}}, {{5}}, {{4}}, {{6}}{_named(operands[1:3], 1)})"
    return tree.Assign(
        RAY_QUERY, [query, build.in_order(Intrinsic(RAY_QUERY, operands, template, Nature.READS), at)], "="
    )


def _of_intersection(at: Token, arguments: Sequence[Value]) -> tuple[Value, str]:
    """The query, and the start of the name of a method."""
    query, is_committed = _typed(at, arguments[:2], "rayQueryEXT bool")
    if (value := integer_of(is_committed)) is None:
        raise invalid("whether the intersection is committed must be a constant", at)
    return query, "{0}." if value else "{0}.Candidate"


def _ask(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    query, start = _of_intersection(at, arguments)
    method, name = INTERSECTION_QUERIES[at.text]
    value = Intrinsic(UINT if name == "int" else NAMED_TYPES[name], [query], f"{start}{method}()", Nature.READS)
    return build.convert(value, "i32", is_exact=True) if name == "int" else value


def _kind(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    query, start = _of_intersection(at, arguments)

    def choice(template: str, then: Value, otherwise: int) -> Value:
        return tree.Choice(
            UINT, [Intrinsic(BOOL, [query], template, Nature.READS), then, build.number(otherwise, UINT)]
        )

    if start != "{0}.":
        return choice("{0}.CandidateIsTriangle()", build.number(0, UINT), 1)
    return choice("{0}.HasHit()", choice("{0}.IsTriangle()", build.number(1, UINT), 2), 0)


def _corners(expressions: Expressions, at: Token, arguments: Sequence[Value]) -> Value:
    query, start = _of_intersection(at, arguments)
    type = Array(numeric("f32", 3), build.number(3), 3)
    value = Intrinsic(type, [query], f"{start}TriangleVertexPositions()", Nature.READS)
    return tree.Assign(type, [implicit(arguments[-1], type, at), value], "=")


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(INTERSECTION_QUERIES, _ask),
    "traceRayEXT": _trace,
    "executeCallableEXT": _call,
    "reportIntersectionEXT": _report,
    "rayQueryInitializeEXT": _start_query,
    "rayQueryGetIntersectionTypeEXT": _kind,
    "rayQueryGetIntersectionTriangleVertexPositionsEXT": _corners,
}
