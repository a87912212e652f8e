"""What a test finds around it, on the CPU and on a device alike: one invocation, with nothing bound."""

from __future__ import annotations

from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.stages import Ability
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
    if variable.type.is_resource or variable.space in ("device", "shader_record") or variable.type.is_unsized:
        return Failure(UNAVAILABLE, f"nothing is bound to `{variable.name}` in a test", span, help=_ADVICE)
    return None


def missing_operation(operation: Operation, span: Span) -> Failure | None:
    if operation.needs not in (None, Ability.WORKGROUP, Ability.ASSERTIONS):
        needed = (
            "a draw" if operation.needs in (Ability.PIXELS, Ability.DERIVATIVES, Ability.STREAM) else "its own stage"
        )
        return Failure(
            UNAVAILABLE, f"`{operation.word}` needs {needed}, which a test does not have", span, help=_ADVICE
        )
    if operation.evaluate is None and operation.family in (Family.SUBGROUP, Family.ORDERING):
        return Failure(
            UNAVAILABLE, f"`{operation.word}` has no value for the one invocation of a test", span, help=_ADVICE
        )
    return None
