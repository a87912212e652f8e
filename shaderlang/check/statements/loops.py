"""The three loops of SL, as the one loop of the typed tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shaderlang.check import attributes
from shaderlang.check.expressions import literals, matching, methods
from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.specialization import is_specialized
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attributes import UNROLL
from shaderlang.ir.tree import Apply, Constant, Place, Value, Variable
from shaderlang.ir.types import BOOL, I32, INT_LITERAL, U32, Array, Type, is_integer, scalar_of
from shaderlang.query import FAILED
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.statements.body import BodyChecker

#: A loop's condition and step, and what starts each of its passes.
Head = tuple[Value, tree.Assign | None, Callable[[], object]]


def while_loop(checker: BodyChecker, node: ast.While) -> None:
    _loop(checker, node, (checker.condition(node.condition), None, lambda: None))


def for_loop(checker: BodyChecker, node: ast.For) -> None:
    def check() -> None:
        try:
            head = _range(checker, node, node.last) if node.last else _each(checker, node)
        except Reported:
            checker.is_incomplete = True
            head = (tree.Convert(BOOL, tree.TRUE), None, lambda: checker.bind(node.name, FAILED))
        _loop(checker, node, head)

    checker.emit(tree.Block(node, checker.nested(check, node, counts=False)[0]))


def _loop(checker: BodyChecker, node: ast.While | ast.For, head: Head) -> None:
    condition, step, start_pass = head
    unroll = attributes.read(checker, node.attributes, Site.LOOP).get(UNROLL)

    def check() -> None:
        start_pass()
        checker.statements(node.body.statements if isinstance(node.body, ast.Block) else [node.body])

    body, _, is_left = checker.breakable(node, check)
    if not isinstance(condition, Constant):
        checker.emit(tree.Loop(node, condition, body, step, unroll))
    elif condition.data:
        checker.emit(tree.Loop(node, None, body, step, unroll), completes=is_left)


def _range(checker: BodyChecker, node: ast.For, last: ast.Expression) -> Head:
    step = node.step and ast.ungrouped(node.step)
    counts_down = isinstance(step, ast.Unary) and step.operator == "-" and isinstance(step.operand, ast.Number)
    if counts_down and isinstance(step, ast.Unary):
        step = step.operand
    nodes = [node.first, last, *([step] if step else [])]
    values = list(checker.agreeing(checker.values(nodes), nodes))
    for value, written in zip(values, nodes):
        if value.type.size == 1 and scalar_of(value.type).is_float:
            message = f"a `for` counts integers, but this is {literals.name_of(value.type)}"
            help = f"use a `while`, or count the steps and scale the counter: `first + f32({node.name.text}) * step`"
            raise checker.error("type-mismatch", message, written, help=help)
    with_type = [index for index, value in enumerate(values) if value.type is not INT_LITERAL]
    typed = min(with_type, key=lambda index: literals.is_provisional(values[index]), default=None)
    type = I32 if typed is None else matching.integer(checker, values[typed], nodes[typed]).type
    because = None if typed is None else (nodes[typed], f"this is `{type}`")
    if step and not counts_down and isinstance(given := values[2], Constant) and given.type.size == 1:
        counts_down = given.data < 0
        values[2] = _magnitude(given, type) if counts_down else given
    first, end, *steps = checker.each(
        lambda i: matching.coerce(checker, values[i], type, nodes[i], because), range(len(nodes))
    )
    stride = steps[0] if steps else Constant(type, 1)
    if node.step and isinstance(stride, Constant) and stride.data == 0:
        raise checker.error("invalid-loop", "a step of 0 never ends the loop", node.step)

    counter = tree.whole(checker.declare(node.name, first, node, expects_use=False))
    checker.counters.add(counter.root)
    may_turn = scalar_of(type).is_signed and not isinstance(stride, Constant) and is_specialized(stride)
    end, stride = checker.to_temporary(end, "end", node), checker.to_temporary(stride, "stride", node)
    condition: Value = Apply(BOOL, ops.GREATER if counts_down else ops.LESS, [counter, end], node)
    if may_turn:
        # The loop must run as it would had the option been set with `-D`.
        is_negative = Apply(BOOL, ops.LESS, [stride, Constant(type, 0)], node)
        condition = tree.Conditional(BOOL, is_negative, Apply(BOOL, ops.GREATER, [counter, end], node), condition)
    advance = Apply(type, ops.SUBTRACT if counts_down else ops.ADD, [counter, stride], node)
    return condition, tree.Assign(node, counter, advance), lambda: None


def _magnitude(step: Constant, counter: Type) -> Constant:
    """What to subtract for a negative step. The least integer wraps to itself, and so needs no negating."""
    return step if step.data == scalar_of(counter).least else Constant(step.type, -step.data)


def _each(checker: BodyChecker, node: ast.For) -> Head:
    if isinstance(node.first, ast.Member) and node.first.base.spelling.endswith("."):
        from shaderlang.diagnostics.habits import RANGE

        message, advice = RANGE
        raise checker.error("foreign-syntax", message, node.first, help=advice)
    array = checker.resolve(node.first)
    if not (isinstance(array, Place) and isinstance(array.type, Array)):
        array = literals.with_default_type(checker, checker.loaded(array, node.first), node.first)
    if not isinstance(array.type, Array):
        help = (
            f"to count, write `for {node.name.text} in 0 -> {node.first.spelling}`" if is_integer(array.type) else None
        )
        raise checker.error(
            "invalid-loop", f"`for` walks an array or a range, not `{array.type}`", node.first, help=help
        )
    type = array.type
    array = (
        checker.with_temporary_indices(array)
        if isinstance(array, Place)
        else checker.to_temporary(array, "elements", node.first)
    )
    index = tree.whole(Variable("index", U32, node))
    element = checker.loaded(tree.part(array, index, node.first), node.first)
    length = methods.size_of(checker, array, type, node.first)

    checker.emit(tree.Declare(node, index.root, Constant(U32, 0)))
    step = tree.Assign(node, index, Apply(U32, ops.ADD, [index, Constant(U32, 1)], node))
    return (
        Apply(BOOL, ops.LESS, [index, length], node),
        step,
        lambda: checker.declare(node.name, element, node, expects_use=False),
    )
