"""The names in `shc.toml` that only the compiler can judge, and the settings that they come to."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from shaderlang.project.config import Project, Recipe, ShaderTable
from shaderlang.project.mistakes import Key
from shaderlang.targets import ENVIRONMENTS, TARGETS, Settings
from shaderlang.targets.settings import BINDING_MODELS, LIMITS, PROFILE_TARGETS, problem

if TYPE_CHECKING:
    from shaderlang.diagnostics import Diagnostic

#: The one limit that is the build's own, and no output's.
_VARIANTS = "variants"
_CHOICES = {"target_env": ENVIRONMENTS, "profile": tuple(PROFILE_TARGETS), "binding_model": BINDING_MODELS}


def targets_of(recipe: Recipe) -> list[str]:
    return recipe.targets or [PROFILE_TARGETS.get(recipe.settings.get("profile", ""), "spv")]


def settings_for(recipe: Recipe, target: str, debug: bool) -> Settings:
    keys = dict(recipe.settings_of(target))
    features = tuple(dict.fromkeys(keys.pop("features", ())))
    limits = tuple(sorted((name, most) for name, most in keys.pop("limits", {}).items() if name != _VARIANTS))
    return Settings(debug, features=features, limits=limits, **keys)


def most_variants(recipe: Recipe) -> int | None:
    found = [recipe.settings_of(target).get("limits", {}) for target in targets_of(recipe)]
    return min((each[_VARIANTS] for each in found if _VARIANTS in each), default=None)


def idle_target_tables(project: Project) -> list[Diagnostic]:
    """A warning for each `[target.NAME]` that no shader is built for. It is no error: `--profile` changes which are."""
    built = {target for table in project.shaders for target in targets_of(table.recipe)}
    help = "add it to `targets`, or remove this table"
    mistakes = [
        project.document.mistake(("target", name), f"no shader is built for `{name}`, so this has no effect", help)
        for name in project.data["target"]
        if name not in built
    ]
    return [each.diagnostic().replace(severity="warning") for each in mistakes]


def check_choices(project: Project, table: ShaderTable) -> None:
    recipe = table.recipe
    project.expect(table.key_of("targets"), recipe.targets or (), TARGETS)
    for target in recipe.target_settings:
        if target not in TARGETS:
            raise project.document.unknown(("target", target), f"unknown target `{target}`", target, TARGETS)
    for target in dict.fromkeys([*targets_of(recipe), *recipe.target_settings]):
        _check_settings(project, table, target)


def _check_settings(project: Project, table: ShaderTable, target: str) -> None:
    from shaderlang.compiler import glsl_version_problem

    document, keys = project.document, table.recipe.settings_of(target)
    for name, known in _CHOICES.items():
        project.expect(_key_of(project, table, target, name), [keys[name]] if name in keys else [], known)
    for name in keys.get("limits", ()):
        if name not in (*LIMITS, _VARIANTS):
            place = _key_of(project, table, target, "limits", name)
            raise document.unknown(place, f"unknown limit `{name}`", name, [*LIMITS, _VARIANTS])
    place = _key_of(project, table, target, "glsl_version")
    targets = [target] if place[0] == "target" else targets_of(table.recipe)
    if phrase := glsl_version_problem(targets, keys.get("glsl_version")):
        raise document.mistake(place, f"`glsl_version` {phrase}")
    if mistake := problem(settings_for(table.recipe, target, False)):
        raise document.mistake(_key_of(project, table, target, mistake[0]), f"`{mistake[0]}` {mistake[1]}")


def _key_of(project: Project, table: ShaderTable, target: str, *names: str) -> Key:
    """Where the value that a target has for a setting, or for a limit, is written."""
    for place in [table.key, ("target", target), ("build",)]:
        found: Any = project.data
        with suppress(KeyError):
            for part in (*place, *names):
                found = found[part]
            return (*place, *names)
    return names
