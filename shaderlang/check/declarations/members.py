"""Finds what a type has from its `impl`s and their interfaces: methods, operators, constants and aliases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from shaderlang.check import attributes, names
from shaderlang.check.declarations import constants, generics, impls, options
from shaderlang.check.expressions import checking, literals, matching, typenames
from shaderlang.check.origins import Archetype, Generated
from shaderlang.check.resolutions import Bindings, Callee, Overloads, Resolution
from shaderlang.diagnostics import Reported
from shaderlang.ir import tree
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.types import Type
from shaderlang.modules.index import Item, Namespace, SourceModule, find_attribute
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast


class Member:
    def __init__(self, item: Item, bindings: Bindings, interface: Item | None) -> None:
        self.item = item
        self.bindings = bindings
        #: The interface that it is for.
        self.interface = interface

    def requirement(self, session: Session) -> Item | None:
        """Its declaration in that interface, if it is a member of an `impl`."""
        if self.interface is None or self.item.owner is self.interface:
            return None
        return impls.requirement_of(session, self.item, self.bindings, self.interface)


def _bounds(checker: checking.Checker) -> list[Item]:
    return [interface for interfaces in checker.bounds.values() for interface in interfaces]


def _members(
    checker: checking.Checker, type: Type, further: Iterable[Namespace], name: str | None = None
) -> Iterator[Member]:
    """Those of one name, or all."""
    session, own_type = checker.session, (("Self", type),)

    def wanted(owner: Item) -> list[Item]:
        by_name = impls.members_of(session, owner)
        return by_name.get(name, []) if name else [each for named in by_name.values() for each in named]

    if isinstance(type, Archetype):
        yield from (Member(item, own_type, interface) for interface in type.interfaces for item in wanted(interface))
        return
    namespaces = [checker.namespace, *[bound.namespace for bound in _bounds(checker)], *further]
    for impl, bindings in impls.impls_for(session, type, namespaces):
        own = [Member(item, bindings, impl.interface) for item in wanted(impl.item)]
        yield from own
        for required in wanted(impl.interface) if impl.interface else ():
            namesakes = [each for each in own if each.item.name.text == required.name.text]
            if not any(each.requirement(session) in (required, None) for each in namesakes):
                yield Member(required, own_type, impl.interface)


def _imports(checker: checking.Checker) -> list[Namespace]:
    """The modules that the file imports, and those that these pass on."""
    found: dict[Namespace, None] = {}
    waiting = [checker.namespace]
    for namespace in waiting:
        has_it = names.exists if namespace is checker.namespace else names.is_exported
        for item in namespace.eager_of[ast.Import]:
            module = item.imported_module
            if has_it(checker.session, item) and isinstance(module, SourceModule) and module.namespace not in found:
                found[module.namespace] = None
                waiting.append(module.namespace)
    return list(found)


def member_names(checker: checking.Checker, type: Type, kind: type[ast.Named] = ast.Named) -> list[str]:
    found = _members(checker, impls.subject(type), _imports(checker))
    return list(dict.fromkeys([each.item.name.text for each in found if isinstance(each.item.node, kind)]))


def method_names(checker: checking.Checker, type: Type) -> list[str]:
    return member_names(checker, type, ast.Function)


def find(
    checker: checking.Checker, type: Type, name: ast.Name, base: ast.Expression | None = None
) -> Resolution | None:
    """What `base.name` means, where `base` is the type or a value of it."""
    type, session = impls.subject(type), checker.session

    def named(further: Iterable[Namespace]) -> list[Member]:
        return list(_members(checker, type, further, name.text))

    # Imports come last, so that a new method in one of them never changes what a call means.
    found, is_through_bound = _narrowed(checker, type, named(()) or named(_imports(checker)), name, base)
    if not found:
        impls.give_up_if_impl_is_lost(checker, type, name.text)
        return None
    if all(isinstance(each.item.node, ast.Function) for each in found):
        callees = [_callee(checker, type, each, is_through_bound, base) for each in found]
        return callees[0] if len(callees) == 1 else Overloads(callees)
    if len(found) > 1:
        raise _refuse_several(checker, type, found, name)
    (member,) = found
    session.site = name
    if member.interface and not isinstance(type, Archetype) and not impls.has_default(member.item):
        given = impls.impl_of(session, type, member.interface)
        if given and not impls.has_right_names(session, given[0]):
            raise Reported
    return associated(session, member.item, member.bindings, member.requirement(session))


def methods_named(checker: checking.Checker, type: Type, name: ast.Name) -> Sequence[Callee]:
    found = find(checker, type, name)
    return found.callees if isinstance(found, Overloads) else [found] if isinstance(found, Callee) else ()


def operators(
    checker: checking.Checker, type: Type, symbol: str, span: Span, further: Sequence[Namespace] | None = None
) -> list[Callee]:
    """The methods that give a type an operator. With `further`, these are looked in, and not the file's imports."""
    type, session = impls.subject(type), checker.session
    found = [
        each
        for each in _members(checker, type, _imports(checker) if further is None else further)
        if symbol in (operator_of(each.item), _required_operator(session, each))
    ]
    found, _ = _narrowed(checker, type, found, span, None)
    return [_callee(checker, type, each, False, None) for each in found]


def visible_namespaces(checker: checking.Checker, other: Type) -> list[Namespace]:
    """Where to look for an operator whose right operand has that type."""
    home = impls.home_of(impls.subject(other))
    return [*_imports(checker), *([home] if home else [])]


def operator_of(method: Item) -> str | None:
    attribute = find_attribute(method.node, "operator")
    symbol = attribute.arguments[0] if attribute and attribute.arguments else None
    return symbol.value if isinstance(symbol, ast.String) and isinstance(method.node, ast.Function) else None


def _required_operator(session: Session, member: Member) -> str | None:
    namesakes = impls.members_of(session, member.interface).get(member.item.name.text, ()) if member.interface else ()
    required = member.requirement(session) if any(map(operator_of, namesakes)) else None
    return operator_of(required) if required else None


def _narrowed(
    checker: checking.Checker, type: Type, found: list[Member], use: Span, base: ast.Expression | None
) -> tuple[list[Member], bool]:
    """The members that a use can mean, and whether it goes through a bound."""
    # Where the generic parameter is not named outright, the check of this body against its bounds has told which are
    # meant, unless it did not get here.
    promised = checker.bounds.get(base.text) if isinstance(base, ast.Name) else None
    promised = promised or checker.promised.get(use.start)
    bounded = [each for each in found if each.interface in (promised or _bounds(checker))]
    if isinstance(type, Archetype):
        found = bounded or found
        if len({each.interface for each in found}) > 1 and isinstance(use, ast.Name):
            raise _refuse_several(checker, type, found, use)
        checker.through[use.start] = [each.interface for each in found if each.interface]
        return found, True
    checker.through[use.start] = ()
    if bounded:
        return bounded, type in checker.scope.values() if promised is None else bool(promised)
    if len(found) > 1 and base and (interface := options.interface_of(checker.session, names.outright(checker, base))):
        return [each for each in found if each.interface is interface] or found, False
    return found, False


def _callee(
    checker: checking.Checker, type: Type, member: Member, is_through_bound: bool, base: ast.Expression | None
) -> Callee:
    if member.interface is None:
        return Callee(member.item, member.bindings)
    impls.check_conformance(checker.session, type, member.interface)
    required = member.requirement(checker.session)
    if required and not is_through_bound:
        pairs = zip(required.function.parameters, member.item.function.parameters)
        differs = any(a.name.text != b.name.text or a.default or b.default for a, b in pairs)
        required = required if differs and base and _is_through_option(checker, type, member, base) else None
    return Callee(member.item, member.bindings, required)


def _is_through_option(checker: checking.Checker, type: Type, member: Member, base: ast.Expression) -> bool:
    """Whether the receiver is a type option, or a value of one whose `impl` stands in another file."""
    item, module = names.outright(checker, base), checker.namespace.module
    if item and isinstance(item.node, (ast.Option, ast.Struct, ast.Enum)):
        return isinstance(item.node, ast.Option)
    assert member.interface
    is_elsewhere = member.item.namespace.module is not module
    return is_elsewhere and options.is_chosen(checker.session, module, member.interface, type)


def _refuse_several(checker: checking.Checker, type: Type, found: Sequence[Member], name: ast.Name) -> Reported:
    related = [(each.item.name, "one is declared here") for each in found]
    return checker.error("duplicate-name", f"`{type}` has more than one `{name.text}`", name, related=related)


def unbound_methods(session: Session, struct: Item, name: str) -> list[Callee]:
    """The methods of a generic struct, whatever its arguments are."""
    for each in impls.declared_in(session, struct.namespace):
        named = impls.members_of(session, each.item).get(name, ()) if each.target is struct else ()
        if methods := [Callee(item) for item in named if isinstance(item.node, ast.Function)]:
            return methods
    return []


@query
def associated(session: Session, item: Item, bindings: Bindings, required: Item | None) -> Resolution:
    """A `const` or an `alias` of a type. `required` is its declaration in an interface."""
    node, checker = item.binding, generics.checker_of(session, item, bindings)
    attributes.read(checker, node.attributes, Site.MEMBER)
    own_type = dict(bindings)["Self"]
    if isinstance(own_type, Archetype):
        return _unknown(checker, node, f"{own_type}.{node.name.text}")
    if node.value is None:
        raise Reported  # The `impl` lacks it, and has its error.
    if isinstance(node, ast.Alias):
        return typenames.plain_type(checker, node.value, f"`{node.name.text}`")
    if required is None:
        return constants.declared(checker, node)
    wanted, because = _required_type(session, required, bindings[:1]), (required.node, "declared here")
    if node.type and (type := checker.type(node.type)) is not wanted:
        raise session.error(
            "invalid-impl", f"`{node.name.text}` is `{wanted}`, not `{type}`", node.type, related=[because]
        )
    value = matching.coerce(checker, checker.value(node.value, wanted), wanted, node.value, because)
    return constants.interned(checker.evaluated(literals.final(value), node.value))


def _required_type(session: Session, required: Item, bindings: Bindings) -> Type:
    node, checker = required.binding, generics.checker_of(session, required, bindings)
    return checker.type(node.type) if node.type else constants.typed_value(checker, node).type


def _unknown(checker: checking.Checker, node: ast.Binding, name: str) -> Resolution:
    """What a member is to a generic, which cannot know what the `impl` gives. Its default is checked all the same."""
    if isinstance(node, ast.Alias):
        with suppress(Reported):
            if node.value:
                typenames.plain_type(checker, node.value, f"`{node.name.text}`")
        return Archetype(name, (), node.name)
    if node.type is None:
        type = constants.typed_value(checker, node).type
    else:
        type = typenames.plain_type(checker, node.type, f"`{node.name.text}`")
        with suppress(Reported):
            if node.value:
                constants.typed_value(checker, node)
    return tree.Call(type, Generated(node.name.text, (), type, node.name), (), node.name)
