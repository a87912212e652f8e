"""Calls of the user's own functions and methods."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import accumulate
from typing import TYPE_CHECKING

from shaderlang.check import names
from shaderlang.check.declarations import functions, generics, top_level
from shaderlang.check.expressions import access, arguments, calls, matching
from shaderlang.check.expressions.arguments import Given, Mismatch
from shaderlang.check.origins import Generated
from shaderlang.check.resolutions import Bindings, Callee
from shaderlang.diagnostics import Reported
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.tree import Apply, Constant, Place, Signature, Value, Variable
from shaderlang.ir.types import VOID, Field, Pointer, Type
from shaderlang.modules.index import Item
from shaderlang.query import Session, query
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


def call(
    checker: Checker, callee: Callee, receiver: calls.Receiver | None, node: ast.Call, expected: Type | None
) -> Value:
    item, parameters = callee.item, callee.declaration.function.parameters
    declared = (callee.declaration.name, "declared here")
    if not item.may_be_overloaded:
        kind = "an entry point" if item.has_attribute("entry") else "a test"
        message = f"`{item.name.text}` is {kind}, and cannot be called"
        raise checker.error("not-callable", message, node.callee, related=[declared])
    indices = arguments.arranged(callee, receiver[0] if receiver else None, node)
    if isinstance(indices, Mismatch):
        calls.check_alone(checker, node.arguments)
        raise checker.error(
            indices.code,
            indices.message,
            indices.span,
            related=[declared],
            help=indices.help,
            replacement=indices.replacement,
        )
    types = known_types(checker, callee, node)

    def find(position: int) -> Given:
        index, argument = indices[position], node.arguments[position]
        try:
            parameter = parameters[index]
            inner = calls.without_mode(checker, argument, parameter.mode, (parameter, "declared here"), True)
            return Given(index, checker.argument(inner, types[index] if types else None), inner)
        except Reported:
            if types is None:
                raise
            return Given(index, None, argument)  # The other arguments can still be held against their types.

    given = [*received(checker, callee, receiver), *checker.each(find, range(len(indices)))]
    if types is None and checker.has_bare_constants and _has_bare_constants(checker, given):
        from shaderlang.check.expressions import overloading

        given = overloading.with_fitting_constants(checker, callee, given, node, expected)
    return made(checker, callee, given, node, expected)


def _has_bare_constants(checker: Checker, given: Sequence[Given]) -> bool:
    from shaderlang.check.expressions.bare_constants import can_write_in

    return any(each.value and can_write_in(checker, each.value, each.node) for each in given)


def received(checker: Checker, callee: Callee, receiver: calls.Receiver | None) -> list[Given]:
    """The receiver as the first argument. A method that takes a pointer gets the one that was followed."""
    if receiver is None:
        return []
    value, node = receiver
    step = value.path[0] if isinstance(value, Place) and len(value.path) == 1 and not value.swizzle else None
    if isinstance(step, tree.Address) and _takes_pointer(checker.session, callee.item):
        value = step.offset
    return [Given(0, value, node)]


def _takes_pointer(session: Session, method: Item) -> bool:
    """Told from the syntax, since the header may need generic arguments that the receiver is to give."""
    written = method.function.parameters[0].type
    if isinstance(written, ast.Index):
        return written.base.spelling == "ptr"
    item = names.find_dotted(session, method.namespace, written.spelling) if written else None
    if item is None or not isinstance(item.node, ast.Alias):
        return False
    return isinstance(top_level.resolve(session, item), Pointer)


def _lacks_self(callee: Callee) -> bool:
    """In `Pair.Make(x)`, the arguments of `Pair` are still to be inferred."""
    return callee.item.owner is not None and "Self" not in dict(callee.bindings)


def known_types(checker: Checker, callee: Callee, node: ast.Expression) -> Sequence[Type | None] | None:
    """The types of the parameters, unless the arguments have a say in them."""
    if callee.item.function.generics or _lacks_self(callee):
        return None
    return _header(checker, callee.item, callee.bindings, node).types


def header_for(
    checker: Checker, callee: Callee, given: Sequence[Given], node: ast.Expression, expected: Type | None
) -> functions.Header:
    parameters, bindings = callee.item.function.parameters, callee.bindings
    if callee.item.function.generics or _lacks_self(callee):
        pairs = [
            (type, each.value.type, each.node)
            for each in sorted(given, key=lambda each: each.index)
            if (type := parameters[each.index].type) and each.value
        ]
        callee = generics.with_inferred_self(checker, callee, pairs, node, expected) if _lacks_self(callee) else callee
        bindings = generics.infer(checker, callee.item, callee.bindings, pairs, node, expected)
    return _header(checker, callee.item, bindings, node)


def _header(checker: Checker, item: Item, bindings: Bindings, node: ast.Expression) -> functions.Header:
    checker.session.site = node.callee if isinstance(node, ast.Call) else node
    if not bindings:
        return functions.header(checker.session, item, bindings)
    with functions.noting_use(checker.session, item, bindings, node):
        return functions.header(checker.session, item, bindings)


def made(
    checker: Checker, callee: Callee, given: Sequence[Given], node: ast.Expression, expected: Type | None
) -> Value:
    """The call, once it is known what is called. The arguments are in the order in which they are written."""
    header = header_for(checker, callee, given, node, expected)
    if len(given) < len(header.types):
        given = [*given, *_defaults(checker, callee, header, given, node)]
    if header.instruction:
        from shaderlang.check.expressions import instruction_calls

        return instruction_calls.call(checker, header, header.instruction, given, node)
    #: For each parameter, the values that are passed for it.
    passed: list[list[Value]] = [[] for _ in given]
    resources: dict[int, functions.Resource] = {}

    def check(each: Given) -> None:
        value, type, parameter = each.value, header.types[each.index], header.parameters[each.index]
        if type is None or value is None:
            checker.skipped.append(each.node)
            raise Reported
        is_reference = functions.is_reference(type)
        if not is_reference and parameter.mode == "in":
            value = checker.loaded(value, each.node)
        elif not is_reference:
            value = calls.written_argument(checker, value, each.node, parameter.mode)
        value = matching.passed(checker, value, matching.Parameter(type, (parameter, "declared here")), each.node)
        if is_reference:
            resources[each.index] = _resource(tree.as_place(value), passed[each.index])
        else:
            passed[each.index].append(value)

    checker.each(check, given)
    signature: Signature = functions.signature(
        checker.session, header, tuple([resources[index] for index in sorted(resources)])
    )
    if header.result is None:
        checker.mentions.setdefault(signature, node)
        raise Reported
    values = [value for part in passed for value in part]
    if any(each.index != position for position, each in enumerate(given)):
        starts = list(accumulate(map(len, passed), initial=0))
        order = tuple([slot for each in given for slot in range(starts[each.index], starts[each.index + 1])])
        if _order_matters(signature, values, order):
            signature, values = _reordered(checker.session, signature, order), [values[slot] for slot in order]
    checker.mentions.setdefault(signature, node)
    return tree.Call(signature.result, signature, values, node)


def _defaults(
    checker: Checker, callee: Callee, header: functions.Header, given: Sequence[Given], node: ast.Expression
) -> list[Given]:
    item, bindings = header.item, header.bindings
    if callee.required:
        own = zip(item.function.generics, callee.required.function.generics)
        item = callee.required
        bindings = (bindings[0], *[(theirs.name.text, dict(bindings)[mine.name.text]) for mine, theirs in own])
    left = sorted(set(range(len(header.types))).difference([each.index for each in given]))
    with functions.noting_use(checker.session, item, bindings, node) if item.function.generics else nullcontext():
        return [Given(index, functions.default_of(checker.session, item, bindings, index), node) for index in left]


def _order_matters(signature: Signature, values: Sequence[Value], order: Sequence[int]) -> bool:
    """Whether it shows that the arguments are evaluated, and copied back, in this order and not the parameters'."""
    computed = [slot for slot in order if not isinstance(values[slot], Constant)]
    written = [slot for slot in order if signature.parameters[slot].mode != "in"]
    return written != sorted(written) or (computed != sorted(computed) and any(map(may_have_effects, values)))


@query
def _reordered(session: Session, signature: Signature, order: tuple[int, ...]) -> Signature:
    """A function that takes the same parameters in another order, and passes them on."""
    span = signature.span
    parameters = [Variable(each.name, each.type, each.span, mode=each.mode) for each in signature.parameters]
    forwarded = tree.Call(signature.result, signature, [tree.whole(each) for each in parameters], span)
    starts = [
        tree.Assign(span, tree.whole(each), Constant(each.type, each.type.default))
        for each in parameters
        if each.mode == "out"
    ]
    return functions.with_body(
        Generated(f"{signature.name}_by_name", [parameters[slot] for slot in order], signature.result, span),
        [*starts, tree.Evaluate(span, forwarded) if signature.result is VOID else tree.Return(span, forwarded)],
    )


def _resource(place: Place, values: list[Value]) -> functions.Resource:
    """Which variable is referred to. Only the indices, or the pointer, that lead into it are added to the values."""
    steps: list[functions.ResourceStep] = []
    for step in place.path:
        if isinstance(step, Field):
            steps.append(step)
        elif isinstance(step, Constant):
            steps.append(step.data)
        elif isinstance(step, tree.ByteOffset):
            assert isinstance(step, tree.Address)
            steps.append((step.offset.type, step.layout))
            values.append(step.offset)
        else:
            is_marked = access.is_non_uniform(step)
            steps.append((step.type, is_marked))
            values.append(step.arguments[0] if is_marked and isinstance(step, Apply) else step)
    return place.root, (*steps, *(place.swizzle or ()))
