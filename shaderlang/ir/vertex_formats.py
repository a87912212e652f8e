"""The formats in which a vertex buffer can hold an attribute."""

from __future__ import annotations


class VertexFormat:
    def __init__(self, encoding: str, components: int, size: int) -> None:
        #: `uint`, `sint`, `unorm`, `snorm` or `float`.
        self.encoding = encoding
        self.components = components
        #: In bytes.
        self.size = size


def _vertex_formats() -> dict[str, VertexFormat]:
    widths = {"uint": (8, 16, 32), "sint": (8, 16, 32), "unorm": (8, 16), "snorm": (8, 16), "float": (16, 32, 64)}
    formats = {
        f"{encoding}{bits}{f'x{count}' if count > 1 else ''}": VertexFormat(encoding, count, bits * count // 8)
        for encoding in widths
        for bits in widths[encoding]
        for count in ((1, 2, 3, 4) if bits >= 32 else (1, 2, 4))
    }
    return formats | dict.fromkeys(["unorm10_10_10_2", "unorm8x4_bgra"], VertexFormat("unorm", 4, 4))


#: WebGPU's, and their like for `f64`.
VERTEX_FORMATS = _vertex_formats()
