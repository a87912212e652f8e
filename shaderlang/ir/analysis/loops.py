"""What can be told of a loop from its head."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply, Constant, Function, Loop, Place, Value, Variable


def counter_values(loop: Loop, function: Function) -> range | None:
    """The values of a `for`'s counter, if its start, end and stride are constants and only its step writes it."""
    if not loop.start or not loop.step or not isinstance(loop.start.value, Constant):
        return None
    counter, condition, step = loop.start.variable, loop.condition, loop.step.value
    end, stride = _constant_beside(counter, condition), _constant_beside(counter, step)
    if end is None or not stride or not isinstance(condition, Apply) or not isinstance(step, Apply):
        return None
    stride = -stride if step.operation is ops.SUBTRACT else stride
    if condition.operation is not (ops.LESS if stride > 0 else ops.GREATER):
        return None
    if counter in Function(function.signature, loop.body).summary.written:
        return None
    return range(loop.start.value.data, end, stride)


def _constant_beside(counter: Variable, value: Value | None) -> int | None:
    """The `n` of `counter < n` or `counter + n`."""
    if not isinstance(value, Apply) or len(value.arguments) != 2:
        return None
    left, right = value.arguments
    if isinstance(left, Place) and left.root is counter and isinstance(right, Constant):
        return int(right.data)
    return None
