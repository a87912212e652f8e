"""The one table of operators, intrinsics and built-in methods: signatures, stages, values and documentation.

A signature is written over one type variable, `T`, which ranges over the entry's `domain`:

    T      that type                      T|S    that type, or its scalar
    S      its scalar                     B, I   `bool` or `i32`, in its shape
    count  any integer scalar             lane   the same, and constant
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Literal

from shaderlang.ir import arithmetic as a
from shaderlang.ir.arithmetic import each, total
from shaderlang.ir.tree import Operation, Place, Value
from shaderlang.ir.types import F16, F64, U32, Data, Image, Scalar, Type
from shaderlang.records import record

#: Takes the operation's result type, the type of its first operand, and the operands.
Evaluate = Callable[..., Data]

#: `pure`: depends on its operands alone. `varying`: may give another value each time, and may be dropped if unused.
#: `effect`: must run.
Purity = Literal["pure", "varying", "effect"]

FRAGMENT = ("frag",)
#: The "stage" of `[test]` functions.
TEST = ("test",)


@record
class Intrinsic:
    name: str
    #: Like `x: T, out e: I -> T`. Empty where the checker has a rule of its own.
    signature: str
    #: The components, and then the shapes, that `T` may have: `float vector`.
    domain: str
    documentation: str
    evaluate: Evaluate | None
    purity: Purity = "pure"
    #: The only stages that may reach it.
    stages: Sequence[str] | None = None
    #: The index of the argument that is a place which it writes.
    writes: int | None = None


#: Everything that a `tree.Operation` may name.
OPERATIONS: dict[str, Intrinsic] = {}
#: Those of them that a shader calls by their bare name.
FUNCTIONS: dict[str, Intrinsic] = {}


def _function(name: str, signature: str, domain: str, text: str, evaluate: Evaluate | None, **more: Data) -> None:
    FUNCTIONS[name] = OPERATIONS[name] = Intrinsic(name, signature, domain, text, evaluate, **more)


def _operation(name: str, text: str, evaluate: Evaluate | None, **more: Data) -> None:
    OPERATIONS[name] = Intrinsic(name, "", "", text, evaluate, **more)


def _componentwise(function: Callable[..., Data]) -> Evaluate:
    return lambda _result, _operand, *operands: each(function, *operands)


def _typed(function: Callable[..., Data]) -> Evaluate:
    """For a function that takes the operands' scalar type first."""
    return lambda _result, operand, *operands: each(lambda *parts: function(operand.scalar, *parts), *operands)


def _whole(function: Callable[..., Data]) -> Evaluate:
    return lambda _result, _operand, *operands: function(*operands)


def apply(name: str, result: Type, operand: Type, operands: Sequence[Data]) -> Data:
    """The value of a pure operation, whose first operand has the type `operand`. May raise `arithmetic.Undefined`."""
    evaluate, scalar = OPERATIONS[name].evaluate, result.scalar
    assert evaluate and scalar
    exact = evaluate(result, operand, *operands)
    return each(lambda number: a.narrow(scalar, number), exact) if type(exact) is tuple else a.narrow(scalar, exact)


def _bitcast(result: Type, operand: Type, data: Data) -> Data:
    assert result.scalar and operand.scalar
    numbers = a.from_bytes(result.scalar, a.to_bytes(operand.scalar, data if operand.size > 1 else [data]))
    return numbers if result.size > 1 else numbers[0]


# Operators. Both operands have one type, but for a shift's count and the products of matrices.

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPERATORS: dict[str, Callable[..., Data]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": a.divide,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "~": operator.invert,
    "negate": operator.neg,
    **COMPARISONS,
}
_apply: Data
for _name, _apply in _OPERATORS.items():
    _operation(_name, "", _componentwise(_apply))
_operation("%", "", _typed(a.remainder))
_operation("<<", "", _typed(lambda scalar, x, count: x << count % scalar.bits))
_operation(">>", "", _typed(lambda scalar, x, count: x >> count % scalar.bits))
_operation("product", "A matrix times a vector or a matrix, or a vector times a matrix.", _whole(a.product))
_operation("matrix*scalar", "", _whole(a.scale))
_operation("scalar*matrix", "", _whole(lambda factor, m: a.scale(m, factor)))
_operation("matrix/scalar", "", _whole(lambda m, divisor: each(lambda x: a.divide(x, divisor), m)))
_operation("diagonal", "A matrix of one scalar.", lambda result, _, x: a.resize((), result.columns, result.rows, x))
_operation("resize", "A matrix of another's size.", lambda result, _, m: a.resize(m, result.columns, result.rows))
_operation("bitcast", "The same bits as another type.", _bitcast)

# Mathematics

for _name, _apply, _text in [
    ("sin", total(math.sin), "The sine of an angle in radians."),
    ("cos", total(math.cos), "The cosine of an angle in radians."),
    ("tan", total(math.tan), "The tangent of an angle in radians."),
    ("asin", total(math.asin), "The angle whose sine is `x`."),
    ("acos", total(math.acos), "The angle whose cosine is `x`."),
    ("atan", math.atan, "The angle whose tangent is `x`."),
    ("sinh", total(math.sinh, a.signed_infinity), "The hyperbolic sine."),
    ("cosh", total(math.cosh), "The hyperbolic cosine."),
    ("tanh", math.tanh, "The hyperbolic tangent."),
    ("asinh", math.asinh, "The inverse of `sinh`."),
    ("acosh", total(math.acosh), "The inverse of `cosh`."),
    ("atanh", lambda x: a.signed_infinity(x) if abs(x) == 1 else total(math.atanh)(x), "The inverse of `tanh`."),
    ("exp", total(math.exp), "e to the power of `x`."),
    ("exp2", lambda x: a.power(2.0, x), "2 to the power of `x`."),
    ("log", a.logarithm(math.log), "The natural logarithm."),
    ("log2", a.logarithm(math.log2), "The logarithm to base 2."),
    ("deg2rad", math.radians, "Degrees as radians."),
    ("rad2deg", math.degrees, "Radians as degrees."),
]:
    _function(_name, "x: T -> T", "short-float", _text, _componentwise(_apply))

for _name, _apply, _text in [
    ("sqrt", a.sqrt, "The square root."),
    ("rsqrt", lambda x: a.divide(1.0, a.sqrt(x)), "One over the square root."),
    ("floor", a.floor, "The nearest whole number that is not above `x`."),
    ("ceil", a.ceil, "The nearest whole number that is not below `x`."),
    ("trunc", a.trunc, "`x` without its fraction."),
    ("fract", lambda x: x - a.floor(x), "`x - floor(x)`."),
    ("round", a.round_even, "The nearest whole number; a tie goes to the even one."),
    ("roundeven", a.round_even, "The same as `round`."),
    ("saturate", lambda x: a.clamp(x, 0.0, 1.0), "`clamp(x, 0, 1)`."),
]:
    _function(_name, "x: T -> T", "float", _text, _componentwise(_apply))

_PAIR, _RANGE = "a: T|S, b: T|S -> T", "x: T|S, low: T|S, high: T|S -> T"
for _name, _signature, _domain, _apply, _text in [
    ("pow", "x: T|S, y: T|S -> T", "short-float", a.power, "`x` to the power of `y`; undefined for a negative `x`."),
    ("atan2", "y: T, x: T -> T", "short-float", math.atan2, "The angle of the point (`x`, `y`), from -pi to pi."),
    ("abs", "x: T -> T", "signed", abs, "The absolute value."),
    ("sign", "x: T -> T", "signed", lambda x: (x > 0) - (x < 0), "-1, 0 or 1."),
    ("min", _PAIR, "number", a.minimum, "The lesser of the two."),
    ("max", _PAIR, "number", a.maximum, "The greater of the two."),
    ("clamp", _RANGE, "number", a.clamp, "`min(max(x, low), high)`; undefined where `low > high`."),
    ("nmin", _PAIR, "float", a.minimum, "`min`, which gives the other operand where one is NaN."),
    ("nmax", _PAIR, "float", a.maximum, "`max`, which gives the other operand where one is NaN."),
    ("nclamp", _RANGE, "float", a.clamp, "`nmin(nmax(x, low), high)`."),
    ("lerp", "a: T|S, b: T|S, t: T|S -> T", "float", lambda x, y, t: x * (1 - t) + y * t, "`a` at 0, `b` at 1."),
    ("step", "edge: T|S, x: T|S -> T", "float", lambda edge, x: float(not x < edge), "0 below the edge, else 1."),
    ("smoothstep", "low: T|S, high: T|S, x: T|S -> T", "float", a.smoothstep, "A smooth rise from 0 to 1."),
    ("fma", "a: T, b: T, c: T -> T", "float", lambda x, y, z: x * y + z, "`a * b + c`."),
    ("ldexp", "x: T, e: I -> T", "float", total(math.ldexp, a.signed_infinity), "`x` times 2 to the power of `e`."),
    ("isnan", "x: T -> B", "float", math.isnan, "Whether `x` is NaN."),
    ("isinf", "x: T -> B", "float", math.isinf, "Whether `x` is infinite."),
    ("not", "x: T -> T", "bool", operator.not_, "`!` on each component."),
    ("select", "condition: B, a: T, b: T -> T", "any", lambda c, x, y: x if c else y, "`a` where it holds, else `b`."),
    ("count_ones", "x: T -> T", "integer", lambda x: (x & 0xFFFFFFFF).bit_count(), "How many bits are set."),
    ("reverse_bits", "x: T -> T", "integer", lambda x: int(f"{x & 0xFFFFFFFF:032b}"[::-1], 2), "The bits, mirrored."),
    (
        "first_leading_bit",
        "x: T -> T",
        "integer",
        lambda x: (~x if x < 0 else x).bit_length() - 1,
        "The index of the highest set bit (of a negative `i32`, clear bit); all ones if there is none.",
    ),
    (
        "first_trailing_bit",
        "x: T -> T",
        "integer",
        lambda x: (x & -x).bit_length() - 1,
        "The index of the lowest set bit; all ones if there is none.",
    ),
]:
    _function(_name, _signature, _domain, _text, _componentwise(_apply))

_function(
    "extract_bits",
    "x: T, offset: count, count: count -> T",
    "integer",
    "`count` bits from bit `offset`, sign-extended for `i32`. The field is cut off at bit 32.",
    lambda _, operand, x, offset, count: each(lambda part: a.extract_bits(operand.scalar, part, offset, count), x),
)
_function(
    "insert_bits",
    "x: T, bits: T, offset: count, count: count -> T",
    "integer",
    "`x` with `count` bits from bit `offset` replaced. The field is cut off at bit 32.",
    _whole(lambda x, new, offset, count: each(lambda *parts: a.insert_bits(parts[0], parts[1], offset, count), x, new)),
)

# These give their result and what they write, as a pair.
_function(
    "frexp",
    "x: T, out exponent: I -> T",
    "float",
    "Splits `x` into a fraction of 0.5 to 1 and a power of 2.",
    _whole(lambda x: (each(lambda n: math.frexp(n)[0], x), each(lambda n: math.frexp(n)[1], x))),
    purity="effect",
    writes=1,
)
_function(
    "modf",
    "x: T, out whole: T -> T",
    "float",
    "Splits `x` into its fraction and its whole part, both with its sign.",
    _whole(lambda x: (each(lambda n: math.modf(n)[0], x), each(a.trunc, x))),
    purity="effect",
    writes=1,
)

for _name, _signature, _domain, _apply, _text in [
    ("length", "v: T -> S", "float vector", a.length, "The length."),
    (
        "distance",
        "a: T, b: T -> S",
        "float vector",
        lambda p, q: a.length(each(operator.sub, p, q)),
        "`length(a - b)`.",
    ),
    ("dot", "a: T, b: T -> S", "float vector", a.dot, "The dot product."),
    ("cross", "a: T, b: T -> T", "float vec3", a.cross, "The cross product."),
    ("normalize", "v: T -> T", "float vector", lambda v: a.scale(v, a.divide(1.0, a.length(v))), "`v / length(v)`."),
    (
        "reflect",
        "incident: T, normal: T -> T",
        "float vector",
        lambda i, n: each(operator.sub, i, a.scale(n, 2 * a.dot(n, i))),
        "The direction mirrored in a surface with that unit normal.",
    ),
    (
        "refract",
        "incident: T, normal: T, eta: S -> T",
        "float vector",
        a.refract,
        "The direction bent by the ratio of indices `eta`; zero at total reflection.",
    ),
    (
        "faceforward",
        "normal: T, incident: T, reference: T -> T",
        "float vector",
        lambda n, i, reference: n if a.dot(reference, i) < 0 else a.scale(n, -1),
        "`normal` if `dot(reference, incident) < 0`, else `-normal`.",
    ),
    ("transpose", "m: T -> transposed", "float matrix", a.transpose, "Rows for columns."),
    ("inverse", "m: T -> T", "float square", a.inverse, "The inverse."),
    ("determinant", "m: T -> S", "float square", a.determinant, "The determinant."),
    ("all", "v: T -> S", "bool", lambda v: all(v) if type(v) is tuple else v, "Whether every component is true."),
    ("any", "v: T -> S", "bool", lambda v: any(v) if type(v) is tuple else v, "Whether some component is true."),
]:
    _function(_name, _signature, _domain, _text, _whole(_apply))


def _packing(format: str, unpacked: str, packed: str, what: str, pack: Data, unpack: Data) -> None:
    _function(f"pack_{format}", f"v: {unpacked} -> {packed}", "", f"Packs {what}, the first lowest.", _whole(pack))
    _function(
        f"unpack_{format}", f"bits: {packed} -> {unpacked}", "", f"The inverse of `pack_{format}`.", _whole(unpack)
    )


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


for _count, _is_signed in [(4, False), (4, True), (2, False), (2, True)]:
    _normalised_packing(_count, _is_signed)
_packing("half2x16", "vec2", "u32", "two halves", lambda v: _recast(U32, F16, v)[0], lambda x: _recast(F16, U32, [x]))
_packing("double2x32", "uvec2", "f64", "two words", lambda v: _recast(F64, U32, v)[0], lambda x: _recast(U32, F64, [x]))

# Between invocations. On the CPU there is one invocation, and so no derivative.

for _name, _text in [
    ("ddx", "The change of `x` to the next pixel across"),
    ("ddy", "The change of `x` to the next pixel down"),
    ("fwidth", "`abs(ddx(x)) + abs(ddy(x))`"),
]:
    for _suffix, _detail in [("", "."), ("coarse", ", shared by 2x2 pixels."), ("fine", ", for this very pixel.")]:
        _function(_name + _suffix, "x: T -> T", "float", _text + _detail, None, purity="varying", stages=FRAGMENT)

for _name, _signature, _text in [
    ("centroid", "input: T -> T", "at the centre of the covered part of the pixel"),
    ("sample", "input: T, sample: count -> T", "at one sample of the pixel"),
    ("offset", "input: T, offset: vec2 -> T", "at an offset from the centre of the pixel"),
]:
    _text = f"An input of the fragment entry point, {_text}."
    _function(f"interpolate_at_{_name}", _signature, "f32", _text, None, purity="varying", stages=FRAGMENT)


def _same(x: Data, *_: Data) -> Data:
    return x


for _name, _signature, _domain, _apply, _text in [
    ("add", "x: T -> T", "number", _same, "The sum over the subgroup."),
    ("mul", "x: T -> T", "number", _same, "The product over the subgroup."),
    ("min", "x: T -> T", "number", _same, "The least value in the subgroup."),
    ("max", "x: T -> T", "number", _same, "The greatest value in the subgroup."),
    ("inclusive_add", "x: T -> T", "number", _same, "The sum over this invocation and those before it."),
    ("exclusive_add", "x: T -> T", "number", lambda x: each(lambda n: type(n)(), x), "The sum over those before it."),
    ("all", "x: bool -> bool", "", _same, "Whether `x` holds in every active invocation."),
    ("any", "x: bool -> bool", "", _same, "Whether `x` holds in some active invocation."),
    ("ballot", "x: bool -> uvec4", "", lambda x: (int(x), 0, 0, 0), "A bit for each invocation in which `x` holds."),
    ("elect", " -> bool", "", lambda: True, "True in the first active invocation alone."),
    ("broadcast", "x: T, invocation: lane -> T", "any", _same, "The `x` of one invocation, named by a constant."),
    ("broadcast_first", "x: T -> T", "any", _same, "The `x` of the first active invocation."),
    ("shuffle", "x: T, invocation: count -> T", "any", _same, "The `x` of any invocation."),
]:
    _function(f"subgroup_{_name}", _signature, _domain, _text, _whole(_apply), purity="varying")

for _name, _text in [("workgroup", "`shared` variables"), ("storage", "storage buffers and images")]:
    _text = f"Waits for the whole workgroup, and makes its writes to {_text} visible to it."
    _function(f"{_name}_barrier", " -> ()", "", _text, _whole(lambda: None), purity="effect", stages=("comp",))

_function(
    "non_uniform",
    "index: T -> T",
    "integer scalar",
    "Marks an index of images that differs between invocations.",
    _whole(_same),
    purity="varying",
)
_function(
    "debug_print",
    "",
    "",
    "Prints its arguments in place of each `{}`, under `-g` and in `shc test`.",
    None,
    purity="effect",
)
for _name, _text in [
    ("assert", "Fails the test unless the condition holds."),
    ("assert_eq", "Fails the test unless the two values are equal."),
    ("assert_near", "Fails the test unless every component of the two values is within the tolerance."),
]:
    _function(_name, "", "", _text, None, purity="effect", stages=TEST)

# Methods. The first argument is the place of the receiver.

_operation("array.Size", "The number of elements.", None, purity="varying")
_operation("stream.Emit", "Adds a vertex to the current primitive.", None, purity="effect", stages=("geom",))
_operation("stream.EndPrimitive", "Ends the current strip.", None, purity="effect", stages=("geom",))

#: The new value, from the old one and the arguments.
ATOMIC_UPDATES: dict[str, tuple[str, Callable[..., int], str]] = {
    "Load": ("", lambda old: old, "The value."),
    "Store": ("value", lambda _, new: new, "Replaces the value."),
    "Add": ("value", operator.add, "Adds, and gives the old value."),
    "Sub": ("value", operator.sub, "Subtracts, and gives the old value."),
    "Min": ("value", min, "Keeps the lesser, and gives the old value."),
    "Max": ("value", max, "Keeps the greater, and gives the old value."),
    "And": ("value", operator.and_, "Applies `&`, and gives the old value."),
    "Or": ("value", operator.or_, "Applies `|`, and gives the old value."),
    "Xor": ("value", operator.xor, "Applies `^`, and gives the old value."),
    "Exchange": ("value", lambda _, new: new, "Replaces the value, and gives the old one."),
    "CompareExchange": (
        "expected desired",
        lambda old, expected, desired: desired if old == expected else old,
        "Stores `desired` if the value is `expected`, and gives the old value.",
    ),
}
for _name, _update in ATOMIC_UPDATES.items():
    _operation(f"atomic.{_name}", _update[-1], None, purity="effect", writes=0)

#: The parameters of each method of images, after any sampler and before any `offset`.
IMAGE_METHODS = {
    "Sample": ("point", "The filtered colour."),
    "SampleBias": ("point bias", "The filtered colour, with a bias added to the level."),
    "SampleLevel": ("point level", "The filtered colour at a level."),
    "SampleGrad": ("point dx dy", "The filtered colour, at the level that these derivatives give."),
    "Gather": ("point component", "One component of the four texels that filtering would mix."),
    "SampleDepthComp": ("point reference", "How much of the filtered depth passes the comparison."),
    "SampleDepthCompLevelZero": ("point reference", "The same at level 0, in any stage."),
    "Fetch": ("texel index", "One texel of a level, or one sample of a multisampled image."),
    "Read": ("texel", "One texel of a storage image."),
    "Write": ("texel value", "Writes one texel of a storage image."),
    "Size": ("index", "The size in texels of a level, 0 if none is given, and then the number of layers."),
    "Levels": ("", "The number of levels."),
}
for _name, (_, _text) in IMAGE_METHODS.items():
    _stages = FRAGMENT if _name in ("Sample", "SampleBias", "SampleDepthComp") else None
    _operation(f"image.{_name}", _text, None, purity="effect" if _name == "Write" else "varying", stages=_stages)


def samples(method: str) -> bool:
    return method.startswith(("Sample", "Gather"))


def image_operands(operation: Operation) -> tuple[Place, Place | None, dict[str, Value]]:
    """The image, the separate sampler if there is one, and the other arguments by name, in order.

    Texels and indices are `i32`. A storage or multisampled image has no `index` in `Size`.
    """
    method = operation.name.removeprefix("image.")
    image, *rest = operation.arguments
    assert isinstance(image, Place) and isinstance(image.type, Image)
    sampler = rest.pop(0) if image.type.kind == "sampled" and samples(method) else None
    assert sampler is None or isinstance(sampler, Place)
    return image, sampler, dict(zip([*IMAGE_METHODS[method][0].split(), "offset"], rest))
