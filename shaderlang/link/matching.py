"""Whether each stage feeds what the next one reads."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from shaderlang.diagnostics import Label
from shaderlang.ir.attributes import PIPELINE
from shaderlang.ir.stages import STAGES
from shaderlang.link.program import EntryPoint, StageIo, StageVariable
from shaderlang.query import Session, query


def neighbours(entry_points: Sequence[EntryPoint]) -> list[tuple[EntryPoint, EntryPoint]]:
    """Each stage with the next, where there is one entry point for each stage. Those of a pipeline match already."""
    drawing = [entry for entry in entry_points if entry.stage.is_graphics and PIPELINE not in entry.attributes]
    by_stage = {entry.stage: entry for entry in drawing}
    return (
        list(pairwise([by_stage[stage] for stage in STAGES.values() if stage in by_stage]))
        if len(by_stage) == len(drawing)
        else []
    )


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
    outputs = {output.location: output for output in interface.outputs if not output.builtin}
    refuse = session.error if is_strict else session.warning
    for input in inputs:
        if input.builtin:
            continue
        output = outputs.get(input.location)
        subject = f"`{input.name}` is read at location {input.location}"
        if output is None:
            refuse("stage-mismatch", f"{subject}, which `{feeder}` does not write", input.span)
        elif output.type is not input.type or output.is_patch != input.is_patch:
            related: list[Label] = [(output.span, f"written as {_described(output)}")]
            message = f"{subject}, where `{feeder}` writes another type"
            refuse("stage-mismatch", message, input.span, f"read as {_described(input)}", related=related)
        elif output.name != input.name and output.path:
            message = f"{subject}, where `{feeder}` writes `{output.name}`"
            session.warning("stage-mismatch", message, input.span, related=[(output.span, "written here")])


def _described(variable: StageVariable) -> str:
    return f"`{variable.type}`{' for each patch' if variable.is_patch else ''}"
