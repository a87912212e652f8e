"""Turns a `[[shader]]` and one of its files into the list of variants to compile."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from itertools import product

from shaderlang.check.modules import Module, declared_options
from shaderlang.compiler import Driver, Unit
from shaderlang.diagnostics import CompileError
from shaderlang.option_text import option_text, option_texts
from shaderlang.project.config import Project, ShaderTable, is_pattern
from shaderlang.project.jobs import Task
from shaderlang.reflect.bindings import LANGUAGES
from shaderlang.targets import ENVIRONMENTS, TARGETS, Settings

MOST_VARIANTS = 100_000


def check_choices(project: Project, table: ShaderTable) -> None:
    recipe = table.recipe
    environments = [recipe.settings["target_env"]] if "target_env" in recipe.settings else []
    project.expect(table, "targets", recipe.targets, TARGETS)
    project.expect(table, "target_env", environments, ENVIRONMENTS)
    project.expect(table, "bindings", table.bindings, LANGUAGES)


def plan(
    driver: Driver, project: Project, table: ShaderTable, unit: Unit, overrides: Mapping[str, str], debug: bool
) -> Task:
    recipe, declared = table.recipe, declared_options(unit.root)
    fixed = {name: text for name, text in {**option_texts(recipe.options), **overrides}.items() if name in declared}
    variants: list[dict[str, str]]
    if _is_only_a_module(table, unit):
        variants = []
    elif any(module.file.errors for module in unit.load.modules):
        variants = [{}]  # Its options may be among what is lost, and one variant is enough to say what is wrong.
    else:
        axes = _axes(driver, table, unit, declared, fixed)
        if (total := math.prod(map(len, axes.values()))) > MOST_VARIANTS:
            many = f"{total:,}" if total < 10**15 else "far too many"
            message = f"`{unit.root.file.source.path}` has {many} variants, over the limit of {MOST_VARIANTS:,}"
            help = "give some options one value in `options`, or list the ones to vary"
            raise project.document.mistake((*table.key, "variants"), message, help)
        variants = [dict(zip(axes, values)) for values in product(*axes.values())]
        variants = _permitted(driver, project, table, unit, fixed, variants)
    return Task(recipe.targets, recipe.link, Settings(debug, **recipe.settings), fixed, variants)


def is_whole(unit: Unit) -> bool:
    """Whether all of it could be found and parsed, so that its options are known."""
    modules = unit.load.modules
    imports = [each for module in modules for each in module.imports.values()]
    return not any(module.file.errors for module in modules) and all(isinstance(each, Module) for each in imports)


def _is_only_a_module(table: ShaderTable, unit: Unit) -> bool:
    """A pattern may match the modules that lie beside the shaders."""
    words = unit.root.file.occurrences
    return is_pattern(table.source) and "export" in words and "entry" not in words and not unit.root.file.errors


def _axes(
    driver: Driver, table: ShaderTable, unit: Unit, declared: Collection[str], fixed: Mapping[str, str]
) -> dict[str, list[str]]:
    if table.recipe.variants is None:
        return driver.option_space(unit, fixed)
    return {
        name: [fixed[name]] if name in fixed else list(dict.fromkeys(map(option_text, values)))
        for name, values in table.recipe.variants.items()
        if name in declared
    }


def _permitted(
    driver: Driver,
    project: Project,
    table: ShaderTable,
    unit: Unit,
    fixed: dict[str, str],
    variants: list[dict[str, str]],
) -> list[dict[str, str]]:
    if any("requires" in module.file.occurrences for module in unit.load.modules):
        allowed = [each for each in variants if driver.permits(unit, fixed | each)]
        if not allowed:
            return variants[:1]  # The fixed options are at fault, and compiling says how.
        variants = allowed
    if (where := table.recipe.where) is None:
        return variants
    kept = []
    for each in variants:
        try:
            kept += [each] if driver.permits(unit, fixed | each, where) else []
        except CompileError as error:
            own = [found for found in error.diagnostics if found.path not in unit.paths]
            if not own:
                raise
            if not is_whole(unit) and not driver.analyse(unit, fixed | each).program:
                return [each]  # An import that would declare the option is lost, as compiling will say.
            message = f"in `where`, for `{unit.root.file.source.path}`: {own[0].message}"
            raise project.document.mistake((*table.key, "where"), message, own[0].help) from None
    return kept
