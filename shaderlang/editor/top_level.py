"""Which declarations a name at top level may refer to under any options, through imports and what they pass on."""

from __future__ import annotations

from shaderlang.check import names
from shaderlang.editor.scopes import Scope, Symbol
from shaderlang.editor.snapshot import Snapshot
from shaderlang.modules.index import Item, Namespace, declared_namespaces
from shaderlang.syntax import ast


class TopLevel:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._exported: dict[tuple[Namespace, str], list[Symbol]] = {}

    def top_level(self, namespace: Namespace, name: str) -> list[Symbol]:
        """Innermost first. A declaration hides those further out only if no condition of its own can remove it."""
        found: list[Symbol] = []
        scope: Namespace | None = namespace
        while scope:
            items = scope.by_name.get(name, ())
            found += [each for item in items for each in self._bound_by(item)]
            if found and any(_is_unconditional(item) for item in items):
                return found
            is_certain = False
            for statement in scope.wildcards:
                exported = self._imported(statement, name) if names.wildcard_binds(statement, name) else []
                is_certain |= _is_unconditional(statement) and any(
                    not (each.item and each.item.guard) for each in exported
                )
                found += exported
            if is_certain:
                return found
            scope = scope.outer
        neighbours = namespace.module.namespace.by_name.get(name, ())
        return found or self.snapshot.symbols_of(item for item in neighbours if item.inner)

    def exports(self, namespace: Namespace | None) -> list[Symbol]:
        words = dict.fromkeys(names.exportable_names(namespace)) if namespace else ()
        return [symbol for word in words for symbol in self.exported(namespace, word)]

    def exported(self, namespace: Namespace | None, name: str) -> list[Symbol]:
        """What a module declares itself hides what its wildcards pass on."""
        if namespace is None:
            return []
        if (namespace, name) not in self._exported:
            own = [item for item in namespace.by_name.get(name, ()) if item.export]
            found = [each for item in own for each in self._bound_by(item)]
            for statement in namespace.exported_wildcards if all(item.guard for item in own) else ():
                found += self._imported(statement, name) if names.wildcard_binds(statement, name) else []
            self._exported[namespace, name] = list(dict.fromkeys(found))
        return self._exported[namespace, name]

    def through_import(self, symbol: Symbol) -> list[Symbol]:
        """The `a` of `import a as b` for `b`, and any other declaration itself."""
        if isinstance(symbol.node, ast.ImportItem) and symbol.item:
            found = self._imported(symbol.item, symbol.node.name.text)
            return [each for target in found for each in self.through_import(target)]
        return [symbol]

    def options(self, namespace: Namespace) -> list[Symbol]:
        """Those of a file and of all that it imports. They need no `export`."""
        homes = declared_namespaces(namespace.module)
        return self.snapshot.symbols_of(item for home in homes for item in home.eager_of[ast.Option])

    def _bound_by(self, item: Item) -> list[Symbol]:
        if item.imported and not item.imported.alias:
            return self._imported(item, item.name.text)
        return self.snapshot.symbols_of([item])

    def _imported(self, item: Item, name: str) -> list[Symbol]:
        return self.exported(Scope(item.namespace).imported(item.import_statement), name)


def _is_unconditional(item: Item) -> bool:
    """Whether it exists whenever its namespace does, which may be the braces of a `const if`."""
    return item.guard is None or item.guard.namespace is not item.namespace
