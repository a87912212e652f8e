"""The names and slots of OpenGL, and the version that each stage is written in."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence

from shaderlang.ir.host_layout import Rules
from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import I32, Image, innermost
from shaderlang.link.program import EntryPoint, Program, Resource, StageVariable
from shaderlang.passes.flatten_io import leaves
from shaderlang.passes.legalize_buffer_layout import fits_of
from shaderlang.targets import Naming, Slot
from shaderlang.targets.glsl.combine_samplers import pairings
from shaderlang.targets.glsl.tables import RESERVED, VARYING_LOCATIONS, Version, since
from shaderlang.targets.glsl.turn_window import TARGET_HEIGHT
from shaderlang.targets.text.binding_map import BindingMap, in_set_zero
from shaderlang.targets.text.namer import Namer
from shaderlang.targets.text.slots import count

_DEFAULT_VERSION, _LEAST_ES, _USUAL_ES = 450, 300, 310
#: Names that stages without locations meet by.
_VARYING = "varying_"
_STD140, STD430 = Rules(rounds_aggregates=True), Rules()


class GlslBindingMap(BindingMap):
    def __init__(self, program: Program, is_es: bool, version: int | None) -> None:
        super().__init__(program, RESERVED)
        self.names[TARGET_HEIGHT] = TARGET_HEIGHT.name
        self._is_es = is_es
        self._version = version
        self._needs: dict[EntryPoint, int] = {}
        self.entry_names = dict.fromkeys(program.entry_points, "main")
        self.block_names = {each: self.namer.claim(f"{each.name}_block") for each in program.resources if each.layout}
        self.fits = fits_of(tuple(self.block_names), buffer_rules).by_buffer
        for _, host in filter(None, self.fits.values()):
            self.name_structs(host.type)
        self.combined = pairings({each: None for entry in program.entry_points for each in entry.as_written.functions})
        for uses in self.combined.values():
            for variable in uses.values():
                if variable.resource is variable:
                    self.add(Resource(variable, None, None))
        self.number(lambda each: self.table_of(each.variable), in_set_zero)
        io_variables = [io for entry in program.entry_points for io in [*entry.io.inputs, *entry.io.outputs]]
        locations = {at for io in io_variables if not io.builtin for *_, at in leaves(io)}
        self._varyings = {at: self.namer.claim(f"{_VARYING}{at}") for at in sorted(locations)}

    @staticmethod
    def table_of(variable: Variable) -> str | None:
        image = innermost(variable.type)
        if isinstance(image, Image):
            return "image unit" if image.kind == "texture" else "texture unit"
        if variable.layout:
            return "storage block" if variable.space == "storage" else "uniform block"
        return None

    def bound_for(self, variable: Variable, entry: EntryPoint) -> Iterable[Variable | None]:
        return variable, *self.combined.get(variable, {}).values()

    def outline(self, entry: EntryPoint) -> tuple[Hashable, ...] | None:
        shared = super().outline(entry)
        return shared and (*shared, self.version(entry), self.locates_varyings(entry), *self.io_names(entry).values())

    def outline_of(self, variable: Variable) -> Hashable:
        return super().outline_of(variable), *self.combined.get(variable, {}).items()

    def numbers_of(self, variable: Variable) -> Iterable[tuple[str, int, int]]:
        return [("binding", self.slots.get(variable, 0) + count(variable.type) - 1, I32.greatest)]

    def version(self, entry: EntryPoint) -> Version:
        if self._version or not self._is_es:
            return Version(self._version or _DEFAULT_VERSION, self._is_es)
        # OpenGL ES only links stages of one version.
        linked = [each for each in self.program.entry_points if each.stage.is_graphics and entry.stage.is_graphics]
        return Version(max([self._least_es(each) for each in [entry, *linked]]), True)

    def _least_es(self, entry: EntryPoint) -> int:
        if entry not in self._needs:
            versions = [since(each)[1] or 0 for each in self.uses(entry).features]
            self._needs[entry] = min(max([_LEAST_ES, *versions]), _USUAL_ES)
        return self._needs[entry]

    def locates_varyings(self, entry: EntryPoint) -> bool:
        """Otherwise stages meet by name, which cannot serve a stage that has both inputs and outputs between stages."""
        has_middle = any(each.stage.takes_vertices for each in self.program.entry_points)
        version = self.version(entry)
        return version.has(VARYING_LOCATIONS) or (has_middle and not version.is_es)

    def io_names(self, entry: EntryPoint) -> dict[tuple[StageVariable, int], str]:
        """By input or output, and location."""
        namer, names = Namer(RESERVED, self.namer.visible), {}
        for side, io_variables, end in [("in", entry.io.inputs, VERTEX), ("out", entry.io.outputs, FRAGMENT)]:
            meets_by_name = entry.stage is not end and not self.locates_varyings(entry)
            for io in io_variables:
                for name, _, _, location in () if io.builtin else leaves(io):
                    names[io, location] = self._varyings[location] if meets_by_name else namer.claim(f"{side}_{name}")
        return names

    def extra(self, variable: Variable) -> Mapping[str, object]:
        uses = self.combined.get(variable, {})
        if len(uses) < 2 and not any(use.sampler or use.is_raw for use in uses):
            return {}
        units = []
        for use, combined in uses.items():
            own, image = combined.resource, innermost(combined.type)
            compares = isinstance(image, Image) and image.is_depth
            unit: dict[str, object] = {"name": self.names[own], "slot": self.slots[own], "compares": compares}
            unit |= {"sampler": use.sampler.name} if use.sampler else {}
            units.append(unit | ({} if use.sampler_index is None else {"sampler_index": use.sampler_index}))
        return {"texture_units": units}

    def naming(self) -> Naming:
        resources = dict(super().naming().resources)
        resources |= {each: Slot(name, self.slots[each]) for each, name in self.block_names.items()}
        io_variables = {
            io: name
            for entry in self.program.entry_points
            for (io, location), name in self.io_names(entry).items()
            if location == io.location
        }
        return Naming(self.entry_names, resources, io_variables)


def buffer_rules(buffer: Variable) -> Sequence[Rules]:
    assert buffer.layout
    if buffer.space != "storage":
        return [_STD140]
    return [_STD140, STD430] if buffer.layout.rule == "std140" else [STD430]
