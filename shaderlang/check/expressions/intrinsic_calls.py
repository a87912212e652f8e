"""Calls of the predeclared functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from shaderlang.check.expressions import access, calls, folding, literals, matching, operators, typenames
from shaderlang.check.expressions.literals import name_of
from shaderlang.check.expressions.matching import Parameter
from shaderlang.check.resolutions import Template
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count
from shaderlang.ir import operations as ops
from shaderlang.ir import prototypes, types
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BUILTIN, ENTRY, PER_PRIMITIVE, PER_VERTEX
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.prototypes import Domain, type_of
from shaderlang.ir.tree import Apply, Constant, Place, Value
from shaderlang.ir.types import (
    BOOL,
    F32,
    FLOAT_LITERAL,
    I32,
    INT_LITERAL,
    RAY_QUERY,
    STRING,
    U32,
    VOID,
    Enum,
    Field,
    Type,
    bit_width,
)
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

_LAST_HIT_KIND: Final = 127
_LARGEST_SUBGROUP: Final = 128
#: The codes of the parameters whose arguments decide what `T` is.
_TELLS_T: Final = ("T", "T|S", "S")
_LENIENCIES: Final[dict[str, matching.Leniency]] = {
    "T|S": "scalar",
    "B": "scalar",
    "count": "integer",
    "lane": "integer",
    "cluster": "integer",
    "uvec3": "integer",
}


def call(checker: Checker, intrinsic: Operation, node: ast.Call, expected: Type | None) -> Value:
    if intrinsic.family is Family.ASSERTION:
        return _assertion(checker, intrinsic, node)
    if intrinsic is ops.DEBUG_PRINT:
        return _debug_print(checker, node)
    parameters, result = intrinsic.prototype.parameters, intrinsic.prototype.result
    if intrinsic is ops.REPORT_HIT and len(node.arguments) == len(parameters) - 1:
        parameters = parameters[:-1]
    if len(node.arguments) != len(parameters):
        note = "for two arguments, write `atan2(y, x)`" if intrinsic is ops.ATAN else _usage(intrinsic)
        calls.expect_count(checker, node, intrinsic.word, len(parameters), note=note)
    if intrinsic is ops.OUTER_PRODUCT:
        return _outer_product(checker, node)
    generic, arguments = typed_arguments(checker, intrinsic, parameters, node.arguments)
    if intrinsic is ops.REPORT_HIT and isinstance(kind := arguments[1], Constant) and kind.data > _LAST_HIT_KIND:
        message = f"the kind of a hit is 0 to {_LAST_HIT_KIND}, not {kind.data}"
        raise checker.error("invalid-argument", message, node.arguments[1])
    if intrinsic is ops.UNIFORM_LOAD:
        if not isinstance(arguments[0], Place) or arguments[0].root.space != "workgroup":
            raise checker.error(
                "invalid-argument", f"`{intrinsic.word}` reads part of a `shared` variable", node.arguments[0]
            )
        generic = arguments[0].type
    if intrinsic in (ops.ALL, ops.ANY) and generic is BOOL:
        return arguments[0]
    if intrinsic.purity is Purity.VARYING:
        _check_placement(checker, intrinsic, arguments, node, expected)
    return folding.apply(checker, type_of(result, generic), intrinsic, arguments, node)


def typed_arguments(
    checker: Checker, operation: Operation, parameters: Sequence[prototypes.Parameter], given: Sequence[ast.Expression]
) -> tuple[Type, list[Value]]:
    """What `T` is in a call, and its arguments as the types of those parameters."""
    nodes = [
        node if each.mode == "in" else calls.without_mode(checker, node, each.mode)
        for each, node in zip(parameters, given)
    ]

    def check(index: int) -> Value:
        parameter, node = parameters[index], nodes[index]
        if parameter.mode != "in":
            place = calls.written_argument(checker, checker.resolve(node), node, parameter.mode)
            # Only a user's function takes a query, and reading one says so.
            return checker.loaded(place, node) if place.type is RAY_QUERY else place
        value = checker.value(node)
        return literals.with_default_type(checker, value, node) if parameter.code == "P" else value

    values = checker.each(check, range(len(nodes)))
    codes = [parameter.code for parameter in parameters]
    generic = VOID if operation.domain is None else _settled_type(checker, operation, operation.domain, values, nodes)
    if operation.domain and generic not in operation.domain:
        raise _outside_domain(checker, operation, operation.domain, generic, values, nodes)
    wanted = [
        Parameter(
            type_of(code, value.type if code == "P" else generic),
            None,
            _leniency(operation, code, values) if each.mode == "in" else None,
        )
        for each, code, value in zip(parameters, codes, values)
    ]
    arguments = matching.all_passed(checker, values, wanted, nodes)
    if codes and codes[-1] in ("lane", "cluster"):
        arguments[-1] = _lane(checker, operation, codes[-1], arguments[-1], nodes[-1])
    return generic, arguments


def _leniency(operation: Operation, code: str, values: Sequence[Value]) -> matching.Leniency | None:
    return "scalar" if operation is ops.SELECT and values[0].type.size > 1 else _LENIENCIES.get(code)


def _settled_type(
    checker: Checker, operation: Operation, domain: Domain, values: list[Value], nodes: Sequence[ast.Expression]
) -> Type:
    """What `T` is. Where the arguments refuse a constant's type, its literal takes its place among the values."""
    codes = [parameter.code for parameter in operation.prototype.parameters][: len(values)]
    generic = _type_variable(operation, domain, codes, values)
    if checker.has_bare_constants and generic.scalar:
        telling, _ = _telling(codes, values)
        scalars = {literals.type_when_offered(values[index], generic.scalar).scalar for index in telling}
        if len(scalars) > 1 or generic not in domain:
            from shaderlang.check.expressions.bare_constants import written_in

            for index in telling:
                values[index] = written_in(checker, values[index], nodes[index])
            generic = _type_variable(operation, domain, codes, values)
    if operation is ops.SELECT and generic.size == 1 and values[0].type.size > 1 and not isinstance(generic, Enum):
        return types.vector(types.scalar_of(generic), values[0].type.size)
    return generic


def _lane(checker: Checker, operation: Operation, code: str, value: Value, node: ast.Expression) -> Constant:
    if operation.word == "subgroup_broadcast" and isinstance(value, Place) and value.root.space != "specialization":
        help = "`subgroup_shuffle` takes any invocation"
        raise checker.error("not-constant", "the invocation of a broadcast is a constant", node, help=help)
    constant = checker.evaluated(value, node)
    if code == "cluster" and (constant.data.bit_count() != 1 or constant.data > _LARGEST_SUBGROUP):
        message = f"the size of a cluster is a power of two up to {_LARGEST_SUBGROUP}, not {constant.data}"
        raise checker.error("invalid-argument", message, node)
    if operation is ops.QUAD_BROADCAST and constant.data > 3:
        raise checker.error("invalid-argument", f"a quad has the invocations 0 to 3, not {constant.data}", node)
    return constant


def _outer_product(checker: Checker, node: ast.Call) -> Value:
    values = checker.values(node.arguments)
    scalar = literals.common_scalar(values)
    scalar = scalar if scalar and scalar.is_float and not scalar.is_literal else F32
    for value, argument in zip(values, node.arguments):
        if value.type.size < 2:
            raise checker.error("type-mismatch", f"`outer_product` takes vectors, not {name_of(value.type)}", argument)
    wanted = [Parameter(types.vector(scalar, value.type.size)) for value in values]
    column, row = matching.all_passed(checker, values, wanted, node.arguments)
    return folding.apply(
        checker, types.matrix(scalar, row.type.size, column.type.size), ops.OUTER_PRODUCT, [column, row], node
    )


def _usage(intrinsic: Operation) -> str:
    parameters, _, result = intrinsic.prototype.text.replace("T|S", "T").partition(" -> ")
    usage = f"it is `{intrinsic.name}({parameters}) -> {'matrix' if result in ('', 'transposed') else result}`"
    return f"{usage}, where `T` is {intrinsic.domain}" if intrinsic.domain else usage


def _telling(codes: Sequence[str], values: Sequence[Value]) -> tuple[list[int], int]:
    """The indices of the arguments that decide `T`, and of the one among them that gives it its shape."""
    telling = [index for index, code in enumerate(codes) if code in _TELLS_T]
    return telling, next(
        (index for index in telling if values[index].type.size != 1 and codes[index] != "S"), telling[0]
    )


def _type_variable(intrinsic: Operation, domain: Domain, codes: Sequence[str], values: Sequence[Value]) -> Type:
    """What the arguments make of `T`, which may lie outside the domain."""
    telling, widest = _telling(codes, values)
    type = values[widest].type
    scalar = literals.common_scalar(sorted([values[index] for index in telling], key=literals.is_provisional))
    if not scalar or not type.scalar:
        return type
    if scalar is INT_LITERAL and (intrinsic is ops.DOT or not domain.admits(I32)):
        scalar = U32 if intrinsic in (ops.ADD_CARRY, ops.SUB_BORROW) else FLOAT_LITERAL
    if scalar.is_literal and (intrinsic.prototype.result == "B" or intrinsic.purity is not Purity.PURE):
        scalar = literals.default_scalar(scalar)
    return types.with_scalar(type, scalar) if scalar.is_float or type.size else type


def _outside_domain(
    checker: Checker,
    intrinsic: Operation,
    domain: Domain,
    generic: Type,
    values: Sequence[Value],
    nodes: Sequence[ast.Expression],
) -> Reported:
    telling, widest = _telling([parameter.code for parameter in intrinsic.prototype.parameters], values)
    culprit = next((index for index in telling if values[index].type.scalar is generic.scalar), widest)
    found = values[culprit].type
    help = None
    if found.scalar and (as_float := types.with_scalar(found, F32)) in domain:
        help = matching.conversion_help(found, as_float, nodes[culprit])
    elif intrinsic in (ops.LENGTH, ops.DISTANCE) and found.size == 1:
        help = "on scalars, write `abs`"
    message = f"`{intrinsic.name}` takes {domain}, not {name_of(found)}"
    return checker.error("type-mismatch", message, nodes[culprit], help=help)


def _check_placement(
    checker: Checker, intrinsic: Operation, arguments: Sequence[Value], node: ast.Call, expected: Type | None
) -> None:
    if intrinsic is ops.NON_UNIFORM and expected is not access.RESOURCE_INDEX:
        help = "write `table[non_uniform(i)]`"
        raise checker.error(
            "invalid-argument", "`non_uniform` only marks the index of an array of images or buffers", node, help=help
        )
    if intrinsic.family is Family.INTERPOLATION and not _is_varying(checker, arguments[0]):
        note = (
            "it takes a parameter of the fragment entry point, or a part of one with constant indices, and no builtin"
        )
        raise checker.error(
            "invalid-argument", f"`{intrinsic.word}` needs an input of the stage", node.arguments[0], note=note
        )


def _is_varying(checker: Checker, value: Value) -> bool:
    signature = checker.signature
    if not isinstance(value, Place) or not signature or ENTRY not in signature.attributes:
        return False
    is_plain = all(
        _is_interpolated(step.attributes) if isinstance(step, Field) else isinstance(step, Constant)
        for step in value.path
    )
    return is_plain and value.root in signature.parameters and _is_interpolated(value.root.attributes)


def _is_interpolated(written: Attributes) -> bool:
    return BUILTIN not in written and PER_VERTEX not in written and PER_PRIMITIVE not in written


def bitcast(checker: Checker, template: Template, node: ast.Call) -> Value:
    if not template.argument:
        raise checker.error(
            "invalid-type", "`bitcast` needs its result type", node.callee, help="write `bitcast[u32](x)`"
        )
    calls.expect_count(checker, node, "bitcast", 1)
    type, argument = template.argument, node.arguments[0]
    value = checker.value(argument)
    if isinstance(value, Constant) and value.type is INT_LITERAL and value.data > I32.greatest:
        value = literals.adapt(checker, value, U32, argument)
    value = literals.with_default_type(checker, value, argument)
    widths = [bit_width(value.type), bit_width(type)]
    if 0 in widths or widths[0] != widths[1]:
        note = f"they have {widths[0]} and {widths[1]} bits" if all(widths) else "it takes numbers and their vectors"
        raise checker.error("type-mismatch", f"cannot bitcast `{value.type}` to `{type}`", node, note=note)
    return value if value.type is type else folding.apply(checker, type, ops.BITCAST, [value], node)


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
    return Apply(VOID, ops.DEBUG_PRINT, [Constant(STRING, format), *values], node)


def _assertion(checker: Checker, assertion: Operation, node: ast.Call) -> Value:
    calls.expect_count(checker, node, assertion.word, len(assertion.prototype.parameters))
    if assertion is ops.ASSERT:
        return Apply(VOID, assertion, [_unfolded_condition(checker, node.arguments[0])], node)
    left, right, *tolerance = checker.values(node.arguments)
    first, second = node.arguments[:2]
    left, right = checker.agreeing([left, right], [first, second])
    if scalar := literals.common_scalar([left, right]):
        if scalar.is_literal:
            scalar = F32 if tolerance else literals.default_scalar(scalar)
        left = literals.adapt(checker, left, scalar, first)
    right = matching.coerce(checker, right, left.type, second, (first, f"this is {name_of(left.type)}"))
    if tolerance:
        scalar = types.innermost(left.type).scalar
        if not scalar or not scalar.is_float:
            help = "use `assert_eq`" if scalar else "give it one field at a time"
            raise checker.error("type-mismatch", f"`assert_near` takes floats, not `{left.type}`", first, help=help)
        tolerance = [matching.coerce(checker, tolerance[0], scalar, node.arguments[2])]
    return Apply(VOID, assertion, [left, right, *tolerance], node)


def _unfolded_condition(checker: Checker, node: ast.Expression) -> Value:
    """A failed test shows both sides of its comparison, so that is kept even where it is constant."""
    inner = ast.ungrouped(node)
    if not isinstance(inner, ast.Binary) or inner.operator not in operators.COMPARISONS:
        return checker.typed(node, BOOL)
    resolutions = checker.each(checker.resolve, [inner.left, inner.right])
    if all(map(typenames.is_type, resolutions)):
        return checker.typed(node, BOOL)
    left, right = checker.loaded(resolutions[0], inner.left), checker.loaded(resolutions[1], inner.right)
    if left.type.is_literal and right.type.is_literal:
        scalar = literals.default_scalar(literals.common_scalar([left, right]) or INT_LITERAL)
        left = literals.adapt(checker, left, scalar, inner.left)
    return matching.coerce(checker, operators.binary(checker, inner, left, right, folds=False), BOOL, node)
