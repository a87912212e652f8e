"""Whether each stage feeds what the next one reads."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from shaderlang.check.queries import Session, query
from shaderlang.ir.stages import STAGES
from shaderlang.link.program import EntryPoint, Interface, StageVariable


def neighbours(entry_points: Sequence[EntryPoint]) -> list[tuple[EntryPoint, EntryPoint]]:
    """Each stage with the next, in a program that has one entry point for each of its stages."""
    drawing = [entry for entry in entry_points if entry.stage != "comp"]
    by_stage = {entry.stage: entry for entry in drawing}
    if len(by_stage) < len(drawing):
        return []
    return list(pairwise(by_stage[stage] for stage in STAGES if stage in by_stage))


def check_neighbours(session: Session, entry_points: Sequence[EntryPoint]) -> None:
    for before, after in neighbours(entry_points):
        _check(session, before.name, before.interface, after.inputs)


@query
def _check(session: Session, feeder: str, before: Interface, inputs: tuple[StageVariable, ...]) -> None:
    outputs = {output.location: output for output in before.outputs if not output.builtin}
    for input in inputs:
        if input.builtin:
            continue
        output = outputs.get(input.location)
        subject = f"`{input.name}` is read at location {input.location}"
        if output is None:
            session.warning("stage-mismatch", f"{subject}, which `{feeder}` does not write", input.span)
        elif output.type is not input.type or output.is_patch != input.is_patch:
            related = [(output.span, f"written as {_described(output)}")]
            message = f"{subject}, where `{feeder}` writes another type"
            session.warning("stage-mismatch", message, input.span, f"read as {_described(input)}", related=related)
        elif output.name != input.name and output.path:
            message = f"{subject}, where `{feeder}` writes `{output.name}`"
            session.warning("stage-mismatch", message, input.span, related=[(output.span, "written here")])


def _described(variable: StageVariable) -> str:
    return f"`{variable.type}`{' for each patch' if variable.is_patch else ''}"
