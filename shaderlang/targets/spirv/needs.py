"""Vulkan's features and extensions: those of a module's capabilities, and those that no capability stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from shaderlang.ir.attributes import BLEND_INDEX, WORKGROUP, WORKGROUP_EXTENTS
from shaderlang.ir.features import Feature
from shaderlang.ir.stages import COMPUTE, FRAGMENT, GEOMETRY, MESH, TASK, TESS_CONTROL, TESS_EVAL, VERTEX
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import ACCELERATION_STRUCTURE, F32, I64, U64, Image, innermost
from shaderlang.link.program import EntryPoint, Program
from shaderlang.source import Span
from shaderlang.targets.needs import Need, atomic_scalars, state_of
from shaderlang.targets.spirv.block_rules import keeps_rules
from shaderlang.targets.spirv.environments import HAS_LOCAL_SIZE_ID, VERSIONS, Declared
from shaderlang.targets.spirv.spec import Capability

#: By the extension that brings them, if any, and the version of Vulkan that took it in, if any.
_FEATURE_GROUPS: dict[tuple[str | None, str | None], str] = {
    (None, None): """
        geometryShader tessellationShader shaderFloat64 shaderInt64 shaderInt16 shaderTessellationAndGeometryPointSize
        shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing shaderClipDistance
        shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing shaderCullDistance
        imageCubeArray sampleRateShading shaderStorageImageExtendedFormats shaderStorageImageReadWithoutFormat
        shaderStorageImageWriteWithoutFormat multiViewport shaderOutputLayer shaderOutputViewportIndex dualSrcBlend
        independentBlend depthClamp fillModeNonSolid fragmentStoresAndAtomics vertexPipelineStoresAndAtomics
        shaderStorageImageMultisample shaderImageGatherExtended
        multiviewGeometryShader multiviewTessellationShader maintenance4 subgroupSupportedStages""",
    ("VK_KHR_shader_draw_parameters", "1.1"): "shaderDrawParameters",
    ("VK_KHR_multiview", "1.1"): "multiview",
    ("VK_KHR_16bit_storage", "1.1"): """
        storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 storageInputOutput16""",
    ("VK_KHR_8bit_storage", "1.2"): "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8",
    ("VK_KHR_shader_float16_int8", "1.2"): "shaderFloat16 shaderInt8",
    ("VK_KHR_shader_atomic_int64", "1.2"): "shaderBufferInt64Atomics shaderSharedInt64Atomics",
    ("VK_KHR_shader_subgroup_extended_types", "1.2"): "shaderSubgroupExtendedTypes",
    ("VK_KHR_buffer_device_address", "1.2"): "bufferDeviceAddress",
    ("VK_KHR_uniform_buffer_standard_layout", "1.2"): "uniformBufferStandardLayout",
    ("VK_EXT_scalar_block_layout", "1.2"): "scalarBlockLayout",
    ("VK_EXT_descriptor_indexing", "1.2"): """
        runtimeDescriptorArray descriptorBindingPartiallyBound shaderInputAttachmentArrayDynamicIndexing
        shaderUniformTexelBufferArrayDynamicIndexing shaderStorageTexelBufferArrayDynamicIndexing
        shaderUniformBufferArrayNonUniformIndexing shaderSampledImageArrayNonUniformIndexing
        shaderStorageBufferArrayNonUniformIndexing shaderStorageImageArrayNonUniformIndexing
        shaderInputAttachmentArrayNonUniformIndexing shaderUniformTexelBufferArrayNonUniformIndexing
        shaderStorageTexelBufferArrayNonUniformIndexing""",
    ("VK_EXT_shader_demote_to_helper_invocation", "1.3"): "shaderDemoteToHelperInvocation",
    ("VK_EXT_vertex_attribute_divisor", None): "vertexAttributeInstanceRateDivisor",
    ("VK_EXT_shader_atomic_float", None): """
        shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderSharedFloat32Atomics
        shaderSharedFloat32AtomicAdd""",
    ("VK_EXT_fragment_shader_interlock", None): "fragmentShaderSampleInterlock fragmentShaderPixelInterlock",
    ("VK_EXT_mesh_shader", None): "taskShader meshShader multiviewMeshShader",
    ("VK_KHR_shader_clock", None): "shaderSubgroupClock",
    ("VK_KHR_fragment_shader_barycentric", None): "fragmentShaderBarycentric",
    ("VK_KHR_fragment_shading_rate", None): "pipelineFragmentShadingRate primitiveFragmentShadingRate",
    ("VK_KHR_compute_shader_derivatives", None): "computeDerivativeGroupQuads computeDerivativeGroupLinear",
    ("VK_KHR_acceleration_structure", None): "accelerationStructure",
    ("VK_KHR_ray_query", None): "rayQuery",
    ("VK_KHR_ray_tracing_pipeline", None): "rayTracingPipeline rayTraversalPrimitiveCulling",
    ("VK_KHR_ray_tracing_position_fetch", None): "rayTracingPositionFetch",
}
_SUBGROUPS = {
    Capability.GroupNonUniform: "VK_SUBGROUP_FEATURE_BASIC_BIT",
    Capability.GroupNonUniformVote: "VK_SUBGROUP_FEATURE_VOTE_BIT",
    Capability.GroupNonUniformArithmetic: "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    Capability.GroupNonUniformBallot: "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    Capability.GroupNonUniformShuffle: "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    Capability.GroupNonUniformShuffleRelative: "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    Capability.GroupNonUniformClustered: "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
    Capability.GroupNonUniformQuad: "VK_SUBGROUP_FEATURE_QUAD_BIT",
}
_HOMES = {name: home for home, names in _FEATURE_GROUPS.items() for name in names.split()}
NAMES = [*_HOMES, *_SUBGROUPS.values()]

_NUMBERS: Mapping[str, int] = {name: number for name, number in vars(Capability).items() if name[0].isupper()}
#: The feature of each capability. Most are named alike. `None` where every device has it, or where its use decides.
_CAPABILITIES: dict[int, str | None] = {
    **{
        number: feature
        for name, number in _NUMBERS.items()
        for plain in [name.removesuffix("KHR").removesuffix("EXT")]
        for feature in (f"shader{plain}", plain[0].lower() + plain[1:])
        if feature in _HOMES
    },
    **_SUBGROUPS,
    Capability.Geometry: "geometryShader",
    Capability.Tessellation: "tessellationShader",
    Capability.TessellationPointSize: "shaderTessellationAndGeometryPointSize",
    Capability.GeometryPointSize: "shaderTessellationAndGeometryPointSize",
    Capability.SampledCubeArray: "imageCubeArray",
    Capability.ImageMSArray: "shaderStorageImageMultisample",
    Capability.InterpolationFunction: "sampleRateShading",
    Capability.MultiView: "multiview",
    Capability.ShaderLayer: "shaderOutputLayer",
    Capability.ShaderViewportIndex: "shaderOutputViewportIndex",
    Capability.ShaderClockKHR: "shaderSubgroupClock",
    Capability.MeshShadingEXT: "meshShader",
    Capability.FragmentBarycentricKHR: "fragmentShaderBarycentric",
    Capability.RayTracingKHR: "rayTracingPipeline",
    Capability.RayQueryPositionFetchKHR: "rayTracingPositionFetch",
    Capability.PhysicalStorageBufferAddresses: "bufferDeviceAddress",
    **dict.fromkeys(
        map(
            _NUMBERS.__getitem__,
            """Shader InputAttachment Sampled1D Image1D SampledBuffer ImageBuffer ImageQuery DerivativeControl
            ShaderNonUniform StencilExportEXT ShaderViewportIndexLayerEXT StorageImageExtendedFormats Int64Atomics
            AtomicFloat32AddEXT FragmentShadingRateKHR""".split(),
        )
    ),
}
#: What in SL takes a capability that a module knows only by its function.
_CAUSES = {
    Capability.Float16: Feature.F16,
    Capability.Float64: Feature.F64,
    Capability.Int8: Feature.INT8,
    Capability.Int16: Feature.INT16,
    Capability.Int64: Feature.INT64,
    Capability.SampledCubeArray: Feature.CUBE_ARRAYS,
    Capability.ImageCubeArray: Feature.CUBE_ARRAYS,
    Capability.StorageImageMultisample: Feature.MULTISAMPLED_STORAGE,
    Capability.ImageMSArray: Feature.MULTISAMPLED_STORAGE,
    Capability.RuntimeDescriptorArray: Feature.BINDLESS,
    Capability.StorageImageReadWithoutFormat: Feature.FORMATLESS_READ,
    Capability.StorageImageWriteWithoutFormat: Feature.FORMATLESS_WRITE,
    Capability.PhysicalStorageBufferAddresses: Feature.POINTERS,
}
#: The extensions of SPIR-V for which Vulkan's has another name than with `VK` for `SPV`.
_EXTENSIONS = {
    "SPV_KHR_non_semantic_info": "VK_KHR_shader_non_semantic_info",
    "SPV_KHR_physical_storage_buffer": "VK_KHR_buffer_device_address",
    "SPV_KHR_ray_tracing": "VK_KHR_ray_tracing_pipeline",
    "SPV_EXT_demote_to_helper_invocation": "VK_EXT_shader_demote_to_helper_invocation",
    "SPV_EXT_shader_atomic_float_add": "VK_EXT_shader_atomic_float",
    **{
        f"SPV_{name}": f"VK_{name}"
        for name in [
            *[home.removeprefix("VK_") for home, _ in _FEATURE_GROUPS if home],
            *["EXT_shader_stencil_export", "EXT_shader_viewport_index_layer"],
        ]
    },
}
_STATE = {
    "depth_clamp": "depthClamp",
    "polygon_mode(line)": "fillModeNonSolid",
    "polygon_mode(point)": "fillModeNonSolid",
    "independent blending": "independentBlend",
    "per_instance(N)": "vertexAttributeInstanceRateDivisor",
    **{
        f"topology({primitive}_{joint}_with_adjacency)": "geometryShader"
        for primitive in ("line", "triangle")
        for joint in ("list", "strip")
    },
}
_STORES = {
    FRAGMENT: "fragmentStoresAndAtomics",
    **dict.fromkeys([VERTEX, TESS_CONTROL, TESS_EVAL, GEOMETRY], "vertexPipelineStoresAndAtomics"),
}
_MULTIVIEW = {
    GEOMETRY: "multiviewGeometryShader",
    MESH: "multiviewMeshShader",
    **dict.fromkeys([TESS_CONTROL, TESS_EVAL], "multiviewTessellationShader"),
}
#: The storage formats that every device has.
_SURE_FORMATS = ("rgba32", "rg32", "r32", "rgba16f", "rgba16i", "rgba16ui", "rgba8")


def needs_of(program: Program, entry: EntryPoint, declared: Declared) -> Iterator[Need]:
    """`declared` is of the module that has only this entry point."""
    version = declared.environment.removeprefix("vulkan")
    brought: set[str | None] = set()
    for feature, span in _features(program, entry, declared):
        extension, core = _HOMES.get(feature, (None, None))
        brought.add(extension)
        yield Need(span, feature, None if core and core <= version else extension)
    for name, span in declared.extensions.items():
        if (extension := _EXTENSIONS.get(name, name)) not in brought:
            yield Need(span, extension=extension)


def _features(program: Program, entry: EntryPoint, declared: Declared) -> Iterable[tuple[str, Span]]:
    version = VERSIONS[declared.environment]
    yield from _of_capabilities(program, entry, declared.capabilities)
    yield from _of_stage(entry, declared.capabilities)
    yield from ((_STATE[word], span) for word, span in state_of(entry) if word in _STATE)
    for variable in entry.globals:
        yield from ((feature, variable.span) for feature in _of_variable(entry, variable, declared))
        if variable.layout and (feature := _layout_feature(variable, is_relaxed=version > VERSIONS["vulkan1.0"])):
            yield feature, variable.span
    if any(variable.space == "device" for variable in entry.globals):
        for layout in program.pointees.values():
            if not keeps_rules(layout, False, True):
                yield "scalarBlockLayout", declared.capabilities[Capability.PhysicalStorageBufferAddresses]
    if WORKGROUP_EXTENTS in entry.attributes and version >= HAS_LOCAL_SIZE_ID:
        yield "maintenance4", entry.attributes.spans[WORKGROUP]


def _of_capabilities(program: Program, entry: EntryPoint, used: Mapping[int, Span]) -> Iterator[tuple[str, Span]]:
    causes: Mapping[Feature, Span] = {}
    if not _CAUSES.keys().isdisjoint(used) or not _SUBGROUPS.keys().isdisjoint(used):
        from shaderlang.targets.text.features import uses_of

        uses = uses_of(program, entry)
        causes = uses.features
        for node in uses.subgroup_operations:
            scalar = node.arguments[0].type.scalar if node.arguments else None
            if scalar and scalar.bits != 32 and not (scalar.is_float and scalar.bits == 64):
                yield "shaderSubgroupExtendedTypes", node.span
    for capability, span in used.items():
        if capability not in _CAPABILITIES:
            from shaderlang.ir.spirv_grammar import by_number

            yield by_number("Capability")[capability].name, span
        elif feature := _CAPABILITIES[capability]:
            # With ray queries alone, their own feature allows it.
            if capability != Capability.RayTraversalPrimitiveCullingKHR or entry.stage.is_ray:
                yield feature, causes.get(_CAUSES[capability], span) if capability in _CAUSES else span


def _of_stage(entry: EntryPoint, used: Mapping[int, Span]) -> Iterator[tuple[str, Span]]:
    stage = entry.stage
    if stage is TASK:
        yield "taskShader", used[Capability.MeshShadingEXT]
    if stage in _MULTIVIEW and Capability.MultiView in used:
        yield _MULTIVIEW[stage], used[Capability.MultiView]
    if span := used.get(Capability.FragmentShadingRateKHR):
        yield "pipelineFragmentShadingRate" if stage is FRAGMENT else "primitiveFragmentShadingRate", span
    if stage is not COMPUTE:
        yield from (("subgroupSupportedStages", span) for each, span in used.items() if each in _SUBGROUPS)
    yield from (("dualSrcBlend", each.span) for each in entry.outputs if each.attributes.get(BLEND_INDEX))


def _of_variable(entry: EntryPoint, variable: Variable, declared: Declared) -> Iterator[str]:
    inner = innermost(variable.type)
    if variable.is_writable_resource and entry.stage in _STORES:
        yield _STORES[entry.stage]
    if variable.type.is_resource and variable.type.is_unsized:
        yield "descriptorBindingPartiallyBound"
    if inner is ACCELERATION_STRUCTURE:
        yield "accelerationStructure"
    if isinstance(inner, Image) and inner.format and not inner.format.startswith(_SURE_FORMATS):
        yield "shaderStorageImageExtendedFormats"
    memory = "Shared" if variable.space == "workgroup" else "Buffer"
    for scalar in atomic_scalars(variable.type) if variable.type.has_atomics else ():
        if scalar in (I64, U64):
            yield f"shader{memory}Int64Atomics"
        elif scalar is F32:
            yield f"shader{memory}Float32Atomics"
            if Capability.AtomicFloat32AddEXT in declared.capabilities:
                yield f"shader{memory}Float32AtomicAdd"


def _layout_feature(buffer: Variable, is_relaxed: bool) -> str | None:
    assert buffer.layout
    if keeps_rules(buffer.layout, buffer.space == "uniform", is_relaxed):
        return None
    return "uniformBufferStandardLayout" if keeps_rules(buffer.layout, False, is_relaxed) else "scalarBlockLayout"
