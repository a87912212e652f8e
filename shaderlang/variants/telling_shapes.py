"""Picks the shapes of `variants.fields` that can tell more than the full and the empty one.

Exploring all N takes N times as long. But a missing field matters only to code that names it and to a stage's
interface, and code mostly names a field under that field's own option.
"""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.diagnostics import Diagnostic
from shaderlang.ir.types import Struct, innermost
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.fields import EMPTY, SHAPE
from shaderlang.variants.tasks import Site


def telling_shapes(exploration: Exploration) -> list[str]:
    """From an exploration of those two alone."""
    model = exploration.model
    found = {name for field in _stage_fields(exploration) for name in model.fields.get(field, ())}
    named: set[Span] = set()
    for task in exploration.tasks.values():
        for run, span, _ in task.observed():
            if isinstance(span, ast.Member) and span.name.text in model.fields:
                named.add(span.name)
                cube = task.site(run, span).cube
                unsettled = [name for name in model.fields[span.name.text] if SHAPE in cube and name not in found]
                found.update(name for name in unsettled if model.is_possible({**cube, SHAPE: name}))
    for task in exploration.tasks.values():
        for run in task.runs:
            for error in [each for each in run.answer.diagnostics if each.severity == "error"]:
                # Any other error may come of the fields that are there, or hide code that names one.
                for site in task.causes(run, error.span):
                    if SHAPE in site.cube and not (error.span in named and lacks_named_field(site, error)):
                        return list(model.full)
    return [name for name in model.full if name in found]


def lacks_named_field(site: Site, error: Diagnostic) -> bool:
    """Whether a task's own code names a field that the empty shape lacks."""
    is_own = site.task.span.holds(error.span) or isinstance(site.task.span, ast.PipelineInstance)
    return is_own and site.cube.get(SHAPE) == EMPTY and error.code == "unknown-member"


def _stage_fields(exploration: Exploration) -> Iterator[str]:
    """The names of the fields in the inputs and outputs of entry points."""
    waiting = []
    for signature, _, _ in exploration.entry_points:
        variables = [*signature.parameters, signature.stream, signature.task_payload]
        waiting += [signature.result, *[each.type for each in variables if each]]
    seen = set()
    while waiting:
        if isinstance(type := innermost(waiting.pop()), Struct) and type not in seen:
            seen.add(type)
            waiting += [field.type for field in type.fields]
            yield from type.by_name
