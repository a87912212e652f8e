"""Draws the uber material on lavapipe, with every feature at work."""

import statistics
import time

import numpy as np

from tests.judges.vulkan import Attribute, Buffer, Image, Sampler, VertexBuffer, draw
from tests.judges.vulkan.worker import in_worker

#: Members that need more than any number from 0.2 to 0.9. A list has a value for each element.
_VALUES = {
    "directionalEnd": 1,
    "pointEnd": 3,
    "spotEnd": 5,
    "parallaxLayers": 4,
    "parallaxScale": 0.05,
    "alphaCutoff": 0.05,
    "shadowLayer": 1,
    "inverseRange": 0.1,
    "cosOuter": -0.9,
    "windStrength": 0.05,
    "jitter": 0.001,
    "eye": (0.1, 0.2, 3),
    "splits": (0.1, 0.2, 4, 8),
    "extents": 5,
    "direction": (0.1, 0.2, -0.97),
    "fogDensity": 0.05,
}
_LIGHTS = 5


def _fill(words, members, base, rng):
    for member in members:
        for index in range(next(iter(member.get("array_lengths", [1]))) or _LIGHTS):
            offset = base + member["offset"] + index * member.get("array_stride", 0)
            if "members" in member:
                _fill(words, member["members"], offset, rng)
                continue
            count = member.get("components", 1)
            value = (
                np.eye(4).ravel()
                if "columns" in member
                else np.resize(_VALUES.get(member["name"], rng.uniform(0.2, 0.9, count)), count)
            )
            words[offset // 4 :][: len(value)] = value.astype("f4" if member["scalar"] == "f32" else "i4").view("u4")


def _resource(resource, rng):
    if "image" not in resource:
        words = np.zeros(resource["size"] // 4 + 32 * _LIGHTS, "u4")
        _fill(words, resource["members"], 0, rng)
        return Buffer(words, resource["kind"])
    image = resource["image"]
    shape = image["dimension"] + "_array" * image["arrayed"]
    layers = {"2D": (), "2D_array": (4,), "cube": (6,)}[shape]
    if image["depth"]:
        return Image(
            rng.uniform(0, 1, (*layers, 8, 8)).astype("f4"), shape, "depth32f", sampler=Sampler("linear", "less")
        )
    return Image(rng.uniform(0.3, 0.7, (*layers, 8, 8, 4)).astype("f4"), shape, sampler=Sampler("linear"))


def _vertex_buffers():
    def each(*value):
        return [value] * 3

    columns = [
        [(-1.5, -1.5, 0.5), (4, -1.5, 0.5), (-1.5, 4, 0.5)],
        [(0, 0, 1), (0.3, 0, 1), (0, 0.3, 1)],
        [(0, 0), (2, 0), (0, 2)],
        each(1, 0, 0, 1),
        each(0.9, 0.8, 0.7, 1),
        each(0, 1, 2, 3),
        each(0.4, 0.3, 0.2, 0.1),
        each(0.1, 0.1, 0.1),
    ]
    for location, rows in enumerate(columns):
        data = np.array(rows, "i4" if location == 5 else "f4")
        format = "r32g32b32a32"[: 3 * data.shape[1]] + ("_sint" if location == 5 else "_sfloat")
        yield VertexBuffer(data, data[0].nbytes, [Attribute(location, 0, format)])


def picture(stages, reflection, size=64, instances=1):
    rng = np.random.default_rng(1)
    resources = {(each["set"], each["binding"]): _resource(each, rng) for each in reflection["resources"]}
    return draw(stages, resources, size=(size, size), vertex_buffers=list(_vertex_buffers()), instances=instances).color


@in_worker
def _driver_time():
    """The driver runs in the judge's own process."""
    return time.process_time()


def seconds(contenders, reflection, rounds=7, size=256, instances=24):
    """The CPU time of drawing alone: that of many instances less that of one, which holds the driver's compile."""

    def spent(stages, count):
        start = _driver_time()
        picture(stages, reflection, size, count)
        return _driver_time() - start

    samples = [[spent(stages, instances + 1) - spent(stages, 1) for stages in contenders] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*samples)]
