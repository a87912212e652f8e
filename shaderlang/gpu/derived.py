"""Computes the derived buffers of a preview from the bytes of the others, on the evaluator."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from shaderlang import limits
from shaderlang.diagnostics import CompileError
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.layout import Layout
from shaderlang.ir.types import BOOL, U32, Data, Matrix, Pointer, Scalar, Struct, Type, Vector, indexable, part_types
from shaderlang.link.host_rules import inputs_of
from shaderlang.link.program import Program
from shaderlang.testing.on_cpu import derived_value
from shaderlang.testing.outcome import diagnostic_of


@limits.on_deep_stack
def derive(program: Program, contents: Mapping[str, bytearray], used: frozenset[str]) -> None:
    """Overwrites those of the buffers, which go by their names, that are derived and used."""
    derived = [each for each in (program.host.derivations if program.host else ()) if each.name in used]
    inputs = {each: None for variable in derived for each in inputs_of(program, variable) if each not in derived}
    known = {each: _read(each.layout, contents[each.name]) for each in inputs if each.layout}
    for variable in derived:
        assert variable.layout
        try:
            value = derived_value(program, variable, known)
        except Failure as failure:
            raise CompileError([diagnostic_of(failure)]) from None
        for (offset, scalar), number in zip(_places(variable.layout, 0), _flattened(variable.type, value)):
            packed = arithmetic.to_bytes(scalar, [number])
            contents[variable.name][offset : offset + len(packed)] = packed


def _places(layout: Layout, start: int) -> Iterator[tuple[int, Scalar]]:
    """The offset and the type of each scalar, in the order of the value's parts."""
    type = layout.type
    if isinstance(type, Struct):
        for member, offset in zip(layout.members, layout.offsets):
            yield from _places(member, start + offset)
    elif isinstance(type, Pointer):
        yield from [(start, U32), (start + U32.bits // 8, U32)]
    elif isinstance(type, (Scalar, Vector)):
        yield from [(start + index * type.scalar.bits // 8, type.scalar) for index in range(type.size)]
    elif isinstance(type, Matrix) and layout.is_row_major:
        rows = [_places(layout.members[0], start + row * layout.stride) for row in range(type.rows)]
        yield from [place for column in zip(*rows) for place in column]
    else:
        for index in range(indexable(type).length):
            yield from _places(layout.members[0], start + index * layout.stride)


def _read(layout: Layout, content: bytearray) -> Data:
    places = _places(layout, 0)

    def value(type: Type) -> Data:
        if not isinstance(type, Scalar):
            return tuple([value(each) for each in part_types(type)])
        offset, _ = next(places)
        (number,) = arithmetic.from_bytes(type, bytes(content[offset : offset + type.bits // 8]))
        return bool(number) if type is BOOL else number

    return value(layout.type)


def _flattened(type: Type, data: Data) -> list[Data]:
    if isinstance(type, Scalar):
        return [data]
    return [number for each, part in zip(part_types(type), data) for number in _flattened(each, part)]
