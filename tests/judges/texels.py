"""An `Image`'s texels in the form that a driver takes."""

import numpy as np

from .vulkan.formats import FORMATS, format_for
from .vulkan.images import SHAPES


def stored_levels(image):
    """The name of the image's format, and an array for each level, whose axes are layer or z, y, x and channel."""
    if image._samples > 1:
        raise ValueError("only the Vulkan judge has multisample images")
    shape = SHAPES[image.shape]
    rank = shape.layered + shape.dimensions
    if image.data.ndim not in (rank, rank + 1):
        raise ValueError(f"a {image.shape} image has {rank} axes before its channels, not {image.data.shape}")
    channels = image.data.shape[rank] if image.data.ndim > rank else 1
    name = image.format or format_for(image.data.dtype, channels)
    if channels != FORMATS[name].channels:
        raise ValueError(f"{name} has {FORMATS[name].channels} channels, not {channels}")
    levels = [np.ascontiguousarray(level, FORMATS[name].dtype) for level in (image.data, *image.mips)]
    return name, [level.reshape(*(1, 1, *level.shape[:rank])[-3:], channels) for level in levels]
