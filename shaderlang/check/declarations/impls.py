"""The `impl`s that give a type its methods, and whether they do what their interfaces ask."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from shaderlang.check import names
from shaderlang.check.declarations import functions, generics, top_level
from shaderlang.check.expressions import checking, typenames
from shaderlang.check.origins import Archetype, DeclaredStruct, declaration_of
from shaderlang.check.resolutions import Bindings, Callee, ConstArgument, GenericArgument
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count, nearest, quoted
from shaderlang.ir.types import Type
from shaderlang.modules.index import Item, Namespace, SourceModule
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast


class Impl:
    def __init__(
        self, item: Item, interface: Item | None, target: Type | Item, arguments: Sequence[str | ast.Expression]
    ) -> None:
        self.item = item
        self.interface = interface
        #: A type, or the declaration of a struct or an enum. That is not looked into: its fields may need this impl.
        self.target = target
        #: For a generic struct: the name that each argument binds, or what it must be.
        self.arguments = arguments

    @property
    def struct(self) -> Item:
        """The declaration behind an `impl` that has `arguments`."""
        if not isinstance(self.target, Item):
            raise TypeError(f"`{self.target}` is no generic struct")
        return self.target


@query
def impl(session: Session, item: Item) -> Impl:
    node = item.impl
    top_level.attributes_of(session, item)
    checker = checking.Checker(session, item.namespace)
    interface = _interface(checker, node.interface) if node.interface else None

    base, nodes = (node.target.base, node.target.arguments) if isinstance(node.target, ast.Index) else (node.target, ())
    target: Type | Item | None = names.find_dotted(session, item.namespace, base.spelling)
    if nodes and isinstance(target, Item) and isinstance(target.node, ast.Alias):
        aliased = top_level.resolve(session, target)
        target = aliased if isinstance(aliased, Item) else target
    arguments: list[str | ast.Expression] = []
    if isinstance(target, Item) and isinstance(target.node, (ast.Struct, ast.Enum)):
        parameters = target.node.generics if isinstance(target.node, ast.Struct) else ()
        if len(nodes) != (wanted := len(parameters)):
            message = f"`{base.spelling}` takes {count(wanted, 'generic argument')}, but is given {len(nodes)}"
            raise session.error("argument-count", message, node.target)
        arguments = [_pattern(session, item.namespace, *pair) for pair in zip(nodes, parameters)]
    else:
        target = typenames.plain_type(checker, node.target, "the type of an `impl`")
    home = target.namespace if isinstance(target, Item) else _home(target)
    if interface and item.namespace.module not in (interface.namespace.module, home and home.module):
        note = (
            "the `impl` of an interface travels with its type or its interface, so it stands in the file of one of them"
        )
        raise session.error(
            "invalid-impl", f"`{node.target.spelling}` is not declared in this file", node.target, note=note
        )
    return Impl(item, interface, target, arguments)


def _interface(checker: checking.Checker, node: ast.Expression) -> Item:
    found = checker.resolve(node)
    if not (isinstance(found, Item) and isinstance(found.node, ast.Interface)):
        raise checker.error("invalid-impl", f"`{node.spelling}` is not an interface", node)
    return found


def _pattern(session: Session, namespace: Namespace, node: ast.Expression, own: ast.Binding) -> str | ast.Expression:
    """A name binds an argument if it means nothing else, or if the struct calls that parameter so too."""
    if isinstance(node, ast.Name) and (
        node.text == own.name.text or names.resolve(session, namespace, node.text) is None
    ):
        return node.text
    return node


def _give_up_if_impl_is_lost(checker: checking.Checker, type: Type, name: str) -> None:
    """An `impl` with an error of its own may have been for the method or the interface that the type seems to lack."""
    if (item := declaration_of(type)) and item.name.text in item.namespace.module.lost_names:
        raise Reported
    for each in checker.namespace.impls:
        offered = [member.name for member in each.members] + ([each.impl.interface] if each.impl.interface else [])
        if any(word.spelling.rpartition(".")[2] == name for word in offered) and names.exists(checker.session, each):
            impl(checker.session, each)


def _home(type: Type) -> Namespace | None:
    item = declaration_of(type)
    return item.namespace if item else None


def _declared_in(session: Session, namespace: Namespace) -> Iterator[Impl]:
    for item in namespace.impls:
        with suppress(Reported):
            if names.exists(session, item):
                yield impl(session, item)


@query
def _impls_in(session: Session, namespace: Namespace, type: Type) -> tuple[tuple[Impl, Bindings], ...]:
    return tuple(
        [(each, found) for each in _declared_in(session, namespace) if (found := _applies(session, each, type))]
    )


@query
def repeated_methods(session: Session, namespace: Namespace) -> frozenset[Item]:
    """Reports the methods that two plain `impl`s of one type both declare."""
    seen: dict[object, dict[str, Span]] = {}
    repeated = set()
    checker = checking.Checker(session, namespace)
    for each in _declared_in(session, namespace):
        if not each.interface:
            arguments = [None if isinstance(pattern, str) else pattern.spelling for pattern in each.arguments]
            taken = seen.setdefault((each.target, *arguments), {})
            methods = methods_of(session, each.item).values()
            repeated |= {method for method in methods if not top_level.is_new(checker, taken, method.name)}
    return frozenset(repeated)


def unbound_method(session: Session, struct: Item, name: str) -> Item | None:
    """A method of a generic struct, whatever its arguments are."""
    for each in _declared_in(session, struct.namespace):
        if each.target is struct and (method := methods_of(session, each.item).get(name)):
            return method
    return None


def _applies(session: Session, candidate: Impl, type: Type) -> Bindings | None:
    if candidate.target is not type and candidate.target is not declaration_of(type):
        return None
    bindings: dict[str, GenericArgument] = {"Self": type}
    actuals = [actual for _, actual in type.bindings] if isinstance(type, DeclaredStruct) else []
    checker = checking.Checker(session, candidate.item.namespace)
    for pattern, actual in zip(candidate.arguments, actuals):
        if isinstance(pattern, str):
            wanted = bindings.setdefault(pattern, actual)
        elif isinstance(actual, ConstArgument):
            wanted = generics.const_argument(checker, pattern, actual.type)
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
            module = item.imported_module
            if isinstance(module, SourceModule) and module.namespace.impls:
                yield from (f"{name}.{member}" for member in names.exportable_names(module.namespace))


def methods_of(session: Session, owner: Item) -> dict[str, Item]:
    """Those of an `impl` or an interface."""
    checker, seen = checking.Checker(session, owner.namespace), dict[str, Span]()
    members = [member for member in owner.members if names.exists(session, member)]
    return {member.name.text: member for member in members if top_level.is_new(checker, seen, member.name)}


def _imports(checker: checking.Checker) -> Iterator[Namespace]:
    for item in checker.namespace.eager:
        if isinstance(item.node, ast.Import) and names.exists(checker.session, item):
            if isinstance(module := item.imported_module, SourceModule):
                yield module.namespace


def _methods(
    checker: checking.Checker, type: Type, further: Iterable[Namespace] = ()
) -> Iterator[tuple[Callee, Item | None]]:
    """Every method of a type, and the interface that it is for."""
    session = checker.session
    if isinstance(type, Archetype):
        yield from ((Callee(item, (("Self", type),)), None) for item in methods_of(session, type.interface).values())
        return
    for each, bindings in _impls(
        session, type, [checker.namespace, *(bound.namespace for bound in checker.bounds), *further]
    ):
        own = methods_of(session, each.item)
        yield from ((Callee(item, bindings), each.interface) for item in own.values())
        for name, item in methods_of(session, each.interface).items() if each.interface else ():
            if name not in own:
                yield Callee(item, (("Self", type),)), each.interface


def method_names(checker: checking.Checker, type: Type) -> list[str]:
    return [callee.item.name.text for callee, _ in _methods(checker, type, _imports(checker))]


def find_method(checker: checking.Checker, type: Type, name: ast.Name) -> Callee | None:
    def named(further: Iterable[Namespace] = ()) -> list[tuple[Callee, Item | None]]:
        return [each for each in _methods(checker, type, further) if each[0].item.name.text == name.text]

    # Imports come last, so that a new method in one of them never changes what a call means.
    found = named() or named(_imports(checker))
    # In a generic body, the bound says which is meant.
    found = [each for each in found if each[1] in checker.bounds] or found
    if len(found) > 1:
        if any(callee.item in repeated_methods(checker.session, callee.item.namespace) for callee, _ in found):
            raise Reported
        related = [(callee.item.name, "one is declared here") for callee, _ in found]
        raise checker.error("duplicate-name", f"`{type}` has more than one method `{name.text}`", name, related=related)
    for callee, interface in found:
        if interface:
            check_conformance(checker.session, type, interface)
        return callee
    _give_up_if_impl_is_lost(checker, type, name.text)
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
    required = methods_of(session, interface)
    is_right = has_right_names(session, first)
    for key, method in methods_of(session, first.item).items():
        if key in required and _outline(session, method, bindings) != _outline(
            session, required[key], (("Self", type),)
        ):
            message = f"`{key}` does not have the signature that its interface declares"
            session.error("invalid-impl", message, method.name, related=[(required[key].node, "declared here")])
            is_right = False
    if not is_right:
        raise Reported


@query
def has_right_names(session: Session, given: Impl) -> bool:
    """The part of conformance that needs no generic arguments."""
    assert given.interface
    name, required, own = (
        given.interface.name.text,
        methods_of(session, given.interface),
        methods_of(session, given.item),
    )
    missing = [each for key, each in required.items() if key not in own and not each.function.body]
    if missing:
        message = f"this `impl` of `{name}` lacks {quoted(each.name.text for each in missing)}"
        related = [(each.name, "required here") for each in missing]
        session.error("invalid-impl", message, _head(given.item), related=related)
    extra = [key for key in own if key not in required]
    for key in extra:
        guess = nearest(key, required)
        help = None if guess else f"move it to `impl {given.item.impl.target.spelling} {{ ... }}`"
        session.error("invalid-impl", f"`{name}` has no method `{key}`", own[key].name, help=help, replacement=guess)
    return not missing and not extra


def _head(item: Item) -> Span:
    return Span(item.node.source, item.node.start, item.impl.target.end)


def _outline(session: Session, method: Item, known: Bindings) -> tuple[object, ...]:
    """What a method must have in common with its declaration in an interface."""
    node = method.function
    modes = [(parameter.mode, parameter.name.text == "self") for parameter in node.parameters]
    if not node.generics:
        header = functions.header(session, method, known)
        if header.result is None or None in header.types:
            raise Reported
        return modes, header.types, header.result
    samples = generics.samples(session, method, known)
    known += tuple([(parameter.name.text, sample) for parameter, (_, sample) in zip(node.generics, samples)])
    with session.quietly():  # A sample need not suit the signature.
        header = functions.header(session, method, known)
    return modes, header.types, header.result, [demand for demand, _ in samples]


def require_impl(checker: checking.Checker, type: Type, interface: Item, use: Span, bound: Span | None = None) -> None:
    is_archetype = isinstance(type, Archetype) and type.interface is interface
    if not is_archetype and not impl_of(checker.session, type, interface):
        name = interface.name.text
        _give_up_if_impl_is_lost(checker, type, name)
        related = [(bound, "required here")] if bound else []
        help = f"add `impl {name} for {type} {{ ... }}`"
        raise checker.error(
            "unsatisfied-bound", f"`{type}` does not implement `{name}`", use, related=related, help=help
        )
