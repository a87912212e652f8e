"""What the user can set for a target."""

from typing import NamedTuple


class Settings(NamedTuple):
    """All that an output depends on, besides the program and the target."""

    debug: bool = False
    target_env: str = "vulkan1.1"
    #: `None` leaves it to the target.
    glsl_version: int | None = None
    flip_y: bool = False
    #: `gl` turns depths of 0..1 into -1..1.
    depth_range: str | None = None
    #: `bottom-left` is for an OpenGL window, whose rows count from the bottom. Only GLSL heeds it.
    origin: str | None = None
