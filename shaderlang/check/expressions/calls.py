"""Calls: what is called, and the arguments of the user's own functions."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from shaderlang.check.declarations import functions, generics, impls
from shaderlang.check.expressions import access, constructors, intrinsic_calls, literals, matching, methods
from shaderlang.check.resolutions import Bindings, Callee, Resolution, Template, describe
from shaderlang.diagnostics import Label, Reported
from shaderlang.diagnostics.wording import count
from shaderlang.ir import tree
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Constant, Place, Value
from shaderlang.ir.types import RAY_QUERY, Array, Field, Pointer, Type
from shaderlang.modules.index import Item
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

Receiver = tuple[Value, ast.Expression]


def call(checker: Checker, node: ast.Call, expected: Type | None) -> Value:
    try:
        callee, receiver = _callee(checker, node.callee)
    except Reported:
        check_alone(checker, node.arguments)
        raise
    if isinstance(callee, Operation):
        if receiver:
            return methods.call(checker, callee, receiver, node)
        return intrinsic_calls.call(checker, callee, node, expected)
    expected = expected if expected and expected.is_plain else None
    if isinstance(callee, Callee):
        return _user_call(checker, callee, receiver, node, expected)
    if isinstance(callee, Type):
        return constructors.construct(checker, callee, node)
    if isinstance(callee, Template):
        if callee.family == "bitcast":
            return intrinsic_calls.bitcast(checker, callee, node)
        if callee.family == "const_assert":
            return intrinsic_calls.const_assert(checker, node)
        return constructors.construct_inferred(checker, callee, node, expected)
    if isinstance(callee, Item) and isinstance(callee.node, ast.Struct):
        return constructors.construct_generic(checker, callee, node, expected)
    related = [(callee.root.span, "this variable hides anything else of its name")] if isinstance(callee, Place) else []
    message = f"`{node.callee.spelling}` is {describe(callee)}, not a function"
    raise checker.error("not-callable", message, node.callee, related=related)


def _callee(checker: Checker, node: ast.Expression) -> tuple[Resolution, Receiver | None]:
    """What is called, and the value that it is a method of."""
    if isinstance(node, ast.Index) and isinstance(node.base, ast.Member):
        generic, receiver = _callee(checker, node.base)
        return checker.instantiated(generic, node), receiver
    if not isinstance(node, ast.Member):
        return checker.resolve(node), None
    base = checker.resolve(node.base)
    callee: Resolution
    if isinstance(base, Item) and (method := impls.unbound_method(checker.session, base, node.name.text)):
        callee, receiver = Callee(method), None
    elif not isinstance(base, Value):
        callee, receiver = checker.member_of(base, node), None
    else:
        base = literals.with_default_type(checker, base, node.base)
        if isinstance(base.type, Pointer):
            base = access.through_pointer(checker, base, node.base)
        callee, receiver = methods.find(checker, base.type, node.name), (base, node.base)
    checker.session.observe(node, callee)
    return callee, receiver


def check_alone(checker: Checker, arguments: Sequence[ast.Expression]) -> None:
    """Find the errors within the arguments of a call that has its own."""
    for argument in arguments:
        inner = argument.value if isinstance(argument, ast.Argument) else argument
        checker.skipped.append(inner)
        if not isinstance(inner, ast.String):
            with suppress(Reported):
                checker.resolve(inner)


def expect_count(
    checker: Checker, node: ast.Call, name: str, wanted: int, declared: Label | None = None, note: str | None = None
) -> None:
    if len(node.arguments) != wanted:
        if not isinstance(node, ast.ConstSelect):
            check_alone(checker, node.arguments)
        raise miscounted(checker, node, name, wanted, len(node.arguments), declared, note)


def miscounted(
    checker: Checker,
    node: ast.Call,
    name: str,
    wanted: int,
    given: int,
    declared: Label | None = None,
    note: str | None = None,
) -> Reported:
    message = f"`{name}` takes {count(wanted, 'argument')}, but is given {given}"
    return checker.error("argument-count", message, node, related=[declared] if declared else [], note=note)


def without_mode(
    checker: Checker, argument: ast.Expression, mode: str, declared: Label | None = None
) -> ast.Expression:
    """The expression of an argument, which must repeat its parameter's `out` or `inout`."""
    if isinstance(argument, ast.Argument) and argument.mode == mode:
        return argument.value
    if mode == "in":
        return argument
    inner = argument.value if isinstance(argument, ast.Argument) else argument
    checker.skipped.append(inner)
    raise checker.error(
        "argument-mode",
        f"this argument must be marked `{mode}`",
        argument,
        related=[declared] if declared else [],
        help=f"write `{mode} {inner.spelling}`",
        replacement=f"{mode} {inner.spelling}",
    )


def written_argument(checker: Checker, resolved: Resolution, node: ast.Expression, mode: str) -> Place:
    if isinstance(resolved, Place) and resolved.type is RAY_QUERY and mode == "inout":
        checker.last_read[resolved.root] = node.start
        checker.unstarted.pop(resolved.root, None)
        return resolved
    place = checker.writable(resolved, node)
    if place.root.space == "stream":
        help = "write to a variable, and assign that"
        raise checker.error("invalid-argument", f"an output of a mesh cannot be an `{mode}` argument", node, help=help)
    if mode == "inout":
        checker.loaded(place, node)
    # A result that is of no interest still needs somewhere to go, so this counts as a use.
    checker.last_read[place.root] = node.start
    if isinstance(place.type, Array) and place.root.space in tree.SHARED_SPACES:
        message = f"a whole array that other invocations share cannot be an `{mode}` argument"
        note = "copying it back would overwrite their changes"
        raise checker.error("invalid-argument", message, node, note=note, help="pass one element")
    return place


def _user_call(
    checker: Checker, callee: Callee, receiver: Receiver | None, node: ast.Call, expected: Type | None
) -> Value:
    item, declaration = callee.item, callee.item.function
    name, declared = declaration.name.text, (declaration.name, "declared here")
    parameters = declaration.parameters
    if item.has_attribute("entry") or item.has_attribute("test"):
        kind = "an entry point" if item.has_attribute("entry") else "a test"
        raise checker.error(
            "not-callable", f"`{name}` is {kind}, and cannot be called", node.callee, related=[declared]
        )
    if receiver and not (parameters and parameters[0].name.text == "self"):
        help = f"call it on the type: `{receiver[0].type}.{name}(...)`"
        raise checker.error("not-callable", f"`{name}` has no `self`", node.callee, related=[declared], help=help)
    if receiver and _takes_pointer(parameters[0]) and isinstance(place := receiver[0], Place):
        if len(place.path) == 1 and isinstance(place.path[0], tree.Address):
            receiver = place.path[0].offset, receiver[1]
    written = parameters[1:] if receiver else parameters
    expect_count(checker, node, name, len(written), declared)

    # In `Pair.Make(x)`, the arguments of `Pair` are still to be inferred.
    lacks_self = item.owner is not None and "Self" not in dict(callee.bindings)
    is_generic = lacks_self or bool(declaration.generics)
    declared_types: Sequence[Type | None] = [None] * len(written)
    if not is_generic:
        header = _header(checker, item, callee.bindings, node)
        declared_types = header.types[bool(receiver) :]

    def find(index: int) -> tuple[Value | None, ast.Expression]:
        parameter = written[index]
        try:
            inner = without_mode(checker, node.arguments[index], parameter.mode, (parameter, "declared here"))
            return checker.argument(inner, declared_types[index]), inner
        except Reported:
            if is_generic:
                raise
            return None, node.arguments[index]  # The other arguments can still be held against their types.

    found: list[tuple[Value | None, ast.Expression]] = [receiver] if receiver else []
    found += checker.each(find, range(len(written)))
    if is_generic:
        pairs = [
            (parameter.type, value.type, inner)
            for parameter, (value, inner) in zip(parameters, found)
            if parameter.type and value
        ]
        callee = generics.with_inferred_self(checker, callee, pairs, node, expected) if lacks_self else callee
        bindings = generics.infer(checker, callee.item, callee.bindings, pairs, node, expected)
        header = _header(checker, callee.item, bindings, node)

    if header.instruction:
        from shaderlang.check.expressions import instruction_calls

        return instruction_calls.call(checker, header, header.instruction, found, node)
    arguments: list[Value] = []
    resources: list[functions.Resource] = []

    def check(index: int) -> None:
        (resolved, inner), type, parameter = found[index], header.types[index], parameters[index]
        if type is None or resolved is None:
            checker.skipped.append(inner)
            raise Reported
        if not type.is_resource:
            is_read = parameter.mode == "in"
            resolved = (
                checker.loaded(resolved, inner)
                if is_read
                else written_argument(checker, resolved, inner, parameter.mode)
            )
        argument = matching.passed(checker, resolved, matching.Parameter(type, (parameter, "declared here")), inner)
        if type.is_resource:
            resources.append(_resource(tree.as_place(argument), arguments))
        else:
            arguments.append(argument)

    checker.each(check, range(len(found)))
    signature = functions.signature(checker.session, header, tuple(resources))
    checker.mentions.setdefault(signature, node)
    if header.result is None:
        raise Reported
    return tree.Call(signature.result, signature, arguments, node)


def _takes_pointer(parameter: ast.Parameter) -> bool:
    return isinstance(parameter.type, ast.Index) and parameter.type.base.spelling == "ptr"


def _header(checker: Checker, item: Item, bindings: Bindings, node: ast.Call) -> functions.Header:
    checker.session.site = node.callee
    if not bindings:
        return functions.header(checker.session, item, bindings)
    with functions.noting_use(checker.session, item, bindings, node):
        return functions.header(checker.session, item, bindings)


def _resource(place: Place, arguments: list[Value]) -> functions.Resource:
    """Which image or buffer is passed. Only the indices that lead to it are added to the arguments."""
    steps: list[functions.ResourceStep] = []
    for step in place.steps():
        if isinstance(step, Field):
            steps.append(step)
        elif isinstance(step, Constant):
            steps.append(step.data)
        else:
            is_marked = access.is_non_uniform(step)
            steps.append((step.type, is_marked))
            arguments.append(step.arguments[0] if is_marked and isinstance(step, Apply) else step)
    return place.root, tuple(steps)
