"""What a variant needs of WebGPU and WebGL 2, in their words. The TypeScript bindings and the pack both hold it.

The interface `ShcDescription` of `typescript/runtime/variant.ts` is its schema.
"""

from __future__ import annotations

import json

from shaderlang.reflect import Json
from shaderlang.reflect.stage_flags import StagesOf
from shaderlang.reflect.web import webgl, webgpu

TARGETS = (webgpu.TARGET, webgl.TARGET)


def describe(reflection: Json, stages_of: StagesOf) -> Json:
    """`stages_of` gives the stages that use a resource in any shader, so that those which declare it agree."""
    targets = {target for point in reflection["entry_points"] for target in point.get("emitted_name", {})}
    found = {}
    if webgpu.TARGET in targets:
        found["webgpu"] = webgpu.describe(reflection, stages_of)
    if webgl.TARGET in targets:
        found["webgl"] = webgl.describe(reflection)
    return found


def described(reflection: Json, stages_of: StagesOf) -> str:
    """As JSON; or empty, if the variant was built for neither API."""
    found = describe(reflection, stages_of)
    return json.dumps(found, separators=(",", ":")) if found else ""
