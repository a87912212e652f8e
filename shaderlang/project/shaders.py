"""From a project to the results of its shaders: what the cache has is taken, and the rest is compiled."""

from __future__ import annotations

import gc
import os
from collections.abc import Collection, Mapping
from itertools import chain
from typing import TYPE_CHECKING

from shaderlang.project import mistakes
from shaderlang.project.cache import Cache
from shaderlang.project.config import Project, ShaderTable
from shaderlang.project.inputs import Observer, whole_digest
from shaderlang.project.mistakes import Document, Key
from shaderlang.project.patterns import is_pattern
from shaderlang.project.request import Request
from shaderlang.project.results import Compiled, Shader

if TYPE_CHECKING:
    from shaderlang.compiler import Driver
    from shaderlang.diagnostics import Diagnostic

_MOST_SHADERS_REMEMBERED = 32


class ShaderSet:
    """The shaders of one run. After an error it still tells what the run had seen."""

    def __init__(self, project: Project, request: Request, driver: Driver | None = None) -> None:
        self.project, self._request = project, request
        #: Made only when something must be compiled.
        self.driver = driver
        self.shaders = [Shader(project, table, path) for table in project.shaders for path in project.sources(table)]
        #: The files besides sources that were read, each with its `whole_digest`.
        self.other_inputs: dict[str, str | None] = {}
        self._tables = {table.key: table for table in project.shaders}
        self._lists: dict[Key, Document] = {}

    def prepare(self) -> None:
        """Raises `ProjectError` for the mistakes that show without compiling."""
        _check_sources(self.project, self.shaders)
        for table in self.project.shaders:
            if table.bindings:
                from shaderlang.reflect.languages import LANGUAGES

                self.project.expect(table.key_of("bindings"), table.bindings, LANGUAGES)
            if path := table.variants_from:
                from shaderlang.project.variant_lists import read_variants

                self.other_inputs[path] = whole_digest(path)
                self._lists[table.key], more = read_variants(self.project, table, path)
                recipe = table.recipe._replace(listed=[*table.recipe.listed, *more])
                self._tables[table.key] = table._replace(recipe=recipe)
        for shader in self.shaders:
            shader.table = self._tables[shader.table.key]

    def compile(self, cache: Cache) -> dict[Shader, Compiled]:
        """The results of those that have variants or errors."""
        project, request, observer = self.project, self._request, Observer(self.project)
        flags = (sorted(request.options.items()), request.debug, request.measures)
        recipes = {
            key: cache.key(is_pattern(table.source), list(map(project.relative, table.include)), table.recipe, flags)
            for key, table in self._tables.items()
        }
        for shader in self.shaders:
            shader.request = cache.key(shader.source, recipes[shader.table.key])
            if (known := cache.recall(shader.request)) and observer.is_current(known[1]):
                shader.key, shader.inputs = known
                shader.take(cache.get(shader.key))

        compilation = None
        if missing := [shader for shader in self.shaders if not shader.compiled]:
            from shaderlang.compiler import Driver
            from shaderlang.project.compiling import Compilation

            self.driver = self.driver or Driver()
            compilation = Compilation(self.driver, project, cache, missing)
        for shader in self.shaders:
            cache.remember(shader.request, shader.key, shader.inputs)
        declared = compilation.declared_options() if compilation else {}
        declared |= {shader: shader.compiled.declared for shader in self.shaders if shader.compiled}
        options = {key: self._known_options(table, declared) for key, table in self._tables.items()}
        if None not in declared.values():
            _check_overrides(project, dict.fromkeys(chain(*options.values())), request.options)
        if compilation:
            compilation.run(request, options)
        if len(missing) > _MOST_SHADERS_REMEMBERED:
            # Their trees and memos are cycles, whose room the bindings and the pack can use.
            compilation = self.driver = None
            gc.collect()
        results = {shader: shader.compiled for shader in self.shaders if shader.compiled}
        results = {shader: each for shader, each in results.items() if each.variants or each.has_errors()}
        if not any(each.has_errors() for each in results.values()):
            _check_not_empty(project, self._tables.values(), results)
        return results

    def is_current(self) -> bool:
        """Whether another run would see the same files."""
        project, observer = self.project, Observer(self.project)
        return (
            [path for table in project.shaders for path in project.sources(table)] == [s.path for s in self.shaders]
            and all(observer.is_current(shader.inputs) for shader in self.shaders)
            and all(whole_digest(path) == seen for path, seen in self.other_inputs.items())
        )

    def _known_options(self, table: ShaderTable, declared: Mapping[Shader, list[str] | None]) -> list[str]:
        """Those of all files of a `[[shader]]`. What it names need not be known to every file, but must be to one."""
        own = {shader: names for shader, names in declared.items() if shader.table is table}
        known = {name: None for names in own.values() for name in names or ()}
        recipe, written = table.recipe, self.project.data["shader"][table.key[1]].get("variants")
        places: list[tuple[Key, Collection[str]]] = [
            (("options",), recipe.options),
            (("variants",), written if isinstance(written, dict) else ()),
            *((("variants", n), each) for n, each in enumerate(written if isinstance(written, list) else ())),
            (("variants_from",), dict.fromkeys(chain(*recipe.listed))),
            (("where",), [name for shader in own if shader.compiled for name in shader.compiled.foreign]),
        ]
        for key, names in places if None not in own.values() else ():
            for name in names:
                if name not in known:
                    message = f"in `{key[0]}`: neither `{table.source}` nor its imports have an option `{name}`"
                    if key == ("variants_from",):
                        raise self._lists[table.key].at_word(name, message, mistakes.suggestion(name, known))
                    raise self.project.document.unknown((*table.key, *key, name), message, name, known)
        return list(known)


def diagnostics_of(project: Project, results: Mapping[Shader, Compiled]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    if "target" in project.data:
        from shaderlang.project.choices import idle_target_tables

        found += idle_target_tables(project)
    if any(compiled.diagnostics for compiled in results.values()):
        from shaderlang.project.causes import merge

        found += merge([(shader.source, compiled.diagnostics) for shader, compiled in results.items()], project.path)
    return found


def _check_sources(project: Project, shaders: list[Shader]) -> None:
    document = project.document
    if not project.shaders:
        raise document.mistake((), "there is nothing to build", 'add a `[[shader]]` with `source = "lit.sl"`')
    matched = {shader.table.key for shader in shaders}
    for table in project.shaders:
        if table.key not in matched:
            from shaderlang.diagnostics.wording import nearest
            from shaderlang.files import list_sources

            beside = list_sources(project.path(os.path.dirname(table.source)), False)
            guess = not is_pattern(table.source) and nearest(table.source, map(project.relative, beside))
            help = f"did you mean `{guess}`?" if guess else f"paths start at the folder of `{document.path}`"
            raise document.mistake((*table.key, "source"), f"the `source` `{table.source}` matches no file", help)


def _check_overrides(project: Project, known: Collection[str], overrides: Mapping[str, str]) -> None:
    if unknown := [name for name in overrides if name not in known]:
        from shaderlang.diagnostics import CompileError

        found = [
            project.document.mistake((), f"no shader has an option `{name}`", mistakes.suggestion(name, known))
            for name in unknown
        ]
        raise CompileError([each.diagnostic().replace(code="unknown-option") for each in found])


def _check_not_empty(project: Project, tables: Collection[ShaderTable], results: Mapping[Shader, Compiled]) -> None:
    """One `[[shader]]` may well have all its variants ruled out, but not a whole project."""
    built = {shader.table.key for shader in results}
    for table in tables:
        recipe = table.recipe
        if table.key in built:
            continue
        if recipe.where is None and recipe.variants in ("all", {}):
            message = f"the `source` `{table.source}` matches only modules, which have no entry point"
            raise project.document.mistake((*table.key, "source"), message)
        if not built:
            key, cause = ("variants", "`requires`") if recipe.where is None else ("where", "`where`")
            if recipe.variants is None and not recipe.listed:
                key, cause = "variants_from", "this empty list"
            raise project.document.mistake((*table.key, key), f"{cause} leaves no variant to build")
