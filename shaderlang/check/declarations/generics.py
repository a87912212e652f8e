"""Generic parameters and their bounds, and the arguments that a use gives or implies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from shaderlang.check import attributes, names
from shaderlang.check.declarations import functions, impls, members, top_level
from shaderlang.check.expressions import checking, literals
from shaderlang.check.origins import Archetype, DeclaredStruct, Instance
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import Bindings, Bound, Callee, ConstArgument, GenericArgument, Template, describe
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count
from shaderlang.ir import types
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.types import F32, U32, Array, Scalar, Struct, Type, is_integer
from shaderlang.modules.index import Item, Namespace, find_attribute
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

#: The type that a parameter or field is declared with, the type of its argument, and that argument.
TypedArgument = tuple[ast.Expression, Type, Span]
#: For each generic parameter, what the use suggests that it is, the surest first.
Constraints = dict[str, list[GenericArgument]]


def given_arguments(checker: checking.Checker, item: Item, known: Bindings, node: ast.Index) -> Bindings:
    """Bind the first parameters to what stands in brackets."""
    parameters, name = item.generic.generics, item.name.text
    if len(node.arguments) > len(parameters) or any(parameters[0].name.text == bound for bound, _ in known):
        message = f"`{name}` takes {count(len(parameters), 'generic argument')}, but is given {len(node.arguments)}"
        raise checker.error("argument-count", message, node, related=[(item.name, "declared here")])
    for parameter, argument in zip(parameters, node.arguments):
        value: GenericArgument
        if isinstance(parameter, ast.ValueParameter):
            value = const_argument(checker, argument, _value_type(checker.session, item, parameter, known))
        else:
            value = checker.type(argument)
        known = (*known, (parameter.name.text, value))
    return known


def const_argument(checker: checking.Checker, node: ast.Expression, type: Type) -> ConstArgument:
    """As with the length of an array, either integer type will do for a `u32`."""
    return ConstArgument(type, checker.natural(node) if type is U32 else checker.constant(node, type).data)


def _value_type(session: Session, item: Item, parameter: ast.Binding, known: Bindings) -> Scalar:
    assert parameter.type
    type = checking.Checker(session, item.namespace, known).type(parameter.type)
    if not isinstance(type, Scalar) or type.is_float:
        raise session.error("invalid-type", "a `const` parameter is an integer, a `bool` or an enum", parameter.type)
    return type


def infer(
    checker: checking.Checker,
    item: Item,
    known: Bindings,
    arguments_given: Sequence[TypedArgument],
    use: Span,
    expected: Type | None = None,
) -> Bindings:
    """Complete the generic arguments from the declared and the actual types, and check them against their bounds."""
    unknowns = [parameter.name.text for parameter in item.generic.generics]
    return _completed(
        checker, item, known, _constraints(checker, item, unknowns, arguments_given, expected), arguments_given, use
    )


def with_inferred_self(
    checker: checking.Checker,
    callee: Callee,
    arguments_given: Sequence[TypedArgument],
    use: Span,
    expected: Type | None,
) -> Callee:
    """The method that `Pair.Make(x)` calls, once the call has told which `Pair` is meant."""
    assert callee.item.owner
    impl = impls.impl(checker.session, callee.item.owner)
    unknowns = [argument for argument in impl.arguments if isinstance(argument, str)]
    constraints = _constraints(checker, callee.item, ["Self", *unknowns], arguments_given, expected)
    whole = [each for each in constraints["Self"] if isinstance(each, DeclaredStruct) and each.item is impl.struct]
    if whole and not any(
        isinstance(each, Type) and not each.is_literal for name in unknowns for each in constraints[name]
    ):
        type = whole[0]
    else:
        found = {
            parameter.name.text: [
                *constraints.get(argument, ()),
                *[dict(each.bindings)[parameter.name.text] for each in whole],
            ]
            for parameter, argument in zip(impl.struct.generic.generics, impl.arguments)
            if isinstance(argument, str)
        }
        type = struct_instance(
            checker, impl.struct, _completed(checker, impl.struct, (), found, arguments_given, use), use
        )
    methods = members.methods_named(checker, type, callee.item.name)
    # The arguments may have led to another `impl` of the struct than the one that the name was found in.
    method = next((each for each in methods if each.item is callee.item), methods[0] if len(methods) == 1 else None)
    if method is None or len(method.item.function.parameters) != len(callee.item.function.parameters):
        raise checker.error("unknown-member", f"`{type}` has no such `{callee.item.name.text}`", use)
    return Callee(method.item, (*method.bindings, *callee.bindings))


def _constraints(
    checker: checking.Checker,
    item: Item,
    unknowns: Sequence[str],
    arguments_given: Sequence[TypedArgument],
    expected: Type | None,
) -> Constraints:
    """The arguments tell first. Where they are literals or silent, the type that is expected of the result does."""
    found: Constraints = {name: [] for name in unknowns}
    for pattern, type, _ in arguments_given:
        _match(checker.session, item.namespace, pattern, type, found)
    if expected and isinstance(item.node, ast.Function) and item.node.result and item.node.result.type:
        hints: Constraints = {name: [] for name in unknowns}
        _match(checker.session, item.namespace, item.node.result.type, expected, hints)
        for name, told in found.items():
            told += [hint for hint in hints[name] if all(_can_become(each, hint) for each in told)]
    return found


def _can_become(argument: GenericArgument, hint: GenericArgument) -> bool:
    return isinstance(argument, Type) and isinstance(hint, Type) and literals.can_become(argument, hint)


def _completed(
    checker: checking.Checker,
    item: Item,
    known: Bindings,
    found: Constraints,
    arguments_given: Sequence[TypedArgument],
    use: Span,
) -> Bindings:
    given = dict(known)
    seen: dict[str, Span] = {}
    for parameter in item.generic.generics:
        name = parameter.name.text
        if not top_level.is_new(checker, seen, parameter.name):
            raise Reported
        if name not in given and not found.get(name):
            _refuse_other_shapes(checker, name, arguments_given)
        if name not in given:
            given[name] = _inferred(checker, item, parameter, found.get(name, ()), tuple(given.items()), use)
        if isinstance(argument := given[name], Type):
            _check_bound(checker, item, parameter, argument, use)
    return tuple(given.items())


def _refuse_other_shapes(checker: checking.Checker, name: str, arguments_given: Sequence[TypedArgument]) -> None:
    """An argument that should have told what a generic parameter is, and did not, has the wrong type."""
    for pattern, type, argument in arguments_given:
        if isinstance(pattern, ast.Index) and any(each.spelling == name for each in pattern.arguments):
            message = f"expected `{pattern.spelling}`, found {literals.name_of(type)}"
            raise checker.error("type-mismatch", message, argument, related=[(pattern, "declared here")])


def _match(
    session: Session,
    namespace: Namespace,
    pattern: ast.Expression,
    actual: GenericArgument,
    found: Constraints,
) -> None:
    pattern = ast.ungrouped(pattern)
    if isinstance(pattern, ast.Name) and pattern.text in found:
        found[pattern.text].append(actual)
    if not isinstance(pattern, ast.Index) or not isinstance(actual, Type):
        return
    template = (
        checking.Checker(session, namespace).resolve(pattern.base) if pattern.base.spelling not in found else None
    )
    parts: Sequence[GenericArgument | None] = ()
    if isinstance(template, Item):
        if isinstance(actual, DeclaredStruct) and actual.item is template:
            parts = [argument for _, argument in actual.bindings]
    elif isinstance(template, Template) and template.family in ("view", "block"):
        parts = [actual.content if isinstance(actual, types.Block) else actual]
    elif isinstance(actual, types.Atomic):
        parts = [actual.element]
    elif isinstance(actual, types.Pointer):
        from shaderlang.check.expressions.pointers import pointee

        parts = [pointee(session, actual).type]
    elif isinstance(actual, types.MeshOutput):
        parts = [actual.vertex, actual.primitive]
    elif isinstance(actual, Array):
        parts = [actual.element, ConstArgument(U32, actual.length)]
    elif isinstance(actual, types.Image):
        parts = [actual.component]
    else:
        parts = [actual.vertex if isinstance(actual, types.Stream) else actual.scalar]
    for argument, part in zip(pattern.arguments, parts):
        if part is not None:
            _match(session, namespace, argument, part, found)


def _inferred(
    checker: checking.Checker,
    item: Item,
    parameter: ast.Binding,
    candidates: Sequence[GenericArgument],
    known: Bindings,
    use: Span,
) -> GenericArgument:
    if isinstance(parameter, ast.ValueParameter):
        type = _value_type(checker.session, item, parameter, known)
        for candidate in candidates:
            if isinstance(candidate, ConstArgument) and (
                candidate.type is type or (type.is_integer and is_integer(candidate.type))
            ):
                return ConstArgument(type, arithmetic.narrow(type, candidate.data))
    elif options := [candidate for candidate in candidates if isinstance(candidate, Type)]:
        for option in options:
            if not option.is_literal:
                return option
        bounds = _bounds(checker.session, item, parameter)
        is_float = any(literals.default_scalar(option) is F32 for option in options)
        is_float |= any(isinstance(bound, Bound) and not bound.domain.admits(types.I32) for bound in bounds)
        return types.with_scalar(options[0], F32 if is_float else types.I32)
    name = item.name.text
    raise checker.error(
        "cannot-infer",
        f"cannot tell what `{parameter.name.text}` is in this use of `{name}`",
        use,
        related=[(parameter, "declared here")],
        help=f"give it in brackets: `{name}[...]`",
    )


@query
def _bounds(session: Session, item: Item, parameter: ast.Binding) -> tuple[Bound | Item, ...]:
    if parameter.type is None or isinstance(parameter, ast.ValueParameter):
        return ()
    checker = checking.Checker(session, item.namespace)

    def bound(node: ast.Expression) -> Bound | Item:
        found = checker.resolve(node)
        if isinstance(found, Bound) or (isinstance(found, Item) and isinstance(found.node, ast.Interface)):
            return found
        note = "a bound is an interface, `Float`, `Integer` or `Number`"
        raise session.error(
            "unsatisfied-bound", f"`{node.spelling}` is {describe(found)}, not a bound", node, note=note
        )

    nodes = [parameter.type]
    while isinstance(both := nodes[-1], ast.Binary):
        if both.operator != "+":
            raise session.error("unsatisfied-bound", "bounds are joined with `+`", both)
        nodes[-1:] = [both.right, both.left]
    return tuple(dict.fromkeys(checker.each(bound, nodes[::-1])))


def check_parameters(session: Session, item: Item) -> None:
    """What can be checked of a generic declaration that nothing uses."""
    checker, seen = checking.Checker(session, item.namespace), dict[str, Span]()
    for parameter in item.generic.generics:
        top_level.is_new(checker, seen, parameter.name)
    if not isinstance(item.generic, ast.Pipeline):
        _check_form(checker, item, item.generic)
    if not (item.owner and isinstance(item.owner.node, ast.Impl) and isinstance(item.owner.node.target, ast.Index)):
        with suppress(Reported):
            check_names(checker, item.generic)

    def check(parameter: ast.Binding) -> None:
        _bounds(session, item, parameter)
        if isinstance(parameter, ast.ValueParameter) and parameter.type and parameter.type.spelling not in seen:
            _value_type(session, item, parameter, ())

    checker.each(check, item.generic.generics)


def _check_form(checker: checking.Checker, item: Item, node: ast.Function | ast.Struct) -> None:
    site = Site.STRUCT if isinstance(node, ast.Struct) else Site.METHOD if item.owner else Site.FUNCTION
    attributes.check_placement(checker, node.attributes, site)
    seen: dict[str, Span] = {}
    for member in node.fields if isinstance(node, ast.Struct) else node.parameters:
        if not find_attribute(member, "cond"):
            attributes.check_placement(checker, member.attributes, Site.FIELD if site is Site.STRUCT else Site.LOCAL)
            top_level.is_new(checker, seen, member.name)


def _check_bound(checker: checking.Checker, item: Item, parameter: ast.Binding, type: Type, use: Span) -> None:
    for bound in _bounds(checker.session, item, parameter):
        if isinstance(bound, Item):
            impls.require_impl(checker, type, bound, use, parameter)
            impls.check_conformance(checker.session, impls.subject(type), bound)
        elif type not in bound.domain:
            note = f"`{bound.name}` is {bound.domain}"
            message = f"`{type}` is not a `{bound.name}`"
            raise checker.error("unsatisfied-bound", message, use, related=[(parameter, "required here")], note=note)


def struct_instance(checker: checking.Checker, item: Item, known: Bindings, use: Span) -> DeclaredStruct:
    bindings = infer(checker, item, known, (), use)
    checker.session.site = use
    with functions.noting_use(checker.session, item, bindings, use):
        return top_level.struct(checker.session, item, bindings)


def _all_bounds(session: Session, item: Item) -> dict[str, tuple[Bound | Item, ...]]:
    """Those of every parameter that is in scope in a declaration, `Self` among them."""
    parameters = () if isinstance(item.node, ast.Binding) else item.generic.generics
    bounds = {each.name.text: _bounds(session, item, each) for each in parameters}
    if item.owner and isinstance(item.owner.node, ast.Interface):
        bounds["Self"] = (item.owner,)
    elif item.owner and (impl := impls.impl(session, item.owner)).arguments:
        for argument, parameter in zip(impl.arguments, impl.struct.generic.generics):
            if isinstance(argument, str):
                bounds.setdefault(argument, _bounds(session, impl.struct, parameter))
    return bounds


def interface_bounds(session: Session, item: Item) -> dict[str, tuple[Item, ...]]:
    """The parameters that are known only by interfaces."""
    found = {name: (bounds, _interfaces(bounds)) for name, bounds in _all_bounds(session, item).items()}
    return {name: interfaces for name, (bounds, interfaces) in found.items() if bounds and bounds == interfaces}


def _interfaces(bounds: Sequence[Bound | Item]) -> tuple[Item, ...]:
    return tuple([each for each in bounds if isinstance(each, Item)])


def interfaces_in_scope(session: Session, item: Item) -> dict[str, tuple[Item, ...]]:
    return {name: _interfaces(bounds) for name, bounds in _all_bounds(session, item).items()}


def checker_of(session: Session, item: Item, bindings: Bindings) -> checking.Checker:
    """A checker for the inside of a declaration that has these generic arguments."""
    checker = checking.Checker(session, item.namespace, bindings)
    if bindings:
        checker.bounds = interfaces_in_scope(session, item)
    return checker


def archetypes(session: Session, bounds: Mapping[str, tuple[Item, ...]]) -> Bindings:
    return tuple([(name, archetype(session, interfaces, name)) for name, interfaces in bounds.items()])


def promised(session: Session, instance: Instance, bounds: Mapping[str, tuple[Item, ...]]) -> Bindings:
    """The arguments of a function, with an archetype for each that is known only by interfaces."""
    bindings = dict(instance.bindings) | dict(archetypes(session, bounds))
    owner = instance.item.owner
    if (
        owner
        and isinstance(owner.node, ast.Impl)
        and not bounds.keys().isdisjoint(impls.impl(session, owner).arguments)
    ):
        bindings["Self"] = checking.Checker(session, owner.namespace, tuple(bindings.items())).type(owner.node.target)
    return tuple(bindings.items())


def samples(session: Session, item: Item, known: Bindings) -> list[tuple[object, GenericArgument]]:
    """For each parameter, what it asks of an argument, and an argument that a signature is unlikely to name."""
    found: list[tuple[object, GenericArgument]] = []
    for index, parameter in enumerate(item.generic.generics, 1):
        bounds = _bounds(session, item, parameter)
        if isinstance(parameter, ast.ValueParameter):
            type = _value_type(session, item, parameter, known)
            found.append((type, ConstArgument(type, index if type.is_integer else type.default)))
        elif interfaces := _interfaces(bounds):
            found.append((frozenset(bounds), archetype(session, interfaces, f"T{index}")))
        else:
            takes_no_float = any(isinstance(each, Bound) and not each.domain.admits(F32) for each in bounds)
            found.append((frozenset(bounds), U32 if takes_no_float else (types.F16, types.F64)[index % 2]))
    return found


@query
def archetype(session: Session, interfaces: tuple[Item, ...], name: str) -> Struct:
    return Archetype(name, interfaces, interfaces[0].name)


def check_names(checker: checking.Checker, declaration: ast.Named) -> None:
    """Report the names in a generic declaration that no use of it could find, even if there is no use."""
    declared = {"Self", *checker.scope}
    used: list[ast.Name] = []
    waiting = [(node, True) for node in declaration.children()]
    while waiting:
        node, is_certain = waiting.pop()
        own = node.name if isinstance(node, (ast.Named, ast.For, ast.Member, ast.Argument, ast.Attribute)) else None
        if isinstance(node, (ast.Named, ast.For)) and not isinstance(node, ast.Field):
            declared.add(node.name.text)
        if isinstance(node, ast.Name) and is_certain and node is not declaration.name:
            used.append(node)
        # What a use or an option may remove is only parsed, and the words of attributes are no names.
        is_optional = isinstance(node, (ast.ConstIf, ast.ConstSelect, ast.Attribute))
        is_optional |= (isinstance(node, ast.Argument) and own is not None) or find_attribute(node, "cond") is not None
        waiting += [(child, is_certain and not is_optional) for child in node.children() if child is not own]

    def check(name: ast.Name) -> None:
        if name.text not in PREDECLARED and not names.find(checker.session, checker.namespace, name.text):
            if name.text not in checker.namespace.by_name:
                raise checker.unknown_name(name)

    checker.each(check, [name for name in used if name.text not in declared])
