"""Declarations, the scopes that they stand in, and the mentions of their names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from shaderlang.modules.index import Item, Namespace, SourceModule
from shaderlang.source import Span
from shaderlang.syntax import ast

#: A file's real path, and an offset in it.
Key = tuple[str, int]

_KINDS: dict[type, str] = {
    ast.Alias: "alias",
    ast.Const: "constant",
    ast.Enum: "enum",
    ast.Enumerator: "enumerator",
    ast.External: "block",
    ast.Field: "field",
    ast.For: "variable",
    ast.Function: "function",
    ast.Import: "module",
    ast.ImportItem: "renaming",
    ast.Interface: "interface",
    ast.Let: "variable",
    ast.ModuleDeclaration: "module",
    ast.Name: "generic",
    ast.Option: "option",
    ast.Parameter: "parameter",
    ast.Pipeline: "pipeline",
    ast.PipelineInstance: "pipeline",
    ast.Shared: "variable",
    ast.Struct: "struct",
    ast.TypeParameter: "generic",
    ast.ValueParameter: "constant",
}
_MEMBER_KINDS = {
    (ast.Field, ast.External): "external",
    (ast.Function, ast.Impl): "method",
    (ast.Function, ast.Interface): "method",
}


@attrs.frozen(eq=False)
class Symbol:
    """A declaration."""

    name: ast.Name
    node: ast.Node
    #: Where its type and its value are looked up.
    scope: Scope
    key: Key
    #: The struct, enum, block, `impl` or interface that it is a member of.
    owner: Span | None = None
    item: Item | None = None
    is_local: bool = False

    @property
    def kind(self) -> str:
        return _MEMBER_KINDS.get((type(self.node), type(self.owner))) or _KINDS.get(type(self.node), "variable")

    @property
    def is_associated(self) -> bool:
        """Whether it is a member of an `impl` or an interface."""
        return isinstance(self.owner, (ast.Impl, ast.Interface))


@attrs.frozen(eq=False)
class Scope:
    """A link in a chain of local declarations, which ends at a namespace."""

    namespace: Namespace
    outer: Scope | None = None
    #: Several of one name are the arms of a `const if`.
    symbols: Sequence[Symbol] = ()
    #: The `impl` or interface around.
    owner: Item | None = None
    is_generic: bool = False

    def plus(self, symbols: Sequence[Symbol]) -> Scope:
        is_generic = self.is_generic or any(
            isinstance(each.node, (ast.Name, ast.TypeParameter, ast.ValueParameter)) for each in symbols
        )
        return attrs.evolve(self, outer=self, symbols=symbols, is_generic=is_generic)

    def links(self) -> Iterator[Sequence[Symbol]]:
        """Innermost first."""
        scope: Scope | None = self
        while scope:
            yield scope.symbols
            scope = scope.outer

    def local(self, name: str) -> list[Symbol]:
        for symbols in self.links():
            if found := [each for each in symbols if each.name.text == name]:
                return found
        return []

    def imported(self, node: ast.Import) -> Namespace | None:
        """The module that an import in this scope names, if it was found."""
        module = self.namespace.module.imports.get(node.path.text)
        return module.namespace if isinstance(module, SourceModule) else None


@attrs.frozen(eq=False)
class Mention:
    """One name in the text, or one operator."""

    name: ast.Name
    #: What it is part of: itself or the `Member` that it ends, the `Call` that it names an argument of, an `Import`,
    #: a `Setting`, or an `Attribute`, as its name or one of its words. For a declaration's own name, its `Symbol`.
    #: For an operator, its `Unary` or `Binary`.
    context: Span | Symbol
    scope: Scope
