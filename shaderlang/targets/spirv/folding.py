"""Folds the constants that reach an operation through variables, which the checker does not follow."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir.evaluate import arithmetic, evaluator
from shaderlang.ir.tree import Apply, Constant, Convert, Value
from shaderlang.ir.types import Data, Scalar, Type, indexable
from shaderlang.targets.spirv.composites import CONSTANTS
from shaderlang.targets.spirv.instructions import Instruction, to_bytes
from shaderlang.targets.spirv.pool import Pool
from shaderlang.targets.spirv.spec import Op


def with_constants(node: Apply, operands: Sequence[Instruction]) -> Apply:
    """The node with a `Constant` for each argument that came out as one."""
    return node.with_arguments([_known(argument, operand) for argument, operand in zip(node.arguments, operands)])


def applied(pool: Pool, node: Apply) -> Instruction | None:
    operands = [each.data for each in node.arguments if isinstance(each, Constant)]
    if len(operands) < len(node.arguments) or not node.operation.evaluate or not _can_be_constant(node.type):
        return None
    try:
        return pool.constant(node.type, node.operation.result_of(node.type, node.arguments[0].type, operands))
    except arithmetic.NoResult:
        return None


def converted(pool: Pool, node: Convert, operand: Instruction) -> Instruction | None:
    known = _known(node.operand, operand)
    if isinstance(known, Constant) and _can_be_constant(node.type):
        return pool.constant(node.type, evaluator.converted(node.type, known.data))
    return None


def _can_be_constant(type: Type) -> bool:
    """A narrow constant takes a capability that a narrow number which is only stored does not."""
    return type.scalar is not None and type.scalar.bits >= 32


def _known(argument: Value, operand: Instruction) -> Value:
    if operand.op in CONSTANTS and argument.type.scalar and not isinstance(argument, Constant):
        return Constant(argument.type, _data(argument.type, operand))
    return argument


def _data(type: Type, constant: Instruction) -> Data:
    if constant.op == Op.ConstantNull:
        return type.zero
    if not isinstance(type, Scalar):
        return tuple([_data(indexable(type).element, part) for part in constant.operands])
    if constant.op == Op.Constant:
        return arithmetic.from_bytes(type, to_bytes(constant.operands))[0]
    return constant.op == Op.ConstantTrue
