"""Makes the syntax tree: one method for each alternative of the grammar, called with all its children."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar, cast

from shaderlang import limits
from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.ast import Attributes, Expression, Name, Statement
from shaderlang.syntax.lexer import Tokens

T = TypeVar("T")
Token = int
#: A keyword or punctuation that says nothing more, or `None` in an absent option.
Mark = Token | None
Arguments = list[Expression] | None
Link = tuple[Token, Expression]

_LOOSEST_FIRST = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {operator: level for level, row in enumerate(_LOOSEST_FIRST) for operator in row.split()}


class ChainTooLong(Exception):
    """Stops the parser at the operand that is its argument, before a huge chain has taken up memory."""


class Builder:
    def __init__(self, source: Source, tokens: Tokens) -> None:
        self.source = source
        self.texts = tokens.texts
        self.starts = tokens.starts
        self.ends = tokens.ends

    def _span(self, first: Token, last: Token) -> tuple[Source, int, int]:
        return self.source, self.starts[first], self.ends[last]

    # Lists

    def passed(self, item: T, _: Mark = None) -> T:
        return item

    def empty(self) -> list[Any]:
        return []

    def first(self, item: T) -> list[T]:
        return [item]

    def append(self, items: list[T], item: T) -> list[T]:
        items.append(item)
        return items

    def append_separated(self, items: list[T], _: Mark, item: T) -> list[T]:
        items.append(item)
        return items

    def enclosed(self, _open: Mark, items: list[T] | None, _close: Mark) -> list[T]:
        return items or []

    # Expressions

    def name(self, token: Token) -> Name:
        return Name(self.source, self.starts[token], self.ends[token], self.texts[token])

    def number(self, token: Token) -> Expression:
        return ast.Number(self.source, self.starts[token], self.ends[token])

    def string(self, token: Token) -> Expression:
        return ast.String(*self._span(token, token))

    def boolean(self, token: Token) -> Expression:
        return ast.Boolean(*self._span(token, token))

    def group(self, first: Token, inner: Expression, last: Token) -> Expression:
        return ast.Group(self.source, self.starts[first], self.ends[last], inner)

    def const_select(self, keyword: Token, _: Mark, arguments: Arguments, last: Token) -> Expression:
        return ast.ConstSelect(*self._span(keyword, last), self.name(keyword), arguments or ())

    def member(self, base: Expression, _: Mark, name: Name) -> Expression:
        return ast.Member(self.source, base.start, name.end, base, name)

    def index(self, base: Expression, _: Mark, arguments: list[Expression], last: Token) -> Expression:
        return ast.Index(self.source, base.start, self.ends[last], base, arguments)

    def call(self, callee: Expression, _: Mark, arguments: Arguments, last: Token) -> ast.Call:
        return ast.Call(self.source, callee.start, self.ends[last], callee, arguments or ())

    def moded_argument(self, mode: Token, value: Expression) -> Expression:
        if self.texts[mode] == "in":
            return value
        return ast.Argument(self.source, self.starts[mode], value.end, self.texts[mode], None, value)

    def named_argument(self, name: Name, _: Mark, mode: Mark, value: Expression) -> Expression:
        word = None if mode is None or self.texts[mode] == "in" else self.texts[mode]
        return ast.Argument(self.source, name.start, value.end, word, name, value)

    def unary(self, operator: Token, operand: Expression) -> Expression:
        return ast.Unary(self.source, self.starts[operator], operand.end, self.texts[operator], operand)

    def first_link(self, operator: Token, operand: Expression) -> list[Link]:
        return [(operator, operand)]

    def next_link(self, links: list[Link], operator: Token, operand: Expression) -> list[Link]:
        if len(links) == limits.CHAIN_LINKS:
            raise ChainTooLong(operand)
        links.append((operator, operand))
        return links

    def chain(self, first: Expression, links: list[Link]) -> Expression:
        """Fold `a + b * c - d` by precedence, to the left among equals."""
        if len(links) == 1:
            return self._binary(first, links[0][0], links[0][1])
        waiting: list[tuple[int, Expression, Token]] = []
        right = first
        for operator, operand in links:
            level = PRECEDENCE[self.texts[operator]]
            while waiting and waiting[-1][0] >= level:
                _, left, earlier = waiting.pop()
                right = self._binary(left, earlier, right)
            waiting.append((level, right, operator))
            right = operand
        for _, left, operator in reversed(waiting):
            right = self._binary(left, operator, right)
        return right

    def _binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return ast.Binary(self.source, left.start, right.end, self.texts[operator], self.starts[operator], left, right)

    def ternary(self, condition: Expression, _if: Mark, then: Expression, _else: Mark, last: Expression) -> Expression:
        return ast.Ternary(self.source, condition.start, last.end, condition, then, last)

    # Attributes

    def more_attributes(
        self, earlier: list[ast.Attribute], _open: Mark, more: list[ast.Attribute] | None, _close: Mark
    ) -> Attributes:
        earlier += more or ()
        return earlier

    def bare_attribute(self, name: Name) -> ast.Attribute:
        return ast.Attribute(self.source, name.start, name.end, name, ())

    def attribute(self, name: Name, _: Mark, arguments: Arguments, last: Token) -> ast.Attribute:
        return ast.Attribute(self.source, name.start, self.ends[last], name, arguments or ())

    # Statements

    def broken(self, skipped: tuple[Token, Token]) -> Statement:
        return ast.Broken(*self._span(*skipped))

    def block(self, first: Token, statements: list[Statement], last: Token) -> ast.Block:
        return ast.Block(*self._span(first, last), statements)

    def conditional(self, keyword: Token, *children: Any) -> ast.If:
        _, condition, _, then, _, otherwise = children
        return ast.If(self.source, self.starts[keyword], (otherwise or then).end, condition, then, otherwise)

    def const_if(self, attributes: Attributes, keyword: Token, chain: ast.If) -> Statement:
        return ast.ConstIf(self.source, self.starts[keyword], chain.end, attributes, chain)

    def while_loop(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        _, condition, _, body = children
        return ast.While(self.source, self.starts[keyword], body.end, attributes, condition, body)

    def for_each(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        name, _, array, body = children
        return ast.For(self.source, self.starts[keyword], body.end, attributes, name, array, None, None, body)

    def for_range(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        name, _, first, _, last, _, step, body = children
        return ast.For(self.source, self.starts[keyword], body.end, attributes, name, first, last, step, body)

    def switch(self, keyword: Token, *children: Any) -> Statement:
        _, selector, _, _, cases, last = children
        return ast.Switch(*self._span(keyword, last), selector, cases)

    def case(self, keyword: Token, labels: Sequence[Expression], _: Mark, body: ast.Block) -> ast.Case:
        return ast.Case(self.source, self.starts[keyword], body.end, labels, body)

    def default_case(self, keyword: Token, colon: Mark, body: ast.Block) -> ast.Case:
        return self.case(keyword, (), colon, body)

    def return_statement(self, keyword: Token, value: Expression | None, last: Token) -> Statement:
        return ast.Return(*self._span(keyword, last), value)

    def jump(self, keyword: Token, last: Token) -> Statement:
        return ast.Jump(*self._span(keyword, last), cast(ast.JumpWord, self.texts[keyword]))

    def evaluate(self, expression: Expression, last: Token) -> Statement:
        return ast.Evaluate(self.source, expression.start, self.ends[last], expression)

    def assign(self, target: Expression, operator: Token, value: Expression, last: Token) -> Statement:
        return ast.Assign(self.source, target.start, self.ends[last], target, self.texts[operator][:-1], value)

    # Declarations

    def _binding(self, kind: type[ast.Binding], children: Sequence[Any]) -> Statement:
        attributes, keyword, name, _, annotation, _, value, last = children
        return kind(self.source, self.starts[keyword], self.ends[last], attributes, name, annotation, value)

    def variable(self, *children: Any) -> Statement:
        return self._binding(ast.Let, children)

    def constant(self, *children: Any) -> Statement:
        return self._binding(ast.Const, children)

    def option(self, *children: Any) -> Statement:
        return self._binding(ast.Option, children)

    def _typed(self, kind: type[ast.Binding], children: Sequence[Any]) -> Statement:
        attributes, keyword, name, _, annotation, last = children
        return kind(*self._span(keyword, last), attributes, name, annotation, None)

    def default_variable(self, *children: Any) -> Statement:
        return self._typed(ast.Let, children)

    def shared(self, *children: Any) -> Statement:
        return self._typed(ast.Shared, children)

    def required_constant(self, *children: Any) -> Statement:
        return self._typed(ast.Const, children)

    def _valued(self, kind: type[ast.Binding], children: Sequence[Any]) -> Statement:
        attributes, keyword, name, _, value, last = children
        return kind(*self._span(keyword, last), attributes, name, None, value)

    def alias(self, *children: Any) -> Statement:
        return self._valued(ast.Alias, children)

    def setting(self, *children: Any) -> Statement:
        return self._valued(ast.Setting, children)

    def pipeline_instance(self, *children: Any) -> Statement:
        return self._valued(ast.PipelineInstance, children)

    def required_alias(self, attributes: Attributes, keyword: Token, name: Name, last: Token) -> Statement:
        return ast.Alias(*self._span(keyword, last), attributes, name, None, None)

    def field(self, attributes: Attributes, name: Name, *children: Any) -> ast.Field:
        _, annotation, _, value = children
        return ast.Field(self.source, name.start, (value or annotation).end, attributes, name, annotation, value)

    def enumerator(self, name: Name, _: Mark, value: Expression | None) -> ast.Enumerator:
        return ast.Enumerator(self.source, name.start, (value or name).end, (), name, None, value)

    def type_parameter(self, name: Name, _: Mark, bound: Expression | None) -> ast.Binding:
        return ast.TypeParameter(self.source, name.start, (bound or name).end, (), name, bound, None)

    def value_parameter(self, keyword: Token, name: Name, _: Mark, annotation: Expression) -> ast.Binding:
        return ast.ValueParameter(self.source, self.starts[keyword], annotation.end, (), name, annotation, None)

    def parameter(self, attributes: Attributes, mode: Mark, name: Name, *children: Any) -> ast.Parameter:
        _, annotation, _, default = children
        start, word = (name.start, "in") if mode is None else (self.starts[mode], self.texts[mode])
        end = (default or annotation or name).end
        return ast.Parameter(self.source, start, end, attributes, name, cast(ast.ModeWord, word), annotation, default)

    def result(self, _: Mark, attributes: Attributes, annotation: Expression) -> ast.Result:
        return ast.Result(self.source, annotation.start, annotation.end, attributes, annotation)

    def no_result(self, _: Mark, attributes: Attributes, first: Token, last: Token) -> ast.Result:
        return ast.Result(*self._span(first, last), attributes, None)

    def function(self, attributes: Attributes, keyword: Token, *children: Any) -> ast.Function:
        name, generics, parameters, result, body = children
        start = self.starts[keyword]
        return ast.Function(self.source, start, body.end, attributes, name, generics or (), parameters, result, body)

    def prototype(self, attributes: Attributes, keyword: Token, *children: Any) -> ast.Function:
        name, generics, parameters, result, last = children
        return ast.Function(*self._span(keyword, last), attributes, name, generics or (), parameters, result, None)

    def stage(self, attributes: Attributes, name: Name, *children: Any) -> ast.Function:
        parameters, result, body = children
        return ast.Function(self.source, name.start, body.end, attributes, name, (), parameters or (), result, body)

    def pipeline(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        name, generics, parameters, _, stages, last = children
        return ast.Pipeline(*self._span(keyword, last), attributes, name, generics or (), parameters, stages)

    def struct(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        name, generics, _, fields, last = children
        return ast.Struct(*self._span(keyword, last), attributes, name, generics or (), fields or ())

    def external(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        name, _, fields, last = children
        return ast.External(*self._span(keyword, last), attributes, name, fields or ())

    def enum(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        name, _, members, last = children
        return ast.Enum(*self._span(keyword, last), attributes, name, members or ())

    def interface(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        name, _, members, last = children
        return ast.Interface(*self._span(keyword, last), attributes, name, members)

    def impl(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        first, _, second, _, members, last = children
        interface, target = (first, second) if second else (None, first)
        return ast.Impl(*self._span(keyword, last), attributes, interface, target, members)

    def directive(self, attributes: Attributes, name: Token, *children: Any) -> Statement:
        opening, arguments, closing, last = children
        return ast.Directive(
            *self._span(name, last), attributes, self.call(self.name(name), opening, arguments, closing)
        )

    def path(self, names: list[Name]) -> Name:
        return Name(self.source, names[0].start, names[-1].end, ".".join(name.text for name in names))

    def header(self, attributes: Attributes, keyword: Token, path: Name | None, last: Token) -> Statement:
        return ast.ModuleDeclaration(*self._span(keyword, last), attributes, path, None)

    def module(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        path, _, declarations, last = children
        return ast.ModuleDeclaration(*self._span(keyword, last), attributes, path, declarations)

    def import_item(self, name: Name, _: Mark, alias: Name | None) -> ast.ImportItem:
        return ast.ImportItem(self.source, name.start, (alias or name).end, name, alias)

    def wildcard(self, star: Token, keyword: Mark, alias: Name | None) -> ast.ImportItem:
        return self.import_item(self.name(star), keyword, alias)

    def import_items(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        items, _, path, last = children
        return ast.Import(*self._span(keyword, last), attributes, path, items, None)

    def import_module(self, attributes: Attributes, keyword: Token, *children: Any) -> Statement:
        item, last = children
        return ast.Import(*self._span(keyword, last), attributes, item.name, None, item.alias)
