"""The fixed-function state of an entry point in the reflection, with what the shader leaves unsaid filled in."""

from __future__ import annotations

import math

from shaderlang.reflect import Json

REPLACE = {"op": "add", "src": "one", "dst": "zero"}
OPAQUE: Json = {"write_mask": "rgba", "color": REPLACE, "alpha": REPLACE}
NO_STENCIL: Json = {"compare": "always", "pass": "keep", "fail": "keep", "depth_fail": "keep"}
_DEFAULTS = {"topology": "triangle_list", "polygon_mode": "fill", "cull": "none", "front_face": "ccw"}


def setting(point: Json, key: str) -> str:
    return str(point.get(key, _DEFAULTS[key]))


def blends(point: Json) -> list[Json | None]:
    """Of a fragment stage, by location; `None` where it has no output."""
    found: dict[int, Json] = {}
    for output in point["outputs"]:
        for index in range(math.prod(output.get("array_lengths", []))):
            # The two outputs of dual-source blending share their location.
            location = output["location"] + index
            found[location] = output.get("blend") or found.get(location, OPAQUE)
    return [found.get(location) for location in range(max(found, default=-1) + 1)]


def is_blending(blend: Json) -> bool:
    return not blend["color"] == blend["alpha"] == REPLACE


def stores_depth(point: Json) -> bool:
    return bool(point.get("depth_store", "depth_test" in point))


def depth_comparison(point: Json) -> str:
    return str(point.get("depth_test", "always"))


def tests_depth(point: Json) -> bool:
    """Vulkan and OpenGL store no depth unless the test is on."""
    return "depth_test" in point or stores_depth(point)


def stencil_faces(point: Json) -> list[Json]:
    """The front and the back; or nothing, without a stencil test."""
    if "stencil" not in point and "stencil_back" not in point:
        return []
    front = point.get("stencil", NO_STENCIL)
    return [front, point.get("stencil_back", front)]
