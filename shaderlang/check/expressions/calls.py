"""Calls: what is called, and what the arguments of all kinds of call have in common."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from shaderlang.check.declarations import members
from shaderlang.check.expressions import access, constructors, intrinsic_calls, literals, methods, user_calls
from shaderlang.check.resolutions import Callee, Overloads, Resolution, Template, describe
from shaderlang.diagnostics import Label, Reported
from shaderlang.diagnostics.wording import count
from shaderlang.ir import tree
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Place, Value
from shaderlang.ir.types import RAY_QUERY, Array, Pointer, Type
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
        return user_calls.call(checker, callee, receiver, node, expected)
    if isinstance(callee, Overloads):
        from shaderlang.check.expressions import overloading

        return overloading.call(checker, callee.callees, receiver, node, expected)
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
    if isinstance(base, Item) and (found := members.unbound_methods(checker.session, base, node.name.text)):
        callee, receiver = found[0] if len(found) == 1 else Overloads(found), None
    elif not isinstance(base, Value):
        callee, receiver = checker.member_of(base, node), None
    else:
        base = literals.with_default_type(checker, base, node.base)
        if isinstance(base.type, Pointer):
            base = access.through_pointer(checker, base, node.base)
        callee, receiver = methods.find(checker, base.type, node), (base, node.base)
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
    checker: Checker, argument: ast.Expression, mode: str, declared: Label | None = None, may_be_named: bool = False
) -> ast.Expression:
    """The expression of an argument, which must repeat its parameter's `out` or `inout`."""
    inner = argument.value if isinstance(argument, ast.Argument) else argument
    label = argument.name if isinstance(argument, ast.Argument) else None
    written = (argument.mode if isinstance(argument, ast.Argument) else None) or "in"
    if label and not may_be_named:
        raise checker.error("invalid-argument", "this argument cannot be named", label)
    if written == mode:
        return inner
    if mode == "in":
        checker.skipped.append(inner)
        raise checker.error(
            "argument-mode", f"this argument cannot be `{written}`", argument, help=f"remove `{written}`"
        )
    spelling = f"{f'{label.text}: ' if label else ''}{mode} {inner.spelling}"
    checker.skipped.append(inner)
    raise checker.error(
        "argument-mode",
        f"this argument must be marked `{mode}`",
        argument,
        related=[declared] if declared else [],
        help=f"write `{spelling}`",
        replacement=spelling,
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
