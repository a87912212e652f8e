"""Picks the shapes of `variants.fields` that can tell more than the full and the empty one.

Exploring all N takes N times as long. But a missing field matters only to code that names it and to a stage's
interface, and code mostly names a field under that field's own option.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.diagnostics import Diagnostic
from shaderlang.ir.attributes import COND, ENTRY, INTERP, LOCATION, PIPELINE
from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.ir.types import Field
from shaderlang.link.program import StageIo, StageVariable
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.fields import EMPTY, FULL, SHAPE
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
    """The names of the inputs and outputs without which others may clash, or go unfed."""
    sides: list[Sequence[StageVariable]] = []
    between: list[Sequence[StageVariable]] = []
    for signature, _, task in exploration.entry_points:
        stage = signature.attributes[ENTRY]
        for io in [run.answer.value for run in task.runs if run.options[SHAPE] == FULL]:
            if isinstance(io, StageIo):
                sides += [io.inputs, io.outputs]
                if PIPELINE not in signature.attributes:
                    between += [io.inputs] if stage is not VERTEX else []
                    between += [io.outputs] if stage is not FRAGMENT else []
    # Stages that pass on the very same fields match under any shape.
    are_same = len({tuple([each.span for each in side if not each.builtin]) for side in between}) < 2
    for side in [*[side for side in sides if not _is_uniform(side)], *([] if are_same else between)]:
        yield from (name for variable in side for name in _names_on_path(variable))
    yield from (name for side in sides for variable in side if variable.builtin for name in _names_on_path(variable))


def _is_uniform(side: Sequence[StageVariable]) -> bool:
    """Whether all have a `location` or none has, and nothing else places them: then fewer clash only if all do."""
    written = {frozenset(each.attributes.spans) - {COND, INTERP} for each in side if not each.builtin}
    return written <= {frozenset()} or written == {frozenset([LOCATION])}


def _names_on_path(variable: StageVariable) -> list[str]:
    return [step.name for step in variable.path if isinstance(step, Field)]
