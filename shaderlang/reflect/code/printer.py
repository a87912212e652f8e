"""Prints host code. A subclass gives the words of its language, mostly as templates.

In a template, `{0}` is an operand as it is, and `{a}` or `{b}` the first or the second in brackets if it needs them.
`$name` is an entry of the language's `RUNTIME`, which is then defined too.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from shaderlang import limits
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.boundary import Crossing, Outer, Storage, crossing
from shaderlang.reflect.code.exports import Port, PublicConstant, PublicFunction, add_exports
from shaderlang.reflect.code.nodes import Body, Expression, Node, Operate, Type, Variable
from shaderlang.reflect.host.definitions import Field
from shaderlang.reflect.host.names import Namer, capitals, identifier
from shaderlang.reflect.host.writer import Writer, indented

Lines = Iterable[str]
_RUNTIME_NAME = re.compile(r"\$(\w+)")


class Printer(ABC):
    STORAGE: ClassVar[Storage]
    #: What the names of private definitions start with.
    PRIVATE: ClassVar[str]
    #: Small definitions that the templates need, each after those that it names.
    RUNTIME: ClassVar[Mapping[str, str]] = {}
    #: Of nodes and statements.
    TEMPLATES: ClassVar[Mapping[str, str]]

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.names: dict[Hashable, str] = {}
        self._locals = Namer(self.is_reserved)
        self._local_names: dict[Hashable, str] = {}
        self._member_names: dict[nodes.Record, list[str]] = {}
        #: The keys of `RUNTIME` that the code so far names.
        self._needed: set[str] = set()

    @limits.on_deep_stack
    def paragraphs(self) -> list[list[str]]:
        """Call it when the writer has taken all its own names, none of which then changes."""
        writer = self.writer
        added = add_exports(writer.catalogue)
        types = writer.late_types(added)
        constants = [each for each in added if isinstance(each, PublicConstant)]
        functions = {each: crossing(each, self.STORAGE) for each in added if isinstance(each, PublicFunction)}
        wanted: dict[Hashable, str] = {each: capitals([*writer.prefix, *each.words]) for each in constants}
        self.names |= writer.scope.take_all(wanted | {f: identifier([*writer.prefix, *f.words]) for f in functions})

        roots: list[Node] = [node for each in functions.values() for node in (*each.before, *each.after)]
        private = [each for each in nodes.in_order_of_need(roots) if isinstance(each, _PRIVATE_NODES)]
        for node in private:
            self.names[node] = self._private_name("table" if isinstance(node, nodes.Table) else node.name)
        self.names |= {word: self._private_name(word) for word in self.RUNTIME} if functions else {}

        code = [list(self._private(node)) for node in private]
        code += [list(self._public(*each)) for each in functions.items()]
        values = [line for each in constants for line in self.constant(self.names[each], each)]
        return [*types, values, *(self.enclosed(self._with_runtime(code)) if code else [])]

    def _private_name(self, name: str) -> str:
        return self.writer.scope.take(identifier([*self.writer.prefix, self.PRIVATE, name]))

    def _with_runtime(self, code: list[list[str]]) -> list[list[str]]:
        needed = self._needed
        for word in reversed(list(self.RUNTIME)):
            needed.update(_RUNTIME_NAME.findall(self.RUNTIME[word]) if word in needed else [])
        return [*[[self.with_runtime_names(text)] for word, text in self.RUNTIME.items() if word in needed], *code]

    def with_runtime_names(self, template: str) -> str:
        self._needed.update(_RUNTIME_NAME.findall(template))
        return _RUNTIME_NAME.sub(lambda match: self.names[match[1]], template)

    def _private(self, node: nodes.Array | nodes.Record | nodes.Table | nodes.Function) -> Lines:
        self._start_scope()
        if isinstance(node, nodes.Table):
            return self.table(self.names[node], node)
        if isinstance(node, nodes.Function):
            return self.function(self.names[node], node)
        return self.type_definition(self.names[node], node)

    def _public(self, function: PublicFunction, body: Crossing) -> Lines:
        self._start_scope()
        for port in (*function.parameters, function.result):
            self.local(port)
        parameters = [port for port in function.parameters if port.field]
        return self.public_function(self.names[function], function, parameters, body)

    def _start_scope(self) -> None:
        self._locals = Namer(lambda name: self.is_reserved(name) or name in self.writer.scope)
        self._local_names = {}

    def local(self, owner: Variable | Port) -> str:
        if owner not in self._local_names:
            self._local_names[owner] = self._locals.take(identifier([owner.name]))
        return self._local_names[owner]

    def member_names(self, record: nodes.Record) -> list[str]:
        if record not in self._member_names:
            namer = Namer(lambda name: self.is_reserved(name) or name in self.writer.scope)
            self._member_names[record] = [namer.take(identifier([name])) for name, _ in record.fields]
        return self._member_names[record]

    # What a language says in its own way

    @abstractmethod
    def is_reserved(self, name: str) -> bool:
        """For a local variable or a field."""

    @abstractmethod
    def type(self, type: Type) -> str: ...

    @abstractmethod
    def literal(self, scalar: str, value: bool | int | float) -> str: ...

    @abstractmethod
    def aggregate(self, type: Type, parts: Sequence[str]) -> str: ...

    @abstractmethod
    def zeros(self, type: nodes.Array | nodes.Record) -> str: ...

    @abstractmethod
    def primitive(self, node: Operate, operand: str) -> str:
        """The template of a primitive whose first operand has that type."""

    @abstractmethod
    def outer(self, node: Outer, is_read: bool) -> str: ...

    @abstractmethod
    def type_definition(self, name: str, type: nodes.Array | nodes.Record) -> Lines: ...

    @abstractmethod
    def function(self, name: str, function: nodes.Function) -> Lines: ...

    @abstractmethod
    def public_function(self, name: str, function: PublicFunction, parameters: list[Port], body: Crossing) -> Lines: ...

    @abstractmethod
    def constant(self, name: str, constant: PublicConstant) -> Lines: ...

    def table(self, name: str, table: nodes.Table) -> Lines:
        return self.spell("table", name, self.type(table.type), self.expression(table.value)).split("\n")

    def member(self, base: str, record: nodes.Record, index: int) -> str:
        return f"{base}.{self.member_names(record)[index]}"

    def enclosed(self, code: list[list[str]]) -> list[list[str]]:
        """All the functions, with whatever must stand round them."""
        return code

    def block(self, head: str, body: Lines) -> list[str]:
        return [f"{head} {{", *indented(body), "}"]

    def branches(self, blocks: Sequence[list[str]]) -> list[str]:
        """The blocks of an `if` and of each `else`, as one statement."""
        lines = list(blocks[0])
        for block in blocks[1:]:
            lines[-1:] = [f"}} {block[0]}", *block[1:]]
        return lines

    # Expressions

    def spell(self, key: str, *operands: str) -> str:
        return self._fill(self.TEMPLATES[key], operands)

    def _fill(self, template: str, operands: Sequence[str]) -> str:
        bracketed = {name: operand(text) for name, text in zip("abc", operands) if f"{{{name}}}" in template}
        return self.with_runtime_names(template).format(*operands, **bracketed)

    def expression(self, node: Expression) -> str:
        match node:
            case nodes.Literal(str(scalar), value):
                return self.literal(scalar, value)
            case nodes.Zero(nodes.Array() | nodes.Record() as type):
                return self.zeros(type)
            case nodes.Make(type, parts):
                return self.aggregate(type, list(map(self.expression, parts)))
            case nodes.Table():
                return self.names[node]
            case Variable():
                return self.variable(node)
            case nodes.Element(_, base, nodes.Literal(_, index)):
                return self.spell("element", self.expression(base), str(index))
            case nodes.Element(_, base, index):
                return self.spell("element", self.expression(base), self.spell("index", self.expression(index)))
            case nodes.Member(_, Expression(nodes.Record() as record) as base, index):
                return self.member(operand(self.expression(base)), record, index)
            case nodes.Copy(_, value):
                return self.spell("copy", self.expression(value))
            case nodes.Choice(_, condition, then, otherwise):
                return self.spell("choice", *map(self.expression, (condition, then, otherwise)))
            case Operate(_, _, (Expression(str(scalar)), *_) as operands):
                return self._fill(self.primitive(node, scalar), list(map(self.expression, operands)))
            case nodes.Call(_, function, arguments):
                pairs = zip(function.parameters, arguments)
                texts = [self._cell(each) if own.is_cell else self.expression(each) for own, each in pairs]
                return f"{self.names[function]}({', '.join(texts)})"
            case Outer():
                return self.outer(node, is_read=True)
        raise TypeError(f"no language has a `{node.__class__.__name__}` of that type")

    def variable(self, node: Variable) -> str:
        return self.spell("cell", self.local(node)) if node.is_cell else self.local(node)

    def _cell(self, node: Expression) -> str:
        assert isinstance(node, Variable)
        return self.local(node)

    def path(self, node: Outer, after_index: str = "") -> str:
        """`.lights[i].color[j]`."""
        return "".join(
            f".{self.writer.names[step]}"
            if isinstance(step, Field)
            else f"[{self.spell('index', self.expression(step))}]{after_index}"
            for step in node.path
        )

    # Statements

    def body(self, statements: Body) -> list[str]:
        return [line for statement in statements for line in self.statement(statement)]

    def statement(self, node: nodes.Statement) -> Iterator[str]:
        match node:
            case nodes.Let(variable, value):
                texts = self.local(variable), self.type(variable.type), self.expression(value)
                yield self.spell("let cell" if variable.is_cell else "let", *texts)
            case nodes.Assign(place, value):
                target = self.outer(place, is_read=False) if isinstance(place, Outer) else self.expression(place)
                yield self.spell("statement", f"{target} = {self.expression(value)}")
            case nodes.Evaluate(call):
                yield self.spell("statement", self.expression(call))
            case nodes.If(arms, otherwise):
                blocks = [
                    self.block(self.spell("else if" if number else "if", self.expression(test)), self.body(body))
                    for number, (test, body) in enumerate(arms)
                ]
                yield from self.branches([*blocks, self.block("else", self.body(otherwise))] if otherwise else blocks)
            case nodes.Loop(body):
                yield from self.block(self.spell("loop"), self.body(body))
            case nodes.For(counter, count, body):
                yield from self.block(self.spell("for", self.local(counter), str(count)), self.body(body))
            case nodes.Jump(keyword):
                yield self.spell("statement", keyword)
            case nodes.Return(value):
                yield self.spell("statement", f"return {self.expression(value)}" if value else "return")
            case _:
                raise TypeError(f"no language has a `{type(node).__name__}`")


_PRIVATE_NODES = (nodes.Array, nodes.Record, nodes.Table, nodes.Function)


def operand(text: str) -> str:
    """In brackets, unless it is a name or a number with calls, indices and fields after it."""
    depth = 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if not depth and character in " -!*":
            return f"({text})"
    return f"({text})" if re.match(r"\(\w+\)[\w(]", text) else text
