"""The syntax tree. A node is the span of its text, less any attributes before it.

A file has thousands of nodes. So they set their fields without a call of `super`, and the commonest have slots.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from shaderlang.diagnostics import Diagnostic
from shaderlang.source import Source, Span

JumpWord = Literal["break", "continue", "discard"]
ModeWord = Literal["in", "out", "inout"]


class Node(Span):
    __slots__ = ()

    def children(self) -> list[Node]:
        """The nodes directly inside this one, in the order of the text."""
        return []


def _present(*nodes: Node | None) -> list[Node]:
    return [node for node in nodes if node is not None]


# Types are written as expressions too: `vec3[f32]` is an `Index`.


class Expression(Node):
    __slots__ = ()


class Name(Expression):
    __slots__ = ("text",)

    def __init__(self, source: Source, start: int, end: int, text: str) -> None:
        self.source, self.start, self.end = source, start, end
        self.text = text


class Number(Expression):
    __slots__ = ()


class Boolean(Expression):
    pass


class String(Expression):
    @property
    def value(self) -> str:
        pieces = self.spelling[1:-1].split("\\\\")
        return "\\".join(
            piece.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace('\\"', '"') for piece in pieces
        )


class Group(Expression):
    __slots__ = ("inner",)

    def __init__(self, source: Source, start: int, end: int, inner: Expression) -> None:
        self.source, self.start, self.end = source, start, end
        self.inner = inner

    def children(self) -> list[Node]:
        return [self.inner]


class Unary(Expression):
    __slots__ = ("operand", "operator")

    def __init__(self, source: Source, start: int, end: int, operator: str, operand: Expression) -> None:
        self.source, self.start, self.end = source, start, end
        self.operator = operator
        self.operand = operand

    def children(self) -> list[Node]:
        return [self.operand]


class Binary(Expression):
    __slots__ = ("left", "operator", "operator_start", "right")

    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        operator: str,
        operator_start: int,
        left: Expression,
        right: Expression,
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.operator = operator
        self.operator_start = operator_start
        self.left = left
        self.right = right

    @property
    def mark(self) -> Span:
        """The operator's own symbol."""
        return Span(self.source, self.operator_start, self.operator_start + len(self.operator))

    def children(self) -> list[Node]:
        return [self.left, self.right]


class Ternary(Expression):
    def __init__(
        self, source: Source, start: int, end: int, condition: Expression, then: Expression, otherwise: Expression
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def children(self) -> list[Node]:
        return [self.condition, self.then, self.otherwise]


class Member(Expression):
    __slots__ = ("base", "name")

    def __init__(self, source: Source, start: int, end: int, base: Expression, name: Name) -> None:
        self.source, self.start, self.end = source, start, end
        self.base = base
        self.name = name

    def children(self) -> list[Node]:
        return [self.base, self.name]


class Index(Expression):
    __slots__ = ("arguments", "base")

    def __init__(self, source: Source, start: int, end: int, base: Expression, arguments: Sequence[Expression]) -> None:
        self.source, self.start, self.end = source, start, end
        self.base = base
        self.arguments = arguments

    def children(self) -> list[Node]:
        return [self.base, *self.arguments]


class Call(Expression):
    __slots__ = ("arguments", "callee")

    def __init__(
        self, source: Source, start: int, end: int, callee: Expression, arguments: Sequence[Expression]
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.callee = callee
        self.arguments = arguments

    def children(self) -> list[Node]:
        return [self.callee, *self.arguments]


class ConstSelect(Call):
    pass


class Argument(Expression):
    """An argument with a mode (`out x`), a name (`offset: o`) or both. Plain ones are bare expressions."""

    def __init__(
        self, source: Source, start: int, end: int, mode: str | None, name: Name | None, value: Expression
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.mode = mode
        self.name = name
        self.value = value

    def children(self) -> list[Node]:
        return _present(self.name, self.value)


class Attribute(Node):
    def __init__(self, source: Source, start: int, end: int, name: Name, arguments: Sequence[Expression]) -> None:
        self.source, self.start, self.end = source, start, end
        self.name = name
        self.arguments = arguments

    def children(self) -> list[Node]:
        return [self.name, *self.arguments]


Attributes = Sequence[Attribute]

# Statements


class Statement(Node):
    __slots__ = ()


class Broken(Statement):
    """Text that the parser skipped after a syntax error."""


class Block(Statement):
    def __init__(self, source: Source, start: int, end: int, statements: Sequence[Statement]) -> None:
        self.source, self.start, self.end = source, start, end
        self.statements = statements

    def children(self) -> list[Node]:
        return [*self.statements]


class If(Statement):
    def __init__(
        self, source: Source, start: int, end: int, condition: Expression, then: Statement, otherwise: Statement | None
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def children(self) -> list[Node]:
        return _present(self.condition, self.then, self.otherwise)


class ConstIf(Statement):
    def __init__(self, source: Source, start: int, end: int, attributes: Attributes, chain: If) -> None:
        self.source, self.start, self.end = source, start, end
        self.attributes = attributes
        self.chain = chain

    def children(self) -> list[Node]:
        return [*self.attributes, self.chain]


class While(Statement):
    def __init__(
        self, source: Source, start: int, end: int, attributes: Attributes, condition: Expression, body: Statement
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.attributes = attributes
        self.condition = condition
        self.body = body

    def children(self) -> list[Node]:
        return [*self.attributes, self.condition, self.body]


class For(Statement):
    """`for name in first -> last : step`, or without `last` a walk over the array `first`."""

    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        name: Name,
        first: Expression,
        last: Expression | None,
        step: Expression | None,
        body: Statement,
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.attributes = attributes
        self.name = name
        self.first = first
        self.last = last
        self.step = step
        self.body = body

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.name, self.first, self.last, self.step, self.body)


class Case(Node):
    def __init__(self, source: Source, start: int, end: int, labels: Sequence[Expression], body: Block) -> None:
        self.source, self.start, self.end = source, start, end
        #: Empty for `default`.
        self.labels = labels
        self.body = body

    def children(self) -> list[Node]:
        return [*self.labels, self.body]


class Switch(Statement):
    def __init__(self, source: Source, start: int, end: int, selector: Expression, cases: Sequence[Case]) -> None:
        self.source, self.start, self.end = source, start, end
        self.selector = selector
        self.cases = cases

    def children(self) -> list[Node]:
        return [self.selector, *self.cases]


class Return(Statement):
    def __init__(self, source: Source, start: int, end: int, value: Expression | None) -> None:
        self.source, self.start, self.end = source, start, end
        self.value = value

    def children(self) -> list[Node]:
        return _present(self.value)


class Jump(Statement):
    def __init__(self, source: Source, start: int, end: int, keyword: JumpWord) -> None:
        self.source, self.start, self.end = source, start, end
        self.keyword = keyword


class Assign(Statement):
    __slots__ = ("operator", "target", "value")

    def __init__(
        self, source: Source, start: int, end: int, target: Expression, operator: str, value: Expression
    ) -> None:
        self.source, self.start, self.end = source, start, end
        self.target = target
        #: What stands before the `=`: nothing, or a binary operator.
        self.operator = operator
        self.value = value

    def children(self) -> list[Node]:
        return [self.target, self.value]


class Evaluate(Statement):
    __slots__ = ("expression",)

    def __init__(self, source: Source, start: int, end: int, expression: Expression) -> None:
        self.source, self.start, self.end = source, start, end
        self.expression = expression

    def children(self) -> list[Node]:
        return [self.expression]


# Declarations


class Declaration(Statement):
    def __init__(self, source: Source, start: int, end: int, attributes: Attributes) -> None:
        self.source, self.start, self.end = source, start, end
        self.attributes = attributes

    def children(self) -> list[Node]:
        return [*self.attributes]


class Named(Declaration):
    def __init__(self, source: Source, start: int, end: int, attributes: Attributes, name: Name) -> None:
        self.source, self.start, self.end, self.attributes = source, start, end, attributes
        self.name = name

    def children(self) -> list[Node]:
        return [*self.attributes, self.name]


class Binding(Named):
    """`name: type = value`, the shape of many declarations."""

    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        name: Name,
        type: Expression | None,
        value: Expression | None,
    ) -> None:
        self.source, self.start, self.end, self.attributes, self.name = source, start, end, attributes, name
        self.type = type
        self.value = value

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.name, self.type, self.value)


class Let(Binding):
    pass


class Const(Binding):
    pass


class Option(Binding):
    pass


class Setting(Binding):
    """`option Name = value;`, which sets an option of an import."""


class PipelineInstance(Binding):
    """`pipeline Name = Generic[Arguments];`"""


class Shared(Binding):
    pass


class Alias(Binding):
    pass


class Field(Binding):
    pass


class Enumerator(Binding):
    pass


class TypeParameter(Binding):
    """`T: Bound`, with the bound as its `type`."""


class ValueParameter(Binding):
    pass


class Parameter(Named):
    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        name: Name,
        mode: ModeWord,
        type: Expression | None,
        default: Expression | None,
    ) -> None:
        self.source, self.start, self.end, self.attributes, self.name = source, start, end, attributes, name
        self.mode = mode
        self.type = type
        self.default = default

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.name, self.type, self.default)


class Result(Declaration):
    def __init__(self, source: Source, start: int, end: int, attributes: Attributes, type: Expression | None) -> None:
        self.source, self.start, self.end, self.attributes = source, start, end, attributes
        #: `None` for `-> ()`.
        self.type = type

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.type)


class Function(Named):
    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        name: Name,
        generics: Sequence[Binding],
        parameters: Sequence[Parameter],
        result: Result | None,
        body: Block | None,
    ) -> None:
        self.source, self.start, self.end, self.attributes, self.name = source, start, end, attributes, name
        self.generics = generics
        self.parameters = parameters
        self.result = result
        self.body = body

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.name, *self.generics, *self.parameters, self.result, self.body)


class Struct(Named):
    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        name: Name,
        generics: Sequence[Binding],
        fields: Sequence[Field],
    ) -> None:
        self.source, self.start, self.end, self.attributes, self.name = source, start, end, attributes, name
        self.generics = generics
        self.fields = fields

    def children(self) -> list[Node]:
        return [*self.attributes, self.name, *self.generics, *self.fields]


class Enum(Named):
    def __init__(
        self, source: Source, start: int, end: int, attributes: Attributes, name: Name, members: Sequence[Enumerator]
    ) -> None:
        self.source, self.start, self.end, self.attributes, self.name = source, start, end, attributes, name
        self.members = members

    def children(self) -> list[Node]:
        return [*self.attributes, self.name, *self.members]


class Interface(Named):
    def __init__(
        self, source: Source, start: int, end: int, attributes: Attributes, name: Name, members: Sequence[Named]
    ) -> None:
        self.source, self.start, self.end, self.attributes, self.name = source, start, end, attributes, name
        #: Functions, constants and aliases.
        self.members = members

    def children(self) -> list[Node]:
        return [*self.attributes, self.name, *self.members]


class Pipeline(Named):
    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        name: Name,
        generics: Sequence[Binding],
        parameters: Sequence[Parameter],
        stages: Sequence[Function],
    ) -> None:
        self.source, self.start, self.end, self.attributes, self.name = source, start, end, attributes, name
        self.generics = generics
        self.parameters = parameters
        self.stages = stages

    def children(self) -> list[Node]:
        return [*self.attributes, self.name, *self.generics, *self.parameters, *self.stages]


class Impl(Declaration):
    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        interface: Expression | None,
        target: Expression,
        members: Sequence[Named],
    ) -> None:
        self.source, self.start, self.end, self.attributes = source, start, end, attributes
        self.interface = interface
        self.target = target
        self.members = members

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.interface, self.target, *self.members)


class External(Declaration):
    def __init__(
        self, source: Source, start: int, end: int, attributes: Attributes, name: Name | None, fields: Sequence[Field]
    ) -> None:
        self.source, self.start, self.end, self.attributes = source, start, end, attributes
        self.name = name
        self.fields = fields

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.name, *self.fields)


class Directive(Declaration):
    """A call at top level: `const_assert(...)`."""

    def __init__(self, source: Source, start: int, end: int, attributes: Attributes, call: Call) -> None:
        self.source, self.start, self.end, self.attributes = source, start, end, attributes
        self.call = call

    def children(self) -> list[Node]:
        return [*self.attributes, self.call]


class ImportItem(Node):
    def __init__(self, source: Source, start: int, end: int, name: Name, alias: Name | None) -> None:
        self.source, self.start, self.end = source, start, end
        #: Its text is `*` for the wildcard.
        self.name = name
        self.alias = alias

    def children(self) -> list[Node]:
        return _present(self.name, self.alias)


class Import(Declaration):
    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        path: Name,
        items: Sequence[ImportItem] | None,
        alias: Name | None,
    ) -> None:
        self.source, self.start, self.end, self.attributes = source, start, end, attributes
        #: The module's dotted name.
        self.path = path
        #: `None` where the module itself is bound.
        self.items = items
        self.alias = alias

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.path, *(self.items or ()), self.alias)


class ModuleDeclaration(Declaration):
    def __init__(
        self,
        source: Source,
        start: int,
        end: int,
        attributes: Attributes,
        path: Name | None,
        declarations: Sequence[Statement] | None,
    ) -> None:
        self.source, self.start, self.end, self.attributes = source, start, end, attributes
        self.path = path
        #: `None` for the header of a file.
        self.declarations = declarations

    def children(self) -> list[Node]:
        return _present(*self.attributes, self.path, *(self.declarations or ()))


class File:
    def __init__(
        self,
        source: Source,
        declarations: Sequence[Statement],
        errors: Sequence[Diagnostic],
        occurrences: Mapping[str, int],
    ) -> None:
        self.source = source
        self.declarations = declarations
        self.errors = errors
        #: How often each token occurs, in code that options remove too.
        self.occurrences = occurrences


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
    start = declaration.attributes[0].start if declaration.attributes else declaration.start
    return declaration.source.documentation(start)
