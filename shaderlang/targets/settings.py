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
