"""What a test finds around it, on the CPU and on a device alike: one invocation, with nothing bound."""

from __future__ import annotations

from shaderlang.ir.evaluator import Failure
from shaderlang.ir.intrinsics import OPERATIONS
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Data
from shaderlang.source import Span

UNAVAILABLE = "wrong-stage"
_ADVICE = "move the logic into a function that takes plain values, and test that"


def starting_value(variable: Variable) -> Data:
    """Buffers hold their fields' defaults, and `shared` memory zeros."""
    if variable.initial is not None:
        return variable.initial
    return variable.type.zero if variable.space == "workgroup" else variable.type.default


def missing_variable(variable: Variable, span: Span) -> Failure | None:
    if variable.type.is_resource or variable.type.is_unsized:
        return Failure(UNAVAILABLE, f"nothing is bound to `{variable.name}` in a test", span, help=_ADVICE)
    return None


def missing_operation(name: str, span: Span) -> Failure | None:
    """`name` is that of an operation, or `discard`."""
    stages = ["frag"] if name == "discard" else OPERATIONS[name].stages
    if stages and not {"comp", "test"} & set(stages):
        message = f"`{name.rpartition('.')[2]}` needs a draw, which a test does not have"
        return Failure(UNAVAILABLE, message, span, help=_ADVICE)
    return None
