"""What exploration works on and leaves behind: tasks, their runs, and the places in them."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

import attrs

from shaderlang.query import SKIPPED, Answer, Key, Observation
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.space import Cube, agree
from shaderlang.variants.units import Unit, Units

#: A choice of more options than this comes from one piece that reads many, and would fit with no other.
_MOST_MERGED = 8


@attrs.define(eq=False)
class Run:
    """A task under one choice of options."""

    options: Cube
    answer: Answer
    observations: list[Observation]
    #: The options that each piece read, in order. Under `None`, those read outside any.
    reads: Mapping[Unit | None, Sequence[str]]
    #: Whether it read an option that is not ranged over.
    is_limited: bool
    #: What its task has worked out for each piece, which holds until more types are found to vary.
    known: dict[Unit | None, list[str]] = attrs.Factory(dict)
    sites: dict[Unit | None, Site] = attrs.Factory(dict)

    @cached_property
    def skipped(self) -> list[Span]:
        """The code that its options turn off, in the order of the text."""
        return sorted([span for span, resolved in self.observations if resolved is SKIPPED], key=_start)

    @cached_property
    def _skipped_to(self) -> list[int]:
        return list(accumulate([span.end for span in self.skipped], max))

    def skips(self, span: Span) -> bool:
        before = bisect_right(self.skipped, span.start, key=_start)
        return before > 0 and span.end <= self._skipped_to[before - 1]


def _start(span: Span) -> int:
    return span.start


@attrs.define(eq=False)
class Site:
    """A place in a task, and the options that were found to matter there."""

    task: Task
    unit: Unit | None
    cube: Cube


class Task:
    """A query, where some options are already settled because its arguments came from them."""

    def __init__(self, key: Key, cube: Cube, span: Span, first_use: Site | None) -> None:
        self.key = key
        self.cube = cube
        self.span = span
        #: Options under which it is likely to be part of the program.
        self.witness: Cube = {**first_use.task.witness, **first_use.cube, **cube} if first_use else cube
        self.units = Units(())
        self.runs: list[Run] = []
        self.users: list[Site] = []
        self.callees: dict[Task, None] = {}
        #: The declarations whose types differ between runs. Others pass no dependence on.
        self.varying: set[Unit] = set()

    def options_of(self, run: Run, unit: Unit | None) -> list[str]:
        """All that decides how a piece is checked, in an order that does not depend on what comes later in it."""
        known = run.known
        if unit not in known:
            found = list(run.reads.get(None, ()))
            # The innermost guard has the options of those around it.
            for guard in unit.guards[-1:] if unit else ():
                found += self.options_of(run, guard)
            for declaration in unit.declarations if unit else ():
                passes_on = declaration in self.varying or isinstance(declaration.span, ast.Const)
                for cause in [declaration] if passes_on else declaration.guards[-1:]:
                    found += self.options_of(run, cause)
            known[unit] = list(dict.fromkeys([*found, *run.reads.get(unit, ())]))
        return known[unit]

    def site(self, run: Run, span: Span) -> Site:
        unit = self.units.at(span)
        if unit not in run.sites:
            deciders = [unit] if unit else [None, *self.units.flow]
            cube = {name: run.options[name] for each in deciders for name in self.options_of(run, each)}
            run.sites[unit] = Site(self, unit, {**self.cube, **cube})
        return run.sites[unit]

    def causes(self, run: Run, span: Span) -> Iterable[Site]:
        """An error outside the task's own text came with something that one of its pieces asked about."""
        if self.units.at(span) or not self.units.all:
            return [self.site(run, span)]
        sites = [self.site(run, unit.span) for unit in self.units.all] + [self.site(run, self.span)]
        return {frozenset(site.cube.items()): site for site in reversed(sites)}.values()

    def options_around(self, unit: Unit | None) -> set[str]:
        """Every option that can decide whether a piece is in the code, and what it does."""
        deciders = [unit, *(unit.conditions if unit else ()), *self.units.flow]
        return {name for run in self.runs for each in deciders for name in self.options_of(run, each)} | set(self.cube)

    def observed(self) -> Iterator[tuple[Run, Span, object]]:
        return ((run, span, resolved) for run in self.runs for span, resolved in run.observations)


class Agenda:
    """The choices of options that some run of a task must yet agree with."""

    def __init__(self, start: Cube) -> None:
        self._start = start
        self._seen: set[frozenset[tuple[str, str]]] = set()
        self._pending: deque[Cube] = deque()
        #: The options that any choice has had. One that has them all leaves nothing to add.
        self._names: set[str] = set()
        #: For each option and value, a bit for each run that was given it. Any other run has the option at its start.
        self._having: defaultdict[tuple[str, str], int] = defaultdict(int)
        self._setting: defaultdict[str, int] = defaultdict(int)
        self._runs = 0

    def add(self, cubes: Iterable[Cube]) -> None:
        for cube in cubes:
            if not self._is_done(cube) and (identity := frozenset(cube.items())) not in self._seen:
                self._seen.add(identity)
                self._pending.append(cube)
                self._names.update(cube)

    def note(self, cube: Cube) -> None:
        for name, value in cube.items():
            self._having[name, value] |= 1 << self._runs
            self._setting[name] |= 1 << self._runs
        self._runs += 1

    def take(self) -> Cube | None:
        """The next, joined with those that do not contradict it: one run then serves many pieces."""
        while self._pending:
            if not self._is_done(cube := self._pending.popleft()):
                merged = dict(cube)
                for other in self._pending if len(cube) <= min(_MOST_MERGED, len(self._names) - 1) else ():
                    if len(other) <= _MOST_MERGED and agree(merged, other) and not self._is_done(other):
                        merged |= other
                return merged
        return None

    def _is_done(self, cube: Cube) -> bool:
        agreeing = (1 << self._runs) - 1
        for name, value in cube.items():
            agreeing &= self._having[name, value] | (~self._setting[name] if value == self._start[name] else 0)
        return agreeing != 0
