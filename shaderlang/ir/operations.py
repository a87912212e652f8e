"""The one table of operations: operators, intrinsics and built-in methods.

A row has all that a reader may ask of an operation: its family, its prototype (see `ir.prototypes`), its effects, what
it needs of a stage and of a target, its value and its documentation. No reader looks into a name.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Final

from shaderlang.ir.evaluate import arithmetic as a
from shaderlang.ir.evaluate.arithmetic import each, total
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Evaluate, Family, Operation, Purity
from shaderlang.ir.stages import Ability
from shaderlang.ir.types import F16, F64, U32, Data, Scalar, Type, scalar_of

#: Every operation that the checker may make, by name.
OPERATIONS: Final[dict[str, Operation]] = {}
#: Those that a shader calls by their bare name.
FUNCTIONS: Final[dict[str, Operation]] = {}


def _add(operation: Operation) -> Operation:
    OPERATIONS[operation.name] = operation
    return operation


def _function(operation: Operation) -> Operation:
    FUNCTIONS[operation.name] = operation
    return _add(operation)


def of_family(family: Family) -> dict[str, Operation]:
    """By the word that a shader writes."""
    return {operation.word: operation for operation in OPERATIONS.values() if operation.family is family}


def _componentwise(function: Callable[..., Data]) -> Evaluate:
    return lambda _result, _operand, *operands: each(function, *operands)


def _typed(function: Callable[..., Data]) -> Evaluate:
    """For a function that takes the operands' scalar type first."""
    return lambda _result, operand, *operands: each(lambda *parts: function(operand.scalar, *parts), *operands)


def _whole(function: Callable[..., Data]) -> Evaluate:
    return lambda _result, _operand, *operands: function(*operands)


# Operators

_BINARY, _UNARY = "a: T, b: T -> T", "x: T -> T"


def _operator(name: str, family: Family, prototype: str, domain: str, evaluate: Evaluate) -> Operation:
    return _add(Operation(name, family, prototype, domain, evaluate=evaluate))


def _comparison(name: str, domain: str, compare: Callable[..., Data]) -> Operation:
    return _operator(name, Family.COMPARISON, "a: T, b: T -> B", domain, _componentwise(compare))


def _shift(name: str, shift: Callable[..., Data]) -> Operation:
    evaluate = _typed(lambda scalar, x, count: shift(x, count % scalar.bits))
    return _operator(name, Family.SHIFT, "x: T, count: N -> T", "integer", evaluate)


def _bitcast(result: Type, operand: Type, data: Data) -> Data:
    numbers = a.from_bytes(scalar_of(result), a.to_bytes(scalar_of(operand), data if operand.size > 1 else [data]))
    return numbers if result.size > 1 else numbers[0]


ADD: Final = _operator("+", Family.ARITHMETIC, _BINARY, "number any", _componentwise(operator.add))
SUBTRACT: Final = _operator("-", Family.ARITHMETIC, _BINARY, "number any", _componentwise(operator.sub))
MULTIPLY: Final = _operator("*", Family.ARITHMETIC, _BINARY, "number", _componentwise(operator.mul))
DIVIDE: Final = _operator("/", Family.ARITHMETIC, _BINARY, "number", _componentwise(a.divide))
REMAINDER: Final = _operator("%", Family.ARITHMETIC, _BINARY, "number", _typed(a.remainder))
NEGATE: Final = _operator("negate", Family.ARITHMETIC, _UNARY, "number any", _componentwise(operator.neg))
AND: Final = _operator("&", Family.BITWISE, _BINARY, "integer", _componentwise(operator.and_))
OR: Final = _operator("|", Family.BITWISE, _BINARY, "integer", _componentwise(operator.or_))
XOR: Final = _operator("^", Family.BITWISE, _BINARY, "integer", _componentwise(operator.xor))
COMPLEMENT: Final = _operator("~", Family.BITWISE, _UNARY, "integer", _componentwise(operator.invert))
SHIFT_LEFT: Final = _shift("<<", operator.lshift)
SHIFT_RIGHT: Final = _shift(">>", operator.rshift)
EQUAL: Final = _comparison("==", "any", operator.eq)
NOT_EQUAL: Final = _comparison("!=", "any", operator.ne)
LESS: Final = _comparison("<", "number", operator.lt)
LESS_OR_EQUAL: Final = _comparison("<=", "number", operator.le)
GREATER: Final = _comparison(">", "number", operator.gt)
GREATER_OR_EQUAL: Final = _comparison(">=", "number", operator.ge)
BITCAST: Final = _operator("bitcast", Family.BITCAST, "x", "", _bitcast)

#: A matrix times a vector or a matrix, or a vector times a matrix.
PRODUCT: Final = _operator("product", Family.MATRIX, "a, b", "", _whole(a.product))
MATRIX_TIMES_SCALAR: Final = _operator(
    "matrix*scalar", Family.MATRIX, "m: T, x: S -> T", "float matrix", _whole(a.scale)
)
SCALAR_TIMES_MATRIX: Final = _operator(
    "scalar*matrix", Family.MATRIX, "x: S, m: T -> T", "float matrix", _whole(lambda x, m: a.scale(m, x))
)
MATRIX_OVER_SCALAR: Final = _operator(
    "matrix/scalar",
    Family.MATRIX,
    "m: T, x: S -> T",
    "float matrix",
    _whole(a.divide_each),
)
#: A matrix of one scalar, and one of another matrix's size.
DIAGONAL: Final = _operator(
    "diagonal",
    Family.MATRIX,
    "x: S -> T",
    "float matrix",
    lambda result, _, x: a.resize((), result.columns, result.rows, x),
)
RESIZE: Final = _operator(
    "resize", Family.MATRIX, "m", "", lambda result, _, m: a.resize(m, result.columns, result.rows)
)

# Mathematics, component by component


def _math(name: str, prototype: str, domain: str, function: Callable[..., Data], text: str) -> Operation:
    return _function(Operation(name, Family.MATH, prototype, domain, text, _componentwise(function)))


_PAIR, _RANGE = "a: T|S, b: T|S -> T", "x: T|S, low: T|S, high: T|S -> T"

_math("sin", _UNARY, "short-float", total(math.sin), "The sine of an angle in radians.")
_math("cos", _UNARY, "short-float", total(math.cos), "The cosine of an angle in radians.")
_math("tan", _UNARY, "short-float", total(math.tan), "The tangent of an angle in radians.")
_math("asin", _UNARY, "short-float", total(math.asin), "The angle whose sine is `x`.")
_math("acos", _UNARY, "short-float", total(math.acos), "The angle whose cosine is `x`.")
ATAN: Final = _math("atan", _UNARY, "short-float", math.atan, "The angle whose tangent is `x`.")
_math("sinh", _UNARY, "short-float", total(math.sinh, a.signed_infinity), "The hyperbolic sine.")
_math("cosh", _UNARY, "short-float", total(math.cosh), "The hyperbolic cosine.")
TANH: Final = _math("tanh", _UNARY, "short-float", math.tanh, "The hyperbolic tangent.")
_math("asinh", _UNARY, "short-float", math.asinh, "The inverse of `sinh`.")
_math("acosh", _UNARY, "short-float", total(math.acosh), "The inverse of `cosh`.")
_math(
    "atanh",
    _UNARY,
    "short-float",
    lambda x: a.signed_infinity(x) if abs(x) == 1 else total(math.atanh)(x),
    "The inverse of `tanh`.",
)
_math("exp", _UNARY, "short-float", total(math.exp), "e to the power of `x`.")
_math("exp2", _UNARY, "short-float", lambda x: a.power(2.0, x), "2 to the power of `x`.")
_math("log", _UNARY, "short-float", a.logarithm(math.log), "The natural logarithm.")
_math("log2", _UNARY, "short-float", a.logarithm(math.log2), "The logarithm to base 2.")
_math("deg2rad", _UNARY, "short-float", math.radians, "Degrees as radians.")
_math("rad2deg", _UNARY, "short-float", math.degrees, "Radians as degrees.")

_math("sqrt", _UNARY, "float", a.sqrt, "The square root.")
_math("rsqrt", _UNARY, "float", lambda x: a.divide(1.0, a.sqrt(x)), "One over the square root.")
_math("floor", _UNARY, "float", a.floor, "The nearest whole number that is not above `x`.")
_math("ceil", _UNARY, "float", a.ceil, "The nearest whole number that is not below `x`.")
_math("trunc", _UNARY, "float", a.trunc, "`x` without its fraction.")
_math("fract", _UNARY, "float", lambda x: x - a.floor(x), "`x - floor(x)`.")
ROUND: Final = _math("round", _UNARY, "float", a.round_even, "The nearest whole number; a tie goes to the even one.")
_math("roundeven", _UNARY, "float", a.round_even, "The same as `round`.")
SATURATE: Final = _math("saturate", _UNARY, "float", lambda x: a.clamp(x, 0.0, 1.0), "`clamp(x, 0, 1)`.")

POW: Final = _math(
    "pow", "x: T|S, y: T|S -> T", "short-float", a.power, "`x` to the power of `y`; undefined for a negative `x`."
)
_math("atan2", "y: T, x: T -> T", "short-float", math.atan2, "The angle of the point (`x`, `y`), from -pi to pi.")
ABS: Final = _math("abs", _UNARY, "signed", abs, "The absolute value.")
SIGN: Final = _math("sign", _UNARY, "signed", lambda x: (x > 0) - (x < 0), "-1, 0 or 1.")
MIN: Final = _math("min", _PAIR, "number", a.minimum, "The lesser of the two.")
MAX: Final = _math("max", _PAIR, "number", a.maximum, "The greater of the two.")
CLAMP: Final = _math("clamp", _RANGE, "number", a.clamp, "`min(max(x, low), high)`; undefined where `low > high`.")
_math("nmin", _PAIR, "float", a.minimum, "`min`, which gives the other operand where one is NaN.")
_math("nmax", _PAIR, "float", a.maximum, "`max`, which gives the other operand where one is NaN.")
_math("nclamp", _RANGE, "float", a.clamp, "`nmin(nmax(x, low), high)`.")
LERP: Final = _math(
    "lerp", "a: T|S, b: T|S, t: T|S -> T", "float", lambda x, y, t: x * (1 - t) + y * t, "`a` at 0, `b` at 1."
)
_math("step", "edge: T|S, x: T|S -> T", "float", lambda edge, x: float(not x < edge), "0 below the edge, else 1.")
_math("smoothstep", "low: T|S, high: T|S, x: T|S -> T", "float", a.smoothstep, "A smooth rise from 0 to 1.")
FMA: Final = _math("fma", "a: T, b: T, c: T -> T", "float", lambda x, y, z: x * y + z, "`a * b + c`.")
_math("ldexp", "x: T, e: I -> T", "float", total(math.ldexp, a.signed_infinity), "`x` times 2 to the power of `e`.")
_math("isnan", "x: T -> B", "float", math.isnan, "Whether `x` is NaN.")
_math("isinf", "x: T -> B", "float", math.isinf, "Whether `x` is infinite.")
NOT: Final = _math("not", _UNARY, "bool", operator.not_, "`!` on each component.")
SELECT: Final = _math(
    "select", "condition: B, a: T, b: T -> T", "any", lambda c, x, y: x if c else y, "`a` where it holds, else `b`."
)


def _splitting(name: str, prototype: str, split: Callable[..., Data], text: str) -> Operation:
    """Its value is a pair: the result, and what it writes."""
    evaluate = _whole(lambda x: (each(lambda n: split(n)[0], x), each(lambda n: split(n)[1], x)))
    return _function(Operation(name, Family.MATH, prototype, "float", text, evaluate, purity=Purity.EFFECT))


FREXP: Final = _splitting(
    "frexp", "x: T, out exponent: I -> T", math.frexp, "Splits `x` into a fraction of 0.5 to 1 and a power of 2."
)
MODF: Final = _splitting(
    "modf", "x: T, out whole: T -> T", math.modf, "Splits `x` into its fraction and its whole part, both with its sign."
)

# Vectors and matrices as wholes


def _geometry(name: str, prototype: str, domain: str, function: Callable[..., Data], text: str) -> Operation:
    return _function(Operation(name, Family.MATH, prototype, domain, text, _whole(function)))


LENGTH: Final = _geometry("length", "v: T -> S", "float vector", a.length, "The length.")
DISTANCE: Final = _geometry(
    "distance", "a: T, b: T -> S", "float vector", lambda p, q: a.length(each(operator.sub, p, q)), "`length(a - b)`."
)
DOT: Final = _geometry("dot", "a: T, b: T -> S", "float vector", a.dot, "The dot product.")
CROSS: Final = _geometry("cross", "a: T, b: T -> T", "float vec3", a.cross, "The cross product.")
_geometry(
    "normalize", "v: T -> T", "float vector", lambda v: a.scale(v, a.divide(1.0, a.length(v))), "`v / length(v)`."
)
REFLECT: Final = _geometry(
    "reflect",
    "incident: T, normal: T -> T",
    "float vector",
    lambda i, n: each(operator.sub, i, a.scale(n, 2 * a.dot(n, i))),
    "The direction mirrored in a surface with that unit normal.",
)
_geometry(
    "refract",
    "incident: T, normal: T, eta: S -> T",
    "float vector",
    a.refract,
    "The direction bent by the ratio of indices `eta`; zero at total reflection.",
)
_geometry(
    "faceforward",
    "normal: T, incident: T, reference: T -> T",
    "float vector",
    lambda n, i, reference: n if a.dot(reference, i) < 0 else a.scale(n, -1),
    "`normal` if `dot(reference, incident) < 0`, else `-normal`.",
)
TRANSPOSE: Final = _geometry("transpose", "m: T -> transposed", "float matrix", a.transpose, "Rows for columns.")
_geometry("inverse", "m: T -> T", "float square", a.inverse, "The inverse.")
_geometry("determinant", "m: T -> S", "float square", a.determinant, "The determinant.")
ALL: Final = _geometry(
    "all", "v: T -> S", "bool", lambda v: all(v) if type(v) is tuple else v, "Whether every component is true."
)
ANY: Final = _geometry(
    "any", "v: T -> S", "bool", lambda v: any(v) if type(v) is tuple else v, "Whether some component is true."
)

# Bits


def _bits(name: str, prototype: str, evaluate: Evaluate, text: str) -> Operation:
    return _function(Operation(name, Family.BITS, prototype, "integer", text, evaluate))


def _extract_bits(_result: Type, operand: Type, x: Data, offset: int, count: int) -> Data:
    return each(lambda part: a.extract_bits(scalar_of(operand), part, offset, count), x)


def _insert_bits(_result: Type, operand: Type, x: Data, new: Data, offset: int, count: int) -> Data:
    return each(lambda part, bits: a.insert_bits(scalar_of(operand), part, bits, offset, count), x, new)


COUNT_ONES: Final = _bits("count_ones", _UNARY, _typed(a.count_ones), "How many bits are set.")
REVERSE_BITS: Final = _bits("reverse_bits", _UNARY, _typed(a.reverse_bits), "The bits, mirrored.")
FIRST_LEADING_BIT: Final = _bits(
    "first_leading_bit",
    _UNARY,
    _componentwise(lambda x: (~x if x < 0 else x).bit_length() - 1),
    "The index of the highest set bit (of a negative `i32`, clear bit); all ones if there is none.",
)
FIRST_TRAILING_BIT: Final = _bits(
    "first_trailing_bit",
    _UNARY,
    _componentwise(lambda x: (x & -x).bit_length() - 1),
    "The index of the lowest set bit; all ones if there is none.",
)
EXTRACT_BITS: Final = _bits(
    "extract_bits",
    "x: T, offset: count, count: count -> T",
    _extract_bits,
    "`count` bits from bit `offset`, sign-extended for `i32`. The field is cut off at bit 32.",
)
INSERT_BITS: Final = _bits(
    "insert_bits",
    "x: T, bits: T, offset: count, count: count -> T",
    _insert_bits,
    "`x` with `count` bits from bit `offset` replaced. The field is cut off at bit 32.",
)

# Packing


def _packing(format: str, unpacked: str, packed: str, what: str, pack: Data, unpack: Data, *features: Feature) -> None:
    for name, prototype, text, function in [
        (f"pack_{format}", f"v: {unpacked} -> {packed}", f"Packs {what}, the first lowest.", pack),
        (f"unpack_{format}", f"bits: {packed} -> {unpacked}", f"The inverse of `pack_{format}`.", unpack),
    ]:
        _function(Operation(name, Family.PACKING, prototype, "", text, _whole(function), features=features))


def _normalised_packing(count: int, is_signed: bool) -> None:
    format = f"{'s' if is_signed else 'u'}norm{count}x{32 // count}"
    what = f"{count} numbers from {'-1' if is_signed else '0'} to 1 into {32 // count} bits each"
    pack, unpack = (
        (lambda v: a.pack_normalised(v, is_signed)),
        (lambda word: a.unpack_normalised(word, count, is_signed)),
    )
    _packing(format, f"vec{count}", "u32", what, pack, unpack)


def _recast(target: Scalar, source: Scalar, numbers: Data) -> Data:
    return a.from_bytes(target, a.to_bytes(source, [a.narrow(source, number) for number in numbers]))


_normalised_packing(4, is_signed=False)
_normalised_packing(4, is_signed=True)
_normalised_packing(2, is_signed=False)
_normalised_packing(2, is_signed=True)
_packing("half2x16", "vec2", "u32", "two halves", lambda v: _recast(U32, F16, v)[0], lambda x: _recast(F16, U32, [x]))
_packing(
    "double2x32",
    "uvec2",
    "f64",
    "two words",
    lambda v: _recast(F64, U32, v)[0],
    lambda x: _recast(U32, F64, [x]),
    Feature.F64,
)

PACK_HALVES: Final = OPERATIONS["pack_half2x16"]
UNPACK_HALVES: Final = OPERATIONS["unpack_half2x16"]
PACK_DOUBLE: Final = OPERATIONS["pack_double2x32"]
UNPACK_DOUBLE: Final = OPERATIONS["unpack_double2x32"]

# Between invocations. On the CPU there is one invocation, and so no derivative.


def _of_pixels(name: str, family: Family, prototype: str, domain: str, text: str, *features: Feature) -> None:
    _function(
        Operation(name, family, prototype, domain, text, purity=Purity.VARYING, needs=Ability.PIXELS, features=features)
    )


def _derivatives(name: str, text: str) -> None:
    _of_pixels(name, Family.DERIVATIVE, _UNARY, "float", f"{text}.")
    for suffix, detail in [("coarse", "shared by 2x2 pixels"), ("fine", "for this very pixel")]:
        _of_pixels(name + suffix, Family.DERIVATIVE, _UNARY, "float", f"{text}, {detail}.", Feature.DERIVATIVE_CONTROL)


def _interpolation(name: str, prototype: str, where: str) -> None:
    text = f"An input of the fragment entry point, {where}."
    _of_pixels(name, Family.INTERPOLATION, prototype, "f32", text, Feature.INTERPOLATE_AT)


def _same(x: Data, *_: Data) -> Data:
    return x


def _zero(x: Data) -> Data:
    return each(lambda number: type(number)(), x)


def _subgroup(name: str, prototype: str, domain: str, alone: Callable[..., Data], text: str) -> Operation:
    """`alone` is its value in a subgroup of one invocation."""
    return _function(
        Operation(
            name,
            Family.SUBGROUP,
            prototype,
            domain,
            text,
            _whole(alone),
            purity=Purity.VARYING,
            features=[Feature.SUBGROUPS],
        )
    )


def _barrier(name: str, memory: str) -> Operation:
    text = f"Waits for the whole workgroup, and makes its writes to {memory} visible to it."
    return _function(
        Operation(
            name,
            Family.BARRIER,
            " -> ()",
            "",
            text,
            _whole(lambda: None),
            purity=Purity.EFFECT,
            needs=Ability.WORKGROUP,
        )
    )


_derivatives("ddx", "The change of `x` to the next pixel across")
_derivatives("ddy", "The change of `x` to the next pixel down")
_derivatives("fwidth", "`abs(ddx(x)) + abs(ddy(x))`")
_interpolation("interpolate_at_centroid", "input: T -> T", "at the centre of the covered part of the pixel")
_interpolation("interpolate_at_sample", "input: T, sample: count -> T", "at one sample of the pixel")
_interpolation("interpolate_at_offset", "input: T, offset: vec2 -> T", "at an offset from the centre of the pixel")

_subgroup("subgroup_add", _UNARY, "number", _same, "The sum over the subgroup.")
_subgroup("subgroup_mul", _UNARY, "number", _same, "The product over the subgroup.")
_subgroup("subgroup_min", _UNARY, "number", _same, "The least value in the subgroup.")
_subgroup("subgroup_max", _UNARY, "number", _same, "The greatest value in the subgroup.")
_subgroup("subgroup_inclusive_add", _UNARY, "number", _same, "The sum over this invocation and those before it.")
_subgroup("subgroup_exclusive_add", _UNARY, "number", _zero, "The sum over those before it.")
_subgroup("subgroup_all", "x: bool -> bool", "", _same, "Whether `x` holds in every active invocation.")
_subgroup("subgroup_any", "x: bool -> bool", "", _same, "Whether `x` holds in some active invocation.")
_subgroup(
    "subgroup_ballot",
    "x: bool -> uvec4",
    "",
    lambda x: (int(x), 0, 0, 0),
    "A bit for each invocation in which `x` holds.",
)
_subgroup("subgroup_elect", " -> bool", "", lambda: True, "True in the first active invocation alone.")
_subgroup(
    "subgroup_broadcast", "x: T, invocation: lane -> T", "any", _same, "The `x` of one invocation, named by a constant."
)
_subgroup("subgroup_broadcast_first", _UNARY, "any", _same, "The `x` of the first active invocation.")
_subgroup("subgroup_shuffle", "x: T, invocation: count -> T", "any", _same, "The `x` of any invocation.")

WORKGROUP_BARRIER: Final = _barrier("workgroup_barrier", "`shared` variables")
STORAGE_BARRIER: Final = _barrier("storage_barrier", "storage buffers and images")

# For drivers, debuggers and tests


def _assertion(name: str, parameters: str, text: str) -> Operation:
    return _function(
        Operation(name, Family.ASSERTION, parameters, "", text, purity=Purity.EFFECT, needs=Ability.ASSERTIONS)
    )


NON_UNIFORM: Final = _function(
    Operation(
        "non_uniform",
        Family.ANNOTATION,
        "index: T -> T",
        "integer scalar",
        "Marks an index of images that differs between invocations.",
        _whole(_same),
        purity=Purity.VARYING,
        features=[Feature.NON_UNIFORM],
    )
)
DEBUG_PRINT: Final = _function(
    Operation(
        "debug_print",
        Family.ANNOTATION,
        "format, values...",
        documentation="Prints its arguments in place of each `{}`, under `-g` and in `shc test`.",
        purity=Purity.EFFECT,
    )
)
ASSERT: Final = _assertion("assert", "condition", "Fails the test unless the condition holds.")
ASSERT_EQ: Final = _assertion("assert_eq", "a, b", "Fails the test unless the two values are equal.")
ASSERT_NEAR: Final = _assertion(
    "assert_near", "a, b, tolerance", "Fails the test unless every component of the two values is within the tolerance."
)
DISCARD: Final = Operation("discard", Family.JUMP, "", purity=Purity.EFFECT, needs=Ability.PIXELS)

# Methods


def _stream(word: str, parameters: str, text: str) -> Operation:
    return _add(
        Operation(
            f"stream.{word}",
            Family.STREAM,
            parameters,
            "",
            text,
            purity=Purity.EFFECT,
            needs=Ability.STREAM,
            features=[Feature.GEOMETRY],
        )
    )


def _atomic(word: str, parameters: str, update: Callable[..., Data], text: str) -> Operation:
    return _add(Operation(f"atomic.{word}", Family.ATOMIC, parameters, "", text, _whole(update), purity=Purity.EFFECT))


def _sampling(
    word: str, parameters: str, text: str, in_any_stage: Operation | None = None, features: Sequence[Feature] = ()
) -> Operation:
    """One with an `in_any_stage` takes its level from derivatives."""
    return _add(
        Operation(
            f"image.{word}",
            Family.IMAGE,
            parameters,
            "",
            text,
            purity=Purity.VARYING,
            needs=Ability.PIXELS if in_any_stage else None,
            features=features,
            takes_sampler=True,
            in_any_stage=in_any_stage,
        )
    )


def _image(
    word: str,
    parameters: str,
    text: str,
    purity: Purity = Purity.VARYING,
    is_uniform: bool = False,
    features: Sequence[Feature] = (),
) -> Operation:
    return _add(
        Operation(
            f"image.{word}", Family.IMAGE, parameters, "", text, purity=purity, is_uniform=is_uniform, features=features
        )
    )


ARRAY_SIZE: Final = _add(
    Operation("array.Size", Family.ARRAY, "", "", "The number of elements.", purity=Purity.VARYING, is_uniform=True)
)
EMIT: Final = _stream("Emit", "vertex", "Adds a vertex to the current primitive.")
END_PRIMITIVE: Final = _stream("EndPrimitive", "", "Ends the current strip.")

ATOMIC_LOAD: Final = _atomic("Load", "", lambda old: old, "The value.")
ATOMIC_STORE: Final = _atomic("Store", "value", lambda _, new: new, "Replaces the value.")
ATOMIC_ADD: Final = _atomic("Add", "value", operator.add, "Adds, and gives the old value.")
ATOMIC_SUB: Final = _atomic("Sub", "value", operator.sub, "Subtracts, and gives the old value.")
ATOMIC_MIN: Final = _atomic("Min", "value", min, "Keeps the lesser, and gives the old value.")
ATOMIC_MAX: Final = _atomic("Max", "value", max, "Keeps the greater, and gives the old value.")
ATOMIC_AND: Final = _atomic("And", "value", operator.and_, "Applies `&`, and gives the old value.")
ATOMIC_OR: Final = _atomic("Or", "value", operator.or_, "Applies `|`, and gives the old value.")
ATOMIC_XOR: Final = _atomic("Xor", "value", operator.xor, "Applies `^`, and gives the old value.")
ATOMIC_EXCHANGE: Final = _atomic("Exchange", "value", lambda _, new: new, "Replaces the value, and gives the old one.")
COMPARE_EXCHANGE: Final = _atomic(
    "CompareExchange",
    "expected, desired",
    lambda old, expected, desired: desired if old == expected else old,
    "Stores `desired` if the value is `expected`, and gives the old value.",
)

SAMPLE_LEVEL: Final = _sampling("SampleLevel", "point, level", "The filtered colour at a level.")
SAMPLE: Final = _sampling("Sample", "point", "The filtered colour.", SAMPLE_LEVEL)
SAMPLE_BIAS: Final = _sampling(
    "SampleBias", "point, bias", "The filtered colour, with a bias added to the level.", SAMPLE_LEVEL
)
SAMPLE_GRAD: Final = _sampling(
    "SampleGrad", "point, dx, dy", "The filtered colour, at the level that these derivatives give."
)
GATHER: Final = _sampling(
    "Gather",
    "point, component",
    "One component of the four texels that filtering would mix.",
    features=[Feature.GATHER],
)
COMPARE_LEVEL_ZERO: Final = _sampling(
    "SampleDepthCompLevelZero",
    "point, reference",
    "How much of the filtered depth of level 0 passes the comparison, in any stage.",
)
COMPARE: Final = _sampling(
    "SampleDepthComp", "point, reference", "How much of the filtered depth passes the comparison.", COMPARE_LEVEL_ZERO
)
FETCH: Final = _image(
    "Fetch", "texel, index", "One texel of a level, or one sample of a multisampled image.", is_uniform=True
)
READ: Final = _image("Read", "texel", "One texel of a storage image.")
WRITE: Final = _image("Write", "texel, value", "Writes one texel of a storage image.", Purity.EFFECT)
IMAGE_SIZE: Final = _image(
    "Size",
    "index",
    "The size in texels of a level, 0 if none is given, and then the number of layers.",
    is_uniform=True,
)
LEVELS: Final = _image("Levels", "", "The number of levels.", is_uniform=True, features=[Feature.LEVEL_COUNT])
