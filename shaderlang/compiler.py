"""The driver: load, check, link and emit, remembering all that another variant or a later edit can reuse."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shaderlang import limits
from shaderlang.check import reporting
from shaderlang.check.loading import Content, Load, Loader, ModuleCache
from shaderlang.check.modules import Module
from shaderlang.check.program import check_program
from shaderlang.check.queries import Memo, Session, TooManyErrors
from shaderlang.diagnostics import CompileError, Diagnostic, Report, Reported, has_errors
from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.ir.stages import STAGE_SYNONYMS, STAGES
from shaderlang.ir.tree import Variable
from shaderlang.link.linker import link
from shaderlang.link.program import EntryPoint, Program
from shaderlang.records import record
from shaderlang.source import Span
from shaderlang.targets import TARGETS, Backend, Settings

#: Past either of these a driver forgets everything, so that a long-lived one stays within bounds.
_MOST_ANSWERS = 30_000
_MOST_PARSED_TEXT = 2 * 2**20


@record
class Unit:
    """A main file with its imports, as they were when it was loaded."""

    root: Module
    load: Load

    @property
    def paths(self) -> list[str]:
        return [module.file.source.path for module in self.load.modules]


@record
class Analysis:
    #: `None` if there are errors.
    program: Program | None
    diagnostics: list[Diagnostic]


class Driver:
    """For one thread at a time."""

    def __init__(self, loader: Loader | None = None) -> None:
        self._loader = loader
        self._forget()

    def _forget(self) -> None:
        self._modules = ModuleCache()
        self.memo = Memo()
        self._backends: dict[tuple[str, Settings], Backend] = {}
        self._outputs: dict[tuple[object, ...], bytes | str] = {}

    def load(self, path: str, include: Sequence[str] = (), content: Content | None = None) -> Unit:
        """Read a file, unless its content is given, and its imports. Raises `OSError` if the file itself fails."""
        if self.memo.size + len(self._outputs) > _MOST_ANSWERS or self._modules.replaced > _MOST_PARSED_TEXT:
            self._forget()
        load = Load(self._modules, include, self._loader)
        with limits.deep_stack:
            return Unit(load.root(path, content), load)

    def analyse(self, unit: Unit, options: Mapping[str, str]) -> Analysis:
        """Check and link one variant. The values of options are text, as after `-D`."""
        start = Span(unit.root.file.source, 0, 0)
        session = Session(self.memo, options, start)
        try:
            with limits.deep_stack:
                checked = check_program(session, unit.root)
                program = link(session, checked)
        except TooManyErrors as stop:
            return Analysis(None, reporting.finish(stop.errors, unit.load.modules, {}))
        except RecursionError:
            report = Report()
            report.over_limit("chains of operators and declarations add up to more than", limits.CHAIN_LINKS, start)
            return Analysis(None, report.diagnostics)
        found = session.collected()
        diagnostics = reporting.finish(found, unit.load.modules, checked.importers) if found else []
        return Analysis(None if has_errors(diagnostics) else program, diagnostics)

    def emit(
        self, program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings
    ) -> bytes | str:
        """One output. Raises `CompileError` for what the target cannot do."""
        numbers = [
            (variable, each.set, each.binding)
            for variable, each in program.resources.items()
            if _matters(variable, entry_points)
        ]
        key = (target, settings, *entry_points, *numbers)
        if key not in self._outputs:
            if (target, settings) not in self._backends:
                self._backends[target, settings] = TARGETS[target].start(settings)
            report = Report()
            try:
                with limits.deep_stack:
                    self._outputs[key] = self._backends[target, settings].emit(program, entry_points, report)
            except Reported:
                raise CompileError(report.diagnostics) from None
        return self._outputs[key]


def _matters(variable: Variable, entry_points: Sequence[EntryPoint]) -> bool:
    return variable.space == "primitive" or any(variable in entry.globals for entry in entry_points)


def select(program: Program, name: str | None, stage: str | None) -> list[EntryPoint]:
    """The entry points with that name and stage, where given. Raises `CompileError` if there is none."""
    stage = stage and STAGE_SYNONYMS.get(stage, stage)
    chosen = [entry for entry in program.entry_points if name in (None, entry.name) and stage in (None, entry.stage)]
    if chosen:
        return chosen
    report, start = Report(), Span(program.source, 0, 0)
    if not program.entry_points:
        help = "mark a function `[entry(vert)]`, `[entry(frag)]` or `[entry(comp)]`; to check a module, use `shc check`"
        report.error("no-entry-point", "this file has no entry point", start, help=help)
    else:
        names = [entry.name for entry in program.entry_points]
        guess = nearest(name, names) if name and name not in names else None
        wanted = " ".join(filter(None, [stage and STAGES[stage], "entry point", name and f"named `{name}`"]))
        note = f"it has {quoted(f'{entry.name} ({entry.stage})' for entry in program.entry_points)}"
        report.error(
            "no-entry-point", f"this file has no {wanted}", start, note=note, help=guess and f"did you mean `{guess}`?"
        )
    raise CompileError(report.diagnostics)
