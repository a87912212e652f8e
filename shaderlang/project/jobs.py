"""Compiles a run of variants, in this process or on a worker."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from shaderlang import limits
from shaderlang.compiler import Driver, Unit, select
from shaderlang.diagnostics import CompileError
from shaderlang.ir.program import Option
from shaderlang.link.program import EntryPoint, Program
from shaderlang.modules.loading import ModuleCache
from shaderlang.project.cache import content_name
from shaderlang.project.inputs import compiler_digest
from shaderlang.project.results import Packed, Variant
from shaderlang.project.snapshot import Snapshot
from shaderlang.reflect import values
from shaderlang.reflect.keys import variant_key
from shaderlang.targets import TARGETS, Settings


class Task(NamedTuple):
    """Some or all variants of one shader."""

    #: By target.
    settings: dict[str, Settings]
    link: bool
    fixed: dict[str, str]
    variants: list[dict[str, str]]
    #: The options that any variant of the shader names.
    varied: list[str]
    measures: bool


class Outcome(NamedTuple):
    #: Of the variants that have no errors.
    variants: list[Variant]
    files: dict[str, bytes]
    #: For each variant.
    diagnostics: list[list[Packed]]


def run_batch(compiler: str, batch: Sequence[tuple[Snapshot, Task]]) -> list[Outcome] | None:
    """What a worker is sent. It touches no file of the project, and gives `None` if it has another compiler."""
    if compiler != compiler_digest():
        return None
    gc.collect()  # The memos of the last batch are cycles, which would pile up.
    driver, modules = Driver(), ModuleCache()
    return [run_task(driver, snapshot.load(modules), task, lambda count: None) for snapshot, task in batch]


@limits.on_deep_stack
def run_task(driver: Driver, unit: Unit, task: Task, advance: Callable[[int], None]) -> Outcome:
    outputs = _Outputs(driver, task)
    outcome = Outcome([], outputs.files, [])
    for variant in task.variants:
        analysis = driver.analyse(unit, task.fixed | variant, task.link)
        diagnostics = analysis.diagnostics
        try:
            if program := analysis.program:
                outcome.variants.append(outputs.of(program, variant))
        except CompileError as error:
            diagnostics = [*diagnostics, *error.diagnostics]
        if diagnostics:
            from shaderlang.project.causes import pack
        outcome.diagnostics.append([pack(each) for each in diagnostics])
        advance(1)
    return outcome


class _Outputs:
    def __init__(self, driver: Driver, task: Task) -> None:
        self._driver = driver
        self._task = task
        self.files: dict[str, bytes] = {}
        self._names: dict[tuple[bytes | str, str], str] = {}
        self._values: dict[Option, object] = {}
        self._measured: dict[EntryPoint, dict[str, Any]] = {}
        self._described: dict[Option, dict[str, Any]] = {}

    def of(self, program: Program, variant: dict[str, str]) -> Variant:
        driver, task = self._driver, self._task
        entry_points = select(program, None, None)
        entries = []
        for entry in entry_points:
            files = {}
            for target, settings in task.settings.items():
                code = driver.emit(program, [entry], target, settings)
                key = (code, f"{entry.stage.extension}.{TARGETS[target].extension}")
                files[target] = self._names.get(key) or self._names.setdefault(key, self._add(*key))
            entries.append((entry.name, entry.stage.name, files))
        text = driver.reflection_text(program, entry_points, task.settings, task.settings)
        return Variant(
            self._options(program, variant),
            self._key(program, text),
            self._add(text, "json"),
            entries,
            self._figures(program, entry_points),
        )

    def _figures(self, program: Program, entry_points: Sequence[EntryPoint]) -> list[dict[str, Any]] | None:
        if not self._task.measures:
            return None
        from shaderlang.project.figures import measure

        for entry in entry_points:
            if entry not in self._measured:
                self._measured[entry] = measure(self._driver, program, entry)
        return [self._measured[entry] for entry in entry_points]

    def _key(self, program: Program, reflection: str) -> int:
        # Few variants bring a new value, so few reflections have to be parsed.
        if not all(option in self._described for option in program.options):
            self._described.update(zip(program.options, json.loads(reflection)["options"]))
        return variant_key(self._described[option] for option in program.options)

    def _options(self, program: Program, variant: dict[str, str]) -> dict[str, Any]:
        """With the defaults of what only other variants name, but for specialisation constants."""
        options = {option.name: option for option in program.options}
        found = {}
        for name in self._task.varied:
            if name in options and (name in variant or not options[name].specialization):
                found[name] = self._value(options[name])
            elif name in variant:
                found[name] = _as_json(variant[name])
        return found

    def _add(self, code: bytes | str, extension: str) -> str:
        content = code.encode() if isinstance(code, str) else code
        name = content_name(content, extension)
        self.files[name] = content
        return name

    def _value(self, option: Option) -> object:
        if option not in self._values:
            choice = option.value
            self._values[option] = choice[0] if isinstance(choice, tuple) else values.value(choice.type, choice.data)
        return self._values[option]


def _as_json(text: str) -> Any:
    """The value of an option that `cond` has removed from this variant, and that so has no type."""
    try:
        return json.loads(f"[{text}]" if "," in text else text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
