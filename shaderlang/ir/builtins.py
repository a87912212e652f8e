"""The table of builtins: the inputs and outputs that the pipeline itself gives and takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from shaderlang.ir.features import Feature
from shaderlang.ir.stages import (
    ANY_HIT,
    CLOSEST_HIT,
    FRAGMENT,
    GEOMETRY,
    INTERSECTION,
    MESH,
    MISS,
    STAGES,
    TASK,
    TESS_CONTROL,
    TESS_EVAL,
    VERTEX,
    Stage,
)
from shaderlang.ir.types import BOOL, F32, I32, MESH_PRIMITIVES, U32, Type, array, matrix, vector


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
_BEFORE_RASTER: Final = [VERTEX, *_BETWEEN, MESH]
_LAST_BEFORE_RASTER: Final = [VERTEX, TESS_EVAL, GEOMETRY, MESH]
_EVERYWHERE: Final = list(STAGES.values())
_RAYS: Final = [stage for stage in STAGES.values() if stage.is_ray]
_HITS: Final = [CLOSEST_HIT, ANY_HIT]
_ON_GEOMETRY: Final = [*_HITS, INTERSECTION]
_ON_A_RAY: Final = [*_ON_GEOMETRY, MISS]
_DISTANCES: Final[Sequence[Type]] = [array(F32, length) for length in range(1, 9)]
_VEC3: Final[Sequence[Type]] = [vector(F32, 3)]
_WORKGROUPS: Final = [stage for stage in STAGES.values() if stage.has_workgroup]

_add(Builtin("vertex_index", _INTEGER, [VERTEX]))
INSTANCE_INDEX: Final = _add(Builtin("instance_index", _INTEGER, [VERTEX, *_ON_GEOMETRY]))
_add(Builtin("base_vertex", _INTEGER, [VERTEX], feature=Feature.BASE_VERTEX))
_add(Builtin("base_instance", _INTEGER, [VERTEX], feature=Feature.BASE_INSTANCE))
_add(Builtin("draw_index", _INTEGER, [VERTEX, TASK, MESH], is_uniform=True, feature=Feature.DRAW_INDEX))

POSITION: Final = _add(Builtin("position", [vector(F32, 4)], _AFTER_VERTEX, _BEFORE_RASTER, is_per_vertex=True))
POINT_SIZE: Final = _add(
    Builtin("point_size", [F32], _BETWEEN, _BEFORE_RASTER, is_per_vertex=True, feature=Feature.POINT_SIZE)
)
CLIP_DISTANCE: Final = _add(
    Builtin(
        "clip_distance",
        _DISTANCES,
        _AFTER_VERTEX,
        _BEFORE_RASTER,
        is_per_vertex=True,
        feature=Feature.CLIP_DISTANCE,
    )
)
CULL_DISTANCE: Final = _add(
    Builtin(
        "cull_distance", _DISTANCES, _AFTER_VERTEX, _BEFORE_RASTER, is_per_vertex=True, feature=Feature.CULL_DISTANCE
    )
)
LAYER: Final = _add(Builtin("layer", _INTEGER, [FRAGMENT], _LAST_BEFORE_RASTER, feature=Feature.LAYER))
VIEWPORT_INDEX: Final = _add(
    Builtin("viewport_index", _INTEGER, [FRAGMENT], _LAST_BEFORE_RASTER, feature=Feature.VIEWPORT_INDEX)
)
_add(Builtin("primitive_shading_rate", _INTEGER, [], [VERTEX, GEOMETRY, MESH], feature=Feature.SHADING_RATE))
CULL_PRIMITIVE: Final = _add(Builtin("cull_primitive", [BOOL], [], [MESH], feature=Feature.MESH))
_add(Builtin("view_index", _INTEGER, [*_BEFORE_RASTER, FRAGMENT], is_uniform=True, feature=Feature.VIEW_INDEX))
PRIMITIVE_INDEX: Final = _add(
    Builtin(
        "primitive_index", _INTEGER, [*_AFTER_VERTEX, *_ON_GEOMETRY], [GEOMETRY, MESH], feature=Feature.PRIMITIVE_INDEX
    )
)
INVOCATION_INDEX: Final = _add(Builtin("invocation_index", _INTEGER, [TESS_CONTROL, GEOMETRY]))

TESS_LEVEL_OUTER: Final = _add(
    Builtin("tess_level_outer", [array(F32, 4)], [TESS_EVAL], [TESS_CONTROL], is_per_patch=True)
)
TESS_LEVEL_INNER: Final = _add(
    Builtin("tess_level_inner", [array(F32, 2)], [TESS_EVAL], [TESS_CONTROL], is_per_patch=True)
)
TESS_COORD: Final = _add(Builtin("tess_coord", [vector(F32, 3)], [TESS_EVAL]))
_add(Builtin("patch_vertices", _INTEGER, [TESS_CONTROL, TESS_EVAL], feature=Feature.PATCH_VERTICES))

FRAG_COORD: Final = _add(Builtin("frag_coord", [vector(F32, 4)], [FRAGMENT]))
_add(Builtin("front_facing", [BOOL], [FRAGMENT]))
_add(Builtin("point_coord", [vector(F32, 2)], [FRAGMENT], feature=Feature.POINT_COORD))
_add(Builtin("sample_index", _INTEGER, [FRAGMENT], feature=Feature.SAMPLE_INDEX))
SAMPLE_MASK: Final = _add(Builtin("sample_mask", _INTEGER, [FRAGMENT], [FRAGMENT], feature=Feature.SAMPLE_MASK))
FRAG_DEPTH: Final = _add(Builtin("frag_depth", [F32], [], [FRAGMENT]))
HELPER_INVOCATION: Final = _add(Builtin("helper_invocation", [BOOL], [FRAGMENT], feature=Feature.HELPER_INVOCATION))
_add(Builtin("sample_position", [vector(F32, 2)], [FRAGMENT], feature=Feature.SAMPLE_POSITION))
_add(Builtin("barycentrics", _VEC3, [FRAGMENT], feature=Feature.BARYCENTRICS))
_add(Builtin("shading_rate", _INTEGER, [FRAGMENT], feature=Feature.SHADING_RATE))
_add(Builtin("stencil_reference", _INTEGER, [], [FRAGMENT], feature=Feature.STENCIL_REFERENCE))

_add(Builtin("global_invocation_indices", _INTEGERS, _WORKGROUPS))
_add(Builtin("local_invocation_indices", _INTEGERS, _WORKGROUPS))
WORKGROUP_INDICES: Final = _add(Builtin("workgroup_indices", _INTEGERS, _WORKGROUPS, is_uniform=True))
_add(Builtin("workgroup_count", _INTEGERS, _WORKGROUPS, is_uniform=True, feature=Feature.WORKGROUP_COUNT))
LOCAL_INVOCATION_INDEX: Final = _add(Builtin("local_invocation_index", _INTEGER, _WORKGROUPS))
WORKGROUP_SIZE: Final = _add(Builtin("workgroup_size", _INTEGERS, _WORKGROUPS, is_uniform=True))

_add(Builtin("subgroup_size", _INTEGER, _EVERYWHERE, is_uniform=True, feature=Feature.SUBGROUPS))
_add(Builtin("subgroup_invocation_index", _INTEGER, _EVERYWHERE, feature=Feature.SUBGROUPS))
_add(Builtin("subgroup_index", _INTEGER, _WORKGROUPS, feature=Feature.SUBGROUP_INDEX))
_add(Builtin("subgroup_count", _INTEGER, _WORKGROUPS, is_uniform=True, feature=Feature.SUBGROUP_INDEX))
#: Ballots of the invocations whose index is equal to this one's, greater or equal, and so on.
SUBGROUP_MASKS: Final = {
    word: _add(Builtin(f"subgroup_{word}_mask", [vector(U32, 4)], _EVERYWHERE, feature=Feature.SUBGROUP_MASKS))
    for word in ("eq", "ge", "gt", "le", "lt")
}
#: What `SetIndices` writes, by the word of `output`. A shader cannot name these.
PRIMITIVE_INDICES: Final = {
    word: Builtin(f"{word}_indices", [vector(U32, size)], [], [MESH]) for word, size in MESH_PRIMITIVES.items()
}


def _of_rays(
    name: str, types: Sequence[Type], stages: Sequence[Stage], feature: Feature = Feature.RAY_PIPELINE
) -> None:
    _add(Builtin(name, types, stages, feature=feature))


_of_rays("launch_indices", _INTEGERS, _RAYS)
_of_rays("launch_size", _INTEGERS, _RAYS)
_of_rays("world_ray_origin", _VEC3, _ON_A_RAY)
_of_rays("world_ray_direction", _VEC3, _ON_A_RAY)
_of_rays("ray_tmin", [F32], _ON_A_RAY)
_of_rays("ray_tmax", [F32], _ON_A_RAY)
_of_rays("incoming_ray_flags", _INTEGER, _ON_A_RAY)
_of_rays("object_ray_origin", _VEC3, _ON_GEOMETRY)
_of_rays("object_ray_direction", _VEC3, _ON_GEOMETRY)
_of_rays("object_to_world", [matrix(F32, 4, 3)], _ON_GEOMETRY)
_of_rays("world_to_object", [matrix(F32, 4, 3)], _ON_GEOMETRY)
_of_rays("instance_custom_index", _INTEGER, _ON_GEOMETRY)
_of_rays("geometry_index", _INTEGER, _ON_GEOMETRY)
_of_rays("hit_distance", [F32], _HITS)
_of_rays("hit_kind", _INTEGER, _HITS)
_of_rays("hit_triangle_vertex_positions", [array(vector(F32, 3), 3)], _HITS, Feature.POSITION_FETCH)
