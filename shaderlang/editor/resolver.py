"""Which declarations a name refers to. The checker answers where it can, and the syntax fills in the rest.

The checker sees one variant, only the generics that are used, and no code with an error.
"""

from __future__ import annotations

from collections.abc import Iterable

from shaderlang.check import names
from shaderlang.editor import checked
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.editor.syntactic import SyntacticResolver
from shaderlang.syntax import ast


class Resolver(SyntacticResolver):
    def current(self, mention: Mention) -> list[Symbol]:
        """What a name refers to under the current options; or, if all of that is removed, under others."""
        if found := checked.targets(self.snapshot, mention):
            return found
        found = [each for target in self.targets(mention) for each in self.through_import(target)]
        return [each for each in found if self.exists(each)] or found

    def exists(self, symbol: Symbol) -> bool:
        """Whether the current options keep a declaration."""
        if item := symbol.item:
            return any(self.snapshot.ask(symbol.scope, lambda checker: names.exists(checker.session, item)))
        return symbol.name in self.snapshot.observed

    def types(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        return list(dict.fromkeys(checked.types(self.snapshot, node, scope) + super().types(node, scope)))

    def _declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        """The declarations behind an expression: the checker's, then those of other variants, for a rename."""
        written = self._existing_first(super()._declarations(node, scope))
        if not isinstance(node, (ast.Name, ast.Member)):
            return written
        # The `b` of `import a as b` is a declaration of its own, which the checker does not keep.
        text = node.text if isinstance(node, ast.Name) else node.name.text
        return [each for each in checked.declarations(self.snapshot, node, scope) if each.name.text == text] + written

    def _existing_first(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        distinct = list(dict.fromkeys(symbols))
        return sorted(distinct, key=lambda each: not self.exists(each)) if len(distinct) > 1 else distinct
