"""Holds entry points to a profile and to `[limits]`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress

from shaderlang.diagnostics import Diagnostic, Report, Reported
from shaderlang.ir.stages import Stage
from shaderlang.link.program import EntryPoint, Program
from shaderlang.source import Span
from shaderlang.targets import ENVIRONMENTS, GLSL_VERSIONS, LIMITS, PROFILE_TARGETS, Backend, Settings
from shaderlang.targets.profiles.demands import Demand, demands_of, shares_of
from shaderlang.targets.profiles.features import refuse_unmet
from shaderlang.targets.profiles.table import NO_PROFILE, PROFILES, Profile

_LATEST_ES = GLSL_VERSIONS["glsl-es"][-1]
_BY_SLOT = "it is counted by its slot, so those below it count too, whatever has them"
_ADDED_SHARED = "some of them show the target's compiler that all invocations reach a barrier"


def profile_of(settings: Settings) -> Profile:
    return PROFILES[settings.profile] if settings.profile else NO_PROFILE


def limits_of(settings: Settings, stage: Stage) -> dict[str, int]:
    profile = profile_of(settings)
    return {**profile.limits, **profile.stage_limits.get(stage, {}), **dict(settings.limits)}


def hold(
    program: Program, entry: EntryPoint, settings: Settings, start: Callable[[str, Settings], Backend]
) -> list[Diagnostic]:
    """The errors of one entry point. `start` gives the back end of a target."""
    report = Report()
    profile, limits = profile_of(settings), limits_of(settings, entry.stage)
    _refuse_excess(demands_of(program, entry, profile), limits, settings, report)
    if settings.profile:
        target = PROFILE_TARGETS[settings.profile]
        backend, refusals = start(target, settings), Report()
        try:
            needs = backend.needs(program, entry, refusals)
        except Reported:
            # A target refuses some of what is past a limit too, and that has been said.
            latest = start(target, settings._replace(target_env=ENVIRONMENTS[-1], glsl_version=_LATEST_ES))
            return report.diagnostics or _blamed(refusals.diagnostics, latest, program, entry, settings.profile)
        if not report.diagnostics and (added := backend.added_shared(program, entry)):
            size = sum(shares_of(each, profile).get("shared_bytes", 0) for each in [*entry.globals, *added])
            demand = Demand("shared_bytes", size, entry.function.signature.span)
            _refuse_excess([demand], limits, settings, report, _ADDED_SHARED)
        if not report.diagnostics:
            _refuse_excess(_slots(backend, program, entry, profile), limits, settings, report, _BY_SLOT)
        if not report.diagnostics:
            refuse_unmet(needs.each, settings.profile, profile, settings.features, report)
    return report.diagnostics


def too_long(entry: EntryPoint, instructions: int, settings: Settings) -> list[Diagnostic]:
    report = Report()
    demand = Demand("instructions", instructions, entry.function.signature.span)
    _refuse_excess([demand], dict(settings.limits), settings, report)
    return report.diagnostics


def _slots(backend: Backend, program: Program, entry: EntryPoint, profile: Profile) -> Iterator[Demand]:
    for table, end, span in backend.slots_taken(program, entry):
        if table in profile.slots:
            yield Demand(profile.slots[table], end, span)


def _refuse_excess(
    demands: Iterable[Demand], limits: Mapping[str, int], settings: Settings, report: Report, note: str | None = None
) -> None:
    """For each limit that is passed, the most that is asked, at the first place that passes it."""
    past: dict[str, list[Demand]] = {}
    for demand in demands:
        if demand.amount > limits.get(demand.limit, demand.amount):
            past.setdefault(demand.limit, []).append(demand)
    told: set[Span] = set()
    for name, found in past.items():
        span, amount = found[0].span, max(each.amount for each in found)
        if span not in told:
            told.add(span)
            owner = "`[limits]`" if name in dict(settings.limits) else f"`{settings.profile}`"
            message = f"too many {LIMITS[name]}: {amount}, where {owner} allows {limits[name]}"
            help = f"if all your devices have more, set `{name}` under `[limits]` in `shc.toml`"
            report.error("exceeds-profile", message, span, note=note, help=help)


def _blamed(
    refusals: list[Diagnostic], latest: Backend, program: Program, entry: EntryPoint, profile: str
) -> list[Diagnostic]:
    """What a later version of the target has is past the profile, and the rest is past the target."""
    remaining = Report()
    with suppress(Reported):
        latest.needs(program, entry, remaining)
    places = {each.span for each in remaining.diagnostics}
    note = f"that is the version of `{profile}`"
    return [each if each.span in places else each.replace(code="exceeds-profile", notes=(note,)) for each in refusals]
