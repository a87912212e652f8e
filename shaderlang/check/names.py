"""Which declaration a name at top level refers to, through conditions and imports."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.check import attributes
from shaderlang.check.declarations import top_level
from shaderlang.check.expressions import checking
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import Callee, Overloads, Resolution
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import nearest
from shaderlang.modules.index import Guard, Item, Namespace, SourceModule
from shaderlang.query import Session, query
from shaderlang.syntax import ast

#: The declarations of one name. Only functions are ever several: overloads, or entry points of different stages.
Items = tuple[Item, ...]


def exists(session: Session, item: Item) -> bool:
    return item.guard is None or _holds(session, item.guard)


@query
def _holds(session: Session, guard: Guard) -> bool:
    if guard.outer and not _holds(session, guard.outer):
        return False
    return condition(session, guard.namespace, guard.condition) == guard.wanted


@query
def condition(session: Session, namespace: Namespace, node: ast.Expression) -> bool:
    return checking.Checker(session, namespace).truth(node)


@query
def resolve(session: Session, namespace: Namespace, name: str) -> Resolution | None:
    items = find_all(session, namespace, name)
    return resolution_of(session, items) if items else PREDECLARED.get(name)


def resolution_of(session: Session, items: Items) -> Resolution:
    if len(items) > 1 and items[0].may_be_overloaded:
        return _overloads(session, items)
    return top_level.resolve(session, items[0])


@query
def _overloads(session: Session, items: Items) -> Overloads:
    return Overloads([Callee(item) for item in items])


def find_all(session: Session, namespace: Namespace, name: str) -> Items:
    """The declarations behind a name, which may be in other modules. Nothing of them is checked yet."""
    scope: Namespace | None = namespace
    while scope:
        if name in scope.by_name and (items := declared(session, scope, name)):
            return items
        if scope.wildcards and (items := _from_wildcards(session, scope.wildcards_for(name), name)):
            return items
        scope = scope.outer
    if name in namespace.module.lost_names and name not in PREDECLARED:
        raise Reported
    # An embedded module sees its neighbours.
    return tuple([item for item in namespace.module.namespace.by_name.get(name, ()) if item.inner][:1])


def find(session: Session, namespace: Namespace, name: str) -> Item | None:
    """The first of those."""
    return next(iter(find_all(session, namespace, name)), None)


def find_dotted(session: Session, namespace: Namespace, path: str) -> Item | None:
    """The declaration that `Name` or `Module.Name` refers to."""
    first, _, rest = "".join(path.split()).partition(".")
    item = find(session, namespace, first)
    if not item or not rest:
        return item
    inner = top_level.resolve(session, item) if isinstance(item.node, (ast.Import, ast.ModuleDeclaration)) else None
    return next(iter(exports(session, inner, rest)), None) if isinstance(inner, Namespace) else None


def outright(checker: checking.Checker, node: ast.Expression) -> Item | None:
    """The top-level declaration that an expression names outright, with generic arguments or without."""
    node = node.base if isinstance(node, ast.Index) else node
    is_name = isinstance(node, (ast.Name, ast.Member)) and node.spelling.partition(".")[0] not in checker.scope
    return find_dotted(checker.session, checker.namespace, node.spelling) if is_name else None


@query
def declared(session: Session, namespace: Namespace, name: str) -> Items:
    """What this very namespace declares or imports under a name."""
    items = [item for item in namespace.by_name.get(name, ()) if exists(session, item)]
    found: dict[object, Item] = {}
    for item in items:
        for target in _followed(session, item):
            first = next(iter(found.values()), target)
            if first is target or _identity(target) in found or _may_share_name(first, target):
                found.setdefault(_identity(target), target)
            else:
                related = [(items[0].name, "first declared here")]
                session.error("duplicate-name", f"`{name}` is declared twice", item.name, related=related)
    return tuple(found.values())


def _may_share_name(first: Item, second: Item) -> bool:
    are_entry_points = first.has_attribute("entry") and second.has_attribute("entry")
    return are_entry_points or (first.may_be_overloaded and second.may_be_overloaded)


def _identity(item: Item) -> object:
    return item.imported_module if isinstance(item.node, ast.Import) else item


def _followed(session: Session, item: Item) -> Items:
    if not item.imported or not item.owner:
        return (item,)
    return exported(session, imported_namespace(session, item.owner), item.imported.name)


@query
def imported_namespace(session: Session, item: Item) -> Namespace:
    module = item.imported_module
    if isinstance(module, SourceModule):
        return module.namespace
    session.diagnostics.append(module)
    raise Reported


def exported(session: Session, namespace: Namespace, name: ast.Name) -> Items:
    """What another module asks this one for."""
    if items := exports(session, namespace, name.text):
        return items
    if name.text in namespace.module.lost_names:
        raise Reported
    for item in namespace.by_name.get(name.text, ()):
        if exists(session, item):
            message, help = f"`{namespace.name}` does not export `{name.text}`", export_help(item)
            raise session.error("not-exported", message, name, related=[(item.name, "declared here")], help=help)
    note = "its declaration is removed under these options" if name.text in namespace.by_name else None
    guess = nearest(name.text, exportable_names(namespace))
    raise session.error(
        "unknown-member", f"`{namespace.name}` has no `{name.text}`", name, note=note, replacement=guess
    )


def export_help(item: Item) -> str:
    """How another module can get at an item that is not exported."""
    if item.owner and isinstance(item.owner.node, ast.External):
        return "mark its block `[export]`"
    if isinstance(item.node, ast.Import):
        return "import it from its own module, or pass it on with `[export] import`"
    return "mark it `[export]`"


@query
def exports(session: Session, namespace: Namespace, name: str) -> Items:
    """What a module exports under a name. What it declares itself hides what its wildcards pass on."""
    if own := [item for item in namespace.by_name.get(name, ()) if is_exported(session, item)]:
        permitted = set(map(_identity, declared(session, namespace, name)))
        targets = [target for item in own for target in _followed(session, item)]
        return tuple(dict.fromkeys([each for each in targets if _identity(each) in permitted] or targets[:1]))
    source = namespace.only_exporter(name)
    if source and source is not namespace:
        return exports(session, source, name)
    passing = [statement for statement in namespace.wildcards_for(name) if is_exported(session, statement)]
    return _from_wildcards(session, passing, name)


def is_exported(session: Session, item: Item) -> bool:
    attribute = item.export
    if attribute is None or not exists(session, item):
        return False
    return attributes.flag(checking.Checker(session, item.namespace), attribute)


def exportable_names(namespace: Namespace) -> Iterator[str]:
    """All that a module may export, under any options."""
    sources, seen = [namespace], {namespace}
    for source in sources:
        yield from (name for name, items in source.by_name.items() if any(item.export for item in items))
        for statement in source.exported_wildcards:
            if isinstance(module := statement.imported_module, SourceModule) and module.namespace not in seen:
                seen.add(module.namespace)
                sources.append(module.namespace)


def wildcard_binds(statement: Item, name: str) -> bool:
    """A `*` leaves out what its own statement lists."""
    return all(member.imported and member.imported.name.text != name for member in statement.members)


def _from_wildcards(session: Session, statements: Sequence[Item], name: str) -> Items:
    found: dict[object, tuple[Item, Item]] = {}
    for statement in statements:
        module = statement.imported_module
        if not isinstance(module, SourceModule) or name in module.lost_names:
            # The name may well be there, and the import has its own error.
            if name not in PREDECLARED and exists(session, statement):
                raise Reported
        elif wildcard_binds(statement, name) and exists(session, statement):
            for item in exports(session, module.namespace, name):
                found.setdefault(_identity(item), (item, statement))
    items = tuple([item for item, _ in found.values()])
    if len(items) > 1 and not all(item.may_be_overloaded for item in items):
        first, *others = dict.fromkeys([statement for _, statement in found.values()])
        if others:
            message, help = f"`{name}` comes from two modules", f"choose one with `import {name} from ...;`"
            raise session.error(
                "duplicate-name", message, others[0].node, related=[(first.node, "and this")], help=help
            )
    return items


def visible_names(namespace: Namespace) -> Iterator[str]:
    """The user's names that may be in scope, for suggestions."""
    scope: Namespace | None = namespace
    while scope:
        yield from scope.by_name
        for statement in scope.wildcards:
            if isinstance(module := statement.imported_module, SourceModule):
                yield from exportable_names(module.namespace)
        scope = scope.outer
