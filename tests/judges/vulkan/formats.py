"""Texel formats, under the names of GLSL's storage formats, with `depth32f` and `depth16` for depth."""

from typing import NamedTuple

import numpy as np
import vulkan as vk

from .device import constant


class Format(NamedTuple):
    vulkan: int
    dtype: type
    channels: int
    aspect: int = vk.VK_IMAGE_ASPECT_COLOR_BIT
    clear_as: str = "float32"  # the member of VkClearColorValue

    @property
    def is_depth(self):
        return bool(self.aspect & vk.VK_IMAGE_ASPECT_DEPTH_BIT)


# GLSL's suffix: Vulkan's suffix, numpy's kind, the widths in bits, and the type that a shader sees.
_ENCODINGS = {
    "f": ("sfloat", "float", (16, 32), "float32"),
    "i": ("sint", "int", (8, 16, 32), "int32"),
    "ui": ("uint", "uint", (8, 16, 32), "uint32"),
    "": ("unorm", "uint", (8, 16), "float32"),
    "_snorm": ("snorm", "int", (8, 16), "float32"),
}

FORMATS = {
    f"{channels}{bits}{suffix}": Format(
        constant("FORMAT", "".join(f"{channel}{bits}" for channel in channels) + f"_{encoding}"),
        getattr(np, f"{kind}{bits}"),
        len(channels),
        clear_as=seen_as,
    )
    for suffix, (encoding, kind, widths, seen_as) in _ENCODINGS.items()
    for bits in widths
    for channels in ("r", "rg", "rgba")
} | {
    # A packed texel is one word.
    "r11f_g11f_b10f": Format(vk.VK_FORMAT_B10G11R11_UFLOAT_PACK32, np.uint32, 1),
    "rgb10_a2": Format(vk.VK_FORMAT_A2B10G10R10_UNORM_PACK32, np.uint32, 1),
    "rgb10_a2ui": Format(vk.VK_FORMAT_A2B10G10R10_UINT_PACK32, np.uint32, 1, clear_as="uint32"),
    "depth16": Format(vk.VK_FORMAT_D16_UNORM, np.uint16, 1, vk.VK_IMAGE_ASPECT_DEPTH_BIT),
    "depth32f": Format(vk.VK_FORMAT_D32_SFLOAT, np.float32, 1, vk.VK_IMAGE_ASPECT_DEPTH_BIT),
}
#: For attachments only.
DEPTH_AND_STENCIL = Format(
    vk.VK_FORMAT_D32_SFLOAT_S8_UINT, np.float32, 1, vk.VK_IMAGE_ASPECT_DEPTH_BIT | vk.VK_IMAGE_ASPECT_STENCIL_BIT
)


def format_for(dtype, channels):
    """The 32-bit format for an array of floats, signed or unsigned integers."""
    suffix = {"f": "f", "i": "i", "u": "ui"}[dtype.kind]
    return f"{'rgba'[:channels]}32{suffix}"
