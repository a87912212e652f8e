"""What the descriptions for WebGPU and WebGL 2 read alike from a reflection."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from shaderlang.ir.layout import round_up
from shaderlang.reflect import Json

T = TypeVar("T")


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
    return round_up(size, 4 if buffer["kind"] == "storage" else 16)
