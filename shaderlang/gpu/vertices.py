"""Packs a mesh and its instances into the vertex buffers that the reflection describes."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from shaderlang.gpu import GpuError
from shaderlang.gpu.roles import INSTANCES, VERTICES, Json
from shaderlang.gpu.scene import Floats
from shaderlang.ir.builtins import INSTANCE_INDEX
from shaderlang.ir.vertex_formats import VERTEX_FORMATS

_COUNT_KEY = "preview_count"
_MOST_COUNTED = 1_000_000
_NUMPY_KINDS = {"uint": "u", "unorm": "u", "sint": "i", "snorm": "i", "float": "f"}


def counts(entry: Json) -> tuple[int | None, int]:
    """How many vertices the shader asks for, if it does, and how many instances."""
    instanced = {each["location"] for buffer in buffers_of(entry, "instance") for each in buffer["attributes"]}
    found: dict[bool, int] = {}
    for item in [*entry["inputs"], *entry["builtins"]]:
        if (number := item.get("meta", {}).get(_COUNT_KEY)) is not None:
            if type(number) is not int or not 0 < number <= _MOST_COUNTED:
                raise GpuError(f"the `{_COUNT_KEY}` of `{item['name']}` is a whole number from 1 to {_MOST_COUNTED:,}")
            found[item.get("builtin") == INSTANCE_INDEX.name or item.get("location") in instanced] = number
    return found.get(False), found.get(True, 1)


def buffers_of(entry: Json, rate: str) -> list[Json]:
    return [buffer for buffer in entry["vertex_buffers"] if buffer["rate"] == rate]


def vertex_inputs(entry: Json) -> list[Json]:
    """Those that are not per instance."""
    locations = {each["location"] for buffer in buffers_of(entry, "vertex") for each in buffer["attributes"]}
    return [each for each in entry["inputs"] if each["location"] in locations]


def packed(buffer: Json, entry: Json, values: Mapping[str, Floats]) -> bytes:
    """`values` are those of the buffer's rate, by role. An input without a role is zero, or the identity."""
    roles = VERTICES if buffer["rate"] == "vertex" else INSTANCES
    count = len(values["position"])
    content = np.zeros((count, buffer["stride"]), np.uint8)
    for attribute in buffer["attributes"]:
        input = max(
            (each for each in entry["inputs"] if each["location"] <= attribute["location"]),
            key=lambda each: each["location"],
        )
        rows = values.get(roles.of(input) or "", np.zeros((count, 4)))
        if "columns" in input:
            column = (attribute["location"] - input["location"]) % input["columns"]
            rows = rows[:, column] if rows.ndim == 3 else np.tile(np.eye(4)[column], (count, 1))
        elif rows.ndim == 3:
            rows = rows[:, 3]
        encoded = _encode(rows, attribute["format"]).view(np.uint8)
        content[:, attribute["offset"] : attribute["offset"] + encoded.shape[1]] = encoded
    # wgpu has no divisor.
    return content[np.arange(count) // max(buffer.get("divisor", 1), 1)].tobytes()


def _encode(rows: Floats, format: str) -> np.ndarray:
    if format == "unorm10_10_10_2":
        fields = np.round(rows.clip(0, 1) * [1023, 1023, 1023, 3]).astype("<u4") << np.array([0, 10, 20, 30], "<u4")
        return np.asarray(fields.sum(1, "<u4", keepdims=True))
    row = VERTEX_FORMATS[format]
    encoding, components = row.encoding, row.components
    rows = rows[:, [2, 1, 0, 3] if format.endswith("bgra") else slice(components)]
    type = np.dtype(f"<{_NUMPY_KINDS[encoding]}{row.size // components}")
    if encoding != "float":
        limits = np.iinfo(type)
        rows = np.round(rows * limits.max if encoding.endswith("norm") else rows).clip(limits.min, limits.max)
    return np.ascontiguousarray(rows, type)
