"""Which declaration the checker took a name for. It has no answer for code that it did not enter, or that failed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shaderlang.check import names
from shaderlang.check.declarations import impls, members
from shaderlang.check.expressions.checking import Checker
from shaderlang.check.origins import Archetype, DeclaredEnum, declaration_of
from shaderlang.check.resolutions import Overloads
from shaderlang.editor.outline import called
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.editor.snapshot import Snapshot
from shaderlang.ir.tree import Place, Value
from shaderlang.ir.types import Field, Pointer, Struct, Type
from shaderlang.modules.index import Item, Namespace, declared_namespaces
from shaderlang.source import Span
from shaderlang.syntax import ast


def targets(snapshot: Snapshot, mention: Mention) -> list[Symbol]:
    """The declarations behind a use of a name: one, or in a generic body one for each instance."""
    context = mention.context
    if isinstance(context, ast.Import):
        module = mention.scope.imported(context)
        is_path = mention.name.start == context.path.start
        return _symbols(snapshot, _exported(snapshot, module, mention.name)) if module and not is_path else []
    if isinstance(context, ast.Call):
        fields = [each.span for each in snapshot.observed.get(mention.name, ()) if isinstance(each, Field)]
        functions = [each.declaration.function for each in snapshot.callees(called(context))]
        parameters = [
            each.name for node in functions for each in node.parameters if each.name.text == mention.name.text
        ]
        return _symbols(snapshot, [*fields, *parameters])
    if isinstance(context, (ast.Unary, ast.Binary)):
        return snapshot.symbols_of(each.item for each in snapshot.likely_callees(mention.name, context, mention.scope))
    return declarations(snapshot, context, mention.scope) if isinstance(context, ast.Expression) else []


def declarations(snapshot: Snapshot, node: ast.Expression, scope: Scope) -> list[Symbol]:
    """The declarations behind a name or a member. For the `b` of `import a as b`, the checker gives `a`."""
    if isinstance(node, (ast.Name, ast.Member)) and (callees := snapshot.callees(node)):
        return snapshot.symbols_of(each.item for each in callees)
    if isinstance(node, ast.Name):
        return _symbols(snapshot, _name(snapshot, node, scope))
    return _symbols(snapshot, _member(snapshot, node, scope)) if isinstance(node, ast.Member) else []


def types(snapshot: Snapshot, node: ast.Expression, scope: Scope) -> list[Symbol]:
    """The struct, enum or interface that the checker gives a value or what it points at, or would give it."""
    items = [
        item
        for each in snapshot.receivers(node, scope)
        for item in (each.interfaces if isinstance(each, Archetype) else [declaration_of(impls.subject(each))])
    ]
    return _symbols(snapshot, [item.name for item in items if item])


def associated(snapshot: Snapshot, type: Type, scope: Scope) -> list[Symbol]:
    """The methods, constants and aliases that a type has there. It may be a built-in type."""

    def find(checker: Checker) -> Iterator[Item]:
        session, subject = checker.session, impls.subject(type)
        if isinstance(subject, Archetype):
            yield from (each for interface in subject.interfaces for each in interface.members)
            return
        for impl, bindings in impls.impls_for(session, subject, declared_namespaces(scope.namespace.module)):
            own = [each for each in impl.item.members if names.exists(session, each)]
            yield from own
            if interface := impl.interface:
                given = [impls.requirement_of(session, each, bindings, interface) for each in own]
                yield from (each for each in interface.members if each not in given and names.exists(session, each))

    def visible(checker: Checker) -> list[Item]:
        words = members.member_names(checker, type)
        return [each for each in find(checker) if each.name.text in words]

    return snapshot.symbols_of(each for found in snapshot.ask(scope, visible) for each in found)


def _symbols(snapshot: Snapshot, declared: Iterable[Span]) -> list[Symbol]:
    return [symbol for name in dict.fromkeys(declared) if (symbol := snapshot.symbol_at(name))]


def _name(snapshot: Snapshot, node: ast.Name, scope: Scope) -> list[Span]:
    if node in snapshot.local_names:
        return [each.declaration for each in snapshot.local_names[node] if each.declaration]
    resolutions = snapshot.observed.get(node, ())
    variables = [each.root for each in resolutions if isinstance(each, Place) and each.root.space == "function"]
    if variables or not resolutions:
        return [variable.span for variable in variables]
    items = snapshot.ask(scope, lambda checker: names.find_all(checker.session, scope.namespace, node.text))
    return [item.name for found in items for item in found]


def _member(snapshot: Snapshot, node: ast.Member, scope: Scope) -> Iterator[Span]:
    resolutions, name = snapshot.observed.get(node, ()), node.name
    for base in snapshot.observed.get(node.base, ()) if resolutions else ():
        if isinstance(base, Namespace):
            yield from _exported(snapshot, base, name)
            continue
        for resolved in resolutions:
            if isinstance(resolved, Overloads):
                yield from (each.item.name for each in resolved.callees)
            elif isinstance(base, Item) and isinstance(resolved, Place):
                yield resolved.root.span
            elif isinstance(base, Value) and isinstance(base.type, Struct) and name.text in base.type.by_name:
                yield base.type.by_name[name.text].span
            elif isinstance(base, Value) and isinstance(base.type, Pointer) and isinstance(resolved, Place):
                yield from (step.span for step in resolved.path[-1:] if isinstance(step, Field))
            elif isinstance(base, DeclaredEnum) and name.text in base.members:
                assert isinstance(base.item.node, ast.Enum)
                yield from (each.name for each in base.item.node.members if each.name.text == name.text)
            elif isinstance(base, Type):
                yield from (each.name for each in associated(snapshot, base, scope) if each.name.text == name.text)


def _exported(snapshot: Snapshot, module: Namespace, name: ast.Name) -> list[Span]:
    found = snapshot.ask(Scope(module), lambda checker: names.exported(checker.session, module, name))
    return [item.name for items in found for item in items]
