"""From a program to a PNG."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from functools import partial

import attrs
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from shaderlang.compiler import Driver
from shaderlang.diagnostics.wording import count, quoted
from shaderlang.gpu import drawing
from shaderlang.gpu.conventions import BACKGROUND, CLEARLY_BRIGHTER, LACKING_STATE, SETTINGS
from shaderlang.gpu.derived import derive
from shaderlang.gpu.device import TARGET, Device
from shaderlang.gpu.plan import Request, StageCode, plan
from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.link.program import EntryPoint, Program


@attrs.frozen
class Picture:
    png: bytes
    #: Why it may show nothing, or not what the shader asks for.
    note: str | None
    #: Of values that are no numbers, which a PNG hides.
    warnings: Sequence[str]


def preview(driver: Driver, program: Program, entry_points: list[EntryPoint], request: Request) -> Picture:
    """Raises `GpuError`, or `CompileError` for what WGSL cannot do."""
    code = driver.emit(program, entry_points, TARGET, SETTINGS[TARGET])
    reflection = json.loads(driver.reflection_text(program, entry_points, [TARGET], SETTINGS[TARGET]))
    stages = {entry["stage"]: StageCode(code, entry) for entry in reflection["entry_points"]}
    given = (stages.get(VERTEX.name), stages[FRAGMENT.name], reflection["resources"])
    planning = partial(plan, *given, target=TARGET, derive=partial(derive, program))
    planned, device = planning(request), Device()
    pixels = drawing.draw(device, planned)
    if planned.light_reversed:
        other_plan = planning(attrs.evolve(request, values=[*planned.light_reversed, *request.values]))
        other = drawing.draw(device, other_plan)
        if other.mean() > CLEARLY_BRIGHTER * pixels.mean():
            planned, pixels = other_plan, other
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG")
    note = None
    if planned.unset and pixels.max() <= round(255 * max(BACKGROUND[:3])):
        note = f"the image is dark, and these are 0 for want of a default or `--set`: {quoted(planned.unset, most=8)}"
    elif lacking := [key for key, usual in LACKING_STATE.items() if planned.vertex.entry.get(key, usual) != usual]:
        note = f"wgpu, which draws previews, has no {quoted(lacking, 'or')}, so the image is drawn without"
    return Picture(png.getvalue(), note, _not_numbers(drawing.unclamped(device, planned)))


def _not_numbers(values: NDArray[np.float32]) -> list[str]:
    warnings = []
    for word, test in [("NaN", np.isnan), ("infinity", np.isinf)]:
        rows, columns = np.nonzero(test(values).any(2))
        if len(rows):
            place = f"{count(len(rows), 'pixel')}, first at ({columns[0]}, {rows[0]})"
            warnings.append(f"the shader writes {word} to {place}; `--live` shows where")
    return warnings
