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
#: The version from which debug information and `debug_print` need no extension.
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


class Requirement:
    """Something that only some versions have. The back end's own code says it by the number of a capability."""

    def __init__(self, name: str, capability: int | None, version: int | None, extension: str | None) -> None:
        #: As a message calls it.
        self.name = name
        self.capability = capability
        #: The first version that has it, and the extension that brings it to the others.
        self.version = version
        self.extension = extension


Need = int | Requirement


class Declared:
    """The capabilities and extensions of a module, each with a place that needs it."""

    def __init__(self, environment: str) -> None:
        self.environment = environment
        self.capabilities: dict[int, Span] = {}
        self.extensions: dict[str, Span] = {}


def declare(environment: str, needs: Mapping[Need, Span], report: Report) -> Declared:
    """The capabilities and extensions that meet these needs."""
    declared = Declared(environment)
    for need, span in needs.items():
        if isinstance(need, int) and need not in LATER_CAPABILITIES:
            declared.capabilities.setdefault(need, span)
            continue
        later = _later(need, environment) if isinstance(need, int) else need
        name, capability, version, extension = later.name, later.capability, later.version, later.extension
        is_core = version is not None and version <= VERSIONS[environment]
        if capability in _FROM_1_4 and VERSIONS[environment] < LISTS_ALL_VARIABLES:
            name, version, extension = _FROM_1_4[capability], LISTS_ALL_VARIABLES, None
        if not is_core and extension is None:
            first = [each for each, number in VERSIONS.items() if version and number >= version][:1]
            help = f"compile with `--target-env {first[0]}` or later" if first else None
            raise report.error("unsupported-by-target", f"`{environment}` has no {name}", span, help=help)
        if extension and not is_core:
            declared.extensions.setdefault(extension, span)
        if capability is not None:
            declared.capabilities.setdefault(capability, span)
    return declared


def _later(capability: int, environment: str) -> Requirement:
    version, _ = LATER_CAPABILITIES[capability]
    if version is None or version > VERSIONS[environment]:
        capability = _FORERUNNERS.get(capability, capability)
    return Requirement(_WITHOUT_EXTENSION.get(capability, ""), capability, *LATER_CAPABILITIES[capability])
