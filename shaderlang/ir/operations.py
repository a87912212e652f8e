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

# Pointers


def _of_pointers(name: str, parameters: str, evaluate: Callable[..., Data]) -> Operation:
    return _add(Operation(name, Family.POINTER, parameters, evaluate=_whole(evaluate), features=[Feature.POINTERS]))


def _advanced(words: Data, index: int, stride: int) -> Data:
    return tuple(reversed(divmod((words[0] + (words[1] << 32) + index * stride) % 2**64, 2**32)))


#: From and to the `uvec2` of an address.
TO_POINTER: Final = _of_pointers("to_pointer", "words", lambda words: words)
TO_WORDS: Final = _of_pointers("to_words", "pointer", lambda words: words)
#: The index is an integer of 32 or 64 bits, and the stride a constant `u32`.
ADVANCE: Final = _of_pointers("advance", "pointer, index, stride", _advanced)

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
DOT: Final = _geometry("dot", "a: T, b: T -> S", "number vector", a.dot, "The dot product. On integers it wraps.")
OUTER_PRODUCT: Final = _geometry(
    "outer_product",
    "column, row",
    "float vector",
    lambda column, row: tuple([a.scale(column, each) for each in row]),
    "The matrix whose column `i` is `column * row[i]`.",
)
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
    "The index of the highest set bit (of a negative number, clear bit); all ones if there is none.",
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
    "`count` bits from bit `offset`, sign-extended if `x` has a sign. The field is cut off at the type's width.",
)
INSERT_BITS: Final = _bits(
    "insert_bits",
    "x: T, bits: T, offset: count, count: count -> T",
    _insert_bits,
    "`x` with `count` bits from bit `offset` replaced. The field is cut off at the type's width.",
)


def _carrying(
    name: str, second: str, domain: str, exact: Callable[[int, int], int], text: str, sign: int = 1
) -> Operation:
    """Its value is a pair: the low bits of the exact result, and what it writes of the high ones."""

    def evaluate(result: Type, _operand: Type, x: Data, y: Data) -> Data:
        scalar, wide = scalar_of(result), each(exact, x, y)
        return each(lambda n: a.narrow(scalar, n), wide), each(lambda n: sign * (n >> scalar.bits), wide)

    return _function(
        Operation(name, Family.MATH, f"a: T, b: T, out {second}: T -> T", domain, text, evaluate, purity=Purity.EFFECT)
    )


ADD_CARRY: Final = _carrying(
    "add_carry", "carry", "unsigned", operator.add, "`a + b`; the carry is 1 if that wraps, else 0."
)
SUB_BORROW: Final = _carrying(
    "sub_borrow", "borrow", "unsigned", operator.sub, "`a - b`; the borrow is 1 if that wraps, else 0.", -1
)
MUL_EXTENDED: Final = _carrying(
    "mul_extended", "high", "integer", operator.mul, "The low half of the whole product. It writes the high one."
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
    needs = Ability.DERIVATIVES if family is Family.DERIVATIVE else Ability.PIXELS
    _function(Operation(name, family, prototype, domain, text, purity=Purity.VARYING, needs=needs, features=features))


def _derivatives(name: str, text: str) -> None:
    _of_pixels(name, Family.DERIVATIVE, _UNARY, "float", f"{text}.")
    for suffix, detail in [("coarse", "shared by 2x2 pixels"), ("fine", "for this very pixel")]:
        _of_pixels(name + suffix, Family.DERIVATIVE, _UNARY, "float", f"{text}, {detail}.", Feature.DERIVATIVE_CONTROL)


def _interpolation(name: str, prototype: str, where: str) -> None:
    text = f"An input of the fragment entry point, {where}."
    _of_pixels(name, Family.INTERPOLATION, prototype, "f32", text, Feature.INTERPOLATE_AT)


def _same(x: Data, *_: Data) -> Data:
    return x


_SAME: Final = _whole(_same)


def _subgroup(
    name: str, prototype: str, domain: str, alone: Evaluate | None, text: str, *features: Feature
) -> Operation:
    """`alone` is its value in a subgroup of one invocation, if it has one there."""
    return _function(
        Operation(
            name,
            Family.SUBGROUP,
            prototype,
            domain,
            text,
            alone,
            purity=Purity.VARYING,
            features=[Feature.SUBGROUPS, *features],
        )
    )


class Reduction:
    """What a subgroup operation combines its values by, and which of them."""

    def __init__(self, combination: str, span: str) -> None:
        #: `add`, `mul`, `min`, `max`, `and`, `or` or `xor`.
        self.combination = combination
        #: `whole`, `inclusive`, `exclusive` or `clustered`.
        self.span = span


REDUCTIONS: Final[dict[Operation, Reduction]] = {}


def _reductions(word: str, domain: str, what: str, identity: Callable[[Scalar], Data]) -> None:
    def nothing(result: Type, _operand: Type, x: Data) -> Data:
        return each(lambda _: a.narrow(scalar_of(result), identity(scalar_of(result))), x)

    scans = [] if word in ("add", "mul") else [Feature.SUBGROUP_SCANS]
    for span, prototype, alone, where, features in [
        ("whole", _UNARY, _SAME, "the subgroup", []),
        ("inclusive", _UNARY, _SAME, "this invocation and those before it", scans),
        ("exclusive", _UNARY, nothing, "the invocations before this one", scans),
        (
            "clustered",
            "x: T, size: cluster -> T",
            _SAME,
            "each `size` invocations in a row",
            [Feature.SUBGROUP_CLUSTERS],
        ),
    ]:
        name = f"subgroup_{span}_{word}".replace("_whole", "")
        REDUCTIONS[_subgroup(name, prototype, domain, alone, f"{what} over {where}.", *features)] = Reduction(
            word, span
        )


def _ballot_query(name: str, prototype: str, alone: Callable[..., Data], text: str) -> None:
    _subgroup(f"subgroup_{name}", prototype, "", _whole(alone), text)


def _ordering(name: str, result: str, text: str, needs: Ability | None, *features: Feature) -> Operation:
    nothing = _whole(lambda: None) if result == "()" else None
    return _function(
        Operation(
            name,
            Family.ORDERING,
            f" -> {result}",
            "",
            text,
            nothing,
            purity=Purity.EFFECT,
            needs=needs,
            features=features,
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

_reductions("add", "number", "The sum", lambda _: 0)
_reductions("mul", "number", "The product", lambda _: 1)
_reductions("min", "number", "The least value", lambda scalar: math.inf if scalar.is_float else scalar.greatest)
_reductions("max", "number", "The greatest value", lambda scalar: -math.inf if scalar.is_float else scalar.least)
_reductions("and", "bits", "The `&`", lambda _: -1)
_reductions("or", "bits", "The `|`", lambda _: 0)
_reductions("xor", "bits", "The `^`", lambda _: 0)

_subgroup("subgroup_all", "x: bool -> bool", "", _SAME, "Whether `x` holds in every active invocation.")
_subgroup("subgroup_any", "x: bool -> bool", "", _SAME, "Whether `x` holds in some active invocation.")
_subgroup(
    "subgroup_all_equal",
    "x: T -> bool",
    "any",
    _whole(lambda _: True),
    "Whether `x` is the same in every active invocation.",
)
_subgroup("subgroup_elect", " -> bool", "", _whole(lambda: True), "True in the first active invocation alone.")

_ballot_query(
    "ballot", "x: bool -> uvec4", lambda x: (int(x), 0, 0, 0), "A bit for each invocation in which `x` holds."
)
_ballot_query(
    "inverse_ballot",
    "bits: uvec4 -> bool",
    lambda bits: bool(bits[0] & 1),
    "This invocation's bit of a ballot that all agree on.",
)
_ballot_query(
    "ballot_bit_extract",
    "bits: uvec4, invocation: count -> bool",
    lambda bits, at: bool(bits[at // 32 % 4] >> at % 32 & 1),
    "The bit of one invocation.",
)
_ballot_query(
    "ballot_bit_count", "bits: uvec4 -> u32", lambda bits: bits[0] & 1, "How many of the subgroup's bits are set."
)
_ballot_query(
    "ballot_inclusive_bit_count",
    "bits: uvec4 -> u32",
    lambda bits: bits[0] & 1,
    "How many are set, up to and with this invocation's.",
)
_ballot_query(
    "ballot_exclusive_bit_count", "bits: uvec4 -> u32", lambda _: 0, "How many are set before this invocation's."
)
_ballot_query(
    "ballot_find_lsb", "bits: uvec4 -> u32", lambda _: 0, "The first invocation whose bit is set; one must be."
)
_ballot_query(
    "ballot_find_msb", "bits: uvec4 -> u32", lambda _: 0, "The last invocation whose bit is set; one must be."
)

_subgroup(
    "subgroup_broadcast", "x: T, invocation: lane -> T", "any", _SAME, "The `x` of one invocation, named by a constant."
)
_subgroup("subgroup_broadcast_first", _UNARY, "any", _SAME, "The `x` of the first active invocation.")
_subgroup("subgroup_shuffle", "x: T, invocation: count -> T", "any", _SAME, "The `x` of any invocation.")
_subgroup(
    "subgroup_shuffle_xor",
    "x: T, mask: count -> T",
    "any",
    _SAME,
    "The `x` of the invocation whose index is this one's `^ mask`.",
)
_subgroup(
    "subgroup_shuffle_up", "x: T, delta: count -> T", "any", _SAME, "The `x` of the invocation `delta` before this one."
)
_subgroup(
    "subgroup_shuffle_down",
    "x: T, delta: count -> T",
    "any",
    _SAME,
    "The `x` of the invocation `delta` after this one.",
)
QUAD_BROADCAST: Final = _subgroup(
    "subgroup_quad_broadcast",
    "x: T, corner: lane -> T",
    "any",
    None,
    "The `x` of one of the quad's four invocations.",
    Feature.SUBGROUP_QUADS,
)
QUAD_SWAPS: Final = [
    _subgroup(
        f"subgroup_quad_swap_{way}",
        _UNARY,
        "any",
        None,
        f"The `x` of the quad's {way} neighbour.",
        Feature.SUBGROUP_QUADS,
    )
    for way in ("horizontal", "vertical", "diagonal")
]

WORKGROUP_BARRIER: Final = _barrier("workgroup_barrier", "`shared` variables")
STORAGE_BARRIER: Final = _barrier("storage_barrier", "storage buffers and images")
#: Its argument is a place, which is read between two barriers.
UNIFORM_LOAD: Final = _function(
    Operation(
        "workgroup_uniform_load",
        Family.BARRIER,
        "x: P -> P",
        "",
        "Reads part of a `shared` variable between two barriers, so that the whole workgroup gets one value.",
        _SAME,
        purity=Purity.EFFECT,
        needs=Ability.WORKGROUP,
        is_uniform=True,
    )
)
SUBGROUP_BARRIER: Final = _ordering(
    "subgroup_barrier",
    "()",
    "Waits for the subgroup, and makes its writes visible to it.",
    None,
    Feature.SUBGROUPS,
    Feature.SUBGROUP_BARRIER,
)
MEMORY_FENCE: Final = _ordering(
    "memory_fence",
    "()",
    "Makes the earlier writes to `coherent` resources reach all invocations before the later ones.",
    None,
    Feature.FENCES,
)
WORKGROUP_FENCE: Final = _ordering(
    "workgroup_fence",
    "()",
    "Makes the earlier writes reach the workgroup before the later ones.",
    Ability.WORKGROUP,
    Feature.FENCES,
)
BEGIN_INTERLOCK: Final = _ordering(
    "begin_interlock",
    "()",
    "Waits until no overlapping fragment is in its interlock.",
    Ability.PIXELS,
    Feature.INTERLOCK,
)
END_INTERLOCK: Final = _ordering(
    "end_interlock", "()", "Lets the next overlapping fragment in.", Ability.PIXELS, Feature.INTERLOCK
)
CLOCK: Final = _ordering(
    "clock", "uvec2", "The subgroup's clock, low word first. Only differences mean anything.", None, Feature.CLOCK
)

# From one stage of a mesh or ray pipeline to another


def _handover(name: str, prototype: str, needs: Ability, text: str, returns: bool = True) -> Operation:
    is_mesh = needs is Ability.LAUNCHES_MESHES
    return _function(
        Operation(
            name,
            Family.HANDOVER,
            prototype,
            "",
            text,
            purity=Purity.EFFECT,
            needs=needs,
            features=[Feature.MESH if is_mesh else Feature.RAY_PIPELINE],
            is_convergent=is_mesh,
            returns=returns,
        )
    )


LAUNCH_MESHES: Final = _handover(
    "launch_meshes",
    "groups: uvec3 -> ()",
    Ability.LAUNCHES_MESHES,
    "Ends the task, and starts so many workgroups of the mesh stage.",
    returns=False,
)
IGNORE_HIT: Final = _handover(
    "ignore_hit", " -> ()", Ability.JUDGES_HITS, "Ends the stage, and lets the ray go on.", returns=False
)
ACCEPT_HIT_AND_END: Final = _handover(
    "accept_hit_and_end",
    " -> ()",
    Ability.JUDGES_HITS,
    "Ends the stage and the search, with this hit as the closest.",
    returns=False,
)
REPORT_HIT: Final = _handover(
    "report_hit",
    "t: f32, kind: count, attribute: P -> bool",
    Ability.REPORTS_HITS,
    "Offers a hit at distance `t`, and gives whether it was accepted. `attribute` may be left out.",
)
CALL_SHADER: Final = _handover(
    "call_shader",
    "index: count, inout data: P -> ()",
    Ability.CALLS_SHADERS,
    "Runs the callable stage that has this index in its table.",
)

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
        "Marks an index of images or buffers that differs between invocations.",
        _SAME,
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
#: The `base` of every row of `ir.spirv_rows`.
SPIRV_INSTRUCTION: Final = _add(
    Operation("spirv", Family.INSTRUCTION, "", purity=Purity.EFFECT, features=[Feature.SPIRV])
)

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
            needs=Ability.DERIVATIVES if in_any_stage else None,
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
SAMPLES: Final = _image("Samples", "", "The number of samples.", is_uniform=True, features=[Feature.SAMPLE_COUNT])
GATHER_COMPARE: Final = _sampling(
    "GatherDepthComp",
    "point, reference",
    "Whether each of the four texels that filtering would mix passes the comparison.",
    features=[Feature.GATHER_COMPARE],
)
QUERY_LEVEL: Final = _add(
    Operation(
        "image.QueryLevel",
        Family.IMAGE,
        "point",
        "",
        "The level that `Sample` would read, and the same before it is clamped. `point` has no layer.",
        purity=Purity.VARYING,
        needs=Ability.DERIVATIVES,
        features=[Feature.QUERY_LEVEL],
        takes_sampler=True,
    )
)
READ_ATTACHMENT: Final = _add(
    Operation(
        "attachment.Read",
        Family.IMAGE,
        "index",
        "",
        "What the attachment holds at this pixel; of a multisampled one, in one sample.",
        purity=Purity.VARYING,
        needs=Ability.PIXELS,
        features=[Feature.INPUT_ATTACHMENTS],
    )
)
#: Each with the method of `atomic` that it applies to a texel.
IMAGE_ATOMICS: Final = {
    _image(
        f"Atomic{word}",
        ", ".join(["texel", *each.prototype.names]),
        each.documentation,
        Purity.EFFECT,
        features=[Feature.IMAGE_ATOMICS],
    ): each
    for word, each in of_family(Family.ATOMIC).items()
}


def _mesh(word: str, prototype: str, text: str, is_convergent: bool = False) -> Operation:
    return _add(
        Operation(
            f"mesh.{word}",
            Family.MESH,
            prototype,
            "",
            text,
            purity=Purity.EFFECT,
            needs=Ability.WRITES_MESH,
            features=[Feature.MESH],
            is_convergent=is_convergent,
        )
    )


SET_COUNTS: Final = _mesh(
    "SetCounts",
    "vertices: count, primitives: count -> ()",
    "Says how many of each the workgroup writes. It comes once, before any write.",
    is_convergent=True,
)
# The checker turns these three into assignments.
SET_VERTEX: Final = _mesh("SetVertex", "index, vertex", "Writes one vertex.")
SET_PRIMITIVE: Final = _mesh("SetPrimitive", "index, primitive", "Writes the values of one primitive.")
SET_INDICES: Final = _mesh("SetIndices", "index, vertices", "Says which vertices make one primitive.")

_RAY = "origin: vec3, direction: vec3, tmin: f32, tmax: f32"
#: The arguments of these two methods that a shader gives by name, and their defaults.
RAY_DEFAULTS: Final = {"flags": 0, "mask": 0xFF, "record_offset": 0, "record_stride": 0, "miss_index": 0}
RAY_FLAGS: Final = {"None": 0} | {
    name: 1 << bit
    for bit, name in enumerate(
        "Opaque NoOpaque TerminateOnFirstHit SkipClosestHitShader CullBackFacingTriangles CullFrontFacingTriangles "
        "CullOpaque CullNoOpaque SkipTriangles SkipAABBs".split()
    )
}
TRACE: Final = _add(
    Operation(
        "acceleration_structure.Trace",
        Family.ACCELERATION_STRUCTURE,
        f"{_RAY}, inout payload: P, {', '.join(f'{name}: count' for name in RAY_DEFAULTS)} -> ()",
        "",
        "Traces a ray, and runs the stages of what it meets on the payload.",
        purity=Purity.EFFECT,
        needs=Ability.TRACES,
        features=[Feature.RAY_PIPELINE],
    )
)
#: It stands only as the value of a declaration or an assignment.
QUERY: Final = _add(
    Operation(
        "acceleration_structure.Query",
        Family.ACCELERATION_STRUCTURE,
        f"{_RAY}, flags: count, mask: count -> query",
        "",
        "Starts a search along a ray, which `Proceed` carries on.",
        purity=Purity.VARYING,
        features=[Feature.RAY_QUERY],
    )
)


def _query(word: str, prototype: str, text: str, purity: Purity = Purity.VARYING, *more: Feature) -> Operation:
    features = [Feature.RAY_QUERY, *more]
    return _add(Operation(f"ray_query.{word}", Family.RAY_QUERY, prototype, "", text, purity=purity, features=features))


_query(
    "Proceed",
    " -> bool",
    "Searches on. Gives `true` at a candidate that the shader must judge, and `false` at the end.",
    Purity.EFFECT,
)
_query("Terminate", " -> ()", "Ends the search.", Purity.EFFECT)
_query("ConfirmHit", " -> ()", "Makes the candidate triangle the hit.", Purity.EFFECT)
_query("GenerateHit", "t: f32 -> ()", "Makes a hit at distance `t` in the candidate box.", Purity.EFFECT)
_query("HasHit", " -> bool", "Whether anything has been hit.")
_query("CandidateIsOpaque", " -> bool", "Whether the candidate box is opaque.")
_query("TMin", " -> f32", "Where the ray starts.")
_query("Flags", " -> u32", "The flags of the ray.")
_query("WorldRayOrigin", " -> vec3", "The origin of the ray.")
_query("WorldRayDirection", " -> vec3", "The direction of the ray.")
#: For the methods that ask about an intersection: what they ask, and whether of the candidate rather than of the hit.
HIT_QUERIES: Final[dict[Operation, tuple[str, bool]]] = {}


def _of_hits(word: str, type: str, text: str, *more: Feature) -> None:
    for prefix, subject in (("", "hit"), ("Candidate", "candidate")):
        method = _query(prefix + word, f" -> {type}", text.format(subject), Purity.VARYING, *more)
        HIT_QUERIES[method] = word, bool(prefix)


_of_hits("IsTriangle", "bool", "Whether the {} is on a triangle, and not in a box.")
_of_hits("Distance", "f32", "The distance of the {} along the ray.")
_of_hits("InstanceIndex", "u32", "The index of the {}'s instance.")
_of_hits("InstanceCustomIndex", "u32", "The custom index of the {}'s instance.")
_of_hits("RecordOffset", "u32", "The record offset of the {}'s instance.")
_of_hits("GeometryIndex", "u32", "The index of the {}'s geometry.")
_of_hits("PrimitiveIndex", "u32", "The index of the {}'s primitive.")
_of_hits("Barycentrics", "vec2", "The weights of the second and third vertex of the {}'s triangle.")
_of_hits("IsFrontFace", "bool", "Whether the {} is on the front of its triangle.")
_of_hits("ObjectRayOrigin", "vec3", "The origin of the ray, in the space of the {}'s instance.")
_of_hits("ObjectRayDirection", "vec3", "The direction of the ray, in the space of the {}'s instance.")
_of_hits("ObjectToWorld", "mat4x3", "The transform of the {}'s instance.")
_of_hits("WorldToObject", "mat4x3", "The inverse of the transform of the {}'s instance.")
_of_hits(
    "TriangleVertexPositions",
    "corners",
    "The vertices of the {}'s triangle, in the space of its instance.",
    Feature.POSITION_FETCH,
)
