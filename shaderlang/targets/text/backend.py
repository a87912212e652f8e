"""The way through every text target: refuse what it lacks, rewrite, print."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence, Set
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from shaderlang.diagnostics import Report, Reported
from shaderlang.ir import operations as ops
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Variable
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.kept import Kept
from shaderlang.passes.legalize_buffer_layout import BufferLayouts
from shaderlang.passes.module import Module
from shaderlang.passes.polyfill import SPLITS
from shaderlang.passes.runner import Observer, Pass
from shaderlang.source import Span
from shaderlang.targets import Backend, Naming, Settings
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.features import HELP, Uses, uses_of
from shaderlang.targets.text.limits import Limits, floored_extents, two_way_samplers
from shaderlang.targets.text.namer import has_kin
from shaderlang.targets.text.slots import count
from shaderlang.targets.text.syntax import BINARY_OPERATORS, PREFIX_OPERATORS

if TYPE_CHECKING:
    from shaderlang.targets.needs import Needs

P = TypeVar("P", bound=BindingMap)

#: The operations that the shared printer and the passes that every text target runs take care of.
COMMON_OPERATIONS = [
    *BINARY_OPERATORS,
    *PREFIX_OPERATORS,
    *[each.name for each in (*SPLITS, ops.OUTER_PRODUCT, ops.UNIFORM_LOAD, ops.DEBUG_PRINT)],
]


class TextBackend(Backend, Generic[P]):
    #: Whether it has a form of its own for a `workgroup_uniform_load` of a fixed part of a variable.
    loads_uniformly: ClassVar[bool] = False

    def __init__(self, settings: Settings, observers: Sequence[Observer], kept: Kept) -> None:
        super().__init__(settings, observers, kept)
        self.discarding = self.make_discarding()
        #: By entry points and their outlines: the latest text, and the names that it kept clear of.
        self._texts: dict[Hashable, tuple[str, Set[str]]] = {}
        self._latest: P | None = None

    @abstractmethod
    def make_discarding(self) -> Discarding: ...

    @abstractmethod
    def make_bindings(self, program: Program) -> P: ...

    @abstractmethod
    def passes(self, module: Module, bindings: P, layouts: BufferLayouts) -> list[Pass]:
        """The target's own passes, in order."""

    @abstractmethod
    def buffer_layouts(self, bindings: P) -> BufferLayouts: ...

    @abstractmethod
    def print(self, module: Module, bindings: P, layouts: BufferLayouts) -> str: ...

    @abstractmethod
    def device_needs(self, bindings: P, entry: EntryPoint, uses: Uses) -> Needs:
        """`uses` leaves out dead calls, as the output does."""

    def has_precise(self, bindings: P, entry: EntryPoint) -> bool:
        """Whether `precise` may stand before a declaration."""
        return False

    def limits(self, bindings: P, entry: EntryPoint) -> Limits:
        """What an entry point does with the target's features that the target cannot do."""
        uses = bindings.uses(entry)
        if uses.precise and not self.has_precise(bindings, entry):
            yield "`precise`", uses.precise
        if uses.depth_samplers or Feature.SPECIALIZED_SIZES in uses.features:
            yield from two_way_samplers(bindings, entry)
            yield from floored_extents(uses, entry)

    def bindings(self, program: Program) -> P:
        if self._latest is None or self._latest.program is not program:
            self._latest = self.make_bindings(program)
        return self._latest

    def naming(self, program: Program) -> Naming:
        return self.bindings(program).naming()

    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> str:
        bindings = self.bindings(program)
        self.check(bindings, entry_points, report)
        if report.diagnostics:
            raise Reported
        self.support.refuse_unanswered(entry_points, report)
        return self._text(bindings, entry_points)

    def _text(self, bindings: P, entry_points: Sequence[EntryPoint]) -> str:
        """That of an earlier variant, if the two differ only in what these entry points do not see."""
        outlines, taken = list(map(bindings.outline, entry_points)), bindings.namer.visible.keys()
        key = (*entry_points, *outlines)
        if key in self._texts:
            text, taken_then = self._texts[key]
            if not any(has_kin(text, name) for name in taken ^ taken_then):
                return text
        module, layouts = self._lowered(bindings, entry_points)
        text = self.print(module, bindings, layouts)
        if all(outlines):
            self._texts[key] = text, taken
        return text

    def _lowered(self, bindings: P, entry_points: Sequence[EntryPoint]) -> tuple[Module, BufferLayouts]:
        module, layouts = Module(entry_points, self.kept), self.buffer_layouts(bindings)
        for stage in module.stages:
            stage.feeder, stage.evaluation = bindings.neighbours(stage.entry)
        passes = [*self._first_passes(module, bindings), *self.passes(module, bindings, layouts)]
        self.lower(bindings.program, module, passes)
        return module, layouts

    def added_shared(self, program: Program, entry: EntryPoint) -> Sequence[Variable]:
        if not has_barrier(entry):
            return ()
        module, _ = self._lowered(self.bindings(program), [entry])
        own = {each.span for each in entry.globals}
        return [each for each in module.globals() if each.space == "workgroup" and each.span not in own]

    def needs(self, program: Program, entry: EntryPoint, report: Report) -> Needs:
        bindings = self.bindings(program)
        self.check(bindings, [entry], report)
        if report.diagnostics:
            raise Reported
        return self.device_needs(bindings, entry, uses_of(program, entry))

    def slots_taken(self, program: Program, entry: EntryPoint) -> Iterator[tuple[str, int, Span]]:
        bindings = self.bindings(program)
        for variable, owner in bindings.arguments(entry).items():
            yield bindings.table_of(variable) or "", bindings.slots[variable] + count(variable.type), owner.span

    def _first_passes(self, module: Module, bindings: P) -> Iterator[Pass]:
        """Those that every text target starts with, where a shader needs them."""
        entries = [stage.entry for stage in module.stages]
        if any(ops.UNIFORM_LOAD in entry.operations for entry in entries):
            from shaderlang.targets.text.fence_uniform_loads import fence_uniform_loads

            yield Pass(fence_uniform_loads, self.loads_uniformly)
        if Feature.SPECIALIZED_SIZES in bindings.features_of(module):
            from shaderlang.targets.text.hide_indices import hide_indices

            yield Pass(hide_indices)
        if any(bindings.uses(entry).precise for entry in entries):
            from shaderlang.targets.text.spread_precise import spread_precise

            yield Pass(spread_precise)

    def check(self, bindings: P, entry_points: Sequence[EntryPoint], report: Report) -> None:
        used: dict[Feature, Span] = {}
        for entry in entry_points:
            used = bindings.uses(entry).features | used
        lacking = {feature: span for feature, span in used.items() if feature not in self.support.has}
        refuse(report, self.support.title, lacking, HELP)
        self.refuse_limits(bindings, entry_points, self.support.title, report)

    def refuse_limits(self, bindings: P, entry_points: Sequence[EntryPoint], title: str, report: Report) -> None:
        """A shader that has been refused for a feature need not hear of that feature's limits."""
        entries = () if report.diagnostics else entry_points
        for subject, span in dict.fromkeys([each for entry in entries for each in self.limits(bindings, entry)]):
            report.error("unsupported-by-target", f"{title} has no {subject}", span)
        for number, owner, last in bindings.past_the_end(entries) if entries else ():
            message = f"{title} has no {number}, which `{owner.name}` would take"
            report.error("unsupported-by-target", message, owner.span, note=f"the last is {last}")


def has_barrier(entry: EntryPoint) -> bool:
    return any(each.family is Family.BARRIER for each in entry.operations)


def jump_passes(module: Module) -> Iterator[Pass]:
    if any(has_barrier(stage.entry) for stage in module.stages):
        from shaderlang.passes.flag_jumps import flag_jumps

        yield Pass(flag_jumps)


def mask_passes(features: set[Feature]) -> Iterator[Pass]:
    if Feature.SUBGROUP_MASKS in features:
        from shaderlang.targets.text.compute_masks import compute_masks

        yield Pass(compute_masks)


def lane_passes(features: set[Feature]) -> Iterator[Pass]:
    if Feature.SUBGROUPS in features:
        from shaderlang.targets.text.keep_lanes import keep_lanes

        yield Pass(keep_lanes)


def refuse(report: Report, title: str, features: dict[Feature, Span], help: dict[Feature, str]) -> None:
    """One error for each place: the first feature there is the most general."""
    places: dict[Span, Feature] = {}
    for feature, span in features.items():
        places.setdefault(span, feature)
    for span, feature in sorted(places.items(), key=lambda each: (each[0].source.name, each[0].start)):
        report.error("unsupported-by-target", f"{title} has no {feature.value}", span, help=help.get(feature))
