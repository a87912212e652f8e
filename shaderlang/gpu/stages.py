"""Chooses the entry points that a preview draws."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.compiler import select
from shaderlang.diagnostics import CompileError, Report
from shaderlang.diagnostics.wording import joined, quoted
from shaderlang.gpu import GpuError
from shaderlang.gpu.conventions import STAGE_FLAGS
from shaderlang.gpu.roles import Json
from shaderlang.ir.attributes import ENTRY
from shaderlang.ir.stages import FRAGMENT, VERTEX, Stage
from shaderlang.link.program import EntryPoint, Program
from shaderlang.reflect.scalars import HOST_SCALARS


def stages_to_draw(program: Program, names: Sequence[str]) -> list[EntryPoint]:
    """A vertex stage, if there is one, and a fragment stage: those named, else the first."""
    if not any(each.stage is FRAGMENT for each in program.entry_points):
        _refuse_meshes_and_rays(program.entry_points)
    select(program, None, FRAGMENT.name)
    named = []
    for name in names:
        of_pipeline = [each for each in program.entry_points if each.name == f"{name}_{each.stage}"]
        named += of_pipeline or select(program, name, None)
        if [each.stage for each in of_pipeline] == [VERTEX]:
            raise GpuError(f"`{name}` has no fragment stage, so there is nothing to show")
    _refuse_meshes_and_rays(named)
    if others := [each for each in named if each.stage.name not in STAGE_FLAGS]:
        raise GpuError(f"`{others[0].name}` is a {others[0].stage.title} stage, which a preview cannot draw")
    # A vertex stage beside a mesh stage is the way to draw without meshes.
    if not named and not any(each.stage is VERTEX for each in program.entry_points):
        _refuse_meshes_and_rays([each for each in program.entry_points if each.stage.is_meshing])
    graphics = [each for each in program.entry_points if each.stage.is_graphics and not each.stage.is_meshing]
    if not named and (lacking := [each for each in graphics if each.stage.name not in STAGE_FLAGS]):
        titles = joined(dict.fromkeys(each.stage.title for each in lacking), "or")
        raise GpuError(
            f"wgpu, which draws previews, has no {titles} stage to run {quoted(each.name for each in lacking)}"
        )

    def first(stage: Stage, partners: list[EntryPoint]) -> list[EntryPoint]:
        candidates = [each for each in [*named, *program.entry_points] if each.stage is stage]
        stems = [each.name.removesuffix(f"_{each.stage}") for each in partners]
        # A pass that writes only depth has nothing to show.
        candidates.sort(key=lambda each: not each.outputs)
        candidates.sort(key=lambda each: (each not in named, each.name.removesuffix(f"_{stage}") not in stems))
        return candidates[:1]

    fragment = first(FRAGMENT, named)
    return first(VERTEX, fragment) + fragment


def _refuse_meshes_and_rays(entry_points: Sequence[EntryPoint]) -> None:
    for entry in entry_points:
        if entry.stage.is_meshing or entry.stage.is_ray:
            report = Report()
            report.error(
                "unsupported-by-target",
                f"a preview cannot run the {entry.stage.title} stage",
                entry.attributes.spans[ENTRY],
                note="previews are drawn through WebGPU, with a vertex and a fragment stage",
                help="to see the fragment stage alone, name it with `--entry`" if entry.stage.is_meshing else None,
            )
            raise CompileError(report.diagnostics)


def shown_output(fragment: Json) -> Json:
    """The first colour target of floats, from the reflection of a fragment stage."""
    floats = [each for each in fragment["outputs"] if HOST_SCALARS[each["scalar"]].is_float]
    outputs = [each for each in floats if not each.get("blend_index")]
    if not outputs:
        raise GpuError(f"`{fragment['name']}` writes no colour of floats, so there is nothing to show")
    found: Json = min(outputs, key=lambda each: each["location"])
    return found
