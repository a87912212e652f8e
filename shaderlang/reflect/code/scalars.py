"""SL's types and constants in host code, and its scalar operators, conversions and bitcasts made of primitives."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from functools import reduce

from shaderlang.ir import types
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.types import BOOL, F16, F32, F64, U16, U32, U64, Data, Enum, Repeated, Scalar, without_sign
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.nodes import Choice, Expression, Function, Literal, Operate, Primitive, Variable, u32

#: Gives the function of the library that has this name and these types of parameters.
LibraryFunction = Callable[..., Function]


class Scalars:
    def __init__(self, library: LibraryFunction) -> None:
        self._library = library
        self._types: dict[types.Type, nodes.Type] = {types.VOID: nodes.VOID, F16: F32.name}
        self._helpers: dict[Hashable, Function] = {}

    def type(self, type: types.Type) -> nodes.Type:
        if type not in self._types:
            self._types[type] = self._lower_type(type)
        return self._types[type]

    def _lower_type(self, type: types.Type) -> nodes.Type:
        if isinstance(type, Scalar):
            return U32.name if isinstance(type, Enum) else type.name
        if isinstance(type, types.Pointer):
            return U64.name
        if isinstance(type, types.Struct):
            return nodes.Record(type.name, tuple([(field.name, self.type(field.type)) for field in type.fields]))
        container = types.indexable(type)
        element = self.type(container.element)
        # Types of one shape are one type, so that an `f16` vector is an `f32` vector.
        name = f"{element if isinstance(element, str) else element.name}x{container.length}"
        return nodes.Array(name, element, container.length)

    def helper(self, name: str, parameters: Sequence[types.Type], value: Callable[..., Expression]) -> Function:
        """A function of one expression, which may so name each operand many times."""
        key = (name, *parameters)
        if key not in self._helpers:
            variables = tuple([Variable(self.type(type), letter) for letter, type in zip("abcd", parameters)])
            result = value(*variables)
            self._helpers[key] = Function(name, variables, result.type, (nodes.Return(result),))
        return self._helpers[key]

    # Constants

    def constant(self, type: types.Type, data: Data) -> Expression:
        lowered = self.type(type)
        if isinstance(type, Scalar):
            return self.literal(type, data)
        if isinstance(type, types.Pointer):
            return Literal(lowered, data[1] << 32 | data[0])
        if data is type.zero:
            return nodes.Zero(lowered)
        if isinstance(data, Repeated):
            return nodes.call(self._filler(lowered), self.constant(types.indexable(type).element, data.element))
        return nodes.Make(lowered, tuple(map(self.constant, types.part_types(type), data)))

    def _filler(self, type: nodes.Type) -> Function:
        assert isinstance(type, nodes.Array)
        element, whole, index = Variable(type.element, "element"), Variable(type, "whole"), Variable(U32.name, "i")
        store = nodes.Assign(nodes.Element(type.element, whole, index), element)
        body = (nodes.Let(whole, nodes.Zero(type)), nodes.For(index, type.length, (store,)), nodes.Return(whole))
        return Function(f"fill_{type.name}", (element,), type, body)

    def literal(self, scalar: Scalar, number: Data) -> Expression:
        type = self.type(scalar)
        if not scalar.is_float:
            return Literal(type, number)
        if math.isfinite(number):
            return Literal(type, float(number))
        narrow = Operate(F32.name, "from_bits", (u32(arithmetic.bits_of(F32, number)),))
        return _cast(F64, narrow) if scalar is F64 else narrow

    # Operators

    def operate(self, primitive: Primitive, scalar: Scalar, *operands: Expression) -> Expression:
        """Arithmetic. An `f32` has so many more bits than an `f16` that to round twice does no harm."""
        result = Operate(self.type(scalar), primitive, operands)
        return self.convert(F16, F32, result) if scalar is F16 else result

    def negate(self, scalar: Scalar, x: Expression) -> Expression:
        if scalar.is_float:
            return Operate(x.type, "negate", (x,))
        return self.operate("-", scalar, self.literal(scalar, 0), x)

    def divide(self, scalar: Scalar, x: Expression, y: Expression) -> Expression:
        """An integer over 0 is 0."""
        if scalar.is_float or (isinstance(y, Literal) and y.value not in (0, -1)):
            return self.operate("/", scalar, x, y)

        def guarded(a: Expression, b: Expression) -> Expression:
            quotient, zero = self.operate("/", scalar, a, b), self.literal(scalar, 0)
            if scalar.is_signed:
                quotient = choose(compare("==", b, self.literal(scalar, -1)), self.negate(scalar, a), quotient)
            return choose(compare("==", b, zero), zero, quotient)

        return nodes.call(self.helper(f"divide_{scalar}", [scalar, scalar], guarded), x, y)

    def shift(self, primitive: Primitive, scalar: Scalar, x: Expression, count: Expression) -> Expression:
        if isinstance(count, Literal):
            return Operate(x.type, primitive, (x, u32(int(count.value) % scalar.bits)))
        return Operate(x.type, primitive, (x, self.operate("&", U32, _cast(U32, count), u32(scalar.bits - 1))))

    def index(self, scalar: Scalar, index: Expression, length: int) -> Expression:
        """An index that is out of range is the last."""
        if isinstance(index, Literal):
            return u32(int(index.value))
        unsigned = U64 if scalar.bits > U32.bits else U32

        def least(a: Expression, b: Expression) -> Expression:
            return choose(compare("<", a, b), a, b)

        bound = self.helper(f"bound_{unsigned}", [unsigned, unsigned], least)
        return _cast(U32, nodes.call(bound, _cast(unsigned, index), self.literal(unsigned, length - 1)))

    # Conversions

    def convert(self, target: Scalar, source: Scalar, x: Expression) -> Expression:
        target, source = (U32 if isinstance(each, Enum) else each for each in (target, source))
        if target is source:
            return x
        if target is BOOL:
            return compare("!=", x, self.literal(source, 0))
        if source is BOOL:
            return choose(x, self.literal(target, 1), self.literal(target, 0))
        if target is F16:
            return nodes.call(self._library("RoundToHalf", F64), _cast(F64, x))
        if target is F32 and source.is_integer and source.bits == 64:
            return _cast(F32, nodes.call(self._library("Sticky", source), x))
        if target.is_integer and source.is_float:
            return nodes.call(self.helper(f"to_{target}", [F64], lambda a: self._saturate(target, a)), _cast(F64, x))
        return _cast(target, x)

    def _saturate(self, target: Scalar, x: Expression) -> Expression:
        result = choose(compare("==", x, x), _cast(target, x), self.literal(target, 0))
        ends: list[tuple[Primitive, int]] = [("<=", target.least), (">=", target.greatest)]
        for primitive, end in ends:
            result = choose(compare(primitive, x, self.literal(F64, end)), self.literal(target, end), result)
        return result

    def bitcast(self, target: Scalar, source: Scalar, numbers: Sequence[Expression]) -> list[Expression]:
        """The components of one vector from those of another, which it may name many times."""
        narrow, wide = sorted([_unsigned(target), _unsigned(source)], key=lambda scalar: scalar.bits)
        pieces, count = [self._to_bits(source, each) for each in numbers], wide.bits // narrow.bits
        shifts = [u32(narrow.bits * place) for place in range(count)]
        if source.bits > target.bits:
            pieces = [_cast(narrow, self.shift(">>", wide, each, shift)) for each in pieces for shift in shifts]
        elif source.bits < target.bits:
            moved = [self.shift("<<", wide, _cast(wide, each), shifts[n % count]) for n, each in enumerate(pieces)]
            groups = [moved[start : start + count] for start in range(0, len(moved), count)]
            pieces = [reduce(lambda a, b: self.operate("|", wide, a, b), group) for group in groups]
        return [self._from_bits(target, each) for each in pieces]

    def _to_bits(self, scalar: Scalar, x: Expression) -> Expression:
        if scalar is F16:
            return nodes.call(self._library("HalfToBits", F32), x)
        if scalar is F64:
            low, high = (_cast(U64, word) for word in words_of(x))
            return self.operate("|", U64, low, self.shift("<<", U64, high, u32(32)))
        return Operate(U32.name, "to_bits", (x,)) if scalar is F32 else _cast(_unsigned(scalar), x)

    def _from_bits(self, scalar: Scalar, bits: Expression) -> Expression:
        if scalar is F16:
            return nodes.call(self._library("HalfFromBits", U16), bits)
        if scalar is F64:
            return from_words(_cast(U32, bits), _cast(U32, self.shift(">>", U64, bits, u32(32))))
        return Operate(F32.name, "from_bits", (bits,)) if scalar is F32 else _cast(scalar, bits)

    def halves(self) -> nodes.Halves:
        library = self._library
        return nodes.Halves(library("RoundToHalf", F64), library("HalfToBits", F32), library("HalfFromBits", U16))


def compare(primitive: Primitive, *operands: Expression) -> Expression:
    """Any primitive that gives a `bool`."""
    return Operate(BOOL.name, primitive, operands)


def choose(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    return Choice(then.type, condition, then, otherwise)


def words_of(double: Expression) -> tuple[Expression, Expression]:
    return Operate(U32.name, "low_word", (double,)), Operate(U32.name, "high_word", (double,))


def from_words(low: Expression, high: Expression) -> Expression:
    return Operate(F64.name, "from_words", (low, high))


def _cast(target: Scalar, x: Expression) -> Expression:
    return x if x.type == target.name else Operate(target.name, "convert", (x,))


def _unsigned(scalar: Scalar) -> Scalar:
    return types.scalar_of(without_sign(scalar))
