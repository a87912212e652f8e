"""What the driver makes of a linked program, under the profile and the binding model of its settings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from shaderlang.diagnostics import CompileError, Diagnostic, Report, Reported
from shaderlang.ir.attributes import BLAME
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes.kept import Kept
from shaderlang.targets import PROFILE_TARGETS, TARGETS, Backend, Naming, Settings

if TYPE_CHECKING:
    from shaderlang.passes.runner import Observer
    from shaderlang.targets.binding_models import Arrangement
    from shaderlang.variants.arranging import Arranger


class _Output:
    """What has been made so far of some entry points for one target."""

    def __init__(self) -> None:
        self.code: bytes | str | None = None
        #: Empty if the target refuses the entry point.
        self.needs: Mapping[str, object] | None = None


class Outputs:
    """Remembers each output under all that it is made from. Its methods raise `CompileError`."""

    def __init__(self, observers: Sequence[Observer]) -> None:
        self._observers = observers
        self._kept = Kept()
        self._backends: dict[tuple[str, Settings], Backend] = {}
        self._made_arranger: Arranger | None = None
        self._made: dict[tuple[object, ...], _Output] = {}
        #: The program that was last asked about, and its outputs under keys that are quicker to make.
        self._latest: Program | None = None
        self._of_latest: dict[tuple[object, ...], _Output] = {}
        #: The program that was last held to a profile, and what each of its entry points exceeds.
        self._held: Program | None = None
        self._excesses: dict[tuple[EntryPoint, Settings], list[Diagnostic]] = {}

    @property
    def size(self) -> int:
        return len(self._made)

    def emit(
        self, program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings
    ) -> bytes | str:
        if (settings.profile or settings.limits) and (errors := self.excesses(program, entry_points, settings)):
            raise CompileError(errors)
        return self._emit(program, entry_points, target, settings)

    def excesses(self, program: Program, entry_points: Sequence[EntryPoint], settings: Settings) -> list[Diagnostic]:
        """What the entry points take past the profile and the limits, each once."""
        if self._held is not program:
            self._held, self._excesses = program, {}
        for entry in entry_points:
            if (entry, settings) not in self._excesses:
                self._excesses[entry, settings] = _blamed(self._hold(program, entry, settings), [entry])
        found = [each for entry in entry_points for each in self._excesses[entry, settings]]
        return list({(each.span, each.message): each for each in found}.values())

    def naming(self, program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings) -> Naming:
        """With the needs of those among `entry_points` that the target does not refuse."""
        backend, arrangement = self._backend(target, settings), self._arrangement(program, target, settings)
        arranged, own = self._arranged(program, entry_points, target, settings)
        naming = backend.naming(arranged)
        naming = arrangement.for_original(naming) if arrangement else naming
        needs = {}
        for entry, each in zip(entry_points, own):
            output = self._output(arranged, [each], target, settings)
            if output.needs is None:
                output.needs = {}
                with suppress(Reported):
                    output.needs = backend.needs(arranged, each, Report()).as_data()
            if output.needs:
                needs[entry] = output.needs
        naming.needs = needs
        return naming

    def _emit(
        self, program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings
    ) -> bytes | str:
        program, entry_points = self._arranged(program, entry_points, target, settings)
        output = self._output(program, entry_points, target, settings)
        if output.code is None:
            with _reporting(entry_points) as report:
                output.code = self._backend(target, settings).emit(program, entry_points, report)
        return output.code

    def _output(self, program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings) -> _Output:
        if self._latest is not program:
            self._latest, self._of_latest = program, {}
        short_key = (target, settings, *entry_points)
        output = self._of_latest.get(short_key)
        if output is None:
            output = self._made.setdefault(_key(program, entry_points, target, settings), _Output())
            self._of_latest[short_key] = output
        return output

    def _hold(self, program: Program, entry: EntryPoint, settings: Settings) -> list[Diagnostic]:
        from shaderlang.targets.profiles.holding import hold, too_long
        from shaderlang.targets.spirv.instructions import count_instructions

        try:
            target = PROFILE_TARGETS.get(settings.profile or "", "spv")
            arranged, (own,) = self._arranged(program, [entry], target, settings)
            errors = hold(arranged, own, settings, self._backend)
            if not errors and "instructions" in dict(settings.limits):
                code = self._emit(program, [entry], "spv", Settings())
                assert isinstance(code, bytes)
                errors = too_long(entry, count_instructions(code), settings)
        except CompileError as error:
            return error.diagnostics
        return errors

    def _backend(self, target: str, settings: Settings) -> Backend:
        if (target, settings) not in self._backends:
            chosen = settings
            if settings.profile:
                from shaderlang.targets.profiles.table import with_version

                chosen = with_version(settings, PROFILE_TARGETS[settings.profile])
            self._backends[target, settings] = TARGETS[target].start(chosen, self._observers, self._kept)
        return self._backends[target, settings]

    def _arranger(self) -> Arranger:
        from shaderlang.variants.arranging import Arranger

        self._made_arranger = self._made_arranger or Arranger()
        return self._made_arranger

    def _arrangement(self, program: Program, target: str, settings: Settings) -> Arrangement | None:
        if not settings.binding_model:
            return None
        with _reporting() as report:
            backend = self._backend(target, settings)
            return self._arranger().arrange(program, program.root, target, backend, report)

    def _arranged(
        self, program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings
    ) -> tuple[Program, Sequence[EntryPoint]]:
        """As the back end is to see them."""
        if arrangement := self._arrangement(program, target, settings):
            return arrangement.program, [arrangement.entry_points[each] for each in entry_points]
        return program, entry_points


@contextmanager
def _reporting(entry_points: Sequence[EntryPoint] = ()) -> Iterator[Report]:
    report = Report()
    try:
        yield report
    except Reported:
        raise CompileError(_blamed(report.diagnostics, entry_points)) from None


def _blamed(diagnostics: list[Diagnostic], entry_points: Sequence[EntryPoint]) -> list[Diagnostic]:
    for blame in filter(None, [entry.attributes.get(BLAME) for entry in entry_points]):
        diagnostics = list(map(blame, diagnostics))
    return diagnostics


def _key(program: Program, entry_points: Sequence[EntryPoint], target: str, settings: Settings) -> tuple[object, ...]:
    """All that an output is made from."""
    key: tuple[object, ...] = (target, settings, *entry_points)
    by_variable = program.resources
    if TARGETS[target].sees_whole_program:
        resources = list(by_variable.values())
        key += (None, *program.entry_points, *[each.block for each in resources])
    else:
        resources = [by_variable[each] for entry in entry_points for each in entry.globals if each in by_variable]
        key += tuple([each for each in by_variable if each.space == "primitive"])
    key += tuple([(each.variable, each.set, each.binding, *each.pins.values()) for each in resources])
    if settings.flip_y or settings.depth_range or settings.origin:
        key += tuple(map(program.feeds_rasterizer, entry_points))
    return key
