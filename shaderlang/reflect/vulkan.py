"""Vulkan's symbols and numbers for the words of the reflection. A pack holds the numbers, which never change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any


class Enumeration:
    """One of Vulkan's enums, or sets of flags."""

    def __init__(self, prefix: str, words: str = "", **numbers: int) -> None:
        """`words` are numbered from 0."""
        self.prefix = prefix
        self.numbers = {word: number for number, word in enumerate(words.split())} | numbers
        self._words = {number: word for word, number in self.numbers.items()}

    def __getitem__(self, word: str) -> int:
        return self.numbers[word]

    def symbol(self, number: int) -> str:
        return f"VK_{self.prefix}_{self._words[number].upper()}"

    def flags(self, mask: int) -> str:
        """As an expression in C."""
        if mask in self._words:
            return self.symbol(mask)
        bits = [number for number in self._words if number.bit_count() == 1 and number & mask]
        return " | ".join(map(self.symbol, bits)) or "0"


#: By the name of the stage: its flag, and the number of its bit.
STAGE_BITS = {
    "vert": ("vertex_bit", 0),
    "tess_control": ("tessellation_control_bit", 1),
    "tess_eval": ("tessellation_evaluation_bit", 2),
    "geom": ("geometry_bit", 3),
    "frag": ("fragment_bit", 4),
    "comp": ("compute_bit", 5),
    "task": ("task_bit_ext", 6),
    "mesh": ("mesh_bit_ext", 7),
    "ray_gen": ("raygen_bit_khr", 8),
    "any_hit": ("any_hit_bit_khr", 9),
    "closest_hit": ("closest_hit_bit_khr", 10),
    "miss": ("miss_bit_khr", 11),
    "intersection": ("intersection_bit_khr", 12),
    "callable": ("callable_bit_khr", 13),
}
SHADER_STAGE = Enumeration("SHADER_STAGE", "", all=0x7FFFFFFF, **{flag: 1 << bit for flag, bit in STAGE_BITS.values()})

DESCRIPTOR_TYPE = Enumeration(
    "DESCRIPTOR_TYPE",
    """sampler combined_image_sampler sampled_image storage_image uniform_texel_buffer storage_texel_buffer
    uniform_buffer storage_buffer uniform_buffer_dynamic storage_buffer_dynamic input_attachment""",
    acceleration_structure_khr=1000150000,
)
#: By the `kind` of a resource.
DESCRIPTOR_OF_KIND = {
    "uniform": "uniform_buffer",
    "storage": "storage_buffer",
    "sampler": "combined_image_sampler",
    "sampled": "sampled_image",
    "texture": "storage_image",
    "sampler_state": "sampler",
    "comparison_state": "sampler",
    "texel_buffer": "uniform_texel_buffer",
    "storage_texel_buffer": "storage_texel_buffer",
    "input_attachment": "input_attachment",
    "acceleration_structure": "acceleration_structure_khr",
}

VERTEX_INPUT_RATE = Enumeration("VERTEX_INPUT_RATE", "vertex instance")
PRIMITIVE_TOPOLOGY = Enumeration(
    "PRIMITIVE_TOPOLOGY",
    """point_list line_list line_strip triangle_list triangle_strip triangle_fan line_list_with_adjacency
    line_strip_with_adjacency triangle_list_with_adjacency triangle_strip_with_adjacency patch_list""",
)
POLYGON_MODE = Enumeration("POLYGON_MODE", "fill line point")
CULL_MODE = Enumeration("CULL_MODE", "none front_bit back_bit")
FRONT_FACE = Enumeration("FRONT_FACE", "counter_clockwise clockwise")
COMPARE_OP = Enumeration("COMPARE_OP", "never less equal less_or_equal greater not_equal greater_or_equal always")
STENCIL_OP = Enumeration(
    "STENCIL_OP",
    "keep zero replace increment_and_clamp decrement_and_clamp invert increment_and_wrap decrement_and_wrap",
)
BLEND_OP = Enumeration("BLEND_OP", "add subtract reverse_subtract min max")
BLEND_FACTOR = Enumeration(
    "BLEND_FACTOR",
    """zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha one_minus_src_alpha dst_alpha
    one_minus_dst_alpha constant_color one_minus_constant_color constant_alpha one_minus_constant_alpha
    src_alpha_saturate src1_color one_minus_src1_color src1_alpha one_minus_src1_alpha""",
)
COLOR_COMPONENT = Enumeration("COLOR_COMPONENT", r_bit=1, g_bit=2, b_bit=4, a_bit=8)


def _formats(bits: int, starts: Iterable[int], encodings: Mapping[str, int]) -> dict[str, int]:
    """The formats of one to four channels, each of whose encodings follow one another from its start."""
    return {
        "".join(f"{channel}{bits}" for channel in "RGBA"[:count]) + f"_{encoding}": start + step
        for count, start in enumerate(starts, 1)
        for encoding, step in encodings.items()
    }


_NARROW = {"UNORM": 0, "SNORM": 1, "UINT": 4, "SINT": 5}
_WIDE = {"UINT": 0, "SINT": 1, "SFLOAT": 2}
FORMAT = Enumeration(
    "FORMAT",
    "",
    **_formats(8, [9, 16, 23, 37], _NARROW),
    **_formats(16, [70, 77, 84, 91], _NARROW | {"SFLOAT": 6}),
    **_formats(32, [98, 101, 104, 107], _WIDE),
    **_formats(64, [110, 113, 116, 119], _WIDE),
    B8G8R8A8_UNORM=44,
    A2B10G10R10_UNORM_PACK32=64,
)


def stage_flags(stages: Iterable[str]) -> int:
    return sum({1 << STAGE_BITS[stage][1] for stage in stages})


def descriptor_of(resource: Mapping[str, Any]) -> str:
    """The type of descriptor on its binding, which for an aliased resource may not be its own."""
    return DESCRIPTOR_OF_KIND[resource.get("bound_as", resource["kind"])]


def is_served(resource: Mapping[str, Any]) -> bool:
    """Whether that descriptor serves it. A combined one serves an image or a sampler too."""
    is_part = DESCRIPTOR_OF_KIND[resource["kind"]] in ("sampled_image", "sampler")
    return "bound_as" not in resource or (is_part and resource["bound_as"] == "sampler")
