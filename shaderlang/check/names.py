"""Which declaration a name at top level refers to, through conditions and imports."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.check import attributes
from shaderlang.check.declarations import top_level
from shaderlang.check.expressions import checking
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import Resolution
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import nearest
from shaderlang.modules.index import Guard, Item, Namespace, SourceModule, find_attribute
from shaderlang.query import Session, query
from shaderlang.syntax import ast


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
    item = find(session, namespace, name)
    return top_level.resolve(session, item) if item else PREDECLARED.get(name)


def find(session: Session, namespace: Namespace, name: str) -> Item | None:
    """The declaration behind a name, which may be in another module. Nothing of it is checked yet."""
    scope: Namespace | None = namespace
    while scope:
        if name in scope.by_name and (item := declared(session, scope, name)):
            return item
        if scope.wildcards and (item := _from_wildcards(session, scope, name)):
            return item
        scope = scope.outer
    if name in namespace.module.lost_names and name not in PREDECLARED:
        raise Reported
    # An embedded module sees its neighbours.
    return next((item for item in namespace.module.namespace.by_name.get(name, ()) if item.inner), None)


def find_dotted(session: Session, namespace: Namespace, path: str) -> Item | None:
    """The declaration that `Name` or `Module.Name` refers to."""
    first, _, rest = "".join(path.split()).partition(".")
    item = find(session, namespace, first)
    if not item or not rest:
        return item
    inner = top_level.resolve(session, item) if isinstance(item.node, (ast.Import, ast.ModuleDeclaration)) else None
    candidates = inner.by_name.get(rest, ()) if isinstance(inner, Namespace) else ()
    return next((each for each in candidates if is_exported(session, each)), None)


@query
def declared(session: Session, namespace: Namespace, name: str) -> Item | None:
    """What this very namespace declares or imports under a name."""
    items = [item for item in namespace.by_name.get(name, ()) if exists(session, item)]
    targets = [_followed(session, item) for item in items]
    for item, target in zip(items[1:], targets[1:]):
        are_entry_points = item.has_attribute("entry") and items[0].has_attribute("entry")
        if _identity(target) is not _identity(targets[0]) and not are_entry_points:
            related = [(items[0].name, "first declared here")]
            are_functions = isinstance(item.node, ast.Function) and isinstance(items[0].node, ast.Function)
            help = "SL has no overloading; rename one, or write a generic function" if are_functions else None
            session.error("duplicate-name", f"`{name}` is declared twice", item.name, related=related, help=help)
    return targets[0] if targets else None


def _identity(item: Item) -> object:
    return item.imported_module if isinstance(item.node, ast.Import) else item


def _followed(session: Session, item: Item) -> Item:
    if not item.imported or not item.owner:
        return item
    return exported(session, imported_namespace(session, item.owner), item.imported.name)


@query
def imported_namespace(session: Session, item: Item) -> Namespace:
    module = item.imported_module
    if isinstance(module, SourceModule):
        return module.namespace
    session.diagnostics.append(module)
    raise Reported


def exported(session: Session, namespace: Namespace, name: ast.Name) -> Item:
    """The item that another module asks this one for."""
    if item := _export(session, namespace, name.text):
        return item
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
        return "give its block a name and `[export]`, and import that"
    if isinstance(item.node, ast.Import):
        return "imports are not passed on; import it from its own module"
    return "mark it `[export]`"


@query
def _export(session: Session, namespace: Namespace, name: str) -> Item | None:
    for item in namespace.by_name.get(name, ()):
        if is_exported(session, item):
            declared(session, namespace, name)
            return item
    return None


def is_exported(session: Session, item: Item) -> bool:
    attribute = None if isinstance(item.node, ast.Import) else find_attribute(item.node, "export")
    if attribute is None or not exists(session, item):
        return False
    return attributes.flag(checking.Checker(session, item.namespace), attribute)


def exportable_names(namespace: Namespace) -> Iterator[str]:
    return (name for name, items in namespace.by_name.items() if any(item.has_attribute("export") for item in items))


def wildcard_binds(statement: Item, name: str) -> bool:
    """A `*` leaves out what its own statement lists."""
    return all(member.imported and member.imported.name.text != name for member in statement.members)


def _from_wildcards(session: Session, namespace: Namespace, name: str) -> Item | None:
    found: dict[Item, Item] = {}
    for statement in namespace.wildcards:
        module = statement.imported_module
        if not isinstance(module, SourceModule) or name in module.lost_names:
            # The name may well be there, and the import has its own error.
            if name not in PREDECLARED and exists(session, statement):
                raise Reported
        elif name in module.namespace.by_name and wildcard_binds(statement, name) and exists(session, statement):
            if item := _export(session, module.namespace, name):
                found.setdefault(item, statement)
    if len(found) > 1:
        first, second, *_ = found.values()
        message = f"`{name}` comes from two modules"
        help = f"choose one with `import {name} from ...;`"
        raise session.error("duplicate-name", message, second.node, related=[(first.node, "and this")], help=help)
    return next(iter(found), None)


def visible_names(namespace: Namespace) -> Iterator[str]:
    """The user's names that may be in scope, for suggestions."""
    scope: Namespace | None = namespace
    while scope:
        yield from scope.by_name
        for statement in scope.wildcards:
            if isinstance(module := statement.imported_module, SourceModule):
                yield from exportable_names(module.namespace)
        scope = scope.outer
