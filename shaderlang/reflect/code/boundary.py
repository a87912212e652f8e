"""Moves values between the bindings' own types and those of host code, a scalar at a time.

    camera.view[i][j] = camera->view[i][j];

The bindings' structs have padding and wrappers, may hold a matrix by rows, and hold a `bool` as a `u32`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import attrs

from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.exports import Port, PublicFunction
from shaderlang.reflect.code.nodes import Assign, Body, Expression, Let, Operate, Statement, Variable, u32
from shaderlang.reflect.host.definitions import Enum, Field, Struct

#: Fields and indices.
Path = tuple[Field | Expression, ...]


@attrs.frozen(eq=False)
class Outer(Expression):
    """A scalar in the caller's data."""

    port: Port
    path: Path
    is_enum: bool


@attrs.frozen
class Storage:
    """How a language's bindings hold values."""

    #: Whether a struct holds the bits of an `f16`.
    has_half_bits: bool
    #: Whether values are plain data, without a buffer's layout. A matrix is then one list, column after column.
    is_plain: bool = False


@attrs.frozen
class Crossing:
    """The body of a public function."""

    #: Reads the arguments and calls the code.
    before: Body
    #: Writes the results, once they are there to be written.
    after: Body


def crossing(function: PublicFunction, storage: Storage) -> Crossing:
    mover, code = _Mover(storage, function.halves), function.code
    before: list[Statement] = []
    after: list[Statement] = []
    arguments: list[Expression] = []
    for number, (port, own) in enumerate(zip(function.parameters, code.parameters)):
        variable = Variable(own.type, f"{port.name}_value", number, own.is_cell)
        loads = list(mover.moves(variable, port, mover.load)) if port.mode != "out" else []
        match loads:
            case [Assign(place, value)] if place is variable:
                before += [Let(variable, value)] if own.is_cell else []
                arguments.append(variable if own.is_cell else value)
            case _:
                before += [Let(variable, nodes.zero(own.type)), *loads]
                arguments.append(variable)
        after += mover.moves(variable, port, mover.store) if own.is_cell else []
    call = nodes.call(code, *arguments)
    if call.type == nodes.VOID:
        return Crossing((*before, nodes.Evaluate(call)), tuple(after))
    value = Variable(call.type, "computed")
    return Crossing((*before, Let(value, call)), (*after, *mover.moves(value, function.result, mover.store)))


#: Takes a scalar of host code, its place in the caller's data, and its type in the bindings.
_Move = Callable[[Expression, Port, Path, str | Enum], Statement]


class _Mover:
    def __init__(self, storage: Storage, halves: nodes.Halves | None) -> None:
        self._storage = storage
        self._halves = halves
        self._counters = [Variable("u32", name) for name in "ij"]

    def moves(self, inner: Expression, port: Port, move: _Move) -> Iterator[Statement]:
        def of_field(inner: Expression, field: Field, rank: int, path: Path, depth: int) -> Iterator[Statement]:
            """`rank` counts the lengths of the field that are still to be indexed."""
            type, element = inner.type, field.element
            if rank == 2 and field.matrix:
                column, row = self._counter(depth), self._counter(depth + 1)
                scalar = _element(_element(inner, column), row)
                step = move(scalar, port, (*path, *self._matrix_indices(field, column, row)), _scalar(element))
                yield nodes.For(column, field.matrix[0], (nodes.For(row, field.matrix[1], (step,)),))
            elif rank:
                assert isinstance(type, nodes.Array)
                index = self._counter(depth)
                body = of_field(_element(inner, index), field, rank - 1, (*path, index), depth + 1)
                yield nodes.For(index, type.length, tuple(body))
            elif not isinstance(element, Struct):
                yield move(inner, port, path, element)
            elif element.is_wrapper or (port.is_wrapped and not path):
                for only in element.named_fields:
                    is_skipped = element.is_wrapper and self._storage.is_plain
                    yield from of_field(inner, only, len(only.lengths), path if is_skipped else (*path, only), depth)
            else:
                assert isinstance(type, nodes.Record)
                indices = {name: index for index, (name, _) in enumerate(type.fields)}
                for each in element.named_fields:
                    yield from of_field(
                        nodes.part(inner, indices[each.name]), each, len(each.lengths), (*path, each), depth
                    )

        return of_field(inner, port.field, len(port.field.lengths), (), 0) if port.field else iter(())

    def _counter(self, depth: int) -> Variable:
        while len(self._counters) <= depth:
            self._counters.append(Variable("u32", "k", depth))
        return self._counters[depth]

    def _matrix_indices(self, field: Field, column: Expression, row: Expression) -> Path:
        assert field.matrix
        if self._storage.is_plain:
            return (Operate("u32", "+", (Operate("u32", "*", (column, u32(field.matrix[1]))), row)),)
        return (row, column) if field.is_row_major else (column, row)

    def _outer(self, inner: Expression, port: Port, path: Path, element: str | Enum) -> Outer:
        type = inner.type
        if any(isinstance(step, Field) for step in path) and not self._storage.is_plain:
            type = "u32" if element == "bool" else "u16" if element == "f16" and self._storage.has_half_bits else type
        return Outer(type, port, path, isinstance(element, Enum))

    def load(self, inner: Expression, port: Port, path: Path, element: str | Enum) -> Statement:
        value: Expression = self._outer(inner, port, path, element)
        if element == "f16":
            assert self._halves
            if value.type == "u16":
                return Assign(inner, nodes.call(self._halves.from_bits, value))
            return Assign(inner, nodes.call(self._halves.round, Operate("f64", "convert", (value,))))
        return Assign(inner, value if value.type == inner.type else Operate("bool", "!=", (value, u32(0))))

    def store(self, inner: Expression, port: Port, path: Path, element: str | Enum) -> Statement:
        outer = self._outer(inner, port, path, element)
        if outer.type == inner.type:
            return Assign(outer, inner)
        if element == "bool":
            return Assign(outer, nodes.Choice("u32", inner, u32(1), u32(0)))
        assert self._halves
        return Assign(outer, nodes.call(self._halves.to_bits, inner))


def _element(array: Expression, index: Expression) -> Expression:
    assert isinstance(array.type, nodes.Array)
    return nodes.Element(array.type.element, array, index)


def _scalar(element: str | Enum | Struct) -> str:
    assert isinstance(element, str)
    return element
