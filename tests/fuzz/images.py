"""The images that random programs use. Their texels are the same for every seed, and no sampler filters."""

import functools
from typing import NamedTuple

import numpy as np

from tests.judges.vulkan import Image, Sampler

from .fragments import F32, I32, U32, Type

#: Texels along each axis of level 0. A storage image has a row for each invocation.
SIDE = 8
LEVELS = 4
LAYERS = 3
SAMPLER = "nearest"
_DTYPES = {F32: np.float32, I32: np.int32, U32: np.uint32}


class Picture(NamedTuple):
    type: str
    scalar: Type = F32
    shape: str = "2D"
    #: As `Image` has it.
    kind: str = "combined"
    channels: int = 4
    is_depth: bool = False

    @property
    def axes(self):
        return 3 if self.shape == "3D" else 2

    @property
    def is_arrayed(self):
        return self.shape == "2D_array"

    @property
    def levels(self):
        return 1 if self.kind == "storage" or self.is_depth else LEVELS

    def size(self, level=0):
        return (SIDE >> level,) * self.axes + (LAYERS,) * self.is_arrayed


PICTURES = {
    "colors": Picture("sampler2D"),
    "apart": Picture("sampled2D", kind="sampled"),
    "layers": Picture("sampler2D_array", shape="2D_array"),
    "volume": Picture("sampler3D", shape="3D"),
    "depths": Picture("depth_sampler2D", channels=1, is_depth=True),
    "integers": Picture("sampler2D[i32]", I32),
    "naturals": Picture("sampler2D_array[u32]", U32, "2D_array"),
    "given": Picture("texture2D[i32, readonly, rgba32i]", I32, kind="storage"),
    "canvas": Picture("texture2D[u32, readwrite, r32ui]", U32, kind="storage", channels=1),
    "sink": Picture("texture2D[f32, writeonly, rgba32f]", kind="storage"),
}
WRITTEN = ("canvas", "sink")


@functools.cache
def texels(name, level=0):
    """Small whole numbers, or for depths eighths. The axes are those of `Image`: the last coordinate comes first."""
    picture = PICTURES[name]
    *outer, y, x, channel = np.indices((*picture.size(level)[::-1], picture.channels))
    numbers = (3 * x + 5 * y + x * y + 7 * sum(outer) + 11 * level + 13 * channel) % 23
    numbers = numbers % 8 / 8 if picture.is_depth else numbers - 9 * (picture.scalar != U32)
    return numbers.astype(_DTYPES[picture.scalar])


def resource(name):
    """What to bind to an image or to the sampler."""
    if name == SAMPLER:
        return Sampler()
    picture = PICTURES[name]
    format, sampler = ("depth32f", Sampler(compare="less")) if picture.is_depth else (None, Sampler())
    mips = [texels(name, level) for level in range(1, picture.levels)]
    return Image(texels(name).copy(), picture.shape, format, picture.kind, sampler, mips)
