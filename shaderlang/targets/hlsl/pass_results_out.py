"""Take the results of atomic operations and of queries through `out` arguments.

HLSL's `Interlocked` functions and `GetDimensions` return nothing, and a raw buffer holds only `uint`s.

    let old = a.Add(x);  ->  let old: i32; a.Add(u32(x), out old);

An `atomic[f32]` is its bits. Its `Add`, and a signed `Min` or `Max` in a buffer, become a loop of exchanges. Runs after
`reduce_atomics`, and after `hoist_side_effects` has made each operation that `is_statement` stand alone.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import (
    NOWHERE,
    apply,
    assign,
    components,
    converted,
    declare,
    evaluate,
    local,
    overloaded,
    when,
)
from shaderlang.ir.images import ImageOperands, has_levels
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import Apply, Body, ByteOffset, Constant, Place, Statement, Value
from shaderlang.ir.types import BOOL, F32, I32, U32, VOID, atomic, bit_width, scalar_of, vector, with_scalar
from shaderlang.passes.decompose_access import BUFFER_BYTES
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import Expansion, expand_operations

#: By the method and its type, what the loop of exchanges computes. Compilers disagree on whether a raw buffer's
#: `InterlockedMin` and `InterlockedMax` have a sign.
_RETRIED = {(ops.ATOMIC_MIN, I32): ops.MIN, (ops.ATOMIC_MAX, I32): ops.MAX, (ops.ATOMIC_ADD, F32): ops.ADD}


def pass_results_out(module: Module) -> None:
    expand_operations(module, _EXPANSIONS)


def is_statement(node: Apply) -> bool:
    """Whether this pass expands the operation, or what `decompose_access` makes of it."""
    return node.operation in _EXPANSIONS or node.operation is ops.ARRAY_SIZE


def is_retried(node: Apply) -> bool:
    return (node.operation, node.type) in _RETRIED


def _result(node: Apply, result: Place | None) -> Place:
    return result or local("unused", node.type)


def _atomic(node: Apply, result: Place | None) -> Body:
    place, values, old = node.receiver, node.arguments[1:], _result(node, result)
    if is_retried(node) and (place.is_at_offset or node.type is F32):
        return [declare(old), *_retried(place, _RETRIED[node.operation, scalar_of(node.type)], values[0], old)]
    if node.type is F32:
        bits = None if result is None else local("bits", U32)
        on_bits = _atomic(apply(node.operation, place, apply(ops.BITCAST, *values, type=U32), type=U32), bits)
        return [*on_bits, declare(old, apply(ops.BITCAST, bits, type=F32))] if bits else on_bits
    if node.operation is ops.ATOMIC_EXCHANGE and result is None and not place.is_at_offset:
        # FXC refuses a `shared` variable that only atomic operations initialise.
        return [evaluate(overloaded(ops.ATOMIC_STORE, [place], {"value": values[0]}, VOID))]
    if place.is_at_offset and bit_width(node.type) == 32:
        values = [converted(U32, each) for each in values]
    return [declare(old), _interlocked(node.operation, place, values, old)]


def _interlocked(method: Operation, place: Place, values: Sequence[Value], old: Place) -> Statement:
    operands = dict(zip([*method.prototype.names, "out old"], [*values, old]))
    return evaluate(overloaded(method, [place], operands, VOID))


def _retried(place: Place, choose: Operation, value: Value, old: Place) -> Body:
    seen, cell = local("seen", U32), place
    # Any first guess will do.
    word: Value = Constant(U32, 0)
    if place.is_at_offset:
        (offset,) = place.operands()
        word, cell = [Place(it, place.root, (ByteOffset(offset, it),), None, NOWHERE) for it in (U32, atomic(U32))]
    expected, desired = [apply(ops.BITCAST, each, type=U32) for each in (old, apply(choose, old, value))]
    body = [
        assign(old, apply(ops.BITCAST, seen, type=old.type)),
        _interlocked(ops.COMPARE_EXCHANGE, cell, [expected, desired], seen),
        when(apply(ops.EQUAL, seen, expected, type=BOOL), [tree.Jump(NOWHERE, "break")]),
    ]
    return [declare(seen, word), tree.Loop(NOWHERE, None, body, is_retry=True)]


def _image_atomic(node: Apply, result: Place | None) -> Body:
    given, old = ImageOperands(node), _result(node, result)
    texel = given.arguments["texel"]
    operands = given.arguments | {"texel": converted(with_scalar(texel.type, U32), texel), "out old": old}
    return [declare(old), evaluate(overloaded(node.operation, given.handles, operands, VOID))]


def _dimensions(node: Apply, result: Place | None) -> Body:
    """One method gives the size and the number of levels, or of samples, at once."""
    given, wanted = ImageOperands(node), _result(node, result)
    shape = given.type.shape
    if node.operation is not ops.IMAGE_SIZE:
        size, levels = local("size", vector(U32, shape.extents + shape.is_arrayed)), wanted
    else:
        size, levels = wanted, local("levels", U32)
    declared, operands = [wanted], dict[str, Value]()
    if has_levels(given.type):
        operands["index"] = converted(U32, given.arguments.get("index", Constant(U32, 0)))
    operands |= {f"out {'xyz'[axis]}": components(size, [axis]) for axis in range(size.type.size)}
    if has_levels(given.type) or shape.is_multisampled:
        declared.append(levels if wanted is size else size)
        operands["out levels"] = levels
    return [*map(declare, declared), evaluate(overloaded(ops.IMAGE_SIZE, given.handles, operands, VOID))]


def _buffer_bytes(node: Apply, result: Place | None) -> Body:
    size = _result(node, result)
    return [declare(size), evaluate(overloaded(node.operation, node.arguments, {"out size": size}, VOID))]


def _unpack_double(node: Apply, result: Place | None) -> Body:
    words = _result(node, result)
    operands = {"bits": node.arguments[0], "out low": components(words, [0]), "out high": components(words, [1])}
    return [declare(words), evaluate(overloaded(node.operation, (), operands, VOID))]


_EXPANSIONS: dict[Operation, Expansion] = {
    **dict.fromkeys(ops.of_family(Family.ATOMIC).values(), _atomic),
    ops.IMAGE_SIZE: _dimensions,
    ops.LEVELS: _dimensions,
    ops.SAMPLES: _dimensions,
    **dict.fromkeys(ops.IMAGE_ATOMICS, _image_atomic),
    BUFFER_BYTES: _buffer_bytes,
    ops.UNPACK_DOUBLE: _unpack_double,
}
