"""Holds a control stage to SL's rule: each invocation gives its own outputs, and the first those of the patch."""

from __future__ import annotations

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.builtin_variables import BUILTINS
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.effects import written_operands
from shaderlang.glsl.ir.symbols import Storage, Variable
from shaderlang.glsl.problems import unsupported
from shaderlang.glsl.program.entries import Entry

_INVOCATION = BUILTINS["gl_InvocationID"]


def _is_of_patch(variable: Variable | None) -> bool:
    if variable is None or variable.is_arrayed:
        return False
    return variable.storage is Storage.OUTPUT or (variable.builtin is not None and "tesc" in variable.builtin.output_of)


def _written(body: tree.Body) -> list[tree.Value]:
    return [part.operands[index] for part in tree.values_in(body) for index in written_operands(part)]


class Patch:
    def __init__(self, entry: Entry) -> None:
        self._body = [statement for function in entry.functions for statement in function.body or ()]
        assigned = {tree.variable_of(each) for each in _written(self._body)}
        #: The locals that are the invocation's index, and those that depend on it.
        self._copies: set[Variable] = set()
        self._dependent: set[Variable] = set()
        for statement in tree.statements_in(self._body):
            if isinstance(statement, tree.Declare) and statement.value:
                if self.is_own_index(statement.value) and statement.variable not in assigned:
                    self._copies.add(statement.variable)
                if self._depends(statement.value):
                    self._dependent.add(statement.variable)

    def is_own_index(self, value: tree.Value) -> bool:
        value = value.operands[0] if isinstance(value, tree.Convert) else value
        return isinstance(value, tree.Reference) and (
            value.variable.builtin is _INVOCATION or value.variable in self._copies
        )

    def _depends(self, *values: tree.Value) -> bool:
        variables = [part.variable for part in tree.parts_of(*values) if isinstance(part, tree.Reference)]
        return any(each.builtin is _INVOCATION or each in self._dependent for each in variables)

    def _is_for_the_first(self, condition: tree.Value) -> bool:
        if not isinstance(condition, tree.Operator) or len(condition.operands) != 2:
            return False
        left, right = condition.operands
        if condition.operator == "&&":
            return all(self._is_for_the_first(each) or not self._depends(each) for each in (left, right))
        left, right = (right, left) if condition.operator == "==" and self.is_own_index(right) else (left, right)
        return self.is_own_index(left) and (condition.operator, integer_of(right)) in (("==", 0), ("<", 1))

    def check(self) -> None:
        """Refuse a value of the patch that an invocation other than the first may be the one to give or to need."""
        waits = False
        of_the_first: set[tree.Statement] = set()
        for statement in tree.statements_in(self._body):
            if statement in of_the_first:
                continue
            values = tree.own_values(statement)
            others = list(tree.own_statements(statement)) if self._depends(*values) else []
            if isinstance(statement, tree.If) and others and self._is_for_the_first(statement.condition):
                of_the_first.update(tree.statements_in([others.pop(0)]))
            places = [
                *_written(others),
                *[each for each in _written([statement]) if not others and self._depends(*each.operands[1:])],
            ]
            if any(_is_of_patch(tree.variable_of(each)) for each in places):
                raise unsupported("an output of the patch that an invocation other than the first writes", statement.at)
            parts = tree.parts_of(*values)
            targets = {
                tree.root_of(part.operands[0])
                for part in parts
                if isinstance(part, tree.Assign) and part.operator == "="
            }
            if waits and any(
                isinstance(each, tree.Reference) and each not in targets and _is_of_patch(each.variable)
                for each in parts
            ):
                raise unsupported("reading an output of the patch after a `barrier()`", statement.at)
            waits = waits or any(isinstance(each, tree.Intrinsic) and tree.Trait.WAITS in each.traits for each in parts)
