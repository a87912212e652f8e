"""Turns a `[[shader]]` and one of its files into the list of variants to compile."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from itertools import product

from shaderlang import limits
from shaderlang.compiler import Driver, Unit, glsl_version_problem
from shaderlang.diagnostics import CompileError
from shaderlang.modules.index import SourceModule, declared_options
from shaderlang.option_text import option_text, option_texts
from shaderlang.project.config import Project, ShaderTable, is_pattern
from shaderlang.project.jobs import Task
from shaderlang.project.mistakes import ProjectError
from shaderlang.reflect.languages import LANGUAGES
from shaderlang.syntax import ast
from shaderlang.targets import ENVIRONMENTS, TARGETS, Settings

MOST_VARIANTS = 100_000


def check_choices(project: Project, table: ShaderTable) -> None:
    recipe = table.recipe
    environments = [recipe.settings["target_env"]] if "target_env" in recipe.settings else []
    project.expect(table, "targets", recipe.targets, TARGETS)
    project.expect(table, "target_env", environments, ENVIRONMENTS)
    project.expect(table, "bindings", table.bindings, LANGUAGES)
    if problem := glsl_version_problem(recipe.targets, recipe.settings.get("glsl_version")):
        raise project.document.mistake(table.key_of("glsl_version"), f"`glsl_version` {problem}")


class Planner:
    """For one file of one `[[shader]]`."""

    def __init__(
        self, driver: Driver, project: Project, table: ShaderTable, unit: Unit, known: Collection[str]
    ) -> None:
        """`known` has the options of all files of that `[[shader]]`."""
        self._driver, self._project, self._table, self._unit = driver, project, table, unit
        self.declared = list(declared_options(unit.root))
        self._where = table.recipe.where
        #: The options of other files that `where` names. What it says of them does not concern this one.
        self.foreign: list[str] = []
        if self._where and (absent := set(known) - {*self.declared, *unit.root.namespace.by_name}):
            from shaderlang.variants.where import without

            with limits.deep_stack:
                self._where, self.foreign = without(self._where, absent)

    def task(self, overrides: Mapping[str, str], debug: bool) -> Task:
        recipe = self._table.recipe
        given = {**option_texts(recipe.options), **overrides}
        fixed = {name: text for name, text in given.items() if name in self.declared}
        variants: list[dict[str, str]]
        if is_pattern(self._table.source) and _is_only_a_module(self._unit.root):
            variants = []
        elif any(module.file.errors for module in self._unit.load.modules):
            variants = [{}]  # Its options may be among what is lost, and one variant is enough to say what is wrong.
        else:
            variants = self._permitted(fixed, self._combinations(fixed))
        return Task(recipe.targets, recipe.link, Settings(debug, **recipe.settings), fixed, variants)

    def _mistake(self, key: str, message: str, help: str | None) -> ProjectError:
        return self._project.document.mistake((*self._table.key, key), message, help)

    def _combinations(self, fixed: Mapping[str, str]) -> list[dict[str, str]]:
        listed = self._table.recipe.variants
        if listed is None:
            axes = self._driver.option_space(self._unit, fixed)
        else:
            axes = {
                name: [fixed[name]] if name in fixed else list(dict.fromkeys(map(option_text, values)))
                for name, values in listed.items()
                if name in self.declared
            }
        if (total := math.prod(map(len, axes.values()))) > MOST_VARIANTS:
            many = f"{total:,}" if total < 10**15 else "far too many"
            message = f"`{self._unit.root.file.source.path}` has {many} variants, over the limit of {MOST_VARIANTS:,}"
            raise self._mistake(
                "variants", message, "give some options one value in `options`, or list the ones to vary"
            )
        return [dict(zip(axes, values)) for values in product(*axes.values())]

    def _permitted(self, fixed: dict[str, str], variants: list[dict[str, str]]) -> list[dict[str, str]]:
        driver, unit = self._driver, self._unit
        if any("requires" in module.file.occurrences for module in unit.load.modules):
            allowed = [each for each in variants if driver.permits(unit, fixed | each)]
            if not allowed and not driver.permits(unit, fixed):
                return variants[:1]  # The fixed options are at fault, and compiling says how.
            variants = allowed
        kept = []
        for each in variants:
            try:
                kept += [each] if self._where is None or driver.permits(unit, fixed | each, self._where) else []
            except CompileError as error:
                own = [found for found in error.diagnostics if found.path not in unit.paths]
                if not own:
                    raise
                if not is_whole(unit) and not driver.analyse(unit, fixed | each).program:
                    return [each]  # An import that would declare the option is lost, as compiling will say.
                message = f"in `where`, for `{unit.root.file.source.path}`: {own[0].message}"
                raise self._mistake("where", message, own[0].help) from None
        return kept


def is_whole(unit: Unit) -> bool:
    """Whether all of it could be found and parsed, so that its options are known."""
    modules = unit.load.modules
    imports = [each for module in modules for each in module.imports.values()]
    return not any(module.file.errors for module in modules) and all(isinstance(each, SourceModule) for each in imports)


def _is_only_a_module(root: SourceModule) -> bool:
    """A pattern may match the modules and the tests that lie beside the shaders."""
    items = root.namespace.items
    has_entry = any(isinstance(item.node, ast.Pipeline) or item.has_attribute("entry") for item in items)
    has_use = any(item.has_attribute("export") or item.has_attribute("test") for item in items)
    return has_use and not has_entry and not root.file.errors
