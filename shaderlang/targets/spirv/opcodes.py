"""The opcode of each operator, conversion and intrinsic that is one instruction."""

from __future__ import annotations

from typing import TypeAlias

from shaderlang.ir import operations as ops
from shaderlang.ir.operation import Operation
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.types import Kind, Type, scalar_of
from shaderlang.targets.spirv.spec import Glsl, Op

#: The opcode for each kind of component that an operation takes.
ByKind: TypeAlias = dict[Kind, int]


def for_integers(signed: int, unsigned: int) -> ByKind:
    return {"int": signed, "uint": unsigned}


def for_numbers(real: int, signed: int, unsigned: int) -> ByKind:
    return {"float": real, "int": signed, "uint": unsigned}


def pick(opcodes: int | ByKind, type: Type) -> int:
    """The opcode for operands of this type."""
    return opcodes if isinstance(opcodes, int) else opcodes[scalar_of(type).kind]


CORE: dict[Operation, int | ByKind] = {
    ops.ADD: for_numbers(Op.FAdd, Op.IAdd, Op.IAdd),
    ops.SUBTRACT: for_numbers(Op.FSub, Op.ISub, Op.ISub),
    ops.MULTIPLY: for_numbers(Op.FMul, Op.IMul, Op.IMul),
    ops.DIVIDE: for_numbers(Op.FDiv, Op.SDiv, Op.UDiv),
    ops.REMAINDER: {"float": Op.FMod, "uint": Op.UMod},
    ops.NEGATE: for_numbers(Op.FNegate, Op.SNegate, Op.SNegate),
    ops.AND: Op.BitwiseAnd,
    ops.OR: Op.BitwiseOr,
    ops.XOR: Op.BitwiseXor,
    ops.COMPLEMENT: Op.Not,
    ops.SHIFT_LEFT: Op.ShiftLeftLogical,
    ops.SHIFT_RIGHT: for_integers(Op.ShiftRightArithmetic, Op.ShiftRightLogical),
    ops.EQUAL: {"float": Op.FOrdEqual, "int": Op.IEqual, "uint": Op.IEqual, "bool": Op.LogicalEqual},
    # `x != x` must be true for NaN; the ordered form would say false.
    ops.NOT_EQUAL: {"float": Op.FUnordNotEqual, "int": Op.INotEqual, "uint": Op.INotEqual, "bool": Op.LogicalNotEqual},
    ops.LESS: for_numbers(Op.FOrdLessThan, Op.SLessThan, Op.ULessThan),
    ops.LESS_OR_EQUAL: for_numbers(Op.FOrdLessThanEqual, Op.SLessThanEqual, Op.ULessThanEqual),
    ops.GREATER: for_numbers(Op.FOrdGreaterThan, Op.SGreaterThan, Op.UGreaterThan),
    ops.GREATER_OR_EQUAL: for_numbers(Op.FOrdGreaterThanEqual, Op.SGreaterThanEqual, Op.UGreaterThanEqual),
    ops.BITCAST: Op.Bitcast,
    ops.MATRIX_TIMES_SCALAR: Op.MatrixTimesScalar,
    FUNCTIONS["isnan"]: Op.IsNan,
    FUNCTIONS["isinf"]: Op.IsInf,
    ops.NOT: Op.LogicalNot,
    ops.SELECT: Op.Select,
    ops.DOT: Op.Dot,
    ops.OUTER_PRODUCT: Op.OuterProduct,
    ops.TRANSPOSE: Op.Transpose,
    ops.ALL: Op.All,
    ops.ANY: Op.Any,
    ops.COUNT_ONES: Op.BitCount,
    ops.REVERSE_BITS: Op.BitReverse,
    ops.EXTRACT_BITS: for_integers(Op.BitFieldSExtract, Op.BitFieldUExtract),
    ops.INSERT_BITS: Op.BitFieldInsert,
}

#: The instructions of GLSL.std.450.
EXTENDED: dict[Operation, int | ByKind] = {
    FUNCTIONS["sin"]: Glsl.Sin,
    FUNCTIONS["cos"]: Glsl.Cos,
    FUNCTIONS["tan"]: Glsl.Tan,
    FUNCTIONS["asin"]: Glsl.Asin,
    FUNCTIONS["acos"]: Glsl.Acos,
    ops.ATAN: Glsl.Atan,
    FUNCTIONS["sinh"]: Glsl.Sinh,
    FUNCTIONS["cosh"]: Glsl.Cosh,
    ops.TANH: Glsl.Tanh,
    FUNCTIONS["asinh"]: Glsl.Asinh,
    FUNCTIONS["acosh"]: Glsl.Acosh,
    FUNCTIONS["atanh"]: Glsl.Atanh,
    FUNCTIONS["exp"]: Glsl.Exp,
    FUNCTIONS["exp2"]: Glsl.Exp2,
    FUNCTIONS["log"]: Glsl.Log,
    FUNCTIONS["log2"]: Glsl.Log2,
    FUNCTIONS["deg2rad"]: Glsl.Radians,
    FUNCTIONS["rad2deg"]: Glsl.Degrees,
    FUNCTIONS["sqrt"]: Glsl.Sqrt,
    FUNCTIONS["rsqrt"]: Glsl.InverseSqrt,
    FUNCTIONS["floor"]: Glsl.Floor,
    FUNCTIONS["ceil"]: Glsl.Ceil,
    FUNCTIONS["trunc"]: Glsl.Trunc,
    FUNCTIONS["fract"]: Glsl.Fract,
    # `Round` may take a tie either way.
    ops.ROUND: Glsl.RoundEven,
    FUNCTIONS["roundeven"]: Glsl.RoundEven,
    ops.POW: Glsl.Pow,
    FUNCTIONS["atan2"]: Glsl.Atan2,
    ops.ABS: {"float": Glsl.FAbs, "int": Glsl.SAbs},
    ops.SIGN: {"float": Glsl.FSign, "int": Glsl.SSign},
    ops.MIN: for_numbers(Glsl.FMin, Glsl.SMin, Glsl.UMin),
    ops.MAX: for_numbers(Glsl.FMax, Glsl.SMax, Glsl.UMax),
    ops.CLAMP: for_numbers(Glsl.FClamp, Glsl.SClamp, Glsl.UClamp),
    FUNCTIONS["nmin"]: Glsl.NMin,
    FUNCTIONS["nmax"]: Glsl.NMax,
    FUNCTIONS["nclamp"]: Glsl.NClamp,
    ops.LERP: Glsl.FMix,
    FUNCTIONS["step"]: Glsl.Step,
    FUNCTIONS["smoothstep"]: Glsl.SmoothStep,
    ops.FMA: Glsl.Fma,
    FUNCTIONS["ldexp"]: Glsl.Ldexp,
    ops.LENGTH: Glsl.Length,
    ops.DISTANCE: Glsl.Distance,
    ops.CROSS: Glsl.Cross,
    FUNCTIONS["normalize"]: Glsl.Normalize,
    ops.REFLECT: Glsl.Reflect,
    FUNCTIONS["refract"]: Glsl.Refract,
    FUNCTIONS["faceforward"]: Glsl.FaceForward,
    FUNCTIONS["inverse"]: Glsl.MatrixInverse,
    FUNCTIONS["determinant"]: Glsl.Determinant,
    ops.FIRST_LEADING_BIT: for_integers(Glsl.FindSMsb, Glsl.FindUMsb),
    ops.FIRST_TRAILING_BIT: Glsl.FindILsb,
    FUNCTIONS["pack_unorm4x8"]: Glsl.PackUnorm4x8,
    FUNCTIONS["unpack_unorm4x8"]: Glsl.UnpackUnorm4x8,
    FUNCTIONS["pack_snorm4x8"]: Glsl.PackSnorm4x8,
    FUNCTIONS["unpack_snorm4x8"]: Glsl.UnpackSnorm4x8,
    FUNCTIONS["pack_unorm2x16"]: Glsl.PackUnorm2x16,
    FUNCTIONS["unpack_unorm2x16"]: Glsl.UnpackUnorm2x16,
    FUNCTIONS["pack_snorm2x16"]: Glsl.PackSnorm2x16,
    FUNCTIONS["unpack_snorm2x16"]: Glsl.UnpackSnorm2x16,
    ops.PACK_HALVES: Glsl.PackHalf2x16,
    ops.UNPACK_HALVES: Glsl.UnpackHalf2x16,
    ops.PACK_DOUBLE: Glsl.PackDouble2x32,
    ops.UNPACK_DOUBLE: Glsl.UnpackDouble2x32,
}
#: The forms that give a struct, which work wherever the `out` argument lives.
SPLITS = {ops.FREXP: Glsl.FrexpStruct, ops.MODF: Glsl.ModfStruct}
CARRIES: dict[Operation, int | ByKind] = {
    ops.ADD_CARRY: Op.IAddCarry,
    ops.SUB_BORROW: Op.ISubBorrow,
    ops.MUL_EXTENDED: for_integers(Op.SMulExtended, Op.UMulExtended),
}
_FLOAT_ONE = 0x3F800000
#: For an opcode, the word of the right operand with which it gives its left one, and whether it commutes.
#: `x + 0.0` is not here, since it is not `x` for `-0.0`.
NEUTRALS: dict[int, tuple[int, bool]] = {
    **dict.fromkeys([Op.IAdd, Op.BitwiseOr, Op.BitwiseXor], (0, True)),
    **dict.fromkeys([Op.ISub, Op.FSub, Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic], (0, False)),
    **dict.fromkeys([Op.SDiv, Op.UDiv], (1, False)),
    **dict.fromkeys([Op.FDiv, Op.VectorTimesScalar], (_FLOAT_ONE, False)),
    Op.IMul: (1, True),
    Op.FMul: (_FLOAT_ONE, True),
}
#: From one kind to another, where at least one is `float`.
CONVERSIONS: dict[tuple[Kind, Kind], int] = {
    ("float", "float"): Op.FConvert,
    ("float", "int"): Op.ConvertFToS,
    ("float", "uint"): Op.ConvertFToU,
    ("int", "float"): Op.ConvertSToF,
    ("uint", "float"): Op.ConvertUToF,
}


def opcode(operation: Operation, operand: Type) -> int:
    """Of an operator."""
    return pick(CORE[operation], operand)
