"""The flags that say what kind of device, and of host, a shader is for."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from shaderlang.cli import UsageError
from shaderlang.targets.settings import BINDING_MODELS, PROFILE_TARGETS, Settings, problem

_FLAGS = {"profile": "--profile", "features": "--feature", "binding_model": "--binding-model"}


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    help = f"hold shaders to what every such device has: {', '.join(PROFILE_TARGETS)}"
    add("--profile", choices=PROFILE_TARGETS, metavar="NAME", help=help)
    help = "allow a feature or an extension besides; may be repeated"
    add("--feature", dest="features", action="append", default=[], metavar="NAME", help=help)
    add("--binding-model", choices=BINDING_MODELS, help="keep slots the same in all variants, or number them for SDL 3")


def settings(arguments: Namespace) -> Settings:
    found = Settings(
        profile=arguments.profile, features=tuple(arguments.features), binding_model=arguments.binding_model
    )
    if mistake := problem(found):
        raise UsageError(f"`{_FLAGS[mistake[0]]}` {mistake[1]}")
    return found
