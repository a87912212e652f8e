"""The instructions for each operator, conversion and intrinsic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.analysis.bit_fields import has_safe_bit_field
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Constant, as_place
from shaderlang.ir.types import BOOL, F32, U32, Data, Matrix, Type, scalar_of
from shaderlang.targets.spirv import composites, images, invocations
from shaderlang.targets.spirv.instructions import Instruction
from shaderlang.targets.spirv.spec import Glsl, Op
from shaderlang.targets.spirv.ssa import Builder

if TYPE_CHECKING:
    from shaderlang.targets.spirv.values import ValueEmitter

Operands = Sequence[Instruction]

#: The order of the choices below, by the first operand's components.
KINDS = {"float": 0, "int": 1, "uint": 2, "bool": 3}

_CORE: dict[str, tuple[int, ...]] = {
    "+": (Op.FAdd, Op.IAdd, Op.IAdd),
    "-": (Op.FSub, Op.ISub, Op.ISub),
    "*": (Op.FMul, Op.IMul, Op.IMul),
    "/": (Op.FDiv, Op.SDiv, Op.UDiv),
    "%": (Op.FMod, 0, Op.UMod),
    "negate": (Op.FNegate, Op.SNegate, Op.SNegate),
    "==": (Op.FOrdEqual, Op.IEqual, Op.IEqual, Op.LogicalEqual),
    # `x != x` must be true for NaN; the ordered form would say false.
    "!=": (Op.FUnordNotEqual, Op.INotEqual, Op.INotEqual, Op.LogicalNotEqual),
    "<": (Op.FOrdLessThan, Op.SLessThan, Op.ULessThan),
    "<=": (Op.FOrdLessThanEqual, Op.SLessThanEqual, Op.ULessThanEqual),
    ">": (Op.FOrdGreaterThan, Op.SGreaterThan, Op.UGreaterThan),
    ">=": (Op.FOrdGreaterThanEqual, Op.SGreaterThanEqual, Op.UGreaterThanEqual),
    ">>": (0, Op.ShiftRightArithmetic, Op.ShiftRightLogical),
    "extract_bits": (0, Op.BitFieldSExtract, Op.BitFieldUExtract),
    **{
        name: (op,) * len(KINDS)
        for name, op in {
            "<<": Op.ShiftLeftLogical,
            "&": Op.BitwiseAnd,
            "|": Op.BitwiseOr,
            "^": Op.BitwiseXor,
            "~": Op.Not,
            "not": Op.LogicalNot,
            "all": Op.All,
            "any": Op.Any,
            "select": Op.Select,
            "isnan": Op.IsNan,
            "isinf": Op.IsInf,
            "dot": Op.Dot,
            "transpose": Op.Transpose,
            "matrix*scalar": Op.MatrixTimesScalar,
            "bitcast": Op.Bitcast,
            "count_ones": Op.BitCount,
            "reverse_bits": Op.BitReverse,
            "insert_bits": Op.BitFieldInsert,
        }.items()
    },
}

#: The instructions of GLSL.std.450.
EXTENDED: dict[str, tuple[int, ...]] = {
    "abs": (Glsl.FAbs, Glsl.SAbs),
    "sign": (Glsl.FSign, Glsl.SSign),
    "min": (Glsl.FMin, Glsl.SMin, Glsl.UMin),
    "max": (Glsl.FMax, Glsl.SMax, Glsl.UMax),
    "clamp": (Glsl.FClamp, Glsl.SClamp, Glsl.UClamp),
    "first_leading_bit": (0, Glsl.FindSMsb, Glsl.FindUMsb),
    **{
        name: (instruction,) * len(KINDS)
        for name, instruction in {
            **{
                name: getattr(Glsl, name.capitalize())
                for name in (
                    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh atan2 pow exp exp2 log log2 sqrt "
                    "floor ceil trunc fract step fma ldexp length distance cross normalize reflect refract "
                    "determinant"
                ).split()
            },
            # `Round` may take a tie either way.
            "round": Glsl.RoundEven,
            "roundeven": Glsl.RoundEven,
            "deg2rad": Glsl.Radians,
            "rad2deg": Glsl.Degrees,
            "rsqrt": Glsl.InverseSqrt,
            "lerp": Glsl.FMix,
            "smoothstep": Glsl.SmoothStep,
            "nmin": Glsl.NMin,
            "nmax": Glsl.NMax,
            "nclamp": Glsl.NClamp,
            "faceforward": Glsl.FaceForward,
            "inverse": Glsl.MatrixInverse,
            "first_trailing_bit": Glsl.FindILsb,
            **{
                f"{verb}_{format}": getattr(Glsl, verb.capitalize() + format.capitalize())
                for verb in ("pack", "unpack")
                for format in ("unorm4x8", "snorm4x8", "unorm2x16", "snorm2x16", "half2x16", "double2x32")
            },
        }.items()
    },
}


def emit(emitter: ValueEmitter, node: Apply) -> Instruction:
    name = node.operation.name
    if name in _CORE or name in EXTENDED or name in _LOWERINGS:
        operands = [emitter.value(argument) for argument in node.arguments]
        if lowering := _LOWERINGS.get(name):
            return lowering(emitter.builder, node, operands)
        return _plain(emitter.builder, name, node.type, node.arguments[0].type, operands)
    if node.operation in (ops.FREXP, ops.MODF):
        return _split(emitter, node)
    return images.emit(emitter, node) if node.operation.family is Family.IMAGE else invocations.emit(emitter, node)


def _plain(builder: Builder, name: str, type: Type, operand: Type, operands: Operands) -> Instruction:
    assert operand.scalar
    kind, result = KINDS[operand.scalar.kind], builder.pool.type(type)
    if name in _CORE:
        return builder.pure(_CORE[name][kind], result, *operands)
    return builder.pure(Op.ExtInst, result, builder.pool.glsl, EXTENDED[name][kind], *operands)


def filled(builder: Builder, type: Type, number: Data) -> Instruction:
    return builder.pool.constant(type, (number,) * type.size if type.size > 1 else number)


def _by_columns(builder: Builder, type: Matrix, column: Callable[[int], Instruction]) -> Instruction:
    return composites.construct(builder, builder.pool.type(type), [column(index) for index in range(type.columns)])


def _additive(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    if not isinstance(type, Matrix):
        return _plain(builder, node.operation.name, type, type, operands)

    def column(index: int) -> Instruction:
        return _plain(
            builder,
            node.operation.name,
            type.element,
            type,
            [composites.extract(builder, each, index) for each in operands],
        )

    return _by_columns(builder, type, column)


def _multiply(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    if type.size > 1 and type.scalar and type.scalar.is_float:
        for vector, other in (operands, reversed(operands)):
            if scalar := composites.splatted(other):
                return builder.pure(Op.VectorTimesScalar, builder.pool.type(type), vector, scalar)
    return _plain(builder, "*", type, type, operands)


def _divide_matrix(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    assert isinstance(type, Matrix)
    matrix, divisor = operands[0], composites.construct(builder, builder.pool.type(type.element), operands[1:])
    return _by_columns(
        builder,
        type,
        lambda i: _plain(builder, "/", type.element, type, [composites.extract(builder, matrix, i), divisor]),
    )


def _product(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    left, right = (argument.type for argument in node.arguments)
    op = Op.VectorTimesMatrix if left.size else Op.MatrixTimesVector if right.size else Op.MatrixTimesMatrix
    return builder.pure(op, builder.pool.type(node.type), *operands)


def _remainder(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    if not scalar_of(type).is_signed:
        return _plain(builder, "%", type, type, operands)

    def apply(name: str, *arguments: Instruction) -> Instruction:
        return _plain(builder, name, types.with_scalar(type, BOOL) if name in ("<", "!=") else type, type, arguments)

    # Vulkan leaves `OpSMod` and `OpSRem` undefined for negative operands, but not `OpSDiv`.
    (a, b), divisor, zero = operands, node.arguments[1], filled(builder, type, 0)
    numbers = () if not isinstance(divisor, Constant) else divisor.data if type.size > 1 else (divisor.data,)
    if numbers and all(number > 0 and number.bit_count() == 1 for number in numbers):
        return apply(
            "&", a, builder.pool.constant(type, tuple(n - 1 for n in numbers) if type.size > 1 else numbers[0] - 1)
        )
    rest = apply("-", a, apply("*", b, apply("/", a, b)))
    if numbers and min(numbers) > 0:
        is_off = apply("<", rest, zero)
    else:
        has_other_sign, is_not_zero = apply("<", apply("^", rest, b), zero), apply("!=", rest, zero)
        assert is_not_zero.type
        is_off = builder.pure(Op.LogicalAnd, is_not_zero.type, has_other_sign, is_not_zero)
    return apply("select", is_off, apply("+", rest, b), rest)


def _shift(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    value, count = operands
    if not isinstance(node.arguments[1], Constant):
        type = node.arguments[1].type
        count = _plain(builder, "&", type, type, [count, filled(builder, type, scalar_of(node.type).bits - 1)])
    return _plain(builder, node.operation.name, node.type, node.type, [value, count])


def _bit_field(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    """SPIR-V leaves a field undefined that goes past the width of its integer."""
    *values, offset, count = operands
    if not has_safe_bit_field(node):
        width = builder.pool.unsigned(scalar_of(node.type).bits)
        offset = _plain(builder, "min", U32, U32, [offset, width])
        count = _plain(builder, "min", U32, U32, [count, _plain(builder, "-", U32, U32, [width, offset])])
    return _plain(builder, node.operation.name, node.type, node.type, [*values, offset, count])


def _saturate(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    return _plain(builder, "clamp", type, type, [*operands, filled(builder, type, 0.0), filled(builder, type, 1.0)])


def _diagonal(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type = node.type
    assert isinstance(type, Matrix)
    zero, vector = filled(builder, type.scalar, 0.0), builder.pool.type(type.element)
    return _by_columns(
        builder,
        type,
        lambda column: composites.construct(
            builder, vector, [operands[0] if row == column else zero for row in range(type.rows)]
        ),
    )


def _resize(builder: Builder, node: Apply, operands: Operands) -> Instruction:
    type, source = node.type, node.arguments[0].type
    assert isinstance(type, Matrix) and isinstance(source, Matrix)
    vector = builder.pool.type(type.element)

    def column(index: int) -> Instruction:
        identity = [filled(builder, type.scalar, float(row == index)) for row in range(type.rows)]
        if index >= source.columns:
            return composites.construct(builder, vector, identity)
        old = composites.extract(builder, operands[0], index)
        if type.rows <= source.rows:
            return composites.swizzle(builder, vector, old, range(type.rows))
        return composites.construct(builder, vector, [old, *identity[source.rows :]])

    return _by_columns(builder, type, column)


_LOWERINGS: dict[str, Callable[[Builder, Apply, Operands], Instruction]] = {
    **dict.fromkeys(["+", "-", "negate"], _additive),
    **dict.fromkeys(["<<", ">>"], _shift),
    **dict.fromkeys(["extract_bits", "insert_bits"], _bit_field),
    "*": _multiply,
    "%": _remainder,
    "product": _product,
    "scalar*matrix": lambda builder, node, operands: _plain(builder, "matrix*scalar", node.type, F32, operands[::-1]),
    "matrix/scalar": _divide_matrix,
    "saturate": _saturate,
    "diagonal": _diagonal,
    "resize": _resize,
}


def _split(emitter: ValueEmitter, node: Apply) -> Instruction:
    """The forms that give a struct work wherever the `out` argument lives."""
    builder, pool = emitter.builder, emitter.pool
    operand, place = node.arguments[0], as_place(node.arguments[1])
    type = pool.shared(Op.TypeStruct, None, pool.type(node.type), pool.type(place.type))
    instruction = Glsl.FrexpStruct if node.operation is ops.FREXP else Glsl.ModfStruct
    pair = builder.pure(Op.ExtInst, type, pool.glsl, instruction, emitter.value(operand))
    emitter.write(place, emitter.locate(place), composites.extract(builder, pair, 1))
    return composites.extract(builder, pair, 0)


_CONVERSIONS = {
    ("float", "float"): Op.FConvert,
    ("float", "int"): Op.ConvertFToS,
    ("float", "uint"): Op.ConvertFToU,
    ("int", "float"): Op.ConvertSToF,
    ("uint", "float"): Op.ConvertUToF,
}


def convert(builder: Builder, type: Type, source: Type, value: Instruction) -> Instruction:
    assert type.scalar and source.scalar
    result = builder.pool.type(type)
    if value.type is result:
        return value
    if isinstance(type, Matrix):
        column = builder.pool.type(type.element)
        return _by_columns(
            builder, type, lambda i: builder.pure(Op.FConvert, column, composites.extract(builder, value, i))
        )
    if type.scalar is BOOL:
        return _plain(builder, "!=", type, source, [value, filled(builder, source, 0)])
    if source.scalar is BOOL:
        return builder.pure(Op.Select, result, value, filled(builder, type, 1), filled(builder, type, 0))
    return builder.pure(_CONVERSIONS.get((source.scalar.kind, type.scalar.kind), Op.Bitcast), result, value)
