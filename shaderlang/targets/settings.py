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

    @property
    def holds(self) -> bool:
        """Whether these settings refuse some shaders on any target."""
        return bool(self.profile or self.limits or self.binding_model)


BINDING_MODELS = ("stable", "sdl3")
#: The target of each profile. `targets.profiles.table` has the rest, and is imported only when one is used.
PROFILE_TARGETS = {
    **dict.fromkeys(["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"], "spv"),
    "webgpu": "wgsl",
    **dict.fromkeys(["webgl2", "gles3.1"], "glsl-es"),
    **dict.fromkeys(["d3d11", "d3d12"], "hlsl"),
    "metal2.3": "msl",
}
#: What each limit counts. The phrase reads on from "too many".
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
    "buffers": "buffers in a stage",
    "images": "images in a stage",
    "read_only_resources": "sampled images and `readonly` storage buffers in a stage",
    "writable_resources": "storage images and writable buffers in a stage",
    "fragment_outputs": "colour targets and writable resources",
    "dynamic_uniform_buffers": "dynamic uniform buffers",
    "dynamic_storage_buffers": "dynamic storage buffers",
    "texture_units": "texture units",
    "image_units": "image units",
    "uniform_block_slots": "slots for uniform blocks",
    "storage_block_slots": "slots for storage blocks",
    "vertex_attributes": "locations of vertex inputs",
    "vertex_buffers": "vertex buffers",
    "vertex_stride": "bytes between the elements of a vertex buffer",
    "varyings": "locations between stages",
    "color_targets": "colour targets",
    "emitted_vertices": "vertices out of a geometry or mesh stage",
    "emitted_primitives": "primitives out of a mesh stage",
    "geometry_components": "components out of a geometry stage",
    "workgroup_x": "invocations along x",
    "workgroup_y": "invocations along y",
    "workgroup_z": "invocations along z",
    "workgroup_invocations": "invocations in a workgroup",
    "shared_bytes": "bytes of `shared` variables",
    "instructions": "instructions",
}


def problem(settings: Settings) -> tuple[str, str] | None:
    """The first key of the device that is wrong, and a phrase that reads on from its name."""
    if settings.profile is settings.binding_model is None and not settings.features and not settings.limits:
        return None
    from shaderlang.diagnostics.wording import nearest, quoted

    for key, value, choices in [
        ("profile", settings.profile, PROFILE_TARGETS),
        ("binding_model", settings.binding_model, BINDING_MODELS),
    ]:
        if value is not None and value not in choices:
            return key, f"is {quoted(choices, 'or')}, not `{value}`"
    for name, number in settings.limits:
        if name not in LIMITS:
            guess = nearest(name, LIMITS)
            return "limits", f"has no `{name}`" + (f"; did you mean `{guess}`?" if guess else "")
        if type(number) is not int or number < 0:
            return "limits", f"takes a whole number, not below 0, for `{name}`"
    if settings.features:
        from shaderlang.targets.profiles.features import unknown_feature

        return ("features", phrase) if (phrase := unknown_feature(settings.features)) else None
    return None
