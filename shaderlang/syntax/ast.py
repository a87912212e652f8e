"""The syntax tree. A node is the span of its text, less any attributes before it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from shaderlang.diagnostics import Diagnostic
from shaderlang.records import field_names, record
from shaderlang.source import Source, Span

JumpWord = Literal["break", "continue", "discard"]
ModeWord = Literal["in", "out", "inout"]

# Expressions. Types are written as expressions too: `vec3[f32]` is an `Index`.


class Expression(Span):
    __slots__ = ()


@record
class Name(Expression):
    text: str


class Number(Expression):
    __slots__ = ()


class Boolean(Expression):
    __slots__ = ()


class String(Expression):
    __slots__ = ()

    @property
    def value(self) -> str:
        pieces = self.spelling[1:-1].split("\\\\")
        return "\\".join(
            piece.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace('\\"', '"') for piece in pieces
        )


@record
class Group(Expression):
    inner: Expression


@record
class Unary(Expression):
    operator: str
    operand: Expression


@record
class Binary(Expression):
    operator: str
    operator_start: int
    left: Expression
    right: Expression


@record
class Ternary(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@record
class Member(Expression):
    base: Expression
    name: Name


@record
class Index(Expression):
    base: Expression
    arguments: Sequence[Expression]


@record
class Call(Expression):
    callee: Expression
    arguments: Sequence[Expression]


class ConstSelect(Call):
    __slots__ = ()


@record
class Argument(Expression):
    """An argument with a mode (`out x`) or a name (`offset: o`). Plain ones are bare expressions."""

    mode: str | None
    name: Name | None
    value: Expression


@record
class Attribute(Span):
    name: Name
    arguments: Sequence[Expression]


Attributes = Sequence[Attribute]

# Statements


class Statement(Span):
    __slots__ = ()


class Broken(Statement):
    """Text that the parser skipped after a syntax error."""

    __slots__ = ()


@record
class Block(Statement):
    statements: Sequence[Statement]


@record
class If(Statement):
    condition: Expression
    then: Statement
    otherwise: Statement | None


@record
class ConstIf(Statement):
    attributes: Attributes
    chain: If


@record
class While(Statement):
    attributes: Attributes
    condition: Expression
    body: Statement


@record
class For(Statement):
    """`for name in first -> last : step`, or without `last` a walk over the array `first`."""

    attributes: Attributes
    name: Name
    first: Expression
    last: Expression | None
    step: Expression | None
    body: Statement


@record
class Case(Span):
    #: Empty for `default`.
    labels: Sequence[Expression]
    body: Block


@record
class Switch(Statement):
    selector: Expression
    cases: Sequence[Case]


@record
class Return(Statement):
    value: Expression | None


@record
class Jump(Statement):
    keyword: JumpWord


@record
class Assign(Statement):
    target: Expression
    #: What stands before the `=`: nothing, or a binary operator.
    operator: str
    value: Expression


@record
class Evaluate(Statement):
    expression: Expression


# Declarations


@record
class Declaration(Statement):
    attributes: Attributes


class Named(Declaration):
    __slots__ = ()
    name: Name


@record
class Binding(Named):
    """`name: type = value`, the shape of many declarations."""

    name: Name
    type: Expression | None
    value: Expression | None


class Let(Binding):
    __slots__ = ()


class Const(Binding):
    __slots__ = ()


class Option(Binding):
    __slots__ = ()


class Shared(Binding):
    __slots__ = ()


class Alias(Binding):
    __slots__ = ()


class Field(Binding):
    __slots__ = ()


class Enumerator(Binding):
    __slots__ = ()


class TypeParameter(Binding):
    """`T: Bound`, with the bound as its `type`."""

    __slots__ = ()


class ValueParameter(Binding):
    __slots__ = ()


@record
class Parameter(Named):
    mode: ModeWord
    name: Name
    type: Expression | None


@record
class Result(Declaration):
    #: `None` for `-> ()`.
    type: Expression | None


@record
class Function(Named):
    name: Name
    generics: Sequence[Binding]
    parameters: Sequence[Parameter]
    result: Result | None
    body: Block | None


@record
class Struct(Named):
    name: Name
    generics: Sequence[Binding]
    fields: Sequence[Field]


@record
class Enum(Named):
    name: Name
    members: Sequence[Enumerator]


@record
class Interface(Named):
    name: Name
    methods: Sequence[Function]


@record
class Pipeline(Named):
    name: Name
    parameters: Sequence[Parameter]
    stages: Sequence[Function]


@record
class Impl(Declaration):
    interface: Expression | None
    target: Expression
    methods: Sequence[Function]


@record
class External(Declaration):
    name: Name | None
    fields: Sequence[Field]


@record
class Directive(Declaration):
    """A call at top level: `const_assert(...)`."""

    call: Call


@record
class ImportItem(Span):
    #: Its text is `*` for the wildcard.
    name: Name
    alias: Name | None


@record
class Import(Declaration):
    #: The module's dotted name.
    path: Name
    #: `None` where the module itself is bound.
    items: Sequence[ImportItem] | None
    alias: Name | None


@record
class Module(Declaration):
    path: Name | None
    #: `None` for the header of a file.
    declarations: Sequence[Statement] | None


@record
class File:
    source: Source
    declarations: Sequence[Statement]
    errors: Sequence[Diagnostic]
    #: How often each token occurs, in code that options remove too.
    occurrences: Mapping[str, int]


def children(node: Span) -> Iterator[Span]:
    kind: type = node.__class__
    for name in field_names(kind):
        value = getattr(node, name)
        if isinstance(value, Span):
            yield value
        elif isinstance(value, list):
            yield from value


def ungrouped(node: Expression) -> Expression:
    while isinstance(node, Group):
        node = node.inner
    return node


def arms(chain: If) -> Iterator[tuple[Expression | None, Statement]]:
    """The conditions and bodies of an `else if` chain; that of the last `else` is `None`."""
    link: Statement | None = chain
    while isinstance(link, If):
        yield link.condition, link.then
        link = link.otherwise
    if link is not None:
        yield None, link


def documentation(declaration: Declaration) -> str:
    """The `///` lines above a declaration and its attributes."""
    source = declaration.source
    number, column = source.position(declaration.attributes[0].start if declaration.attributes else declaration.start)
    if source.line(number)[: column - 1].strip(" \t["):
        return ""
    lines = []
    while number > 1 and (line := source.line(number - 1).strip()).startswith("///"):
        lines.append(line[3:].removeprefix(" "))
        number -= 1
    return "\n".join(reversed(lines))
