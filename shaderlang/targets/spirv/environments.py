"""The SPIR-V version of each version of Vulkan, and the extensions that make up for what it lacks."""

from __future__ import annotations

from collections.abc import Mapping

from shaderlang.diagnostics import Report
from shaderlang.source import Span
from shaderlang.targets.spirv.spec import LATER_CAPABILITIES, Capability

VERSIONS = {"vulkan1.0": 0x10000, "vulkan1.1": 0x10300, "vulkan1.2": 0x10500, "vulkan1.3": 0x10600}
#: Where the user names none.
USUAL, FOR_MESHES_AND_RAYS = "vulkan1.1", "vulkan1.2"

# These rules are in the specification's prose alone, so the grammar cannot give them.

#: The SPIR-V version from which an entry point lists all its variables, not only its inputs and outputs.
LISTS_ALL_VARIABLES = 0x10400
#: The version from which `debug_print` needs no extension.
NON_SEMANTIC_INFO = 0x10600
#: The version that deprecates `OpKill`.
DEPRECATES_KILL = 0x10600
#: The version from which every device can demote a pixel to a helper.
DEMOTES = 0x10600
#: The version from which each entry point can have its own specialised workgroup size.
HAS_LOCAL_SIZE_ID = 0x10600
#: The capabilities that had another number in their extension.
_FORERUNNERS = dict.fromkeys(
    [Capability.ShaderLayer, Capability.ShaderViewportIndex], Capability.ShaderViewportIndexLayerEXT
)
#: What a message calls those whose extensions need SPIR-V 1.4.
_FROM_1_4 = {Capability.MeshShadingEXT: "meshes", Capability.RayTracingKHR: "ray stages"}

#: What a message calls each capability that no extension brings to an earlier version.
_WITHOUT_EXTENSION = dict.fromkeys(
    [
        Capability.GroupNonUniform,
        Capability.GroupNonUniformVote,
        Capability.GroupNonUniformArithmetic,
        Capability.GroupNonUniformBallot,
        Capability.GroupNonUniformShuffle,
        Capability.GroupNonUniformShuffleRelative,
        Capability.GroupNonUniformClustered,
        Capability.GroupNonUniformQuad,
    ],
    "subgroups",
)


def declare(environment: str, needs: Mapping[int, Span], report: Report) -> tuple[list[int], set[str]]:
    """The capabilities and extensions that meet these needs."""
    capabilities, extensions = [], set()
    for capability, span in needs.items():
        if not _is_core(capability, environment):
            capability = _FORERUNNERS.get(capability, capability)
            _, extension = LATER_CAPABILITIES[capability]
            if extension is None or (capability in _FROM_1_4 and VERSIONS[environment] < LISTS_ALL_VARIABLES):
                first = (
                    next(each for each in VERSIONS if _is_core(capability, each))
                    if extension is None
                    else FOR_MESHES_AND_RAYS
                )
                raise report.error(
                    "unsupported-by-target",
                    f"`{environment}` has no {(_WITHOUT_EXTENSION | _FROM_1_4)[capability]}",
                    span,
                    help=f"compile with `--target-env {first}` or later",
                )
            extensions.add(extension)
        capabilities.append(capability)
    return sorted(set(capabilities)), extensions


def _is_core(capability: int, environment: str) -> bool:
    if capability not in LATER_CAPABILITIES:
        return True
    version, _ = LATER_CAPABILITIES[capability]
    return version is not None and version <= VERSIONS[environment]
