"""`[[step]]`: runs an outside program on each distinct output of a target, and makes one more target of the results."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from shaderlang.project.cache import Cache, content_name
from shaderlang.project.choices import targets_of
from shaderlang.project.config import Project, Step
from shaderlang.project.inputs import whole_digest
from shaderlang.project.mistakes import suggestion
from shaderlang.project.results import Compiled, Packed, Shader, Variant

if TYPE_CHECKING:
    from shaderlang.project.step_runs import Failure

PLACEHOLDER = r"\{\{|\}\}|\{(\w+)\}"
_PLACEHOLDERS = ("input", "output", "entry", "stage", "profile", "flags")
_SCRIPT = r"(?is).*\.(bat|cmd|dll|exe|jar|js|lua|mjs|pl|ps1|py|rb|sh)"
#: How Direct3D's compilers name each stage. All those of rays are a library.
_HLSL_STAGES = {
    "vert": "vs",
    "tess_control": "hs",
    "tess_eval": "ds",
    "geom": "gs",
    "frag": "ps",
    "comp": "cs",
    "task": "as",
    "mesh": "ms",
}
_LEAST_DXIL_MODEL = "6.0"


class Run(NamedTuple):
    """All that decides what a step's program makes of one output."""

    #: The name of the file.
    input: str
    entry: str
    stage: str
    profile: str
    flags: tuple[str, ...]


class Steps:
    def __init__(self, project: Project, jobs: int | None, inputs: dict[str, str | None]) -> None:
        """Raises `ProjectError` for a step that cannot run. `inputs` gets the files of the programs."""
        self._project, self._jobs = project, jobs
        #: For each target, the one of the compiler's that it comes from.
        self._origins = {target: target for table in project.shaders for target in targets_of(table.recipe)}
        self._programs: dict[str, list[str]] = {}
        self._inputs = inputs
        for step in project.steps:
            self._check(step)
            self._origins[step.target] = self._origins[step.source]
            self._programs[step.target] = self._program_files(step)
            inputs.update({path: whole_digest(path) for path in self._programs[step.target]})

    def _check(self, step: Step) -> None:
        mistake = self._project.document.mistake
        if step.source not in self._origins:
            message = f"neither a shader nor an earlier step has the target `{step.source}`"
            raise mistake((*step.key, "from"), message, suggestion(step.source, self._origins))
        if step.target in self._origins:
            raise mistake((*step.key, "to"), f"there is a target `{step.target}` already", "choose a new name")
        for number, argument in enumerate(step.run):
            for name in filter(None, re.findall(PLACEHOLDER, argument)):
                if name not in _PLACEHOLDERS:
                    message = f"unknown placeholder `{{{name}}}` (a brace itself is written twice)"
                    raise mistake((*step.key, "run", number), message, suggestion(name, _PLACEHOLDERS))
                if name == "flags" and argument != "{flags}":
                    raise mistake((*step.key, "run", number), "`{flags}` must be an argument of its own")

    def _program_files(self, step: Step) -> list[str]:
        from shutil import which

        project, name = self._project, step.run[0].replace("\\", "/")
        if not (program := which(os.path.abspath(project.path(name)) if "/" in name else name)):
            help = "it must be executable, and on the `PATH` or given by a path from the folder of this file"
            raise project.document.mistake((*step.key, "run"), f"cannot find the program `{step.run[0]}`", help)
        scripts = [project.path(each) for each in _scripts(step.run[1:])]
        return [os.path.abspath(program), *filter(os.path.isfile, scripts)]

    def run(self, cache: Cache, results: Mapping[Shader, Compiled]) -> dict[Shader, Compiled]:
        """The same results with the steps' targets, or with their errors."""
        done = dict(results)
        for step in self._project.steps:
            runs = {
                shader: self._runs(cache, step, shader, compiled)
                for shader, compiled in done.items()
                if not compiled.has_errors() and _takes(step, compiled)
            }
            inputs = {run: done[shader].files[run.input] for shader in runs for row in runs[shader] for run in row}
            outputs = self._outputs(cache, step, inputs)
            done |= {shader: self._extended(step, shader, done[shader], runs[shader], outputs) for shader in runs}
        return done

    def _runs(self, cache: Cache, step: Step, shader: Shader, compiled: Compiled) -> list[list[Run]]:
        """For each variant, one for each entry point."""
        origin = self._origins[step.source]
        names = [variant.reflection for variant in compiled.variants]
        facts = cache.data(("step", origin, names), partial(_facts, compiled, origin))
        recipe = shader.table.recipe
        is_for_fxc = step.target == "dxbc" or recipe.settings_of(origin).get("profile") == "d3d11"
        found = []
        for variant, entries in zip(compiled.variants, facts):
            row = []
            for (_, stage, files), (entry, model, flags) in zip(variant.entry_points, entries):
                model = model if is_for_fxc else max(model, _LEAST_DXIL_MODEL, key=_version)
                profile = f"{_HLSL_STAGES.get(stage, 'lib')}_{model.replace('.', '_')}"
                row.append(Run(files[step.source], entry, stage, profile, tuple(flags)))
            found.append(row)
        return found

    def _outputs(self, cache: Cache, step: Step, inputs: Mapping[Run, bytes]) -> dict[Run, tuple[str, bytes] | Failure]:
        program = self._programs[step.target]
        common = cache.key(step.run, step.target, [self._inputs[path] for path in program])
        found: dict[Run, tuple[str, bytes] | Failure] = {}
        for run in inputs:
            if (entry := cache.get(cache.key(common, run))) and entry.files:
                found[run] = next(iter(entry.files.items()))
        if missing := {run: content for run, content in inputs.items() if run not in found}:
            from shaderlang.project.step_runs import run_each

            def keep(run: Run, result: bytes | Failure) -> None:
                if isinstance(result, bytes):
                    name = content_name(result, f"{run.input.split('.')[1]}.{step.target}")
                    cache.put(cache.key(common, run), None, {name: result})
                    found[run] = name, result
                else:
                    found[run] = result

            run_each(step, program[0], self._project.folder, missing, self._jobs, keep)
        return found

    def _extended(
        self,
        step: Step,
        shader: Shader,
        compiled: Compiled,
        runs: list[list[Run]],
        outputs: Mapping[Run, tuple[str, bytes] | Failure],
    ) -> Compiled:
        files, variants = dict(compiled.files), []
        failures: dict[str, list[tuple[Variant, Failure]]] = {}
        for variant, row in zip(compiled.variants, runs):
            entries = []
            for (name, stage, targets), run in zip(variant.entry_points, row):
                if isinstance(output := outputs[run], tuple):
                    files[output[0]] = output[1]
                    entries.append((name, stage, targets | {step.target: output[0]}))
                else:
                    failures.setdefault(name, []).append((variant, output))
            variants.append(variant._replace(entry_points=entries))
        if failures:
            return compiled._replace(diagnostics=[*compiled.diagnostics, *self._errors(step, shader, failures)])
        return compiled._replace(variants=variants, files=files)

    def _errors(
        self, step: Step, shader: Shader, failures: Mapping[str, list[tuple[Variant, Failure]]]
    ) -> Iterator[tuple[Packed, None]]:
        from shaderlang.diagnostics import Report
        from shaderlang.diagnostics.wording import count, quoted
        from shaderlang.option_text import option_text
        from shaderlang.project.causes import pack, relocated

        span = self._project.document.mistake((*step.key, "run"), "").diagnostic().span
        for entry, ((variant, failure), *others) in failures.items():
            options = quoted(f"{name}={option_text(value)}" for name, value in variant.options.items())
            subject = f"`{entry}` of `{shader.source}`" + (f", with {options}" if variant.options else "")
            message = f"the step to `{step.target}` failed on {subject}: {failure.summary}"
            notes = [*failure.lines, *([f"it fails in {count(len(others), 'more variant')} too"] if others else [])]
            report = Report()
            report.error("step-failed", message, span)
            yield relocated(pack(report.diagnostics[0].replace(notes=tuple(notes))), self._project.relative), None


def _scripts(arguments: list[str]) -> Iterator[str]:
    """Those that are part of the program if they name files, as in `python optimise.py`, `sh tool` and `dxc @flags`.

    Any other file may be one that the program writes, such as a log.
    """
    for number, argument in enumerate(arguments):
        if argument.startswith("@"):
            yield argument[1:]
        elif re.fullmatch(_SCRIPT, argument) or (number == 0 and not os.path.splitext(argument)[1]):
            yield argument


def _takes(step: Step, compiled: Compiled) -> bool:
    targets = compiled.variants[0].entry_points[0][2]
    return step.source in targets and step.target not in targets


def _facts(compiled: Compiled, target: str) -> list[list[tuple[str, str, list[str]]]]:
    """For each entry point of each variant: its name on that target, its least shader model, and DXC's flags."""

    def of(entry: dict[str, Any]) -> tuple[str, str, list[str]]:
        needs = entry.get("needs", {}).get("hlsl", {})
        flags = ["-enable-16bit-types"] if "Native16BitShaderOpsSupported" in needs.get("features", ()) else []
        return entry.get("emitted_name", {}).get(target, entry["name"]), needs.get("version", "5.0"), flags

    return [list(map(of, json.loads(compiled.files[each.reflection])["entry_points"])) for each in compiled.variants]


def _version(model: str) -> list[int]:
    return list(map(int, model.split(".")))
