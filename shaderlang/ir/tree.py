"""The typed tree. It has no options, imports, generics, methods or untyped literals, and never changes once made.

Everything is evaluated left to right, once.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Literal

from shaderlang.ir.layout import Layout
from shaderlang.ir.types import BOOL, NO_ATTRIBUTES, Access, Attributes, Data, Field, Type
from shaderlang.records import record
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.ir.summary import Summary

Space = Literal[
    "function",  # locals and parameters
    "private",  # a top-level `let`
    "workgroup",
    "uniform",
    "storage",
    "push_constant",
    "handle",  # images and samplers
    "primitive",  # an external that is a bare number, vector or matrix, which only OpenGL has
    "specialization",
    "stream",
    "input",  # these two come from `passes.stage_variables`
    "output",
]
ParameterMode = Literal["in", "out", "inout"]


@record
class Variable:
    #: Not unique: a target names variables by their identity.
    name: str
    type: Type
    span: Span
    space: Space = "function"
    access: Access = "readwrite"
    #: Of a buffer.
    layout: Layout | None = None
    #: What a private variable or a specialisation constant starts at.
    initial: Data = None
    attributes: Attributes = NO_ATTRIBUTES
    #: Of a parameter.
    mode: ParameterMode = "in"


@record
class Signature:
    """Names a function. Calls hold this, so that a caller is independent of its callee's body.

    No parameter is a resource: a function that takes images or views is made once for each choice of them.
    """

    name: str
    parameters: Sequence[Variable]
    result: Type
    span: Span
    attributes: Attributes = NO_ATTRIBUTES
    result_attributes: Attributes = NO_ATTRIBUTES
    #: What the checker made it from.
    origin: object = None


# Values


class Value:
    __slots__ = ()
    #: The visitor's method.
    kind: ClassVar[str]
    type: Type


#: Into a struct, or into an array, matrix or vector.
Step = Field | Value


@record
class Constant(Value):
    kind: ClassVar[str] = "constant"
    type: Type
    data: Data


TRUE, FALSE = Constant(BOOL, True), Constant(BOOL, False)


@record
class Place(Value):
    """Part of a variable. Where a value is wanted it is loaded."""

    kind: ClassVar[str] = "load"
    type: Type
    root: Variable
    path: tuple[Step, ...]
    #: The components, of the vector that the path ends at; none twice.
    swizzle: tuple[int, ...] | None
    span: Span


@record
class Operation(Value):
    """An operator, intrinsic or built-in method of `ir.intrinsics`. A scalar beside a vector has been splatted."""

    kind: ClassVar[str] = "operation"
    type: Type
    name: str
    arguments: Sequence[Value]
    span: Span


@record
class Construct(Value):
    """A struct of its fields, an array of its elements, a matrix of its columns, or a vector of scalars and vectors.

    A vector of one scalar is a splat.
    """

    kind: ClassVar[str] = "construct"
    type: Type
    arguments: Sequence[Value]
    #: The indices of a struct's arguments in the order of their evaluation, where that matters and is another.
    order: Sequence[int] | None = None


@record
class Extract(Value):
    """A field, element, column or component of a value that is no place."""

    kind: ClassVar[str] = "extract"
    type: Type
    base: Value
    step: Step
    span: Span


@record
class Swizzle(Value):
    """Components of a vector."""

    kind: ClassVar[str] = "swizzle"
    type: Type
    base: Value
    components: tuple[int, ...]


@record
class Convert(Value):
    """A scalar, vector or matrix with its components converted."""

    kind: ClassVar[str] = "convert"
    type: Type
    operand: Value


@record
class Conditional(Value):
    """Evaluates one side only. `a && b` is `a ? b : false`, and `a || b` is `a ? true : b`."""

    kind: ClassVar[str] = "conditional"
    type: Type
    condition: Value
    then: Value
    otherwise: Value


@record
class Call(Value):
    """The argument for an `out` or `inout` parameter is a `Place`.

    Its indices are evaluated, and an `inout` one read, in its turn; all are written back after the call, left to right.
    """

    kind: ClassVar[str] = "call"
    type: Type
    callee: Signature
    arguments: Sequence[Value]
    span: Span


# Statements. Nothing follows one that never completes.


@record
class Statement:
    kind: ClassVar[str]
    span: Span


Body = Sequence[Statement]


@record
class Declare(Statement):
    kind: ClassVar[str] = "declare"
    variable: Variable
    value: Value


@record
class Assign(Statement):
    """Evaluates the indices of the place, then the value. In `a += b` the first operand is the very same place."""

    kind: ClassVar[str] = "assign"
    place: Place
    value: Value


@record
class Evaluate(Statement):
    kind: ClassVar[str] = "evaluate"
    value: Value


@record
class If(Statement):
    kind: ClassVar[str] = "branch"
    arms: Sequence[tuple[Value, Body]]
    otherwise: Body


@record
class Switch(Statement):
    """No case falls through to the next."""

    kind: ClassVar[str] = "switch"
    selector: Value
    cases: Sequence[tuple[Sequence[int], Body]]
    default: Body


@record
class Loop(Statement):
    kind: ClassVar[str] = "loop"
    #: `None` for a loop that only a jump ends.
    condition: Value | None
    body: Body
    #: Runs after the body and at a `continue`.
    step: Assign | None = None
    unroll: Literal["always", "hint", "never"] | None = None


@record
class Block(Statement):
    kind: ClassVar[str] = "block"
    body: Body


@record
class Return(Statement):
    kind: ClassVar[str] = "leave"
    value: Value | None


@record
class Jump(Statement):
    """A `break` leaves the innermost loop or switch."""

    kind: ClassVar[str] = "jump"
    keyword: Literal["break", "continue", "discard"]


class Function:
    """A signature with its body. An `out` parameter is assigned its default by the first statements."""

    __slots__ = ("_summary", "body", "signature")

    def __init__(self, signature: Signature, body: Body) -> None:
        self.signature = signature
        self.body = body
        self._summary: Summary | None = None

    @property
    def summary(self) -> Summary:
        if self._summary is None:
            from shaderlang.ir.summary import Summary

            self._summary = Summary(self)
        return self._summary


def whole(variable: Variable, span: Span | None = None) -> Place:
    return Place(variable.type, variable, (), None, span or variable.span)


def part(base: Value, step: Step, span: Span) -> Value:
    """A field or element of a value: a place if the value is one."""
    type: Type = step.type if isinstance(step, Field) else base.type.element  # type: ignore[attr-defined]
    if isinstance(base, Place) and base.swizzle is None:
        return Place(type, base.root, (*base.path, step), None, span)
    return Extract(type, base, step, span)


def splatted(value: Value) -> Value | None:
    """The scalar that a vector is a splat of, if it is one."""
    if isinstance(value, Construct):
        return value.arguments[0] if value.type.size > 1 and len(value.arguments) == 1 else None
    if isinstance(value, Constant) and value.type.size > 1 and len(set(map(repr, value.data))) == 1:
        assert value.type.scalar
        return Constant(value.type.scalar, value.data[0])
    return None
