"""Gives each case of a `switch` all that it runs, since none falls through in SL.

case 0: a(); case 1: b(); break;   ->   case 0: { a(); b(); } case 1: { b(); } default: { }
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Storage
from shaderlang.glsl.ir.tree import Body, Case, Statement
from shaderlang.glsl.lower.flow import as_assignments, completes, declarations_of
from shaderlang.glsl.problems import Budget


def lower_switch(switch: tree.Switch, budget: Budget) -> list[Statement]:
    """The bodies of its cases have been lowered."""
    cases = _joined(switch.cases)
    shared = _shared_declarations(cases)
    bodies = [as_assignments(case.body, shared) if shared else list(case.body) for case in cases]
    for index in reversed(range(len(cases) - 1)):
        if completes(bodies[index]):
            budget.spend(
                len(list(tree.statements_in(bodies[index + 1]))) + len(tree.values_in(bodies[index + 1])), switch.at
            )
            bodies[index] += bodies[index + 1]
    cases = [evolve(case, body=_without_last_break(body)) for case, body in zip(cases, bodies)]
    default = [each for each in cases if None in each.labels] or [Case(switch.at, [None], [])]
    result = evolve(switch, cases=[each for each in cases if each not in default] + default)
    declarations: list[Statement] = [tree.Declare(each.at, each.variable, None) for each in shared]
    return (
        [tree.Block(switch.at, [*declarations, result])]
        if any(each.variable.hides for each in shared)
        else [*declarations, result]
    )


def _joined(cases: Sequence[Case]) -> list[Case]:
    """Labels with nothing between them make one case."""
    result: list[Case] = []
    for case in cases:
        if result and not tree.without_comments(result[-1].body):
            last = result.pop()
            comments = [tree.Comment(case.at, case.before)] if case.before.strip() else []
            case = Case(last.at, [*last.labels, *case.labels], [*last.body, *comments, *case.body], last.before)
        result.append(case)
    return result


def _shared_declarations(cases: Sequence[Case]) -> list[tree.Declare]:
    """Those whose variable a later case names."""
    shared: list[tree.Declare] = []
    later = set()
    for case in reversed(cases):
        shared[:0] = [each for each in declarations_of(case.body) if each.variable in later]
        later |= {part.variable for part in tree.values_in(case.body) if isinstance(part, tree.Reference)}
    for each in shared:
        each.variable.storage, each.variable.is_reassigned = Storage.LOCAL, True
    return shared


def _without_last_break(body: Body) -> list[Statement]:
    statements = tree.without_comments(body)
    last = statements[-1] if statements else None
    if isinstance(last, tree.Jump) and last.word == "break":
        return _without_last_break([each for each in body if each is not last])
    if isinstance(last, tree.Block):
        inner = _without_last_break(last.body)
        return [
            new
            for each in body
            for new in ([each] if each is not last else inner if len(statements) == 1 else [evolve(last, body=inner)])
        ]
    return list(body)
