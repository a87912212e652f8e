"""The table of GLSL's `gl_` variables and constants."""

from __future__ import annotations

import attrs

from shaderlang.glsl.ir.build import number
from shaderlang.glsl.ir.types import NAMED_TYPES, Array, Type


@attrs.frozen
class Builtin:
    #: What `[builtin(...)]` takes.
    word: str
    type: Type
    #: The stages that write it. For any other it is an input.
    output_of: frozenset[str]
    #: The name that the result gives it.
    name: str


_BEFORE_RASTER = "vert tesc tese geom mesh"
_LAST_BEFORE_RASTER = "vert tese geom mesh"

#: GLSL's names less `gl_`, its type, SL's word, and then the stages that write it.
_ROWS = f"""
    VertexIndex,VertexID int vertex_index
    InstanceIndex,InstanceID int instance_index
    BaseVertex,BaseVertexARB int base_vertex
    BaseInstance,BaseInstanceARB int base_instance
    DrawID,DrawIDARB int draw_index
    Position vec4 position {_BEFORE_RASTER}
    PointSize float point_size {_BEFORE_RASTER}
    ClipDistance float[] clip_distance {_BEFORE_RASTER}
    CullDistance float[] cull_distance {_BEFORE_RASTER}
    Layer int layer {_LAST_BEFORE_RASTER}
    ViewportIndex int viewport_index {_LAST_BEFORE_RASTER}
    PrimitiveShadingRateEXT int primitive_shading_rate {_LAST_BEFORE_RASTER}
    CullPrimitiveEXT bool cull_primitive mesh
    ViewIndex int view_index
    ViewID_OVR uint view_index
    PrimitiveID int primitive_index geom mesh
    PrimitiveIDIn int primitive_index
    InvocationID int invocation_index
    TessLevelOuter float[4] tess_level_outer tesc
    TessLevelInner float[2] tess_level_inner tesc
    PatchVerticesIn int patch_vertices
    TessCoord vec3 tess_coord
    FragCoord vec4 frag_coord
    PointCoord vec2 point_coord
    FrontFacing bool front_facing
    SampleID int sample_index
    SamplePosition vec2 sample_position
    SampleMaskIn int sample_mask
    SampleMask int sample_mask frag
    ShadingRateEXT int shading_rate
    HelperInvocation bool helper_invocation
    BaryCoordEXT vec3 barycentrics
    BaryCoordNoPerspEXT vec3 "BaryCoordNoPerspKHR"
    FragSizeEXT ivec2 "FragSizeEXT"
    FragInvocationCountEXT int "FragInvocationCountEXT"
    FragFullyCoveredNV bool "FullyCoveredEXT"
    DeviceIndex int "DeviceIndex"
    FragStencilRefARB int stencil_reference frag
    FragDepth,FragDepthEXT float frag_depth frag
    GlobalInvocationID uvec3 global_invocation_indices
    LocalInvocationID uvec3 local_invocation_indices
    WorkGroupID uvec3 workgroup_indices
    NumWorkGroups uvec3 workgroup_count
    WorkGroupSize uvec3 workgroup_size
    LocalInvocationIndex uint local_invocation_index
    SubgroupID uint subgroup_index
    NumSubgroups uint subgroup_count
    SubgroupSize,SubGroupSizeARB uint subgroup_size
    SubgroupInvocationID,SubGroupInvocationARB uint subgroup_invocation_index
    SubgroupEqMask uvec4 subgroup_eq_mask
    SubgroupGeMask uvec4 subgroup_ge_mask
    SubgroupGtMask uvec4 subgroup_gt_mask
    SubgroupLeMask uvec4 subgroup_le_mask
    SubgroupLtMask uvec4 subgroup_lt_mask
    LaunchIDEXT uvec3 launch_indices
    LaunchSizeEXT uvec3 launch_size
    WorldRayOriginEXT vec3 world_ray_origin
    WorldRayDirectionEXT vec3 world_ray_direction
    ObjectRayOriginEXT vec3 object_ray_origin
    ObjectRayDirectionEXT vec3 object_ray_direction
    RayTminEXT float ray_tmin
    RayTmaxEXT float ray_tmax
    IncomingRayFlagsEXT uint incoming_ray_flags
    ObjectToWorldEXT mat4x3 object_to_world
    WorldToObjectEXT mat4x3 world_to_object
    InstanceCustomIndexEXT int instance_custom_index
    GeometryIndexEXT int geometry_index
    HitTEXT float hit_distance
    HitKindEXT uint hit_kind
    HitTriangleVertexPositionsEXT vec3[3] hit_triangle_vertex_positions
    CullMaskEXT uint "CullMaskKHR"
"""
#: Shorter names, and others where one word is both an input and an output.
_NAMES = {
    "GlobalInvocationID": "global_id",
    "LocalInvocationID": "local_id",
    "LocalInvocationIndex": "local_index",
    "WorkGroupID": "workgroup_id",
    "LaunchIDEXT": "launch_id",
    "PrimitiveIDIn": "primitive_index_in",
    "SampleMaskIn": "sample_mask_in",
    "BaryCoordNoPerspEXT": "linear_barycentrics",
    "FragSizeEXT": "frag_size",
    "FragInvocationCountEXT": "frag_invocation_count",
    "FragFullyCoveredNV": "fully_covered",
    "DeviceIndex": "device_index",
    "CullMaskEXT": "cull_mask",
}


def _builtins() -> dict[str, Builtin]:
    table: dict[str, Builtin] = {}
    for row in _ROWS.strip().splitlines():
        names, spelling, word, *stages = row.split()
        element, is_array, length = spelling.rstrip("]").partition("[")
        type = NAMED_TYPES[element]
        if is_array:
            type = Array(type, number(int(length)), int(length)) if length else Array(type, None, None)
        builtin = Builtin(word, type, frozenset(stages), _NAMES.get(names, word))
        table |= {f"gl_{name}": builtin for name in names.split(",")}
    return table


BUILTINS = _builtins()
#: GLSL has these as arrays of one word.
MASKS = ("gl_SampleMask", "gl_SampleMaskIn")
#: Each is the transpose of another.
TRANSPOSES = {"gl_ObjectToWorld3x4EXT": "gl_ObjectToWorldEXT", "gl_WorldToObject3x4EXT": "gl_WorldToObjectEXT"}
#: The arrays of blocks of builtins, and whether they are written.
BLOCK_ARRAYS = {"gl_in": False, "gl_out": True, "gl_MeshVerticesEXT": True, "gl_MeshPrimitivesEXT": True}
MESH_INDICES = {
    "gl_PrimitivePointIndicesEXT": "uint",
    "gl_PrimitiveLineIndicesEXT": "uvec2",
    "gl_PrimitiveTriangleIndicesEXT": "uvec3",
}

#: By GLSL's name, the member of `ray_flags`.
RAY_FLAGS = {
    **{
        f"gl_RayFlags{name}EXT": name
        for name in """None Opaque NoOpaque TerminateOnFirstHit SkipClosestHitShader CullBackFacingTriangles
        CullFrontFacingTriangles CullOpaque CullNoOpaque SkipTriangles""".split()
    },
    "gl_RayFlagsSkipAABBEXT": "SkipAABBs",
}
#: The constants that SL has no name for: their types and values.
CONSTANTS = {
    "gl_RayFlagsForceOpacityMicromap2StateEXT": ("uint", 0x400),
    "gl_HitKindFrontFacingTriangleEXT": ("uint", 0xFE),
    "gl_HitKindBackFacingTriangleEXT": ("uint", 0xFF),
    "gl_RayQueryCommittedIntersectionNoneEXT": ("uint", 0),
    "gl_RayQueryCommittedIntersectionTriangleEXT": ("uint", 1),
    "gl_RayQueryCommittedIntersectionGeneratedEXT": ("uint", 2),
    "gl_RayQueryCandidateIntersectionTriangleEXT": ("uint", 0),
    "gl_RayQueryCandidateIntersectionAABBEXT": ("uint", 1),
    "gl_ShadingRateFlag2VerticalPixelsEXT": ("int", 1),
    "gl_ShadingRateFlag4VerticalPixelsEXT": ("int", 2),
    "gl_ShadingRateFlag2HorizontalPixelsEXT": ("int", 4),
    "gl_ShadingRateFlag4HorizontalPixelsEXT": ("int", 8),
    "gl_MaxPatchVertices": ("int", 32),
    "gl_MaxTessGenLevel": ("int", 64),
    "gl_MaxClipDistances": ("int", 8),
    "gl_MaxCullDistances": ("int", 8),
    "gl_MaxDrawBuffers": ("int", 8),
    **{
        f"gl_Scope{name}": ("int", number)
        for number, name in enumerate("Device Workgroup Subgroup Invocation QueueFamily ShaderCallEXT".split(), 1)
    },
    **{
        f"gl_Semantics{name}": ("int", number)
        for name, number in {
            "Relaxed": 0,
            "Acquire": 2,
            "Release": 4,
            "AcquireRelease": 8,
            "MakeAvailable": 0x2000,
            "MakeVisible": 0x4000,
            "Volatile": 0x8000,
        }.items()
    },
    **{
        f"gl_StorageSemantics{name}": ("int", number)
        for name, number in {"None": 0, "Buffer": 0x40, "Shared": 0x100, "Image": 0x800, "Output": 0x1000}.items()
    },
}
