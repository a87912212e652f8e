"""The way through every text target: refuse what it lacks, rewrite, print."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Generic, TypeVar

from shaderlang.diagnostics import Report, Reported
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes.module import Module
from shaderlang.passes.polyfills import Library
from shaderlang.source import Span
from shaderlang.targets import Naming, Settings
from shaderlang.targets.text.features import FEATURES, HELP, used_features
from shaderlang.targets.text.plan import Plan

P = TypeVar("P", bound=Plan)


class TextBackend(ABC, Generic[P]):
    #: As messages call the target.
    title: str
    #: Keys of `FEATURES`.
    lacks: Collection[str]

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.polyfills = Library()
        self._latest: P | None = None

    @abstractmethod
    def make_plan(self, program: Program) -> P: ...

    @abstractmethod
    def write(self, module: Module, plan: P) -> str:
        """Run the target's passes, and print."""

    def plan(self, program: Program) -> P:
        if self._latest is None or self._latest.program is not program:
            self._latest = self.make_plan(program)
        return self._latest

    def naming(self, program: Program) -> Naming:
        return self.plan(program).naming()

    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> str:
        plan = self.plan(program)
        self.check(plan, entry_points, report)
        if report.diagnostics:
            raise Reported
        return self.write(Module(entry_points), plan)

    def check(self, plan: P, entry_points: Sequence[EntryPoint], report: Report) -> None:
        used: dict[str, Span] = {}
        for entry in entry_points:
            used = used_features(plan.program, entry) | used
        lacking = {feature: span for feature, span in used.items() if feature in self.lacks}
        refuse(report, self.title, lacking, HELP)


def refuse(report: Report, title: str, features: dict[str, Span], help: dict[str, str]) -> None:
    """One error for each place: the first feature there is the most general."""
    places: dict[Span, str] = {}
    for feature, span in features.items():
        places.setdefault(span, feature)
    for span, feature in sorted(places.items(), key=lambda each: (each[0].source.name, each[0].start)):
        report.error("unsupported-by-target", f"{title} has no {FEATURES[feature]}", span, help=help.get(feature))
