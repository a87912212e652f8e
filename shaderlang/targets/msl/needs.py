"""Metal's versions of the language, and the families of Apple's GPUs past the third or the properties of a device."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir.features import Feature
from shaderlang.ir.operations import REDUCTIONS
from shaderlang.ir.types import Image, innermost
from shaderlang.link.program import EntryPoint
from shaderlang.targets.needs import Need, state_of
from shaderlang.targets.text.features import Uses

LEAST_VERSION = "2.3"
_FAMILIES = [f"MTLGPUFamilyApple{number}" for number in range(4, 10)]
_APPLE4, _APPLE5, _APPLE6, _APPLE7 = _FAMILIES[:4]
_TIER1, _TIER2 = _TIERS = ["MTLReadWriteTextureTier1", "MTLReadWriteTextureTier2"]

#: The feature and the version.
_FEATURES: dict[Feature, tuple[str | None, str | None]] = {
    Feature.CUBE_ARRAYS: (_APPLE4, None),
    Feature.SUBGROUPS: (_APPLE6, None),
    Feature.LAYER: (_APPLE5, None),
    Feature.VIEWPORT_INDEX: (_APPLE5, None),
    Feature.STENCIL_REFERENCE: (_APPLE5, None),
    Feature.PRIMITIVE_INDEX: (_APPLE7, None),
    Feature.BARYCENTRICS: ("supportsShaderBarycentricCoordinates", None),
    Feature.QUERY_LEVEL: ("supportsQueryTextureLOD", None),
    Feature.FLOAT_ATOMICS: (_APPLE7, "3.0"),
    Feature.IMAGE_ATOMICS: (_APPLE6, "3.1"),
    Feature.COHERENT: (None, "3.2"),
    Feature.FENCES: (None, "3.2"),
}
_LACKING_STATE = ("polygon_mode(point)", "topology(triangle_fan)")
_TIER2_FORMATS = "rgba32f rgba32i rgba32ui rgba16f rgba16i rgba16ui rgba8 rgba8i rgba8ui r16f r16i r16ui r8 r8i r8ui"
NAMES = [*_FAMILIES, *_TIERS, *[feature for feature, _ in _FEATURES.values() if feature]]
#: In each of these, a device that has one has all before it.
LADDERS = [_FAMILIES, _TIERS]


def needs_of(entry: EntryPoint, uses: Uses) -> Iterator[Need]:
    for each, span in uses.features.items():
        if each in _FEATURES:
            feature, version = _FEATURES[each]
            yield Need(span, feature, version=version, subject=each.value)
    yield from (Need(span, _APPLE7) for operation, span in entry.operations.items() if operation in REDUCTIONS)
    yield from (Need(span, subject=f"`{word}`") for word, span in state_of(entry) if word in _LACKING_STATE)
    for variable in entry.globals:
        image = innermost(variable.type)
        if isinstance(image, Image) and image.access == "readwrite":
            format = image.format or "rgba32f"
            tier = _TIER1 if format.startswith("r32") else _TIER2 if format in _TIER2_FORMATS.split() else None
            yield Need(variable.span, tier, subject=f"`readwrite` images of `{format}`")
