"""Makes the nodes, with a method for each `-> name` of the grammar."""

from __future__ import annotations

from typing import Any, TypeVar

from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.stream import Remark
from shaderlang.glsl.problems import invalid
from shaderlang.glsl.syntax import ast

T = TypeVar("T")

_LEVELS = ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}


def _loop(
    at: Token,
    start: ast.Statement | None,
    condition: ast.Expression | ast.Variables | None,
    step: ast.Expression | None,
    body: ast.Statement,
) -> ast.Statement:
    if not isinstance(condition, ast.Variables):
        return ast.Loop(at, start, condition, step, body)
    # `while (bool more = f())` is `{ bool more; while (more = f()) }`.
    (declarator,) = condition.declarators
    if declarator.value is None:
        raise invalid("this condition needs a value", declarator.at)
    test = ast.Assignment(at.but(text="="), ast.Name(declarator.at), declarator.value)
    declarator.value, condition.typed.qualifiers = None, ()
    return ast.Block(at, [condition, ast.Loop(at, start, test, step, body)], is_one_line=False)


class Builder:
    def __init__(self) -> None:
        #: The first and the last token of what is being reduced.
        self.first_token = self.last_token = 0
        #: The comments that no statement has taken yet: those above token `n` at `2n`, those after it at `2n + 1`.
        self.comments: list[tuple[int, str]] = []

    # Comments

    def _take_comments(self, start: int, end: int) -> list[tuple[int, str]]:
        first = len(self.comments)
        while first and self.comments[first - 1][0] >= start:
            first -= 1
        taken = [each for each in self.comments[first:] if each[0] < end]
        del self.comments[first : first + len(taken)]
        return taken

    def commented(self, node: ast.Statement) -> ast.Statement:
        """A comment within a statement, or after the `{` or the `if (...)` before it, moves above it."""
        if not self.comments:
            return node
        own, end = 2 * self.first_token, 2 * self.last_token + 1
        for place, text in self._take_comments(own - 1, end + 1):
            if place == end:
                node.after = text
            elif place == own:
                node.before += text
            elif text.strip():
                node.before += text.strip("\n") + "\n"
        return node

    def block(self, opener: Token, items: list[ast.Item], closer: Token) -> ast.Block:
        end = 2 * self.last_token
        last = "".join(text.rstrip("\n") + "\n" for _, text in self._take_comments(end - 1, end + 1))
        is_one_line = opener.source is closer.source and opener.source.text.find("\n", opener.end, closer.start) < 0
        return ast.Block(opener, [*items, Remark(last)] if last.strip() else items, is_one_line)

    # Lists

    def empty(self) -> list[Any]:
        return []

    def first(self, item: T) -> list[T]:
        return [item]

    def second(self, _: Token, item: T, *rest: Token) -> T:
        return item

    def append(self, items: list[T], item: T) -> list[T]:
        items.append(item)
        return items

    def append_separated(self, items: list[T], _: Token, item: T) -> list[T]:
        return self.append(items, item)

    # Declarations

    def unqualified(self, type: ast.Expression) -> ast.Typed:
        return ast.Typed((), type)

    qualified = ast.Typed
    qualifier = ast.Qualifier
    parameter = ast.Parameter
    structure = ast.Structure

    def qualifier_with_settings(
        self, word: Token, _: Token, settings: list[ast.Expression], __: Token
    ) -> ast.Qualifier:
        return ast.Qualifier(word, settings)

    def listed_setting(
        self, name: ast.Expression, equals: Token, at: Token, items: list[ast.Expression], _: Token
    ) -> ast.Expression:
        return ast.Assignment(equals, name, ast.Braces(at, items))

    def declarator(
        self, name: Token, dimensions: list[ast.Expression | None], _: Token | None, value: ast.Expression | None
    ) -> ast.Declarator:
        return ast.Declarator(name, dimensions, value)

    def next_declarator(self, items: list[ast.Declarator], comma: Token, item: ast.Declarator) -> list[ast.Declarator]:
        items[-1].after, item.before = comma.after, item.at.before
        for text in filter(None, (comma.after, item.at.before)):
            del self.comments[max(index for index, (_, each) in enumerate(self.comments) if each is text)]
        return self.append(items, item)

    def braces(self, at: Token, items: list[ast.Expression], *_: Token | None) -> ast.Expression:
        return ast.Braces(at, items)

    def empty_braces(self, at: Token, _: Token) -> ast.Expression:
        return ast.Braces(at, ())

    def variables(self, typed: ast.Typed, declarators: list[ast.Declarator], _: Token) -> ast.Statement:
        return ast.Variables(declarators[0].at, typed, declarators)

    def lone_structure(self, *children: Any) -> ast.Statement:
        return ast.Variables(children[-2].at, ast.Typed((), children[-2]), ())

    def interface_block(
        self,
        qualifiers: list[ast.Qualifier],
        name: Token,
        members: ast.Block,
        instance: ast.Declarator | None,
        _: Token,
    ) -> ast.Statement:
        return ast.InterfaceBlock(name, qualifiers, members, instance)

    def defaults(self, qualifiers: list[ast.Qualifier], _: Token) -> ast.Statement:
        return ast.Requalification(qualifiers[0].at, qualifiers, ())

    def requalification(self, qualifiers: list[ast.Qualifier], first: ast.Expression, *rest: Any) -> ast.Statement:
        if not isinstance(first, ast.Name):
            raise invalid("expected a name", first.at)
        return ast.Requalification(first.at, qualifiers, [first.at, *(rest[1] if len(rest) > 1 else [])])

    def prototype(
        self, result: ast.Typed, name: Token, parameters: list[ast.Parameter] | None, _: Token
    ) -> ast.Statement:
        return ast.Function(name, result, parameters or (), None)

    def function(
        self, result: ast.Typed, name: Token, parameters: list[ast.Parameter] | None, body: ast.Block
    ) -> ast.Statement:
        return ast.Function(name, result, parameters or (), body)

    # Statements

    def empty_statement(self, at: Token, *_: object) -> ast.Statement:
        return ast.Empty(at)

    def evaluate(self, value: ast.Expression, _: Token) -> ast.Statement:
        return ast.Evaluate(value.at, value)

    def if_statement(self, *children: Any) -> ast.Statement:
        at, _, condition, _, then, _, otherwise = children
        return ast.If(at, condition, then, otherwise)

    def while_loop(self, *children: Any) -> ast.Statement:
        at, _, condition, _, body = children
        return _loop(at, None, condition, None, body)

    def declared_condition(self, typed: ast.Typed, declarator: ast.Declarator) -> ast.Variables:
        return ast.Variables(declarator.at, typed, [declarator])

    def do_loop(self, *children: Any) -> ast.Statement:
        at, body, _, _, condition, _, _ = children
        return ast.Loop(at, None, condition, None, body)

    def for_loop(self, *children: Any) -> ast.Statement:
        at, _, start, condition, _, step, _, body = children
        return _loop(at, start, condition, step, body)

    def switch(self, at: Token, _: Token, selector: ast.Expression, __: Token, body: ast.Block) -> ast.Statement:
        return ast.Switch(at, selector, body)

    def case(self, at: Token, label: ast.Expression, _: Token) -> ast.Statement:
        return ast.Case(at, label)

    def default_case(self, at: Token, _: Token) -> ast.Statement:
        return ast.Case(at, None)

    def return_statement(self, at: Token, value: ast.Expression | None, _: Token) -> ast.Statement:
        return ast.Return(at, value)

    def jump(self, at: Token, _: Token) -> ast.Statement:
        return ast.Jump(at)

    def hinted(self, *children: Any) -> ast.Statement:
        statement: ast.Statement = children[-1]
        if isinstance(statement, ast.Loop):
            statement.hints = [hint.at.text for hint in children[2]]
        return statement

    # Expressions

    name = ast.Name
    number = ast.Number
    string = ast.String
    unary = ast.Unary

    def group(self, at: Token, inner: ast.Expression, _: Token) -> ast.Expression:
        return ast.Group(at, inner)

    def postfix(self, operand: ast.Expression, at: Token) -> ast.Expression:
        return ast.Postfix(at, operand)

    def member_access(self, base: ast.Expression, _: Token, name: Token) -> ast.Expression:
        return ast.Member(name, base)

    def index(self, base: ast.Expression, at: Token, index: ast.Expression | None, _: Token) -> ast.Expression:
        return ast.Index(at, base, index)

    def call(
        self, callee: ast.Expression, _: Token, arguments: list[ast.Expression] | None, __: Token
    ) -> ast.Expression:
        return ast.Call(callee.at, callee, arguments or ())

    def binary(self, left: ast.Expression, at: Token, right: ast.Expression) -> ast.Expression:
        return ast.Binary(at, left, right)

    def assignment(self, target: ast.Expression, at: Token, value: ast.Expression) -> ast.Expression:
        return ast.Assignment(at, target, value)

    def choice(
        self, condition: ast.Expression, at: Token, then: ast.Expression, _: Token, otherwise: ast.Expression
    ) -> ast.Expression:
        return ast.Choice(at, condition, then, otherwise)

    def first_link(self, operator: Token, operand: ast.Expression) -> list[tuple[Token, ast.Expression]]:
        return [(operator, operand)]

    def next_link(
        self, links: list[tuple[Token, ast.Expression]], operator: Token, operand: ast.Expression
    ) -> list[tuple[Token, ast.Expression]]:
        return self.append(links, (operator, operand))

    def chain(self, first: ast.Expression, links: list[tuple[Token, ast.Expression]]) -> ast.Expression:
        operands, operators = [first], list[Token]()

        def fold(level: int) -> None:
            while operators and _PRECEDENCE[operators[-1].text] >= level:
                operands[-2:] = [ast.Binary(operators.pop(), *operands[-2:])]

        for operator, operand in links:
            fold(_PRECEDENCE[operator.text])
            operators.append(operator)
            operands.append(operand)
        fold(0)
        return operands[0]
