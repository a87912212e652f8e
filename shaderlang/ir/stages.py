"""The stages of a pipeline, and the builtins that each reads and writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shaderlang.ir.types import BOOL, F32, I32, U32, Type, array, vector
from shaderlang.records import record

#: In the order in which they run, with the words that messages use.
STAGES = {
    "vert": "vertex",
    "tess_control": "tessellation control",
    "tess_eval": "tessellation evaluation",
    "geom": "geometry",
    "frag": "fragment",
    "comp": "compute",
}
STAGE_SYNONYMS = {"vertex": "vert", "geometry": "geom", "fragment": "frag", "compute": "comp"}

#: How many vertices make each input primitive of a geometry stage.
INPUT_PRIMITIVES = {"points": 1, "lines": 2, "lines_adjacency": 4, "triangles": 3, "triangles_adjacency": 6}
IMPLIED_ATTRIBUTES: dict[str, dict[str, object]] = {
    "tess_eval": {"spacing": "equal", "winding": "ccw"},
    "geom": {"invocations": 1},
}
WORD_SYNONYMS = {"less_equal": "less_or_equal", "greater_equal": "greater_or_equal"}
#: The words of each attribute that sets fixed-function state. They stand on a pipeline or a vertex entry point.
STATE_WORDS = {
    "cull": "none front back".split(),
    "front_face": "ccw cw".split(),
    "depth_test": [*"never less equal less_or_equal greater not_equal greater_or_equal always".split(), *WORD_SYNONYMS],
    "topology": (
        "point_list line_list line_strip triangle_list triangle_strip triangle_fan line_list_with_adjacency "
        "line_strip_with_adjacency triangle_list_with_adjacency triangle_strip_with_adjacency patch_list"
    ).split(),
}
STATE_ATTRIBUTES = (*STATE_WORDS, "depth_store")
MOST_TARGETS = 8
MOST_PATCH_VERTICES = 32


class VertexFormat(NamedTuple):
    #: `uint`, `sint`, `unorm`, `snorm` or `float`.
    encoding: str
    components: int
    #: In bytes.
    size: int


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


@record
class Builtin:
    #: What it may be declared as. A target converts from or to its own type.
    types: Sequence[Type]
    input_of: Sequence[str]
    output_of: Sequence[str] = ()
    #: Whether it belongs to each vertex of a primitive or patch, rather than to the whole.
    is_per_vertex: bool = False


_INTEGER = (I32, U32)
_INTEGERS = (vector(U32, 3), vector(I32, 3))
_BETWEEN = ("tess_control", "tess_eval", "geom")
_BEFORE_RASTER = ("vert", *_BETWEEN)

BUILTINS = {
    **dict.fromkeys(
        ["vertex_index", "instance_index", "base_vertex", "base_instance", "draw_index"], Builtin(_INTEGER, ["vert"])
    ),
    "position": Builtin([vector(F32, 4)], (*_BETWEEN, "frag"), _BEFORE_RASTER, is_per_vertex=True),
    "point_size": Builtin([F32], _BETWEEN, _BEFORE_RASTER, is_per_vertex=True),
    "clip_distance": Builtin(
        [array(F32, n) for n in range(1, 9)], (*_BETWEEN, "frag"), _BEFORE_RASTER, is_per_vertex=True
    ),
    "layer": Builtin(_INTEGER, ["frag"], ["vert", "tess_eval", "geom"]),
    "view_index": Builtin(_INTEGER, (*_BEFORE_RASTER, "frag")),
    "primitive_index": Builtin(_INTEGER, (*_BETWEEN, "frag"), ["geom"]),
    "invocation_index": Builtin(_INTEGER, ["tess_control", "geom"]),
    "tess_level_outer": Builtin([array(F32, 4)], ["tess_eval"], ["tess_control"]),
    "tess_level_inner": Builtin([array(F32, 2)], ["tess_eval"], ["tess_control"]),
    "tess_coord": Builtin([vector(F32, 3)], ["tess_eval"]),
    "frag_coord": Builtin([vector(F32, 4)], ["frag"]),
    "front_facing": Builtin([BOOL], ["frag"]),
    "point_coord": Builtin([vector(F32, 2)], ["frag"]),
    "sample_index": Builtin(_INTEGER, ["frag"]),
    "sample_mask": Builtin(_INTEGER, ["frag"], ["frag"]),
    "frag_depth": Builtin([F32], [], ["frag"]),
    **dict.fromkeys(
        ["global_invocation_indices", "local_invocation_indices", "workgroup_indices", "workgroup_count"],
        Builtin(_INTEGERS, ["comp"]),
    ),
    **dict.fromkeys(
        ["local_invocation_index", "subgroup_size", "subgroup_invocation_index"], Builtin(_INTEGER, ["comp"])
    ),
}
