"""Generic parameters and their bounds, and the arguments that a use gives or implies."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from shaderlang.check import declarations, expressions, functions, impls, literals, names
from shaderlang.check.meanings import Bindings, ConstArgument, GenericArgument, Template, describe
from shaderlang.check.modules import Item, Namespace, find_attribute
from shaderlang.check.origins import Archetype, StructOrigin
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.queries import Session, query
from shaderlang.check.signatures import describe_domain, in_domain
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count
from shaderlang.ir import arithmetic, types
from shaderlang.ir.types import F32, U32, Array, Scalar, Struct, Type
from shaderlang.source import Span
from shaderlang.syntax import ast

#: The type that a parameter or field is declared with, the type of its argument, and that argument.
Evidence = tuple[ast.Expression, Type, Span]


def _parameters(item: Item) -> Sequence[ast.Binding]:
    assert isinstance(item.node, (ast.Function, ast.Struct))
    return item.node.generics


def given_arguments(checker: expressions.Checker, item: Item, known: Bindings, node: ast.Index) -> Bindings:
    """Bind the first parameters to what stands in brackets."""
    parameters, name = _parameters(item), item.name.text
    if len(node.arguments) > len(parameters) or any(parameters[0].name.text == bound for bound, _ in known):
        message = f"`{name}` takes {count(len(parameters), 'generic argument')}, but is given {len(node.arguments)}"
        raise checker.error("argument-count", message, node, related=[(item.name, "declared here")])
    for parameter, argument in zip(parameters, node.arguments):
        value: GenericArgument
        if isinstance(parameter, ast.ValueParameter):
            type = _value_type(checker.session, item, parameter, known)
            value = ConstArgument(type, checker.constant(argument, type).data)
        else:
            value = checker.type(argument)
        known = (*known, (parameter.name.text, value))
    return known


def _value_type(session: Session, item: Item, parameter: ast.Binding, known: Bindings) -> Scalar:
    assert parameter.type
    type = expressions.Checker(session, item.namespace, known).type(parameter.type)
    if not isinstance(type, Scalar) or type.is_float:
        raise session.error("invalid-type", "a `const` parameter is an integer, a `bool` or an enum", parameter.type)
    return type


def infer(
    checker: expressions.Checker, item: Item, known: Bindings, evidence: Sequence[Evidence], use: Span
) -> Bindings:
    """Complete the generic arguments from the declared and the actual types, and check them against their bounds."""
    parameters = _parameters(item)
    found: dict[str, list[GenericArgument]] = {parameter.name.text: [] for parameter in parameters}
    for pattern, type, _ in evidence:
        _match(checker.session, item.namespace, pattern, type, found)
    given = dict(known)
    seen: dict[str, Span] = {}
    for parameter in parameters:
        name = parameter.name.text
        if not declarations.is_new(checker, seen, parameter.name):
            raise Reported
        if name not in given and not found[name]:
            _refuse_other_shapes(checker, name, evidence)
        if name not in given:
            given[name] = _inferred(checker, item, parameter, found[name], tuple(given.items()), use)
        if isinstance(argument := given[name], Type):
            _check_bound(checker, item, parameter, argument, use)
    return tuple(given.items())


def _refuse_other_shapes(checker: expressions.Checker, name: str, evidence: Sequence[Evidence]) -> None:
    """An argument that should have told what a generic parameter is, and did not, has the wrong type."""
    for pattern, type, argument in evidence:
        if isinstance(pattern, ast.Index) and any(each.spelling == name for each in pattern.arguments):
            message = f"expected `{pattern.spelling}`, found {literals.name_of(type)}"
            raise checker.error("type-mismatch", message, argument, related=[(pattern, "declared here")])


def _match(
    session: Session,
    namespace: Namespace,
    pattern: ast.Expression,
    actual: GenericArgument,
    found: dict[str, list[GenericArgument]],
) -> None:
    pattern = ast.ungrouped(pattern)
    if isinstance(pattern, ast.Name) and pattern.text in found:
        found[pattern.text].append(actual)
    if not isinstance(pattern, ast.Index) or not isinstance(actual, Type):
        return
    template = (
        expressions.Checker(session, namespace).meaning(pattern.base) if pattern.base.spelling not in found else None
    )
    parts: Sequence[GenericArgument | None] = ()
    if isinstance(template, Item):
        if isinstance(actual, Struct) and isinstance(actual.origin, StructOrigin) and actual.origin.item is template:
            parts = [argument for _, argument in actual.origin.bindings]
    elif isinstance(template, Template) and template.family == "view":
        parts = [actual]
    elif isinstance(actual, Array):
        parts = [actual.element, ConstArgument(U32, actual.length)]
    else:
        parts = [actual.scalar or getattr(actual, "component", None) or getattr(actual, "vertex", None)]
    for argument, part in zip(pattern.arguments, parts):
        if part is not None:
            _match(session, namespace, argument, part, found)


def _inferred(
    checker: expressions.Checker,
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
                candidate.type is type or (type.is_integer and candidate.type in (U32, types.I32))
            ):
                return ConstArgument(type, arithmetic.narrow(type, candidate.data))
    elif options := [candidate for candidate in candidates if isinstance(candidate, Type)]:
        for option in options:
            if not option.is_literal:
                return option
        bound = _bound(checker.session, item, parameter)
        is_float = any(literals.default_scalar(option) is F32 for option in options)
        is_float |= isinstance(bound, Template) and bound.name == "Float"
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
def _bound(session: Session, item: Item, parameter: ast.Binding) -> Template | Item | None:
    if parameter.type is None or isinstance(parameter, ast.ValueParameter):
        return None
    bound = expressions.Checker(session, item.namespace).meaning(parameter.type)
    if (isinstance(bound, Template) and bound.family == "bound") or (
        isinstance(bound, Item) and isinstance(bound.node, ast.Interface)
    ):
        return bound
    note = "a bound is an interface, `Float`, `Integer` or `Number`"
    raise session.error(
        "unsatisfied-bound", f"`{parameter.type.spelling}` is {describe(bound)}, not a bound", parameter.type, note=note
    )


def check_parameters(session: Session, item: Item) -> None:
    """What can be checked of a generic declaration that nothing uses."""
    checker, seen = expressions.Checker(session, item.namespace), dict[str, Span]()
    for parameter in _parameters(item):
        declarations.is_new(checker, seen, parameter.name)
    assert isinstance(item.node, (ast.Function, ast.Struct))
    if not (item.owner and isinstance(item.owner.node, ast.Impl) and isinstance(item.owner.node.target, ast.Index)):
        with suppress(Reported):
            check_names(checker, item.node)

    def check(parameter: ast.Binding) -> None:
        _bound(session, item, parameter)
        if isinstance(parameter, ast.ValueParameter) and parameter.type and parameter.type.spelling not in seen:
            _value_type(session, item, parameter, ())

    checker.each(check, _parameters(item))


def _check_bound(checker: expressions.Checker, item: Item, parameter: ast.Binding, type: Type, use: Span) -> None:
    bound = _bound(checker.session, item, parameter)
    if isinstance(bound, Item):
        impls.require_impl(checker, type, bound, use, parameter)
        impls.check_conformance(checker.session, type, bound)
    elif bound and not in_domain(bound.name.lower(), type):
        note = f"`{bound.name}` is {describe_domain(bound.name.lower())}"
        message = f"`{type}` is not a `{bound.name}`"
        raise checker.error("unsatisfied-bound", message, use, related=[(parameter, "required here")], note=note)


def struct_instance(checker: expressions.Checker, item: Item, known: Bindings, use: Span) -> Struct:
    bindings = infer(checker, item, known, (), use)
    checker.session.site = use
    with functions.noting_use(checker.session, item, bindings, use):
        return declarations.struct(checker.session, item, bindings)


def interface_bounds(session: Session, item: Item) -> dict[str, Item]:
    """The parameters of a function, `Self` among them, that are known only by an interface."""
    bounds = {each.name.text: _bound(session, item, each) for each in _parameters(item)}
    if item.owner and isinstance(item.owner.node, ast.Interface):
        bounds["Self"] = item.owner
    return {name: bound for name, bound in bounds.items() if isinstance(bound, Item)}


@query
def archetype(session: Session, interface: Item, name: str) -> Struct:
    return Struct(name, [], interface.name, origin=Archetype(interface))


def check_names(checker: expressions.Checker, declaration: ast.Function | ast.Struct) -> None:
    """Report the names in a generic declaration that no use of it could find, even if there is no use."""
    declared = {"Self", *checker.scope}
    used: list[ast.Name] = []
    waiting = [(node, True) for node in ast.children(declaration)]
    while waiting:
        node, is_certain = waiting.pop()
        own = getattr(node, "name", None)
        if isinstance(node, (ast.Named, ast.For)) and not isinstance(node, ast.Field):
            declared.add(node.name.text)
        if isinstance(node, ast.Name) and is_certain and node is not declaration.name:
            used.append(node)
        # What a use or an option may remove is only parsed, and the words of attributes are no names.
        is_optional = isinstance(node, (ast.ConstIf, ast.ConstSelect, ast.Attribute))
        is_optional |= (isinstance(node, ast.Argument) and own is not None) or find_attribute(node, "cond") is not None
        waiting += [(child, is_certain and not is_optional) for child in ast.children(node) if child is not own]

    def check(name: ast.Name) -> None:
        if name.text not in PREDECLARED and not names.find(checker.session, checker.namespace, name.text):
            if name.text not in checker.namespace.by_name:
                raise checker.unknown_name(name)

    checker.each(check, [name for name in used if name.text not in declared])
