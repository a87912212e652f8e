"""The part of a header that gives a variant as the structures of SDL 3's GPU API."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from shaderlang.reflect import runtime, vulkan
from shaderlang.reflect.host.vertices import vertex_format

_FORMATS = {
    **{
        f"{ours}32{f'x{count}' if count else ''}": f"{theirs}{count}"
        for ours, theirs in {"sint": "int", "uint": "uint", "float": "float"}.items()
        for count in ("", "2", "3", "4")
    },
    **{
        f"{ours}x{count}": theirs.format(count)
        for ours, theirs in {
            "sint8": "byte{}",
            "uint8": "ubyte{}",
            "snorm8": "byte{}_norm",
            "unorm8": "ubyte{}_norm",
            "sint16": "short{}",
            "uint16": "ushort{}",
            "snorm16": "short{}_norm",
            "unorm16": "ushort{}_norm",
            "float16": "half{}",
        }.items()
        for count in (2, 4)
    },
}
_TOPOLOGIES = "point_list line_list line_strip triangle_list triangle_strip".split()
_FACTORS = [word for word in vulkan.BLEND_FACTOR.numbers if "src1" not in word and "constant_alpha" not in word]

#: By the name of an enum of SDL's: the word of each of its members, and Vulkan's number for it.
_ENUMS: Mapping[str, Mapping[str, int]] = {
    "primitive_type": {word.replace("_", ""): vulkan.PRIMITIVE_TOPOLOGY[word] for word in _TOPOLOGIES},
    "vertex_element_format": {word: vulkan.FORMAT[vertex_format(ours).vulkan] for ours, word in _FORMATS.items()},
    "vertex_input_rate": vulkan.VERTEX_INPUT_RATE.numbers,
    "fill_mode": {word: vulkan.POLYGON_MODE[word] for word in ("fill", "line")},
    "cull_mode": {word.removesuffix("_bit"): number for word, number in vulkan.CULL_MODE.numbers.items()},
    "front_face": vulkan.FRONT_FACE.numbers,
    "compare_op": vulkan.COMPARE_OP.numbers,
    "stencil_op": vulkan.STENCIL_OP.numbers,
    "blend_op": vulkan.BLEND_OP.numbers,
    "blend_factor": {word: vulkan.BLEND_FACTOR[word] for word in _FACTORS},
}


def helpers() -> str:
    return runtime.source("sdl.h", translations="\n\n".join("\n".join(_translation(name)) for name in _ENUMS))


def _translation(name: str) -> Iterator[str]:
    type, prefix = f"SDL_GPU{name.title().replace('_', '')}", f"SDL_GPU_{name.replace('_', '').upper()}"
    yield from [f"SHC_FUNCTION {type} shc_sdl_{name}(uint32_t number, bool *is_known)", "{", "    switch (number) {"]
    yield from (f"    case {number}: return {prefix}_{word.upper()};" for word, number in _ENUMS[name].items())
    yield from ["    }", "    *is_known = false;", f"    return ({type})0;", "}"]
