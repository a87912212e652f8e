"""Which declarations a name refers to. The checker answers where it can, and the syntax fills in the rest.

The checker sees one variant, only the generics that are used, and no code with an error.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shaderlang.check import names
from shaderlang.check.declarations import impls
from shaderlang.check.expressions import matching
from shaderlang.check.expressions.checking import Checker
from shaderlang.editor import checked
from shaderlang.editor.arguments import pairs_for
from shaderlang.editor.outline import called
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.editor.syntactic import SyntacticResolver
from shaderlang.ir.tree import Value
from shaderlang.modules.index import Item
from shaderlang.source import Span
from shaderlang.syntax import ast


class Resolver(SyntacticResolver):
    def current(self, mention: Mention) -> list[Symbol]:
        """What a name refers to under the current options; or, if all of that is removed, under others."""
        if found := checked.targets(self.snapshot, mention):
            return found
        found = [each for target in self.targets(mention) for each in self.through_import(target)]
        if isinstance(mention.context, ast.Expression):
            found = self.overloads(found, mention.context, mention.scope)
        return [each for each in found if self.exists(each)] or found

    def exists(self, symbol: Symbol) -> bool:
        """Whether the current options keep a declaration."""
        if item := symbol.item:
            return any(self.snapshot.ask(symbol.scope, lambda checker: names.exists(checker.session, item)))
        return symbol.name in self.snapshot.observed

    def types(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        return list(dict.fromkeys(checked.types(self.snapshot, node, scope) + super().types(node, scope)))

    def members(self, base: ast.Expression, scope: Scope) -> list[Symbol]:
        """With those of built-in types, which have no declaration for the syntax to start from."""
        if found := super().members(base, scope):
            return found
        snapshot = self.snapshot
        types = [*snapshot.receivers(base, scope), *snapshot.types_named(base, scope)]
        return list(dict.fromkeys(each for type in types for each in checked.associated(snapshot, type, scope)))

    def requirements(self, member: Symbol) -> list[Symbol]:
        def find(checker: Checker) -> Item | None:
            assert member.item and member.item.owner
            impl = impls.impl(checker.session, member.item.owner)
            bindings = impls.own_bindings(checker.session, impl)
            if not bindings or not impl.interface:
                return None
            return impls.requirement_of(checker.session, member.item, bindings, impl.interface)

        found = super().requirements(member)
        met = self.snapshot.ask(Scope(member.scope.namespace), find) if len(found) > 1 else []
        return [each for each in found if each.item in met or not self.exists(each)] if any(met) else found

    def _declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        """The declarations behind an expression: the checker's, then those of other variants, for a rename."""
        written = self._existing_first(super()._declarations(node, scope))
        if not isinstance(node, (ast.Name, ast.Member)):
            return written
        # Where the syntax leaves no doubt, the file need not be checked: a rename may look at hundreds.
        if len(written) == 1 and (isinstance(node, ast.Name) or not (scope.is_generic or written[0].is_associated)):
            return written
        # The `b` of `import a as b` is a declaration of its own, which the checker does not keep.
        text = node.text if isinstance(node, ast.Name) else node.name.text
        return [each for each in checked.declarations(self.snapshot, node, scope) if each.name.text == text] + written

    # Overloads

    def _fitting(self, functions: list[Symbol], call: ast.Call, scope: Scope) -> list[Symbol]:
        """The checker's choice, with the others that some options may make it."""
        possible = super()._fitting(functions, call, scope)
        if len(possible) == 1:
            return possible
        callees = self.snapshot.likely_callees(called(call), call, scope)
        chosen = [each for each in functions if any(each.item in (c.item, c.required) for c in callees)]
        callee = called(call)
        receiver = [callee.base] if isinstance(callee, ast.Member) else []
        written = [(each, scope) for each in (*receiver, *call.arguments)]
        written += [(node, each.scope) for each in possible for node in _parameter_types(each)]
        if self._may_vary(written):
            return list(dict.fromkeys(chosen + possible))
        # A call through a bound or a type option is written against the interface.
        chosen += [required for each in chosen for required in self.requirements(each) if required in functions]
        others = [each for each in possible if not chosen or not self.exists(each) or self._may_go(chosen)]
        return list(dict.fromkeys(chosen + [each for each in others if self._may_take(each, call, scope)]))

    def _may_go(self, symbols: Iterable[Symbol]) -> bool:
        return any(each.item and each.item.guard for each in symbols)

    def _may_take(self, function: Symbol, call: ast.Call, scope: Scope) -> bool:
        """False only if some argument is known not to fit."""
        snapshot = self.snapshot
        for parameter, argument in pairs_for(function, call, self.has_receiver(call.callee, scope)) or ():
            if (written := parameter.type) is None or (function.item and function.item.function.generics):
                continue
            values = [each for each in snapshot.resolutions(argument, scope) if isinstance(each, Value)]
            types = snapshot.types_named(written, function.scope)
            if values and types:
                if not any(matching.fits(value, matching.Parameter(types[0])) for value in values):
                    return False
            elif structs := {each for each in self.types(argument, scope) if each.kind == "struct"}:
                wanted = self.named(written, function.scope)
                if all(each.kind == "struct" for each in wanted) and wanted and structs.isdisjoint(wanted):
                    return False
        return True

    def _may_vary(self, written: Iterable[tuple[Span, Scope]]) -> bool:
        """Whether options may change the type of any of these expressions, or what type they name."""
        waiting, seen = list(written), set[Symbol]()
        for node, scope in waiting:
            if isinstance(node, ast.ConstSelect):
                return True
            found = self._mentioned(node, scope)
            others = [each for each in found if not isinstance(each.node, ast.Function) and not each.is_associated]
            if len(others) > 1 or any(each.kind == "option" and self.bounded([each]) for each in others):
                return True
            for symbol in set(found) - seen:
                seen.add(symbol)
                waiting += [(each, symbol.scope) for each in _typed_by(symbol)]
            if isinstance(node, ast.Node):
                waiting += [(each, scope) for each in node.children() if each is not getattr(node, "name", None)]
        return False

    def _mentioned(self, node: Span, scope: Scope) -> list[Symbol]:
        found = super()._declarations(node, scope) if isinstance(node, ast.Expression) else []
        return list(dict.fromkeys(each for symbol in found for each in self.through_import(symbol)))

    def _existing_first(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        distinct = list(dict.fromkeys(symbols))
        return sorted(distinct, key=lambda each: not self.exists(each)) if len(distinct) > 1 else distinct


def _parameter_types(function: Symbol) -> list[ast.Expression]:
    assert isinstance(function.node, ast.Function)
    return [each.type for each in function.node.parameters if each.type]


def _typed_by(symbol: Symbol) -> Iterator[ast.Expression]:
    """The part of a declaration that decides its type."""
    node = symbol.node.result if isinstance(symbol.node, ast.Function) else symbol.node
    parts = [getattr(node, name, None) for name in ("type", "value", "first")]
    yield from [each for each in parts if each][:1]
