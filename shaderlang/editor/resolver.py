"""Which declarations a name refers to, under any options.

The checker knows one variant, and only the generics that are used. So to the types that it found, this adds those that
declarations spell out. A name may have several declarations: twins under `cond`, or fields of such twins.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from shaderlang.check import names
from shaderlang.check.origins import Archetype, declaration_of
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import Callee, Template
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.editor.snapshot import Snapshot
from shaderlang.ir.tree import Value
from shaderlang.modules.index import Item, Namespace, SourceModule
from shaderlang.source import Span
from shaderlang.syntax import ast

#: A type as it was written, and where.
Written = tuple[ast.Expression, Scope]


class Resolver:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        # An entry is empty while it is worked out, which ends any cycle of declarations.
        self._found: dict[Span, list[Symbol]] = {}
        self._written: dict[Span, list[Written]] = {}
        self._followed: dict[Symbol, list[Symbol]] = {}

    def targets(self, mention: Mention) -> list[Symbol]:
        """Those that exist under the current options come first."""
        context, name = mention.context, mention.name
        if isinstance(context, Symbol):
            return [context]
        if isinstance(context, ast.Import):
            is_path = name.start == context.path.start
            return [] if is_path else _named(self.exports(self.imported(context, mention.scope)), name.text)
        if isinstance(context, ast.Call):
            return _named(self.fields(context.callee, mention.scope), name.text)
        return self.declarations(context, mention.scope) if isinstance(context, ast.Expression) else []

    def declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        if node not in self._found:
            self._found[node] = []
            self._found[node] = self._existing_first(self._declarations(node, scope))
        return self._found[node]

    def _declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        if isinstance(node, ast.Name):
            return scope.local(node.text) or self.top_level(scope.namespace, node.text)
        if not isinstance(node, ast.Member):
            return []
        called = [each.item for each in self.snapshot.observed.get(node, ()) if isinstance(each, Callee)]
        methods = [each for each in self._symbols(called) if each.kind == "method"]
        return methods or _named(self.members(node.base, scope), node.name.text)

    def _existing_first(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        distinct = list(dict.fromkeys(symbols))
        return sorted(distinct, key=lambda each: not self.exists(each)) if len(distinct) > 1 else distinct

    def exists(self, symbol: Symbol) -> bool:
        if item := symbol.item:
            return any(self.snapshot.ask(symbol.scope, lambda checker: names.exists(checker.session, item)))
        return symbol.name in self.snapshot.observed

    def _symbols(self, items: Iterable[Item]) -> list[Symbol]:
        return [symbol for item in items if (symbol := self.snapshot.symbol_of(item))]

    # Modules

    def imported(self, node: ast.Import, scope: Scope) -> Namespace | None:
        module = scope.namespace.module.imports.get(node.path.text)
        return module.namespace if isinstance(module, SourceModule) else None

    def exports(self, namespace: Namespace | None) -> list[Symbol]:
        items = [item for items in namespace.by_name.values() for item in items] if namespace else []
        return self._symbols(item for item in items if item.has_attribute("export") and not item.imported)

    def top_level(self, namespace: Namespace, name: str) -> list[Symbol]:
        scope: Namespace | None = namespace
        while scope:
            found: list[Symbol] = []
            for item in scope.by_name.get(name, ()):
                is_passed_on = item.imported and not item.imported.alias
                found += self._exported(item, name) if is_passed_on else self._symbols([item])
            for statement in () if found else scope.wildcards:
                found += self._exported(statement, name) if names.wildcard_binds(statement, name) else []
            if found:
                return found
            scope = scope.outer
        return self._symbols(item for item in namespace.module.namespace.by_name.get(name, ()) if item.inner)

    def _exported(self, item: Item, name: str) -> list[Symbol]:
        assert isinstance(item.node, ast.Import)
        namespace = self.imported(item.node, Scope(item.namespace))
        items = namespace.by_name.get(name, ()) if namespace else ()
        return self._symbols(each for each in items if each.has_attribute("export") and not each.imported)

    def followed(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """What stands behind aliases, and behind `import a as b`."""
        found = []
        for symbol in symbols:
            if symbol not in self._followed:
                self._followed[symbol] = []
                self._followed[symbol] = self._follow(symbol)
            found += self._followed[symbol]
        return found

    def _follow(self, symbol: Symbol) -> list[Symbol]:
        node = symbol.node
        if isinstance(node, ast.ImportItem) and symbol.item:
            return self.followed(self._exported(symbol.item, node.name.text))
        if isinstance(node, ast.Alias) and node.value:
            return self.named(node.value, symbol.scope) or [symbol]
        return [symbol]

    def named(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        """The types, functions or modules that an expression names, whatever their generic arguments."""
        node = ast.ungrouped(node)
        if isinstance(node, ast.ConstSelect):
            return [each for arm in node.arguments[1:] for each in self.named(arm, scope)]
        if isinstance(node, ast.Index):
            is_view = _family(node) == "view" and not self.declarations(node.base, scope)
            return self.named(node.arguments[0] if is_view else node.base, scope)
        if isinstance(node, ast.Name) and node.text == "Self" and (owner := scope.owner):
            if isinstance(owner.node, ast.Impl):
                return self.named(owner.node.target, Scope(scope.namespace))
            return self._symbols([owner])
        return self.followed(self.declarations(node, scope))

    # Members

    def members(self, base: ast.Expression, scope: Scope) -> list[Symbol]:
        """The declarations that may follow `base.`."""
        holders = [each for each in self.named(base, scope) if each.kind in ("module", "block", "enum")]
        if holders:
            return [member for holder in holders for member in self._static_members(holder)]
        types = self._bounded(self.named(base, scope)) if not isinstance(base, ast.Call) else []
        found = [method for each in types for method in self.methods(each)]
        for type in self.types(base, scope):
            found += [*self._children(type), *self.methods(type)] if type.kind == "struct" else self.methods(type)
        return list(dict.fromkeys(found))

    def fields(self, callee: ast.Expression, scope: Scope) -> list[Symbol]:
        """Those of the struct that a call constructs."""
        return [field for each in self.named(callee, scope) if each.kind == "struct" for field in self._children(each)]

    def _static_members(self, holder: Symbol) -> list[Symbol]:
        if isinstance(holder.node, ast.Import):
            return self.exports(self.imported(holder.node, holder.scope))
        if holder.item and holder.item.inner:
            return self.exports(holder.item.inner)
        return [*self._children(holder), *self.methods(holder)]

    def _children(self, symbol: Symbol) -> list[Symbol]:
        symbols = self.snapshot.outline(symbol.scope.namespace.module).symbols
        return [symbols[each.name.start] for each in symbol.node.children() if isinstance(each, _MEMBERS)]

    def methods(self, type: Symbol) -> list[Symbol]:
        if type.kind == "interface":
            return self._children(type)
        found = []
        for impl, targets in self._impls:
            if type in targets:
                own = self._symbols(impl.members)
                found += own + [each for each in self.required(impl) if not _named(own, each.name.text)]
        return found

    def required(self, impl: Item) -> list[Symbol]:
        """The methods of the interface that an `impl` is for."""
        interface = impl.node.interface if isinstance(impl.node, ast.Impl) else None
        named = self.named(interface, Scope(impl.namespace)) if interface else []
        return [method for each in named if each.kind == "interface" for method in self._children(each)]

    @cached_property
    def _impls(self) -> list[tuple[Item, list[Symbol]]]:
        namespaces = [module.namespace for module in self.snapshot.unit.load.modules]
        namespaces += [item.inner for namespace in namespaces for item in namespace.items if item.inner]
        return [
            (impl, self.named(impl.node.target, Scope(impl.namespace)))
            for namespace in namespaces
            for impl in namespace.impls
            if isinstance(impl.node, ast.Impl)
        ]

    # Types

    def types(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        """The structs, enums and interfaces that a value may be of."""
        found = [each.type for each in self.snapshot.resolutions(node, scope) if isinstance(each, Value)]
        items = [each.interface if isinstance(each, Archetype) else declaration_of(each) for each in found]
        checked = self._symbols(item for item in items if item)
        declared = [each for type, home in self._types_written(node, scope) for each in self.named(type, home)]
        return list(dict.fromkeys(checked + self._bounded(declared)))

    def _bounded(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """The types among these, with a generic parameter or a type option standing for its interface."""
        found = []
        for symbol in symbols:
            if isinstance(symbol.node, (ast.TypeParameter, ast.Option)) and symbol.node.type:
                found += [each for each in self.named(symbol.node.type, symbol.scope) if each.kind == "interface"]
            elif symbol.kind in ("struct", "enum", "interface"):
                found.append(symbol)
        return found

    def _types_written(self, node: ast.Expression, scope: Scope) -> list[Written]:
        if node not in self._written:
            self._written[node] = []
            self._written[node] = list(dict.fromkeys(self._written_for(ast.ungrouped(node), scope)))
        return self._written[node]

    def _written_for(self, node: ast.Expression, scope: Scope) -> list[Written]:
        if isinstance(node, (ast.Ternary, ast.ConstSelect)):
            arms = [node.then, node.otherwise] if isinstance(node, ast.Ternary) else node.arguments[1:]
            return [each for arm in arms for each in self._types_written(arm, scope)]
        if isinstance(node, ast.Index):
            return self._elements(self._types_written(node.base, scope))
        if not isinstance(node, ast.Call):
            symbols = self.followed(self.declarations(node, scope))
            return [each for symbol in symbols for each in self._type_of_symbol(symbol)]
        functions = [(each.node, each.scope) for each in self.named(node.callee, scope)]
        results = [(each.result, home) for each, home in functions if isinstance(each, ast.Function)]
        return (
            [(each.type, home) for each, home in results if each and each.type] if results else [(node.callee, scope)]
        )

    def _type_of_symbol(self, symbol: Symbol) -> list[Written]:
        node, scope = symbol.node, symbol.scope
        if isinstance(node, ast.For):
            return [] if node.last else self._elements(self._types_written(node.first, scope))
        if not isinstance(node, (ast.Binding, ast.Parameter)) or isinstance(node, (ast.Alias, ast.TypeParameter)):
            return []
        if node.type:
            return [(node.type, scope)]
        if isinstance(node, ast.Parameter):
            return [(ast.Name(node.source, node.start, node.end, "Self"), scope)]
        return self._types_written(node.value, scope) if node.value else []

    def _elements(self, arrays: Sequence[Written]) -> list[Written]:
        found = []
        waiting = list(arrays)
        for node, scope in waiting:
            if isinstance(node, ast.Index) and _family(node) in ("array", "dyn_array"):
                found.append((node.arguments[0], scope))
            elif isinstance(node, ast.Index) and _family(node) == "view":
                waiting.append((node.arguments[0], scope))
            for symbol in self.followed(self.declarations(node, scope)):
                if isinstance(symbol.node, ast.Alias) and symbol.node.value:
                    waiting += [each for each in [(symbol.node.value, symbol.scope)] if each not in waiting]
        return found


_MEMBERS = (ast.Field, ast.Enumerator, ast.Function)


def _named(symbols: Iterable[Symbol], name: str) -> list[Symbol]:
    return [each for each in symbols if each.name.text == name]


def _family(node: ast.Index) -> str | None:
    template = PREDECLARED.get(node.base.text) if isinstance(node.base, ast.Name) else None
    return template.family if isinstance(template, Template) else None
