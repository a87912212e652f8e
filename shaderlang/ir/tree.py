"""The typed tree. It has no options, imports, generics, methods or untyped literals, and never changes once made.

Everything is evaluated left to right, once. `ir.validate` checks the tree's invariants, and docs/architecture.md lists
them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final, Literal, TypeAlias, TypeVar

from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import COHERENT
from shaderlang.ir.evaluate.arithmetic import exact_text
from shaderlang.ir.layout import Layout
from shaderlang.ir.operation import Operation
from shaderlang.ir.types import BOOL, Access, Data, Field, Image, Pointer, Type, Vector, indexable, innermost
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.ir.analysis.inventory import Inventory
    from shaderlang.ir.analysis.summary import Summary
    from shaderlang.ir.attributes import Unrolling
    from shaderlang.ir.visitor import Visitor

V = TypeVar("V")
S = TypeVar("S")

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
    "stream",  # what a geometry or mesh stage writes to
    "shader_record",
    "task_payload",
    "device",  # all that pointers reach
    "input",  # these five come from the passes that lower an entry point
    "output",
    "ray_payload",
    "callable_data",
    "hit_attribute",
]
#: The spaces of buffers that have no set and no binding.
UNBOUND_SPACES: Final = ("push_constant", "shader_record")
#: The spaces of buffers that may be derived, and that others may be derived from.
DERIVABLE_SPACES: Final = ("uniform", "push_constant")
#: The spaces of buffers that a shader may write.
STORAGE_SPACES: Final = ("storage", "device")
#: The spaces in which invocations see each other's writes.
SHARED_SPACES: Final = (*STORAGE_SPACES, "workgroup", "task_payload")
ParameterMode = Literal["in", "out", "inout"]


class Variable:
    def __init__(
        self,
        name: str,
        type: Type,
        span: Span,
        space: Space = "function",
        access: Access = "readwrite",
        layout: Layout | None = None,
        initial: Data = None,
        attributes: Attributes = NO_ATTRIBUTES,
        mode: ParameterMode = "in",
    ) -> None:
        #: Not unique: a target names variables by their identity.
        self.name = name
        self.type = type
        self.span = span
        self.space = space
        self.access = access
        #: Where the host puts the bytes of a buffer; of an array of buffers, those of each.
        self.layout = layout
        #: What a private variable or a specialisation constant starts at.
        self.initial = initial
        self.attributes = attributes
        #: Of a parameter.
        self.mode = mode
        self._resource: Variable | None = None

    @property
    def resource(self) -> Variable:
        """The external that the host binds for this variable: itself, unless it is a `stand_in`."""
        return self._resource or self

    @property
    def host_access(self) -> Access | None:
        """What the shader may do with a storage buffer or a storage image. `None` for any other variable."""
        inner = innermost(self.type)
        return inner.access if isinstance(inner, Image) else self.access if self.space == "storage" else None

    @property
    def is_writable_resource(self) -> bool:
        return self.host_access in ("readwrite", "writeonly")

    def replace(self, *, name: str | None = None, type: Type | None = None, space: Space | None = None) -> Variable:
        """Another variable, which is like this one but for what is given."""
        return Variable(
            name or self.name,
            type or self.type,
            self.span,
            space or self.space,
            self.access,
            self.layout,
            self.initial,
            self.attributes,
            self.mode,
        )

    def stand_in(self, type: Type) -> Variable:
        """A variable of another type, which a pass puts in the place of this resource."""
        variable = self.replace(type=type)
        variable._resource = self.resource
        return variable


class Signature:
    """Names a function. Calls hold this, so that a caller is independent of its callee's body.

    The checker makes a function that takes images or views once for each choice of them, so no parameter is a resource.
    Only a pass may make a variable of another space a parameter, which then refers to that very variable.
    """

    def __init__(
        self,
        name: str,
        parameters: Sequence[Variable],
        result: Type,
        span: Span,
        attributes: Attributes = NO_ATTRIBUTES,
        result_attributes: Attributes = NO_ATTRIBUTES,
        stream: Variable | None = None,
        doc: str = "",
        task_payload: Variable | None = None,
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.result = result
        self.span = span
        self.attributes = attributes
        self.result_attributes = result_attributes
        #: Of an entry point: the stream that takes its outputs in place of a result, and its `///` lines.
        self.stream = stream
        self.doc = doc
        self.task_payload = task_payload

    def replace(
        self, *, name: str | None = None, parameters: Sequence[Variable] | None = None, result: Type | None = None
    ) -> Signature:
        """The signature of another function, which is like this one but for what is given."""
        return Signature(
            name or self.name,
            self.parameters if parameters is None else parameters,
            result or self.result,
            self.span,
            self.attributes,
            self.result_attributes,
            self.stream,
            self.doc,
            self.task_payload,
        )


# Values. They set their type without a call of `super`, since a compile makes thousands of them.


class Value:
    type: Type

    def accept(self, visitor: Visitor[V, S]) -> V:
        raise TypeError("a bare `Value` is no node")

    def operands(self) -> Sequence[Value]:
        """The values directly inside this one, in the order of their evaluation."""
        return ()


class Constant(Value):
    def __init__(self, type: Type, data: Data) -> None:
        self.type = type
        self.data = data

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_constant(self)


TRUE: Final = Constant(BOOL, True)
FALSE: Final = Constant(BOOL, False)


class Undefined(Value):
    """No value at all. It stands only in a `Declare`, whose variable must then be assigned before it is read."""

    def __init__(self, type: Type) -> None:
        self.type = type

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_undefined(self)


class ByteOffset:
    """A step to the value of some type that starts so many bytes into a buffer. It is a path's only step."""

    def __init__(self, offset: Value, type: Type) -> None:
        self.offset = offset
        self.type = type

    def at(self, offset: Value) -> ByteOffset:
        return ByteOffset(offset, self.type)


class Address(ByteOffset):
    """The first step into the `device` space: to what a pointer, which is its `offset`, points at."""

    def __init__(self, pointer: Value, layout: Layout) -> None:
        super().__init__(pointer, layout.type)
        self.layout = layout

    def at(self, offset: Value) -> ByteOffset:
        return Address(offset, self.layout)


#: A step into a value: a field of a struct, or an index into an array, matrix or vector.
Step: TypeAlias = Field | Value
#: A step into a variable.
PathStep: TypeAlias = Field | Value | ByteOffset


class Place(Value):
    """Part of a variable. Where a value is wanted it is loaded.

    The root is always a variable, and says which memory is touched. An address is a step into that memory.
    """

    def __init__(
        self, type: Type, root: Variable, path: tuple[PathStep, ...], swizzle: tuple[int, ...] | None, span: Span
    ) -> None:
        self.type = type
        self.root = root
        self.path = path
        #: The components, of the vector that the path ends at; none twice.
        self.swizzle = swizzle
        self.span = span

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_place(self)

    def operands(self) -> Sequence[Value]:
        """The indices and offsets of the path."""
        found = []
        for step in self.path:
            if not isinstance(step, Field):
                found.append(step.offset if isinstance(step, ByteOffset) else step)
        return found

    @property
    def is_at_offset(self) -> bool:
        """Whether its path is a `ByteOffset`. Such a place is loaded and stored whole."""
        return bool(self.path) and type(self.path[0]) is ByteOffset

    def steps(self) -> list[Step]:
        """The path, for a reader that runs where there is no pointer, and before any `decompose_access`."""
        steps = [step for step in self.path if not isinstance(step, ByteOffset)]
        if len(steps) < len(self.path):
            raise TypeError(f"`{self.root.name}` is entered at a byte offset")
        return steps

    def with_operands(self, operands: Iterable[Value]) -> Place:
        """The same place, by other indices and offsets. Takes only as many as it needs."""
        given = iter(operands)
        path: list[PathStep] = []
        for step in self.path:
            if isinstance(step, ByteOffset):
                path.append(step.at(next(given)))
            else:
                path.append(step if isinstance(step, Field) else next(given))
        return Place(self.type, self.root, tuple(path), self.swizzle, self.span)

    def moved(self, root: Variable, path: Sequence[PathStep] | None = None) -> Place:
        """The same value, in another variable or by another path."""
        return Place(self.type, root, self.path if path is None else tuple(path), self.swizzle, self.span)


class Apply(Value):
    """An operation of `ir.operations` on its arguments. A scalar beside a vector has been splatted."""

    def __init__(self, type: Type, operation: Operation, arguments: Sequence[Value], span: Span) -> None:
        self.type = type
        self.operation = operation
        self.arguments = arguments
        self.span = span

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_apply(self)

    def operands(self) -> Sequence[Value]:
        return self.arguments

    @property
    def receiver(self) -> Place:
        """What a method is called on, or the input that is interpolated."""
        return as_place(self.arguments[0])

    def with_arguments(self, arguments: Sequence[Value]) -> Apply:
        return Apply(self.type, self.operation, arguments, self.span)


class Construct(Value):
    """A struct of its fields, an array of its elements, a matrix of its columns, or a vector of scalars and vectors.

    A vector of one scalar is a splat.
    """

    def __init__(self, type: Type, arguments: Sequence[Value], order: Sequence[int] | None = None) -> None:
        self.type = type
        self.arguments = arguments
        #: The indices of a struct's arguments in the order of their evaluation, where that matters and is another.
        self.order = order

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_construct(self)

    def operands(self) -> Sequence[Value]:
        return [self.arguments[index] for index in self.order] if self.order else self.arguments


class Extract(Value):
    """A field, element, column or component of a value that is no place."""

    def __init__(self, type: Type, base: Value, step: Step, span: Span) -> None:
        self.type = type
        self.base = base
        self.step = step
        self.span = span

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_extract(self)

    def operands(self) -> Sequence[Value]:
        return [self.base, self.step] if isinstance(self.step, Value) else [self.base]


class Swizzle(Value):
    """Components of a vector."""

    def __init__(self, type: Type, base: Value, components: tuple[int, ...]) -> None:
        self.type = type
        self.base = base
        self.components = components

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_swizzle(self)

    def operands(self) -> Sequence[Value]:
        return [self.base]


class Convert(Value):
    """A scalar, vector or matrix with its components converted."""

    def __init__(self, type: Type, operand: Value) -> None:
        self.type = type
        self.operand = operand

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_convert(self)

    def operands(self) -> Sequence[Value]:
        return [self.operand]


class Conditional(Value):
    """Evaluates one side only. `a && b` is `a ? b : false`, and `a || b` is `a ? true : b`."""

    def __init__(self, type: Type, condition: Value, then: Value, otherwise: Value) -> None:
        self.type = type
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_conditional(self)

    def operands(self) -> Sequence[Value]:
        return [self.condition, self.then, self.otherwise]

    @property
    def is_and(self) -> bool:
        return isinstance(self.otherwise, Constant) and self.otherwise.data is False

    @property
    def is_logical(self) -> bool:
        """Whether it is `&&` or `||`."""
        return self.is_and or (isinstance(self.then, Constant) and self.then.data is True)


class Call(Value):
    """A call of a function. The argument for an `out` or `inout` parameter is a `Place`.

    Its indices are evaluated, and an `inout` one read, in its turn; all are written back after the call, left to right.
    """

    def __init__(self, type: Type, callee: Signature, arguments: Sequence[Value], span: Span) -> None:
        self.type = type
        self.callee = callee
        self.arguments = arguments
        self.span = span

    def accept(self, visitor: Visitor[V, S]) -> V:
        return visitor.visit_call(self)

    def operands(self) -> Sequence[Value]:
        return self.arguments

    def written_arguments(self) -> list[Place]:
        pairs = zip(self.callee.parameters, self.arguments)
        return [as_place(argument) for parameter, argument in pairs if parameter.mode != "in"]


# Statements


class Statement:
    span: Span

    def accept(self, visitor: Visitor[V, S]) -> S:
        raise TypeError("a bare `Statement` is no node")


Body: TypeAlias = Sequence[Statement]


class Declare(Statement):
    def __init__(self, span: Span, variable: Variable, value: Value, is_immutable: bool = False) -> None:
        self.span = span
        self.variable = variable
        self.value = value
        #: Whether a pass has chosen to declare it as a variable that nothing can write.
        self.is_immutable = is_immutable

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_declare(self)


class Assign(Statement):
    """Evaluates the indices of the place, then the value. In `a += b` the first operand is the very same place."""

    def __init__(self, span: Span, place: Place, value: Value) -> None:
        self.span = span
        self.place = place
        self.value = value

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_assign(self)


class Evaluate(Statement):
    def __init__(self, span: Span, value: Value) -> None:
        self.span = span
        self.value = value

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_evaluate(self)


class If(Statement):
    def __init__(self, span: Span, arms: Sequence[tuple[Value, Body]], otherwise: Body) -> None:
        self.span = span
        self.arms = arms
        self.otherwise = otherwise

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_if(self)


class Switch(Statement):
    """Runs the one case that has the selector's value. No case falls through to the next."""

    def __init__(self, span: Span, selector: Value, cases: Sequence[tuple[Sequence[int], Body]], default: Body) -> None:
        self.span = span
        self.selector = selector
        self.cases = cases
        self.default = default

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_switch(self)


class Loop(Statement):
    def __init__(
        self,
        span: Span,
        condition: Value | None,
        body: Body,
        step: Assign | None = None,
        unroll: Unrolling | None = None,
        start: Declare | None = None,
        is_retry: bool = False,
    ) -> None:
        self.span = span
        #: `None` for a loop that only a jump ends.
        self.condition = condition
        self.body = body
        #: Runs after the body and at a `continue`.
        self.step = step
        self.unroll = unroll
        #: The declaration in the head of a `for`, in scope for the loop alone. Only `recover_for_loops` makes one.
        self.start = start
        #: Whether a pass has made it to repeat an atomic operation until that succeeds.
        self.is_retry = is_retry

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_loop(self)

    def with_body(self, body: Body) -> Loop:
        return Loop(self.span, self.condition, body, self.step, self.unroll, self.start, self.is_retry)


class Block(Statement):
    def __init__(self, span: Span, body: Body) -> None:
        self.span = span
        self.body = body

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_block(self)


class Return(Statement):
    def __init__(self, span: Span, value: Value | None) -> None:
        self.span = span
        self.value = value

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_return(self)


class Jump(Statement):
    """A `break`, which leaves the innermost loop or switch, a `continue` or a `discard`."""

    def __init__(self, span: Span, keyword: Literal["break", "continue", "discard"]) -> None:
        self.span = span
        self.keyword = keyword

    def accept(self, visitor: Visitor[V, S]) -> S:
        return visitor.visit_jump(self)


class Function:
    """A signature with its body. An `out` parameter is assigned its default by the first statements."""

    def __init__(self, signature: Signature, body: Body, is_incomplete: bool = False) -> None:
        self.signature = signature
        self.body = body
        #: Whether statements with errors were left out.
        self.is_incomplete = is_incomplete
        self._summary: Summary | None = None
        #: `inventory` of `ir.analysis` keeps its result here.
        self.inventory: Inventory | None = None

    @property
    def summary(self) -> Summary:
        if self._summary is None:
            from shaderlang.ir.analysis.summary import Summary

            self._summary = Summary(self)
        return self._summary


def is_coherent(place: Place) -> bool:
    if place.root.space != "device":
        return COHERENT in place.root.attributes.spans
    pointer = place.operands()[0].type
    return isinstance(pointer, Pointer) and pointer.is_coherent


def as_place(value: Value) -> Place:
    """A value that the tree's invariants make a place."""
    if not isinstance(value, Place):
        raise TypeError(f"a `{type(value).__name__}` is no place")
    return value


def whole(variable: Variable, span: Span | None = None) -> Place:
    return Place(variable.type, variable, (), None, span or variable.span)


def step_type(container: Type, step: PathStep) -> Type:
    return indexable(container).element if isinstance(step, Value) else step.type


def part(base: Value, step: Step, span: Span) -> Value:
    """A field or element of a value: a place if the value is one."""
    type = step_type(base.type, step)
    if isinstance(base, Place) and base.swizzle is None and not base.is_at_offset:
        return Place(type, base.root, (*base.path, step), None, span)
    return Extract(type, base, step, span)


def splatted(value: Value) -> Value | None:
    """The scalar that a vector is a splat of, if it is one."""
    if isinstance(value, Construct):
        return value.arguments[0] if value.type.size > 1 and len(value.arguments) == 1 else None
    if isinstance(value, Constant) and isinstance(value.type, Vector) and len(set(map(exact_text, value.data))) == 1:
        return Constant(value.type.scalar, value.data[0])
    return None
