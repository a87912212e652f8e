"""The syntax tree of GLSL. Each node has the token that a message about it points at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from attrs import define, field

from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.stream import Aside


@define(eq=False)
class Expression:
    at: Token


class Name(Expression):
    """Its token is a `NAME`, or a `MACRO` that has been kept."""


class Number(Expression):
    pass


class String(Expression):
    pass


@define(eq=False)
class Group(Expression):
    inner: Expression


@define(eq=False)
class Unary(Expression):
    operand: Expression


@define(eq=False)
class Postfix(Expression):
    operand: Expression


@define(eq=False)
class Binary(Expression):
    """The comma is an operator too."""

    left: Expression
    right: Expression


@define(eq=False)
class Assignment(Expression):
    target: Expression
    value: Expression


@define(eq=False)
class Choice(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@define(eq=False)
class Member(Expression):
    base: Expression


@define(eq=False)
class Index(Expression):
    base: Expression
    #: `None` in `float[]`.
    index: Expression | None


@define(eq=False)
class Call(Expression):
    callee: Expression
    arguments: Sequence[Expression]


@define(eq=False)
class Braces(Expression):
    """An initialiser list, or a list in a `spirv_` qualifier."""

    items: Sequence[Expression]


@define(eq=False)
class Structure(Expression):
    name: Token | None
    members: Block


@define(eq=False)
class Qualifier:
    at: Token
    settings: Sequence[Expression] = ()


@define(eq=False)
class Typed:
    qualifiers: Sequence[Qualifier]
    type: Expression


@define(eq=False)
class Declarator:
    at: Token
    dimensions: Sequence[Expression | None]
    value: Expression | None
    #: The comments around it, where a list of them has a line for each.
    before: str = ""
    after: str = ""


@define(eq=False)
class Parameter:
    typed: Typed
    declarator: Declarator | None


@define(eq=False)
class Statement:
    """Declarations are statements too."""

    at: Token
    #: The comments above it and within it, and those after it on its last line.
    before: str = field(default="", kw_only=True)
    after: str = field(default="", kw_only=True)


@define(eq=False)
class Conditional:
    """The two sides of an `#if`, each of whole statements, declarations or members."""

    at: Token
    condition: Condition
    then: Sequence[Item]
    otherwise: Sequence[Item]


Item: TypeAlias = Statement | Conditional | Aside


class Empty(Statement):
    pass


@define(eq=False)
class Block(Statement):
    items: Sequence[Item]
    is_one_line: bool


@define(eq=False)
class Variables(Statement):
    typed: Typed
    declarators: Sequence[Declarator]


@define(eq=False)
class InterfaceBlock(Statement):
    qualifiers: Sequence[Qualifier]
    members: Block
    instance: Declarator | None


@define(eq=False)
class Requalification(Statement):
    """`invariant gl_Position;`, or without names `layout(local_size_x = 8) in;`."""

    qualifiers: Sequence[Qualifier]
    names: Sequence[Token]


@define(eq=False)
class Function(Statement):
    result: Typed
    parameters: Sequence[Parameter]
    body: Block | None


@define(eq=False)
class Evaluate(Statement):
    value: Expression


@define(eq=False)
class If(Statement):
    condition: Expression
    then: Statement
    otherwise: Statement | None


@define(eq=False)
class Loop(Statement):
    """Its token tells `for`, `while` and `do` apart."""

    start: Statement | None
    condition: Expression | None
    step: Expression | None
    body: Statement
    hints: Sequence[str] = ()


@define(eq=False)
class Switch(Statement):
    selector: Expression
    body: Block


@define(eq=False)
class Case(Statement):
    #: `None` for `default`.
    label: Expression | None


@define(eq=False)
class Return(Statement):
    value: Expression | None


class Jump(Statement):
    pass
