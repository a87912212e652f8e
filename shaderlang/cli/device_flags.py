"""The flags that say what kind of device, and of host, a shader is for."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from shaderlang.cli import UsageError

if TYPE_CHECKING:
    from shaderlang.targets.settings import Settings

_FLAGS = {"profile": "--profile", "features": "--feature", "binding_model": "--binding-model"}


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    # The choices are left to `settings`, so that a build with nothing to do need not import the targets.
    add(
        "--profile",
        metavar="NAME",
        help="hold shaders to what every such device has: vulkan1.1, webgpu, d3d11...",
    )
    help = "allow a feature or an extension besides; may be repeated"
    add("--feature", dest="features", action="append", default=[], metavar="NAME", help=help)
    add("--binding-model", metavar="NAME", help="stable, for the same slots in all variants; or sdl3")


def settings(arguments: Namespace) -> Settings:
    from shaderlang.targets.settings import Settings, problem

    found = Settings(
        profile=arguments.profile, features=tuple(arguments.features), binding_model=arguments.binding_model
    )
    if mistake := problem(found):
        raise UsageError(f"`{_FLAGS[mistake[0]]}` {mistake[1]}")
    return found
