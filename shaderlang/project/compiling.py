"""The part of a build that needs the compiler, and is not imported while the cache has everything."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from shaderlang.compiler import Driver, Unit
from shaderlang.diagnostics import Diagnostic
from shaderlang.modules.index import SourceModule, declared_options
from shaderlang.project import planning
from shaderlang.project.cache import Cache
from shaderlang.project.choices import check_choices
from shaderlang.project.config import Project
from shaderlang.project.inputs import Inputs, digest, is_standard, relative_listing
from shaderlang.project.jobs import Outcome, run_task
from shaderlang.project.mistakes import Key
from shaderlang.project.request import Request, core_count
from shaderlang.project.results import Compiled, Shader
from shaderlang.project.workers import Work, run_all


class Compilation:
    """Of the shaders that the cache's index could not vouch for."""

    def __init__(self, driver: Driver, project: Project, cache: Cache, shaders: Sequence[Shader]) -> None:
        self._driver, self._project, self._cache = driver, project, cache
        self._units: dict[Shader, Unit] = {}
        for table in {shader.table.key: shader.table for shader in shaders}.values():
            check_choices(project, table)
        for shader in shaders:
            try:
                unit = driver.load(shader.path, shader.table.include)
            except OSError:
                shader.inputs = Inputs({shader.source: None}, [])
                raise
            shader.inputs = _inputs(project, unit)
            shader.key = cache.key(shader.request, _resolution(project, unit, shader.inputs))
            shader.take(cache.get(shader.key))
            if not shader.compiled:
                self._units[shader] = unit

    def declared_options(self) -> dict[Shader, list[str] | None]:
        """Those of each shader that is still to be compiled; `None` if errors may hide some."""
        return {
            shader: list(declared_options(unit.root)) if planning.is_whole(unit) else None
            for shader, unit in self._units.items()
        }

    def run(self, request: Request, known: Mapping[Key, Collection[str]]) -> None:
        """Give every shader its result, and the cache those that have no errors.

        `known` has the options of all the files of each `[[shader]]`.
        """
        driver, project = self._driver, self._project
        planners, work = {}, {}
        for shader, unit in self._units.items():
            planner = planners[shader] = planning.Planner(driver, project, shader.table, unit, known[shader.table.key])
            work[shader] = Work(unit, shader.table.include, planner.task(request))
        total, done = sum(len(each.task.variants) for each in work.values()), 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if request.progress:
                request.progress(done, total)

        advance(0)
        shared = [shader for shader, each in work.items() if each.task.variants and _can_travel(each.unit)]

        def finish(index: int, outcome: Outcome) -> None:
            self._keep(shared[index], planners[shared[index]], work[shared[index]], outcome)

        jobs = request.jobs or core_count()
        run_all(driver, [work[shader] for shader in shared], jobs, request.executor, advance, finish)
        for shader, each in work.items():
            if not shader.compiled:
                self._keep(shader, planners[shader], each, run_task(driver, each.unit, each.task, advance))

    def _keep(self, shader: Shader, planner: planning.Planner, work: Work, outcome: Outcome) -> None:
        """At once, so that an interrupted build does not lose it."""
        # Two texts, such as `1` and `1.0`, may be one value.
        variants = list({repr(variant.options): variant for variant in outcome.variants}.values())
        planner.check_keys(variants)
        diagnostics = []
        if any(outcome.diagnostics) or planner.errors:
            from shaderlang.project.causes import by_cause, pack, relocated

            found = [
                *((pack(each), None) for each in planner.errors),
                *by_cause(work.task.variants, outcome.diagnostics),
            ]
            diagnostics = [(relocated(packed, self._portable), words) for packed, words in found]
        files = self._cache.shared({name: outcome.files[name] for variant in variants for name in variant.names})
        shader.compiled = Compiled(variants, files, diagnostics, planner.declared, planner.foreign)
        if not shader.compiled.has_errors():
            shader.compiled.store(self._cache, shader.key)

    def _portable(self, path: str) -> str:
        return path if is_standard(path) else self._project.relative(path)


def _can_travel(unit: Unit) -> bool:
    """A snapshot cannot say why a file could not be read."""
    imports = [each for module in unit.load.modules for each in module.imports.values()]
    return not any(isinstance(each, Diagnostic) and each.code == "unreadable-file" for each in imports)


def _inputs(project: Project, unit: Unit) -> Inputs:
    listings = {key: paths for key, paths in unit.load.listings.items() if not is_standard(key[0])}
    # A file that was listed but could not be read counts as missing, so that its becoming readable is a change.
    contents = {**dict.fromkeys(path for paths in listings.values() for path in paths), **unit.load.reads}
    reads = {
        project.relative(path): digest(content) if isinstance(content, bytes) else None
        for path, content in contents.items()
        if not is_standard(path)
    }
    folders = [(project.relative(key[0]), key[1], relative_listing(project, paths)) for key, paths in listings.items()]
    return Inputs(reads, folders)


def _resolution(project: Project, unit: Unit, inputs: Inputs) -> list[object]:
    """Each module with its content and with what its imports lead to: all that the outputs take from files."""
    numbers = {module: number for number, module in enumerate(unit.load.modules)}
    found: list[object] = []
    for module in numbers:
        source = module.file.source
        imports = [
            numbers[each] if isinstance(each, SourceModule) else each.message for each in module.imports.values()
        ]
        content = None if is_standard(source.path) else inputs.reads[project.relative(source.path)]
        found.append((source.name, content and project.relative(source.path), content, imports))
    return found
