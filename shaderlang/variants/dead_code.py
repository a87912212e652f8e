"""Warns of code that no variant compiles. Only in the main file: an imported one may serve other shaders too."""

from __future__ import annotations

from bisect import bisect_left

from shaderlang.diagnostics import Report
from shaderlang.modules.index import SourceModule
from shaderlang.source import Span
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.space import Model
from shaderlang.variants.tasks import Task


def warn_of_dead_code(report: Report, exploration: Exploration, root: SourceModule) -> None:
    tasks = [task for task in exploration.tasks.values() if task.span.source is root.file.source]
    skipped = dict.fromkeys(span for task in tasks for run in task.runs for span in run.skipped)
    in_order = sorted([span for span in skipped if span.source is root.file.source], key=_outer_first)
    starts = [span.start for span in in_order]
    alive: set[Span] = set()
    for task in tasks:
        for span in in_order[bisect_left(starts, task.span.start) : bisect_left(starts, task.span.end)]:
            if span not in alive and span.end <= task.span.end and _is_compiled(exploration.model, task, span):
                alive.add(span)
    reported_to = 0
    for span in in_order:
        if span not in alive and span.end > reported_to:
            report.warning("never-compiled", "no variant compiles this", span, help="remove it, or mend its condition")
            reported_to = span.end


def _outer_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def _is_compiled(model: Model, task: Task, span: Span) -> bool:
    if not task.units.all and span is not task.span:
        return False
    unit = task.units.first_in(span)
    cubes = (task.site(run, unit.span if unit else span).cube for run in task.runs if not run.skips(span))
    # An option that stays as it is here may be set otherwise in a build.
    return any(run.is_limited for run in task.runs) or any(map(model.is_possible, cubes))
