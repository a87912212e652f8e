"""The types of operators, and where SL's differ from GLSL's."""

from __future__ import annotations

from shaderlang.glsl.check.conversions import common_scalar, cost, implicit
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.layout import end_of, extent
from shaderlang.glsl.ir.tree import Operator, Value
from shaderlang.glsl.ir.types import BOOL, INT, Image, Numeric, Opaque, Pointer, Type, is_same, numeric
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.numbers import remainder
from shaderlang.glsl.problems import Problem, invalid, unsupported
from shaderlang.ir.layout import round_up

_ON_INTEGERS = ("%", "&", "|", "^")
_ORDERINGS = ("<", ">", "<=", ">=")


def unary(at: Token, operand: Value) -> Value:
    type, operator = operand.type, at.text
    is_fit = isinstance(type, Numeric) and {"!": type is BOOL, "~": type.is_integer}.get(
        operator, type.scalar != "bool"
    )
    if not is_fit:
        raise invalid(f"`{operator}` does not take a `{type}`", at)
    if operator == "-" and isinstance(operand, tree.Literal) and operand.value == -(2**31):
        return operand
    return operand if operator == "+" else Operator(type, [operand], operator)


def binary(operator: str, left: Value, right: Value, at: Token) -> Value:
    if isinstance(left.type, Pointer) or isinstance(right.type, Pointer):
        return _on_pointers(operator, left, right, at)
    if operator in ("==", "!="):
        return _equality(operator, left, right, at)
    first, second = left.type, right.type
    if not isinstance(first, Numeric) or not isinstance(second, Numeric):
        raise _mismatch(operator, left, right, at)
    if operator in ("&&", "||", "^^") and first is second is BOOL:
        return Operator(BOOL, [left, right], "!=" if operator == "^^" else operator)
    if operator in ("<<", ">>") and first.is_integer and second.is_integer and second.size in (1, first.size):
        return Operator(first, [left, right], operator)
    scalar = common_scalar([first.scalar, second.scalar])
    type = _result(operator, first.of(scalar), second.of(scalar)) if scalar and scalar != "bool" else None
    if not scalar or not type:
        raise _mismatch(operator, left, right, at)
    left, right = build.convert(left, scalar), build.convert(right, scalar)
    if operator == "%" and type is INT and (folded := _constant_remainder(left, right)):
        return folded
    if type.is_matrix and operator != "*" and (first is not second or operator == "/"):
        if operator != "/" or second.is_matrix:
            return by_columns(operator, left, right, at)
    return Operator(type, [left, right], operator)


def _constant_remainder(left: Value, right: Value) -> Value | None:
    """glslang gives a remainder of constants the sign of the dividend. Any other has the divisor's, as in SL."""
    dividend, divisor = integer_of(left), integer_of(right)
    if dividend is None or not divisor or (dividend < 0) == (divisor < 0):
        return None
    return build.number(remainder(dividend, divisor))


def _result(operator: str, first: Numeric, second: Numeric) -> Numeric | None:
    if operator in _ORDERINGS:
        return BOOL if first.components == second.components == 1 else None
    if operator not in ("+", "-", "*", "/") and not (operator in _ON_INTEGERS and first.is_integer):
        return None
    if 1 in (first.components, second.components):
        return second if first.components == 1 else first
    if operator != "*" or not (first.is_matrix or second.is_matrix):
        return first if first is second else None
    if not first.is_matrix:
        return numeric(first.scalar, second.columns) if first.size == second.size else None
    return numeric(first.scalar, first.size, second.columns) if first.columns == second.size else None


def by_columns(operator: str, left: Value, right: Value, at: Token) -> Value:
    """An operator on each component of a matrix."""
    type = build.shape_of(left if build.shape_of(left).is_matrix else right)
    column = numeric(type.scalar, type.size)

    def part(value: Value, index: int) -> Value:
        return tree.Index(column, [value, build.number(index)]) if value.type is type else value

    def matrix(operands: list[Value]) -> Value:
        columns = [
            Operator(column, [part(each, index) for each in operands], operator) for index in range(type.columns)
        ]
        return tree.Construct(type, columns)

    return build.sharing_all([left, right], "operand", at, matrix)


def unified(left: Value, right: Value, at: Token) -> list[Value]:
    type = right.type if cost(left.type, right.type) is not None else left.type
    return [implicit(left, type, at), implicit(right, type, at)]


def _equality(operator: str, left: Value, right: Value, at: Token) -> Value:
    operands = unified(left, right, at)
    type = operands[0].type
    if isinstance(type, (Image, Opaque)):
        raise _mismatch(operator, left, right, at)
    if isinstance(type, Numeric) and type.size > 1 and not type.is_matrix:
        each = Operator(type.of("bool"), operands, operator)
        return tree.Intrinsic(BOOL, [each], "all({0})" if operator == "==" else "any({0})")
    return Operator(BOOL, operands, operator)


def _on_pointers(operator: str, left: Value, right: Value, at: Token) -> Value:
    if operator in ("==", "!=") and is_same(left.type, right.type):
        return Operator(BOOL, [left, right], operator)
    if operator == "+" and isinstance(right.type, Pointer) and build.is_repeatable(left) and build.is_repeatable(right):
        left, right = right, left
    if operator not in ("+", "-") or not (isinstance(right.type, Numeric) and right.type.is_integer):
        raise unsupported(f"`{operator}` on a `{left.type}` and a `{right.type}`", at)
    require_natural_stride(left.type, at)
    if operator == "-":
        count = build.convert(right, "i32" if right.type.scalar == "i32" else "i64")
        right = Operator(count.type, [count], "-")
    return Operator(left.type, [left, right], "+")


def require_natural_stride(pointer: Type, at: Token) -> None:
    """GLSL rounds the step of a reference up to its `buffer_reference_align`, and SL to the alignment of its target."""
    assert isinstance(pointer, Pointer) and pointer.target.qualifiers
    qualifiers = pointer.target.qualifiers
    packing = qualifiers.packing or "std430"
    size, _ = extent(pointer.target, packing, False, at)
    given = qualifiers.values.get("buffer_reference_align")
    if round_up(end_of(pointer.target, packing), (given and integer_of(given)) or 16) != size:
        raise unsupported("arithmetic on a reference whose `buffer_reference_align` is not that of its target", at)


def _mismatch(operator: str, left: Value, right: Value, at: Token) -> Problem:
    return invalid(f"`{operator}` does not take a `{left.type}` and a `{right.type}`", at)
