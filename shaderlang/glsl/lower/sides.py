"""Keeps a variable that a side of a conditional declares in scope after it. In SL, braces would end its scope.

    #ifdef A                       let x: f32;
    float x = 1; f(x);       ->    const if (A) { x = 1; f(x); }
    #endif

Where it cannot be declared earlier, each declaration gets a `const if` of its own, without braces.
"""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from attrs import evolve

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Variable
from shaderlang.glsl.ir.tree import Body, Conditional, Statement
from shaderlang.glsl.ir.types import Numeric
from shaderlang.glsl.lower.flow import as_assignments, declarations_of
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition


def lower_sides(conditional: Conditional, totals: Counter[Variable]) -> list[Statement]:
    """`totals` counts the declarations of each variable in the whole function."""
    outliving = [each for each in declarations_of([conditional]) if each.variable.outlives_side]
    if not outliving or is_bare([conditional]):
        return [conditional]
    counts = Counter([each.variable for each in outliving])
    if all(count >= totals[each] and not each.is_pinned and not each.hides for each, count in counts.items()):
        for variable in counts:
            variable.is_reassigned = True
        return [*[_declaration(conditional, each) for each in counts], *as_assignments([conditional], outliving)]
    result: list[Statement] = []
    for (where, declaration), run in groupby(
        _flat([conditional], ALWAYS), lambda each: (each[0], isinstance(each[1], tree.Declare) and each[1])
    ):
        statements = [statement for _, statement in run]
        if not declaration and not tree.without_comments(statements):
            result += statements
        else:
            result.append(evolve(conditional, condition=where, then=statements, otherwise=[]))
    return result


def _declaration(conditional: Conditional, variable: Variable) -> Statement:
    declaration = tree.Declare(conditional.at, variable, None)
    where = NEVER
    for condition, statement in _flat([conditional], ALWAYS):
        if isinstance(statement, tree.Declare) and statement.variable is variable:
            where |= condition
    # Any other type may be missing on the other sides.
    is_plain = where.is_always or isinstance(variable.type, Numeric)
    return declaration if is_plain else Conditional(conditional.at, where, [declaration], [])


def is_bare(body: Body) -> bool:
    """Whether each side is at most one statement, which needs no braces."""
    statements = tree.without_comments(body)
    if len(statements) == 1 and isinstance(only := statements[0], Conditional):
        is_dangling = bool(only.otherwise) and any(isinstance(each, (Conditional, tree.If)) for each in only.then)
        return is_bare(only.then) and is_bare(only.otherwise) and not is_dangling
    return len(statements) < 2


def _flat(body: Body, condition: Condition) -> list[tuple[Condition, Statement]]:
    pieces = []
    for statement in body:
        if isinstance(statement, Conditional):
            pieces += _flat(statement.then, condition & statement.condition)
            pieces += _flat(statement.otherwise, condition & ~statement.condition)
        else:
            pieces.append((condition, statement))
    return pieces
