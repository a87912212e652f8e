"""What a test finds around it, on the CPU and on a device alike: one invocation, with nothing bound."""

from __future__ import annotations

from shaderlang.ir.attributes import ALIASED
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.operations import DEBUG_PRINT
from shaderlang.ir.stages import Ability
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Data
from shaderlang.source import Span

UNAVAILABLE = "wrong-stage"
_ADVICE = "move the logic into a function that takes plain values, and test that"
_WITHOUT_VALUE = {
    Family.SUBGROUP: "needs a quad, and a test has one invocation",
    Family.RAY_QUERY: "needs a scene, which a test does not have",
}


def starting_value(variable: Variable) -> Data:
    """Buffers hold their fields' defaults, and `shared` memory zeros."""
    if variable.initial is not None:
        return variable.initial
    return variable.type.zero if variable.space == "workgroup" else variable.type.default


def missing_variable(variable: Variable, span: Span) -> Failure | None:
    if variable.space == "device":
        message = "a test has no memory for a pointer to lead to"
    elif variable.type.is_resource or variable.space == "shader_record" or variable.type.is_unsized:
        message = f"nothing is bound to `{variable.name}` in a test"
    elif ALIASED in variable.attributes:
        message = f"`{variable.name}` is `aliased`, and a test has no buffer for it to share"
    else:
        return None
    return Failure(UNAVAILABLE, message, span, help=_ADVICE)


def missing_operation(operation: Operation, span: Span) -> Failure | None:
    if operation.needs in (Ability.PIXELS, Ability.DERIVATIVES, Ability.STREAM):
        reason = "needs a draw, which a test does not have"
    elif operation.needs not in (None, Ability.WORKGROUP, Ability.ASSERTIONS):
        reason = "needs a mesh or ray pipeline, which a test does not have"
    elif operation.evaluate or operation.family is Family.ASSERTION or operation is DEBUG_PRINT:
        return None
    else:
        reason = _WITHOUT_VALUE.get(operation.family, "has a value only on a GPU, and not in a test")
    return Failure(UNAVAILABLE, f"`{operation.word}` {reason}", span, help=_ADVICE)
