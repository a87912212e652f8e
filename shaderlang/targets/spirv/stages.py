"""How SPIR-V declares an entry point: its execution model and modes, and the decorations of its inputs and outputs."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Type, array
from shaderlang.link.program import EntryPoint, StageVariable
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
    "depth_write": {
        "greater": ExecutionMode.DepthGreater,
        "less": ExecutionMode.DepthLess,
        "unchanged": ExecutionMode.DepthUnchanged,
    },
    "domain": {"triangles": ExecutionMode.Triangles, "quads": ExecutionMode.Quads, "isolines": ExecutionMode.Isolines},
    "spacing": {
        "equal": ExecutionMode.SpacingEqual,
        "fractional_even": ExecutionMode.SpacingFractionalEven,
        "fractional_odd": ExecutionMode.SpacingFractionalOdd,
    },
    "winding": {"ccw": ExecutionMode.VertexOrderCcw, "cw": ExecutionMode.VertexOrderCw},
    "input": {
        "points": ExecutionMode.InputPoints,
        "lines": ExecutionMode.InputLines,
        "lines_adjacency": ExecutionMode.InputLinesAdjacency,
        "triangles": ExecutionMode.Triangles,
        "triangles_adjacency": ExecutionMode.InputTrianglesAdjacency,
    },
    "output": {
        "points": ExecutionMode.OutputPoints,
        "line_strip": ExecutionMode.OutputLineStrip,
        "triangle_strip": ExecutionMode.OutputTriangleStrip,
    },
}
_NUMBER_MODES = {
    "output_vertices": ExecutionMode.OutputVertices,
    "max_vertices": ExecutionMode.OutputVertices,
    "invocations": ExecutionMode.Invocations,
}


def native_type(port: StageVariable) -> Type:
    return array(port.type, 1) if port.builtin == "sample_mask" else port.type


def modes(entry: EntryPoint) -> Iterator[tuple[int, ...]]:
    settings = entry.settings
    if entry.stage == "frag":
        yield (ExecutionMode.OriginUpperLeft,)
    if "depth_write" in settings:
        yield (ExecutionMode.DepthReplacing,)
    if settings.get("early_fragment_tests"):
        yield (ExecutionMode.EarlyFragmentTests,)
    if "workgroup" in settings:
        yield (ExecutionMode.LocalSize, *settings["workgroup"])
    yield from ((words[settings[name]],) for name, words in _WORD_MODES.items() if settings.get(name) in words)
    yield from ((mode, settings[name]) for name, mode in _NUMBER_MODES.items() if name in settings)


def decorations(stage: str, variable: Variable, port: StageVariable) -> Iterator[tuple[int, ...]]:
    if port.builtin:
        yield Decoration.BuiltIn, _BUILTINS[port.builtin]
        if stage == "frag" and variable.space == "input" and port.type.scalar and port.type.scalar.is_integer:
            yield (Decoration.Flat,)
    else:
        assert port.location is not None
        yield Decoration.Location, port.location
    if "blend_index" in port.attributes:
        yield Decoration.Index, port.attributes["blend_index"]
    if "invariant" in port.attributes and variable.space == "output":
        yield (Decoration.Invariant,)
    if port.is_patch:
        yield (Decoration.Patch,)
    yield from ((_QUALIFIERS[word],) for word in (port.interpolation, port.sampling) if word)


def capability(stage: str, port: StageVariable) -> int:
    word = port.builtin or port.sampling
    return _CAPABILITIES.get((word, stage), _CAPABILITIES.get(word, Capability.Shader))
