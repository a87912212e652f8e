"""What the commands that take a `shc.toml` share."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from shaderlang.cli import UsageError, common, device_flags
from shaderlang.project.cache import Cache
from shaderlang.project.config import Project
from shaderlang.project.discovery import PROJECT_FILE, nearest_project
from shaderlang.project.request import CACHE_VARIABLE, Request
from shaderlang.project.results import Compiled, Shader
from shaderlang.project.shaders import ShaderSet

if TYPE_CHECKING:
    from shaderlang.diagnostics import Diagnostic


def nearest_project_file() -> str:
    if path := nearest_project(os.curdir):
        return os.path.relpath(path)
    raise UsageError(f"there is no `{PROJECT_FILE}` in this folder or above it; to compile one file, use `shc compile`")


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """Those of `device_flags`, as keys of a project."""
    given = {name: value for name in ("profile", "features", "binding_model") if (value := getattr(arguments, name))}
    if given:
        device_flags.settings(arguments)  # Which refuses a wrong one as the flag that it is.
    return given


def compile_project(
    project: Project, options: dict[str, str], include: Iterable[str], measures: bool = False
) -> dict[Shader, Compiled]:
    """Every variant, as `shc build` compiles it. Nothing is written, and no step is run."""
    project = project._replace(shaders=[each._replace(include=[*include, *each.include]) for each in project.shaders])
    shaders = ShaderSet(project, Request(project.document.path, None, options, False, True, None, measures=measures))
    shaders.prepare()
    return shaders.compile(Cache(project.out, os.environ.get(CACHE_VARIABLE), is_read_only=True))


def report(diagnostics: list[Diagnostic], arguments: Namespace) -> int:
    if diagnostics and arguments.diagnostics == "short":
        from shaderlang.project.causes import with_causes_in_message

        diagnostics = list(map(with_causes_in_message, diagnostics))
    return common.report(diagnostics, arguments)
