"""What each version of Vulkan takes, and what it lacks."""

from __future__ import annotations

from collections.abc import Mapping

from shaderlang.diagnostics import Report
from shaderlang.source import Span
from shaderlang.targets.spirv.spec import Capability

VERSIONS = {"vulkan1.0": 0x10000, "vulkan1.1": 0x10300, "vulkan1.2": 0x10500, "vulkan1.3": 0x10600}

#: The SPIR-V version from which an entry point lists all its variables, not only its inputs and outputs.
LISTS_ALL_VARIABLES = 0x10400
#: The version from which `debug_print` needs no extension.
NON_SEMANTIC_INFO = 0x10600

#: The version that has each capability, and the extension that brings it to earlier ones, if any does.
_LATER_CAPABILITIES: dict[int, tuple[int, str | None]] = {
    Capability.DrawParameters: (0x10300, "SPV_KHR_shader_draw_parameters"),
    Capability.MultiView: (0x10300, "SPV_KHR_multiview"),
    Capability.ShaderLayer: (0x10500, "SPV_EXT_shader_viewport_index_layer"),
    **dict.fromkeys(
        [
            Capability.StorageBuffer16BitAccess,
            Capability.UniformAndStorageBuffer16BitAccess,
            Capability.StoragePushConstant16,
            Capability.StorageInputOutput16,
        ],
        (0x10300, "SPV_KHR_16bit_storage"),
    ),
    **dict.fromkeys(
        [
            Capability.RuntimeDescriptorArray,
            Capability.ShaderNonUniform,
            Capability.SampledImageArrayNonUniformIndexing,
            Capability.StorageImageArrayNonUniformIndexing,
        ],
        (0x10500, "SPV_EXT_descriptor_indexing"),
    ),
    **dict.fromkeys(
        [
            Capability.GroupNonUniform,
            Capability.GroupNonUniformVote,
            Capability.GroupNonUniformArithmetic,
            Capability.GroupNonUniformBallot,
            Capability.GroupNonUniformShuffle,
        ],
        (0x10300, None),
    ),
}
_NAMES_IN_EXTENSIONS = {Capability.ShaderLayer: Capability.ShaderViewportIndexLayerEXT}


def declare(environment: str, needs: Mapping[int, Span], report: Report) -> tuple[list[int], set[str]]:
    """The capabilities and extensions that meet these needs."""
    capabilities, extensions = [], set()
    for capability, span in needs.items():
        version, extension = _LATER_CAPABILITIES.get(capability, (0, None))
        if VERSIONS[environment] < version:
            if extension is None:
                help = "compile with `--target-env vulkan1.1` or later"
                raise report.error("unsupported-by-target", f"`{environment}` has no subgroups", span, help=help)
            extensions.add(extension)
            capability = _NAMES_IN_EXTENSIONS.get(capability, capability)
        capabilities.append(capability)
    return sorted(capabilities), extensions
