"""Run cases for every operator, conversion, constructor and pure intrinsic, on every type that it takes.

The intrinsics come from the compiler's table, and one without an entry in `KNOWN` is an error. The expected values
come from numpy. A case's name ends in `-f16`, `-f64` or both if it uses these types, so that a target can leave it out.
"""

import functools
import itertools
import math
import operator
import random
import struct
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import attrs
import numpy as np

from shaderlang.ir.operations import FUNCTIONS
from tests.support.cases import Case, Word

#: How many sets of operands each case loops over. In the first, operands of one pool and type are equal.
ROUNDS = 6
DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "i32": np.int32, "u32": np.uint32, "bool": np.bool_}
FLOATS, INTEGERS = ("f16", "f32", "f64"), ("i32", "u32")
NUMBERS = (*FLOATS, *INTEGERS)
VECTORS = [(2,), (3,), (4,)]
SHAPES = [(), *VECTORS]
MATRICES = list(itertools.product((2, 3, 4), repeat=2))
TOLERANCES = {"f16": 2e-2, "f32": 3e-4, "f64": 1e-6}
#: An `f64` comes out as an `f32` and, times this, what that lacks.
RESIDUE_SCALE = 2**24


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

    def value(self, round):
        rng = random.Random(f"{self.type} {self.pool} {round} {round and self.position}")
        scalar, shape = self.type
        pool = POOLS[self.pool]
        numbers = pool["float" if scalar in FLOATS else scalar] if isinstance(pool, dict) else pool
        value = np.array([rng.choice(numbers) for _ in range(math.prod(shape))]).reshape(shape)
        if self.pool == "invertible":
            value = value + 2 * np.eye(*shape)
        return value.astype(DTYPES[scalar])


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
    "shift": [0, 1, 7, 31],
    "long-shift": {"i32": [-1, 32, 37], "u32": [32, 63, 2**31 + 4]},
    "field": [0, 3, 12, 31, 32, 40],
    "normalised": [-1.5, -1.0, -0.625, 0.0, 0.125, 0.875, 1.0, 2.0],
    "words": [0x3C00C100, 0x40490FDB, 0xC2F65900, 0x3F804400],
    "bytes": [0, 0x80FF7F01, 0x12345678, 0x8000FFFF],
    "special": [math.nan, math.inf, -math.inf, 1.5, -2.0],
    "maybe-nan": [math.nan, 1.5, -2.0],
}


class Check(NamedTuple):
    #: With `{}` for each operand.
    expression: str
    operands: list[Operand]
    result: Type
    #: Takes `float64`, `int64` and `bool` arrays.
    known: Callable
    #: Whether the checker folds it where the operands are constant.
    folds: bool = True

    def expected(self, round):
        """The value in this round, as exact as numpy has it."""
        wide = {"f": np.float64, "i": np.int64, "u": np.int64, "b": np.bool_}
        values = [operand.value(round) for operand in self.operands]
        with np.errstate(all="ignore"):
            result = np.asarray(self.known(*[value.astype(wide[value.dtype.kind]) for value in values]))
        result = result if self.result.scalar in FLOATS else result.astype(np.int64).astype(DTYPES[self.result.scalar])
        return np.broadcast_to(result, self.result.shape)

    def constant(self, round):
        """The expression, on constants."""
        return self.expression.format(*[_literal(operand.type, operand.value(round)) for operand in self.operands])


def _literal(type, value):
    def spell(number):
        if not math.isfinite(number):
            return f"{'-' * (number < 0)}{type.scalar}.{'NaN' if math.isnan(number) else 'Infinity'}"
        return str(number).lower()

    return f"{type}({', '.join(map(spell, value.ravel().tolist()))})"


def _check(expression, result, known, *operands, folds=True):
    """An operand is a type, or a type and a pool."""
    operands = [Operand(*([each] if isinstance(each, Type) else each)) for each in operands]
    return Check(expression, [each._replace(position=i) for i, each in enumerate(operands)], result, known, folds)


# Operators


def _divide(a, b):
    return a / b if a.dtype.kind == "f" else np.trunc(a / b)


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
        [("<<", np.left_shift), (">>", np.right_shift)], INTEGERS, INTEGERS
    ):
        for (left, right), pool in itertools.product(_SHAPE_PAIRS, ["shift", "long-shift"]):
            operands = Type(scalar, left), (Type(count, right), pool)
            known = functools.partial(lambda shift, x, n: shift(x, n % 32), shift)
            yield _check(f"{{}} {name} {{}}", Type(scalar, left or right), known, *operands, folds=pool == "shift")
    for type in itertools.starmap(Type, itertools.product(NUMBERS, SHAPES)):
        yield _check("-{}", type, np.negative, type)
        yield _check("+{}", type, np.positive, type)
        if type.scalar in INTEGERS:
            yield _check("~{}", type, np.invert, type)
            for divisor in (8, 7, -4) if type.scalar == "i32" else (8, 7):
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


def _conversions():
    for source, target, shape in itertools.product(DTYPES, DTYPES, SHAPES):
        result = Type(target, shape)
        fits = source not in FLOATS or target != "u32"
        pool = "any" if fits and (target != "f16" or source in FLOATS) else "convertible"
        known = functools.partial(lambda target, x: x.astype(DTYPES[target]), target)
        yield _check(f"{result}({{}})", result, known, (Type(source, shape), pool))
    for source, target, shape in itertools.product(FLOATS, FLOATS, MATRICES):
        yield _check(f"{Type(target, shape)}({{}})", Type(target, shape), np.positive, Type(source, shape))
    types = list(itertools.starmap(Type, itertools.product(NUMBERS, SHAPES)))
    for source, target in itertools.permutations(types, 2):
        sizes = {np.dtype(DTYPES[each.scalar]).itemsize * math.prod(each.shape) for each in (source, target)}
        if len(sizes) == 1:
            # No half of these is the start of a NaN or of a denormal.
            pool = "words" if source.scalar == "u32" else "positive" if source.scalar in FLOATS else "signed-words"
            known = functools.partial(_recast, source, target)
            yield _check(f"bitcast[{target}]({{}})", target, known, (source, pool))


POOLS["signed-words"] = [word - (word >> 31 << 32) for word in POOLS["words"]]


def _constructors():
    for scalar in DTYPES:
        for (size,) in VECTORS:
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


def _bits(x):
    """The 32 bits of each integer, lowest first, along a new last axis."""
    return x[..., None] >> np.arange(32) & 1


def _word(bits):
    return (bits << np.arange(32)).sum(-1)


def _extract_bits(x, offset, count, signed):
    field = _bits(x)[..., int(offset) : int(offset + count)]
    fill = field[..., -1:] if signed and field.size else np.zeros((*x.shape, 1), int)
    return _word(np.concatenate([field, np.repeat(fill, 32 - field.shape[-1], -1)], -1))


def _insert_bits(x, new, offset, count):
    bits = _bits(x)
    field = bits[..., int(offset) : int(offset + count)]
    field[...] = _bits(new)[..., : field.shape[-1]]
    return _word(bits)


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


#: What numpy gives, and the pools of the operands, where they are not "any". The last pool repeats.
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
    "ldexp": (np.ldexp, "divisor", "exponent"),
    "isnan": (np.isnan, "special"),
    "isinf": (np.isinf, "special"),
    "not": (np.logical_not,),
    "select": (np.where,),
    "count_ones": (lambda x: _bits(x).sum(-1),),
    "reverse_bits": (lambda x: _word(_bits(x)[..., ::-1]),),
    "first_leading_bit": (lambda x: np.frexp(np.maximum(x, ~x))[1] - 1,),
    "first_trailing_bit": (lambda x: np.where(x == 0, -1, _bits(x).argmax(-1)),),
    "extract_bits": (_extract_bits, "any", "field"),
    "insert_bits": (_insert_bits, "any", "any", "field"),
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

_COMPONENTS = {"float": FLOATS, "short-float": FLOATS[:2], "signed": (*FLOATS, "i32"), "number": NUMBERS}
_COMPONENTS |= {"integer": INTEGERS, "bool": ["bool"], "any": DTYPES, "f32": ["f32"]}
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
        if name not in KNOWN:
            continue
        codes, result = [each.code for each in intrinsic.prototype.parameters], intrinsic.prototype.result
        known, *pools = KNOWN[name]
        pools += [*(pools[-1:] or ["any"])] * len(codes)
        for generic in domain(name):
            value = functools.partial(known, signed=generic.scalar == "i32") if name == "extract_bits" else known
            forms = [codes]
            if generic.shape == (3,):
                forms += [[*codes[:i], "S", *codes[i + 1 :]] for i, code in enumerate(codes) if code == "T|S"]
                forms += [["bool", *codes[1:]]] if name == "select" else []
            for form in forms:
                # Without AVX-512, lavapipe rounds an `f64` that lies halfway towards zero.
                chosen = ["no-ties"] if known is np.rint and generic.scalar == "f64" else pools
                operands = [(_type(code, generic), pool) for code, pool in zip(form, chosen)]
                yield _check(f"{name}({', '.join(['{}'] * len(codes))})", _type(result, generic), value, *operands)


def _split(name, part, x):
    return getattr(np, name)(x)[part]


def _splitting():
    for name in ("frexp", "modf"):
        for type in domain(name):
            other = Type("i32", type.shape) if name == "frexp" else type
            for part, result in enumerate([type, other]):
                expression = f"{name.capitalize()}{part}[{type}, {other}]({{}})"
                yield _check(expression, result, functools.partial(_split, name, part), (type, "divisor"), folds=False)


_SPLITTERS = "".join(
    f"fn {name.capitalize()}0[T, U](x: T) -> T {{ let other: U; return {name}(x, out other); }}\n"
    f"fn {name.capitalize()}1[T, U](x: T) -> U {{ let other: U; {name}(x, out other); return other; }}\n"
    for name in ("frexp", "modf")
)

FAMILIES = {
    "operators": _operators,
    "matrices": _matrices,
    "not-numbers": _not_numbers,
    "conversions": _conversions,
    "constructors": _constructors,
    "intrinsics": _intrinsics,
    "splitting": _splitting,
}


@functools.cache
def checks():
    """Every check, by the name of its case."""
    groups = defaultdict(list)
    for family, generate in FAMILIES.items():
        for check in generate():
            scalars = {check.result.scalar, *[operand.type.scalar for operand in check.operands]}
            groups["-".join([family, *sorted(scalars & {"f16", "f64"})])].append(check)
    return dict(groups)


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
    """The columns of a value, each padded to four components."""
    return [[*column, 0, 0, 0][:4] for column in np.atleast_2d(value).tolist()]


def _load(type, slot):
    """The expression for an operand that starts at a slot of this round's input."""
    column = Type(type.scalar, type.shape[-1:])
    count, letters = type.shape[0] if len(type.shape) == 2 else 1, "xyzw"[: math.prod(column.shape)]
    columns = [f"{column}(args[turn].{_bank(type)}[{slot + i}].{letters})" for i in range(count)]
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


def case_of(name, checks):
    lines, names = [], {}
    inputs = {"floats": [[0.0] * 4 * ROUNDS], "words": [[0] * 4 * ROUNDS]}
    outputs = {"floats": [[Word("_", "padding", 0)] * 4 * ROUNDS], "words": [[Word("_", "padding", 0)] * 4 * ROUNDS]}
    for number, check in enumerate(checks):
        for operand in check.operands:
            if operand not in names:
                names[operand], bank = f"x{len(names)}", inputs[_bank(operand.type)]
                lines.append(f"let {names[operand]} = {_load(operand.type, len(bank))};")
                rounds = [_slots(operand.value(round)) for round in range(ROUNDS)]
                bank += [list(itertools.chain(*column)) for column in zip(*rounds)]
        lines.append(f"let r{number} = {check.expression.format(*map(names.get, check.operands))};")
        rounds = [(check.expected(round), check.constant(round)) for round in range(ROUNDS)]
        bank = outputs[_bank(check.result)]
        for expression, words in _stores(check, f"r{number}"):
            lines.append(f"res[turn].{_bank(check.result)}[{len(bank)}] = {expression};")
            bank.append([word for each in rounds for word in words(*each)])

    def in_order(banks):
        for round, bank in itertools.product(range(ROUNDS), banks):
            yield from ((bank, each) for slot in banks[bank] for each in slot[4 * round : 4 * round + 4])

    def fields(banks):
        return f"floats: array[vec4, {len(banks['floats'])}], words: array[uvec4, {len(banks['words'])}]"

    body = "".join(f"        {line}\n" for line in lines)
    source = (
        f"struct Inputs {{ {fields(inputs)} }}\nstruct Outputs {{ {fields(outputs)} }}\n"
        f"external {{ [binding(0)] args: storage[array[Inputs, {ROUNDS}], readonly],\n"
        f"           [binding(1)] res: storage[array[Outputs, {ROUNDS}]] }}\n"
        f"{_SPLITTERS if name.startswith('splitting') else ''}"
        f"[entry(comp), workgroup(1)]\nfn main()\n{{\n    [unroll(never)] for turn in 0 -> {ROUNDS}\n"
        f"    {{\n{body}    }}\n}}\n"
    )
    data = b"".join(
        struct.pack("<f", number) if bank == "floats" else struct.pack("<I", number % 2**32)
        for bank, number in in_order(inputs)
    )
    expected = list(map(operator.itemgetter(1), in_order(outputs)))
    return Case(Path(f"{name}.sl"), f"operations/{name}", source, "run", {}, data, "storage", expected, {}, [])
