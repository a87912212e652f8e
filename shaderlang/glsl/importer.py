"""Runs the stages of an import over all its files.

Each entry file is read and checked first, since a header's module must suit all the files that include it. Then all
are written. Where a header comes out differently for two of them, one pastes it in, and that is done again.
"""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import attrs

from shaderlang import limits
from shaderlang.diagnostics import CompileError, Diagnostic, has_errors
from shaderlang.glsl import shadertoy
from shaderlang.glsl.check.checker import Checker
from shaderlang.glsl.check.macros import symbol_name
from shaderlang.glsl.ir.effects import Effects
from shaderlang.glsl.ir.symbols import Function, Key, Module
from shaderlang.glsl.paths import Candidate, ModuleNamer, candidates, module_file
from shaderlang.glsl.preprocess.environment import FOR_OPENGL, SETTLE_CONSTANTS, pasting
from shaderlang.glsl.preprocess.macros import Macro, Options
from shaderlang.glsl.preprocess.outline import Outline
from shaderlang.glsl.preprocess.preprocessor import Preprocessor
from shaderlang.glsl.preprocess.sources import Sources, read_source
from shaderlang.glsl.problems import OverLimit, Problem, Retry, error, invalid
from shaderlang.glsl.program.entries import Entry, UseFinder
from shaderlang.glsl.program.facts import Facts
from shaderlang.glsl.program.numbers import Numbers, needs_linker
from shaderlang.glsl.stages import STAGE_WORDS, stage_by_name
from shaderlang.glsl.verdict import diagnostics_of
from shaderlang.glsl.verify import Verifier
from shaderlang.glsl.write.context import Context, Project, Written
from shaderlang.glsl.write.modules import write_module
from shaderlang.source import Source, Span
from shaderlang.syntax.format import format_source

#: Is told what is being done, and to which of how many files.
Progress = Callable[[str, int, int], None]


@attrs.define(eq=False)
class Result:
    """What became of one entry file."""

    candidate: Candidate
    diagnostics: list[Diagnostic] = attrs.Factory(list)
    #: Its own text and that of its modules, by their paths in the output folder. Empty if it has errors.
    files: dict[str, str] = attrs.Factory(dict)
    #: The start of its file, for a message about the whole.
    at: Span | None = None


@attrs.define(eq=False)
class _Job:
    result: Result
    outline: Outline
    stage: str
    decisions: set[str] = attrs.Factory(set)
    entry: Entry | None = None
    written: dict[Module, Written] = attrs.Factory(dict)

    def fail(self, *diagnostics: Diagnostic) -> None:
        self.result.diagnostics += diagnostics
        self.entry = None


class Importer:
    def __init__(
        self,
        include: Sequence[str] = (),
        defines: Mapping[str, str] | None = None,
        stage: str | None = None,
        options: Mapping[str, Sequence[str]] | None = None,
        progress: Progress = lambda *_: None,
    ) -> None:
        self._include = include
        self._stage = stage and STAGE_WORDS[stage]
        self._progress = progress
        self._options = Options()
        for name, values in (options or {}).items():
            self._options.ask_for(name, values)
        self._sources = Sources(include)
        self._preprocessor = Preprocessor(self._sources, defines or {}, self._options)
        self._checker = Checker(self._options)
        self._finder = UseFinder()
        self._numbers = Numbers([])
        self._verifier = Verifier()
        self._formatted = cache(lambda text: format_source(Source("", text)))

    @limits.on_deep_stack
    def run(self, paths: Sequence[str]) -> list[Result]:
        """Raises `OSError` if a file that is named cannot be read."""
        results, jobs = self._read(candidates(paths))
        roots = [each if os.path.isdir(each) else os.path.dirname(each) or os.curdir for each in paths]
        folders = [each for each in paths if os.path.isdir(each)]
        namer = ModuleNamer(
            [*folders, *self._include] if folders else [*self._include, *roots],
            [each.candidate.output for each in results],
        )
        while pasted := self._write([job for job in jobs if job.entry], namer):
            for job in pasted:
                self._check(job)
        for number, job in enumerate(jobs):
            self._progress("formatting", number, len(jobs))
            if job.entry:
                self._finish(job, namer)
        return results

    # Reading

    def _read(self, found: Sequence[Candidate]) -> tuple[list[Result], list[_Job]]:
        results, jobs = [], []
        for number, candidate in enumerate(found):
            self._progress("reading", number, len(found))
            result = Result(candidate)
            try:
                job = self._job(result)
            except (Problem, OverLimit) as problem:
                result.diagnostics.append(problem.diagnostic)
            except OSError as failure:
                if candidate.is_named:
                    raise
                at = Span(Source(candidate.path, ""), 0, 0)
                result.diagnostics.append(error("unreadable-file", f"cannot read this file: {failure.strerror}", at))
            else:
                if job is None:
                    continue
                self._check(job)
                if job.entry and not job.entry.mains and not candidate.is_named and not _spells_main(job.entry):
                    continue
                jobs.append(job)
            results.append(result)
        _fail_rivals(jobs)
        return results, jobs

    def _job(self, result: Result) -> _Job | None:
        """`None` for a file in a folder that is only to be included."""
        candidate = result.candidate
        source = read_source(candidate.path)
        result.at = Span(source, 0, 0)
        pragma = re.search(r"^[ \t]*#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)", source.text, re.MULTILINE)
        is_shadertoy = shadertoy.is_shadertoy(source.text)
        stage = (
            (pragma and STAGE_WORDS.get(pragma[1]))
            or stage_by_name(candidate.path)
            or self._stage
            or ("frag" if is_shadertoy else None)
        )
        may_have_main = is_shadertoy or re.search(r"\bmain\b|#[ \t]*include", source.text)
        if not candidate.is_named and not (stage and may_have_main):
            return None
        if not stage:
            raise invalid("the name of this file does not tell its stage; give that with `--stage`", result.at)
        outline = self._sources.read(candidate.path)
        return _Job(
            result, shadertoy.as_fragment_shader(outline) if is_shadertoy and stage == "frag" else outline, stage
        )

    def _check(self, job: _Job) -> None:
        while True:
            try:
                unit, settings = self._preprocessor.run(job.outline, job.stage, job.decisions)
                module = self._checker.entry(unit, job.stage)
                module.settings = settings
                job.entry = Entry(module, job.stage, self._finder)
                if FOR_OPENGL not in job.decisions and needs_linker(job.entry):
                    sources = [*self._preprocessor.counted, *[each.unit.end.source for each in job.entry.modules]]
                    if any("VULKAN" in each.text for each in sources):
                        raise Retry(FOR_OPENGL)
                return None
            except Retry as retry:
                assert not job.decisions.issuperset(retry.args), "a decision has been ignored"
                job.decisions.update(retry.args)
            except Problem as problem:
                return job.fail(problem.diagnostic)
            except OverLimit as excess:
                if SETTLE_CONSTANTS in job.decisions or not self._preprocessor.logic.has_constants:
                    return job.fail(excess.diagnostic)
                job.decisions.add(SETTLE_CONSTANTS)

    # Writing

    def _macro_functions(self, macro: Macro) -> list[Function]:
        functions = self._checker.macro_functions[symbol_name(macro)].values()
        return sorted(filter(None, functions), key=lambda each: [str(parameter.type) for parameter in each.parameters])

    def _write(self, jobs: Sequence[_Job], namer: ModuleNamer) -> list[_Job]:
        """Gives the jobs that must paste a header in."""
        entries = [job.entry for job in jobs if job.entry]
        for entry in entries:
            for module in list(entry.modules)[:-1]:
                namer.add(module)
        facts = Facts(entries, self._options)
        self._numbers = Numbers(entries)
        project = Project(
            facts,
            self._numbers,
            self._options,
            Effects(),
            self._macro_functions,
            self._preprocessor.unused_macros,
            namer.names,
        )
        known: dict[tuple[Module, frozenset[Key]], Written] = {}
        for number, (job, entry) in enumerate(zip(jobs, entries)):
            self._progress("converting", number, len(jobs))
            self._preprocessor.logic.start_file(Span(job.outline.source, 0, 0))
            own = set() if entry.has_derivatives else {each.key for each in entry.reach if isinstance(each, Function)}
            flat = own | (facts.without_derivatives - facts.with_derivatives)
            job.written = {}
            try:
                for module in entry.modules:
                    key = module, frozenset(each for each in flat if each[0] == module.path)
                    if key not in known:
                        known[key] = write_module(Context(project, entry, module, job.written, flat))
                    job.written[module] = known[key]
            except (Problem, OverLimit) as problem:
                job.fail(problem.diagnostic)
        return _in_the_minority([job for job in jobs if job.entry])

    def _finish(self, job: _Job, namer: ModuleNamer) -> None:
        entry, result = job.entry, job.result
        assert entry and result.at
        self._preprocessor.logic.start_file(result.at)
        result.diagnostics += diagnostics_of(entry, job.written)
        if not entry.mains and not has_errors(result.diagnostics):
            result.diagnostics.append(invalid("this file has no `main`", result.at).diagnostic)
        files: dict[str, Sequence[str]] = {}
        for module, written in job.written.items():
            files[result.candidate.output if module is entry.module else module_file(namer.names[module.path])] = (
                written.lines
            )
            files |= {module_file(name): [text] for name, text in written.builtin_modules.items()}
        if not has_errors(result.diagnostics) and any(entry.holds(entry.functions[each]) for each in entry.mains):
            result.diagnostics += self._verifier.errors(result.candidate.output, files, result.at)
        if has_errors(result.diagnostics):
            result.diagnostics = [each for each in result.diagnostics if each.severity == "error"]
            return
        result.diagnostics += [
            *self._numbers.notes.get(entry, ()),
            *[namer.notes[each] for each in entry.by_path if each in namer.notes],
        ]
        for each in result.diagnostics:
            # What Shadertoy declares stands in no file.
            each.span = each.span if os.path.isfile(each.path) else result.at
        try:
            result.files = {path: self._formatted("\n".join(lines) + "\n") for path, lines in files.items()}
        except CompileError as failure:
            if failure.diagnostics[0].code != "limit-exceeded":
                raise
            result.diagnostics = [error("limit-exceeded", f"as SL, {failure.diagnostics[0].message}", result.at)]


def _fail_rivals(jobs: Iterable[_Job]) -> None:
    by_output = defaultdict(list)
    for job in jobs:
        by_output[job.result.candidate.output].append(job)
    for output, rivals in by_output.items():
        for job, other in zip(rivals, rivals[1:] + rivals[:1]):
            if other is not job:
                message = f"this file and `{other.result.candidate.path}` would both become `{output}`"
                job.fail(error("output-conflict", message, Span(job.outline.source, 0, 0)))


def _spells_main(entry: Entry) -> bool:
    """Whether its `main` may have been lost to a mistake, and is not just absent."""
    return re.search(r"\bvoid\s+main\s*\(", entry.module.unit.end.source.text) is not None


def _in_the_minority(jobs: Iterable[_Job]) -> list[_Job]:
    """Those for which a header came out otherwise than for most. Each is told to paste in the first such."""
    texts = {
        job: {module.path: tuple(written.lines) for module, written in list(job.written.items())[:-1]} for job in jobs
    }
    counts: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for headers in texts.values():
        for path, text in headers.items():
            counts[path][text] += 1
    outvoted = []
    for job, headers in texts.items():
        if odd := [path for path, text in headers.items() if text != counts[path].most_common(1)[0][0]]:
            job.decisions.add(pasting(odd[0]))
            outvoted.append(job)
    return outvoted


def import_glsl(
    path: str | os.PathLike[str],
    *,
    include: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    defines: Mapping[str, str | int | float | bool | None] | None = None,
    stage: str | None = None,
) -> dict[str, str]:
    """Convert a GLSL file, or a folder of them. Gives the text of each SL file, by its relative path.

    Raises `CompileError` if any file cannot be converted, and `OSError` if `path` cannot be read.
    """
    if stage is not None and stage not in STAGE_WORDS:
        raise ValueError(f"`stage` is `vert`, `frag`, `comp` or another of GLSL's extensions, not {stage!r}")
    folders = [os.fspath(each) for each in ([include] if isinstance(include, (str, os.PathLike)) else include)]
    texts = {
        name: "" if value is None else str(int(value) if isinstance(value, bool) else value)
        for name, value in (defines or {}).items()
    }
    results = Importer(folders, texts, stage).run([os.fspath(path)])
    diagnostics = [each for result in results for each in result.diagnostics]
    if has_errors(diagnostics):
        raise CompileError(diagnostics)
    return {name: text for result in results for name, text in result.files.items()}
