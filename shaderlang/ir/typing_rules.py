"""The types that each operation takes and gives in the tree: by its prototype, or by a rule of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, TypeAlias

from shaderlang.ir import images
from shaderlang.ir import operations as ops
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.prototypes import type_of
from shaderlang.ir.tree import Apply, Place
from shaderlang.ir.types import (
    BOOL,
    STRING,
    U32,
    VOID,
    Array,
    Atomic,
    Image,
    Matrix,
    Pointer,
    Stream,
    Type,
    bit_width,
    innermost,
    is_integer,
    product_type,
    vector,
    with_scalar,
)


def expected_types(node: Apply) -> list[Type] | None:
    """What the types of the arguments and then of the result should be. `None` if no types would do."""
    operation, found = node.operation, [argument.type for argument in node.arguments]
    if operation.types:
        return list(operation.types)
    if operation.prototype.result:
        receiver = found[: operation.is_method]
        wanted = _by_prototype(operation, found[len(receiver) :], node.type)
        return wanted and [*receiver, *wanted]
    rule = _OWN_RULES.get(operation) or _FAMILY_RULES.get(operation.family)
    if rule is None or not found:
        return None
    return rule(node, found)


def _by_prototype(operation: Operation, found: Sequence[Type], result: Type) -> list[Type] | None:
    codes = [parameter.code for parameter in operation.prototype.parameters]
    if operation is ops.REPORT_HIT and len(found) == len(codes) - 1:
        codes.pop()
    generic = next((type for code, type in zip(codes, found) if code in ("T", "T|S")), result)
    if len(codes) != len(found) or (operation.domain and generic not in operation.domain):
        return None
    wanted = [type_of(code, generic) for code in [*codes, operation.prototype.result]]
    for index, code in enumerate(codes):
        if code == "N" and (scalar := found[index].scalar) and scalar.is_integer:
            wanted[index] = with_scalar(generic, scalar)
        elif code == "P" and found[index].is_plain:
            wanted[index] = found[index]
            wanted[-1] = found[index] if operation.prototype.result == "P" else wanted[-1]
    return wanted


def _image(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    if not isinstance(image := found[0], Image):
        return None
    if image.kind == "sampled" and node.operation.takes_sampler:
        if len(found) < 2 or not isinstance(node.arguments[1], Place):
            return None
    operands = images.ImageOperands(node)
    names = [*(["sampler"] if operands.sampler else []), *operands.arguments]
    method = node.operation
    if not set(images.parameters_of(image, method)) <= set(names):
        return None
    return [image, *[images.parameter_type(image, method, name) for name in names], images.result_type(image, method)]


def _atomic(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    if not isinstance(atomic := found[0], Atomic):
        return None
    values = [atomic.element for _ in node.operation.prototype.parameters]
    return [atomic, *values, VOID if node.operation is ops.ATOMIC_STORE else atomic.element]


def _stream(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    if not isinstance(stream := found[0], Stream):
        return None
    return [stream, *[stream.vertex for _ in node.operation.prototype.parameters], VOID]


def _assertion(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    if node.operation is ops.ASSERT:
        return [BOOL, VOID]
    if node.operation is ops.ASSERT_NEAR:
        tolerance = innermost(found[0]).scalar
        return [found[0], found[0], tolerance, VOID] if tolerance else None
    return [found[0], found[0], VOID]


def _product(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    result = product_type(found[0], found[1]) if len(found) == 2 and found[0].scalar is found[1].scalar else None
    return [found[0], found[1], result] if result else None


def _resize(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    fits = isinstance(found[0], Matrix) and isinstance(node.type, Matrix) and found[0].scalar is node.type.scalar
    return [found[0], node.type] if fits else None


def _bitcast(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    return [found[0], node.type] if bit_width(found[0]) == bit_width(node.type) > 0 else None


def _outer_product(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    return (
        [node.type.element, vector(node.type.scalar, node.type.columns), node.type]
        if isinstance(node.type, Matrix)
        else None
    )


def _advance(node: Apply, found: Sequence[Type]) -> list[Type] | None:
    fits = isinstance(node.type, Pointer) and len(found) > 1 and is_integer(found[1]) and bit_width(found[1]) >= 32
    return [node.type, found[1], U32, node.type] if fits else None


_Rule: TypeAlias = Callable[[Apply, Sequence[Type]], list[Type] | None]
_OWN_RULES: Final[dict[Operation, _Rule]] = {
    ops.PRODUCT: _product,
    ops.RESIZE: _resize,
    ops.BITCAST: _bitcast,
    ops.OUTER_PRODUCT: _outer_product,
    ops.ADVANCE: _advance,
    ops.TO_POINTER: lambda node, _: [vector(U32, 2), node.type] if isinstance(node.type, Pointer) else None,
    ops.TO_WORDS: lambda _, found: [found[0], vector(U32, 2)] if isinstance(found[0], Pointer) else None,
    ops.DEBUG_PRINT: lambda _, found: [STRING, *[type for type in found[1:] if type.size], VOID],
    ops.ARRAY_SIZE: lambda _, found: [found[0], U32] if isinstance(found[0], Array) and not found[0].length else None,
}
_FAMILY_RULES: Final[dict[Family, _Rule]] = {
    Family.IMAGE: _image,
    Family.ATOMIC: _atomic,
    Family.STREAM: _stream,
    Family.ASSERTION: _assertion,
}
