"""The small language that host code is lowered to, which C, Rust, Python and TypeScript can all say directly.

It has scalars, and arrays and records of them, which are values. An expression has no effect and no undefined case, so
the order of its parts does not matter. Only a `Call` that is a whole statement, or the whole value of one, may write,
and only to the cells that it is given. No name is declared twice in a function.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias
from typing import Literal as OneOf

import attrs


class Node:
    """Nodes compare by identity. `encoding.Decoder` makes equal ones the same."""

    __slots__ = ()

    def values(self) -> list[Any]:
        """Of its fields, in their order."""
        return [getattr(self, name) for name in getattr(self, "__match_args__", ())]

    def children(self) -> Iterator[Node]:
        waiting = self.values()[::-1]
        while waiting:
            part = waiting.pop()
            if isinstance(part, Node):
                yield part
            elif isinstance(part, tuple):
                waiting += reversed(part)


@attrs.frozen(eq=False)
class Array(Node):
    #: What to call it, where a language needs a name.
    name: str
    element: Type
    length: int


@attrs.frozen(eq=False)
class Record(Node):
    name: str
    fields: tuple[tuple[str, Type], ...]


#: A scalar goes by its name in SL. There is no `f16`, whose values an `f32` holds.
Type: TypeAlias = str | Array | Record


@attrs.frozen(eq=False)
class Expression(Node):
    type: Type


@attrs.frozen(eq=False)
class Literal(Expression):
    """Finite, if it is a float."""

    value: bool | int | float


@attrs.frozen(eq=False)
class Zero(Expression):
    """An array or a record of zeros."""


@attrs.frozen(eq=False)
class Make(Expression):
    parts: tuple[Expression, ...]


@attrs.frozen(eq=False)
class Table(Expression):
    """A constant that is made once, outside all functions."""

    value: Make


@attrs.frozen(eq=False)
class Variable(Expression):
    name: str
    #: Tells it from its namesakes in the function.
    number: int = 0
    #: Whether it is passed by reference, to a parameter that is a cell too.
    is_cell: bool = False


@attrs.frozen(eq=False)
class Element(Expression):
    base: Expression
    #: A `u32` that is in range.
    index: Expression


@attrs.frozen(eq=False)
class Member(Expression):
    base: Expression
    index: int


@attrs.frozen(eq=False)
class Copy(Expression):
    """Stands where a language whose arrays are references must not share one."""

    value: Expression


@attrs.frozen(eq=False)
class Choice(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


#: All but the last six take operands of one type. Floats round to their width, and integers wrap.
Primitive: TypeAlias = OneOf[
    "+", "-", "*",
    "/",  # Of integers: towards zero. The divisor is not 0 or -1.
    "negate",  # Of a float.
    "&", "|", "^",  # Of integers.
    "&&", "||", "!",
    "==", "!=", "<", "<=", ">", ">=",
    "convert",  # Between numbers. A float is in range for an integer, and no 64-bit integer becomes an `f32`.
    "to_bits", "from_bits",  # Between `f32` and `u32`.
    "low_word", "high_word", "from_words",  # Between `f64` and two `u32`s, the low one first.
    "<<", ">>",  # By a `u32` that is less than the width.
]  # fmt: skip


@attrs.frozen(eq=False)
class Operate(Expression):
    primitive: Primitive
    operands: tuple[Expression, ...]


@attrs.frozen(eq=False)
class Call(Expression):
    function: Function
    arguments: tuple[Expression, ...]


class Statement(Node):
    __slots__ = ()


Body: TypeAlias = tuple[Statement, ...]


@attrs.frozen(eq=False)
class Let(Statement):
    variable: Variable
    value: Expression


@attrs.frozen(eq=False)
class Assign(Statement):
    place: Expression
    value: Expression


@attrs.frozen(eq=False)
class Evaluate(Statement):
    call: Call


@attrs.frozen(eq=False)
class If(Statement):
    arms: tuple[tuple[Expression, Body], ...]
    otherwise: Body = ()


@attrs.frozen(eq=False)
class Loop(Statement):
    """Runs until a `break` or a `Return`."""

    body: Body


@attrs.frozen(eq=False)
class For(Statement):
    """Counts a `u32` up from 0. It holds no `Jump`."""

    counter: Variable
    count: int
    body: Body


@attrs.frozen(eq=False)
class Jump(Statement):
    keyword: OneOf["break", "continue"]


@attrs.frozen(eq=False)
class Return(Statement):
    value: Expression | None


@attrs.frozen(eq=False)
class Function(Node):
    name: str
    #: Only cells are ever assigned.
    parameters: tuple[Variable, ...]
    #: `VOID` if there is none.
    result: Type
    body: Body


@attrs.frozen(eq=False)
class Halves(Node):
    """What the boundary needs for `f16`, which structs of C and Rust hold as bits."""

    #: From an `f64`.
    round: Function
    to_bits: Function
    from_bits: Function


@attrs.frozen(eq=False)
class Code(Node):
    """All the host code of one variant."""

    #: For each of the `functions` that the reflection lists.
    functions: tuple[Function, ...]
    halves: Halves | None


VOID = "()"


def u32(value: int) -> Literal:
    return Literal("u32", value)


def zero(type: Type) -> Expression:
    if not isinstance(type, str):
        return Zero(type)
    return Literal(type, False if type == "bool" else 0.0 if type in ("f32", "f64") else 0)


def part(base: Expression, index: int) -> Expression:
    """An element or a field."""
    if isinstance(base, Make):
        return base.parts[index]
    if isinstance(base.type, Array):
        return Element(base.type.element, base, u32(index))
    assert isinstance(base.type, Record)
    return Member(base.type.fields[index][1], base, index)


def parts(value: Expression) -> list[Expression]:
    """The elements of an array, or a scalar itself."""
    return [part(value, index) for index in range(value.type.length)] if isinstance(value.type, Array) else [value]


def call(function: Function, *arguments: Expression) -> Call:
    return Call(function.result, function, arguments)


def in_order_of_need(roots: list[Node]) -> list[Node]:
    """The nodes and all that they hold, each once and after its children. Chains of calls can be long."""
    finished: dict[Node, None] = {}
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        node, children = stack[-1]
        if child := next((each for each in children if each not in finished), None):
            stack.append((child, child.children()))
            continue
        stack.pop()
        if node:
            finished[node] = None
    return list(finished)
