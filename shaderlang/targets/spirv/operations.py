"""The instructions for operators, conversions and the intrinsics that compute a value from their operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.analysis.bit_fields import has_safe_bit_field
from shaderlang.ir.analysis.quotients import may_overflow
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Constant, as_place
from shaderlang.ir.types import BOOL, F32, I32, U32, Data, Kind, Matrix, Scalar, Type, indexable, scalar_of
from shaderlang.targets.spirv import composites
from shaderlang.targets.spirv.instructions import Global, Instruction
from shaderlang.targets.spirv.opcodes import CARRIES, CONVERSIONS, CORE, EXTENDED, NEUTRALS, SPLITS, pick
from shaderlang.targets.spirv.spec import Op
from shaderlang.targets.spirv.ssa import Builder

if TYPE_CHECKING:
    from shaderlang.targets.spirv.values import ValueEmitter

Operands: TypeAlias = Sequence[Instruction]
#: Emits an operation, its arguments included.
Emitter: TypeAlias = Callable[["ValueEmitter", Apply], Instruction]


def _core(builder: Builder, op: int, type: Global, operands: Operands) -> Instruction:
    if op in NEUTRALS:
        neutral, commutes = NEUTRALS[op]
        if _is_filled_with(operands[1], neutral):
            return operands[0]
        if commutes and _is_filled_with(operands[0], neutral):
            return operands[1]
    return builder.pure(op, type, *operands)


def _is_filled_with(value: Instruction, word: int) -> bool:
    if value.op == Op.ConstantComposite:
        value = composites.splatted(value) or value
    return value.op == Op.Constant and value.operands == (word,)


def _plain(builder: Builder, operation: Operation, type: Type, operand: Type, operands: Operands) -> Instruction:
    """The one instruction of an operation whose first operand has the type `operand`."""
    result = builder.pool.type(type)
    if opcodes := CORE.get(operation):
        return _core(builder, pick(opcodes, operand), result, operands)
    return builder.pure(Op.ExtInst, result, builder.pool.glsl, pick(EXTENDED[operation], operand), *operands)


def _direct(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    return _plain(builder, node.operation, node.type, node.arguments[0].type, operands)


def filled(builder: Builder, type: Type, number: Data) -> Instruction:
    return builder.pool.constant(type, (number,) * type.size if type.size > 1 else number)


def _by_columns(builder: Builder, type: Type, column: Callable[[int], Instruction]) -> Instruction:
    columns = [column(index) for index in range(indexable(type).length)]
    return composites.construct(builder, builder.pool.type(type), columns)


def _additive(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    if not isinstance(type, Matrix):
        return _plain(builder, node.operation, type, type, operands)

    def column(index: int) -> Instruction:
        columns = [composites.extract(builder, each, index) for each in operands]
        return _plain(builder, node.operation, type.element, type, columns)

    return _by_columns(builder, type, column)


def _multiply(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    if type.size > 1 and type.scalar and type.scalar.is_float:
        for vector, other in (operands, reversed(operands)):
            if scalar := composites.splatted(other):
                return _core(builder, Op.VectorTimesScalar, builder.pool.type(type), [vector, scalar])
    return _plain(builder, ops.MULTIPLY, type, type, operands)


def _scale_matrix(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    scalar, matrix = operands
    return _plain(builder, ops.MATRIX_TIMES_SCALAR, node.type, node.type, [matrix, scalar])


def _divide_matrix(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = indexable(node.type)
    matrix, divisor = operands[0], composites.construct(builder, builder.pool.type(type.element), operands[1:])
    return _by_columns(
        builder,
        type,
        lambda i: _plain(builder, ops.DIVIDE, type.element, type, [composites.extract(builder, matrix, i), divisor]),
    )


def _product(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    left, right = (argument.type for argument in node.arguments)
    op = Op.VectorTimesMatrix if left.size else Op.MatrixTimesVector if right.size else Op.MatrixTimesMatrix
    return builder.pure(op, builder.pool.type(node.type), *operands)


class _Integers:
    """Operations on operands of one signed type."""

    def __init__(self, builder: Builder, type: Type) -> None:
        self._builder = builder
        self._type = type
        self.flags = types.with_scalar(type, BOOL)

    def apply(self, operation: Operation, *operands: Instruction) -> Instruction:
        return _plain(self._builder, operation, self._type, self._type, operands)

    def compare(self, operation: Operation, *operands: Instruction) -> Instruction:
        return _plain(self._builder, operation, self.flags, self._type, operands)


def _divide(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    """`OpSDiv` of the least integer by -1 is undefined. By 1 it gives what wrapping would."""
    type, (a, b) = node.type, operands
    if not may_overflow(node):
        return _plain(builder, ops.DIVIDE, type, type, operands)
    on, least = _Integers(builder, type), filled(builder, type, scalar_of(type).least)
    bits = on.apply(ops.OR, on.apply(ops.XOR, a, least), on.apply(ops.COMPLEMENT, b))
    overflows = on.compare(ops.EQUAL, bits, filled(builder, type, 0))
    b = on.apply(ops.SELECT, overflows, filled(builder, type, 1), b)
    return on.apply(ops.DIVIDE, a, b)


def _remainder(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    if not scalar_of(type).is_signed:
        return _plain(builder, ops.REMAINDER, type, type, operands)
    on = _Integers(builder, type)

    # Vulkan leaves `OpSMod` and `OpSRem` undefined for negative operands, but not `OpSDiv`.
    (a, b), divisor, zero = operands, node.arguments[1], filled(builder, type, 0)
    numbers = () if not isinstance(divisor, Constant) else divisor.data if type.size > 1 else (divisor.data,)
    if numbers and all(number > 0 and number.bit_count() == 1 for number in numbers):
        masks = arithmetic.each(lambda number: number - 1, numbers if type.size > 1 else numbers[0])
        return on.apply(ops.AND, a, builder.pool.constant(type, masks))
    rest = on.apply(ops.SUBTRACT, a, on.apply(ops.MULTIPLY, b, _divide(builder, node, operands)))
    if numbers and min(numbers) > 0:
        is_off = on.compare(ops.LESS, rest, zero)
    else:
        has_other_sign = on.compare(ops.LESS, on.apply(ops.XOR, rest, b), zero)
        is_not_zero = on.compare(ops.NOT_EQUAL, rest, zero)
        is_off = builder.pure(Op.LogicalAnd, builder.pool.type(on.flags), has_other_sign, is_not_zero)
    return on.apply(ops.SELECT, is_off, on.apply(ops.ADD, rest, b), rest)


def _shift(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    (value, count), written = operands, node.arguments[1]
    type, mask = written.type, scalar_of(node.type).bits - 1
    if isinstance(written, Constant):
        count = builder.pool.constant(type, arithmetic.each(lambda number: number & mask, written.data))
    else:
        count = _plain(builder, ops.AND, type, type, [count, filled(builder, type, mask)])
    return _direct(builder, node, [value, count])


def _bit_field(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    """SPIR-V leaves a field undefined that goes past the width of its integer."""
    *values, offset, count = operands
    if not has_safe_bit_field(node):
        width = builder.pool.unsigned(scalar_of(node.type).bits)
        offset = _plain(builder, ops.MIN, U32, U32, [offset, width])
        count = _plain(builder, ops.MIN, U32, U32, [count, _plain(builder, ops.SUBTRACT, U32, U32, [width, offset])])
    return _direct(builder, node, [*values, offset, count])


def _saturate(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    return _plain(builder, ops.CLAMP, type, type, [*operands, filled(builder, type, 0.0), filled(builder, type, 1.0)])


def _tanh(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    """Vulkan lets a driver work it out from `exp`, which overflows, and then gives NaN."""
    type, limit = node.type, arithmetic.tanh_limit(scalar_of(node.type))
    bounds = [filled(builder, type, -limit), filled(builder, type, limit)]
    return _plain(builder, ops.TANH, type, type, [_plain(builder, ops.CLAMP, type, type, [*operands, *bounds])])


def _diagonal(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = indexable(node.type)
    zero, vector = filled(builder, scalar_of(type), 0.0), builder.pool.type(type.element)
    return _by_columns(
        builder,
        type,
        lambda column: composites.construct(
            builder, vector, [operands[0] if row == column else zero for row in range(type.element.size)]
        ),
    )


def _resize(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type, source = indexable(node.type), indexable(node.arguments[0].type)
    rows, old_rows = type.element.size, source.element.size
    vector = builder.pool.type(type.element)

    def column(index: int) -> Instruction:
        identity = [filled(builder, scalar_of(type), float(row == index)) for row in range(rows)]
        if index >= source.length:
            return composites.construct(builder, vector, identity)
        old = composites.extract(builder, operands[0], index)
        if rows <= old_rows:
            return composites.swizzle(builder, vector, old, range(rows))
        return composites.construct(builder, vector, [old, *identity[old_rows:]])

    return _by_columns(builder, type, column)


def _split(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, pool = emitter.builder, emitter.pool
    operand, place = node.arguments[0], as_place(node.arguments[1])
    type = pool.shared(Op.TypeStruct, None, pool.type(node.type), pool.type(place.type))
    pair = builder.pure(Op.ExtInst, type, pool.glsl, SPLITS[node.operation], emitter.value(operand))
    emitter.write(place, emitter.locate(place), composites.extract(builder, pair, 1))
    return composites.extract(builder, pair, 0)


def _halves(builder: Builder, operation: Operation, type: Type, operands: Operands) -> list[Instruction]:
    """The low and the high half of an exact result."""
    pool = builder.pool
    pair = builder.pure(
        pick(CARRIES[operation], type), pool.shared(Op.TypeStruct, None, *[pool.type(type)] * 2), *operands
    )
    return [composites.extract(builder, pair, index) for index in (0, 1)]


def _carry(emitter: ValueEmitter, node: Apply) -> Instruction:
    *operands, written = node.arguments
    low, high = _halves(emitter.builder, node.operation, node.type, [emitter.value(each) for each in operands])
    emitter.write(as_place(written), emitter.locate(as_place(written)), high)
    return low


def _dot(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type, vector = node.type, node.arguments[0].type
    if scalar_of(type).is_float:
        return _direct(builder, node, operands)
    products = _plain(builder, ops.MULTIPLY, vector, vector, operands)
    total, *rest = [composites.extract(builder, products, index) for index in range(vector.size)]
    for each in rest:
        total = _plain(builder, ops.ADD, type, type, [total, each])
    return total


def _advance(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    """In words, so that it takes no 64-bit integer unless the index is one."""
    pool, (address, index, stride), type = builder.pool, operands, scalar_of(node.arguments[1].type)
    factors = [index, convert(builder, type, U32, stride)]
    if type.bits == 64:
        words = builder.pure(Op.Bitcast, pool.type(node.type), _plain(builder, ops.MULTIPLY, type, type, factors))
        offset = [composites.extract(builder, words, at) for at in (0, 1)]
    else:
        offset = [convert(builder, U32, type, each) for each in _halves(builder, ops.MUL_EXTENDED, type, factors)]
    low, carry = _halves(builder, ops.ADD_CARRY, U32, [composites.extract(builder, address, 0), offset[0]])
    high = _plain(builder, ops.ADD, U32, U32, [composites.extract(builder, address, 1), offset[1]])
    return composites.construct(builder, pool.type(node.type), [low, _plain(builder, ops.ADD, U32, U32, [high, carry])])


def _on_values(build: Callable[[Builder, Apply, Operands], Instruction]) -> Emitter:
    """The emitter that evaluates the arguments from left to right, and hands them to `build`."""

    def emit(emitter: ValueEmitter, node: Apply) -> Instruction:
        operands, knows_more = [], False
        for argument in node.arguments:
            operand = argument.accept(emitter)
            operands.append(operand)
            if operand.op in composites.CONSTANTS and not isinstance(argument, Constant):
                knows_more = True
        if knows_more:
            from shaderlang.targets.spirv import folding

            node = folding.with_constants(node, operands)
            if folded := folding.applied(emitter.pool, node):
                return folded
        return build(emitter.builder, node, operands)

    return emit


#: The later rows replace earlier ones, for the operations that can take more than their one instruction.
EMITTERS: dict[Operation, Emitter] = {
    **dict.fromkeys([*CORE, *EXTENDED], _on_values(_direct)),
    **dict.fromkeys(SPLITS, _split),
    **dict.fromkeys([ops.ADD, ops.SUBTRACT, ops.NEGATE], _on_values(_additive)),
    **dict.fromkeys([ops.SHIFT_LEFT, ops.SHIFT_RIGHT], _on_values(_shift)),
    **dict.fromkeys([ops.EXTRACT_BITS, ops.INSERT_BITS], _on_values(_bit_field)),
    **dict.fromkeys(CARRIES, _carry),
    **dict.fromkeys([ops.TO_POINTER, ops.TO_WORDS], _on_values(lambda _builder, _node, operands: operands[0])),
    ops.ADVANCE: _on_values(_advance),
    ops.DOT: _on_values(_dot),
    ops.MULTIPLY: _on_values(_multiply),
    ops.DIVIDE: _on_values(_divide),
    ops.REMAINDER: _on_values(_remainder),
    ops.PRODUCT: _on_values(_product),
    ops.SCALAR_TIMES_MATRIX: _on_values(_scale_matrix),
    ops.MATRIX_OVER_SCALAR: _on_values(_divide_matrix),
    ops.TANH: _on_values(_tanh),
    ops.SATURATE: _on_values(_saturate),
    ops.DIAGONAL: _on_values(_diagonal),
    ops.RESIZE: _on_values(_resize),
}

_WORDS: dict[Kind, Scalar] = {"float": F32, "int": I32, "uint": U32}


def convert(builder: Builder, type: Type, source: Type, value: Instruction) -> Instruction:
    result = builder.pool.type(type)
    if value.type is result:
        return value
    if isinstance(type, Matrix):
        column = builder.pool.type(type.element)
        return _by_columns(
            builder, type, lambda i: builder.pure(Op.FConvert, column, composites.extract(builder, value, i))
        )
    old, new = scalar_of(source), scalar_of(type)
    for narrow, other in ((old, new), (new, old)):
        # Where a narrow type is only for storage, it converts only to and from wider numbers of its own kind.
        if narrow.bits < 32 and (other.bits < 32 or other is BOOL or other.is_float != narrow.is_float):
            wide = types.with_scalar(type, _WORDS[narrow.kind])
            return convert(builder, type, wide, convert(builder, wide, source, value))
    if new is BOOL:
        return _plain(builder, ops.NOT_EQUAL, type, source, [value, filled(builder, source, 0)])
    if old is BOOL:
        return builder.pure(Op.Select, result, value, filled(builder, type, 1), filled(builder, type, 0))
    if old.is_float or new.is_float:
        return builder.pure(CONVERSIONS[old.kind, new.kind], result, value)
    if old.bits == new.bits:
        is_cast_back = value.op == Op.Bitcast and value.operands[0].type is result
        return value.operands[0] if is_cast_back else builder.pure(Op.Bitcast, result, value)
    if old.is_signed or new.bits < old.bits:
        # Truncation is the same for either sign, and `OpSConvert` may give either.
        return builder.pure(Op.SConvert, result, value)
    # `OpUConvert` gives only unsigned integers.
    unsigned = types.without_sign(type)
    return convert(builder, type, unsigned, builder.pure(Op.UConvert, builder.pool.type(unsigned), value))
