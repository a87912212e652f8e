"""Typed expressions and statements. Operands are evaluated from left to right, once."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, Flag, auto

from attrs import define, evolve, field

from shaderlang.glsl.ir.symbols import Field, Function, Variable
from shaderlang.glsl.ir.types import Type
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import Problem

#: The scopes of SPIR-V that its instructions are given here.
DEVICE_SCOPE, WORKGROUP_SCOPE = 1, 2


@define(eq=False)
class Value:
    type: Type
    operands: Sequence[Value]
    #: Whether its author put it in brackets.
    is_grouped: bool = field(default=False, kw_only=True)


@define(eq=False)
class Literal(Value):
    value: int | float
    #: As written, less its suffix. It may be an integer where the type is a float.
    text: str


@define(eq=False)
class Reference(Value):
    variable: Variable
    #: Whether the variable stands for others of its name too, whose values differ.
    is_ambiguous: bool = False


@define(eq=False)
class Member(Value):
    field: Field


@define(eq=False)
class Swizzle(Value):
    letters: str


class Index(Value):
    pass


@define(eq=False)
class Operator(Value):
    """As SL has it: both operands have one scalar, and a comparison of vectors gives a vector."""

    operator: str


class Length(Value):
    """Of an array. It reads no element."""


class Default(Value):
    """The zeros of `= {}`."""


class Choice(Value):
    pass


@define(eq=False)
class Convert(Value):
    #: Whether the value is known to fit, so that converting the result is converting the operand.
    is_exact: bool = False


class Construct(Value):
    pass


@define(eq=False)
class ConstructStruct(Value):
    #: Those that its side has.
    fields: Sequence[Field]


@define(eq=False)
class Call(Value):
    function: Function


class Nature(Enum):
    #: Depends on its operands alone.
    PURE = auto()
    #: Depends on memory, or on other invocations.
    READS = auto()
    EFFECT = auto()


class Trait(Flag):
    NONE = 0
    #: Given literals alone, it is a literal to SL.
    GENERIC = auto()
    #: Its operands must show their types, since it takes their bits.
    READS_BITS = auto()
    #: It reads what no invocation can change.
    STEADY = auto()
    #: It waits for the workgroup, or the patch.
    WAITS = auto()
    ENDS_STAGE = auto()


@define(eq=False)
class Intrinsic(Value):
    #: SL's spelling, with `{0}` for the first operand. A word in braces is something of the entry point's.
    template: str
    nature: Nature = Nature.PURE
    #: The operands that it writes.
    writes: Sequence[int] = ()
    #: The spelling in a stage that has no derivatives.
    without_derivatives: str = ""
    #: Where SL has no word: the attributes of a `spirv` function that the template calls as `{instruction}`.
    instruction: str = ""
    #: Whether it compares the depths of its first operand, with its second as the sampler.
    compares: bool = False
    traits: Trait = Trait.NONE

    @property
    def is_method(self) -> bool:
        return self.template.startswith(("{0}.", "{mesh}."))

    @property
    def called(self) -> list[str]:
        """The functions of SL that its template names."""
        return re.findall(r"(?<!\.)\b(\w+)\(", self.template)


@define(eq=False)
class Atomic(Value):
    """An operation on a place of a plain type."""

    method: str


@define(eq=False)
class Assign(Value):
    #: `=`, `+=` and so on.
    operator: str
    #: Whether its value is that from before, as of `i++`.
    is_postfix: bool = False


class Comma(Value):
    pass


@define(eq=False)
class Bind(Value):
    """Names its first operand within its second."""

    variable: Variable


@define(eq=False)
class Statement:
    at: Token


Body = Sequence[Statement]


@define(eq=False)
class Comment(Statement):
    text: str
    #: Whether it ends the line before it. Otherwise it is whole lines.
    is_trailing: bool = False


@define(eq=False)
class Declare(Statement):
    variable: Variable
    value: Value | None


@define(eq=False)
class Evaluate(Statement):
    value: Value


@define(eq=False)
class Block(Statement):
    body: Body
    #: The body of an `if` or a loop is a block even without braces.
    has_braces: bool = True


@define(eq=False)
class If(Statement):
    condition: Value
    then: Block
    otherwise: Block | None = None


@define(eq=False)
class Loop(Statement):
    """Once lowered, it has only its condition."""

    condition: Value | None
    body: Block
    start: Body = ()
    step: Value | None = None
    is_tested_last: bool = False
    hint: str = ""


@define(eq=False)
class Range(Statement):
    variable: Variable
    first: Value
    end: Value
    step: Value | None
    body: Block
    hint: str


@define(eq=False)
class Case(Statement):
    #: `None` stands for `default`.
    labels: Sequence[Value | None]
    body: Body
    before: str = ""


@define(eq=False)
class Switch(Statement):
    selector: Value
    cases: Sequence[Case]


@define(eq=False)
class Return(Statement):
    value: Value | None


@define(eq=False)
class Jump(Statement):
    #: `break`, `continue`, `discard`, or a call that ends the stage.
    word: str
    #: Of `demote`: the pixel goes on as a helper.
    goes_on: bool = False

    @property
    def ends_stage(self) -> bool:
        return self.word not in ("break", "continue")

    @property
    def ends_ray(self) -> bool:
        return self.ends_stage and self.word != "discard"


@define(eq=False)
class Conditional(Statement):
    """The sides of an `#if`. They are no scopes."""

    condition: Condition
    then: Body
    otherwise: Body


@define(eq=False)
class Failure(Statement):
    problem: Problem


def reference(variable: Variable) -> Reference:
    return Reference(variable.type, (), variable)


def with_operands(value: Value, operands: Sequence[Value]) -> Value:
    return value if all(new is old for new, old in zip(operands, value.operands)) else evolve(value, operands=operands)


def parts_of(*values: Value) -> list[Value]:
    """The values, and all within them."""
    found = list(values)
    for value in found:
        found += value.operands
    return found


def skips_operands(value: Value) -> bool:
    return isinstance(value, Choice) or (isinstance(value, Operator) and value.operator in ("&&", "||"))


def root_of(value: Value) -> Value:
    """What a place is part of."""
    while isinstance(value, (Member, Swizzle, Index)):
        value = value.operands[0]
    return value


def variable_of(value: Value) -> Variable | None:
    root = root_of(value)
    return root.variable if isinstance(root, Reference) else None


def own_values(statement: Statement) -> list[Value]:
    match statement:
        case Declare(value=value) | Evaluate(value=value) | Return(value=value):
            values = [value]
        case If(condition=value) | Switch(selector=value):
            values = [value]
        case Loop():
            values = [statement.condition, statement.step]
        case Range():
            values = [statement.first, statement.end, statement.step]
        case Case():
            values = list(statement.labels)
        case _:
            return []
    return [each for each in values if each is not None]


def own_statements(statement: Statement) -> Body:
    match statement:
        case Block() | Case():
            return statement.body
        case If():
            return [statement.then, statement.otherwise] if statement.otherwise else [statement.then]
        case Loop():
            return [*statement.start, statement.body]
        case Range():
            return [statement.body]
        case Switch():
            return statement.cases
        case Conditional():
            return [*statement.then, *statement.otherwise]
    return ()


def statements_in(body: Iterable[Statement], holds: Callable[[Condition], bool] | None = None) -> Iterator[Statement]:
    """All statements at any depth, in order. With `holds`, those of the one variant that it describes."""
    waiting = list(body)[::-1]
    while waiting:
        statement = waiting.pop()
        yield statement
        if holds and isinstance(statement, Conditional):
            waiting += reversed(statement.then if holds(statement.condition) else statement.otherwise)
        else:
            waiting += reversed(own_statements(statement))


def values_in(body: Iterable[Statement], holds: Callable[[Condition], bool] | None = None) -> list[Value]:
    return parts_of(*[value for statement in statements_in(body, holds) for value in own_values(statement)])


def without_comments(body: Body) -> list[Statement]:
    return [each for each in body if not isinstance(each, Comment)]
