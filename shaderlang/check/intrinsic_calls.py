"""Calls of the predeclared functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.check import access, calls, folding, literals, operators, typenames
from shaderlang.check.literals import coerce, name_of
from shaderlang.check.meanings import Template
from shaderlang.check.signatures import FIXED_TYPES, admits, describe_domain, in_domain, parse_signature
from shaderlang.diagnostics.wording import count
from shaderlang.ir import types
from shaderlang.ir.intrinsics import COMPARISONS, Intrinsic
from shaderlang.ir.tree import Constant, Operation, Place, Value
from shaderlang.ir.types import BOOL, F32, FLOAT_LITERAL, I32, INT_LITERAL, STRING, U32, VOID, Field, Matrix, Type
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions import Checker

_TELLS_T = ("T", "T|S", "S")


def call(checker: Checker, intrinsic: Intrinsic, node: ast.Call) -> Value:
    name = intrinsic.name
    if not intrinsic.signature:
        return _debug_print(checker, node) if name == "debug_print" else _assertion(checker, name, node)
    parameters, result = parse_signature(intrinsic.signature)
    if len(node.arguments) != len(parameters):
        note = "for two arguments, write `atan2(y, x)`" if name == "atan" else _usage(intrinsic)
        calls.expect_count(checker, node, name, len(parameters), note=note)
    nodes = list(node.arguments)
    if intrinsic.writes:
        nodes[-1] = calls.without_mode(checker, nodes[-1], "out")
        values = [
            checker.value(nodes[0]),
            calls.written_argument(checker, checker.meaning(nodes[-1]), nodes[-1], "out"),
        ]
    else:
        values = checker.values(nodes)

    codes = [code for _, code in parameters]
    generic = _type_variable(checker, intrinsic, codes, result, values, nodes) if intrinsic.domain else VOID
    arguments = checker.each(lambda i: _argument(checker, codes[i], generic, values[i], nodes[i]), range(len(values)))
    if name in ("all", "any") and generic is BOOL:
        return arguments[0]
    if intrinsic.purity == "varying":
        _check_placement(checker, name, arguments, node)
    return folding.operation(checker, _type_of(result, generic), name, arguments, node)


def _usage(intrinsic: Intrinsic) -> str:
    parameters, _, result = intrinsic.signature.partition(" -> ")
    usage = f"it is `{intrinsic.name}({parameters}) -> {result}`".replace("T|S", "T").replace(
        "-> transposed", "-> matrix"
    )
    return f"{usage}, where `T` is {describe_domain(intrinsic.domain)}" if intrinsic.domain else usage


def _type_variable(
    checker: Checker,
    intrinsic: Intrinsic,
    codes: Sequence[str],
    result: str,
    values: Sequence[Value],
    nodes: Sequence[ast.Expression],
) -> Type:
    """What `T` is in this call."""
    telling = [index for index, code in enumerate(codes) if code in _TELLS_T]
    widest = next((index for index in telling if values[index].type.size != 1 and codes[index] != "S"), telling[0])
    type = values[widest].type
    scalar = literals.common_scalar([values[index] for index in telling])
    if scalar and type.scalar:
        if scalar is INT_LITERAL and not admits(intrinsic.domain.split()[0], I32):
            scalar = FLOAT_LITERAL
        if scalar.is_literal and (result == "B" or intrinsic.purity != "pure"):
            scalar = literals.default_scalar(scalar)
        type = types.with_scalar(type, scalar) if scalar.is_float or type.size else type
    if not in_domain(intrinsic.domain, type):
        culprit = next((index for index in telling if values[index].type.scalar is type.scalar), widest)
        found = values[culprit].type
        help = None
        if found.scalar and in_domain(intrinsic.domain, as_float := types.with_scalar(found, F32)):
            help = literals.conversion_help(found, as_float, nodes[culprit])
        elif intrinsic.name in ("length", "distance") and found.size == 1:
            help = "on scalars, write `abs`"
        message = f"`{intrinsic.name}` takes {describe_domain(intrinsic.domain)}, not {name_of(found)}"
        raise checker.error("type-mismatch", message, nodes[culprit], help=help)
    return type


def _type_of(code: str, generic: Type) -> Type:
    if code in FIXED_TYPES:
        return FIXED_TYPES[code]
    assert generic.scalar
    if code == "transposed":
        assert isinstance(generic, Matrix)
        return types.matrix(generic.scalar, generic.rows, generic.columns)
    if code in ("B", "I"):
        return types.vector(BOOL if code == "B" else I32, generic.size)
    return generic.scalar if code == "S" else generic


def _argument(checker: Checker, code: str, generic: Type, value: Value, node: ast.Expression) -> Value:
    if value.type is generic and code[0] == "T":
        return value
    if code in ("count", "lane"):
        value = folding.convert(U32, access.integer(checker, literals.adapt(checker, value, U32, node), node))
        return checker.evaluated(value, node) if code == "lane" else value
    wanted = _type_of(code, generic)
    if code in ("T|S", "B") and value.type.size == 1:
        assert wanted.scalar
        return folding.splat(coerce(checker, value, wanted.scalar, node), wanted.size)
    return coerce(checker, value, wanted, node)


def _check_placement(checker: Checker, name: str, arguments: Sequence[Value], node: ast.Call) -> None:
    if name == "non_uniform" and checker.resource_index is not node:
        help = "write `table[non_uniform(i)]`"
        raise checker.error(
            "invalid-argument", "`non_uniform` only marks the index of an array of images", node, help=help
        )
    if name.startswith("interpolate_at") and not _is_varying(checker, arguments[0]):
        note = (
            "it takes a parameter of the fragment entry point, or a part of one with constant indices, and no builtin"
        )
        raise checker.error("invalid-argument", f"`{name}` needs an input of the stage", node.arguments[0], note=note)


def _is_varying(checker: Checker, value: Value) -> bool:
    signature = checker.signature
    if not isinstance(value, Place) or not signature or "entry" not in signature.attributes:
        return False
    is_plain = all(
        "builtin" not in step.attributes if isinstance(step, Field) else isinstance(step, Constant)
        for step in value.path
    )
    return is_plain and value.root in signature.parameters and "builtin" not in value.root.attributes


def bitcast(checker: Checker, template: Template, node: ast.Call) -> Value:
    if not template.arguments:
        raise checker.error(
            "invalid-type", "`bitcast` needs its result type", node.callee, help="write `bitcast[u32](x)`"
        )
    calls.expect_count(checker, node, "bitcast", 1)
    type, argument = template.arguments[0], node.arguments[0]
    value = checker.value(argument)
    if isinstance(value, Constant) and value.type is INT_LITERAL and value.data >= 2**31:
        value = literals.adapt(checker, value, U32, argument)
    value = literals.with_default_type(checker, value, argument)
    widths = [
        each.size * each.scalar.bits if each.scalar and each.scalar.is_number else 0 for each in (value.type, type)
    ]
    if 0 in widths or widths[0] != widths[1]:
        note = f"they have {widths[0]} and {widths[1]} bits" if all(widths) else "it takes numbers and their vectors"
        raise checker.error("type-mismatch", f"cannot bitcast `{value.type}` to `{type}`", node, note=note)
    return value if value.type is type else folding.operation(checker, type, "bitcast", [value], node)


def const_assert(checker: Checker, node: ast.Call) -> Value:
    if len(node.arguments) != 1:
        calls.expect_count(checker, node, "const_assert", 2)
    condition, *reasons = node.arguments
    reason = _text(checker, reasons[0]) if reasons else "this condition does not hold"
    if not checker.truth(condition):
        raise checker.error("assertion-failed", reason, condition, "this is false")
    return Constant(VOID, None)


def _text(checker: Checker, node: ast.Expression) -> str:
    if not isinstance(node, ast.String):
        raise checker.error("invalid-argument", "expected a string", node)
    return node.value


def _debug_print(checker: Checker, node: ast.Call) -> Value:
    if not node.arguments:
        calls.expect_count(checker, node, "debug_print", 1)
    format, nodes = _text(checker, node.arguments[0]), node.arguments[1:]
    values = [literals.with_default_type(checker, value, each) for value, each in zip(checker.values(nodes), nodes)]
    if format.count("{}") != len(values):
        message = f"this has {format.count('{}')} `{{}}`, but {count(len(values), 'value')} to print"
        raise checker.error("argument-count", message, node.arguments[0])
    for value, each in zip(values, nodes):
        if not value.type.size:
            raise checker.error("type-mismatch", f"`debug_print` takes scalars and vectors, not `{value.type}`", each)
    return Operation(VOID, "debug_print", [Constant(STRING, format), *values], node)


def _assertion(checker: Checker, name: str, node: ast.Call) -> Value:
    calls.expect_count(checker, node, name, {"assert": 1, "assert_eq": 2, "assert_near": 3}[name])
    if name == "assert":
        return Operation(VOID, name, [_unfolded_condition(checker, node.arguments[0])], node)
    left, right, *tolerance = checker.values(node.arguments)
    first, second = node.arguments[:2]
    if scalar := literals.common_scalar([left, right]):
        scalar = (
            F32 if scalar.is_literal and tolerance else literals.default_scalar(scalar) if scalar.is_literal else scalar
        )
        left = literals.adapt(checker, left, scalar, first)
    right = coerce(checker, right, left.type, second, (first, f"this is {name_of(left.type)}"))
    if tolerance:
        scalar = types.innermost(left.type).scalar
        if not scalar or not scalar.is_float:
            raise checker.error(
                "type-mismatch", f"`assert_near` takes floats, not `{left.type}`", first, help="use `assert_eq`"
            )
        tolerance = [coerce(checker, tolerance[0], scalar, node.arguments[2])]
    return Operation(VOID, name, [left, right, *tolerance], node)


def _unfolded_condition(checker: Checker, node: ast.Expression) -> Value:
    """A failed test shows both sides of its comparison, so that is kept even where it is constant."""
    inner = ast.ungrouped(node)
    if not isinstance(inner, ast.Binary) or inner.operator not in COMPARISONS:
        return checker.typed(node, BOOL)
    meanings = checker.each(checker.meaning, [inner.left, inner.right])
    if all(map(typenames.is_type, meanings)):
        return checker.typed(node, BOOL)
    left, right = checker.loaded(meanings[0], inner.left), checker.loaded(meanings[1], inner.right)
    if left.type.is_literal and right.type.is_literal:
        scalar = literals.default_scalar(literals.common_scalar([left, right]) or INT_LITERAL)
        left = literals.adapt(checker, left, scalar, inner.left)
    return coerce(checker, operators.binary(checker, inner, left, right, folds=False), BOOL, node)
