"""The options that "all variants" ranges over, and the combinations that are permitted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import prod

from shaderlang import limits
from shaderlang.check import names
from shaderlang.check.declarations import options, top_level
from shaderlang.diagnostics import Reported
from shaderlang.ir.attributes import CONSTANT_ID
from shaderlang.ir.program import Choice
from shaderlang.modules.index import Item, SourceModule, declared_namespaces
from shaderlang.query import Memo, Session, key_of, query
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants import fields
from shaderlang.variants.fields import EMPTY, FULL, SHAPE, ShapedSession

#: The values of some options, as text. The others are at their start.
Cube = Mapping[str, str]


class Range:
    """A plain class, since every `shc build` imports it."""

    def __init__(self, values: Sequence[Choice], start: str) -> None:
        self.values = values
        #: The text of its default, or of its first value if it has none.
        self.start = start


@query
def option_items(session: Session, root: SourceModule) -> tuple[Item, ...]:
    """The options of a file and its imports, under any options."""
    return tuple(item for each in declared_namespaces(root) for item in each.eager if isinstance(item.node, ast.Option))


def option_ranges(session: Session, root: SourceModule) -> dict[str, Range]:
    """Those with a known list of values, less any that the session or the file sets, or that have a `constant_id`."""
    ranges: dict[str, Range] = {}
    fixed = {*session.options, *[item.name.text for item in root.namespace.eager_of[ast.Setting]]}
    for item in option_items(session, root):
        name = item.name.text
        # An option's own errors are for the variants that have it to report.
        with suppress(Reported), session.quietly():
            if CONSTANT_ID in top_level.attributes_of(session, item):
                fixed.add(name)
            elif values := options.choices(session, item):
                known = ranges[name].values if name in ranges else values
                spelled = set(map(options.spell, values))
                shared = [each for each in known if options.spell(each) in spelled] or known
                ranges.setdefault(name, Range(shared, options.spell(shared[0]))).values = shared
                default = options.default(session, item)
                if known is values and default and options.spell(default) in spelled:
                    ranges[name].start = options.spell(default)
    return {name: each for name, each in ranges.items() if name not in fixed}


def forbidding_item(session: Session, root: SourceModule) -> Item | None:
    """An option whose `requires` forbids the session's options."""
    return next((item for item in _requiring_items(session, root) if _forbids(session, item)), None)


@query
def _requiring_items(session: Session, root: SourceModule) -> tuple[Item, ...]:
    return tuple([item for item in option_items(session, root) if item.has_attribute("requires")])


@query
def _forbids(session: Session, item: Item) -> bool:
    with suppress(Reported), session.quietly():
        return names.exists(session, item) and not options.is_permitted(session, item)
    return False


def texts(ranges: Mapping[str, Range]) -> dict[str, list[str]]:
    return {name: list(dict.fromkeys(map(options.spell, each.values))) for name, each in ranges.items()}


def agree(first: Cube, second: Cube) -> bool:
    return all(first.get(name, value) == value for name, value in second.items())


def joined(first: Cube, second: Cube) -> Cube | None:
    """`None` if they disagree."""
    return {**first, **second} if agree(first, second) else None


class OverBudget(Exception):
    def __init__(self, span: Span, options: Iterable[str]) -> None:
        self.span = span
        self.options = [name for name in options if name != SHAPE]


class Space:
    """All variants of one shader, with a memo of its own and a budget for looking at them."""

    def __init__(self, root: SourceModule, fixed: Mapping[str, str]) -> None:
        self._root = root
        self._fixed = fixed
        self._memo = Memo()
        self.budget: float = limits.VARIANT_CHECKS
        self.start: Cube = {}
        ranges = option_ranges(self.session({}), root)
        self.values = texts(ranges)
        self.start = {name: each.start for name, each in ranges.items()}

    @property
    def size(self) -> int:
        return prod(map(len, self.values.values()))

    def options(self, cube: Cube) -> dict[str, str]:
        return {**self._fixed, **self.start, **cube}

    def session(self, cube: Cube) -> Session:
        return Session(self._memo, self.options(cube), Span(self._root.file.source, 0, 0), self._root.as_main)

    def cubes(self, names: Iterable[str]) -> Iterator[Cube]:
        listed = list(names)
        return (dict(zip(listed, values)) for values in product(*[self.values[name] for name in listed]))

    def spend(self, checks: float, span: Span, cube: Cube) -> None:
        self.budget -= checks
        if self.budget < 0:
            raise OverBudget(span, cube)

    def is_permitted(self, cube: Cube) -> bool:
        return forbidding_item(self.session(cube), self._root) is None

    def permitted_completion(self, cube: Cube) -> Cube | None:
        """These options, with as many others changed as their `requires` call for."""
        session = self.session(cube)
        item = forbidding_item(session, self._root)
        if item is None:
            return cube
        settled = dict(cube)
        for name in session.options_behind(key_of(_forbids, item)):
            if name in self.values and name not in settled:
                for value in self.values[name]:
                    if value != self.start[name] and (found := self.permitted_completion({**settled, name: value})):
                        return found
                settled[name] = self.start[name]
        return None


class Model:
    """The space as exploration sees it: with answers that say how they came about, and perhaps with `SHAPE`."""

    def __init__(self, space: Space, root: SourceModule, has_shapes: bool) -> None:
        self.space = space
        self._root = root
        self._memo = Memo(observes=True)
        self._conditions = fields.conditions(root, space.values, space.session) if has_shapes else {}
        #: The options that shapes stand in for, each with the value that keeps its fields.
        self.full: dict[str, str] = {}
        #: The same options, by the names of their fields.
        self.fields: dict[str, list[str]] = {}
        for field, needed in self._conditions.values():
            self.full |= needed
            self.fields.setdefault(field, []).extend(needed)
        self.values = {**space.values, SHAPE: [FULL, EMPTY]}
        self.start = {**space.start, SHAPE: FULL}
        self._lacking: dict[str | None, set[str]] = {FULL: set(), EMPTY: set(self.full)}

    def add_shapes(self, names: Sequence[str]) -> None:
        """Range over the shapes in which one of these options is turned, too."""
        self._lacking |= {name: self._going_with(name, self._root) for name in names}
        self.values[SHAPE] = [FULL, *names, EMPTY]

    def _going_with(self, name: str, root: SourceModule) -> set[str]:
        """An option, and those whose `requires` then keeps them from having their fields too."""
        lacking, turned = {name}, {name}
        while item := forbidding_item(self.space.session({**self.full, **self._turned(turned)}), root):
            if (other := item.name.text) in turned or other not in self.full:
                break
            turned.add(other)
            if not self.is_possible({**self._turned([name]), other: self.full[other]}):
                lacking.add(other)
        return lacking

    def session(self, cube: Cube) -> Session:
        given = {SHAPE: FULL, **self.space.options(cube)}
        session = ShapedSession(self._memo, given, Span(self._root.file.source, 0, 0), self._root.as_main)
        session.conditions, session.lacking = self._conditions, self._lacking
        return session

    def real(self, cube: Cube, alike: Sequence[Cube] = ()) -> Cube | None:
        """What a cube demands of the real options, or `None` if its shape rules it out.

        `alike` has all the cubes under which one thing happens. If it does with every field, but not once some option
        is turned, it needs that option's fields.
        """
        rest = {name: value for name, value in cube.items() if name != SHAPE}
        if SHAPE not in cube:
            return rest
        shapes = {each.get(SHAPE) for each in alike if agree(each, rest)}
        explored = self.values[SHAPE][1:-1] if FULL in shapes and None not in shapes else ()
        needed = {name: self.full[name] for name in explored if name not in shapes}
        return joined(rest, {**needed, **self._turned([cube[SHAPE]] if cube[SHAPE] in self.full else [])})

    def is_possible(self, cube: Cube) -> bool:
        real = self.real(cube)
        return real is not None and self.space.permitted_completion(real) is not None

    def background(self, cube: Cube) -> Cube:
        """The real options that come nearest to the rest of its shape."""
        return {} if SHAPE not in cube else self._turned(self.full) if cube[SHAPE] == EMPTY else self.full

    def _turned(self, names: Iterable[str]) -> Cube:
        return {name: value for name in names for value in self.values[name] if value != self.full[name]}
