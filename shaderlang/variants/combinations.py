"""Lists the combinations of options that `requires` and `where` leave, without trying all the others.

Options get their values one by one. After each, every rule is evaluated over the sets of values that its parts may
still have, and one that cannot hold ends that branch. The search then goes back to the last option that the rule read.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from shaderlang.check import names
from shaderlang.check.declarations import options
from shaderlang.check.expressions import checking
from shaderlang.diagnostics import Reported
from shaderlang.ir.attributes import REQUIRES
from shaderlang.ir.program import Choice
from shaderlang.modules.index import Item, SourceModule, find_attribute
from shaderlang.query import Key, Session, key_of, query
from shaderlang.syntax import ast
from shaderlang.variants import where as conditions
from shaderlang.variants.space import option_items

#: The option of a `requires`, or the text of a `where`; and an expression in it that must hold.
Rule = tuple[Item | str, ast.Expression]
#: What an expression may still come to, or `None` if that is not known.
Values = set[int] | None

#: Up to here every integer type computes alike. Larger numbers, and floats, are left to the checker.
_GREATEST = 127
#: After so many parts of rules evaluated in vain, the rest is listed unsifted: rules can state what no search solves.
_PATIENCE = 300_000
#: As how many of them one counts that the checker has to work out.
_CHECKER_COST = 50
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "&&": operator.and_,
    "||": operator.or_,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Combinations:
    """In the order of `itertools.product`. None that is permitted is missing, but the caller must still test each."""

    def __init__(
        self,
        session_for: Callable[[Mapping[str, str]], Session],
        root: SourceModule,
        fixed: Mapping[str, str],
        axes: Mapping[str, Sequence[str]],
        where: str | None = None,
    ) -> None:
        self._session_for, self._root = session_for, root
        self._names, self._axes = list(axes), list(axes.values())
        self._places = {name: place for place, name in enumerate(axes)}
        #: The first `_depth` axes are settled, and the others have any of their values.
        self._options = {**fixed, **{name: values[0] for name, values in axes.items()}}
        self._depth = 0
        #: The settled axes that the latest rule has read.
        self._read: set[int] = set()
        self._known: dict[Key, dict[tuple[str, ...], dict[tuple[str, ...], Any]]] = {}
        self._patience = _PATIENCE
        self._rules = _rules(session_for(dict(self._options)), root, where)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        # For each settled axis: the rules that were open before it, its untried values, and what made the others fail.
        frames: list[tuple[list[Rule], Iterator[str], set[int]]] = []
        rules = self._rules
        while True:
            self._depth = len(frames)
            undecided = self._undecided(rules) if self._patience > 0 else []
            if undecided and len(frames) < len(self._axes):
                frames.append((undecided, iter(self._axes[len(frames)]), set()))
                culprits = {len(frames) - 1}
            elif undecided is None:
                culprits = self._read
            else:
                settled = [[self._options[name]] for name in self._names[: len(frames)]]
                yield from product(*settled, *self._axes[len(frames) :])
                culprits, self._patience = set(range(len(frames))), _PATIENCE if self._patience > 0 else 0
            while True:
                if not culprits:
                    return
                del frames[max(culprits) + 1 :]
                rules, untried, reasons = frames[-1]
                reasons |= culprits - {len(frames) - 1}
                if (value := next(untried, None)) is not None:
                    self._options[self._names[len(frames) - 1]] = value
                    break
                culprits = reasons

    def _undecided(self, rules: list[Rule]) -> list[Rule] | None:
        """Those that may yet fail, or `None` if one has."""
        found = []
        for owner, node in rules:
            self._read = set()
            binds = {1} if isinstance(owner, str) else self._tried(key_of(_is_changed, owner))
            if binds == {0}:
                continue
            values = self._values(owner, node) if binds == {1} else None
            if values == {0}:
                return None
            if values != {1}:
                found.append((owner, node))
        return found

    def _values(self, owner: Item | str, node: ast.Expression) -> Values:
        found = None
        if isinstance(node, ast.Group):
            return self._values(owner, node.inner)
        if isinstance(node, ast.Unary) and node.operator == "!":
            found = {int(not each) for each in self._values(owner, node.operand) or (0, 1)}
        elif isinstance(node, ast.Ternary):
            truths = self._values(owner, node.condition) or (0, 1)
            arms = [self._values(owner, node.then if truth else node.otherwise) for truth in truths]
            found = set[int]().union(*filter(None, arms)) if all(arms) else None
        elif isinstance(node, ast.Binary) and node.operator in _OPERATORS:
            unknown = {0, 1} if node.operator in ("&&", "||") else None
            left, right = self._values(owner, node.left) or unknown, self._values(owner, node.right) or unknown
            if left and right:
                found = {int(_OPERATORS[node.operator](a, b)) for a in left for b in right}
        if found and min(found) >= 0 and max(found) <= _GREATEST:
            return found
        return self._tried(key_of(_number, self._root, owner, node))

    def _tried(self, key: Key) -> Values:
        """What a query gives, if it reads at most one option that is not settled."""
        value, open_names = self._ask(key)
        if len(open_names) != 1:
            return None if open_names or value is None else {value}
        found, name = set(), open_names[0]
        for each in self._axes[self._places[name]]:
            self._options[name] = each
            value, others = self._ask(key)
            if value is None or set(others) - {name}:
                return None
            found.add(value)
        return found

    def _ask(self, key: Key) -> tuple[int | None, list[str]]:
        """The answer under the present options, and those behind it that are not settled."""
        self._patience -= 1
        known = self._known.setdefault(key, {})
        for behind, answers in known.items():
            if (given := tuple(map(self._options.__getitem__, behind))) in answers:
                break
        else:
            session = self._session_for(dict(self._options))
            value = session.ask(key)
            self._patience -= _CHECKER_COST
            behind = tuple(name for name in session.options_behind(key) if name in self._places)
            answers, given = known.setdefault(behind, {}), tuple(map(self._options.__getitem__, behind))
            answers[given] = value
        self._read.update(place for name in behind if (place := self._places[name]) < self._depth)
        return answers[given], [name for name in behind if self._places[name] >= self._depth]


def _rules(session: Session, root: SourceModule, where: str | None) -> list[Rule]:
    whole: list[Rule] = []
    for item in option_items(session, root):
        if (attribute := find_attribute(item.node, REQUIRES.name)) and attribute.arguments:
            whole.append((item, attribute.arguments[0]))
    if where is not None:
        with suppress(Reported):
            whole.append((where, conditions.condition(session, root, where)[1]))
    return [(owner, part) for owner, node in whole for part in conditions.operands(node)]


@query
def _is_changed(session: Session, item: Item) -> int:
    """A `requires` holds only for an option that is not at its default."""
    with suppress(Reported), session.quietly():
        if names.exists(session, item):
            option = options.option(session, item)
            return int(option.default is None or _identity(option.value) != _identity(option.default))
    return 0


def _identity(choice: Choice) -> object:
    return choice[1] if isinstance(choice, tuple) else options.spell(choice)


@query
def _number(session: Session, root: SourceModule, owner: Item | str, node: ast.Expression) -> int | None:
    """`None` for an error too, which is for the test of a whole variant to report."""
    with suppress(Reported), session.quietly():
        if isinstance(owner, str):
            checker = conditions.condition(session, root, owner, node)[0]
        else:
            checker = checking.Checker(session, owner.namespace)
        data = checker.constant(node).data
        return int(data) if isinstance(data, int) and 0 <= data <= _GREATEST else None
    return None
