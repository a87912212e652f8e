"""Which declaration the checker took a name for. It has no answer for code that it did not enter, or that failed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shaderlang.check import names
from shaderlang.check.origins import Archetype, DeclaredEnum, declaration_of
from shaderlang.check.resolutions import Callee
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.editor.snapshot import Snapshot
from shaderlang.ir.tree import Place, Value
from shaderlang.ir.types import Field, Pointer, Struct
from shaderlang.modules.index import Item, Namespace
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
        fields = snapshot.observed.get(mention.name, ())
        return _symbols(snapshot, [each.span for each in fields if isinstance(each, Field)])
    return declarations(snapshot, context, mention.scope) if isinstance(context, ast.Expression) else []


def declarations(snapshot: Snapshot, node: ast.Expression, scope: Scope) -> list[Symbol]:
    """The declarations behind a name or a member. For the `b` of `import a as b`, the checker gives `a`."""
    if isinstance(node, ast.Name):
        return _symbols(snapshot, _name(snapshot, node, scope))
    return _symbols(snapshot, _member(snapshot, node)) if isinstance(node, ast.Member) else []


def types(snapshot: Snapshot, node: ast.Expression, scope: Scope) -> list[Symbol]:
    """The struct, enum or interface that the checker gives a value or what it points at, or would give it."""
    items = [
        item
        for each in snapshot.receivers(node, scope)
        for item in (each.interfaces if isinstance(each, Archetype) else [declaration_of(each)])
    ]
    return _symbols(snapshot, [item.name for item in items if item])


def _symbols(snapshot: Snapshot, declared: Iterable[Span]) -> list[Symbol]:
    return [symbol for name in dict.fromkeys(declared) if (symbol := snapshot.symbol_at(name))]


def _name(snapshot: Snapshot, node: ast.Name, scope: Scope) -> list[Span]:
    if node in snapshot.local_names:
        return [each.declaration for each in snapshot.local_names[node] if each.declaration]
    resolutions = snapshot.observed.get(node, ())
    variables = [each.root for each in resolutions if isinstance(each, Place) and each.root.space == "function"]
    if variables or not resolutions:
        return [variable.span for variable in variables]
    items = snapshot.ask(scope, lambda checker: names.find(checker.session, scope.namespace, node.text))
    return [item.name for item in items if item]


def _member(snapshot: Snapshot, node: ast.Member) -> Iterator[Span]:
    resolutions, name = snapshot.observed.get(node, ()), node.name
    for base in snapshot.observed.get(node.base, ()) if resolutions else ():
        if isinstance(base, Namespace):
            yield from _exported(snapshot, base, name)
            continue
        for resolved in resolutions:
            if isinstance(resolved, Callee):
                yield resolved.item.name
            elif isinstance(base, Item) and isinstance(resolved, Place):
                yield resolved.root.span
            elif isinstance(base, Value) and isinstance(base.type, Struct) and name.text in base.type.by_name:
                yield base.type.by_name[name.text].span
            elif isinstance(base, Value) and isinstance(base.type, Pointer) and isinstance(resolved, Place):
                yield from (step.span for step in resolved.path[-1:] if isinstance(step, Field))
            elif isinstance(base, DeclaredEnum) and isinstance(enum := base.item.node, ast.Enum):
                yield from (each.name for each in enum.members if each.name.text == name.text)


def _exported(snapshot: Snapshot, module: Namespace, name: ast.Name) -> list[Span]:
    found = snapshot.ask(Scope(module), lambda checker: names.exported(checker.session, module, name))
    return [item.name for items in found for item in items]
