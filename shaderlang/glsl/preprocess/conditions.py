"""The conditions under which a piece of source is present.

A condition has a formula, which is printed, and a binary decision diagram, which tells exactly whether two conditions
can hold together. The diagram's variables are the tests that `!`, `&&` and `||` do not take apart.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

import attrs

from shaderlang.glsl import limits
from shaderlang.glsl.problems import Budget, OverLimit
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.glsl.preprocess.macros import Macro


#: A formula of so few terms stays as its author wrote it.
_SHORT = 6


@attrs.frozen(eq=False)
class Operation:
    operator: str
    operands: tuple[Formula, ...]


#: An integer expression of the preprocessor. A macro in it is an option, or a constant that SL keeps.
Formula: TypeAlias = "int | Macro | Operation"


@attrs.frozen(eq=False)
class _Decision:
    logic: Logic
    variable: int
    low: _Diagram
    high: _Diagram


_Diagram: TypeAlias = "_Decision | bool"


class Logic:
    """The diagrams of one import. Equal ones are the same object."""

    def __init__(self) -> None:
        self._tests: dict[str, _Diagram] = {}
        self._variables: dict[str, int] = {}
        #: The variable of each test that has been made. Several files may have their own macro for one.
        self._of_formulas: dict[Formula, int] = {}
        self._unequal: dict[str, _Diagram] = {}
        self._decisions: dict[tuple[int, _Diagram, _Diagram], _Decision] = {}
        self._choices: dict[tuple[_Diagram, _Diagram, _Diagram], _Diagram] = {}

    def start_file(self, at: Span) -> None:
        self.at = at
        #: Whether the file tests a macro that has a value, and so could do with fewer sides.
        self.has_constants = False
        self._budget = Budget("the conditionals of this file combine in more ways than", limits.CONDITION_STEPS)

    def test(self, key: str, formula: Formula, compared: str | None = None) -> Condition:
        """The variable of that key. Those that say `compared` equals some number exclude each other."""
        if key not in self._tests:
            diagram = self._decision(len(self._tests), False, True)
            self._variables[key] = len(self._tests)
            if compared is not None:
                others = self._unequal.get(compared, True)
                self._unequal[compared] = self.choose(diagram, False, others)
                diagram = self.choose(diagram, others, False)
            self._tests[key] = diagram
        self._of_formulas[formula] = self._variables[key]
        return Condition(self._tests[key], formula, 1)

    def respelled(self, condition: Condition) -> Condition:
        """With a formula of the same tests that follows the decisions of its diagram."""
        tests: dict[int, Formula] = {}
        waiting = [condition.formula]
        for formula in waiting:
            if formula in self._of_formulas:
                tests[self._of_formulas[formula]] = formula
            if isinstance(formula, Operation):
                waiting += formula.operands
        known: dict[_Diagram, Condition] = {True: ALWAYS, False: NEVER}

        def spelled(diagram: _Diagram) -> Condition:
            if isinstance(diagram, _Decision) and diagram not in known:
                self._budget.spend(1, self.at)
                # A test that the formula lacks is for another number of a macro, and counts as failed.
                known[diagram] = low = spelled(diagram.low)
                if diagram.variable in tests:
                    test = Condition(self._decision(diagram.variable, False, True), tests[diagram.variable], 1)
                    known[diagram] = _either(test, spelled(diagram.high), low)
            return known[diagram]

        return attrs.evolve(spelled(condition.diagram), diagram=condition.diagram)

    def choose(self, test: _Diagram, high: _Diagram, low: _Diagram) -> _Diagram:
        if isinstance(test, bool) or high is low:
            return high if test else low
        key = (test, high, low)
        if key not in self._choices:
            self._budget.spend(1, self.at)
            # The newest variable is at the top, so that a chain of `#elif` grows by one decision a link.
            top = max([each.variable for each in key if isinstance(each, _Decision)])
            lows, highs = zip(*[_sides(each, top) for each in key])
            low, high = self.choose(lows[0], lows[1], lows[2]), self.choose(highs[0], highs[1], highs[2])
            self._choices[key] = self._decision(top, low, high)
        return self._choices[key]

    def _decision(self, variable: int, low: _Diagram, high: _Diagram) -> _Diagram:
        if low is high:
            return low
        return self._decisions.setdefault((variable, low, high), _Decision(self, variable, low, high))


def _sides(diagram: _Diagram, variable: int) -> tuple[_Diagram, _Diagram]:
    is_decided_here = isinstance(diagram, _Decision) and diagram.variable == variable
    return (diagram.low, diagram.high) if isinstance(diagram, _Decision) and is_decided_here else (diagram, diagram)


def _choose(test: _Diagram, high: _Diagram, low: _Diagram) -> _Diagram:
    return (high if test else low) if isinstance(test, bool) else test.logic.choose(test, high, low)


@attrs.frozen
class Condition:
    """Conditions are equal if they hold in the same variants."""

    diagram: _Diagram
    formula: Formula = attrs.field(eq=False)
    terms: int = attrs.field(eq=False)

    @property
    def is_always(self) -> bool:
        return self.diagram is True

    @property
    def is_never(self) -> bool:
        return self.diagram is False

    def meets(self, other: Condition) -> bool:
        return _choose(self.diagram, other.diagram, False) is not False

    def implies(self, other: Condition) -> bool:
        return _choose(self.diagram, other.diagram, True) is True

    def decides(self, other: Condition) -> bool | None:
        """The value that the other has wherever this holds, if it has just one."""
        return True if self.implies(other) else None if self.meets(other) else False

    def __invert__(self) -> Condition:
        if isinstance(self.diagram, bool):
            return NEVER if self.diagram else ALWAYS
        formula = self.formula
        if isinstance(formula, Operation) and formula.operator == "!":
            return Condition(_choose(self.diagram, False, True), formula.operands[0], self.terms)
        return Condition(_choose(self.diagram, False, True), Operation("!", (formula,)), self.terms)

    def __and__(self, other: Condition) -> Condition:
        return _shortest(_joined("&&", self, other))

    def __or__(self, other: Condition) -> Condition:
        return _shortest(_joined("||", self, other))


def _joined(operator: str, first: Condition, second: Condition) -> Condition:
    left, right = first.diagram, second.diagram
    diagram = _choose(left, right, False) if operator == "&&" else _choose(left, True, right)
    if isinstance(diagram, bool):
        return ALWAYS if diagram else NEVER
    if diagram is left or diagram is right:
        return first if diagram is left else second
    return Condition(diagram, Operation(operator, (first.formula, second.formula)), first.terms + second.terms)


def _either(test: Condition, high: Condition, low: Condition) -> Condition:
    when_true = high if high.implies(low) else _joined("&&", high, test)
    when_false = low if low.implies(high) else _joined("&&", low, ~test)
    return _joined("||", when_false, when_true)


def _shortest(condition: Condition) -> Condition:
    """Joining the sides of conditionals repeats their tests, which the diagram does not."""
    if condition.terms <= _SHORT or isinstance(condition.diagram, bool):
        return condition
    logic = condition.diagram.logic
    shortest = min(condition, logic.respelled(condition), key=lambda each: each.terms)
    if shortest.terms > limits.CONDITION_TERMS:
        raise OverLimit("a condition in this file has more terms than", limits.CONDITION_TERMS, logic.at)
    return shortest


ALWAYS = Condition(True, 1, 0)
NEVER = Condition(False, 0, 0)
