"""A build from start to end: read the project, take what the cache has, compile the rest, and publish it all."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from shaderlang.project.cache import Cache
from shaderlang.project.config import Project, ShaderTable, is_pattern, read_project
from shaderlang.project.discovery import PROJECT_FILE
from shaderlang.project.inputs import Observer, files_read
from shaderlang.project.manifest import MANIFEST, OutputFiles, manifest_text
from shaderlang.project.mistakes import suggestion
from shaderlang.project.output import locked, publish
from shaderlang.project.results import Compiled, Shader

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from shaderlang.compiler import Driver
    from shaderlang.diagnostics import Diagnostic
    from shaderlang.option_text import OptionValue


class Build:
    """What a build made. `written` and `removed` are relative to `out`, as the paths in the manifest are."""

    def __init__(self, out: str, manifest: dict[str, Any], warnings: list[Diagnostic]) -> None:
        self.out = out
        self.manifest = manifest
        self.warnings = warnings
        self.variants = 0
        #: How many distinct files of code the variants come to.
        self.outputs = 0
        #: How many variants did not have to be compiled.
        self.cache_hits = 0
        self.written: list[str] = []
        self.removed: list[str] = []
        #: The project's file, and every source file that was read.
        self.dependencies: list[str] = []

    def __repr__(self) -> str:
        return f"<Build of {self.variants} variants in {self.out!r}>"


class Request(NamedTuple):
    path: str
    out: str | None
    options: dict[str, str]
    debug: bool
    cache: bool
    #: `None` for one on every core.
    jobs: int | None
    executor: Executor | None = None
    progress: Callable[[int, int], None] | None = None
    warnings_are_errors: bool = False


def build(
    path: str | os.PathLike[str] = PROJECT_FILE,
    executor: Executor | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    options: Mapping[str, OptionValue] | None = None,
    debug: bool = False,
    cache: bool = True,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Build:
    """Do what `shc build` does, in this thread unless there is an `executor`, or `jobs` asks for processes.

    With an executor, `jobs` is how many workers it has, by default as many as there are cores here. `progress` is
    called with the number of variants compiled and the number to compile. Raises `CompileError` for errors in the
    shaders, `ProjectError` for a mistake in the project's file, and `OSError` if a file cannot be read or written.
    """
    from shaderlang.option_text import option_texts

    if jobs is not None and jobs < 1:
        raise ValueError(f"`jobs` is at least 1, not {jobs!r}")
    _refuse_in_starting_worker()
    jobs = jobs or (None if executor else 1)
    folder = None if out is None else os.fspath(out)
    request = Request(os.fspath(path), folder, option_texts(options), debug, cache, jobs, executor, progress)
    return Builder(request).run()


def _refuse_in_starting_worker() -> None:
    """A spawned worker runs the main script again. If that built, it would wait for the lock of its own parent."""
    processes = sys.modules.get("multiprocessing")
    if processes and getattr(processes.current_process(), "_inheriting", False):
        raise RuntimeError('a script that builds with processes must do so under `if __name__ == "__main__":`')


class Builder:
    """Can be run again and again, and keeps the compiler's memos in between."""

    def __init__(self, request: Request) -> None:
        is_folder = os.path.isdir(request.path)
        self.request = request._replace(path=os.path.join(request.path, PROJECT_FILE)) if is_folder else request
        self._driver: Driver | None = None
        #: Of the latest run, as far as it came.
        self.project: Project | None = None
        self.shaders: list[Shader] = []
        self.outputs = OutputFiles()

    def forget(self) -> None:
        self._driver = None

    def run(self) -> Build:
        self.project, self.shaders, self.outputs = None, [], OutputFiles()
        project = self.project = read_project(self.request.path)
        self.shaders = [Shader(project, table, path) for table in project.shaders for path in project.sources(table)]
        _check_sources(project, self.shaders)
        out = os.path.normpath(self.request.out or project.out)
        with locked(out):
            cache = Cache(out if self.request.cache else None)
            try:
                self._compile(project, cache)
                return self._publish(project, cache, out)
            finally:
                cache.close()

    def _compile(self, project: Project, cache: Cache) -> None:
        request, observer = self.request, Observer(project)
        for shader in self.shaders:
            table = shader.table
            where = (shader.source, is_pattern(table.source), [project.relative(each) for each in table.include])
            shader.request = cache.key(
                where, table.recipe, table.bindings, sorted(request.options.items()), request.debug
            )
            if (known := cache.recall(shader.request)) and observer.is_current(known[1]):
                shader.key, shader.inputs = known
                shader.take(cache.get(shader.key), project.folder)

        compilation = None
        if missing := [shader for shader in self.shaders if not shader.compiled]:
            from shaderlang.compiler import Driver
            from shaderlang.project.compiling import Compilation

            self._driver = self._driver or Driver()
            compilation = Compilation(self._driver, project, cache, missing)
        for shader in self.shaders:
            cache.remember(shader.request, shader.key, shader.inputs)
        declared = compilation.declared_options() if compilation else {}
        declared |= {shader: shader.compiled.declared for shader in self.shaders if shader.compiled}
        options = {table.key: _known_options(project, table, declared) for table in project.shaders}
        if None not in declared.values():
            _check_overrides(project, dict.fromkeys(chain(*options.values())), request.options)
        if compilation:
            compilation.run(request, options)

    def _publish(self, project: Project, cache: Cache, out: str) -> Build:
        results = {shader: shader.compiled for shader in self.shaders if shader.compiled}
        warnings = _warnings(results, self.request.warnings_are_errors)
        results = {shader: compiled for shader, compiled in results.items() if compiled.variants}
        _check_not_empty(project, results)
        layout = self.outputs
        for shader, compiled in results.items():
            layout.add(shader.source, compiled)
        bindings = {}
        if any(shader.table.bindings for shader in results):
            from shaderlang.project.host_code import host_code

            bindings = host_code(cache, layout, [shader.table for shader in results])
        manifest = layout.manifest({language: name for language, (name, _) in bindings.items()})

        made = Build(out, manifest, warnings)
        indexes = {**dict(bindings.values()), MANIFEST: manifest_text(manifest)}
        made.written, made.removed = publish(out, layout.files, indexes)
        made.variants = sum(len(compiled.variants) for compiled in results.values())
        made.cache_hits = sum(len(compiled.variants) for shader, compiled in results.items() if shader.is_cached)
        made.outputs = sum(not name.endswith(".json") for name in layout.files)
        made.dependencies = files_read(project, [shader.inputs for shader in self.shaders])
        return made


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


def _known_options(project: Project, table: ShaderTable, declared: Mapping[Shader, list[str] | None]) -> list[str]:
    """Those of all files of a `[[shader]]`. What it names need not be known to every file, but must be to one."""
    own = {shader: names for shader, names in declared.items() if shader.table is table}
    known = {name: None for names in own.values() for name in names or ()}
    foreign = [name for shader in own if shader.compiled for name in shader.compiled.foreign]
    for key, names in [
        ("options", table.recipe.options),
        ("variants", table.recipe.variants or {}),
        ("where", foreign),
    ]:
        for name in names:
            if name not in known and None not in own.values():
                message = f"in `{key}`: neither `{table.source}` nor its imports have an option `{name}`"
                raise project.document.unknown((*table.key, key, name), message, name, known)
    return list(known)


def _check_overrides(project: Project, known: Collection[str], overrides: Mapping[str, str]) -> None:
    if unknown := [name for name in overrides if name not in known]:
        from shaderlang.diagnostics import CompileError

        mistakes = [
            project.document.mistake((), f"no shader has an option `{name}`", suggestion(name, known))
            for name in unknown
        ]
        raise CompileError([each.diagnostic().replace(code="unknown-option") for each in mistakes])


def _check_not_empty(project: Project, results: Mapping[Shader, Compiled]) -> None:
    """One `[[shader]]` may well have all its variants ruled out, but not a whole project."""
    built = {shader.table.key for shader in results}
    for table in project.shaders:
        if table.key in built:
            continue
        if table.recipe.where is None and not table.recipe.variants:
            message = f"the `source` `{table.source}` matches only modules, which have no entry point"
            raise project.document.mistake((*table.key, "source"), message)
        if not built:
            key, cause = ("variants", "`requires`") if table.recipe.where is None else ("where", "`where`")
            raise project.document.mistake((*table.key, key), f"{cause} leaves no variant to build")


def _warnings(results: Mapping[Shader, Compiled], are_errors: bool) -> list[Diagnostic]:
    """Raises `CompileError` if there are errors."""
    if not any(compiled.diagnostics for compiled in results.values()):
        return []
    from shaderlang.diagnostics import CompileError, has_errors
    from shaderlang.project.causes import merge

    found = merge([(shader.source, compiled.diagnostics) for shader, compiled in results.items()])
    if are_errors or has_errors(found):
        raise CompileError(found)
    return found
