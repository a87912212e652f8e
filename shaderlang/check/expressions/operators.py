"""The types of unary and binary operators, and of `?:`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from shaderlang.check.expressions import folding, literals, matching
from shaderlang.check.expressions.literals import name_of
from shaderlang.check.expressions.matching import Parameter
from shaderlang.check.origins import Archetype
from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import FALSE, TRUE, Apply, Constant, Value
from shaderlang.ir.types import BOOL, Array, Pointer, Scalar, Struct, Type, is_integer, product_type, scalar_of
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

COMPARISONS: Final = ops.of_family(Family.COMPARISON)
_SHIFTS: Final = ops.of_family(Family.SHIFT)
_BITWISE: Final = ops.of_family(Family.BITWISE) | _SHIFTS


class Overload:
    """What a binary operator means for operands of two types."""

    def __init__(self, operation: Operation, left: Type, right: Type, result: Type) -> None:
        self.operation = operation
        self.left = left
        self.right = right
        self.result = result


def operand_expectation(operator: str, expected: Type | None) -> Type | None:
    """What the type that is expected of an operator says of its operands: at most, which integers they hold."""
    scalar = expected.scalar if expected else None
    return scalar if scalar and is_integer(scalar) and operator not in COMPARISONS else None


def right_expectation(operator: str, expected: Type | None) -> Type | None:
    return None if operator in _SHIFTS else operand_expectation(operator, expected)


def unary(checker: Checker, node: ast.Unary, expected: Type | None) -> Value:
    operator = node.operator
    if operator == "-" and isinstance(node.operand, ast.Number) and node.operand.spelling[-1] != "u":
        return literals.number(checker, node.operand, negation=node)
    operand = checker.operand(checker.resolve(node.operand, operand_expectation(operator, expected)), node.operand)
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
        if literals.is_provisional(operand):
            return literals.provisional(result, Apply(type, ops.COMPLEMENT, [operand], node))
        return result
    if operator == "-":
        from shaderlang.check.expressions import user_operators

        if negated := user_operators.unary(checker, node, operand):
            return negated
    help = None
    if operator != "-" and scalar is BOOL:
        help = "write `!`" if type is BOOL else "for a vector, write `not(...)`"
    elif operator == "!" and type.size == 1 and scalar and scalar.is_number:
        help = f"compare it: `{node.operand.spelling} == 0`"
    raise checker.error("invalid-operands", f"`{operator}` cannot be applied to {name_of(type)}", node, help=help)


def binary(
    checker: Checker, node: ast.Binary, left: Value, right: Value, expected: Type | None = None, folds: bool = True
) -> Value:
    operator = node.operator
    if operator in ("&&", "||"):
        if left.type is not BOOL or right.type is not BOOL:
            raise _refuse(checker, node, left.type, right.type)
        return folding.conditional(left, right, FALSE) if operator == "&&" else folding.conditional(left, TRUE, right)
    operation = ops.OPERATIONS[operator]
    if left.type is right.type and left.type.size and operation.family is Family.ARITHMETIC:
        if scalar_of(left.type).is_float:  # The commonest case by far, in which nothing is left to decide.
            return folding.apply(checker, left.type, operation, [left, right], node)
    if isinstance(left.type, Pointer):
        from shaderlang.check.expressions import pointers

        if result := pointers.binary(checker, node, left, right):
            return result
    is_shift = operation.family is Family.SHIFT
    if is_shift:
        right = literals.final(right)  # A count has a type of its own.

    found = _meaning(operation, left, right, expected)
    if not found:
        return _otherwise(checker, node, left, right, expected, folds)
    scalar, overload = found
    is_open = _is_open(left) and (is_shift or _is_open(right))
    if is_shift:
        # A literal count is refused as a count, before it is refused as a number of that type.
        folding.check_right_operand(checker, operation, scalar, right, node)
    operands = [
        _operand(checker, left, overload.left, node.left),
        _operand(checker, right, overload.right, node.right),
    ]
    if scalar is BOOL and operation.family is Family.BITWISE:
        return _on_truths(checker, node, operands[0], operands[1])
    if not folds:
        return Apply(overload.result, overload.operation, operands, node)
    result = folding.apply(checker, overload.result, overload.operation, operands, node)
    if is_open and is_integer(scalar_of(result.type)):
        return literals.provisional(result, Apply(result.type, operation, [left, right], node))
    return result


def _meaning(operation: Operation, left: Value, right: Value, expected: Type | None) -> tuple[Scalar, Overload] | None:
    """The component type that literals among the operands take, and what the operator then does."""
    scalar = _offered_scalar(operation, left, right, expected)
    overload = scalar and _overload(
        operation, literals.type_when_offered(left, scalar), literals.type_when_offered(right, scalar)
    )
    return (scalar, overload) if scalar and overload else None


def _otherwise(
    checker: Checker, node: ast.Binary, left: Value, right: Value, expected: Type | None, folds: bool
) -> Value:
    """Where none of SL's own operators takes the operands as they are."""
    # Between numbers it is nearly always a constant, so that spares most shaders the search for a method.
    if checker.has_bare_constants and left.type.scalar and right.type.scalar:
        from shaderlang.check.expressions.bare_constants import all_written_in

        first, second = all_written_in(checker, [left, right], [node.left, node.right])
        if _meaning(ops.OPERATIONS[node.operator], first, second, expected):
            return binary(checker, node, first, second, expected, folds)
    from shaderlang.check.expressions import user_operators

    if result := user_operators.binary(checker, node, left, right):
        return result
    # These come last, since a method has always been free to mean them.
    if isinstance(left.type, Pointer):
        from shaderlang.check.expressions import pointers

        if node.operator == "-" and pointers.is_step(right):
            return pointers.stepped_back(checker, left, right, node)
    if node.operator in ("==", "!=") and isinstance(left.type, Array) and isinstance(right.type, Array):
        first, second = checker.agreeing([left, right], [node.left, node.right])
        if first.type is not left.type or second.type is not right.type:
            return binary(checker, node, first, second, expected, folds)
    raise _refuse(checker, node, left.type, right.type)


def _on_truths(checker: Checker, node: ast.Binary, left: Value, right: Value) -> Value:
    """`&`, `|` and `^` on `bool`s, as operations that evaluate both sides."""
    type = left.type
    if node.operator == "^":
        return folding.apply(checker, type, ops.OPERATIONS["!="], [left, right], node)
    choices = (
        [right, folding.splat(FALSE, type.size)] if node.operator == "&" else [folding.splat(TRUE, type.size), right]
    )
    return folding.apply(checker, type, ops.SELECT, [left, *choices], node)


def is_predefined(symbol: str, operands: Sequence[Type]) -> bool:
    """Whether SL has an operator on values of these types."""
    left, right = operands[0], operands[-1]
    if len(operands) == 1:
        return left.scalar is not None and left.scalar.is_number
    if isinstance(left, Pointer):
        return (symbol == "+" and is_integer(right)) or (symbol == "==" and isinstance(right, Pointer))
    return (symbol == "==" and left is right) or _overload(ops.OPERATIONS[symbol], left, right) is not None


def _is_open(value: Value) -> bool:
    return value.type.is_literal or literals.is_provisional(value)


def _operand(checker: Checker, value: Value, type: Type, span: Span) -> Value:
    if value.type is type:
        return value
    return matching.passed(checker, value, Parameter(type, also_takes="scalar"), span)


def _offered_scalar(operation: Operation, left: Value, right: Value, expected: Type | None) -> Scalar | None:
    """The component type that literals and provisional values among the operands are to take."""
    is_shift = operation.family is Family.SHIFT
    if not _is_open(left):
        return left.type.scalar
    if not is_shift and not _is_open(right):
        return right.type.scalar
    scalar = literals.common_scalar([left, right])
    if scalar is None:
        return None
    if scalar.is_literal:
        are_constant = isinstance(left, Constant) and isinstance(right, Constant)
        is_tested = operation.family is Family.COMPARISON and not are_constant
        return literals.default_scalar(scalar) if is_tested else scalar
    # A shift's count has a say in the type of the result only where nothing else has.
    wanted = operand_expectation(operation.name, expected)
    return wanted.scalar if wanted and scalar.is_integer else scalar


def _overload(operation: Operation, left: Type, right: Type) -> Overload | None:
    if not left.scalar or not right.scalar or not _takes(operation.name, left.scalar, right.scalar):
        return None
    if not left.size or not right.size:
        found = _on_matrices(operation, left, right)
        return Overload(found[0], left, right, found[1]) if found else None
    size = max(left.size, right.size)
    if left.size != right.size:
        if min(left.size, right.size) > 1:
            return None
        left, right = types.vector(left.scalar, size), types.vector(right.scalar, size)
    return Overload(operation, left, right, types.vector(BOOL, size) if operation.family is Family.COMPARISON else left)


def _takes(operator: str, scalar: Scalar, other: Scalar) -> bool:
    if operator in _BITWISE and scalar is BOOL:
        return other is BOOL and operator not in _SHIFTS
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


def _refuse(checker: Checker, node: ast.Binary, left: Type, right: Type) -> Reported:
    from shaderlang.check.suggestions import target_help

    operator = node.operator
    retyping = None
    if operator not in COMPARISONS and operator not in _BITWISE:
        retyping = target_help(checker, node.left, right) or target_help(checker, node.right, left)
    return checker.error(
        "invalid-operands",
        f"`{operator}` cannot be applied to {name_of(left)} and {name_of(right)}",
        node.mark,
        related=[(node.left, name_of(left)), (node.right, name_of(right))],
        help=retyping or _operand_help(node, left, right),
    )


def _operand_help(node: ast.Binary, left: Type, right: Type) -> str | None:
    operator = node.operator
    if operator in ("&&", "||"):
        culprit, span = (right, node.right) if left is BOOL else (left, node.left)
        return matching.conversion_help(culprit, BOOL, span)
    if operator in COMPARISONS and isinstance(node.left, ast.Binary) and node.left.operator in COMPARISONS:
        return "comparisons do not chain; join two with `&&`"
    if isinstance(left, Pointer) or isinstance(right, Pointer):
        return "a pointer has `==` and `!=` with its like, and `p + i` and `p - i` with an integer"
    if not left.scalar or not right.scalar or (operator in COMPARISONS and not (left.size and right.size)):
        if operator in ("==", "!="):
            return left.promise if isinstance(left, Archetype) else "both sides must have one type"
        if operator in COMPARISONS:
            return "only scalars and vectors have an order"
        is_definable = isinstance(left, Struct) and operator not in _BITWISE
        return f'a method with `[operator("{operator}")]` gives `{left}` this operator' if is_definable else None
    if operator in _BITWISE and operator not in _SHIFTS and BOOL in (left, right):
        return f"a comparison binds tighter than `{operator}`; add parentheses"
    if operator in _BITWISE and (left.scalar.is_float or right.scalar.is_float):
        return "it takes integers; for a power, write `pow(x, y)`" if operator == "^" else "it takes integers"
    if left.scalar is not right.scalar and not (left.is_literal and right.is_literal):
        if right.scalar.is_float and (not left.scalar.is_float or left.is_literal):
            left, right, span = right, left, node.left
        else:
            span = node.right
        wanted = literals.default_scalar(left) if left.is_literal else scalar_of(left)
        if not right.is_literal:
            return matching.conversion_help(right, types.with_scalar(right, wanted), span)
    if operator == "*" and not (left.size and right.size):
        return "the columns on the left must be as many as the rows on the right"
    return None


def ternary(checker: Checker, node: ast.Ternary, expected: Type | None) -> Value:
    try:
        condition = _choice(checker, node)
    except Reported:
        _arms(checker, node, expected)
        raise
    then, otherwise = _arms(checker, node, expected)
    return folding.conditional(condition, then, otherwise)


def _choice(checker: Checker, node: ast.Ternary) -> Value:
    condition = checker.value(node.condition)
    if condition.type.scalar is BOOL and condition.type is not BOOL:
        help = "to choose for each component, write `select(condition, a, b)`; else reduce it with `all` or `any`"
        raise checker.error("type-mismatch", f"expected `bool`, found `{condition.type}`", node.condition, help=help)
    return matching.coerce(checker, condition, BOOL, node.condition)


def _arm_expectation(arm: ast.Expression, expected: Type | None) -> Type | None:
    """Only a call is told what the context expects. A shift must first meet the other arm, in its count's type."""
    is_told = type(ast.ungrouped(arm)) in (ast.Call, ast.Ternary)
    return expected if is_told and expected and expected.is_plain else None


def _arms(checker: Checker, node: ast.Ternary, expected: Type | None) -> tuple[Value, Value]:
    arms = [node.then, node.otherwise]
    then, otherwise = checker.each(lambda arm: checker.value(arm, _arm_expectation(arm, expected)), arms)
    then, otherwise = checker.agreeing([then, otherwise], arms)
    if scalar := literals.common_scalar([then, otherwise]):
        then = literals.adapt(checker, then, scalar, node.then)
    because = (node.then, f"this is {name_of(then.type)}")
    return then, matching.coerce(checker, otherwise, then.type, node.otherwise, because)
