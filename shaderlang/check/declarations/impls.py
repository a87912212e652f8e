"""The `impl`s that give a type its members, and whether they do what their interfaces ask."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from shaderlang.check import names
from shaderlang.check.declarations import functions, generics, top_level
from shaderlang.check.expressions import checking, typenames
from shaderlang.check.origins import Archetype, DeclaredStruct, declaration_of
from shaderlang.check.resolutions import Bindings, ConstArgument, GenericArgument
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count, nearest, quoted
from shaderlang.ir.types import Block, Type
from shaderlang.modules.index import Item, Namespace, SourceModule
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

_KINDS: Final[dict[type, str]] = {ast.Function: "method", ast.Const: "constant", ast.Alias: "alias"}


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
        target = checker.type(node.target)
        if not typenames.is_bare_block(target):
            typenames.as_plain(checker, target, node.target, "the type of an `impl`")
    home = target.namespace if isinstance(target, Item) else home_of(target)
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


def subject(type: Type) -> Type:
    """The type whose `impl`s serve for this one."""
    return type.content if isinstance(type, Block) else type


def give_up_if_impl_is_lost(checker: checking.Checker, type: Type, name: str) -> None:
    """An `impl` with an error of its own may have been for the method or the interface that the type seems to lack."""
    if (item := declaration_of(type)) and item.name.text in item.namespace.module.lost_names:
        raise Reported
    for each in checker.namespace.impls:
        offered = [member.name for member in each.members] + ([each.impl.interface] if each.impl.interface else [])
        if any(word.spelling.rpartition(".")[2] == name for word in offered) and names.exists(checker.session, each):
            impl(checker.session, each)


def home_of(type: Type) -> Namespace | None:
    item = declaration_of(type)
    return item.namespace if item else None


def declared_in(session: Session, namespace: Namespace) -> Iterator[Impl]:
    for item in namespace.impls:
        with suppress(Reported):
            if names.exists(session, item):
                yield impl(session, item)


class _ByTarget:
    def __init__(self, session: Session, namespace: Namespace) -> None:
        self.impls: dict[object, list[Impl]] = {}
        for each in declared_in(session, namespace):
            self.impls.setdefault(each.target, []).append(each)


@query
def _by_target(session: Session, namespace: Namespace) -> _ByTarget:
    return _ByTarget(session, namespace)


@query
def _impls_in(session: Session, namespace: Namespace, type: Type) -> tuple[tuple[Impl, Bindings], ...]:
    by_target = _by_target(session, namespace).impls
    candidates = sorted([*by_target.get(type, ()), *by_target.get(declaration_of(type), ())], key=_start_of)
    return tuple([(each, found) for each in candidates if (found := _applies(session, each, type))])


def _start_of(given: Impl) -> int:
    return given.item.node.start


@query
def check_repeated_members(session: Session, namespace: Namespace) -> None:
    """Reports what the plain `impl`s of one type, taken together, declare twice."""
    groups: dict[object, tuple[Impl, list[Item]]] = {}
    for each in declared_in(session, namespace):
        if not each.interface:
            arguments = [None if isinstance(pattern, str) else pattern.spelling for pattern in each.arguments]
            members = [member for named in members_of(session, each.item).values() for member in named]
            groups.setdefault((each.target, *arguments), (each, []))[1].extend(members)
    for first, members in groups.values():
        with suppress(Reported):
            for named in _by_name(session, members).values():
                if len(named) > 1:
                    from shaderlang.check.declarations.overloads import check_distinct

                    check_distinct(session, named, own_bindings(session, first))


def own_bindings(session: Session, given: Impl) -> Bindings | None:
    """`Self`, unless the `impl` is for any arguments of a generic struct."""
    if any(isinstance(argument, str) for argument in given.arguments):
        return None
    return (("Self", checking.Checker(session, given.item.namespace).type(given.item.impl.target)),)


def _applies(session: Session, candidate: Impl, type: Type) -> Bindings | None:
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


def impls_for(session: Session, type: Type, elsewhere: Sequence[Namespace]) -> list[tuple[Impl, Bindings]]:
    namespaces = [each for each in (home_of(type), *elsewhere) if each and each.impls]
    return list(dict.fromkeys([found for namespace in namespaces for found in _impls_in(session, namespace, type)]))


def _impls_of(session: Session, type: Type, interface: Item) -> list[tuple[Impl, Bindings]]:
    return [found for found in impls_for(session, type, [interface.namespace]) if found[0].interface is interface]


def impl_of(session: Session, type: Type, interface: Item) -> tuple[Impl, Bindings] | None:
    return next(iter(_impls_of(session, subject(type), interface)), None)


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


def members_of(session: Session, owner: Item) -> dict[str, list[Item]]:
    """Those of an `impl` or an interface. Only methods may share a name."""
    return _members(session, owner).by_name


class _Members:
    def __init__(self, by_name: dict[str, list[Item]]) -> None:
        self.by_name = by_name


@query
def _members(session: Session, owner: Item) -> _Members:
    return _Members(_by_name(session, [member for member in owner.members if names.exists(session, member)]))


def _by_name(session: Session, members: Sequence[Item]) -> dict[str, list[Item]]:
    found: dict[str, list[Item]] = {}
    for member in members:
        named = found.setdefault(member.name.text, [])
        if not named or (isinstance(member.node, ast.Function) and isinstance(named[0].node, ast.Function)):
            named.append(member)
        else:
            related = [(named[0].name, "first declared here")]
            session.error("duplicate-name", f"`{member.name.text}` is declared twice", member.name, related=related)
    return found


def requirement_of(session: Session, member: Item, bindings: Bindings, interface: Item) -> Item | None:
    """The declaration in an interface that a member of an `impl` is for."""
    required = members_of(session, interface).get(member.name.text, [])
    required = [each for each in required if type(each.node) is type(member.node)]
    if len(required) < 2:
        return next(iter(required), None)
    own = outline(session, member, bindings)
    return next((each for each in required if outline(session, each, bindings[:1]) == own), None)


def has_default(required: Item) -> bool:
    node = required.node
    return (node.body if isinstance(node, ast.Function) else required.binding.value) is not None


@query
def check_conformance(session: Session, type: Type, interface: Item) -> None:
    """That the type's `impl` has the members of the interface, the methods with their signatures, and no others."""
    impls = _impls_of(session, type, interface)
    if not impls:
        return
    (first, bindings), name = impls[0], interface.name.text
    for other, _ in impls[1:]:
        related = [(_head(first.item), "first implemented here")]
        raise session.error("invalid-impl", f"`{type}` implements `{name}` twice", _head(other.item), related=related)
    own, is_right = members_of(session, first.item), has_right_names(session, first)
    for key, required in members_of(session, interface).items():
        if all(isinstance(each.node, ast.Function) for each in [required[0], *own.get(key, ())]) and key in own:
            is_right &= _gives_methods(session, first, bindings, own[key], required)
    if not is_right:
        raise Reported


def _gives_methods(
    session: Session, given: Impl, bindings: Bindings, own: Sequence[Item], required: Sequence[Item]
) -> bool:
    """Whether methods of one name are those that the interface asks for."""
    wanted = {outline(session, each, bindings[:1]): each for each in required}
    taken: dict[Item, Item] = {}
    for method in own:
        key, requirement = method.name.text, wanted.get(outline(session, method, bindings))
        if requirement is None:
            message = f"`{key}` does not have the signature that its interface declares"
            session.error(
                "invalid-impl", message, method.name, related=[(each.node, "declared here") for each in required]
            )
        elif taken.setdefault(requirement, method) is not method:
            related = [(taken[requirement].name, "first declared here")]
            session.error("duplicate-name", f"`{key}` is declared twice", method.name, related=related)
    missing = [each for each in required if each not in taken and not has_default(each)]
    if missing and len(taken) == len(own):
        _refuse_missing(session, given, missing)
    return len(taken) == len(own) and not missing


@query
def has_right_names(session: Session, given: Impl) -> bool:
    """The part of conformance that needs no generic arguments."""
    assert given.interface
    name = given.interface.name.text
    required, own = members_of(session, given.interface), members_of(session, given.item)
    missing = [each for key, named in required.items() for each in named if key not in own and not has_default(each)]
    if missing:
        _refuse_missing(session, given, missing)
    is_right = not missing
    for key, (member, *_) in own.items():
        kind = _KINDS[type(member.node)]
        if key not in required:
            guess = nearest(key, required)
            help = None if guess else f"move it to `impl {given.item.impl.target.spelling} {{ ... }}`"
            session.error("invalid-impl", f"`{name}` has no {kind} `{key}`", member.name, help=help, replacement=guess)
        elif (wanted := _KINDS[type(required[key][0].node)]) != kind:
            related = [(required[key][0].name, "declared here")]
            session.error(
                "invalid-impl", f"`{key}` is no {kind} of `{name}`, but its {wanted}", member.name, related=related
            )
        else:
            continue
        is_right = False
    return is_right


def _refuse_missing(session: Session, given: Impl, missing: Sequence[Item]) -> None:
    assert given.interface
    lacked = quoted(dict.fromkeys(each.name.text for each in missing))
    related = [(each.name, "required here") for each in missing]
    message = f"this `impl` of `{given.interface.name.text}` lacks {lacked}"
    session.error("invalid-impl", message, _head(given.item), related=related)


def _head(item: Item) -> Span:
    return Span(item.node.source, item.node.start, item.impl.target.end)


#: What a method must have in common with its declaration in an interface. First what tells overloads apart: the types
#: of its parameters, and what each generic parameter asks of its argument.
Outline = tuple[tuple[Type | None, ...], tuple[object, ...], object, Type | None]


def outline(session: Session, function: Item, known: Bindings) -> Outline:
    node = function.function
    modes = tuple([(parameter.mode, parameter.name.text == "self") for parameter in node.parameters])
    if not node.generics:
        header = functions.header(session, function, known)
        if header.result is None or None in header.types:
            raise Reported
        return tuple(header.types), (), modes, header.result
    samples = generics.samples(session, function, known)
    known += tuple([(parameter.name.text, sample) for parameter, (_, sample) in zip(node.generics, samples)])
    with session.quietly():  # A sample need not suit the signature.
        header = functions.header(session, function, known)
    return tuple(header.types), tuple([demand for demand, _ in samples]), modes, header.result


def require_impl(checker: checking.Checker, type: Type, interface: Item, use: Span, bound: Span | None = None) -> None:
    type = subject(type)
    is_archetype = isinstance(type, Archetype) and interface in type.interfaces
    if not is_archetype and not impl_of(checker.session, type, interface):
        name = interface.name.text
        give_up_if_impl_is_lost(checker, type, name)
        related = [(bound, "required here")] if bound else []
        help = (
            f"add `{name}` to its bounds" if isinstance(type, Archetype) else f"add `impl {name} for {type} {{ ... }}`"
        )
        raise checker.error(
            "unsatisfied-bound", f"`{type}` does not implement `{name}`", use, related=related, help=help
        )
