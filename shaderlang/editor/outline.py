"""Every name in a file, with the scope that it stands in: also in code that the checker never enters."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property

import attrs

from shaderlang.check import names
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.ir.attribute_forms import Blend, Warnings
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.modules.index import Item, Namespace, SourceModule, written_start
from shaderlang.source import Span
from shaderlang.syntax import ast


class Outline:
    """Each item of the file is read when it is first asked about, so that a search of many files stays quick."""

    def __init__(self, module: SourceModule) -> None:
        self.module = module
        self.path = os.path.realpath(module.file.source.path)
        self._unread = list(module.namespace.items)
        self._mentions: list[Mention] = []
        self._operators: list[tuple[ast.Unary | ast.Binary, Scope]] = []
        #: By the offset of their names.
        self._symbols: dict[int, Symbol] = {}
        self._conditionals: list[ast.If] = []
        self._broken_nodes: list[ast.Broken] = []
        #: Where each scope starts and ends. Of those around an offset, the last to start holds.
        self._regions: list[tuple[int, int, Scope]] = []
        #: By the name or the member that they call. It has those of all mentions that have been given out.
        self.calls: dict[Span, ast.Call] = {}
        if header := module.namespace.header:
            self._attributes(header, Scope(module.namespace))

    def _read(self, is_wanted: Callable[[int, int], bool] = lambda start, end: True) -> None:
        items, self._unread = self._unread, []
        for item in items:
            if is_wanted(written_start(item.node), item.node.end):
                self._item(item, Scope(item.namespace))
            else:
                self._unread.append(item)

    @cached_property
    def mentions(self) -> list[Mention]:
        self._read()
        return sorted(self._mentions, key=lambda mention: mention.name.start)

    @cached_property
    def operators(self) -> list[Mention]:
        self._read()
        return [Mention(_mark(node), node, scope) for node, scope in self._operators]

    @cached_property
    def symbols(self) -> list[Symbol]:
        self._read()
        return [self._symbols[start] for start in sorted(self._symbols)]

    @property
    def conditionals(self) -> list[ast.If]:
        self._read()
        return self._conditionals

    @property
    def broken(self) -> list[ast.Broken]:
        if self.module.file.errors:
            self._read()
        return self._broken_nodes

    def symbol_at(self, offset: int) -> Symbol | None:
        """The declaration whose name starts there."""
        if offset not in self._symbols:
            self._read(lambda start, end: start <= offset < end)
        return self._symbols.get(offset)

    def mentions_of(self, word: str) -> list[Mention]:
        text = self.module.file.source.text
        self._read(lambda start, end: text.find(word, start, end) >= 0)
        return [each for each in self._mentions if each.name.text == word]

    def mentions_in(self, span: Span) -> list[Mention]:
        first, end = (bisect_left(self.mentions, at, key=lambda each: each.name.start) for at in (span.start, span.end))
        return self.mentions[first:end]

    def mention_at(self, offset: int) -> Mention | None:
        return next((each for each in self.mentions if each.name.start <= offset <= each.name.end), None)

    def operator_at(self, offset: int) -> Mention | None:
        return next((each for each in self.operators if each.name.start <= offset < each.name.end), None)

    def scope_at(self, offset: int) -> Scope:
        self._read()
        around = [region for region in reversed(self._regions) if region[0] <= offset <= region[1]]
        return max(around, key=lambda region: region[0])[2] if around else Scope(self.module.namespace)

    def _declare(
        self, name: ast.Name, node: ast.Node, scope: Scope, owner: Span | None = None, item: Item | None = None
    ) -> Symbol:
        is_local = owner is None and item is None
        symbol = self._symbols[name.start] = Symbol(name, node, scope, (self.path, name.start), owner, item, is_local)
        self._mentions.append(Mention(name, symbol, scope))
        return symbol

    def _region(self, start: int, around: Span, scope: Scope) -> None:
        text, end = around.source.text, around.end - 1
        if text[end] != "}":
            # The parser has closed this for want of its brace, so what is typed after it still belongs to it.
            end = len(text) - len(text[around.end :].lstrip())
        self._regions.append((start, end, scope))

    # Declarations

    def _namespace(self, namespace: Namespace) -> None:
        for item in namespace.items:
            self._item(item, Scope(item.namespace))

    def _item(self, item: Item, scope: Scope) -> None:
        node = item.node
        if isinstance(node, ast.Import):
            self._attributes(node, scope)
            self._import(item, node, scope)
        elif isinstance(node, (ast.ConstIf, ast.If)):
            for condition, _ in ast.arms(node.chain if isinstance(node, ast.ConstIf) else node):
                self._expression(condition, scope)
        elif isinstance(node, ast.Broken):
            self._broken_nodes.append(node)
        elif isinstance(node, ast.Declaration):
            inner = self._generics(item, scope)
            if isinstance(node, ast.Setting):
                self._mentions.append(Mention(node.name, node, scope))
            elif isinstance(node, ast.Named) or item.inner or (isinstance(node, ast.External) and node.name):
                self._declare(item.name, node, inner, item.owner.node if item.owner else None, item)
            self._attributes(node, inner)
            self._parts(item, inner)

    def _import(self, item: Item, node: ast.Import, scope: Scope) -> None:
        if node.items is None:
            self._declare(item.name, node, scope, item=item)
        if node.items is not None or node.alias or node.path.start < item.name.start:
            end = node.path.end if node.items is not None or node.alias else item.name.start - 1
            self._mentions.append(Mention(ast.Name(node.source, node.path.start, end, node.path.text), node, scope))
        for member in item.members:
            assert member.imported
            if member.imported.name.text != "*":
                self._mentions.append(Mention(member.imported.name, node, scope))
            if member.imported.alias:
                self._declare(member.imported.alias, member.imported, scope, node, member)

    def _generics(self, item: Item, scope: Scope) -> Scope:
        node = item.node
        if isinstance(node, (ast.Impl, ast.Interface)):
            scope = Scope(scope.namespace, owner=item, is_generic=isinstance(node, ast.Interface))
        if isinstance(node, ast.Impl) and isinstance(node.target, ast.Index):
            known = {*PREDECLARED, *names.visible_names(scope.namespace)}
            for each in node.target.arguments:
                if isinstance(each, ast.Name) and each.text not in known and not scope.local(each.text):
                    scope = scope.plus([self._declare(each, each, scope)])
        for parameter in getattr(node, "generics", ()):
            self._expression(parameter.type, scope)
            scope = scope.plus([self._declare(parameter.name, parameter, scope)])
        return scope

    def _parts(self, item: Item, scope: Scope) -> None:
        node = item.node
        self._region(node.start + 1, node, Scope(item.inner) if item.inner else scope)
        if item.inner:
            self._namespace(item.inner)
        elif isinstance(node, ast.Function):
            self._function(node, scope)
        elif isinstance(node, ast.Pipeline):
            scope = self._parameters(node.parameters, scope)
            for stage in node.stages:
                self._attributes(stage, scope)
                scope = self._function(stage, scope)
        elif isinstance(node, (ast.Struct, ast.Enum)):
            for member in node.fields if isinstance(node, ast.Struct) else node.members:
                self._declare(member.name, member, scope, node)
                self._attributes(member, scope)
                self._expressions(member, scope)
        else:
            self._expressions(node, scope)
        for inner in item.members:
            self._item(inner, scope)

    def _parameters(self, parameters: Sequence[ast.Parameter], scope: Scope) -> Scope:
        for parameter in parameters:
            self._attributes(parameter, scope)
            self._expression(parameter.type, scope)
            self._expression(parameter.default, scope)
        return scope.plus([self._declare(parameter.name, parameter, scope) for parameter in parameters])

    def _function(self, node: ast.Function, scope: Scope) -> Scope:
        if node.result:
            self._attributes(node.result, scope)
            self._expression(node.result.type, scope)
        scope = self._parameters(node.parameters, scope)
        return self._block(node.body, scope) if node.body else scope

    # Statements. Each gives the scope after it.

    def _block(self, block: ast.Block, scope: Scope) -> Scope:
        self._region(block.start + 1, block, scope)
        for statement in block.statements:
            before, scope = scope, self._statement(statement, scope)
            if scope is not before:
                self._region(statement.end + 1, block, scope)
        return scope

    def _statement(self, node: ast.Statement, scope: Scope) -> Scope:
        self._attributes(node, scope)
        self._expressions(node, scope)
        if isinstance(node, ast.Binding):
            return scope.plus([self._declare(node.name, node, scope)])
        if isinstance(node, ast.ConstIf):
            return self._const_if(node, scope)
        if isinstance(node, ast.Broken):
            return self._broken(node, scope)
        if isinstance(node, ast.Assign) and node.operator:
            self._operators.append((_as_binary(node), scope))
        elif isinstance(node, ast.Block):
            self._block(node, scope)
        elif isinstance(node, ast.For):
            inner = scope.plus([self._declare(node.name, node, scope)])
            self._region((node.step or node.last or node.first).end + 1, node.body, inner)
            self._statement(node.body, inner)
        elif isinstance(node, ast.Switch):
            for case in node.cases:
                self._expressions(case, scope)
                self._block(case.body, scope)
        else:
            self._conditionals += [node] if isinstance(node, ast.If) else []
            for child in node.children():
                if isinstance(child, ast.Statement):
                    self._statement(child, scope)
        return scope

    def _const_if(self, node: ast.ConstIf, scope: Scope) -> Scope:
        """What an arm without braces declares lands in the scope around."""
        declared: list[Symbol] = []
        arms = list(ast.arms(node.chain))
        for condition, arm in arms:
            self._expression(condition, scope)
            after = self._statement(arm, scope)
            declared += after.symbols if after is not scope else ()
        words = {each.name.text for each in declared}
        if len(words) > 1 or len(declared) < len(arms) or arms[-1][0]:
            # Under some options a name keeps its earlier meaning.
            declared += [earlier for word in sorted(words) for earlier in scope.local(word)]
        return scope.plus(declared) if declared else scope

    def _broken(self, node: ast.Broken, scope: Scope) -> Scope:
        self._broken_nodes.append(node)
        if found := re.match(r"(?:let|const)\s+(\w+)", node.spelling):
            name = ast.Name(node.source, node.start + found.start(1), node.start + found.end(1), found[1])
            return scope.plus([self._declare(name, node, scope)])
        return scope

    # Expressions

    def _attributes(self, node: Span, scope: Scope) -> None:
        for attribute in getattr(node, "attributes", ()):
            self._mentions.append(Mention(attribute.name, attribute, scope))
            first = len(self._mentions)
            row = ATTRIBUTES.get(attribute.name.text)
            form = row.form if row else None
            for argument in () if isinstance(form, Warnings) else attribute.arguments:
                self._expression(argument, scope)
            words = form.inputs if isinstance(form, Blend) else form.words if form else ()
            for index, mention in enumerate(self._mentions[first:], first):
                if mention.context is mention.name and mention.name.text in words:
                    self._mentions[index] = attrs.evolve(mention, context=attribute)

    def _expressions(self, node: ast.Node, scope: Scope) -> None:
        for child in node.children():
            if isinstance(child, ast.Expression) and child is not getattr(node, "name", None):
                self._expression(child, scope)

    def _expression(self, root: ast.Expression | None, scope: Scope) -> None:
        waiting: list[ast.Node] = [root] if root else []
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.Name):
                if node.start not in self._symbols:
                    self._mentions.append(Mention(node, node, scope))
            elif isinstance(node, ast.Member):
                self._mentions.append(Mention(node.name, node, scope))
                waiting.append(node.base)
            elif isinstance(node, ast.Argument):
                waiting.append(node.value)
            elif isinstance(node, ast.Call):
                self.calls[called(node)] = node
                named = [each.name for each in node.arguments if isinstance(each, ast.Argument) and each.name]
                self._mentions += [Mention(name, node, scope) for name in named]
                waiting += node.arguments if isinstance(node, ast.ConstSelect) else [node.callee, *node.arguments]
            else:
                if isinstance(node, (ast.Unary, ast.Binary)):
                    self._operators.append((node, scope))
                waiting += node.children()


def called(call: ast.Call) -> ast.Expression:
    """The callee without its generic arguments."""
    return call.callee.base if isinstance(call.callee, ast.Index) else call.callee


def _as_binary(node: ast.Assign) -> ast.Binary:
    start = node.source.text.index(node.operator, node.target.end)
    return ast.Binary(node.source, node.start, node.value.end, node.operator, start, node.target, node.value)


def _mark(node: ast.Unary | ast.Binary) -> ast.Name:
    start = node.operator_start if isinstance(node, ast.Binary) else node.start
    return ast.Name(node.source, start, start + len(node.operator), node.operator)
