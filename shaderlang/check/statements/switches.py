"""The `switch` statement."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.check.expressions import literals
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Value
from shaderlang.ir.types import Enum, is_integer
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.statements.body import BodyChecker


def switch(checker: BodyChecker, node: ast.Switch) -> None:
    bodies: list[Body] = []
    completes = False
    try:
        selector = _selector(checker, node.selector)
        labels = _labels(checker, node, selector)
    except Reported:
        selector = None
    for case in node.cases:
        body, reaches_end, is_left = checker.breakable(node, partial(checker.statements, case.body.statements))
        bodies.append(body)
        completes |= reaches_end or is_left
    if selector is None:
        checker.is_reachable &= completes or not node.cases
        raise Reported
    # Where every member has a case, the last takes stray values.
    default = labels.index([]) if [] in labels else len(labels) - 1
    cases = [(numbers, body) for index, (numbers, body) in enumerate(zip(labels, bodies)) if index != default]
    checker.emit(tree.Switch(node, selector, cases, bodies[default]), completes)


def _selector(checker: BodyChecker, node: ast.Expression) -> Value:
    selector = literals.with_default_type(checker, checker.value(node), node)
    if not is_integer(selector.type) and not isinstance(selector.type, Enum):
        raise checker.error("invalid-switch", f"`switch` takes an integer or an enum, not `{selector.type}`", node)
    return selector


def _labels(checker: BodyChecker, node: ast.Switch, selector: Value) -> list[list[int]]:
    """The numbers of each case, which for `default` are none."""
    type = selector.type
    seen: dict[int | None, ast.Case | ast.Expression] = {}

    def claim(number: int | None, span: ast.Case | ast.Expression) -> None:
        if seen.setdefault(number, span) is not span:
            what = "`default`" if number is None else f"a case for `{span.spelling}`"
            raise checker.error(
                "invalid-switch", f"there is already {what}", span, related=[(seen[number], "it is here")]
            )

    def label(label: ast.Expression) -> int:
        number: int = checker.constant(label, type, (node.selector, f"this is `{type}`")).data
        claim(number, label)
        return number

    def case_labels(case: ast.Case) -> list[int]:
        if not case.labels:
            claim(None, case)
        return checker.each(label, case.labels)

    labels = checker.each(case_labels, node.cases)
    if sum(map(len, labels)) > limits.SWITCH_LABELS:
        raise checker.session.over_limit("this switch has more labels than", limits.SWITCH_LABELS, node.selector)
    if None in seen:
        return labels
    if not isinstance(type, Enum):
        raise checker.error(
            "invalid-switch", "a switch on an integer needs a `default`", node.selector, help="add `default: { }`"
        )
    if missing := [f"{type}.{name}" for name, number in type.members.items() if number not in seen]:
        help = "add the missing cases, or a `default`"
        raise checker.error(
            "invalid-switch", f"this switch has no case for {quoted(missing)}", node.selector, help=help
        )
    return labels
