"""What every device of a kind has. docs/profiles.md says what each row stands for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from shaderlang.ir.stages import FRAGMENT, MESH, TASK, VERTEX, Stage
from shaderlang.targets.settings import Settings


class Profile(NamedTuple):
    #: The latest version that all its devices have, as `needs` gives it.
    version: str | None
    #: By the names of `settings.LIMITS`.
    limits: Mapping[str, int]
    #: What differs from those in some stages.
    stage_limits: Mapping[Stage, Mapping[str, int]] = {}
    features: tuple[str, ...] = ()
    #: The feature that stands for a later version, with `{}` for its digits. `None` if no device has a later one.
    version_feature: str | None = None
    #: For each of the target's tables of slots, the limit that bounds its numbers.
    slots: Mapping[str, str] = {}
    #: Whether a push constant is more than a uniform buffer.
    has_push_constants: bool = False
    #: Whether stages meet by name, so that a location which is left out takes no room.
    links_by_name: bool = False
    #: The builtin inputs that take the room of a location.
    located_builtins: tuple[str, ...] = ()
    #: Whether the size of points does.
    locates_point_size: bool = False
    #: How `shared` variables are measured: the layout rule, and what the size of each is rounded up to.
    shared_layout: tuple[str, int] = ("std430", 1)


def _workgroup(x: int, y: int, z: int, invocations: int, shared_bytes: int) -> dict[str, int]:
    sizes = {"workgroup_x": x, "workgroup_y": y, "workgroup_z": z}
    return {**sizes, "workgroup_invocations": invocations, "shared_bytes": shared_bytes}


_VULKAN = Profile(
    "1.0",
    {
        "push_constant_bytes": 128,
        "uniform_buffer_bytes": 16384,
        "sets": 4,
        "uniform_buffers": 12,
        "storage_buffers": 4,
        "sampled_images": 16,
        "samplers": 16,
        "storage_images": 4,
        "input_attachments": 4,
        "fragment_outputs": 4,
        "dynamic_uniform_buffers": 8,
        "dynamic_storage_buffers": 4,
        "vertex_attributes": 16,
        "vertex_buffers": 16,
        "vertex_stride": 2048,
        "varyings": 16,
        "color_targets": 4,
        "emitted_vertices": 256,
        "emitted_primitives": 256,
        "geometry_components": 1024,
        **_workgroup(128, 128, 64, 128, 16384),
    },
    {
        TASK: _workgroup(128, 128, 128, 128, 32768),
        MESH: {**_workgroup(128, 128, 128, 128, 28672), "varyings": 32},
    },
    has_push_constants=True,
)
_VULKAN_1_1 = ("multiview", "VK_SUBGROUP_FEATURE_BASIC_BIT")
_VULKAN_1_2 = (*_VULKAN_1_1, "uniformBufferStandardLayout", "shaderSubgroupExtendedTypes")
_VULKAN_1_3 = (
    *_VULKAN_1_2,
    *["bufferDeviceAddress", "maintenance4", "shaderDemoteToHelperInvocation"],
    # From this version on, each format says whether it can do these.
    *["shaderStorageImageReadWithoutFormat", "shaderStorageImageWriteWithoutFormat"],
)

_OPENGL_ES = {
    "uniform_buffer_bytes": 16384,
    "uniform_buffers": 12,
    "sampled_images": 16,
    "vertex_attributes": 16,
    "varyings": 15,
    "color_targets": 4,
}
_OPENGL_SLOTS = {
    "texture unit": "texture_units",
    "image unit": "image_units",
    "uniform block": "uniform_block_slots",
    "storage block": "storage_block_slots",
}

_DIRECT3D = Profile(
    "5.0",
    {
        "uniform_buffer_bytes": 65536,
        "uniform_buffers": 14,
        "samplers": 16,
        "read_only_resources": 128,
        "writable_resources": 8,
        # The position has one of the 32 registers. A vertex input has the locations of any other.
        "vertex_attributes": 31,
        "vertex_buffers": 32,
        "vertex_stride": 2048,
        "varyings": 31,
        "color_targets": 8,
        "geometry_components": 1024,
        **_workgroup(1024, 1024, 64, 1024, 32768),
    },
    located_builtins=tuple(
        "vertex_index instance_index front_facing sample_index primitive_index layer viewport_index".split()
    ),
    shared_layout=("scalar", 1),
)

PROFILES = {
    "vulkan1.0": _VULKAN,
    "vulkan1.1": _VULKAN._replace(version="1.1", features=_VULKAN_1_1),
    "vulkan1.2": _VULKAN._replace(version="1.2", features=_VULKAN_1_2),
    "vulkan1.3": _VULKAN._replace(version="1.3", features=_VULKAN_1_3),
    "webgpu": Profile(
        None,
        {
            "uniform_buffer_bytes": 65536,
            "sets": 4,
            "bindings": 1000,
            "uniform_buffers": 12,
            "storage_buffers": 8,
            "sampled_images": 16,
            "samplers": 16,
            "storage_images": 4,
            "dynamic_uniform_buffers": 8,
            "dynamic_storage_buffers": 4,
            "vertex_attributes": 16,
            "vertex_buffers": 8,
            "vertex_stride": 2048,
            "varyings": 16,
            "color_targets": 8,
            **_workgroup(256, 256, 64, 256, 16384),
        },
        features=("readonly_and_readwrite_storage_textures",),
        slots={"binding": "bindings"},
        located_builtins=tuple(
            "front_facing sample_index sample_mask primitive_index subgroup_invocation_index subgroup_size".split()
        ),
        locates_point_size=True,
        shared_layout=("std430", 16),
    ),
    "webgl2": Profile(
        "300",
        {**_OPENGL_ES, "texture_units": 32, "uniform_block_slots": 24, "vertex_stride": 255},
        slots=_OPENGL_SLOTS,
        links_by_name=True,
    ),
    "gles3.1": Profile(
        "310",
        {
            **_OPENGL_ES,
            "storage_buffers": 4,
            "storage_images": 4,
            "writable_resources": 4,
            "texture_units": 48,
            "image_units": 4,
            "uniform_block_slots": 36,
            "storage_block_slots": 4,
            "vertex_buffers": 16,
            "vertex_stride": 2048,
            **_workgroup(128, 128, 64, 128, 16384),
        },
        {stage: {"storage_buffers": 0, "storage_images": 0} for stage in (VERTEX, FRAGMENT)},
        slots=_OPENGL_SLOTS,
    ),
    "d3d11": _DIRECT3D._replace(
        slots={"b": "uniform_buffers", "t": "read_only_resources", "u": "writable_resources", "s": "samplers"}
    ),
    "d3d12": _DIRECT3D._replace(
        version="6.0",
        limits={**_DIRECT3D.limits, "push_constant_bytes": 256},
        stage_limits={TASK: _workgroup(128, 128, 128, 128, 32768), MESH: _workgroup(128, 128, 128, 128, 28672)},
        version_feature="D3D_SHADER_MODEL_{}",
        has_push_constants=True,
    ),
    "metal2.3": Profile(
        "2.3",
        {
            "push_constant_bytes": 4096,
            "buffers": 31,
            "images": 31,
            "samplers": 16,
            "vertex_attributes": 31,
            "varyings": 15,
            "color_targets": 8,
            **_workgroup(512, 512, 512, 512, 16384),
        },
        version_feature="MTLLanguageVersion{}",
        slots={"buffer": "buffers", "texture": "images", "sampler": "samplers"},
        links_by_name=True,
        shared_layout=("std430", 16),
    ),
}
#: How `[limits]` counts without a profile.
NO_PROFILE = Profile(None, {}, has_push_constants=True)


def with_version(settings: Settings, target: str) -> Settings:
    """The settings with the version of their profile, whose target is given, unless they have one."""
    version = PROFILES[settings.profile].version if settings.profile else None
    if version and target == "spv":
        return settings._replace(target_env=settings.target_env or f"vulkan{version}")
    if version and target == "glsl-es":
        return settings._replace(glsl_version=settings.glsl_version or int(version))
    return settings
