"""The suspects of `--all-variants --profile`, where the variants are too many to hold each to the profile.

A feature, or a limit on one thing, shows in any variant that has its place. A limit on a sum is safe if all that may be
in any variant is within it together, and is otherwise looked for under all the options that bear on its parts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from shaderlang.ir import tree
from shaderlang.ir.attributes import ENTRY, STAGE_FLAGS
from shaderlang.ir.program import ExternalBlock
from shaderlang.ir.stages import FRAGMENT, Stage
from shaderlang.ir.tree import Variable
from shaderlang.link.program import StageIo
from shaderlang.source import Span
from shaderlang.targets import Settings
from shaderlang.targets.profiles import demands
from shaderlang.targets.profiles.holding import limits_of, profile_of
from shaderlang.targets.profiles.table import Profile
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.space import Cube, joined
from shaderlang.variants.suspects import Search, Suspect, distinct, values_of
from shaderlang.variants.tasks import Site, Task

CODE = "exceeds-profile"


def exceeded(exploration: Exploration, settings: Settings) -> Iterator[Suspect]:
    """The cheap ones first."""
    declared = [
        (variable, site, block)
        for _, task in exploration.externals
        for block, site in values_of(task)
        if isinstance(block, ExternalBlock)
        for external in block.externals
        for variable in external.variables
    ]
    sums = []
    for signature, body, io in distinct(exploration.entry_points):
        stage, start = signature.attributes[ENTRY], Site(body, None, body.cube)
        sites, uses = _reached(body)
        for site in [*sites, *[site for _, site in values_of(io)]]:
            yield Suspect(CODE, None, [site], search=Search.ONCE)
        # Slots and instructions have no bound that is cheap to find, and grow with all that is turned on.
        yield Suspect(CODE, None, [start], [*sites, *[site for _, site, _ in declared]], Search.BOUNDED)
        for variable, site, block in declared:
            if stage in block.attributes.get(STAGE_FLAGS, ()) or variable in uses:
                uses[variable].append(site)
        limits, profile = limits_of(settings, stage), profile_of(settings)
        sums += [Suspect(CODE, None, [start], parts) for parts in _large_sums(stage, uses, io, limits, profile)]
        for value, site in values_of(io):
            if isinstance(value, StageIo) and _is_past(demands.of_interface(stage, value, profile), limits):
                sums.append(Suspect(CODE, None, [site]))
    yield from (Suspect(CODE, None, [site], search=Search.ONCE) for _, site, _ in declared)
    yield from sums


def _reached(body: Task) -> tuple[list[Site], defaultdict[Variable, list[Site]]]:
    """A place for each choice of options that changes what an entry point may run, and the uses of its variables."""
    ways: list[tuple[Task, Cube]] = [(body, body.cube)]
    seen = {body}
    sites: dict[object, Site] = {}
    uses: defaultdict[Variable, list[Site]] = defaultdict(list)
    for task, way in ways:
        for run, span, resolved in task.observed():
            own = task.site(run, span)
            site = Site(task, own.unit, {**way, **own.cube})
            sites.setdefault((task, own.unit, frozenset(site.cube.items())), site)
            if isinstance(resolved, tree.Place) and resolved.root.space != "function":
                uses[resolved.root].append(site)
        for callee in task.callees.keys() - seen:
            seen.add(callee)
            calls = [use.cube for use in callee.users if use.task is task]
            ways.append((callee, next(filter(None, [joined(way, each) for each in calls]), {**way, **calls[0]})))
    return list(sites.values()), uses


def _large_sums(
    stage: Stage, uses: Mapping[Variable, list[Site]], io: Task, limits: Mapping[str, int], profile: Profile
) -> Iterator[list[Site]]:
    """For each limit that all its parts together may pass, the places of those."""
    # One declaration is another variable wherever its type differs, and counts once.
    amounts: defaultdict[str, dict[tuple[Span, str], int]] = defaultdict(dict)
    places: defaultdict[str, list[Site]] = defaultdict(list)
    for variable, sites in uses.items():
        for limit, amount in demands.shares_of(variable, profile).items():
            key = (variable.span, variable.name)
            amounts[limit][key] = max(amounts[limit].get(key, 0), amount)
            places[limit] += sites
        if _is_past(demands.of_buffer(variable, profile), limits):
            yield sites
    interfaces = [(value, site) for value, site in values_of(io) if isinstance(value, StageIo)]
    for limit, parts in amounts.items():
        start = max([demands.starts_of(each).get(limit, 0) for each, _ in interfaces], default=0)
        applies = limit in limits and (limit != "fragment_outputs" or stage is FRAGMENT)
        if applies and start + sum(parts.values()) > limits[limit]:
            yield [*places[limit], *[site for _, site in interfaces if start]]


def _is_past(found: Iterator[demands.Demand], limits: Mapping[str, int]) -> bool:
    return any(each.amount > limits.get(each.limit, each.amount) for each in found)
