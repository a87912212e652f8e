"""A build from start to end: read the project, take what the cache has, compile the rest, and publish it all."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from shaderlang.files import Content
from shaderlang.project.cache import Cache
from shaderlang.project.config import Project, read_project
from shaderlang.project.discovery import PROJECT_FILE
from shaderlang.project.inputs import files_read, folders_searched, whole_digest
from shaderlang.project.manifest import MANIFEST, OutputFiles, identities, loose_files, manifest_text
from shaderlang.project.output import locked, publish, refuse_file
from shaderlang.project.ownership import check_owner, claim
from shaderlang.project.request import CACHE_VARIABLE, Request
from shaderlang.project.results import Compiled, Shader
from shaderlang.project.shaders import ShaderSet, diagnostics_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from shaderlang.compiler import Driver
    from shaderlang.diagnostics import Diagnostic
    from shaderlang.option_text import OptionValue
    from shaderlang.project.steps import Steps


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
    cache_dir: str | os.PathLike[str] | None = None,
    keep_going: bool = False,
) -> Build:
    """Do what `shc build` does, in this thread unless there is an `executor`, or `jobs` asks for processes.

    With an executor, `jobs` is how many workers it has, by default as many as there are cores here. `progress` is
    called with the number of variants compiled and the number to compile. Raises `CompileError` for errors in the
    shaders, `ProjectError` for a mistake in the project's file, and `OSError` if a file cannot be read or written.
    With `keep_going`, the shaders without errors are published before `CompileError` is raised.
    """
    from shaderlang.option_text import option_texts

    if jobs is not None and jobs < 1:
        raise ValueError(f"`jobs` is at least 1, not {jobs!r}")
    _refuse_in_starting_worker()
    jobs = jobs or (None if executor else 1)
    folder = None if out is None else os.fspath(out)
    request = Request(os.fspath(path), folder, option_texts(options), debug, cache, jobs, executor, progress)
    builder = Builder(request._replace(keep_going=keep_going, cache_dir=os.fspath(cache_dir or "")))
    made = builder.run()
    if builder.failed:
        from shaderlang.diagnostics import CompileError

        raise CompileError(made.warnings)
    return made


def _refuse_in_starting_worker() -> None:
    """A spawned worker runs the main script again. If that built, it would wait for the lock of its own parent."""
    processes = sys.modules.get("multiprocessing")
    if processes and getattr(processes.current_process(), "_inheriting", False):
        raise RuntimeError('a script that builds with processes must do so under `if __name__ == "__main__":`')


class Builder:
    """Can be run again and again, and keeps the compiler's memos in between."""

    def __init__(self, request: Request) -> None:
        path = os.path.join(request.path, PROJECT_FILE) if os.path.isdir(request.path) else request.path
        self.request = request._replace(path=path, cache_dir=request.cache_dir or os.environ.get(CACHE_VARIABLE))
        self._driver: Driver | None = None
        # The rest is of the latest run, as far as it came.
        self._project_digest: str | None = None
        self._seen: ShaderSet | None = None
        self.outputs = OutputFiles()
        #: The sources that have errors, which `keep_going` went past. The build's `warnings` then hold those too.
        self.failed: list[str] = []

    def forget(self) -> None:
        self._driver = None

    def run(self) -> Build:
        request = self.request
        self._seen, self.outputs, self.failed = None, OutputFiles(), []
        self._project_digest = whole_digest(request.path)
        project = read_project(request.path, request.settings)
        seen = self._seen = ShaderSet(project, request, self._driver)
        seen.prepare()
        steps = None
        if project.steps:
            from shaderlang.project.steps import Steps

            steps = Steps(project, request.jobs, seen.other_inputs)
        out = os.path.normpath(request.out or project.out)
        if request.cache and request.cache_dir:
            refuse_file(request.cache_dir)
        with locked(out):
            check_owner(project, out, [shader.source for shader in seen.shaders])
            cache = Cache(out if request.cache else None, request.cache_dir)
            try:
                return self._make(seen, steps, cache, out)
            finally:
                self._driver = seen.driver
                cache.close()

    def is_current(self) -> bool:
        """Whether another run would see the files that the latest saw."""
        return whole_digest(self.request.path) == self._project_digest and (not self._seen or self._seen.is_current())

    def files(self) -> list[str]:
        """Those that the latest run read."""
        if not (seen := self._seen):
            return [self.request.path]
        return [*files_read(seen.project, [shader.inputs for shader in seen.shaders]), *seen.other_inputs]

    def folders(self) -> list[str]:
        """Those in which a new file could change the build."""
        seen = self._seen
        return folders_searched(seen.project, [shader.inputs for shader in seen.shaders]) if seen else []

    def _make(self, seen: ShaderSet, steps: Steps | None, cache: Cache, out: str) -> Build:
        project, request = seen.project, self.request
        results = seen.compile(cache)
        _check_names(project, results)
        if steps and (request.keep_going or not self._failures(results)):
            results = steps.run(cache, results)
        diagnostics = diagnostics_of(project, results)
        identity = dict(zip(results, identities(shader.source for shader in results)))
        published = {identity[shader]: shader.key for shader in results}
        if failed := self._failures(results):
            from shaderlang.diagnostics import CompileError
            from shaderlang.project.last_good import LastGood

            if not request.keep_going:
                raise CompileError(diagnostics)
            self.failed = [shader.source for shader in failed]
            kept, lost = LastGood(out, cache).of({shader: identity[shader] for shader in failed}, steps)
            if lost:
                note = f"nothing is published, since the cache lacks the last good outputs of `{lost[0].source}`"
                diagnostics[-1] = diagnostics[-1].replace(notes=(*diagnostics[-1].notes, note))
            never_built = set(failed) - set(kept)
            results = {shader: kept.get(shader, each) for shader, each in results.items() if shader not in never_built}
            if lost or not results:
                raise CompileError(diagnostics)
            published |= {identity[shader]: cache.published.get(identity[shader], "") for shader in failed}

        made = self._publish(project, results, cache, out)
        made.warnings = diagnostics
        cache.published = published
        if request.cache:
            claim(project, out)
        return made

    def _failures(self, results: Mapping[Shader, Compiled]) -> list[Shader]:
        return [shader for shader, each in results.items() if each.has_errors(self.request.warnings_are_errors)]

    def _publish(self, project: Project, results: Mapping[Shader, Compiled], cache: Cache, out: str) -> Build:
        layout = self.outputs
        for shader, compiled in results.items():
            layout.add(shader, compiled, project.steps)
        generated = {}
        if project.pack or any(shader.table.bindings for shader in results):
            from shaderlang.project.host_code import host_code

            generated = host_code(cache, layout, [shader.table for shader in results], project.pack)
        bindings = {language: name for language, (name, _) in generated.items() if language != "pack"}
        if project.pack and project.pack.lower() in [MANIFEST, *bindings.values(), *map(_top_folder, layout.files)]:
            raise project.document.mistake(("build", "pack"), f"`{project.pack}` is the name of another output")
        made = Build(out, layout.manifest(bindings, project.pack), [])

        loose = {path: layout.files[path] for path in loose_files(made.manifest)}
        indexes: dict[str, Content] = {**dict(generated.values()), MANIFEST: manifest_text(made.manifest)}
        made.written, made.removed = publish(out, loose, indexes)
        made.variants = sum(len(compiled.variants) for compiled in results.values())
        made.cache_hits = sum(len(compiled.variants) for shader, compiled in results.items() if shader.is_cached)
        made.outputs = len(layout.code())
        made.dependencies = self.files()
        return made


def _top_folder(path: str) -> str:
    return path.partition("/")[0].lower()


def _check_names(project: Project, results: Mapping[Shader, Compiled]) -> None:
    """Bindings tell files of one name apart by themselves. A pack cannot, and a chosen name must not need it."""
    first: dict[str, Shader] = {}
    for shader in results:
        other = first.setdefault(shader.name, shader)
        if other is not shader and (project.pack or shader.table.name or other.table.name):
            message = f"`{other.source}` and `{shader.source}` would both have the name `{shader.name}`"
            if other.source == shader.source:
                message = f"two `[[shader]]` of `{shader.source}` would both have the name `{shader.name}`"
            help = "give one of them a `[[shader]]` of its own, with another `name`"
            if other.table is not shader.table:
                help = "give one of them another `name`"
            raise project.document.mistake(
                (*shader.table.key, "name" if shader.table.name else "source"), message, help
            )
