"""Numbers as a GPU has them: wrapping integers, and floats that round to their width and never raise.

A float of any width is held as a Python `float`. A NaN has its sign there, and its payload in the highest bits of the
fraction. Such a NaN changes width by its bits alone, since a processor's conversion would make a signalling one quiet.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Sequence

from shaderlang.ir.types import F64, Data, Scalar

_FLOAT_CODES = {16: "e", 32: "f", 64: "d"}
_INTEGER_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
FRACTION_BITS = {16: 10, 32: 23, 64: 52}
_FLOATS = {bits: struct.Struct(f"<{code}") for bits, code in _FLOAT_CODES.items()}


class NoResult(Exception):
    """An operation has no value for these operands."""

    def __init__(self, code: str, message: str) -> None:
        self.code = code
        self.message = message


def tanh_limit(scalar: Scalar) -> float:
    """Where `tanh` is 1 in that precision, though a driver's `exp` of twice as much is still finite."""
    return 5.0 if scalar.bits == 16 else 10.0


def narrow(scalar: Scalar, number: Data) -> Data:
    """Round or wrap an exact result into its type."""
    kind = scalar.kind
    if kind == "float":
        if number != number:
            return _float_of(scalar, bits_of(scalar, number))
        codec = _FLOATS[scalar.bits]
        try:
            return codec.unpack(codec.pack(float(number)))[0]
        except OverflowError:
            return math.copysign(math.inf, number)
    if kind == "bool":
        return bool(number)
    if scalar.is_literal:
        if not scalar.least <= number <= scalar.greatest:
            raise NoResult("literal-out-of-range", "this arithmetic on literals overflows 64 bits")
        return number
    return (number - scalar.least & scalar.mask) + scalar.least


def bits_of(scalar: Scalar, number: float) -> int:
    """The bits of a float."""
    if number == number:
        return int.from_bytes(_FLOATS[scalar.bits].pack(number), "little")
    wide, width = int.from_bytes(_FLOATS[64].pack(number), "little"), FRACTION_BITS[scalar.bits]
    # Without any bit of its payload, it would be an infinity.
    payload = wide % 2**52 >> 52 - width or 1 << width - 1
    return wide >> 63 << scalar.bits - 1 | scalar.mask >> width + 1 << width | payload


def _float_of(scalar: Scalar, bits: int) -> float:
    number: float = _FLOATS[scalar.bits].unpack(bits.to_bytes(scalar.bits // 8, "little"))[0]
    if number != number:
        width = FRACTION_BITS[scalar.bits]
        wide = bits >> scalar.bits - 1 << 63 | 0x7FF << 52 | bits % 2**width << 52 - width
        number = _FLOATS[64].unpack(wide.to_bytes(8, "little"))[0]
    return number


def has_nan(data: Data) -> bool:
    """Whether a scalar, vector or matrix holds a NaN."""
    return any(map(has_nan, data)) if type(data) is tuple else bool(data != data)


def quiet(number: Data) -> Data:
    """A number as a conversion between floats leaves it: the same, but that no NaN signals."""
    return number if number == number else _float_of(F64, bits_of(F64, number) | 1 << 51)


def exact_text(number: Data) -> str:
    """The same text only for the same bits: unlike `==` it tells 0 from -0, and unlike `repr` one NaN from another."""
    return repr(number) if number == number else f"nan{bits_of(F64, number):x}"


def each(function: Callable[..., Data], *operands: Data) -> Data:
    """Apply a function of scalars to scalars, vectors or matrices of one shape."""
    if type(operands[0]) is tuple:
        return tuple([each(function, *parts) for parts in zip(*operands)])
    return function(*operands)


def convert(scalar: Scalar, number: Data) -> Data:
    if scalar.kind in ("int", "uint") and isinstance(number, float):
        # Out of range a GPU may give anything; saturating is what WGSL asks for.
        return 0 if math.isnan(number) else int(min(max(number, scalar.least), scalar.greatest))
    if scalar.is_float and scalar.bits < 64 and isinstance(number, int) and number.bit_length() > 53:
        # On its way through a Python `float` it would round twice. One sticky bit stands for those that do not fit.
        number = number & ~0xFFF | (0x800 if number & 0xFFF else 0)
    return narrow(scalar, quiet(number))


def to_bytes(scalar: Scalar, numbers: Sequence[Data]) -> bytes:
    if scalar.is_float:
        return b"".join([bits_of(scalar, number).to_bytes(scalar.bits // 8, "little") for number in numbers])
    return struct.pack(f"<{len(numbers)}{_integer_code(scalar)}", *numbers)


def from_bytes(scalar: Scalar, content: bytes) -> tuple[Data, ...]:
    numbers = struct.unpack(f"<{len(content) * 8 // scalar.bits}{_integer_code(scalar)}", content)
    return tuple([_float_of(scalar, bits) for bits in numbers]) if scalar.is_float else numbers


def _integer_code(scalar: Scalar) -> str:
    """The letter by which `struct` knows an integer type, or the bits of a float type."""
    return _INTEGER_CODES[scalar.bits] if scalar.is_signed else _INTEGER_CODES[scalar.bits].upper()


def spell(scalar: Scalar, number: Data) -> str:
    """The shortest text that reads back as this very number."""
    if not scalar.is_float:
        return str(number).lower()
    if scalar.bits < 64 and math.isfinite(number):
        candidates = (float(f"{number:.{digits}g}") for digits in range(1, 10))
        number = next(candidate for candidate in candidates if narrow(scalar, candidate) == number)
    return repr(number)


def divide(a: Data, b: Data) -> Data:
    if isinstance(a, float):
        if b:
            return a / b
        return math.nan if a == 0 or math.isnan(a) else math.copysign(math.inf, a) * math.copysign(1, b)
    if b == 0:
        raise NoResult("division-by-zero", "division by zero")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def remainder(scalar: Scalar, a: Data, b: Data) -> Data:
    if scalar.is_float:
        # Step by step, as a GPU does; the exact remainder can be a whole divisor away from that.
        return a - narrow(scalar, b * floor(narrow(scalar, divide(a, b))))
    if b == 0:
        raise NoResult("division-by-zero", "remainder of a division by zero")
    return a % b


def total(function: Callable[..., float], overflow: Callable[..., float] = lambda *_: math.inf) -> Callable[..., float]:
    """A function of `math` that gives NaN or an infinity instead of raising."""

    def apply(*numbers: float) -> float:
        try:
            return function(*numbers)
        except ValueError:
            return math.nan
        except OverflowError:
            return overflow(*numbers)

    return apply


def _rounding(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


floor, ceil, trunc, round_even = _rounding(math.floor), _rounding(math.ceil), _rounding(math.trunc), _rounding(round)
sqrt = total(math.sqrt)


def logarithm(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda x: -math.inf if x == 0 else total(function)(x)


def signed_infinity(x: float, *_: float) -> float:
    return math.copysign(math.inf, x)


def power(x: float, y: float) -> float:
    return math.inf if x == 0 and y < 0 else total(math.pow)(x, y)


def minimum(a: Data, b: Data) -> Data:
    return b if b < a or a != a else a


def maximum(a: Data, b: Data) -> Data:
    return b if b > a or a != a else a


def clamp(x: Data, low: Data, high: Data) -> Data:
    return minimum(maximum(x, low), high)


def smoothstep(low: float, high: float, x: float) -> float:
    t: float = clamp(divide(x - low, high - low), 0.0, 1.0)
    return t * t * (3 - 2 * t)


# Vectors and matrices


def dot(a: Data, b: Data) -> float:
    # Not `sum`, whose rounding depends on the version of Python.
    result: float = a[0] * b[0]
    for x, y in zip(a[1:], b[1:]):
        result += x * y
    return result


def length(v: Data) -> float:
    return sqrt(dot(v, v))


def scale(v: Data, factor: float) -> Data:
    return each(lambda x: x * factor, v)


def divide_each(m: Data, divisor: float) -> Data:
    return each(lambda x: divide(x, divisor), m)


def cross(a: Data, b: Data) -> Data:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def refract(incident: Data, normal: Data, eta: float) -> Data:
    cosine = dot(normal, incident)
    k = 1 - eta * eta * (1 - cosine * cosine)
    return tuple(0.0 if k < 0 else eta * i - (eta * cosine + sqrt(k)) * n for i, n in zip(incident, normal))


def transpose(m: Data) -> Data:
    return tuple(zip(*m))


def product(a: Data, b: Data) -> Data:
    if type(a[0]) is not tuple:
        return tuple(dot(a, column) for column in b)
    if type(b[0]) is not tuple:
        return product(b, transpose(a))
    return tuple(product(a, column) for column in b)


def _cofactor(m: Data, column: int, row: int) -> float:
    minor = [[x for r, x in enumerate(entries) if r != row] for c, entries in enumerate(m) if c != column]
    return (-1 if (column + row) % 2 else 1) * (determinant(minor) if minor else 1.0)


def determinant(m: Data) -> float:
    return dot(m[0], [_cofactor(m, 0, row) for row in range(len(m))])


def inverse(m: Data) -> Data:
    whole, indices = determinant(m), range(len(m))
    return tuple(tuple(divide(_cofactor(m, row, column), whole) for row in indices) for column in indices)


def resize(m: Data, columns: int, rows: int, diagonal: float = 1.0) -> Data:
    """Crop a matrix, or pad it from a diagonal one."""
    return tuple(
        tuple(m[c][r] if c < len(m) and r < len(m[c]) else diagonal if c == r else 0.0 for r in range(rows))
        for c in range(columns)
    )


# Bits


def count_ones(scalar: Scalar, x: int) -> int:
    return (x & scalar.mask).bit_count()


def reverse_bits(scalar: Scalar, x: int) -> int:
    return int(format(x & scalar.mask, f"0{scalar.bits}b")[::-1], 2)


def _field(scalar: Scalar, offset: int, count: int) -> tuple[int, int]:
    """A field of bits, cut off at the type's width."""
    offset = min(offset, scalar.bits)
    return offset, min(count, scalar.bits - offset)


def extract_bits(scalar: Scalar, x: int, offset: int, count: int) -> int:
    offset, count = _field(scalar, offset, count)
    bits = x >> offset & (1 << count) - 1
    return bits - (1 << count) if scalar.is_signed and count and bits >> count - 1 else bits


def insert_bits(scalar: Scalar, x: int, new: int, offset: int, count: int) -> int:
    offset, count = _field(scalar, offset, count)
    mask = (1 << count) - 1 << offset
    return x & ~mask | new << offset & mask


def pack_normalised(v: Data, is_signed: bool) -> int:
    width = 32 // len(v)
    most = 2 ** (width - is_signed) - 1
    fields = (int(round_even(clamp(x, -1.0 if is_signed else 0.0, 1.0) * most)) % 2**width for x in v)
    return sum(field << width * place for place, field in enumerate(fields))


def unpack_normalised(word: int, count: int, is_signed: bool) -> Data:
    code = {4: "B", 2: "H"}[count]
    most = 2 ** (32 // count - is_signed) - 1
    fields = struct.unpack(f"<{count}{code.lower() if is_signed else code}", word.to_bytes(4, "little"))
    return tuple(max(field / most, -1.0) for field in fields)
