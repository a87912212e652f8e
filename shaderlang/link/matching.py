"""Whether each stage feeds what the next one reads."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from shaderlang.diagnostics import Label
from shaderlang.ir.attributes import PIPELINE
from shaderlang.ir.stages import FRAGMENT, MESH_DRAW, VERTEX_DRAW
from shaderlang.link.program import EntryPoint, StageIo, StageVariable
from shaderlang.query import Session, query


def neighbours(entry_points: Sequence[EntryPoint]) -> list[tuple[EntryPoint, EntryPoint]]:
    """Each stage with the next, where there is one entry point for each stage. Those of a pipeline match already."""
    drawing = [entry for entry in entry_points if entry.stage.is_graphics and PIPELINE not in entry.attributes]
    by_stage = {entry.stage: entry for entry in drawing}
    if len(by_stage) < len(drawing):
        return []
    draws = [[by_stage[stage] for stage in stages if stage in by_stage] for stages in (VERTEX_DRAW, MESH_DRAW)]
    # Where both kinds of draw are there, one fragment stage may be for either.
    is_clear = any(draw in ([], [by_stage.get(FRAGMENT)]) for draw in draws)
    return [pair for draw in draws for pair in pairwise(draw) if is_clear or pair[1].stage is not FRAGMENT]


def pipelines(entry_points: Sequence[EntryPoint]) -> list[tuple[EntryPoint, EntryPoint]]:
    """The two stages of each pipeline block."""
    return [
        (before, after)
        for before, after in pairwise(entry_points)
        if PIPELINE in before.attributes and before.attributes[PIPELINE] == after.attributes.get(PIPELINE)
    ]


@query
def check(session: Session, before: tuple[str, StageIo], inputs: tuple[StageVariable, ...], is_strict: bool) -> None:
    """`before` is the name and the interface of the stage that feeds these inputs."""
    feeder, interface = before
    outputs = {output.position: output for output in interface.outputs if not output.builtin}
    refuse = session.error if is_strict else session.warning
    for input in inputs:
        if input.builtin:
            continue
        output = outputs.get(input.position)
        subject = f"`{input.name}` is read at location {input.location}"
        subject += f", component {input.position[1]}" if input.position[1] else ""
        if output is None:
            refuse("stage-mismatch", f"{subject}, which `{feeder}` does not write", input.span)
        elif _described(output) != _described(input) or output.type is not input.located_type:
            related: list[Label] = [(output.span, f"written as {_described(output)}")]
            is_frequency = output.is_per_primitive != input.is_per_primitive
            difference = _described(output) if is_frequency else "another type"
            message = f"{subject}, where `{feeder}` writes {difference}"
            help = "mark it `[per_primitive]`" if output.is_per_primitive and not input.is_per_primitive else None
            refuse("stage-mismatch", message, input.span, f"read as {_described(input)}", related=related, help=help)
        elif output.name != input.name and output.path:
            message = f"{subject}, where `{feeder}` writes `{output.name}`"
            session.warning("stage-mismatch", message, input.span, related=[(output.span, "written here")])


def _described(variable: StageVariable) -> str:
    frequency = " for each patch" * variable.is_patch + " for each primitive" * variable.is_per_primitive
    return f"`{variable.located_type}`{frequency}"


def check_payloads(session: Session, task: EntryPoint, mesh: EntryPoint, is_strict: bool) -> None:
    given, taken = task.function.signature.task_payload, mesh.function.signature.task_payload
    if taken and (given is None or given.type is not taken.type):
        message = f"`{taken.name}` is a `{taken.type}`, which `{task.name}` does not pass"
        related = [(given.span, f"it passes a `{given.type}`")] if given else []
        (session.error if is_strict else session.warning)("stage-mismatch", message, taken.span, related=related)
