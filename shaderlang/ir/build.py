"""Shorthand for building pieces of the typed tree, for passes and for any front end but the checker."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.evaluate import evaluator
from shaderlang.ir.layout import Layout
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Body, Constant, Place, Statement, Step, Value, Variable, as_place
from shaderlang.ir.types import (
    BOOL,
    F32,
    I32,
    U32,
    VOID,
    Array,
    Data,
    Enum,
    Matrix,
    Type,
    Vector,
    extent_of,
    indexable,
    part_types,
    scalar_of,
    vector,
)
from shaderlang.source import Source, Span

#: Generated code never causes an error, so it needs no place in a file.
NOWHERE = Span(Source("", ""), 0, 0)
#: The roots of the places that pointers lead to, by whether they may be written.
DEVICE_MEMORY = {
    "readonly": Variable("memory", VOID, NOWHERE, "device", "readonly"),
    "readwrite": Variable("memory", VOID, NOWHERE, "device"),
}


def local(name: str, type: Type) -> Place:
    return tree.whole(Variable(name, type, NOWHERE))


def declare(variable: Place, value: Value | None = None) -> tree.Declare:
    """Without a value, the variable starts undefined."""
    return tree.Declare(NOWHERE, variable.root, value or tree.Undefined(variable.type))


def assign(place: Value, value: Value) -> tree.Assign:
    return tree.Assign(NOWHERE, as_place(place), value)


def evaluate(value: Value) -> tree.Evaluate:
    return tree.Evaluate(NOWHERE, value)


def returning(value: Value | None) -> tree.Return:
    return tree.Return(NOWHERE, value)


def when(condition: Value, body: Body) -> tree.If:
    return tree.If(NOWHERE, [(condition, body)], ())


def apply(operation: Operation, *arguments: Value, type: Type | None = None) -> Apply:
    """An operation, by default of the type of its first argument."""
    return Apply(type or arguments[0].type, operation, arguments, NOWHERE)


def overloaded(operation: Operation, handles: Sequence[Value], operands: Mapping[str, Value], type: Type) -> Apply:
    """An overload of an operation. `handles` are its receiver and sampler; `operands` are keyed as in a prototype."""
    arguments = [*handles, *operands.values()]
    row = operation.overload(", ".join(operands), [*[each.type for each in arguments], type])
    return Apply(type, row, arguments, NOWHERE)


def filled(type: Type, number: Data) -> Constant:
    return Constant(type, (number,) * type.size if type.size > 1 else number)


def converted(type: Type, value: Value) -> Value:
    if value.type is type:
        return value
    if isinstance(value, Constant):
        return Constant(type, evaluator.converted(type, value.data))
    return tree.Convert(type, value)


def part(base: Value, step: Step | int) -> Value:
    """A field, element or column."""
    if isinstance(base, Constant) and isinstance(step, int) and isinstance(base.type, (Array, Matrix, Vector)):
        return Constant(base.type.element, base.data[step])
    return tree.part(base, Constant(I32, step) if isinstance(step, int) else step, NOWHERE)


def components(base: Value, indices: Sequence[int]) -> Value:
    """Some components of a scalar or vector, none twice."""
    type = vector(scalar_of(base.type), len(indices))
    if list(indices) == list(range(base.type.size)):
        return base
    if isinstance(base, Constant):
        picked = tuple([base.data[index] for index in indices])
        return Constant(type, picked if len(picked) > 1 else picked[0])
    if isinstance(base, Place) and not base.is_at_offset:
        picked = tuple([base.swizzle[index] if base.swizzle else index for index in indices])
        return Place(type, base.root, base.path, picked, base.span)
    return tree.Swizzle(type, base, tuple(indices))


def resized(value: Value, size: int, filling: Sequence[int] = (0, 0, 0, 0)) -> Value:
    """A scalar or vector cut to a size, or brought up to it from the filling. An enum widens as a `u32`."""
    if size <= value.type.size:
        return components(value, range(size))
    if isinstance(value.type, Enum):
        value = tree.Convert(U32, value)
    scalar = scalar_of(value.type)
    rest = [Constant(scalar, type(scalar.zero)(number)) for number in filling[value.type.size : size]]
    return tree.Construct(vector(scalar, size), [value, *rest])


def counting(length: int | Value, step: Callable[[Place], Statement]) -> tree.Block:
    """A loop that runs a statement for each index below a length."""
    index = local("i", I32)
    end = Constant(I32, length) if isinstance(length, int) else converted(I32, length)
    condition = apply(ops.LESS, index, end, type=BOOL)
    loop = tree.Loop(NOWHERE, condition, [step(index)], assign(index, apply(ops.ADD, index, Constant(I32, 1))))
    return tree.Block(NOWHERE, [declare(index, Constant(I32, 0)), loop])


def by_components(node: tree.Assign) -> list[Statement]:
    """An assignment to several components of a vector, as assignments to each."""
    statements: list[Statement] = []

    def kept(value: Value, name: str) -> Value:
        is_other_variable = isinstance(value, Place) and not value.path and value.root is not node.place.root
        if isinstance(value, Constant) or is_other_variable:
            return value
        temporary = local(name, value.type)
        statements.append(declare(temporary, value))
        return temporary

    place = node.place.with_operands([kept(index, "index") for index in node.place.operands()])
    value = kept(node.value, "value")
    return statements + [assign(components(place, [i]), components(value, [i])) for i in range(place.type.size)]


def parts(constant: Constant) -> list[Constant]:
    """The fields, elements, columns or components of a constant."""
    return [Constant(type, data) for type, data in zip(part_types(constant.type), constant.data)]


def is_trivial(value: Value) -> bool:
    """Whether it can be written several times, at no cost and to no effect."""
    if isinstance(value, Place):
        return not value.is_at_offset and all(is_trivial(step) for step in value.operands())
    return isinstance(value, Constant)


def length_of(array: Place) -> Value:
    """The number of elements, as a `u32`."""
    type = indexable(array.type)
    if extent := extent_of(type):
        return extent
    return Constant(U32, type.length) if type.length else Apply(U32, ops.ARRAY_SIZE, [array], array.span)


def type_word(type: Type) -> str:
    """A type as part of a name: `vec3`, `ivec2`, `array_f32_4`."""
    if isinstance(type, (Vector, Matrix)):
        shape = type.name.partition("[")[0]
        return {F32: shape, I32: f"i{shape}", U32: f"u{shape}", BOOL: f"b{shape}"}.get(
            type.scalar, f"{shape}_{type.scalar}"
        )
    if isinstance(type, Array):
        return f"array_{type_word(type.element)}_{type.length}"
    return "_".join(re.findall(r"\w+", type.name))


def element_count(size: Value, layout: Layout) -> Value:
    """The length of the `dyn_array` that a buffer ends in, if the buffer has so many bytes."""
    offset, stride = (layout.offsets[-1], layout.members[-1].stride) if layout.offsets else (0, layout.stride)
    return apply(
        ops.DIVIDE, apply(ops.SUBTRACT, size, Constant(U32, offset)) if offset else size, Constant(U32, stride)
    )
