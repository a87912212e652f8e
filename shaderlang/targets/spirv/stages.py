"""How SPIR-V declares an entry point: its execution model and modes, and the decorations of its inputs and outputs."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir.attributes import (
    BLEND_INDEX,
    DEPTH_WRITE,
    DOMAIN,
    EARLY_FRAGMENT_TESTS,
    INPUT,
    INVARIANT,
    INVOCATIONS,
    MAX_VERTICES,
    OUTPUT,
    OUTPUT_VERTICES,
    SPACING,
    WINDING,
    WORKGROUP,
)
from shaderlang.ir.builtins import SAMPLE_MASK
from shaderlang.ir.stages import FRAGMENT, Stage
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Type, array
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.passes.module import LoweredStage
from shaderlang.targets.spirv.spec import BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel

#: The model of each stage, and the capability that it takes.
MODELS = {
    "vert": (ExecutionModel.Vertex, Capability.Shader),
    "tess_control": (ExecutionModel.TessellationControl, Capability.Tessellation),
    "tess_eval": (ExecutionModel.TessellationEvaluation, Capability.Tessellation),
    "geom": (ExecutionModel.Geometry, Capability.Geometry),
    "frag": (ExecutionModel.Fragment, Capability.Shader),
    "comp": (ExecutionModel.GLCompute, Capability.Shader),
}

_BUILTINS = {
    "vertex_index": BuiltIn.VertexIndex,
    "instance_index": BuiltIn.InstanceIndex,
    "base_vertex": BuiltIn.BaseVertex,
    "base_instance": BuiltIn.BaseInstance,
    "draw_index": BuiltIn.DrawIndex,
    "position": BuiltIn.Position,
    "point_size": BuiltIn.PointSize,
    "clip_distance": BuiltIn.ClipDistance,
    "layer": BuiltIn.Layer,
    "view_index": BuiltIn.ViewIndex,
    "primitive_index": BuiltIn.PrimitiveId,
    "invocation_index": BuiltIn.InvocationId,
    "tess_level_outer": BuiltIn.TessLevelOuter,
    "tess_level_inner": BuiltIn.TessLevelInner,
    "tess_coord": BuiltIn.TessCoord,
    "frag_coord": BuiltIn.FragCoord,
    "front_facing": BuiltIn.FrontFacing,
    "point_coord": BuiltIn.PointCoord,
    "sample_index": BuiltIn.SampleId,
    "sample_mask": BuiltIn.SampleMask,
    "frag_depth": BuiltIn.FragDepth,
    "global_invocation_indices": BuiltIn.GlobalInvocationId,
    "local_invocation_indices": BuiltIn.LocalInvocationId,
    "local_invocation_index": BuiltIn.LocalInvocationIndex,
    "workgroup_indices": BuiltIn.WorkgroupId,
    "workgroup_count": BuiltIn.NumWorkgroups,
    "subgroup_size": BuiltIn.SubgroupSize,
    "subgroup_invocation_index": BuiltIn.SubgroupLocalInvocationId,
}
#: By builtin or way of sampling, or by that and the stage.
_CAPABILITIES: dict[object, int] = {
    **dict.fromkeys(["base_vertex", "base_instance", "draw_index"], Capability.DrawParameters),
    **dict.fromkeys(["subgroup_size", "subgroup_invocation_index"], Capability.GroupNonUniform),
    **dict.fromkeys(["sample_index", "sample"], Capability.SampleRateShading),
    **dict.fromkeys([("layer", "frag"), ("primitive_index", "frag")], Capability.Geometry),
    **dict.fromkeys([("layer", "vert"), ("layer", "tess_eval")], Capability.ShaderLayer),
    **dict.fromkeys([("point_size", "tess_control"), ("point_size", "tess_eval")], Capability.TessellationPointSize),
    ("point_size", "geom"): Capability.GeometryPointSize,
    "clip_distance": Capability.ClipDistance,
    "view_index": Capability.MultiView,
}
_QUALIFIERS = {
    "flat": Decoration.Flat,
    "no_perspective": Decoration.NoPerspective,
    "centroid": Decoration.Centroid,
    "sample": Decoration.Sample,
}
_WORD_MODES = {
    DEPTH_WRITE: {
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
    },
}
_NUMBER_MODES = {
    OUTPUT_VERTICES: ExecutionMode.OutputVertices,
    MAX_VERTICES: ExecutionMode.OutputVertices,
    INVOCATIONS: ExecutionMode.Invocations,
}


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
    if WORKGROUP in settings:
        yield (ExecutionMode.LocalSize, *settings[WORKGROUP])
    yield from ((words[settings[name]],) for name, words in _WORD_MODES.items() if settings.get(name) in words)
    yield from ((mode, settings[name]) for name, mode in _NUMBER_MODES.items() if name in settings)


def decorations(stage: Stage, variable: Variable, io: StageVariable) -> Iterator[tuple[int, ...]]:
    if io.builtin:
        yield Decoration.BuiltIn, _BUILTINS[io.builtin.name]
        if stage is FRAGMENT and variable.space == "input" and io.type.scalar and io.type.scalar.is_integer:
            yield (Decoration.Flat,)
    else:
        assert io.location is not None
        yield Decoration.Location, io.location
    if BLEND_INDEX in io.attributes:
        yield Decoration.Index, io.attributes[BLEND_INDEX]
    if INVARIANT in io.attributes and variable.space == "output":
        yield (Decoration.Invariant,)
    if io.is_patch:
        yield (Decoration.Patch,)
    yield from ((_QUALIFIERS[word],) for word in (io.interpolation, io.sampling) if word)


def capability(stage: Stage, io: StageVariable) -> int:
    word = io.builtin.name if io.builtin else io.sampling
    return _CAPABILITIES.get((word, stage.name), _CAPABILITIES.get(word, Capability.Shader))
