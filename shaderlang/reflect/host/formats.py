"""What the name of a vertex format means to a host."""

import re
from typing import NamedTuple


class VertexFormat(NamedTuple):
    #: What holds it in a struct: a key of `definitions.WIDTHS`, and how many.
    scalar: str
    components: int
    #: Its `VkFormat`, less `VK_FORMAT_`.
    vulkan: str


_IRREGULAR = {
    "unorm10_10_10_2": VertexFormat("u32", 1, "A2B10G10R10_UNORM_PACK32"),
    "unorm8x4_bgra": VertexFormat("u8", 4, "B8G8R8A8_UNORM"),
}
_ENCODINGS = {
    "uint": ("u", "UINT"),
    "sint": ("i", "SINT"),
    "unorm": ("u", "UNORM"),
    "snorm": ("i", "SNORM"),
    "float": ("f", "SFLOAT"),
}


def vertex_format(name: str) -> VertexFormat:
    if name in _IRREGULAR:
        return _IRREGULAR[name]
    encoding, bits, count = re.findall(r"([a-z]+)(\d+)x?(\d?)", name)[0]
    letter, suffix = _ENCODINGS[encoding]
    channels = "RGBA"[: int(count or 1)]
    return VertexFormat(letter + bits, len(channels), "".join(each + bits for each in channels) + f"_{suffix}")
