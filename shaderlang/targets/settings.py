"""What the user can set for a target."""

from typing import NamedTuple


class Settings(NamedTuple):
    """All that an output depends on, besides the program and the target."""

    debug: bool = False
    #: `None` is Vulkan 1.1, or 1.2 for meshes and rays.
    target_env: str | None = None
    #: `None` leaves it to the target.
    glsl_version: int | None = None
    flip_y: bool = False
    #: `gl` turns depths of 0..1 into -1..1.
    depth_range: str | None = None
    #: `bottom-left` is for an OpenGL window, whose rows count from the bottom. Only GLSL heeds it.
    origin: str | None = None
    #: The kind of device that the shader is held to. It also gives the version, where that is `None`.
    profile: str | None = None
    #: What the device has besides, in its API's words.
    features: tuple[str, ...] = ()
    #: Names of `LIMITS` with their numbers, over those of the profile.
    limits: tuple[tuple[str, int], ...] = ()
    #: One of `BINDING_MODELS`. `None` numbers each variant by itself.
    binding_model: str | None = None


BINDING_MODELS = ("stable", "sdl3")
#: The target of each profile. `targets.profiles.table` has the rest, and is imported only when one is used.
PROFILE_TARGETS = {
    **dict.fromkeys(["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"], "spv"),
    "webgpu": "wgsl",
    **dict.fromkeys(["webgl2", "gles3.1"], "glsl-es"),
    **dict.fromkeys(["d3d11", "d3d12"], "hlsl"),
    "metal2.3": "msl",
}
#: What each limit counts. The phrase follows a number.
LIMITS = {
    "push_constant_bytes": "bytes of push constants",
    "uniform_buffer_bytes": "bytes in a uniform buffer",
    "sets": "sets",
    "bindings": "binding numbers in a set",
    "uniform_buffers": "uniform buffers in a stage",
    "storage_buffers": "storage buffers in a stage",
    "sampled_images": "sampled images in a stage",
    "samplers": "samplers in a stage",
    "storage_images": "storage images in a stage",
    "input_attachments": "input attachments in a stage",
    "resources": "resources and colour targets in a stage",
    "dynamic_uniform_buffers": "dynamic uniform buffers",
    "dynamic_storage_buffers": "dynamic storage buffers",
    "slots": "slots of one kind",
    "vertex_attributes": "locations of vertex inputs",
    "vertex_buffers": "vertex buffers",
    "vertex_stride": "bytes between the elements of a vertex buffer",
    "varyings": "locations between stages",
    "color_targets": "colour targets",
    "workgroup_x": "invocations along x",
    "workgroup_y": "invocations along y",
    "workgroup_z": "invocations along z",
    "workgroup_invocations": "invocations in a workgroup",
    "shared_bytes": "bytes of `shared` variables",
    "instructions": "instructions",
}
