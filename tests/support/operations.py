"""Run cases for every operator, conversion, constructor and pure intrinsic, on every type that it takes.

The intrinsics come from the compiler's table, and one without an entry in `KNOWN` is an error. The expected values
come from numpy, and from Python's own integers. A case's name has `-f16` or `-f64` if it uses that type, and `-widths`
if it uses integers of 8, 16 or 64 bits, so that a target can leave it out.
"""

import functools
import itertools
import math
import operator
import random
import re
import struct
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import attrs
import numpy as np

from shaderlang.ir.operation import Family
from shaderlang.ir.operations import FUNCTIONS
from tests.support.cases import Case, Word

#: How many sets of operands each case loops over. In the first, operands of one pool and type are equal.
ROUNDS = 6
DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "i32": np.int32, "u32": np.uint32, "bool": np.bool_}
DTYPES |= {"i8": np.int8, "u8": np.uint8, "i16": np.int16, "u16": np.uint16, "i64": np.int64, "u64": np.uint64}
FLOATS, OTHER_WIDTHS = ("f16", "f32", "f64"), ("i8", "u8", "i16", "u16", "i64", "u64")
INTEGERS = ("i32", "u32", *OTHER_WIDTHS)
SIGNED, UNSIGNED = (tuple(each for each in INTEGERS if each[0] == sign) for sign in "iu")
NUMBERS = (*FLOATS, *INTEGERS)
VECTORS = [(2,), (3,), (4,)]
SHAPES = [(), *VECTORS]
MATRICES = list(itertools.product((2, 3, 4), repeat=2))
TOLERANCES = {"f16": 2e-2, "f32": 3e-4, "f64": 1e-6}
#: An `f64` comes out as an `f32` and, times this, what that lacks.
RESIDUE_SCALE = 2**24


def width(scalar):
    return 8 * np.dtype(DTYPES[scalar]).itemsize


def wrapped(scalar, numbers):
    """The low bits of whole numbers of any size, as an array of that type."""
    low = [int(number) % 2**64 for number in np.ravel(np.asarray(numbers, object))]
    return np.array(low, np.uint64).reshape(np.shape(numbers)).astype(DTYPES[scalar])


class Type(NamedTuple):
    scalar: str
    #: Of a matrix: columns, then rows.
    shape: tuple[int, ...] = ()

    def __str__(self):
        family = ["", "vec", "mat"][len(self.shape)] + "x".join(map(str, self.shape))
        return f"{family}[{self.scalar}]" if self.shape else self.scalar


class Operand(NamedTuple):
    type: Type
    pool: str = "any"
    position: int = 0
    #: If not 0, it goes through its pool in order, and stays at each number for so many rounds.
    pace: int = 0

    @property
    def numbers(self):
        pool = POOLS[self.pool]
        return pool["float" if self.type.scalar in FLOATS else self.type.scalar] if isinstance(pool, dict) else pool

    @functools.cache  # noqa: B019
    def value(self, round):
        (scalar, shape), numbers, count = self.type, self.numbers, math.prod(self.type.shape)
        if self.pace:
            chosen = [numbers[(round // self.pace + i) % len(numbers)] for i in range(count)]
        else:
            rng = random.Random(f"{self.type} {self.pool} {round} {round and self.position}")
            chosen = [rng.choice(numbers) for _ in range(count)]
        value = np.array(chosen, DTYPES[scalar]).reshape(shape)
        return value + 2 * np.eye(*shape, dtype=value.dtype) if self.pool == "invertible" else value


POOLS = {
    "any": {
        "float": [-3.5, -2.5, -1.25, -0.5, 0.0, 0.375, 0.5, 1.0, 1.5, 2.5, 2.75],
        "i32": [-(2**31) + 1, -70000, -7, -1, 0, 1, 6, 0x12345678, 2**31 - 1],
        "u32": [0, 1, 6, 70000, 0x12345678, 2**31, 0xDEADBEEF, 2**32 - 1],
        "bool": [False, True],
    },
    "divisor": {"float": [-4.0, -1.625, 0.8125, 2.0, 3.25], "i32": [-4, -3, -1, 1, 5, 8], "u32": [1, 3, 8, 2**31 + 1]},
    "convertible": {"float": [0.0, 0.75, 1.0, 2.5, 999.5], "i32": [-900, -1, 0, 7], "u32": [0, 1, 900], "bool": [0, 1]},
    "low": {"float": [-2.0, -0.5, 0.0], "i32": [-9, -1], "u32": [1, 5]},
    "high": {"float": [0.75, 2.0, 3.0], "i32": [2, 70000], "u32": [9, 2**31 + 5]},
    "unit": [-0.875, -0.5, -0.125, 0.0, 0.25, 0.75],
    "invertible": [-0.5, -0.25, 0.0, 0.125, 0.5],
    "positive": [0.25, 0.625, 1.0, 1.5, 3.0],
    "from-one": [1.25, 2.0, 5.5],
    "no-ties": [-3.625, -1.25, -0.375, 0.0, 0.625, 1.0, 2.75],
    "exponent": [-3, 0, 1, 5],
    "long-shift": {"i32": [-1, 32, 37], "u32": [32, 63, 2**31 + 4]},
    "normalised": [-1.5, -1.0, -0.625, 0.0, 0.125, 0.875, 1.0, 2.0],
    "words": [0x3C00C100, 0x40490FDB, 0xC2F65900, 0x3F804400],
    "bytes": [0, 0x80FF7F01, 0x12345678, 0x8000FFFF],
    "special": [math.nan, math.inf, -math.inf, 1.5, -2.0],
    "maybe-nan": [math.nan, 1.5, -2.0],
}
#: By width. No part of these is the start of a NaN or of a denormal.
_FLOAT_BITS = {8: [0x3C, 0xC1, 0x40, 0x49], 16: [0x3C00, 0xC100, 0x4049, 0xC2F6], 32: POOLS["words"]}
_FLOAT_BITS[64] = [0x3C00C100_40490FDB, 0xC2F65900_3F804400, 0x40490FDB_C2F65900]
POOLS["float-bits"] = {each: wrapped(each, _FLOAT_BITS[width(each)]).tolist() for each in INTEGERS}
POOLS["float-bits"]["float"] = POOLS["positive"]
for _width in _FLOAT_BITS:
    POOLS[f"shift{_width}"] = [0, 1, 7, _width - 1]
    POOLS[f"field{_width}"] = [0, 3, _width * 3 // 8, _width - 1, _width, _width + 8]
POOLS["field64"] += [32, 2**32 - 1]


def _pools_of(scalar):
    """The numbers of each pool, before they wrap. No divisor is -1, by which a GPU need not divide the least number."""
    bits, is_signed = width(scalar), scalar in SIGNED
    top, half, mixed = 1 << bits - 1, 1 << bits // 2, 0xDEADBEEF_12345679 >> 64 - bits
    return {
        "any": [0, 1, 6, half - 1, half, mixed >> 2, top - 1, top, mixed, -7, -1],
        "divisor": [1, 3, 8, half + 1, top - 1, top, -3],
        "convertible": [0, 1, 100, -100 if is_signed else 200],
        "low": [-9, -half] if is_signed else [1, 5],
        "high": [2, half + 1] if is_signed else [9, top + 5],
        "long-shift": [8, 16, 37, 64, 69, top + 4, -1],
    }


for _scalar in OTHER_WIDTHS:
    for _pool, _numbers in _pools_of(_scalar).items():
        POOLS[_pool][_scalar] = wrapped(_scalar, _numbers).tolist()
    # Near the ends of the type, and past 32 bits, in what every precision holds or only `f32` and `f64` do.
    _most = 2.0 ** width(_scalar) * (0.375 if _scalar in SIGNED else 0.875)
    POOLS[f"in-{_scalar}"] = [0.0, 0.75, 2.5, _most, *([-_most, -1.75] if _scalar in SIGNED else [_most / 4])]


class Check(NamedTuple):
    #: With `{}` for each operand.
    expression: str
    operands: list[Operand]
    result: Type
    #: Takes arrays of `float64`, of Python's integers and of `bool`.
    known: Callable
    #: Whether the checker folds it where the operands are constant.
    folds: bool = True
    #: The functions that the expression calls.
    declarations: str = ""

    @property
    def scalars(self):
        return frozenset({self.result.scalar, *[operand.type.scalar for operand in self.operands]})

    @property
    def kind(self):
        """What the checks that differ only in their shapes have in common."""
        spelling = re.sub(r"vec\d\[(\w+)\]", r"\1", self.expression)
        return spelling, tuple((each.type.scalar, each.pool) for each in self.operands), self.result.scalar

    def expected(self, round):
        """The value in this round, as exact as numpy has it."""
        wide = {"f": np.float64, "i": object, "u": object, "b": np.bool_}
        values = [operand.value(round) for operand in self.operands]
        with np.errstate(all="ignore"):
            result = self.known(*[value.astype(wide[value.dtype.kind]) for value in values])
        scalar, shape = self.result
        return np.broadcast_to(result if scalar in FLOATS else wrapped(scalar, result), shape)

    def constant(self, round):
        """The expression, on constants."""
        return self.expression.format(*[_literal(operand.type, operand.value(round)) for operand in self.operands])


def _literal(type, value):
    def spell(number):
        if not math.isfinite(number):
            return f"{'-' * (number < 0)}{type.scalar}.{'NaN' if math.isnan(number) else 'Infinity'}"
        return str(number).lower()

    return f"{type}({', '.join(map(spell, value.ravel().tolist()))})"


def _check(expression, result, known, *operands, folds=True, declarations=""):
    """An operand is a type, or a type and a pool."""
    operands = [Operand(*([each] if isinstance(each, Type) else each)) for each in operands]
    operands = [each._replace(position=i) for i, each in enumerate(operands)]
    return Check(expression, operands, result, known, folds and not declarations, declarations)


# Operators


def _divide(a, b):
    return a / b if a.dtype.kind == "f" else _truncating_division(a, b)


_truncating_division = np.frompyfunc(lambda a, b: int(Fraction(a, b)), 2, 1)


COMPARISONS = {"==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater}
COMPARISONS[">="] = np.greater_equal
BINARY = {
    "+": (NUMBERS, "any", np.add),
    "-": (NUMBERS, "any", np.subtract),
    "*": (NUMBERS, "any", np.multiply),
    "/": (NUMBERS, "divisor", _divide),
    "%": (NUMBERS, "divisor", np.mod),
    "&": (INTEGERS, "any", np.bitwise_and),
    "|": (INTEGERS, "any", np.bitwise_or),
    "^": (INTEGERS, "any", np.bitwise_xor),
    **{name: (DTYPES if name in ("==", "!=") else NUMBERS, "any", known) for name, known in COMPARISONS.items()},
}
_SHAPE_PAIRS = [*[(shape, shape) for shape in SHAPES], ((), (3,)), ((2,), ())]


def _operators():
    for (name, (scalars, pool, known)), (left, right) in itertools.product(BINARY.items(), _SHAPE_PAIRS):
        for scalar in scalars:
            result = Type("bool" if name in COMPARISONS else scalar, left or right)
            yield _check(f"{{}} {name} {{}}", result, known, Type(scalar, left), (Type(scalar, right), pool))
    for (name, shift), scalar, count in itertools.product(
        [("<<", operator.lshift), (">>", operator.rshift)], INTEGERS, INTEGERS
    ):
        pools = ["long-shift"] if count in OTHER_WIDTHS else [f"shift{width(scalar)}", "long-shift"]
        for (left, right), pool in itertools.product(_SHAPE_PAIRS, pools):
            operands = Type(scalar, left), (Type(count, right), pool)
            known = functools.partial(lambda shift, bits, x, n: shift(x, n % bits), shift, width(scalar))
            yield _check(f"{{}} {name} {{}}", Type(scalar, left or right), known, *operands, folds=pool != "long-shift")
    for type in itertools.starmap(Type, itertools.product(NUMBERS, SHAPES)):
        yield _check("-{}", type, np.negative, type)
        yield _check("+{}", type, np.positive, type)
        if type.scalar in INTEGERS:
            yield _check("~{}", type, np.invert, type)
            for divisor in (8, 7, -4) if type.scalar in SIGNED else (8, 7):
                yield _check(f"{{}} % {divisor}", type, functools.partial(lambda n, x: x % n, divisor), type)
    truth = Type("bool")
    yield _check("!{}", truth, np.logical_not, truth)
    yield _check("{} && {}", truth, np.logical_and, truth, truth)
    yield _check("{} || {}", truth, np.logical_or, truth, truth)
    for type in itertools.starmap(Type, itertools.product(DTYPES, SHAPES)):
        yield _check("{} ? {} : {}", type, np.where, truth, type, type)


def _matrices():
    # An array here is a list of columns, and so the transpose of the matrix.
    for scalar, (columns, rows) in itertools.product(FLOATS, MATRICES):
        type, number = Type(scalar, (columns, rows)), Type(scalar)
        column, row = Type(scalar, (rows,)), Type(scalar, (columns,))
        yield _check("{} + {}", type, np.add, type, type)
        yield _check("{} - {}", type, np.subtract, type, type)
        yield _check("-{}", type, np.negative, type)
        yield _check("{} * {}", type, np.multiply, type, number)
        yield _check("{} * {}", type, np.multiply, number, type)
        yield _check("{} / {}", type, np.divide, type, (number, "divisor"))
        yield _check("{} * {}", column, lambda m, v: m.T @ v, type, row)
        yield _check("{} * {}", row, lambda v, m: v @ m.T, column, type)
        yield _check("{} ? {} : {}", type, np.where, Type("bool"), type, type)
        yield _check("outer_product({}, {})", type, *KNOWN["outer_product"], column, row)
        for last in (2, 3, 4):
            right = Type(scalar, (last, columns))
            yield _check("{} * {}", Type(scalar, (last, rows)), lambda a, b: (a.T @ b.T).T, type, right)


def _not_numbers():
    for scalar, shape in itertools.product(FLOATS, [(), (4,)]):
        special = (Type(scalar, shape), "special")
        for name, known in COMPARISONS.items():
            yield _check(f"{{}} {name} {{}}", Type("bool", shape), known, special, special)
        yield _check("{0} != {0}", Type("bool", shape), np.isnan, special)


# Conversions and constructors


def _resized(shape, matrix):
    result = np.eye(4)
    result[: matrix.shape[0], : matrix.shape[1]] = matrix
    return result[: shape[0], : shape[1]]


def _recast(source, target, value):
    recast = np.frombuffer(value.astype(DTYPES[source.scalar]).tobytes(), DTYPES[target.scalar])
    return recast.reshape(target.shape)


def _converted(target, value):
    return value if target in INTEGERS else value.astype(DTYPES[target])


def _convertible(source, target):
    """The pool whose numbers the target type holds, if it does not wrap them."""
    if source in FLOATS and target in OTHER_WIDTHS:
        return f"in-{target}" if source != "f16" or width(target) < 64 else f"in-{target[0]}16"
    is_limited = target == "u32" if source in FLOATS else target == "f16"
    return "convertible" if is_limited else "any"


def _conversions():
    for source, target, shape in itertools.product(DTYPES, DTYPES, SHAPES):
        result, operand = Type(target, shape), (Type(source, shape), _convertible(source, target))
        yield _check(f"{result}({{}})", result, functools.partial(_converted, target), operand)
    for source, target, shape in itertools.product(FLOATS, FLOATS, MATRICES):
        yield _check(f"{Type(target, shape)}({{}})", Type(target, shape), np.positive, Type(source, shape))
    types = list(itertools.starmap(Type, itertools.product(NUMBERS, SHAPES)))
    for source, target in itertools.permutations(types, 2):
        if len({width(each.scalar) * math.prod(each.shape) for each in (source, target)}) == 1:
            known = functools.partial(_recast, source, target)
            pool = "any" if source.scalar in INTEGERS and target.scalar in INTEGERS else "float-bits"
            yield _check(f"bitcast[{target}]({{}})", target, known, (source, pool))


def _constructors():
    for scalar in DTYPES:
        for (size,) in VECTORS[1:2] if scalar in OTHER_WIDTHS else VECTORS:
            type = Type(scalar, (size,))
            yield _check(f"{type}({{}})", type, lambda x: x, Type(scalar))
            yield _check(f"{{}}.{'x' * size}", type, lambda x: x, Type(scalar))
            yield _check(f"{{}}.{'wzyx'[-size:]}", type, np.flip, type)
            for count in range(2, size + 1):
                for sizes in itertools.product((1, 2, 3), repeat=count):
                    if sum(sizes) == size:
                        parts = [Type(scalar, (n,) if n > 1 else ()) for n in sizes]
                        yield _check(f"{type}({', '.join(['{}'] * count)})", type, lambda *x: np.hstack(x), *parts)
    for scalar, shape in itertools.product(FLOATS, MATRICES):
        type, (columns, rows) = Type(scalar, shape), shape
        yield _check(f"{type}({{}})", type, functools.partial(lambda shape, x: x * np.eye(*shape), shape), Type(scalar))
        for parts in ([Type(scalar, (rows,))] * columns, [Type(scalar)] * (columns * rows)):
            known = functools.partial(lambda shape, *x: np.hstack(x).reshape(shape), shape)
            yield _check(f"{type}({', '.join(['{}'] * len(parts))})", type, known, *parts)
        for source in MATRICES if scalar == "f32" else [(2, 4), (4, 3)]:
            yield _check(f"{type}({{}})", type, functools.partial(_resized, shape), Type(scalar, source))


# Intrinsics


def _by_digits(function):
    """Applies a function of the digits of integers, lowest first, to each component. It may give digits or a number."""

    def apply(scalar, *operands):
        def one(*numbers):
            digits = [format(number % 2 ** width(scalar), f"0{width(scalar)}b")[::-1] for number in numbers]
            result = function(*digits, is_signed=scalar in SIGNED, **fields)
            return int(result[::-1], 2) if isinstance(result, str) else result

        has_field = len(operands) > 2
        fields = {"field": slice(int(operands[-2]), int(operands[-2]) + int(operands[-1]))} if has_field else {}
        numbers = operands[:-2] if has_field else operands
        return np.frompyfunc(one, len(numbers), 1)(*numbers)

    return apply


def _extract_bits(x, field, is_signed):
    return x[field].ljust(len(x), x[field][-1] if is_signed and x[field] else "0")


def _insert_bits(x, new, field, is_signed):
    return x[: field.start] + new[: len(x[field])] + x[field.stop :]


def _first_leading_bit(x, is_signed):
    return x.rfind("0" if is_signed and x[-1] == "1" else "1")


def _smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return 3 * t**2 - 2 * t**3


def _refract(i, n, eta):
    k = 1 - eta**2 * (1 - (n @ i) ** 2)
    return 0 * i if k < 0 else eta * i - (eta * (n @ i) + np.sqrt(k)) * n


def _normalised(dtype):
    most, least = np.iinfo(dtype).max, -1 if np.iinfo(dtype).min else 0
    return (
        (lambda v: np.rint(np.clip(v, least, 1) * most).astype(dtype).view(np.uint32)[0], "normalised"),
        (lambda x: np.maximum(np.array([x], np.uint32).view(dtype) / most, -1), "bytes"),
    )


#: What numpy gives, and the pools of the operands, where they are not "any". The last pool repeats, and `{}` in its
#: name is the width. The functions of bits take the scalar type first.
KNOWN = {
    **{name: (getattr(np, name),) for name in "sin cos sinh cosh tanh exp exp2 deg2rad rad2deg".split()},
    **{name: (getattr(np, name),) for name in "floor ceil trunc abs sign dot cross transpose all any".split()},
    **{name: (getattr(np, name), "positive") for name in "log log2 sqrt".split()},
    "tan": (np.tan, "unit"),
    "asin": (np.arcsin, "unit"),
    "acos": (np.arccos, "unit"),
    "atan": (np.arctan,),
    "asinh": (np.arcsinh,),
    "acosh": (np.arccosh, "from-one"),
    "atanh": (np.arctanh, "unit"),
    "atan2": (np.arctan2, "divisor"),
    "pow": (np.power, "positive", "unit"),
    "rsqrt": (lambda x: x**-0.5, "positive"),
    "fract": (lambda x: x % 1,),
    "round": (np.rint,),
    "roundeven": (np.rint,),
    "saturate": (lambda x: np.clip(x, 0, 1),),
    "min": (np.minimum,),
    "max": (np.maximum,),
    "clamp": (np.clip, "any", "low", "high"),
    "nmin": (np.fmin, "maybe-nan"),
    "nmax": (np.fmax, "maybe-nan"),
    "nclamp": (lambda x, low, high: np.fmin(np.fmax(x, low), high), "maybe-nan", "low", "high"),
    "lerp": (lambda a, b, t: a + (b - a) * t,),
    "step": (np.less_equal,),
    "smoothstep": (_smoothstep, "low", "high", "any"),
    "fma": (lambda a, b, c: a * b + c,),
    "ldexp": (lambda x, e: np.ldexp(x, e.astype(int)), "divisor", "exponent"),
    "isnan": (np.isnan, "special"),
    "isinf": (np.isinf, "special"),
    "not": (np.logical_not,),
    "select": (np.where,),
    "count_ones": (_by_digits(lambda x, is_signed: x.count("1")),),
    "reverse_bits": (_by_digits(lambda x, is_signed: x[::-1]),),
    "first_leading_bit": (_by_digits(_first_leading_bit),),
    "first_trailing_bit": (_by_digits(lambda x, is_signed: x.find("1")),),
    "extract_bits": (_by_digits(_extract_bits), "any", "field{}"),
    "insert_bits": (_by_digits(_insert_bits), "any", "any", "field{}"),
    "outer_product": (lambda column, row: np.outer(row, column),),
    "length": (np.linalg.norm,),
    "distance": (lambda a, b: np.linalg.norm(a - b),),
    "normalize": (lambda v: v / np.linalg.norm(v), "divisor"),
    "reflect": (lambda i, n: i - 2 * (n @ i) * n, "any", "unit"),
    "refract": (_refract, "unit", "unit", "positive"),
    "faceforward": (lambda n, i, reference: n if reference @ i < 0 else -n,),
    "inverse": (np.linalg.inv, "invertible"),
    "determinant": (np.linalg.det, "invertible"),
    "pack_half2x16": (lambda v: v.astype(np.float16).view(np.uint32)[0],),
    "unpack_half2x16": (lambda x: np.array([x], np.uint32).view(np.float16), "words"),
    "pack_double2x32": (lambda v: v.astype(np.uint32).view(np.float64)[0], "words"),
    "unpack_double2x32": (lambda x: np.array([x]).view(np.uint32),),
}
for _format, _dtype in {"unorm4x8": "u1", "snorm4x8": "i1", "unorm2x16": "u2", "snorm2x16": "i2"}.items():
    KNOWN[f"pack_{_format}"], KNOWN[f"unpack_{_format}"] = _normalised(np.dtype(_dtype))

_COMPONENTS = {"float": FLOATS, "short-float": FLOATS[:2], "signed": (*FLOATS, *SIGNED), "number": NUMBERS}
_COMPONENTS |= {"integer": INTEGERS, "bool": ["bool"], "any": DTYPES, "f32": ["f32"]}
_COMPONENTS |= {"unsigned": UNSIGNED, "bits": (*INTEGERS, "bool")}
_SHAPES = {"": SHAPES, "scalar": [()], "vector": VECTORS, "vec3": [(3,)], "matrix": MATRICES}
_SHAPES["square"] = [(2, 2), (3, 3), (4, 4)]
_FIXED = {"vec2": Type("f32", (2,)), "vec4": Type("f32", (4,)), "uvec2": Type("u32", (2,)), "count": Type("u32")}


def domain(name):
    """The types that `T` may be in an intrinsic's signature."""
    components, _, shapes = (FUNCTIONS[name].domain.text if FUNCTIONS[name].domain else "f32 scalar").partition(" ")
    return list(itertools.starmap(Type, itertools.product(_COMPONENTS[components], _SHAPES[shapes])))


def _type(code, generic):
    scalar, shape = generic
    derived = {"T": generic, "T|S": generic, "S": Type(scalar), "B": Type("bool", shape), "I": Type("i32", shape)}
    return (derived | _FIXED | {"transposed": Type(scalar, shape[::-1])}).get(code) or Type(code)


def _intrinsics():
    for name, intrinsic in FUNCTIONS.items():
        if name not in KNOWN or not intrinsic.prototype.result:
            continue
        codes, result = [each.code for each in intrinsic.prototype.parameters], intrinsic.prototype.result
        known, *pools = KNOWN[name]
        pools += [*(pools[-1:] or ["any"])] * len(codes)
        for generic in domain(name):
            value = functools.partial(known, generic.scalar) if intrinsic.family is Family.BITS else known
            forms = [codes]
            if generic.shape == (3,):
                forms += [[*codes[:i], "S", *codes[i + 1 :]] for i, code in enumerate(codes) if code == "T|S"]
                forms += [["bool", *codes[1:]]] if name == "select" else []
            for form in forms:
                # Without AVX-512, lavapipe rounds an `f64` that lies halfway towards zero.
                chosen = ["no-ties"] if known is np.rint and generic.scalar == "f64" else pools
                operands = [
                    (_type(code, generic), pool.format(width(generic.scalar))) for code, pool in zip(form, chosen)
                ]
                yield _check(f"{name}({', '.join(['{}'] * len(codes))})", _type(result, generic), value, *operands)


def _both_results(name, result, other, known, *operands):
    """The checks of what an intrinsic gives and of what it writes. `known` gives the pair."""
    names, stem = "ab"[: len(operands)], name.title().replace("_", "")
    head, call = f"[T, U]({', '.join(f'{each}: T' for each in names)})", f"{name}({', '.join(names)}, out other)"
    declarations = (
        f"fn {stem}Gives{head} -> T {{ let other: U; return {call}; }}\n",
        f"fn {stem}Writes{head} -> U {{ let other: U; {call}; return other; }}\n",
    )
    for part, (verb, type) in enumerate([("Gives", result), ("Writes", other)]):
        expression = f"{stem}{verb}[{result}, {other}]({', '.join(['{}'] * len(names))})"
        value = functools.partial(lambda part, *x: known(*x)[part], part)
        yield _check(expression, type, value, *operands, declarations=declarations[part])


def _splitting():
    for name in ("frexp", "modf"):
        for type in domain(name):
            other = Type("i32", type.shape) if name == "frexp" else type
            yield from _both_results(name, type, other, getattr(np, name), (type, "divisor"))


_CARRYING = {
    "add_carry": lambda bits, a, b: (a + b, a + b >= 2**bits),
    "sub_borrow": lambda bits, a, b: (a - b, a < b),
    "mul_extended": lambda bits, a, b: (a * b, a * b // 2**bits),
}


def _carrying():
    for name, known in _CARRYING.items():
        for type in domain(name):
            yield from _both_results(name, type, type, functools.partial(known, width(type.scalar)), type, type)


# Integers that choose


POOLS["index"] = {each: [0, 1, 64, 127, *[128, 129] * (each != "i8")] for each in OTHER_WIDTHS}


def _choosing():
    for scalar in OTHER_WIDTHS:
        type, word, name = Type(scalar), Type("u32"), scalar.upper()
        # Some numbers that are left to the default differ from a label only in their high half, or only in their sign.
        labels = [POOLS["any"][scalar][i] for i in (0, 2, 6, 7, 8, 10)]
        cases = " ".join(f"case {label}: {{ return {number}; }}" for number, label in enumerate(labels, 1))
        switch = f"fn Switch{name}(x: {scalar}) -> u32 {{ switch (x) {{ {cases} default: {{ return 0; }} }} }}\n"
        known = functools.partial(lambda labels, x: labels.index(x) + 1 if x in labels else 0, labels)
        yield _check(f"Switch{name}({{}})", word, known, type, declarations=switch)
        # SPIR-V reads every index as signed.
        element = (
            f"fn Element{name}(i: {scalar}) -> u32 {{ let all: array[u32, 130]; all[i] = 7; let v = uvec4(0);\n"
            "    v[i % 4] = u32(i); return all[u32(i)] * 1000 + all[i] * 10000 + v[u32(i) % 4] + v[i & 3]; }\n"
        )
        yield _check(f"Element{name}({{}})", word, lambda i: 77000 + 2 * i, (type, "index"), declarations=element)


FAMILIES = {
    "operators": _operators,
    "matrices": _matrices,
    "not-numbers": _not_numbers,
    "conversions": _conversions,
    "constructors": _constructors,
    "intrinsics": _intrinsics,
    "splitting": _splitting,
    "carrying": _carrying,
    "choosing": _choosing,
}


@functools.cache
def every_check():
    """Every check in every shape, by the name of its case."""
    groups = defaultdict(list)
    for family, generate in FAMILIES.items():
        for check in generate():
            marks = {"widths" if each in OTHER_WIDTHS else each for each in check.scalars} & {"f16", "f64", "widths"}
            groups["-".join([family, *sorted(marks)])].append(check)
    return dict(groups)


def by_kind(checks):
    kinds = defaultdict(list)
    for check in checks:
        kinds[check.kind].append(check)
    return list(kinds.values())


@functools.cache
def checks():
    """The same, but on the other widths each operation has one shape. `edge_checks` adds the scalars."""

    def has_vector(check):
        return check.result.shape or check.operands[0].type.shape

    def one_of_each(checks):
        kinds = [list(filter(has_vector, kind)) or kind for kind in by_kind(checks)]
        return [kind[number % len(kind)] for number, kind in enumerate(kinds)]

    return {name: one_of_each(group) if "widths" in name else group for name, group in every_check().items()}


def edge_checks(scalar):
    """The operations on one integer type, whose last two operands meet in every pair within `EDGE_ROUNDS`."""
    families = ("operators", "intrinsics", "carrying", "choosing")
    for name, group in every_check().items():
        for kind in by_kind(group) if name.startswith(families) else ():
            check = kind[0]
            if check.operands[0].type.scalar == scalar and check.scalars <= {scalar, "u32", "bool"}:
                *first, last = check.operands
                paced = [each._replace(pace=len(last.numbers)) for each in first[-1:]] + [last._replace(pace=1)]
                yield check._replace(operands=first[:-1] + paced)


EDGE_ROUNDS = max(len(POOLS["any"][each]) for each in INTEGERS) ** 2


@attrs.frozen
class Near(Word):
    """A float with a tolerance of its own."""

    tolerance: float = 0.0

    def mismatch(self, data):
        (actual,) = struct.unpack("<f", data)
        is_same = actual == self.value or (math.isnan(actual) and math.isnan(self.value))
        return None if is_same or abs(actual - self.value) <= self.tolerance else f"{actual:.9g}"


def tolerance(check, number):
    """The precision is that of the result, and not of any operand, in a conversion."""
    return TOLERANCES[check.result.scalar] * max(1, abs(number)) if math.isfinite(number) else 0


def _bank(type):
    return "floats" if type.scalar in FLOATS else "words"


def _slots(value):
    """The columns of a value, or the low and high words of 64-bit integers, each padded to four components."""
    rows = np.atleast_2d(value).tolist()
    if value.dtype in (np.int64, np.uint64):
        rows.append([number >> 32 for number in rows[0]])
    return [[*row, 0, 0, 0][:4] for row in rows]


def _load(type, slot):
    """The expression for an operand that starts at a slot of this round's input."""
    column = Type(type.scalar, type.shape[-1:])
    count, letters = type.shape[0] if len(type.shape) == 2 else 1, "xyzw"[: math.prod(column.shape)]
    columns = [f"{column}(args[turn].{_bank(type)}[{slot + i}].{letters})" for i in range(max(count, 2))]
    if type.scalar in ("i64", "u64"):
        return f"{columns[0]} | {columns[1]} << 32"
    return f"{type}({', '.join(columns)})" if count > 1 else columns[0]


def _stores(check, name):
    """Each expression that a result is written as, with the function that gives its words in a round."""
    scalar, shape = check.result
    size, wide = math.prod(shape[-1:]), "f32" if scalar in FLOATS else "u32"
    narrow, padding = Type(wide, shape[-1:]), ", 0" * (4 - size)

    def words(column, is_residue, value, label):
        for number in _slots(value)[column]:
            text = f"{number} of {label}"
            if wide == "u32":
                yield Word(text, "u32", int(number) % 2**32)
            elif is_residue and math.isfinite(number) and abs(number) < 1e30:
                residue = (number - float(np.float32(number))) * RESIDUE_SCALE
                yield Near(f"the residue {residue} of {text}", "f32", residue, 1e-4 * max(1, abs(number)))
            else:
                yield Word("_", "padding", 0) if is_residue else Near(text, "f32", number, tolerance(check, number))

    for index in range(shape[0] if len(shape) == 2 else 1):
        column = f"{name}[{index}]" if len(shape) == 2 else name
        yield f"vec4[{wide}]({narrow}({column}){padding})", functools.partial(words, index, False)
        if scalar in ("i64", "u64"):
            yield f"uvec4({narrow}({column} >> 32){padding})", functools.partial(words, 1, False)
        if scalar == "f64" and len(shape) < 2:
            # Without the `clamp`, lavapipe drops a narrowing that is widened again.
            rounded = f"clamp({narrow}({column}), {narrow}(-3.0e38), {narrow}(3.0e38))"
            residue = f"({column} - {check.result}({rounded})) * {RESIDUE_SCALE}"
            yield f"vec4({narrow}({residue}){padding})", functools.partial(words, index, True)


@functools.cache
def operation_case(name):
    """The run case of that name, which is a key of `checks()`."""
    return case_of(name, checks()[name])


def operation_cases(name, size=12):
    """The same in several cases, which lavapipe compiles sooner than one large one."""
    return [case_of(name, checks()[name][start : start + size]) for start in range(0, len(checks()[name]), size)]


def declarations_of(checks):
    return "".join(dict.fromkeys(check.declarations for check in checks))


def case_of(name, checks, rounds=ROUNDS):
    lines, names = [], {}
    inputs = {"floats": [[0.0] * 4 * rounds], "words": [[0] * 4 * rounds]}
    outputs = {bank: [[Word("_", "padding", 0)] * 4 * rounds] for bank in inputs}
    for number, check in enumerate(checks):
        for operand in check.operands:
            if operand not in names:
                names[operand], bank = f"x{len(names)}", inputs[_bank(operand.type)]
                lines.append(f"let {names[operand]} = {_load(operand.type, len(bank))};")
                slots = [_slots(operand.value(round)) for round in range(rounds)]
                bank += [list(itertools.chain(*column)) for column in zip(*slots)]
        lines.append(f"let r{number} = {check.expression.format(*map(names.get, check.operands))};")
        results = [(check.expected(round), check.constant(round)) for round in range(rounds)]
        bank = outputs[_bank(check.result)]
        for expression, words in _stores(check, f"r{number}"):
            lines.append(f"res[turn].{_bank(check.result)}[{len(bank)}] = {expression};")
            bank.append([word for each in results for word in words(*each)])

    def in_order(banks):
        for round, bank in itertools.product(range(rounds), banks):
            yield from ((bank, each) for slot in banks[bank] for each in slot[4 * round : 4 * round + 4])

    def fields(banks):
        return f"floats: array[vec4, {len(banks['floats'])}], words: array[uvec4, {len(banks['words'])}]"

    body = "".join(f"        {line}\n" for line in lines)
    source = (
        f"struct Inputs {{ {fields(inputs)} }}\nstruct Outputs {{ {fields(outputs)} }}\n"
        f"external {{ [binding(0)] args: storage[array[Inputs, {rounds}], readonly],\n"
        f"           [binding(1)] res: storage[array[Outputs, {rounds}]] }}\n"
        f"{declarations_of(checks)}"
        f"[entry(comp), workgroup(1)]\nfn main()\n{{\n    [unroll(never)] for turn in 0 -> {rounds}\n"
        f"    {{\n{body}    }}\n}}\n"
    )
    data = b"".join(
        struct.pack("<f", number) if bank == "floats" else struct.pack("<I", number % 2**32)
        for bank, number in in_order(inputs)
    )
    expected = list(map(operator.itemgetter(1), in_order(outputs)))
    return Case(Path(f"{name}.sl"), f"operations/{name}", source, "run", {}, data, "storage", expected, {}, [])
