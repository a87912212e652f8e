"""From a program to a PNG."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from functools import partial

import attrs
from PIL import Image

from shaderlang.compiler import Driver, select
from shaderlang.diagnostics import CompileError, Report
from shaderlang.diagnostics.wording import joined, quoted
from shaderlang.gpu import GpuError, drawing
from shaderlang.gpu.derived import derive
from shaderlang.gpu.device import TARGET, Device
from shaderlang.gpu.plan import Request, StageCode, plan
from shaderlang.ir.attributes import ENTRY
from shaderlang.ir.stages import FRAGMENT, VERTEX, Stage
from shaderlang.link.program import EntryPoint, Program
from shaderlang.targets import Settings

#: The scene is made for Vulkan's clip space, whose y points the other way from wgpu's.
_SETTINGS = Settings(flip_y=True)
#: A "light direction" points to the light for some authors and away for others. The wrong one lights the far side.
_CLEARLY_BRIGHTER = 1.1
#: The state that wgpu does not pass on to the device, with the value that it always has.
_LACKING_STATE = {"polygon_mode": "fill", "depth_clamp": False}


@attrs.frozen
class Picture:
    png: bytes
    #: Why it may show nothing, or not what the shader asks for.
    note: str | None


def stages_to_draw(program: Program, names: list[str]) -> list[EntryPoint]:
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
    if others := [each for each in named if each.stage.name not in drawing.STAGE_FLAGS]:
        raise GpuError(f"`{others[0].name}` is a {others[0].stage.title} stage, which a preview cannot draw")
    # A vertex stage beside a mesh stage is the way to draw without meshes.
    if not named and not any(each.stage is VERTEX for each in program.entry_points):
        _refuse_meshes_and_rays([each for each in program.entry_points if each.stage.is_meshing])
    graphics = [each for each in program.entry_points if each.stage.is_graphics and not each.stage.is_meshing]
    if not named and (lacking := [each for each in graphics if each.stage.name not in drawing.STAGE_FLAGS]):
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


def preview(driver: Driver, program: Program, entry_points: list[EntryPoint], request: Request) -> Picture:
    """Raises `GpuError`, or `CompileError` for what WGSL cannot do."""
    code = driver.emit(program, entry_points, TARGET, _SETTINGS)
    reflection = json.loads(driver.reflection_text(program, entry_points, [TARGET], _SETTINGS))
    stages = {entry["stage"]: StageCode(code, entry) for entry in reflection["entry_points"]}
    given = (stages.get(VERTEX.name), stages[FRAGMENT.name], reflection["resources"])
    planning = partial(plan, *given, target=TARGET, derive=partial(derive, program))
    planned, device = planning(request), Device()
    pixels = drawing.draw(device, planned)
    if planned.light_reversed:
        other = drawing.draw(device, planning(attrs.evolve(request, values=[*planned.light_reversed, *request.values])))
        pixels = other if other.mean() > _CLEARLY_BRIGHTER * pixels.mean() else pixels
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG")
    note = None
    if planned.unset and pixels.max() <= round(255 * max(drawing.BACKGROUND[:3])):
        note = f"the image is dark, and these are 0 for want of a default or `--set`: {quoted(planned.unset, most=8)}"
    elif lacking := [key for key, usual in _LACKING_STATE.items() if planned.vertex.entry.get(key, usual) != usual]:
        note = f"wgpu, which draws previews, has no {quoted(lacking, 'or')}, so the image is drawn without"
    return Picture(png.getvalue(), note)
