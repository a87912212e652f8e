"""The `impl`s that give a type its methods, and whether they do what their interfaces ask."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.check import declarations, expressions, functions, names, typenames
from shaderlang.check.meanings import Bindings, Callee, ConstArgument, GenericArgument
from shaderlang.check.modules import Item, Module, Namespace
from shaderlang.check.origins import Archetype, StructOrigin
from shaderlang.check.queries import Session, query
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count, nearest, quoted
from shaderlang.ir.types import Enum, Struct, Type
from shaderlang.records import record
from shaderlang.source import Span
from shaderlang.syntax import ast


@record
class Impl:
    item: Item
    interface: Item | None
    #: A type, or the declaration of a struct or an enum, which is not looked into: its fields may need this very impl.
    target: Type | Item
    #: For a generic struct: the name that each argument binds, or what it must be.
    arguments: Sequence[str | ast.Expression]


@query
def impl(session: Session, item: Item) -> Impl:
    node = item.node
    assert isinstance(node, ast.Impl)
    declarations.attributes_of(session, item)
    checker = expressions.Checker(session, item.namespace)
    interface = node.interface and checker.meaning(node.interface)
    if node.interface and not (isinstance(interface, Item) and isinstance(interface.node, ast.Interface)):
        raise session.error("invalid-impl", f"`{node.interface.spelling}` is not an interface", node.interface)
    assert interface is None or isinstance(interface, Item)

    base, nodes = (node.target.base, node.target.arguments) if isinstance(node.target, ast.Index) else (node.target, ())
    target: Type | Item | None = names.find_dotted(session, item.namespace, base.spelling)
    arguments: list[str | ast.Expression] = []
    if isinstance(target, Item) and isinstance(target.node, (ast.Struct, ast.Enum)):
        wanted = len(getattr(target.node, "generics", ()))
        if len(nodes) != wanted:
            message = f"`{base.spelling}` takes {count(wanted, 'generic argument')}, but is given {len(nodes)}"
            raise session.error("argument-count", message, node.target)
        arguments = [
            each.text
            if isinstance(each, ast.Name) and names.resolve(session, item.namespace, each.text) is None
            else each
            for each in nodes
        ]
    else:
        target = typenames.plain_type(checker, node.target, "the type of an `impl`")
    home = target.namespace if isinstance(target, Item) else _home(target)
    homes = [each.module for each in (home, interface and interface.namespace) if each]
    if item.namespace.module not in homes:
        note = "an `impl` travels with its type or its interface, so it stands in the file of one of them"
        raise session.error(
            "invalid-impl", f"`{node.target.spelling}` is not declared in this file", node.target, note=note
        )
    return Impl(item, interface, target, arguments)


def _declaration(type: Type) -> Item | None:
    origin = getattr(type, "origin", None)
    return origin.item if isinstance(origin, StructOrigin) else origin if isinstance(type, Enum) else None


def give_up_if_impl_is_lost(type: Type) -> None:
    """An `impl` with a syntax error may have held what the type seems to lack."""
    if (item := _declaration(type)) and item.name.text in item.namespace.module.lost_names:
        raise Reported


def _home(type: Type) -> Namespace | None:
    item = _declaration(type)
    return item.namespace if item else None


@query
def _impls_in(session: Session, namespace: Namespace, type: Type) -> tuple[tuple[Impl, Bindings], ...]:
    found = []
    for item in namespace.impls:
        try:
            each = impl(session, item) if names.exists(session, item) else None
        except Reported:
            continue
        if each and (bindings := _applies(session, each, type)):
            found.append((each, bindings))
    return tuple(found)


def _applies(session: Session, candidate: Impl, type: Type) -> Bindings | None:
    if candidate.target is not type and candidate.target is not _declaration(type):
        return None
    bindings: dict[str, GenericArgument] = {"Self": type}
    origin = getattr(type, "origin", None)
    actuals = [actual for _, actual in origin.bindings] if isinstance(origin, StructOrigin) else []
    checker = expressions.Checker(session, candidate.item.namespace)
    for pattern, actual in zip(candidate.arguments, actuals):
        if isinstance(pattern, str):
            wanted = bindings.setdefault(pattern, actual)
        elif isinstance(actual, ConstArgument):
            wanted = ConstArgument(actual.type, checker.constant(pattern, actual.type).data)
        else:
            wanted = checker.type(pattern)
        if wanted != actual:
            return None
    return tuple(bindings.items())


def _impls(session: Session, type: Type, elsewhere: Sequence[Namespace]) -> list[tuple[Impl, Bindings]]:
    namespaces = [each for each in (_home(type), *elsewhere) if each and each.impls]
    return list(dict.fromkeys([found for namespace in namespaces for found in _impls_in(session, namespace, type)]))


def impl_of(session: Session, type: Type, interface: Item) -> tuple[Impl, Bindings] | None:
    return next(
        (found for found in _impls(session, type, [interface.namespace]) if found[0].interface is interface), None
    )


def struct_names(session: Session, namespace: Namespace, interface: Item) -> Iterator[str]:
    """The names by which a namespace may reach a struct that has some `impl`."""
    for name in names.visible_names(namespace):
        item = names.find(session, namespace, name)
        if item and isinstance(item.node, ast.Struct) and (item.namespace.impls or interface.namespace.impls):
            yield name
        elif item and isinstance(item.node, ast.Import):
            module = item.namespace.module.imports[item.node.path.text]
            if isinstance(module, Module) and module.namespace.impls:
                yield from (f"{name}.{member}" for member in names.exportable_names(module.namespace))


def methods_of(session: Session, owner: Item) -> dict[str, Item]:
    """Those of an `impl` or an interface."""
    checker, seen = expressions.Checker(session, owner.namespace), dict[str, Span]()
    members = [member for member in owner.members if names.exists(session, member)]
    return {member.name.text: member for member in members if declarations.is_new(checker, seen, member.name)}


def _methods(checker: expressions.Checker, type: Type) -> Iterator[tuple[Callee, Item | None]]:
    """Every method of a type, and the interface that it is for."""
    session = checker.session
    if isinstance(type, Struct) and isinstance(type.origin, Archetype):
        yield from (
            (Callee(item, (("Self", type),)), None) for item in methods_of(session, type.origin.interface).values()
        )
        return
    for each, bindings in _impls(session, type, [checker.namespace, *(bound.namespace for bound in checker.bounds)]):
        own = methods_of(session, each.item)
        yield from ((Callee(item, bindings), each.interface) for item in own.values())
        for name, item in methods_of(session, each.interface).items() if each.interface else ():
            if name not in own:
                yield Callee(item, (("Self", type),)), each.interface


def method_names(checker: expressions.Checker, type: Type) -> list[str]:
    return [callee.item.name.text for callee, _ in _methods(checker, type)]


def find_method(checker: expressions.Checker, type: Type, name: ast.Name) -> Callee | None:
    found = [(callee, interface) for callee, interface in _methods(checker, type) if callee.item.name.text == name.text]
    # In a generic body, the bound says which is meant.
    found = [each for each in found if each[1] in checker.bounds] or found
    if len(found) > 1:
        related = [(callee.item.name, "one is declared here") for callee, _ in found]
        raise checker.error("duplicate-name", f"`{type}` has more than one method `{name.text}`", name, related=related)
    for callee, interface in found:
        if interface:
            check_conformance(checker.session, type, interface)
        return callee
    give_up_if_impl_is_lost(type)
    return None


@query
def check_conformance(session: Session, type: Type, interface: Item) -> None:
    """That the type's `impl` has the methods of the interface, with their signatures, and no others."""
    impls = [found for found in _impls(session, type, [interface.namespace]) if found[0].interface is interface]
    if not impls:
        return
    (first, bindings), name = impls[0], interface.name.text
    head = _head(first.item)
    for other, _ in impls[1:]:
        related = [(head, "first implemented here")]
        raise session.error("invalid-impl", f"`{type}` implements `{name}` twice", _head(other.item), related=related)
    required, given = methods_of(session, interface), methods_of(session, first.item)
    errors = len(session.diagnostics)
    missing = [each for key, each in required.items() if key not in given and not each.node.body]  # type: ignore[attr-defined]
    if missing:
        message = f"this `impl` of `{name}` lacks {quoted(each.name.text for each in missing)}"
        session.error("invalid-impl", message, head, related=[(each.name, "required here") for each in missing])
    for key, method in given.items():
        if key not in required:
            guess = nearest(key, required)
            help = None if guess else f"move it to `impl {type} {{ ... }}`"
            session.error("invalid-impl", f"`{name}` has no method `{key}`", method.name, help=help, replacement=guess)
        else:
            _compare_methods(session, method, bindings, required[key], type)
    if len(session.diagnostics) > errors:
        raise Reported


def _head(item: Item) -> Span:
    assert isinstance(item.node, ast.Impl)
    return Span(item.node.source, item.node.start, item.node.target.end)


def _compare_methods(session: Session, method: Item, bindings: Bindings, required: Item, type: Type) -> None:
    def outline(item: Item, known: Bindings) -> tuple[object, ...]:
        assert isinstance(item.node, ast.Function)
        modes = [(parameter.mode, parameter.name.text == "self") for parameter in item.node.parameters]
        if item.node.generics:
            return modes, len(item.node.generics)
        header = functions.header(session, item, known)
        if header.result is None or None in header.types:
            raise Reported
        return modes, header.types, header.result

    if outline(method, bindings) != outline(required, (("Self", type),)):
        message = f"`{method.name.text}` does not have the signature that its interface declares"
        session.error("invalid-impl", message, method.name, related=[(required.node, "declared here")])


def require_impl(
    checker: expressions.Checker, type: Type, interface: Item, use: Span, bound: Span | None = None
) -> None:
    is_archetype = (
        isinstance(type, Struct) and isinstance(type.origin, Archetype) and type.origin.interface is interface
    )
    if not is_archetype and not impl_of(checker.session, type, interface):
        name = interface.name.text
        give_up_if_impl_is_lost(type)
        related = [(bound, "required here")] if bound else []
        help = f"add `impl {name} for {type} {{ ... }}`"
        raise checker.error(
            "unsatisfied-bound", f"`{type}` does not implement `{name}`", use, related=related, help=help
        )
