"""Direct3D's shader models, and the members of its `FEATURE_DATA` structs."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir import operations as ops
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import FRAGMENT, GEOMETRY, TESS_CONTROL
from shaderlang.ir.tree import Apply, Constant, Convert, Value, Variable
from shaderlang.ir.types import F64, I64, U32, U64, BufferArray, Image, indexable
from shaderlang.ir.visitor import Traverser
from shaderlang.link.divergence import divergent_barriers
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span
from shaderlang.targets.hlsl.binding_map import HlslBindingMap, target_count
from shaderlang.targets.hlsl.signatures import DISTANCES
from shaderlang.targets.needs import Need, atomic_scalars, long_arrays, state_of
from shaderlang.targets.text.features import Uses

LEAST_VERSION = "5.0"

#: The feature and the model.
_FEATURES: dict[Feature, tuple[str | None, str | None]] = {
    Feature.F64: ("DoublePrecisionFloatShaderOps", None),
    Feature.INTERLOCK: ("ROVsSupported", None),
    Feature.STENCIL_REFERENCE: ("PSSpecifiedStencilRefSupported", None),
    **dict.fromkeys(
        [Feature.IMAGE_INDEX, Feature.SAMPLER_INDEX, Feature.BUFFER_INDEX, Feature.NON_UNIFORM], (None, "5.1")
    ),
    Feature.BINDLESS: ("ResourceBindingTier", "5.1"),
    Feature.SUBGROUPS: ("WaveOps", "6.0"),
    Feature.INT64: ("Int64ShaderOps", "6.0"),
    Feature.VIEW_INDEX: ("ViewInstancingTier", "6.1"),
    **dict.fromkeys([Feature.BARYCENTRICS, Feature.PER_VERTEX], ("BarycentricsSupported", "6.1")),
    **dict.fromkeys([Feature.F16, Feature.INT16], ("Native16BitShaderOpsSupported", "6.2")),
    Feature.RAY_PIPELINE: ("RaytracingTier", "6.3"),
    Feature.SHADING_RATE: ("VariableShadingRateTier", "6.4"),
    Feature.RAY_QUERY: ("RaytracingTier", "6.5"),
    **dict.fromkeys([Feature.INT64_ATOMICS, Feature.HELPER_INVOCATION, Feature.COMPUTE_DERIVATIVES], (None, "6.6")),
}
_MESHES = "MeshShaderTier"
_MESH_DERIVATIVES = "DerivativesInMeshAndAmplificationShadersSupported"
_EXTENDED_DOUBLES = "ExtendedDoublesShaderInstructions"
_TYPED_LOADS = "TypedUAVLoadAdditionalFormats"
_EARLY_LAYER = "VPAndRTArrayIndexFromAnyShaderFeedingRasterizer"
_SHARED_ATOMICS = "AtomicInt64OnGroupSharedSupported"
#: It lets every stage write to resources.
_LEVEL_11_1 = "D3D_FEATURE_LEVEL_11_1"
NAMES = [
    *[feature for feature, _ in _FEATURES.values() if feature],
    *[_MESHES, _MESH_DERIVATIVES, _EXTENDED_DOUBLES, _TYPED_LOADS, _EARLY_LAYER, _SHARED_ATOMICS, _LEVEL_11_1],
]
_FXC_ELEMENTS = 65536
_FXC_PATCH_DISTANCES = 4
_LACKING_STATE = ("polygon_mode(point)", "topology(triangle_fan)")
_CULLS_PRIMITIVES = ops.RAY_FLAGS["SkipTriangles"] | ops.RAY_FLAGS["SkipAABBs"]


def needs_of(bindings: HlslBindingMap, entry: EntryPoint, uses: Uses) -> Iterator[Need]:
    for each, span in uses.features.items():
        if each in _FEATURES:
            feature, model = _FEATURES[each]
            yield Need(span, feature, version=model, subject=each.value)
    yield from _of_stage(entry, uses)
    yield from (Need(span, version="6.0", subject=each) for each, span in _past_fxc(entry, uses))
    yield from (Need(span, subject=f"`{word}`") for word, span in state_of(entry) if word in _LACKING_STATE)
    for variable in entry.globals:
        if variable in bindings.program.resources:
            yield from _of_resource(bindings, entry, variable)
        elif variable.space == "workgroup" and variable.type.has_atomics and Feature.INT64_ATOMICS in uses.features:
            if any(scalar in (I64, U64) for scalar in atomic_scalars(variable.type)):
                yield Need(variable.span, _SHARED_ATOMICS, version="6.6")
    if Feature.F64 in uses.features or entry.stage.is_ray or ops.READ in entry.operations:
        yield from _Instructions(entry).found


def _of_stage(entry: EntryPoint, uses: Uses) -> Iterator[Need]:
    stage, features = entry.stage, uses.features
    if stage.is_meshing:
        yield Need(features[Feature.MESH], _MESHES, version="6.5", subject=Feature.MESH.value)
    quads = features.get(Feature.COMPUTE_DERIVATIVES) or features.get(Feature.SUBGROUP_QUADS)
    if quads and stage.has_workgroup:
        yield Need(
            quads, _MESH_DERIVATIVES if stage.is_meshing else None, version="6.6", subject="quads in a workgroup"
        )
    for io in [*entry.inputs, *entry.outputs]:
        name = io.builtin.name if io.builtin else None
        if name == "geometry_index":
            yield Need(io.span, version="6.5", subject="builtin `geometry_index`")
        elif (
            name in ("layer", "viewport_index") and not io.parameter and stage is not GEOMETRY and not stage.is_meshing
        ):
            yield Need(io.span, _EARLY_LAYER)


def _past_fxc(entry: EntryPoint, uses: Uses) -> Iterator[tuple[str, Span]]:
    """What model 5 has, and its compiler refuses."""
    yield from long_arrays(entry, uses.types, _FXC_ELEMENTS)
    if any(each.family is Family.BARRIER for each in entry.operations):
        yield from (("barrier that some invocations may skip", span) for span in divergent_barriers(entry))
    for io in entry.inputs if entry.stage is TESS_CONTROL else ():
        if io.builtin in DISTANCES and indexable(io.type).length > _FXC_PATCH_DISTANCES:
            yield f"more than {_FXC_PATCH_DISTANCES} distances into a tessellation control stage", io.span


def _of_resource(bindings: HlslBindingMap, entry: EntryPoint, variable: Variable) -> Iterator[Need]:
    span, bound = variable.span, bindings.raw_buffers.get(variable, variable)
    if bindings.spaces[bound]:
        yield Need(span, version="5.1", subject="register spaces")
    if isinstance(variable.type, BufferArray) and variable.space == "uniform":
        yield Need(span, version="5.1", subject="arrays of uniform buffers")
    if bindings.table_of(bound) == "u":
        if entry.stage is FRAGMENT and bindings.slots[bound] < target_count(entry):
            yield Need(span, version="5.1", subject="writable resource in the register of a colour target")
        elif entry.stage.is_graphics and entry.stage is not FRAGMENT and not entry.stage.is_meshing:
            yield Need(span, _LEVEL_11_1, subject=f"writable resources in the {entry.stage.title} stage")


class _Instructions(Traverser):
    """Finds what only the operands of an operation tell."""

    def __init__(self, entry: EntryPoint) -> None:
        self.found: list[Need] = []
        self._is_ray = entry.stage.is_ray
        for function in entry.functions:
            self._span: Span = function.signature.span
            self.body(function.body)

    def visit_apply(self, node: Apply) -> None:
        first = node.arguments[0].type if node.arguments else None
        if node.operation in (ops.DIVIDE, ops.FMA) and node.type.scalar is F64:
            self.found.append(Need(node.span, _EXTENDED_DOUBLES))
        elif node.operation is ops.READ and isinstance(first, Image) and _is_typed_load(first):
            self.found.append(Need(node.span, _TYPED_LOADS))
        elif self._is_ray and "flags" in node.operation.prototype.names:
            if _may_cull(node.arguments[node.operation.prototype.names.index("flags")]):
                self.found.append(Need(node.span, version="6.5", subject="`SkipTriangles` or `SkipAABBs`"))
        super().visit_apply(node)

    def visit_convert(self, node: Convert) -> None:
        scalars = [node.type.scalar, node.operand.type.scalar]
        if F64 in scalars and any(each and each.is_integer for each in scalars):
            self.found.append(Need(self._span, _EXTENDED_DOUBLES))
        super().visit_convert(node)


def _is_typed_load(image: Image) -> bool:
    return not (image.format or "").startswith("r32")


def _may_cull(flags: Value) -> bool:
    if isinstance(flags, Constant):
        return flags.type is U32 and bool(flags.data & _CULLS_PRIMITIVES)
    return any(map(_may_cull, flags.operands()))
