"""The table of builtins: the inputs and outputs that the pipeline itself gives and takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from shaderlang.ir.features import Feature
from shaderlang.ir.stages import FRAGMENT, GEOMETRY, STAGES, TESS_CONTROL, TESS_EVAL, VERTEX, Stage
from shaderlang.ir.types import BOOL, F32, I32, U32, Type, array, vector


class Builtin:
    def __init__(
        self,
        name: str,
        types: Sequence[Type],
        input_of: Sequence[Stage],
        output_of: Sequence[Stage] = (),
        *,
        is_per_vertex: bool = False,
        is_per_patch: bool = False,
        is_uniform: bool = False,
        feature: Feature | None = None,
    ) -> None:
        self.name = name
        #: What it may be declared as. A target converts from or to its own type.
        self.types = types
        self.input_of = input_of
        self.output_of = output_of
        #: Whether it belongs to each vertex of a primitive or patch, rather than to the whole.
        self.is_per_vertex = is_per_vertex
        #: Whether it passes between the tessellation stages as a `patch` variable does.
        self.is_per_patch = is_per_patch
        #: Whether it is the same throughout a workgroup.
        self.is_uniform = is_uniform
        #: What a target must have to use the builtin.
        self.feature = feature

    def __repr__(self) -> str:
        return self.name


BUILTINS: Final[dict[str, Builtin]] = {}


def _add(builtin: Builtin) -> Builtin:
    BUILTINS[builtin.name] = builtin
    return builtin


_INTEGER: Final[Sequence[Type]] = (I32, U32)
_INTEGERS: Final[Sequence[Type]] = (vector(U32, 3), vector(I32, 3))
_BETWEEN: Final = [TESS_CONTROL, TESS_EVAL, GEOMETRY]
_AFTER_VERTEX: Final = [*_BETWEEN, FRAGMENT]
_BEFORE_RASTER: Final = [VERTEX, *_BETWEEN]
_WORKGROUPS: Final = [stage for stage in STAGES.values() if stage.has_workgroup]

_add(Builtin("vertex_index", _INTEGER, [VERTEX]))
INSTANCE_INDEX: Final = _add(Builtin("instance_index", _INTEGER, [VERTEX]))
_add(Builtin("base_vertex", _INTEGER, [VERTEX], feature=Feature.BASE_VERTEX))
_add(Builtin("base_instance", _INTEGER, [VERTEX], feature=Feature.BASE_INSTANCE))
_add(Builtin("draw_index", _INTEGER, [VERTEX], feature=Feature.DRAW_INDEX))

POSITION: Final = _add(Builtin("position", [vector(F32, 4)], _AFTER_VERTEX, _BEFORE_RASTER, is_per_vertex=True))
POINT_SIZE: Final = _add(
    Builtin("point_size", [F32], _BETWEEN, _BEFORE_RASTER, is_per_vertex=True, feature=Feature.POINT_SIZE)
)
CLIP_DISTANCE: Final = _add(
    Builtin(
        "clip_distance",
        [array(F32, length) for length in range(1, 9)],
        _AFTER_VERTEX,
        _BEFORE_RASTER,
        is_per_vertex=True,
        feature=Feature.CLIP_DISTANCE,
    )
)
LAYER: Final = _add(Builtin("layer", _INTEGER, [FRAGMENT], [VERTEX, TESS_EVAL, GEOMETRY], feature=Feature.LAYER))
_add(Builtin("view_index", _INTEGER, [*_BEFORE_RASTER, FRAGMENT], feature=Feature.VIEW_INDEX))
PRIMITIVE_INDEX: Final = _add(
    Builtin("primitive_index", _INTEGER, _AFTER_VERTEX, [GEOMETRY], feature=Feature.PRIMITIVE_INDEX)
)
INVOCATION_INDEX: Final = _add(Builtin("invocation_index", _INTEGER, [TESS_CONTROL, GEOMETRY]))

TESS_LEVEL_OUTER: Final = _add(
    Builtin("tess_level_outer", [array(F32, 4)], [TESS_EVAL], [TESS_CONTROL], is_per_patch=True)
)
TESS_LEVEL_INNER: Final = _add(
    Builtin("tess_level_inner", [array(F32, 2)], [TESS_EVAL], [TESS_CONTROL], is_per_patch=True)
)
TESS_COORD: Final = _add(Builtin("tess_coord", [vector(F32, 3)], [TESS_EVAL]))

FRAG_COORD: Final = _add(Builtin("frag_coord", [vector(F32, 4)], [FRAGMENT]))
_add(Builtin("front_facing", [BOOL], [FRAGMENT]))
_add(Builtin("point_coord", [vector(F32, 2)], [FRAGMENT], feature=Feature.POINT_COORD))
_add(Builtin("sample_index", _INTEGER, [FRAGMENT], feature=Feature.SAMPLE_INDEX))
SAMPLE_MASK: Final = _add(Builtin("sample_mask", _INTEGER, [FRAGMENT], [FRAGMENT], feature=Feature.SAMPLE_MASK))
FRAG_DEPTH: Final = _add(Builtin("frag_depth", [F32], [], [FRAGMENT]))

_add(Builtin("global_invocation_indices", _INTEGERS, _WORKGROUPS))
_add(Builtin("local_invocation_indices", _INTEGERS, _WORKGROUPS))
WORKGROUP_INDICES: Final = _add(Builtin("workgroup_indices", _INTEGERS, _WORKGROUPS, is_uniform=True))
_add(Builtin("workgroup_count", _INTEGERS, _WORKGROUPS, is_uniform=True, feature=Feature.WORKGROUP_COUNT))
LOCAL_INVOCATION_INDEX: Final = _add(Builtin("local_invocation_index", _INTEGER, _WORKGROUPS))
_add(Builtin("subgroup_size", _INTEGER, _WORKGROUPS, is_uniform=True, feature=Feature.SUBGROUPS))
_add(Builtin("subgroup_invocation_index", _INTEGER, _WORKGROUPS, feature=Feature.SUBGROUPS))
