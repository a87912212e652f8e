"""`shc check --all-variants`: shows that every variant compiles, or finds the fewest options that break one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import prod

from shaderlang import limits
from shaderlang.diagnostics import Diagnostic, Report
from shaderlang.diagnostics.wording import quoted
from shaderlang.modules.index import SourceModule
from shaderlang.source import Span
from shaderlang.targets import Settings
from shaderlang.variants.dead_code import warn_of_dead_code
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.fields import EMPTY, FULL, SHAPE
from shaderlang.variants.rules import all_suspects
from shaderlang.variants.space import Cube, Model, OverBudget, Space, agree, joined
from shaderlang.variants.suspects import Search, Suspect
from shaderlang.variants.telling_shapes import telling_shapes

#: Checks and links the variant with these options.
Analyse = Callable[[Mapping[str, str]], Iterable[Diagnostic]]
Identity = tuple[object, ...]

_MOST_EXPLAINED = 50
#: Up to this many variants are each held to a profile.
_MOST_HELD = 256


def _points_at(diagnostic: Diagnostic, span: Span) -> bool:
    """One that is blamed on a material has its own place as the first related one."""
    return any(each.start == span.start for each in [diagnostic.span, *[each for each, _ in diagnostic.related[:1]]])


def _identity(code: str, span: Span) -> Identity:
    return code, span.source, span.start


def check_all_variants(
    root: SourceModule, fixed: Mapping[str, str], analyse: Analyse, settings: Settings
) -> list[Diagnostic]:
    """The errors and warnings of all permitted variants, each once, with the options that bring it about.

    `settings` are those that `analyse` holds a variant to.
    """
    space = Space(root, fixed)
    search = _Search(space, analyse)
    report = Report()
    search.run({})
    try:
        warn_of_dead_code(report, _prove(search, root, settings), root)
    except OverBudget as stop:
        if space.size <= limits.VARIANT_CHECKS:
            for cube in space.cubes(space.values):
                search.run(cube)
        else:
            _refuse(report, stop)
    return [*search.explained(), *report.diagnostics]


def _prove(search: _Search, root: SourceModule, settings: Settings) -> Exploration:
    """Settle every suspect. Where the shapes of structs leave one in doubt, do it again with the real structs."""
    model = Model(search.space, root, has_shapes=True)
    try:
        return search.settle(_explored(model, root), settings)
    except OverBudget:
        if not model.full or 2 ** len(model.full) > limits.VARIANT_CHECKS:
            raise
    return search.settle(Exploration(Model(search.space, root, has_shapes=False), root), settings)


def _explored(model: Model, root: SourceModule) -> Exploration:
    budget = model.space.budget
    exploration = Exploration(model, root)
    if not model.full or not (shapes := telling_shapes(exploration)):
        return exploration
    model.add_shapes(shapes)
    model.space.budget = budget
    return Exploration(model, root)


class _Search:
    """Looks for errors in real variants."""

    def __init__(self, space: Space, analyse: Analyse) -> None:
        self.space = space
        self.analyse = analyse
        self._variants: dict[frozenset[tuple[str, str]], dict[Identity, Diagnostic]] = {}
        #: Each with the fewest changes from the start that it has been seen under.
        self.found: dict[Identity, tuple[Diagnostic, Cube]] = {}
        self._settled: set[object] = set()

    def run(self, cube: Cube) -> dict[Identity, Diagnostic] | None:
        """The diagnostics of a permitted variant with these options, if there is one."""
        completed = self.space.permitted_completion(cube)
        return None if completed is None else self._exactly(completed)

    def _exactly(self, cube: Cube) -> dict[Identity, Diagnostic]:
        changes = {name: value for name, value in cube.items() if value != self.space.start[name]}
        key = frozenset(changes.items())
        if key not in self._variants:
            self._variants[key] = {
                _identity(each.code, each.span): each for each in self.analyse(self.space.options(changes))
            }
            for identity, each in self._variants[key].items():
                if identity not in self.found or len(changes) < len(self.found[identity][1]):
                    self.found[identity] = (each, changes)
        return self._variants[key]

    def settle(self, exploration: Exploration, settings: Settings) -> Exploration:
        alike: dict[Identity, list[tuple[Suspect, Cube]]] = {}
        for suspect in all_suspects(exploration):
            if (cube := suspect.cube) is not None:
                identity = _identity(suspect.code, suspect.span) if suspect.span else (suspect,)
                alike.setdefault(identity, []).append((suspect, cube))
        for identity, group in alike.items():
            for suspect, cube in group:
                if identity not in self.found:
                    self._look_for(suspect, cube, [each for _, each in group], exploration)
        if settings.holds:
            self._hold(exploration, settings)
        return exploration

    def _hold(self, exploration: Exploration, settings: Settings) -> None:
        if self.space.size <= _MOST_HELD:
            for cube in self.space.cubes(self.space.values):
                self.run(cube)
            return
        from shaderlang.variants import profile

        for suspect in profile.exceeded(exploration, settings):
            # A long search could only add to the errors that there are.
            if suspect.search is Search.COMPLETE and any(identity[0] == suspect.code for identity in self.found):
                return
            if (modelled := suspect.cube) is not None:
                self._settled.clear()
                self._look_for(suspect, modelled, (), exploration)

    def _look_for(self, suspect: Suspect, modelled: Cube, alike: Sequence[Cube], exploration: Exploration) -> None:
        """`alike` has all the options under which the same error is suspected."""
        model, span = exploration.model, suspect.span
        if span and modelled.get(SHAPE) == FULL and not agree(modelled, model.full):
            # A pipeline's stages are seen under all the options of a run, though most have no say in their errors.
            self.run({name: value for name, value in modelled.items() if name != SHAPE} | model.full)
        cube = model.real(modelled, alike if span else ())
        if cube is None or not model.is_possible(cube):
            return
        key = (suspect.code, span, *[(site.task, site.unit) for site in suspect.sites], frozenset(modelled.items()))
        if key in self._settled:
            return
        self._settled.add(key)
        witness = {name: value for site in suspect.sites for name, value in site.task.witness.items()}
        witness = {**model.background(modelled), **(model.real(witness) or {})}

        for candidate in chain([{**witness, **cube}, cube], self._further(suspect, modelled, cube, exploration)):
            known = len(self._variants)
            found = self.run(candidate) or {}
            if suspect.search is not Search.BOUNDED:
                self.space.spend(len(self._variants) - known, suspect.place, candidate)
            if any(each.code == suspect.code and (not span or _points_at(each, span)) for each in found.values()):
                return

    def _further(self, suspect: Suspect, modelled: Cube, cube: Cube, exploration: Exploration) -> Iterator[Cube]:
        """The other variants that may show a suspect, which its own places under `cube` did not."""
        model = exploration.model
        if suspect.search is Search.ONCE and suspect.seen_under:
            yield from filter(None, [model.real(suspect.seen_under)])
        # What a missing field breaks is suspected under the shape that lacks only it as well.
        if suspect.search is Search.ONCE or modelled.get(SHAPE) == EMPTY:
            return
        leading = exploration.options_leading_to([*suspect.sites, *suspect.others])
        leading -= {SHAPE} if suspect.ignores_shapes else set()
        if SHAPE in leading and suspect.search is Search.COMPLETE:
            raise OverBudget(suspect.place, model.full)
        free = sorted((leading | set(model.full) if SHAPE in leading else leading) - {SHAPE, *cube})
        size = prod(len(self.space.values[name]) for name in free)
        if size <= (limits.VARIANT_CHECKS if suspect.search is Search.COMPLETE else limits.WARNING_CHECKS):
            yield from ({**cube, **rest} for rest in self.space.cubes(free))
        elif suspect.search is Search.COMPLETE:
            raise OverBudget(suspect.place, free)
        else:
            yield from islice(self._likeliest(suspect, cube, model), limits.WARNING_CHECKS)

    def _likeliest(self, suspect: Suspect, cube: Cube, model: Model) -> Iterator[Cube]:
        """As many of the places that have a say as can be there at once, and then each of them alone."""
        wishes = [model.real({**site.task.witness, **site.cube}) for site in suspect.others]
        changes = [each for each in wishes if each and not each.items() <= self.space.start.items()]
        together = cube
        for each in changes:
            together = joined(together, each) or together
        yield together
        distinct = {frozenset(each.items()): each for each in changes}
        yield from filter(None, (joined(cube, each) for each in distinct.values()))

    def explained(self) -> Iterator[Diagnostic]:
        errors = [identity for identity, (each, _) in self.found.items() if each.severity == "error"]
        if errors:
            # One option may do what several were found to.
            for name, values in self.space.values.items():
                for value in values:
                    self.run({name: value})
        warnings = [identity for identity in self.found if identity not in errors]
        for identity in list(self.found):
            cube = self.found[identity][1]
            if identity in errors[:_MOST_EXPLAINED]:
                cube = self._with_those_at_start(identity, self._fewest(identity, cube))
            elif identity in warnings[:_MOST_EXPLAINED]:
                cube = self._fewest(identity, cube)
            diagnostic = self.found[identity][0]
            causes = quoted(f"{name}={cube[name]}" for name in self.space.values if name in cube)
            yield diagnostic.replace(message=f"{diagnostic.message}, with {causes}") if cube else diagnostic

    def _shows(self, identity: Identity, options: Cube) -> bool | None:
        """`None` for a variant that is not permitted."""
        return identity in self._exactly(options) if self.space.is_permitted(options) else None

    def _fewest(self, identity: Identity, cube: Cube) -> Cube:
        """The options that a diagnostic needs away from their start."""
        start = self.space.start
        while spare := next((name for name in cube if self._shows(identity, {**cube, name: start[name]})), None):
            cube = {name: value for name, value in cube.items() if name != spare}
        return cube

    def _with_those_at_start(self, identity: Identity, cube: Cube) -> Cube:
        """Adds the options that must stay at their start for it."""
        needed = {
            name: self.space.start[name]
            for name, values in self.space.values.items()
            if name not in cube and any(self._shows(identity, {**cube, name: value}) is False for value in values)
        }
        return {**cube, **needed}


def _refuse(report: Report, stop: OverBudget) -> None:
    report.error(
        "limit-exceeded",
        f"proving this for all variants takes more than the limit of {limits.VARIANT_CHECKS:,} checks",
        stop.span,
        note=f"it depends on {quoted(stop.options)} together" if stop.options else None,
        help="set some of these options with `-D`, and check once for each of their values",
    )
