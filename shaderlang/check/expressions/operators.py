"""The types of unary and binary operators, and of `?:`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from shaderlang.check.expressions import folding, literals
from shaderlang.check.expressions.literals import name_of
from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import FALSE, TRUE, Apply, Constant, Value
from shaderlang.ir.types import BOOL, Data, Scalar, Type, is_integer, product_type
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

COMPARISONS: Final = ops.of_family(Family.COMPARISON)
_SHIFTS: Final = ops.of_family(Family.SHIFT)
_BITWISE: Final = ops.of_family(Family.BITWISE) | _SHIFTS


def unary(checker: Checker, node: ast.Unary) -> Value:
    operator = node.operator
    if operator == "-" and isinstance(node.operand, ast.Number) and node.operand.spelling[-1] != "u":
        return literals.number(checker, node.operand, negation=node)
    operand = checker.value(node.operand)
    if operator in "+-" and isinstance(node.operand, ast.Unary) and node.spelling.startswith(operator * 2):
        message = f"SL has no `{operator * 2}`, so these are two signs that change nothing"
        advice = f"write `x {operator}= 1;` as a statement of its own"
        checker.session.warning("unused-value", message, Span(node.source, node.start, node.start + 2), help=advice)
    type, scalar = operand.type, operand.type.scalar
    if operator == "!" and type is BOOL:
        return folding.apply(checker, type, ops.NOT, [operand], node)
    if scalar and operator in "+-" and scalar.is_number:
        return operand if operator == "+" else folding.apply(checker, type, ops.NEGATE, [operand], node)
    if scalar and operator == "~" and scalar.is_integer:
        result = folding.apply(checker, type, ops.COMPLEMENT, [operand], node)
        if remake := checker.unsettled.get(operand):
            checker.unsettled[result] = lambda other: folding.apply(
                checker, types.with_scalar(type, other), ops.COMPLEMENT, [remake(other)], node
            )
        return result
    help = None
    if operator != "-" and scalar is BOOL:
        help = "write `!`" if type is BOOL else "for a vector, write `not(...)`"
    elif operator == "!" and type.size == 1 and scalar and scalar.is_number:
        help = f"compare it: `{node.operand.spelling} == 0`"
    raise checker.error("invalid-operands", f"`{operator}` cannot be applied to {name_of(type)}", node, help=help)


def binary(checker: Checker, node: ast.Binary, left: Value, right: Value, folds: bool = True) -> Value:
    is_shift = node.operator in _SHIFTS
    if not is_shift and not checker.unsettled:
        return _binary(checker, node, left, right, folds)

    # A shift's count has no say in the type of the result, unless nothing else has.
    deciding = [left] if is_shift else [left, right]
    fixed = [each for each in deciding if not each.type.is_literal and each not in checker.unsettled]

    def made_for(context: Type) -> Value:
        assert context.scalar
        first, *rest = (
            literals.adapt(checker, literals.settle(checker, each, context), context.scalar, node) for each in deciding
        )
        return _binary(checker, node, first, rest[0] if rest else right, folds)

    if fixed:
        operands = [literals.settle(checker, each, fixed[0].type) for each in deciding]
        return _binary(checker, node, operands[0], right if is_shift else operands[1], folds)
    result = _binary(checker, node, left, right if is_shift else literals.settle(checker, right, left.type), folds)
    if result.type.scalar and is_integer(result.type.scalar):
        checker.unsettled[result] = made_for
    return result


def _binary(checker: Checker, node: ast.Binary, left: Value, right: Value, folds: bool) -> Value:
    operator = node.operator
    if operator in ("&&", "||"):
        if left.type is not BOOL or right.type is not BOOL:
            raise _refuse(checker, node, left.type, right.type)
        return folding.conditional(left, right, FALSE) if operator == "&&" else folding.conditional(left, TRUE, right)

    written = left.type, right.type
    if left.type.is_literal or right.type.is_literal:
        left, right = _meet(checker, node, left, right)
    scalar, other = left.type.scalar, right.type.scalar
    if not scalar or not other or not _takes(operator, scalar, other):
        raise _refuse(checker, node, *written)
    if not left.type.size or not right.type.size:
        found = _on_matrices(ops.OPERATIONS[operator], left.type, right.type)
        if found is None:
            raise _refuse(checker, node, *written)
        return folding.apply(checker, found[1], found[0], [left, right], node)

    size = max(left.type.size, right.type.size)
    if left.type.size != right.type.size:
        if min(left.type.size, right.type.size) > 1:
            raise _refuse(checker, node, *written)
        left, right = folding.splat(left, size), folding.splat(right, size)
    if scalar.is_integer and isinstance(right, Constant):
        _check_constant_operand(checker, node, scalar, right.data)
    type = types.vector(BOOL, size) if operator in COMPARISONS else left.type
    if not folds:
        return Apply(type, ops.OPERATIONS[operator], [left, right], node)
    return folding.apply(checker, type, ops.OPERATIONS[operator], [left, right], node)


def _meet(checker: Checker, node: ast.Binary, left: Value, right: Value) -> tuple[Value, Value]:
    """Let a literal take the type of the other operand."""
    scalar = literals.common_scalar([left, right])
    if scalar is None:
        return left, right
    are_constant = isinstance(left, Constant) and isinstance(right, Constant)
    if scalar.is_literal and node.operator in COMPARISONS and not are_constant:
        scalar = literals.default_scalar(scalar)
    if node.operator in _SHIFTS and scalar.is_integer and isinstance(right, Constant) and right.type.size:
        _check_constant_operand(checker, node, scalar, right.data)
    return literals.adapt(checker, left, scalar, node.left), literals.adapt(checker, right, scalar, node.right)


def _takes(operator: str, scalar: Scalar, other: Scalar) -> bool:
    if operator in _BITWISE:
        return scalar.is_integer and other.is_integer and (scalar is other or operator in _SHIFTS)
    return scalar is other and (scalar.is_number or operator in ("==", "!="))


def _on_matrices(operator: Operation, left: Type, right: Type) -> tuple[Operation, Type] | None:
    """What an operator means where an operand is a matrix, and the type of its result."""
    if operator in (ops.ADD, ops.SUBTRACT) and left is right:
        return operator, left
    if operator is ops.DIVIDE and right.size == 1:
        return ops.MATRIX_OVER_SCALAR, left
    if operator is not ops.MULTIPLY:
        return None
    if right.size == 1:
        return ops.MATRIX_TIMES_SCALAR, left
    if left.size == 1:
        return ops.SCALAR_TIMES_MATRIX, right
    product = product_type(left, right)
    return (ops.PRODUCT, product) if product else None


def _check_constant_operand(checker: Checker, node: ast.Binary, scalar: Scalar, data: Data) -> None:
    for number in data if isinstance(data, tuple) else [data]:
        if node.operator in ("/", "%") and number == 0:
            raise checker.error("division-by-zero", "division by zero", node.right, "this is zero")
        if node.operator in _SHIFTS and not 0 <= number < scalar.bits:
            note = f"a constant count is 0 to {scalar.bits - 1}"
            raise checker.error("shift-out-of-range", f"cannot shift by {number}", node.right, note=note)


def _refuse(checker: Checker, node: ast.Binary, left: Type, right: Type) -> Reported:
    operator = node.operator
    return checker.error(
        "invalid-operands",
        f"`{operator}` cannot be applied to {name_of(left)} and {name_of(right)}",
        Span(node.source, node.operator_start, node.operator_start + len(operator)),
        related=[(node.left, name_of(left)), (node.right, name_of(right))],
        help=_operand_help(node, left, right),
    )


def _operand_help(node: ast.Binary, left: Type, right: Type) -> str | None:
    operator = node.operator
    if operator in ("&&", "||"):
        culprit, span = (right, node.right) if left is BOOL else (left, node.left)
        return literals.conversion_help(culprit, BOOL, span)
    if operator in COMPARISONS and isinstance(node.left, ast.Binary) and node.left.operator in COMPARISONS:
        return "comparisons do not chain; join two with `&&`"
    if not left.scalar or not right.scalar or (operator in COMPARISONS and not (left.size and right.size)):
        return "only scalars and vectors compare" if operator in COMPARISONS else None
    if operator in _BITWISE and BOOL in (left, right):
        if left is right:
            return f"on `bool`, write `{ {'&': '&&', '|': '||'}.get(operator, '!=') }`"
        return f"a comparison binds tighter than `{operator}`; add parentheses"
    if operator in _BITWISE and (left.scalar.is_float or right.scalar.is_float):
        return "it takes integers; for a power, write `pow(x, y)`" if operator == "^" else "it takes integers"
    if left.scalar is not right.scalar and not (left.is_literal and right.is_literal):
        if right.scalar.is_float and (not left.scalar.is_float or left.is_literal):
            left, right, span = right, left, node.left
        else:
            span = node.right
        assert left.scalar
        wanted = literals.default_scalar(left) if left.is_literal else left.scalar
        if not right.is_literal:
            return literals.conversion_help(right, types.with_scalar(right, wanted), span)
    if operator == "*" and not (left.size and right.size):
        return "the columns on the left must be as many as the rows on the right"
    return None


def ternary(checker: Checker, node: ast.Ternary) -> Value:
    try:
        condition = _choice(checker, node)
    except Reported:
        _arms(checker, node)
        raise
    then, otherwise = _arms(checker, node)
    return folding.conditional(condition, then, otherwise)


def _choice(checker: Checker, node: ast.Ternary) -> Value:
    condition = checker.value(node.condition)
    if condition.type.scalar is BOOL and condition.type is not BOOL:
        help = "to choose for each component, write `select(condition, a, b)`; else reduce it with `all` or `any`"
        raise checker.error("type-mismatch", f"expected `bool`, found `{condition.type}`", node.condition, help=help)
    return literals.coerce(checker, condition, BOOL, node.condition)


def _arms(checker: Checker, node: ast.Ternary) -> tuple[Value, Value]:
    then, otherwise = checker.values([node.then, node.otherwise])
    if scalar := literals.common_scalar([then, otherwise]):
        then = literals.adapt(checker, then, scalar, node.then)
    because = (node.then, f"this is {name_of(then.type)}")
    return then, literals.coerce(checker, otherwise, then.type, node.otherwise, because)
