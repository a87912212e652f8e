"""Turns a `[[shader]]` and one of its files into the list of variants to compile."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, product
from typing import Any

from shaderlang import limits
from shaderlang.compiler import Driver, Unit
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.diagnostics.wording import quoted
from shaderlang.modules.index import Item, SourceModule, declared_options
from shaderlang.option_text import option_text, option_texts
from shaderlang.project import choices
from shaderlang.project.config import Project, ShaderTable
from shaderlang.project.jobs import Task
from shaderlang.project.mistakes import ProjectError
from shaderlang.project.patterns import is_pattern
from shaderlang.project.request import Request
from shaderlang.project.results import Variant
from shaderlang.syntax import ast

MOST_VARIANTS = 100_000
#: So many are tested one by one sooner than a search is set up.
_FEW_VARIANTS = 32


class Planner:
    """For one file of one `[[shader]]`."""

    @limits.on_deep_stack
    def __init__(
        self, driver: Driver, project: Project, table: ShaderTable, unit: Unit, known: Collection[str]
    ) -> None:
        """`known` has the options of all files of that `[[shader]]`."""
        self._driver, self._project, self._table, self._unit = driver, project, table, unit
        self.declared = list(declared_options(unit.root))
        self._where = table.recipe.where
        #: The options of other files that `where` names. What it says of them does not concern this one.
        self.foreign: list[str] = []
        #: What is wrong with the shader as a whole, and not with some variant.
        self.errors: list[Diagnostic] = []
        if self._where and (absent := set(known) - {*self.declared, *unit.root.namespace.by_name}):
            from shaderlang.variants.where import without

            self._where, self.foreign = without(self._where, absent)

    def task(self, request: Request) -> Task:
        recipe = self._table.recipe
        given = {**option_texts(recipe.options), **request.options}
        fixed = {name: text for name, text in given.items() if name in self.declared}
        variants: list[dict[str, str]]
        if is_pattern(self._table.source) and _is_only_a_module(self._unit.root):
            variants = []
        elif any(module.file.errors for module in self._unit.load.modules):
            variants = [{}]  # Its options may be among what is lost, and one variant is enough to say what is wrong.
        else:
            variants = self._permitted(fixed, self._combinations(fixed))
        targets = choices.targets_of(recipe)
        settings = {target: choices.settings_for(recipe, target, request.debug) for target in targets}
        if (most := choices.most_variants(recipe)) is not None and len(variants) > most:
            self.errors, variants = [self._over_limit(len(variants), most)], []
        varied = list(dict.fromkeys(name for variant in variants for name in variant))
        return Task(settings, recipe.link, fixed, variants, varied, request.measures)

    def check_keys(self, variants: Iterable[Variant]) -> None:
        """A specialisation constant has one key whether a listed variant sets it to its default or leaves it open."""
        first: dict[int | None, Variant] = {}
        for variant in variants if self._table.recipe.listed else ():
            other = first.setdefault(variant.key, variant)
            if other.entry_points != variant.entry_points:
                names = quoted(sorted(other.options.keys() ^ variant.options.keys()))
                message = f"two variants have one key: one sets {names} to its default, and one leaves that to the host"
                help = "set a specialisation constant in every variant, or in none"
                key = "variants" if "variants" in self._table.own_keys else "variants_from"
                self.errors.append(self._mistake(key, message, help).diagnostic())
                return

    def _over_limit(self, count: int, most: int) -> Diagnostic:
        source = self._project.relative(self._unit.root.file.source.path)
        message = f"`{source}` has {count:,} variants, over the limit of {most:,}"
        help = "list the variants to build, narrow them with `where`, or raise `variants` in `[limits]`"
        return self._mistake("variants", message, help).diagnostic().replace(code="exceeds-profile")

    def _mistake(self, key: str, message: str, help: str | None) -> ProjectError:
        return self._project.document.mistake((*self._table.key, key), message, help)

    def _combinations(self, fixed: Mapping[str, str]) -> list[dict[str, str]]:
        recipe = self._table.recipe
        found = [] if recipe.variants is None else self._product(recipe.variants, fixed)
        for each in recipe.listed:
            own = {name: value for name, value in each.items() if name in self.declared}
            found.append({name: fixed[name] if name in fixed else option_text(value) for name, value in own.items()})
        found = list({frozenset(each.items()): each for each in found}.values()) if recipe.listed else found
        self._refuse_too_many(len(found))
        return found

    def _refuse_too_many(self, total: int) -> None:
        if total > MOST_VARIANTS:
            many = f"{total:,}" if total < 10**15 else "far too many"
            message = f"`{self._unit.root.file.source.path}` has {many} variants, over the limit of {MOST_VARIANTS:,}"
            help = "give some options one value in `options`, or list the ones to vary"
            raise self._mistake("variants", message, help)

    @limits.on_deep_stack
    def _product(self, listed: dict[str, list[Any]] | str, fixed: Mapping[str, str]) -> list[dict[str, str]]:
        if isinstance(listed, str):
            axes = self._driver.option_space(self._unit, fixed)
        else:
            axes = {
                name: [fixed[name]] if name in fixed else list(dict.fromkeys(map(option_text, values)))
                for name, values in listed.items()
                if name in self.declared
            }
        total = math.prod(map(len, axes.values()))
        found: Iterable[tuple[str, ...]] = product(*axes.values())
        if total > _FEW_VARIANTS and (self._where or self._unit.may_forbid):
            # A mistake in `where` rules nothing out, and must not pass for too many variants.
            self._permitted(dict(fixed), [{name: values[0] for name, values in axes.items()}])
            found = list(islice(self._sifted(fixed, axes), MOST_VARIANTS + 1))
            total = total if len(found) > MOST_VARIANTS else len(found)
        self._refuse_too_many(total)
        return [dict(zip(axes, values)) for values in found]

    def _sifted(self, fixed: Mapping[str, str], axes: Mapping[str, list[str]]) -> Iterator[tuple[str, ...]]:
        """With the first combination in any case, which is enough to tell what is wrong if none is permitted."""
        from shaderlang.variants.combinations import Combinations

        session_for = partial(self._driver.session, self._unit)
        yield (first := tuple(values[0] for values in axes.values()))
        yield from filter(first.__ne__, Combinations(session_for, self._unit.root, fixed, axes, self._where))

    def _permitted(self, fixed: dict[str, str], variants: list[dict[str, str]]) -> list[dict[str, str]]:
        driver, unit = self._driver, self._unit
        if self._unit.may_forbid:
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


def _makes_a_shader(item: Item) -> bool:
    if isinstance(item.node, ast.Pipeline):
        return not item.node.generics
    return isinstance(item.node, ast.PipelineInstance) or item.has_attribute("entry")


def _is_only_a_module(root: SourceModule) -> bool:
    """A pattern may match the modules and the tests that lie beside the shaders. Only a main file has settings."""
    items = root.namespace.items
    has_entry = any(map(_makes_a_shader, items)) or bool(root.namespace.eager_of[ast.Setting])
    has_use = any(item.has_attribute("export") or item.has_attribute("test") for item in items)
    return has_use and not has_entry and not root.file.errors
