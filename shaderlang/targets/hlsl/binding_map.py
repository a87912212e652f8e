"""Direct3D's registers. A set is a register space."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import ALIASED, BLEND_INDEX, PER_VERTEX
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import AccelerationStructure, BufferArray, Image, Sampler, innermost
from shaderlang.link.numbering import location_count
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.targets.hlsl.signatures import neighbours
from shaderlang.targets.hlsl.tables import LATER_NAMES, RESERVED
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.slots import Runs, count, repacked

#: What Direct3D 11 has of each class.
PACKED_REGISTERS = {"b": 14, "t": 128, "s": 16, "u": 8}
#: A range that ends at the register after this has no bound, and the spaces after this are the runtime's.
_LAST_REGISTER, _LAST_SPACE = 0xFFFFFFFE, 0xFFFFFFEF
#: The builtins of a fragment stage that are calls.
_ASKED_FOR = ("helper_invocation", "sample_position")


class HlslBindingMap(BindingMap):
    def __init__(self, program: Program, is_packed: bool = False) -> None:
        """`is_packed` is for Direct3D 11, which has few registers and no spaces."""
        super().__init__(program, RESERVED, LATER_NAMES if any(map(_calls_later_names, program.entry_points)) else ())
        #: For each `aliased` storage buffer, the one raw buffer that stands for all on its binding.
        self.raw_buffers: dict[Variable, Variable] = {}
        self._merge_aliases()
        self.split_samplers()
        self.spaces = {
            each.variable: 0 if is_packed else each.pins.get("space", each.set or 0) for each in self.resources
        }
        placed = {each.variable for each in self.resources if is_packed or "space" in each.pins}
        # A table without a size takes every register after its first, and so gets a space to itself.
        for variable in dict.fromkeys([self.raw_buffers.get(each, each) for each in program.resources]):
            if _is_unbounded(variable) and variable not in placed:
                own = filter(None, [variable, self.samplers.get(variable)])
                self.spaces |= dict.fromkeys(own, max(self.spaces.values()) + 1)
        if is_packed and not any(each.pins for each in self.resources):
            self._pack()
        else:
            self.number(lambda it: (self.table_of(it.variable), self.spaces[it.variable]), lambda each: each.binding)
        self.slots |= {alias: self.slots[raw] for alias, raw in self.raw_buffers.items()}

    @staticmethod
    def table_of(variable: Variable) -> str:
        """Its class of registers."""
        inner = innermost(variable.type)
        if isinstance(inner, Image):
            return "u" if inner.kind == "texture" else "t"
        if variable.space == "storage":
            return "t" if variable.access == "readonly" else "u"
        return "s" if isinstance(inner, Sampler) else "t" if isinstance(inner, AccelerationStructure) else "b"

    def bound_for(self, variable: Variable, entry: EntryPoint) -> Iterable[Variable | None]:
        return self.raw_buffers.get(variable, variable), self.samplers.get(variable)

    def outline(self, entry: EntryPoint) -> tuple[Hashable, ...] | None:
        return None if self.raw_buffers else super().outline(entry)

    def neighbours(self, entry: EntryPoint) -> tuple[EntryPoint | None, EntryPoint | None]:
        return neighbours(self.program, entry)

    def outline_of(self, variable: Variable) -> Hashable:
        return super().outline_of(variable), self.spaces[variable]

    def numbers_of(self, variable: Variable) -> Iterable[tuple[str, int, int]]:
        last = self.slots[variable] + count(variable.type) - 1
        return ("register", last, _LAST_REGISTER), ("register space", self.spaces[variable], _LAST_SPACE)

    def _pack(self) -> None:
        """Class by class in the order of sets and bindings. Only where a class then overflows do stages share."""
        self.slots = {each.variable: 0 for each in self.resources}
        arguments = {entry: self.arguments(entry) for entry in self.program.entry_points}
        # A pixel's colour targets and its `u` registers share their numbers.
        targets = max([target_count(entry) for entry in arguments], default=0)
        written = [each for entry in arguments if entry.stage.is_graphics for each in arguments[entry]]
        floors = {each: targets for each in written if self.table_of(each) == "u"}
        for table, size in PACKED_REGISTERS.items():
            ordered = sorted(self.resources, key=lambda it: (it.set is None, it.set, it.binding))
            variables = [each.variable for each in ordered if self.table_of(each.variable) == table]
            taken = Runs()
            for each in variables:
                self.slots[each] = taken.take(None, count(each.type), floors.get(each, 0))
            groups = [{each for each in variables if each in found} for found in arguments.values()]
            used = [each for each in variables if any(each in group for group in groups)]
            if any(self.slots[each] + count(each.type) > size for each in used):
                self.slots = repacked(self.slots, used, groups, size, floors) or self.slots

    def _merge_aliases(self) -> None:
        """Compilers take two registers to hold different memory, and a raw buffer has no type to differ in."""
        groups: defaultdict[object, list[Resource]] = defaultdict(list)
        for each in self.resources:
            if each.variable.space == "storage" and ALIASED in each.variable.attributes:
                groups[each.set, each.binding].append(each)
        for first, *others in groups.values():
            aliases = [each.variable for each in (first, *others)]
            raw = _merged(aliases)
            self.raw_buffers |= dict.fromkeys(aliases, raw)
            self.names |= dict.fromkeys([raw, *aliases], self.names[first.variable])
            merged = Resource(raw, first.set, first.binding, pins=first.pins)
            self.resources = [merged if each is first else each for each in self.resources if each not in others]

    def register(self, variable: Variable) -> list[str]:
        space = self.spaces[variable]
        slot = f"{self.table_of(variable)}{self.slots[variable]}"
        return [slot, f"space{space}"] if space else [slot]

    def extra(self, variable: Variable) -> Mapping[str, object]:
        variable = self.raw_buffers.get(variable, variable)
        return {**super().extra(variable), "register_class": self.table_of(variable), "space": self.spaces[variable]}


def _calls_later_names(entry: EntryPoint) -> bool:
    inputs = entry.io.inputs
    return (
        entry.stage.is_ray
        or entry.stage.is_meshing
        or any(PER_VERTEX in each.attributes or str(each.builtin) in _ASKED_FOR for each in inputs)
    )


def _is_unbounded(variable: Variable) -> bool:
    return variable.type.is_resource and variable.type.is_unsized


def _merged(aliases: Sequence[Variable]) -> Variable:
    """A buffer, or an array of them, that is as long as any of these and allows what any does."""
    longest = max(aliases, key=lambda each: (_is_unbounded(each), count(each.type), isinstance(each.type, BufferArray)))
    raw = longest.replace(name=aliases[0].name)
    raw.access = "readwrite" if any(each.is_writable_resource for each in aliases) else "readonly"
    raw.attributes = Attributes(*[each.attributes for each in aliases])
    return raw


def target_count(entry: EntryPoint) -> int:
    """The colour targets of an entry point, with those that it leaves out before its last."""
    targets = [each for each in entry.io.outputs if not each.builtin] if entry.stage is FRAGMENT else []
    ends = [(each.location or 0) + each.attributes.get(BLEND_INDEX, 0) + location_count(each.type) for each in targets]
    return max(ends, default=0)
