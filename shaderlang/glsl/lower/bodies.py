"""Lowers the body of a function, from the inside out."""

from __future__ import annotations

from collections import Counter

from attrs import evolve

from shaderlang.glsl import limits
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.effects import Effects
from shaderlang.glsl.ir.symbols import Function
from shaderlang.glsl.ir.tree import Body, Statement
from shaderlang.glsl.ir.types import VOID
from shaderlang.glsl.lower.effects import Hoister
from shaderlang.glsl.lower.flow import completes
from shaderlang.glsl.lower.loops import lower_loop
from shaderlang.glsl.lower.sides import lower_sides
from shaderlang.glsl.lower.switches import lower_switch
from shaderlang.glsl.problems import Budget


def lower_body(function: Function, body: Body, effects: Effects) -> list[Statement]:
    statements = _Lowering(effects, body).statements(body)
    if function.result != VOID and completes(statements):
        # GLSL lets a function end without its result, which is then undefined.
        undefined = build.temporary(function.at, "undefined", function.result)
        statements += [tree.Declare(function.at, undefined, None), tree.Return(function.at, tree.reference(undefined))]
    return statements


class _Lowering:
    def __init__(self, effects: Effects, body: Body) -> None:
        self._effects = effects
        self._totals = Counter([each.variable for each in tree.statements_in(body) if isinstance(each, tree.Declare)])
        self._budget = Budget("cases that fall through repeat more nodes than", limits.REPEATED)

    def statements(self, body: Body, is_side: bool = False) -> list[Statement]:
        result: list[Statement] = []
        is_reached = True
        for index, statement in enumerate(body):
            if isinstance(statement, tree.Comment):
                result.append(statement)
            elif isinstance(statement, tree.Jump) and statement.goes_on and tree.without_comments(body[index + 1 :]):
                # SL would take what follows a bare `discard` for dead, though a helper runs it.
                result.append(
                    tree.If(statement.at, build.boolean(True), tree.Block(statement.at, [statement], has_braces=False))
                )
            elif is_reached or isinstance(statement, tree.Declare):
                lowered = self._statement(statement)
                if isinstance(statement, tree.Conditional) and not is_side:
                    lowered = (
                        lower_sides(lowered[0], self._totals) if isinstance(lowered[0], tree.Conditional) else lowered
                    )
                result += lowered
                is_reached = is_reached and not isinstance(statement, (tree.Return, tree.Jump))
        return result

    def _block(self, block: tree.Block) -> tree.Block:
        return evolve(block, body=self.statements(block.body))

    def _statement(self, statement: Statement) -> list[Statement]:
        hoister = Hoister(self._effects, statement.at)
        steps: list[Statement] = []
        match statement:
            case tree.Evaluate():
                value, steps = hoister.postponing(statement.value)
                hoister.run(value)
                return hoister.before + steps
            case tree.Declare(value=tree.Value() as value):
                if not statement.variable.hides:
                    value, steps = hoister.postponing(value)
                statement = evolve(statement, value=hoister.value(value))
            case tree.Return(value=tree.Value() as value):
                statement = evolve(statement, value=hoister.value(value))
            case tree.Block():
                statement = self._block(statement)
            case tree.If():
                otherwise = statement.otherwise and self._block(statement.otherwise)
                statement = tree.If(
                    statement.at, hoister.value(statement.condition), self._block(statement.then), otherwise
                )
            case tree.Loop():
                return lower_loop(statement, self._effects, self.statements)
            case tree.Switch():
                cases = [evolve(case, body=self.statements(case.body)) for case in statement.cases]
                switch = tree.Switch(statement.at, hoister.value(statement.selector), cases)
                return hoister.before + lower_switch(switch, self._budget)
            case tree.Conditional():
                sides = [self.statements(each, is_side=True) for each in (statement.then, statement.otherwise)]
                statement = evolve(statement, then=sides[0], otherwise=sides[1])
        return [*hoister.before, statement, *steps]
