"""One analysed file, and what the checker says of any expression in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, TypeVar

from shaderlang.check.declarations import blocks, constants, top_level
from shaderlang.check.expressions import literals, methods, pointers
from shaderlang.check.expressions.checking import Checker
from shaderlang.check.origins import Instance
from shaderlang.check.resolutions import Callee, LocalName
from shaderlang.compiler import Analysis, Driver, Unit
from shaderlang.diagnostics import Reported
from shaderlang.editor.outline import Outline
from shaderlang.editor.scopes import Scope, Symbol
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Call, Value, Variable
from shaderlang.ir.types import Array, Block, Pointer, Type, innermost
from shaderlang.modules.index import Item, SourceModule
from shaderlang.query import FAILED, SKIPPED, Observation, TooManyErrors
from shaderlang.source import Source, Span
from shaderlang.syntax import ast

T = TypeVar("T")


class Snapshot:
    """Resolutions come in lists: a generic body has one for each use, and code with an error has none."""

    def __init__(
        self,
        driver: Driver,
        unit: Unit,
        options: Mapping[str, str],
        outlines: dict[SourceModule, Outline] | None = None,
    ) -> None:
        """Snapshots may share their `outlines`."""
        self.driver = driver
        self.unit = unit
        self.options = options
        self.module = unit.root
        self.source = unit.root.file.source
        self._outlines = {} if outlines is None else outlines
        self._declared: dict[Symbol, Sequence[Any]] = {}

    def under(self, changes: Mapping[str, str]) -> Snapshot:
        """Another variant of the same text."""
        return Snapshot(self.driver, self.unit, {**self.options, **changes}, self._outlines)

    @cached_property
    def analysis(self) -> Analysis:
        return self.driver.analyse(self.unit, self.options)

    def outline(self, module: SourceModule | None = None) -> Outline:
        module = module or self.module
        if module not in self._outlines:
            self._outlines[module] = Outline(module)
        return self._outlines[module]

    def symbol_at(self, name: Span) -> Symbol | None:
        """The declaration with this very name, in the file or in one that it imports."""
        module = self._modules.get(name.source)
        return self.outline(module).symbol_at(name.start) if module else None

    def symbols_of(self, items: Iterable[Item]) -> list[Symbol]:
        return [symbol for item in dict.fromkeys(items) if (symbol := self.symbol_at(item.name))]

    @cached_property
    def _modules(self) -> Mapping[Source, SourceModule]:
        return {module.file.source: module for module in self.unit.load.modules}

    @cached_property
    def local_names(self) -> Mapping[Span, Sequence[LocalName]]:
        """The uses of local names that are no variables of their function."""
        found: dict[Span, list[LocalName]] = {}
        for span, seen in self.analysis.observations:
            if isinstance(seen, LocalName):
                found.setdefault(span, []).append(seen)
        return found

    @cached_property
    def observed(self) -> Mapping[Span, Sequence[Any]]:
        found: dict[Span, list[Any]] = {}
        for span, resolved in self.analysis.observations:
            if resolved is not SKIPPED and resolved is not FAILED and not isinstance(resolved, LocalName):
                found.setdefault(span, []).append(resolved)
        return found

    @cached_property
    def _callees(self) -> Mapping[tuple[Source, int], Sequence[Callee]]:
        return _callees_in(self.analysis.observations)

    def callees(self, mark: Span) -> Sequence[Callee]:
        """What the checker called at the name of a function, or at an operator."""
        return self._callees.get((mark.source, mark.end), ())

    def likely_callees(self, mark: Span, whole: ast.Expression, scope: Scope) -> Sequence[Callee]:
        """The same; or, if it never came there, what it would call. `whole` is the call, or the operation."""

        def find(checker: Checker) -> Sequence[Callee]:
            with suppress(Reported):
                checker.resolve(whole)
            return _callees_in(checker.session.observations()).get((mark.source, mark.end), ())

        if self.callees(mark) or whole in self.observed:
            return self.callees(mark)
        return [each for found in self.ask(scope, find, whole) for each in found]

    def ask(self, scope: Scope, question: Callable[[Checker], T], about: ast.Node | None = None) -> list[T]:
        """Put a question to a checker that knows the locals which `about` names. Its errors are nobody's concern."""
        checker = Checker(self.driver.session(self.unit, self.options), scope.namespace)
        for name in _names_in(about):
            if found := scope.local(name):
                checker.scope[name] = next((each for symbol in found for each in self.declared(symbol)), FAILED)
            elif name == "Self":
                checker.scope[name] = next(iter(self._own_type(scope)), FAILED)
        try:
            return [question(checker)]
        except (Reported, TooManyErrors):
            return []

    def resolutions(self, node: ast.Expression, scope: Scope) -> Sequence[Any]:
        """What the checker made of an expression; or, if it never came there, what it would make of it."""
        return self.observed.get(node) or self.ask(scope, lambda checker: checker.resolve(node), node)

    def types(self, node: ast.Expression, scope: Scope) -> list[Type]:
        """The types of an expression that is a value."""
        return list(dict.fromkeys([each.type for each in self.resolutions(node, scope) if isinstance(each, Value)]))

    def types_named(self, node: ast.Expression, scope: Scope) -> list[Type]:
        """The type that an expression spells, if it is one."""
        return self.ask(scope, lambda checker: checker.type(node), node)

    def receivers(self, node: ast.Expression, scope: Scope) -> list[Type]:
        """The types whose members may follow an expression and a dot. Those of a pointer are what it leads to."""

        def target(checker: Checker, type: Type) -> Type:
            while isinstance(type, Pointer):
                type = pointers.pointee(checker.session, type).type
            return type

        return [each for type in self.types(node, scope) for each in self.ask(scope, partial(target, type=type))]

    def builtin_methods(self, callee: ast.Expression, scope: Scope) -> list[tuple[Operation, Type]]:
        """The built-in method that an expression names, with the type that has it."""
        if not isinstance(callee, ast.Member):
            return []
        types = self.receivers(callee.base, scope)
        return [(method, type) for type in types if (method := methods.builtin_methods(type).get(callee.name.text))]

    def declared(self, symbol: Symbol) -> Sequence[Any]:
        """What the checker resolves a declaration to."""
        if symbol not in self._declared:
            self._declared[symbol] = self.observed.get(symbol.name) or self._unobserved(symbol)
        return self._declared[symbol]

    def _unobserved(self, symbol: Symbol) -> Sequence[Any]:
        node, scope, item = symbol.node, symbol.scope, symbol.item
        if item:
            is_plain = not item.imported and not symbol.is_associated
            return self.ask(scope, lambda checker: top_level.resolve(checker.session, item)) if is_plain else []
        if isinstance(node, ast.Const):
            return self.ask(scope, lambda checker: constants.declared(checker, node), node)
        name = symbol.name
        return [_variable(name, type) for type in self._variable_types(node, scope)]

    def _variable_types(self, node: Span, scope: Scope) -> list[Type]:
        if isinstance(node, ast.For):
            bounds = [self._default_types(each, scope) for each in (node.first, node.last) if each]
            typed = self.types(node.first, scope)
            if node.last:
                return bounds[-1] if not typed or typed[0].is_literal else typed
            return [each.element for each in bounds[0] if isinstance(each, Array)]
        if not isinstance(node, (ast.Let, ast.Parameter, ast.Field)):
            return []
        if node.type:
            return self.types_named(node.type, scope)
        if isinstance(node, ast.Parameter):
            return self._own_type(scope)
        return self._default_types(node.value, scope) if node.value else []

    def _default_types(self, node: ast.Expression, scope: Scope) -> list[Type]:
        return self.ask(
            scope, lambda checker: literals.with_default_type(checker, checker.argument(node), node).type, node
        )

    def _own_type(self, scope: Scope) -> list[Type]:
        impl = scope.owner and scope.owner.node
        if not isinstance(impl, ast.Impl):
            return []
        return self.ask(Scope(scope.namespace), lambda checker: checker.type(impl.target))


def _variable(name: ast.Name, type: Type) -> Variable:
    if isinstance(block := innermost(type), Block):
        return blocks.variable(name.text, type, block, name, NO_ATTRIBUTES)
    return (top_level.resource_variable if type.is_resource else Variable)(name.text, type, name)


def _callees_in(observations: Iterable[Observation]) -> dict[tuple[Source, int], list[Callee]]:
    """By the end of the name or the operator, since the checker has no node for an operator."""
    found: dict[tuple[Source, int], list[Callee]] = {}
    for span, seen in observations:
        if isinstance(seen, Call) and isinstance(seen.callee, Instance) and not isinstance(span, ast.Node):
            seen = Callee(seen.callee.item)  # A struct's own `==` is observed only as its call.
        if isinstance(seen, Callee):
            found.setdefault((span.source, span.end), []).append(seen)
    return found


def _names_in(root: ast.Node | None) -> set[str]:
    found = set()
    waiting = [root] if root else []
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            found.add(node.text)
        else:
            waiting += [node.base] if isinstance(node, ast.Member) else node.children()
    return found
