"""How SPIR-V declares an entry point: its execution model and modes, and the decorations of its inputs and outputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.ir.attributes import (
    BLEND_INDEX,
    COMPONENT,
    DEPTH_WRITE,
    DERIVATIVES,
    DOMAIN,
    EARLY_FRAGMENT_TESTS,
    INPUT,
    INTERLOCK,
    INVARIANT,
    INVOCATIONS,
    MAX_PRIMITIVES,
    MAX_VERTICES,
    OUTPUT,
    OUTPUT_VERTICES,
    PER_VERTEX,
    POINT_MODE,
    SPACING,
    WINDING,
    WORKGROUP,
    Attribute,
)
from shaderlang.ir.builtins import (
    BUILTINS,
    HELPER_INVOCATION,
    INSTANCE_INDEX,
    PRIMITIVE_INDICES,
    SAMPLE_MASK,
    SUBGROUP_MASKS,
    WORKGROUP_SIZE,
    Builtin,
)
from shaderlang.ir.stages import (
    ANY_HIT,
    CALLABLE,
    CLOSEST_HIT,
    COMPUTE,
    FRAGMENT,
    GEOMETRY,
    INTERSECTION,
    MESH,
    MISS,
    RAY_GEN,
    TASK,
    TESS_CONTROL,
    TESS_EVAL,
    VERTEX,
    Stage,
)
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Type, array
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.passes.module import LoweredStage
from shaderlang.targets.spirv.environments import Need
from shaderlang.targets.spirv.spec import BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel

#: Every stage that the target spells, with its execution model and the capability that it takes.
MODELS = {
    VERTEX: (ExecutionModel.Vertex, Capability.Shader),
    TESS_CONTROL: (ExecutionModel.TessellationControl, Capability.Tessellation),
    TESS_EVAL: (ExecutionModel.TessellationEvaluation, Capability.Tessellation),
    GEOMETRY: (ExecutionModel.Geometry, Capability.Geometry),
    FRAGMENT: (ExecutionModel.Fragment, Capability.Shader),
    COMPUTE: (ExecutionModel.GLCompute, Capability.Shader),
    TASK: (ExecutionModel.TaskEXT, Capability.MeshShadingEXT),
    MESH: (ExecutionModel.MeshEXT, Capability.MeshShadingEXT),
    RAY_GEN: (ExecutionModel.RayGenerationKHR, Capability.RayTracingKHR),
    CLOSEST_HIT: (ExecutionModel.ClosestHitKHR, Capability.RayTracingKHR),
    ANY_HIT: (ExecutionModel.AnyHitKHR, Capability.RayTracingKHR),
    MISS: (ExecutionModel.MissKHR, Capability.RayTracingKHR),
    INTERSECTION: (ExecutionModel.IntersectionKHR, Capability.RayTracingKHR),
    CALLABLE: (ExecutionModel.CallableKHR, Capability.RayTracingKHR),
}

# The capabilities of the builtins that take another one in each stage.
_POINT_SIZE = {
    VERTEX: Capability.Shader,
    TESS_CONTROL: Capability.TessellationPointSize,
    TESS_EVAL: Capability.TessellationPointSize,
    GEOMETRY: Capability.GeometryPointSize,
    MESH: Capability.Shader,
}
_LAYER = {
    VERTEX: Capability.ShaderLayer,
    TESS_EVAL: Capability.ShaderLayer,
    GEOMETRY: Capability.Geometry,
    FRAGMENT: Capability.Geometry,
    MESH: Capability.MeshShadingEXT,
}
_VIEWPORT_INDEX = {
    **dict.fromkeys([VERTEX, TESS_EVAL], Capability.ShaderViewportIndex),
    **dict.fromkeys([GEOMETRY, FRAGMENT], Capability.MultiViewport),
    MESH: Capability.MeshShadingEXT,
}
_PRIMITIVE_ID = {
    **dict.fromkeys([CLOSEST_HIT, ANY_HIT, INTERSECTION], Capability.RayTracingKHR),
    MESH: Capability.MeshShadingEXT,
    TESS_CONTROL: Capability.Tessellation,
    TESS_EVAL: Capability.Tessellation,
    GEOMETRY: Capability.Geometry,
    FRAGMENT: Capability.Geometry,
}
_INVOCATION_ID = {TESS_CONTROL: Capability.Tessellation, GEOMETRY: Capability.Geometry}

#: Every builtin that the target spells, with its number and the capability that it takes.
BUILTIN_VARIABLES: dict[Builtin, tuple[int, int | dict[Stage, int]]] = {
    BUILTINS["vertex_index"]: (BuiltIn.VertexIndex, Capability.Shader),
    BUILTINS["instance_index"]: (BuiltIn.InstanceIndex, Capability.Shader),
    BUILTINS["base_vertex"]: (BuiltIn.BaseVertex, Capability.DrawParameters),
    BUILTINS["base_instance"]: (BuiltIn.BaseInstance, Capability.DrawParameters),
    BUILTINS["draw_index"]: (BuiltIn.DrawIndex, Capability.DrawParameters),
    BUILTINS["position"]: (BuiltIn.Position, Capability.Shader),
    BUILTINS["point_size"]: (BuiltIn.PointSize, _POINT_SIZE),
    BUILTINS["clip_distance"]: (BuiltIn.ClipDistance, Capability.ClipDistance),
    BUILTINS["layer"]: (BuiltIn.Layer, _LAYER),
    BUILTINS["view_index"]: (BuiltIn.ViewIndex, Capability.MultiView),
    BUILTINS["primitive_index"]: (BuiltIn.PrimitiveId, _PRIMITIVE_ID),
    BUILTINS["invocation_index"]: (BuiltIn.InvocationId, _INVOCATION_ID),
    BUILTINS["tess_level_outer"]: (BuiltIn.TessLevelOuter, Capability.Tessellation),
    BUILTINS["tess_level_inner"]: (BuiltIn.TessLevelInner, Capability.Tessellation),
    BUILTINS["tess_coord"]: (BuiltIn.TessCoord, Capability.Tessellation),
    BUILTINS["frag_coord"]: (BuiltIn.FragCoord, Capability.Shader),
    BUILTINS["front_facing"]: (BuiltIn.FrontFacing, Capability.Shader),
    BUILTINS["point_coord"]: (BuiltIn.PointCoord, Capability.Shader),
    BUILTINS["sample_index"]: (BuiltIn.SampleId, Capability.SampleRateShading),
    BUILTINS["sample_mask"]: (BuiltIn.SampleMask, Capability.Shader),
    BUILTINS["frag_depth"]: (BuiltIn.FragDepth, Capability.Shader),
    BUILTINS["global_invocation_indices"]: (BuiltIn.GlobalInvocationId, Capability.Shader),
    BUILTINS["local_invocation_indices"]: (BuiltIn.LocalInvocationId, Capability.Shader),
    BUILTINS["local_invocation_index"]: (BuiltIn.LocalInvocationIndex, Capability.Shader),
    BUILTINS["workgroup_indices"]: (BuiltIn.WorkgroupId, Capability.Shader),
    BUILTINS["workgroup_count"]: (BuiltIn.NumWorkgroups, Capability.Shader),
    BUILTINS["subgroup_size"]: (BuiltIn.SubgroupSize, Capability.GroupNonUniform),
    BUILTINS["subgroup_invocation_index"]: (BuiltIn.SubgroupLocalInvocationId, Capability.GroupNonUniform),
    BUILTINS["subgroup_index"]: (BuiltIn.SubgroupId, Capability.GroupNonUniform),
    BUILTINS["subgroup_count"]: (BuiltIn.NumSubgroups, Capability.GroupNonUniform),
    BUILTINS["subgroup_eq_mask"]: (BuiltIn.SubgroupEqMask, Capability.GroupNonUniformBallot),
    BUILTINS["subgroup_ge_mask"]: (BuiltIn.SubgroupGeMask, Capability.GroupNonUniformBallot),
    BUILTINS["subgroup_gt_mask"]: (BuiltIn.SubgroupGtMask, Capability.GroupNonUniformBallot),
    BUILTINS["subgroup_le_mask"]: (BuiltIn.SubgroupLeMask, Capability.GroupNonUniformBallot),
    BUILTINS["subgroup_lt_mask"]: (BuiltIn.SubgroupLtMask, Capability.GroupNonUniformBallot),
    BUILTINS["cull_distance"]: (BuiltIn.CullDistance, Capability.CullDistance),
    BUILTINS["viewport_index"]: (BuiltIn.ViewportIndex, _VIEWPORT_INDEX),
    BUILTINS["primitive_shading_rate"]: (BuiltIn.PrimitiveShadingRateKHR, Capability.FragmentShadingRateKHR),
    BUILTINS["shading_rate"]: (BuiltIn.ShadingRateKHR, Capability.FragmentShadingRateKHR),
    BUILTINS["cull_primitive"]: (BuiltIn.CullPrimitiveEXT, Capability.MeshShadingEXT),
    BUILTINS["patch_vertices"]: (BuiltIn.PatchVertices, Capability.Tessellation),
    BUILTINS["helper_invocation"]: (BuiltIn.HelperInvocation, Capability.Shader),
    BUILTINS["sample_position"]: (BuiltIn.SamplePosition, Capability.SampleRateShading),
    BUILTINS["barycentrics"]: (BuiltIn.BaryCoordKHR, Capability.FragmentBarycentricKHR),
    BUILTINS["stencil_reference"]: (BuiltIn.FragStencilRefEXT, Capability.StencilExportEXT),
    BUILTINS["hit_triangle_vertex_positions"]: (
        BuiltIn.HitTriangleVertexPositionsKHR,
        Capability.RayTracingPositionFetchKHR,
    ),
    **{
        BUILTINS[name]: (number, Capability.RayTracingKHR)
        for name, number in {
            "launch_indices": BuiltIn.LaunchIdKHR,
            "launch_size": BuiltIn.LaunchSizeKHR,
            "world_ray_origin": BuiltIn.WorldRayOriginKHR,
            "world_ray_direction": BuiltIn.WorldRayDirectionKHR,
            "ray_tmin": BuiltIn.RayTminKHR,
            "ray_tmax": BuiltIn.RayTmaxKHR,
            "incoming_ray_flags": BuiltIn.IncomingRayFlagsKHR,
            "object_ray_origin": BuiltIn.ObjectRayOriginKHR,
            "object_ray_direction": BuiltIn.ObjectRayDirectionKHR,
            "object_to_world": BuiltIn.ObjectToWorldKHR,
            "world_to_object": BuiltIn.WorldToObjectKHR,
            "instance_custom_index": BuiltIn.InstanceCustomIndexKHR,
            "geometry_index": BuiltIn.RayGeometryIndexKHR,
            "hit_distance": BuiltIn.RayTmaxKHR,
            "hit_kind": BuiltIn.HitKindKHR,
        }.items()
    },
    **{
        PRIMITIVE_INDICES[word]: (number, Capability.MeshShadingEXT)
        for word, number in {
            "points": BuiltIn.PrimitivePointIndicesEXT,
            "lines": BuiltIn.PrimitiveLineIndicesEXT,
            "triangles": BuiltIn.PrimitiveTriangleIndicesEXT,
        }.items()
    },
}
#: In a ray stage an invocation may move to another subgroup, and a reported hit changes where the ray ends.
_VOLATILE_ON_RAYS = [BUILTINS["subgroup_size"], BUILTINS["subgroup_invocation_index"], *SUBGROUP_MASKS.values()]
_SAMPLING_CAPABILITIES = {
    None: Capability.Shader,
    "centroid": Capability.Shader,
    "sample": Capability.SampleRateShading,
}
_QUALIFIERS = {
    "flat": Decoration.Flat,
    "no_perspective": Decoration.NoPerspective,
    "centroid": Decoration.Centroid,
    "sample": Decoration.Sample,
}
#: The execution mode for each word of a setting; `None` for a word that needs none.
_WORD_MODES: dict[Attribute[str], dict[str, int | None]] = {
    DEPTH_WRITE: {
        "replace": None,
        "greater": ExecutionMode.DepthGreater,
        "less": ExecutionMode.DepthLess,
        "unchanged": ExecutionMode.DepthUnchanged,
    },
    DOMAIN: {"triangles": ExecutionMode.Triangles, "quads": ExecutionMode.Quads, "isolines": ExecutionMode.Isolines},
    SPACING: {
        "equal": ExecutionMode.SpacingEqual,
        "fractional_even": ExecutionMode.SpacingFractionalEven,
        "fractional_odd": ExecutionMode.SpacingFractionalOdd,
    },
    WINDING: {"ccw": ExecutionMode.VertexOrderCcw, "cw": ExecutionMode.VertexOrderCw},
    INPUT: {
        "points": ExecutionMode.InputPoints,
        "lines": ExecutionMode.InputLines,
        "lines_adjacency": ExecutionMode.InputLinesAdjacency,
        "triangles": ExecutionMode.Triangles,
        "triangles_adjacency": ExecutionMode.InputTrianglesAdjacency,
    },
    OUTPUT: {
        "points": ExecutionMode.OutputPoints,
        "line_strip": ExecutionMode.OutputLineStrip,
        "triangle_strip": ExecutionMode.OutputTriangleStrip,
        "lines": ExecutionMode.OutputLinesEXT,
        "triangles": ExecutionMode.OutputTrianglesEXT,
    },
    DERIVATIVES: {"quads": ExecutionMode.DerivativeGroupQuadsKHR, "linear": ExecutionMode.DerivativeGroupLinearKHR},
    INTERLOCK: {
        "pixel_ordered": ExecutionMode.PixelInterlockOrderedEXT,
        "pixel_unordered": ExecutionMode.PixelInterlockUnorderedEXT,
        "sample_ordered": ExecutionMode.SampleInterlockOrderedEXT,
        "sample_unordered": ExecutionMode.SampleInterlockUnorderedEXT,
    },
}
MODE_CAPABILITIES = {
    ExecutionMode.DerivativeGroupQuadsKHR: Capability.ComputeDerivativeGroupQuadsKHR,
    ExecutionMode.DerivativeGroupLinearKHR: Capability.ComputeDerivativeGroupLinearKHR,
    ExecutionMode.PixelInterlockOrderedEXT: Capability.FragmentShaderPixelInterlockEXT,
    ExecutionMode.PixelInterlockUnorderedEXT: Capability.FragmentShaderPixelInterlockEXT,
    ExecutionMode.SampleInterlockOrderedEXT: Capability.FragmentShaderSampleInterlockEXT,
    ExecutionMode.SampleInterlockUnorderedEXT: Capability.FragmentShaderSampleInterlockEXT,
}
_NUMBER_MODES = {
    OUTPUT_VERTICES: ExecutionMode.OutputVertices,
    MAX_VERTICES: ExecutionMode.OutputVertices,
    MAX_PRIMITIVES: ExecutionMode.OutputPrimitivesEXT,
    INVOCATIONS: ExecutionMode.Invocations,
}


def spelled_builtins() -> Iterator[Builtin]:
    """The builtins that have a capability in each of their stages, of those that the target spells."""
    for builtin, (_, needed) in BUILTIN_VARIABLES.items():
        if isinstance(needed, int) or needed.keys() >= MODELS.keys() & {*builtin.input_of, *builtin.output_of}:
            yield builtin
    yield WORKGROUP_SIZE  # `lower_stage_io` makes it of the sizes.


def native_type(stage: LoweredStage, io: StageVariable) -> Type:
    return array(io.type, 1) if io.builtin is SAMPLE_MASK else io.type


def modes(entry: EntryPoint) -> Iterator[tuple[int, ...]]:
    settings = entry.settings
    if entry.stage is FRAGMENT:
        yield (ExecutionMode.OriginUpperLeft,)
    if DEPTH_WRITE in settings:
        yield (ExecutionMode.DepthReplacing,)
    if settings.get(EARLY_FRAGMENT_TESTS):
        yield (ExecutionMode.EarlyFragmentTests,)
    if entry.stage is FRAGMENT and any(each.builtin is BUILTINS["stencil_reference"] for each in entry.outputs):
        yield (ExecutionMode.StencilRefReplacingEXT,)
    if settings.get(POINT_MODE):
        yield (ExecutionMode.PointMode,)
    if WORKGROUP in settings:
        yield (ExecutionMode.LocalSize, *settings[WORKGROUP])
    for setting, words in _WORD_MODES.items():
        if setting in settings and (mode := words[settings[setting]]) is not None:
            yield (mode,)
    yield from ((mode, settings[name]) for name, mode in _NUMBER_MODES.items() if name in settings)


def is_volatile(stage: Stage, io: StageVariable) -> bool:
    """Whether an input may change while the stage runs."""
    is_ray_end = stage is INTERSECTION and io.builtin is BUILTINS["ray_tmax"]
    return io.builtin is HELPER_INVOCATION or is_ray_end or (stage.is_ray and io.builtin in _VOLATILE_ON_RAYS)


def decorations(stage: Stage, variable: Variable, io: StageVariable, demotes: bool) -> Iterator[tuple[int, ...]]:
    if io.builtin:
        is_instance = io.builtin is INSTANCE_INDEX and stage.is_ray
        yield Decoration.BuiltIn, BuiltIn.InstanceId if is_instance else _builtin(stage, io.builtin)[0]
        if is_volatile(stage, io) and (demotes or io.builtin is not HELPER_INVOCATION):
            yield (Decoration.Volatile,)
        if stage is FRAGMENT and variable.space == "input" and io.type.scalar and io.type.scalar.is_integer:
            yield (Decoration.Flat,)
    else:
        assert io.location is not None
        yield Decoration.Location, io.location
        if COMPONENT in io.attributes:
            yield Decoration.Component, io.attributes[COMPONENT]
    if BLEND_INDEX in io.attributes:
        yield Decoration.Index, io.attributes[BLEND_INDEX]
    if INVARIANT in io.attributes and variable.space == "output":
        yield (Decoration.Invariant,)
    if io.is_per_primitive:
        yield (Decoration.PerPrimitiveEXT,)
    if PER_VERTEX in io.attributes:
        yield (Decoration.PerVertexKHR,)
    if io.is_patch:
        yield (Decoration.Patch,)
    yield from ((_QUALIFIERS[word],) for word in (io.interpolation, io.sampling) if word)


def needs(stage: Stage, io: StageVariable) -> Sequence[Need]:
    if io.builtin:
        return _builtin(stage, io.builtin)[1]
    if io.is_per_primitive or PER_VERTEX in io.attributes:
        return [Capability.MeshShadingEXT if io.is_per_primitive else Capability.FragmentBarycentricKHR]
    return [_SAMPLING_CAPABILITIES[io.sampling]]


def _builtin(stage: Stage, builtin: Builtin) -> tuple[int, Sequence[Need]]:
    if builtin not in BUILTIN_VARIABLES:
        from shaderlang.targets.spirv import by_name

        return by_name.builtin(builtin)
    number, needed = BUILTIN_VARIABLES[builtin]
    return number, [needed if isinstance(needed, int) else needed[stage]]
