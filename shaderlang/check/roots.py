"""Checks each declaration that counts without being named, and finds the functions that the program starts from."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from shaderlang.check import names
from shaderlang.check.declarations import functions, generics, impls, members, top_level
from shaderlang.check.expressions import checking
from shaderlang.check.resolutions import Bindings
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import nearest
from shaderlang.ir.attributes import ENTRY, TEST
from shaderlang.ir.tree import Signature
from shaderlang.ir.types import VOID
from shaderlang.modules.index import Item, Namespace, find_attribute
from shaderlang.query import SKIPPED, Session, query
from shaderlang.syntax import ast


class Roots:
    """Where checking starts in a namespace, or in one of its items."""

    def __init__(
        self,
        functions: Sequence[Signature] = (),
        uncalled: Sequence[Signature] = (),
        entry_points: Sequence[Signature] = (),
        tests: Sequence[Signature] = (),
        blocks: Sequence[Item] = (),
    ) -> None:
        self.functions = functions
        #: The same for functions that take resources or are generic, which need checking only if nothing calls them.
        self.uncalled = uncalled
        self.entry_points = entry_points
        self.tests = tests
        #: The blocks that take their numbers whole.
        self.blocks = blocks


@query
def roots_of(session: Session, namespace: Namespace, is_main: bool) -> Roots:
    """Those of all its items together, so that a variant asks again only about the items that options change."""
    parts = []
    for item in starting_items(namespace, is_main):
        try:
            parts.append(item_roots(session, item, is_main))
        except Reported:
            continue
    return Roots(
        [each for part in parts for each in part.functions],
        [each for part in parts for each in part.uncalled],
        [each for part in parts for each in part.entry_points],
        [each for part in parts for each in part.tests],
        [each for part in parts for each in part.blocks],
    )


def starting_items(namespace: Namespace, is_main: bool) -> Sequence[Item]:
    return namespace.items if is_main else namespace.eager_of[ast.Directive]


@query
def item_roots(session: Session, item: Item, is_main: bool) -> Roots:
    """Checks an item, but for the bodies of functions, which it lists."""
    node = item.node
    if isinstance(node, ast.Setting):
        from shaderlang.check.declarations.settings import check_setting

        check_setting(session, item)
        return Roots()
    if not names.exists(session, item):
        session.observe(node, SKIPPED)
        return Roots()
    if isinstance(node, (ast.Broken, ast.ModuleDeclaration)):
        return Roots()
    checker = checking.Checker(session, item.namespace)
    if isinstance(node, (ast.If, ast.ConstIf, ast.Directive)):
        top_level.attributes_of(session, item)
        if isinstance(node, ast.Directive):
            _directive(checker, node)
        return Roots()
    if isinstance(node, ast.Impl):
        return _impl_roots(session, item)
    if isinstance(node, ast.Import):
        return _import_roots(session, item)
    for each in item.members if isinstance(node, ast.External) and not node.name else [item]:
        with suppress(Reported):
            _check_name(session, item.namespace, each.name.text)
    _warn_if_unused(session, item)
    if isinstance(node, ast.External):
        return Roots(blocks=[item])
    roots = _declaration_roots(session, item)
    return Roots(
        roots.functions,
        roots.uncalled,
        roots.entry_points,
        [each for each in roots.functions if TEST in each.attributes],
    )


def _check_name(session: Session, namespace: Namespace, name: str) -> None:
    items = names.declared(session, namespace, name)
    if len(items) > 1 and items[0].may_be_overloaded:
        _check_overloads(session, items, ())


@query
def _check_overloads(session: Session, items: names.Items, known: Bindings) -> None:
    from shaderlang.check.declarations.overloads import check_distinct

    check_distinct(session, items, known)


def _directive(checker: checking.Checker, node: ast.Directive) -> None:
    if node.call.callee.spelling != "const_assert":
        guess = nearest(node.call.callee.spelling, ["const_assert"])
        message = "only `const_assert` can be called outside a function"
        raise checker.error("misplaced-declaration", message, node.call.callee, replacement=guess)
    checker.resolve(node.call)


def _declaration_roots(session: Session, item: Item) -> Roots:
    node = item.node
    session.site = item.name
    if isinstance(node, (ast.Function, ast.Struct)) and node.generics:
        for word in ("entry", "test"):
            if attribute := find_attribute(node, word):
                raise session.error("invalid-entry-point", f"a generic function cannot have `{word}`", attribute)
        generics.check_parameters(session, item)
        if isinstance(node, ast.Function):
            bounds = generics.interface_bounds(session, item)
            if node.body and len(bounds) == len(node.generics):  # Its bounds say all that its body may do.
                return Roots(uncalled=[functions.standalone(session, item, generics.archetypes(session, bounds))])
    elif isinstance(node, ast.Function) and node.body is None:
        functions.header(session, item, ())
    elif isinstance(node, ast.Function):
        return _function_roots([functions.standalone(session, item)])
    elif isinstance(node, ast.Interface):
        top_level.attributes_of(session, item)
        own_type = generics.archetypes(session, {"Self": (item,)})
        for named in impls.members_of(session, item).values():
            if len(named) > 1:
                _check_overloads(session, tuple(named), own_type)
        return _member_roots(session, item, own_type, None)
    elif isinstance(node, (ast.Pipeline, ast.PipelineInstance)):
        from shaderlang.check.declarations.pipelines import entry_points_of

        return _function_roots(entry_points_of(session, item))
    else:
        session.observe(item.name, top_level.resolve(session, item))
    block = item.owner if isinstance(node, ast.Field) else item
    return Roots(blocks=[block] if block and isinstance(block.node, ast.External) else [])


def _function_roots(signatures: Sequence[Signature]) -> Roots:
    entry_points = [each for each in signatures if ENTRY in each.attributes]
    uncalled = [
        each
        for each in signatures
        if len(each.parameters) < len(functions.instance_of(each).scope) and each not in entry_points
    ]
    return Roots([each for each in signatures if each not in uncalled], uncalled, entry_points)


def _member_roots(session: Session, owner: Item, bindings: Bindings, interface: Item | None) -> Roots:
    signatures = []
    for method in [each for named in impls.members_of(session, owner).values() for each in named]:
        with suppress(Reported):
            if not isinstance(method.node, ast.Function):
                session.site = method.name
                required = interface and impls.requirement_of(session, method, bindings, interface)
                session.observe(method.name, members.associated(session, method, bindings, required))
            elif method.function.generics:
                generics.check_parameters(session, method)
            else:
                signature = functions.standalone(session, method, bindings)
                signatures += [signature] if method.function.body else []
    return _function_roots(signatures)


def _impl_roots(session: Session, item: Item) -> Roots:
    impl = impls.impl(session, item)
    if impl.interface:
        impls.has_right_names(session, impl)
    else:
        impls.check_repeated_members(session, item.namespace)
    if parameters := [argument for argument in impl.arguments if isinstance(argument, str)]:
        checker = checking.Checker(session, item.namespace, tuple((name, VOID) for name in parameters))
        for member in [each.node for named in impls.members_of(session, item).values() for each in named]:
            with suppress(Reported):
                if isinstance(member, ast.Named):
                    generics.check_names(checker, member)
        return Roots()
    type = checking.Checker(session, item.namespace).type(item.impl.target)
    with suppress(Reported):
        if impl.interface:
            impls.check_conformance(session, type, impl.interface)
    return _member_roots(session, item, (("Self", type),), impl.interface)


def _import_roots(session: Session, statement: Item) -> Roots:
    """What an import of the main module brings into the program just by naming it."""
    node = statement.import_statement
    namespace = names.imported_namespace(session, statement)
    if node.items is None:
        _warn_if_unused(session, statement)
        names.declared(session, statement.namespace, statement.name.text)
        return Roots()

    items: list[Item] = []
    seen: set[tuple[str, str]] = set()
    for member in statement.members:
        assert member.imported
        name, alias = member.imported.name, member.imported.alias
        with suppress(Reported):
            if (name.text, member.name.text) in seen or (name.text == "*" and alias):
                message = "`*` cannot be renamed" if name.text == "*" and alias else f"`{name.text}` is imported twice"
                raise session.error("invalid-import", message, member.imported)
            seen.add((name.text, member.name.text))
            if name.text == "*":
                may_matter = namespace.module.has_externals or namespace.module.has_entry_points
                # Checking all the rest too would only matter for the binding numbers of what it reaches.
                items += [
                    item
                    for item in (_exports(session, namespace) if may_matter else ())
                    if (namespace.module.has_externals or item.has_entry_points)
                    and not _is_replaced(session, statement.namespace, item)
                ]
            else:
                _check_name(session, statement.namespace, member.name.text)
                exported = names.exported(session, namespace, name)
                items += exported
                if not any(item.has_entry_points or isinstance(item.node, ast.External) for item in exported):
                    _warn_if_unused(session, member)
    parts = []
    for item in dict.fromkeys(items):
        with suppress(Reported):
            parts.append(_declaration_roots(session, item))
    return Roots(
        [each for part in parts for each in part.functions],
        [each for part in parts for each in part.uncalled],
        [each for part in parts for each in part.entry_points],
        blocks=[each for part in parts for each in part.blocks],
    )


def _is_replaced(session: Session, namespace: Namespace, imported: Item) -> bool:
    """Whether it is a pipeline, and the importer has one of that name."""
    kinds = (ast.Pipeline, ast.PipelineInstance)
    own = namespace.by_name.get(imported.name.text, ()) if isinstance(imported.node, kinds) else ()
    return any(isinstance(each.node, kinds) and names.exists(session, each) for each in own)


def _exports(session: Session, namespace: Namespace) -> list[Item]:
    found: list[Item] = []
    for name in dict.fromkeys(names.exportable_names(namespace)):
        with suppress(Reported), session.quietly():  # A clash of names is an error only where the name is used.
            found += names.exports(session, namespace, name)
    return found


def _warn_if_unused(session: Session, item: Item) -> None:
    if isinstance(item.node, (ast.External, ast.Option, ast.Pipeline, ast.PipelineInstance)) or any(
        map(item.has_attribute, ("export", "entry", "test", "host"))
    ):
        return
    name, file = item.name, item.namespace.module.file
    if file.occurrences.get(name.text) == 1 and not name.text.startswith("_") and not file.errors:
        help = "remove the import" if isinstance(item.node, ast.Import) else "remove it, or mark it `[export]`"
        session.warning("unused-name", f"`{name.text}` is never used", name, help=help)
