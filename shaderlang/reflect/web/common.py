"""What the descriptions for WebGPU and WebGL 2 read alike from a reflection."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, TypeVar

Json = Mapping[str, Any]
T = TypeVar("T")

REPLACE = {"op": "add", "src": "one", "dst": "zero"}
OPAQUE: Json = {"write_mask": "rgba", "color": REPLACE, "alpha": REPLACE}


class Stage:
    """The description of one entry point, which gathers the words that an API has no answer to."""

    def __init__(self, point: Json) -> None:
        self.point = point
        self._unsupported: list[str] = []

    def lacks(self, what: str) -> None:
        self._unsupported.append(what)

    def word(self, words: Mapping[str, T], word: str, what: str) -> T | None:
        if word not in words:
            self.lacks(f"the {what} `{word}`")
        return words.get(word)

    def finished(self, **described: object) -> Json:
        """One that the API cannot run has only the reasons, which the host is told when it asks for a pipeline."""
        found = given(**{key: self.point.get(key) for key in ("name", "stage", "pipeline")})
        if self._unsupported:
            return found | {"unsupported": list(dict.fromkeys(self._unsupported))}
        return found | given(**described)


def given(**items: object) -> dict[str, Any]:
    return {key: value for key, value in items.items() if value is not None}


def needs(reflection: Json, target: str, key: str) -> set[str]:
    points = reflection["entry_points"]
    return {word for point in points for word in point.get("needs", {}).get(target, {}).get(key, [])}


def constants(reflection: Json) -> list[Json]:
    options = [option for option in reflection["options"] if "constant_id" in option]
    return [{"name": each["name"], "id": each["constant_id"], "scalar": each["scalar"]} for each in options]


def bound_size(buffer: Json) -> int:
    """Both APIs round a uniform block up to 16 bytes. A `dyn_array` has at least one element."""
    last = buffer
    while "array_lengths" not in last and last.get("members"):
        last = max(last["members"], key=lambda member: member["offset"])
    size: int = buffer["size"] + (last["array_stride"] if last.get("array_lengths", [1])[0] == 0 else 0)
    unit = 4 if buffer["kind"] == "storage" else 16
    return -(-size // unit) * unit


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


def stencil_faces(point: Json) -> list[Json]:
    """The front and the back; or nothing, without a stencil test."""
    if "stencil" not in point and "stencil_back" not in point:
        return []
    front = point.get("stencil", {"compare": "always", "pass": "keep", "fail": "keep", "depth_fail": "keep"})
    return [front, point.get("stencil_back", front)]
