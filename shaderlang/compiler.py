"""The driver: load, check, link and emit, remembering all that another variant or a later edit can reuse."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.check.program import check_program
from shaderlang.diagnostics import CompileError, Diagnostic, Report, Reported, has_errors
from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.ir.stages import STAGE_WORDS
from shaderlang.link import linker
from shaderlang.link.program import EntryPoint, Program
from shaderlang.modules.index import SourceModule
from shaderlang.modules.loading import Content, Load, Loader, ModuleCache
from shaderlang.outputs import Outputs
from shaderlang.query import Memo, Observation, Session, TooManyErrors
from shaderlang.source import Source, Span
from shaderlang.targets import GLSL_VERSIONS, Naming, Settings

if TYPE_CHECKING:
    from shaderlang.passes.observers import Validator
    from shaderlang.passes.runner import Observer
    from shaderlang.reflect.json_text import Json
    from shaderlang.reflect.model import Reflector
    from shaderlang.variants.space import Range

#: The same settings for all targets, or those of each.
ByTarget = Settings | Mapping[str, Settings]

#: While this environment variable is set, the tree is validated after the checker and after every pass.
VALIDATE_VARIABLE = "SHADERLANG_VALIDATE_IR"
#: Past either of these a driver forgets everything, so that a long-lived one stays within bounds.
_MOST_ANSWERS = 30_000
_MOST_PARSED_TEXT = 2 * 2**20


class Unit:
    """A main file with its imports, as they were when it was loaded."""

    def __init__(self, root: SourceModule, load: Load) -> None:
        self.root = root
        self.load = load

    @property
    def paths(self) -> list[str]:
        return [module.file.source.path for module in self.load.modules]

    @property
    def may_forbid(self) -> bool:
        """Whether some option may have `requires`."""
        return any("requires" in module.file.occurrences for module in self.load.modules)


class Analysis:
    def __init__(
        self, diagnostics: list[Diagnostic], linked: Program | None = None, observed: Session | None = None
    ) -> None:
        self.diagnostics = diagnostics
        #: What could be made of the program, errors or not.
        self.linked = linked
        self._observed = observed

    @cached_property
    def observations(self) -> Sequence[Observation]:
        """What each piece of source means, if the driver observes."""
        return self._observed.observations() if self._observed else ()

    @property
    def program(self) -> Program | None:
        """`None` if there are errors."""
        return None if has_errors(self.diagnostics) else self.linked


class Driver:
    """For one thread at a time. The values of options are text, as after `-D`."""

    def __init__(
        self, loader: Loader | None = None, observes: bool = False, observers: Sequence[Observer] = ()
    ) -> None:
        """`observes` keeps what each piece of source means. `observers` are shown the tree after each pass."""
        self._loader = loader
        self._observes = observes
        self._given_observers = observers
        self._forget()

    def _forget(self) -> None:
        self._modules = ModuleCache()
        self._memo = Memo(self._observes)
        self._validator = _validator()
        self._observers = list(self._given_observers)
        if self._validator:
            self._observers.append(self._validator)
        self._outputs = Outputs(self._observers)
        self._reflector: Reflector | None = None

    @limits.on_deep_stack
    def load(
        self,
        path: str,
        include: Sequence[str] = (),
        content: Content | None = None,
        overlay: Mapping[str, str] | None = None,
    ) -> Unit:
        """Read a file, unless its content is given, and its imports. Raises `OSError` if the file itself fails.

        `overlay` has the text of files that an editor has not saved.
        """
        if self._memo.size + self._outputs.size > _MOST_ANSWERS or self._modules.replaced > _MOST_PARSED_TEXT:
            self._forget()
        load = Load(self._modules, include, self._loader, overlay)
        return Unit(load.root(path, content), load)

    def session(self, unit: Unit, options: Mapping[str, str]) -> Session:
        return Session(self._memo, options, Span(unit.root.file.source, 0, 0), unit.root.as_main)

    @limits.on_deep_stack
    def analyse(self, unit: Unit, options: Mapping[str, str], link: bool = False) -> Analysis:
        """Check and link one variant. `link` holds its stages to each other, and drops what they do not pass on."""
        session = self.session(unit, options)
        try:
            checked = check_program(session, unit.root)
            program = linker.link(session, checked.program, link)
        except TooManyErrors as stop:
            return Analysis(_in_order(stop.errors, unit, {}))
        except RecursionError:
            report, start = Report(), Span(unit.root.file.source, 0, 0)
            report.over_limit("chains of operators and declarations add up to more than", limits.CHAIN_LINKS, start)
            return Analysis(report.diagnostics)
        program.root = unit.root
        found = session.collected()
        diagnostics = _in_order(found, unit, checked.importers) if found else []
        if self._validator and not has_errors(found):
            self._validator.check("check", program.functions.values())
            self._validator.check("link", [each for entry in program.entry_points for each in entry.functions])
        return Analysis(diagnostics, program, session if self._observes else None)

    @limits.on_deep_stack
    def check(self, unit: Unit, options: Mapping[str, str], settings: Settings) -> list[Diagnostic]:
        """The diagnostics of one variant, with what the profile, the limits and the binding model refuse."""
        analysis = self.analyse(unit, options)
        if not (program := analysis.program) or not settings.holds:
            return analysis.diagnostics
        return [*analysis.diagnostics, *self._outputs.excesses(program, program.entry_points, settings)]

    # Variants

    @limits.on_deep_stack
    def option_ranges(self, unit: Unit, fixed: Mapping[str, str]) -> dict[str, Range]:
        """What "all variants" ranges over, where these options are set."""
        from shaderlang.variants.space import option_ranges

        with _as_compile_error():
            return option_ranges(self.session(unit, fixed), unit.root)

    def option_space(self, unit: Unit, fixed: Mapping[str, str]) -> dict[str, list[str]]:
        from shaderlang.variants.space import texts

        return texts(self.option_ranges(unit, fixed))

    @limits.on_deep_stack
    def permits(self, unit: Unit, options: Mapping[str, str], where: str | None = None) -> bool:
        """Whether every `requires` holds, and the expression `where`. Raises `CompileError` for errors in that."""
        from shaderlang.variants.space import forbidding_item
        from shaderlang.variants.where import satisfies

        session = self.session(unit, options)
        with _as_compile_error():
            try:
                return not forbidding_item(session, unit.root) and (
                    where is None or satisfies(session, unit.root, where)
                )
            except Reported:
                raise CompileError(session.collected()) from None

    @limits.on_deep_stack
    def check_all_variants(
        self, unit: Unit, fixed: Mapping[str, str], settings: Settings | None = None
    ) -> list[Diagnostic]:
        from shaderlang.variants.proof import check_all_variants

        try:
            held = settings or Settings()
            found = check_all_variants(unit.root, fixed, lambda options: self.check(unit, options, held), held)
        except (TooManyErrors, RecursionError):
            found = self.analyse(unit, fixed).diagnostics
            if not has_errors(found):
                report, start = Report(), Span(unit.root.file.source, 0, 0)
                report.over_limit("some variant has more errors than", limits.ERRORS, start)
                found = report.diagnostics
        return _in_order(found, unit, {})

    # Outputs

    @limits.on_deep_stack
    def emit(
        self, program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings
    ) -> bytes | str:
        """One output, the very same object if nothing that it is made from differs. Raises `CompileError`."""
        return self._outputs.emit(program, entry_points, target, settings)

    @property
    def reflector(self) -> Reflector:
        from shaderlang.reflect.model import Reflector

        self._reflector = self._reflector or Reflector()
        return self._reflector

    @limits.on_deep_stack
    def namings(
        self, program: Program, targets: Iterable[str], settings: ByTarget, entry_points: Sequence[EntryPoint] = ()
    ) -> dict[str, Naming]:
        """With the needs of `entry_points`. Raises `CompileError` if a binding model refuses the program."""
        return {
            target: self._outputs.naming(
                program, entry_points, target, settings if isinstance(settings, Settings) else settings[target]
            )
            for target in targets
        }

    def reflection_text(
        self, program: Program, entry_points: Sequence[EntryPoint], targets: Iterable[str], settings: ByTarget
    ) -> str:
        return self.reflector.text(program, entry_points, self.namings(program, targets, settings, entry_points))

    def reflection(
        self, program: Program, entry_points: Sequence[EntryPoint], targets: Iterable[str], settings: ByTarget
    ) -> Json:
        return self.reflector.data(program, entry_points, self.namings(program, targets, settings, entry_points))


def _in_order(found: Iterable[Diagnostic], unit: Unit, importers: Mapping[Source, Span]) -> list[Diagnostic]:
    from shaderlang.check.reporting import finish  # A shader without diagnostics does not pay for the import.

    ordered = finish(found, unit.load.modules, importers)
    if all(each.code != "unknown-name" for each in ordered):
        return ordered
    from shaderlang.check.suggestions import with_imports

    return list(with_imports(ordered, unit.load))


def _validator() -> Validator | None:
    if not os.environ.get(VALIDATE_VARIABLE):
        return None
    from shaderlang.passes.observers import Validator

    return Validator()


@contextmanager
def _as_compile_error() -> Iterator[None]:
    try:
        yield
    except TooManyErrors as stop:
        raise CompileError(stop.errors) from None


def glsl_version_problem(targets: Iterable[str], version: int | None) -> str | None:
    """What is wrong with a version that none of the GLSL targets among these has."""
    known = [number for target in targets for number in GLSL_VERSIONS.get(target, ())]
    return f"is {quoted(known, 'or')}, not {version}" if known and version not in (None, *known) else None


def select(program: Program, name: str | None, stage_word: str | None) -> list[EntryPoint]:
    """The entry points with that name and stage, where given. Raises `CompileError` if there is none."""
    stage = STAGE_WORDS[stage_word] if stage_word else None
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
        wanted = " ".join(filter(None, [stage.title if stage else None, "entry point", name and f"named `{name}`"]))
        note = f"it has {quoted(f'{entry.name} ({entry.stage})' for entry in program.entry_points)}"
        report.error(
            "no-entry-point", f"this file has no {wanted}", start, note=note, help=guess and f"did you mean `{guess}`?"
        )
    raise CompileError(report.diagnostics)
