"""WebGPU's features, and as extensions WGSL's language features."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir.features import Feature
from shaderlang.ir.types import Image, innermost
from shaderlang.link.program import EntryPoint
from shaderlang.targets.needs import Need, long_arrays, state_of
from shaderlang.targets.text.features import Uses

_FEATURES = {
    Feature.F16: "shader-f16",
    Feature.SUBGROUPS: "subgroups",
    Feature.DUAL_SOURCE: "dual-source-blending",
    Feature.CLIP_DISTANCE: "clip-distances",
    Feature.PRIMITIVE_INDEX: "primitive-index",
}
_STATE = {
    "depth_clamp": "depth-clip-control",
    **dict.fromkeys(["polygon_mode(line)", "polygon_mode(point)", "topology(triangle_fan)", "per_instance(N)"]),
}
_TINT_ELEMENTS = 65535
_READ_WRITE_FORMATS = "texture-formats-tier2"
#: A host may name all that its device has, though no shader needs these.
_OTHERS = """
    core-features-and-limits depth32float-stencil8 texture-compression-bc texture-compression-bc-sliced-3d
    texture-compression-etc2 texture-compression-astc texture-compression-astc-sliced-3d timestamp-query
    indirect-first-instance rg11b10ufloat-renderable bgra8unorm-storage float32-filterable float32-blendable
    texture-formats-tier1 texture-component-swizzle
""".split()
READABLE_IMAGES = "readonly_and_readwrite_storage_textures"
NAMES = [*_FEATURES.values(), *filter(None, _STATE.values()), _READ_WRITE_FORMATS, READABLE_IMAGES, *_OTHERS]


def needs_of(entry: EntryPoint, uses: Uses) -> Iterator[Need]:
    yield from (Need(span, _FEATURES[each]) for each, span in uses.features.items() if each in _FEATURES)
    yield from (Need(span, _STATE[word], subject=f"`{word}`") for word, span in state_of(entry) if word in _STATE)
    yield from (Need(span, subject=each) for each, span in long_arrays(entry, uses.types, _TINT_ELEMENTS))
    for variable in entry.globals:
        image = innermost(variable.type)
        if isinstance(image, Image) and image.format and image.access != "writeonly":
            yield Need(variable.span, extension=READABLE_IMAGES)
            if image.access == "readwrite" and not image.format.startswith("r32"):
                feature = None if image.format.endswith("snorm") else _READ_WRITE_FORMATS
                yield Need(variable.span, feature, subject=f"`readwrite` images of `{image.format}`")
