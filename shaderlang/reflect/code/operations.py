"""SL's pure operations in host code. Each has the evaluator's value.

An operator on scalars is a primitive. Any other operation is a call: of the library, or of a helper that is made here
for its types. An intrinsic on floats works in `f64` and rounds once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import cast

from shaderlang.ir import operations as ops
from shaderlang.ir.build import type_word
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.types import BOOL, F64, U32, U64, Matrix, Scalar, Type, indexable, scalar_of, vector, with_scalar
from shaderlang.ir.types import matrix as matrix_type
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.library import Library
from shaderlang.reflect.code.nodes import Expression, Function, Make, Primitive, Variable, part, parts
from shaderlang.reflect.code.scalars import LibraryFunction, Scalars, choose, compare, from_words, words_of

#: What helpers are called, where an operation's name is no word.
_WORDS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "%": "remainder",
    "&": "and",
    "|": "or",
    "^": "xor",
    "~": "complement",
    "<<": "shift_left",
    ">>": "shift_right",
    "==": "equal",
    "!=": "unequal",
    "<": "less",
    "<=": "at_most",
    ">": "greater",
    ">=": "at_least",
    "matrix*scalar": "scale",
    "scalar*matrix": "scale",
    "matrix/scalar": "divide",
}
_ON_BOOLS: dict[Operation, Primitive] = {ops.AND: "&&", ops.OR: "||", ops.XOR: "!=", ops.NOT: "!"}
#: Operations that are another one on each component.
_ON_COMPONENTS = {
    ops.MATRIX_TIMES_SCALAR: ops.MULTIPLY,
    ops.SCALAR_TIMES_MATRIX: ops.MULTIPLY,
    ops.MATRIX_OVER_SCALAR: ops.DIVIDE,
}
#: The functions of the library that take vectors whole.
_GEOMETRY = frozenset(["length", "distance", "normalize", "cross", "reflect", "refract", "faceforward"])
#: The columns of a matrix, each as its components.
Columns = Sequence[Sequence[Expression]]


class Operations:
    def __init__(self, library: Library, function: LibraryFunction) -> None:
        self.scalars = Scalars(function)
        self._library = library
        self._function = function
        self._splitters: dict[tuple[object, ...], Function] = {}

    def convert(self, target: Type, source: Type, value: Expression) -> Expression:
        if target is source:
            return value
        if isinstance(target, Scalar):
            return self.scalars.convert(target, scalar_of(source), value)
        inner, outer = indexable(source).element, indexable(target).element

        def each(whole: Expression) -> Expression:
            return self._make(target, [self.convert(outer, inner, one) for one in parts(whole)])

        return nodes.call(self.scalars.helper(f"{type_word(target)}_from_{source.scalar}", [source], each), value)

    def apply(self, operation: Operation, result: Type, types: Sequence[Type], *operands: Expression) -> Expression:
        """An operation that writes nothing."""
        if isinstance(result, Scalar) and all(isinstance(each, Scalar) for each in types):
            if found := self._primitive(operation, scalar_of(types[0]), *operands):
                return found
        name = "_".join([_WORDS.get(operation.name, operation.name), *dict.fromkeys(map(type_word, [*types, result]))])
        helper = self.scalars.helper(name, types, lambda *each: self._value(operation, result, types, *each))
        match helper.body:
            case [nodes.Return(nodes.Call(_, function, arguments))] if arguments == helper.parameters:
                helper = function
        return nodes.call(helper, *operands)

    def _make(self, type: Type, values: Sequence[Expression]) -> Expression:
        return values[0] if isinstance(type, Scalar) else Make(self.scalars.type(type), tuple(values))

    def _primitive(self, operation: Operation, scalar: Scalar, *operands: Expression) -> Expression | None:
        scalars, primitive = self.scalars, cast(Primitive, operation.name)
        if scalar is BOOL and operation in _ON_BOOLS:
            return compare(_ON_BOOLS[operation], *operands)
        if operation in (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.AND, ops.OR, ops.XOR):
            return scalars.operate(primitive, scalar, *operands)
        if operation.family is Family.COMPARISON:
            return compare(primitive, *operands)
        if operation.family is Family.SHIFT:
            return scalars.shift(primitive, scalar, *operands)
        if operation is ops.DIVIDE:
            return scalars.divide(scalar, *operands)
        if operation is ops.NEGATE:
            return scalars.negate(scalar, *operands)
        if operation is ops.COMPLEMENT:
            return scalars.operate("^", scalar, *operands, scalars.literal(scalar, scalar.least + scalar.greatest))
        if operation is ops.SELECT:
            return choose(*operands)
        return operands[0] if operation in (ops.ALL, ops.ANY) else None

    def _value(self, operation: Operation, result: Type, types: Sequence[Type], *operands: Expression) -> Expression:
        """The body of a helper."""
        if found := self._of_bits(operation, result, types, *operands):
            return found
        if operation in (ops.ALL, ops.ANY):
            return reduce(lambda a, b: compare("&&" if operation is ops.ALL else "||", a, b), parts(operands[0]))
        if found := self._of_matrices(operation, result, scalar_of(types[0]), *operands):
            return found
        is_whole = operation.name in _GEOMETRY or operation.family is Family.PACKING
        if not is_whole and not isinstance(result, Scalar):
            inner = [each if isinstance(each, Scalar) else indexable(each).element for each in types]
            container, each = indexable(result), _ON_COMPONENTS.get(operation, operation)
            return self._make(
                result,
                [self.apply(each, container.element, inner, *_at(operands, n)) for n in range(container.length)],
            )
        scalar = scalar_of(types[0])
        if scalar.is_float and (name := self._library.wide_name(operation)):
            wide = list(map(_wide, types))
            value = nodes.call(self._function(name, *wide), *map(self.convert, wide, types, operands))
            return self.convert(result, _wide(result), value)
        return nodes.call(self._function(self._library.name(operation, scalar), *types), *operands)

    def _of_bits(
        self, operation: Operation, result: Type, types: Sequence[Type], *operands: Expression
    ) -> Expression | None:
        scalars, first = self.scalars, operands[0]
        if operation is ops.BITCAST:
            return self._make(result, scalars.bitcast(scalar_of(result), scalar_of(types[0]), parts(first)))
        if operation is ops.PACK_DOUBLE:
            return from_words(*parts(first))
        if operation is ops.UNPACK_DOUBLE:
            return self._make(result, words_of(first))
        if operation is ops.TO_POINTER:
            return scalars.bitcast(U64, U32, parts(first))[0]
        if operation is ops.TO_WORDS:
            return self._make(result, scalars.bitcast(U32, U64, [first]))
        if operation is ops.ADVANCE:
            index, stride = (self.convert(U64, type, each) for type, each in zip(types[1:], operands[1:]))
            return scalars.operate("+", U64, first, scalars.operate("*", U64, index, stride))
        return None

    # Linear algebra

    def _of_matrices(
        self, operation: Operation, result: Type, scalar: Scalar, *operands: Expression
    ) -> Expression | None:
        scalars, exact = self.scalars, scalar_of(_wide(scalar))
        algebra, first, last = _Algebra(scalars, exact), operands[0], operands[-1]

        def widened(value: Expression) -> list[Expression]:
            return [scalars.convert(exact, scalar, each) for each in parts(value)]

        def dot(a: Expression, b: Expression) -> Expression:
            assert isinstance(a.type, nodes.Array)
            return self.apply(ops.DOT, scalar, [vector(scalar, a.type.length)] * 2, a, b)

        def matrix(entry: Callable[[int, int], Expression]) -> Expression:
            assert isinstance(result, Matrix)
            columns = [[entry(column, row) for row in range(result.rows)] for column in range(result.columns)]
            return self._make(result, [self._make(result.element, column) for column in columns])

        def row_of(value: Expression, row: int) -> Expression:
            entries = [part(column, row) for column in parts(value)]
            return self._make(vector(scalar, len(entries)), entries)

        def padded(columns: Columns, diagonal: Expression) -> Expression:
            entries = {(c, r): entry for c, column in enumerate(columns) for r, entry in enumerate(column)}
            return matrix(lambda c, r: entries.get((c, r), diagonal if c == r else scalars.literal(scalar, 0)))

        match operation.name:
            case "dot":
                return scalars.convert(scalar, exact, algebra.dot(widened(first), widened(last)))
            case "product" if isinstance(result, Matrix):
                return matrix(lambda column, row: dot(row_of(first, row), part(last, column)))
            case "product" if isinstance(part(first, 0).type, str):
                return self._make(result, [dot(first, column) for column in parts(last)])
            case "product":
                return self._make(result, [dot(last, row_of(first, row)) for row in range(result.size)])
            case "outer_product":
                return matrix(lambda column, row: scalars.operate("*", scalar, part(first, row), part(last, column)))
            case "transpose":
                return matrix(lambda column, row: part(part(first, row), column))
            case "diagonal":
                return padded([], first)
            case "resize":
                return padded(list(map(parts, parts(first))), scalars.literal(scalar, 1))
            case "determinant" | "inverse" if scalar is not exact:
                assert isinstance(first.type, nodes.Array)
                type = matrix_type(scalar, first.type.length, first.type.length)
                value = self.apply(operation, _wide(result), [_wide(type)], self.convert(_wide(type), type, first))
                return self.convert(result, _wide(result), value)
            case "determinant":
                return algebra.determinant(list(map(parts, parts(first))))
            case "inverse":
                columns = list(map(parts, parts(first)))
                adjugate = matrix(lambda column, row: algebra.cofactor(columns, row, column))
                whole = self.apply(ops.FUNCTIONS["determinant"], scalar, [result], first)
                return self.apply(ops.MATRIX_OVER_SCALAR, result, [result, scalar], adjugate, whole)
        return None

    # Operations with a second result

    def splitter(self, operation: Operation, result: Type, types: Sequence[Type]) -> Function:
        """A function whose last parameter is a cell for the second result."""
        key = (operation, *types)
        if key not in self._splitters:
            self._splitters[key] = self._split(operation, result, types)
        return self._splitters[key]

    def _split(self, operation: Operation, result: Type, types: Sequence[Type]) -> Function:
        scalars, scalar = self.scalars, scalar_of(result)
        given = [scalar_of(each) for each in types]
        wide = [scalar_of(_wide(each)) for each in given]
        name = self._library.wide_name(operation) or self._library.name(operation, scalar)
        function = self._function(name, *wide, written=operation.writes)

        operands = [Variable(scalars.type(type), letter) for letter, type in zip("ab", types[:-1])]
        second = Variable(scalars.type(types[-1]), "second", is_cell=True)
        firsts = [Variable(function.result, "first", number) for number in range(result.size)]
        seconds = [Variable(scalars.type(wide[-1]), "part", number, is_cell=True) for number in range(result.size)]
        body: list[nodes.Statement] = []
        for number, (first, cell) in enumerate(zip(firsts, seconds)):
            arguments = map(scalars.convert, wide, given, _at(operands, number))
            body += [nodes.Let(cell, nodes.zero(cell.type)), nodes.Let(first, nodes.call(function, *arguments, cell))]
        body += [
            nodes.Assign(second, self._make(types[-1], [scalars.convert(given[-1], wide[-1], x) for x in seconds])),
            nodes.Return(self._make(result, [scalars.convert(scalar, wide[0], x) for x in firsts])),
        ]
        return Function(f"{operation.name}_{type_word(result)}", (*operands, second), scalars.type(result), tuple(body))


class _Algebra:
    """Sums of products, in the order in which the evaluator makes them."""

    def __init__(self, scalars: Scalars, scalar: Scalar) -> None:
        self._scalars = scalars
        self._scalar = scalar

    def dot(self, a: Sequence[Expression], b: Sequence[Expression]) -> Expression:
        operate, scalar = self._scalars.operate, self._scalar
        return reduce(lambda x, y: operate("+", scalar, x, y), [operate("*", scalar, x, y) for x, y in zip(a, b)])

    def cofactor(self, columns: Columns, column: int, row: int) -> Expression:
        minor = [[x for r, x in enumerate(entries) if r != row] for c, entries in enumerate(columns) if c != column]
        value = self.determinant(minor)
        return self._scalars.negate(self._scalar, value) if (column + row) % 2 else value

    def determinant(self, columns: Columns) -> Expression:
        if len(columns) == 1:
            return columns[0][0]
        return self.dot(columns[0], [self.cofactor(columns, 0, row) for row in range(len(columns))])


def _wide(type: Type) -> Type:
    return with_scalar(type, F64) if scalar_of(type).is_float else type


def _at(operands: Sequence[Expression], index: int) -> list[Expression]:
    """One element of each, or a scalar itself."""
    return [each if isinstance(each.type, str) else part(each, index) for each in operands]
