"""Where control goes."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.tree import Body, Statement

_LOOPS = (tree.Loop, tree.Range)


def jumps_in(body: Body, word: str) -> list[tree.Jump]:
    """The `break`s or the `continue`s that leave these statements."""
    found = []
    waiting = list(body)
    while waiting:
        statement = waiting.pop()
        if isinstance(statement, tree.Jump) and statement.word == word:
            found.append(statement)
        elif not isinstance(statement, _LOOPS) and not (word == "break" and isinstance(statement, tree.Switch)):
            waiting += tree.own_statements(statement)
    return found


def completes(body: Body) -> bool:
    """Whether control can reach the end, in some variant."""
    return all(_completes(each) for each in body)


def _completes(statement: Statement) -> bool:
    match statement:
        case tree.Jump():
            return statement.goes_on
        case tree.Return() | tree.Failure():
            return False
        case tree.Block():
            return completes(statement.body)
        case tree.If():
            return not statement.otherwise or _completes(statement.then) or _completes(statement.otherwise)
        case tree.Conditional():
            return completes(statement.then) or completes(statement.otherwise)
        case tree.Loop():
            is_endless = isinstance(statement.condition, tree.Literal) and statement.condition.value
            return not is_endless or bool(jumps_in([statement.body], "break"))
        case tree.Switch():
            return any(completes(case.body) or jumps_in(case.body, "break") for case in statement.cases)
        case tree.Evaluate(value=tree.Intrinsic(traits=traits)):
            return tree.Trait.ENDS_STAGE not in traits
    return True


def replaced(body: Body, replace: Callable[[Statement], Body | None]) -> list[Statement]:
    """With each statement, at any depth, replaced by those that `replace` gives for it, if any."""

    def block(old: tree.Block) -> tree.Block:
        return evolve(old, body=replaced(old.body, replace))

    result: list[Statement] = []
    for statement in body:
        if (new := replace(statement)) is not None:
            result += new
            continue
        match statement:
            case tree.Block():
                statement = block(statement)
            case tree.If():
                statement = evolve(
                    statement, then=block(statement.then), otherwise=statement.otherwise and block(statement.otherwise)
                )
            case tree.Loop() | tree.Range():
                statement = evolve(statement, body=block(statement.body))
            case tree.Switch():
                statement = evolve(
                    statement, cases=[evolve(case, body=replaced(case.body, replace)) for case in statement.cases]
                )
            case tree.Conditional():
                statement = evolve(
                    statement, then=replaced(statement.then, replace), otherwise=replaced(statement.otherwise, replace)
                )
        result.append(statement)
    return result


def declarations_of(body: Body) -> list[tree.Declare]:
    """Those whose scope is that of these statements, on any side."""
    found = []
    for statement in body:
        if isinstance(statement, tree.Declare):
            found.append(statement)
        elif isinstance(statement, tree.Conditional):
            found += declarations_of([*statement.then, *statement.otherwise])
    return found


def as_assignments(body: Body, declarations: list[tree.Declare]) -> list[Statement]:
    """For variables that are now declared earlier."""

    moved = set(declarations)

    def assignment(statement: Statement) -> Body | None:
        if not isinstance(statement, tree.Declare) or statement not in moved:
            return None
        place = tree.reference(statement.variable)
        return [
            tree.Evaluate(statement.at, tree.Assign(place.type, [place, each], "="))
            for each in tree.own_values(statement)
        ]

    return replaced(body, assignment)
