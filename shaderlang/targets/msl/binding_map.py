"""The slots of Metal's three tables of arguments, of which each stage has its own."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping

from shaderlang.ir import operations as ops
from shaderlang.ir.build import NOWHERE
from shaderlang.ir.tree import Apply, Variable
from shaderlang.ir.types import U32, Image, array, innermost
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.targets.msl import tables
from shaderlang.targets.text.binding_map import BindingMap, in_set_zero
from shaderlang.targets.text.slots import count, repacked

#: Under the stable model the sets share this many buffer slots. Then come the push constant and the buffers' sizes.
STABLE_BUFFERS = 24
_STABLE_SIZES_SLOT = STABLE_BUFFERS + 1
#: The size in bytes of each buffer, by its slot.
SIZES = Variable("buffer_sizes", array(U32, 0), NOWHERE, "uniform", "readonly")
_INSIDE_WORDS = tables.RESERVED_INSIDE.keywords | tables.RESERVED_INSIDE.predeclared


class MslBindingMap(BindingMap):
    """Numbers each table over the whole program. Only where an entry point then overruns one do stages share slots."""

    def __init__(self, program: Program, is_stable: bool = False) -> None:
        super().__init__(program, tables.RESERVED)
        # No host sees the name of a struct, so the printer may change one that is on its longer list of words.
        self.names = {
            each: name for each, name in self.names.items() if each in program.resources or name not in _INSIDE_WORDS
        }
        self.split_samplers()
        self._has_sizes = any(ops.ARRAY_SIZE in entry.as_written.operations for entry in program.entry_points)
        if self._has_sizes:
            self.add(Resource(SIZES, None, None, pins={"buffer": _STABLE_SIZES_SLOT} if is_stable else None))
        self.number(lambda each: self.table_of(each.variable), self._preferred_slot)
        self._all_fit = all(map(self._fits, self.slots))
        if self._all_fit or any(each.pins for each in self.resources):
            return
        crowded = {self.table_of(each) for entry in program.entry_points for each in self.overruns(entry.as_written)}
        for table in tables.SLOTS:
            if table in crowded:
                self._share_slots(table)

    @staticmethod
    def table_of(variable: Variable) -> str | None:
        if variable.space == "handle":
            return "texture" if isinstance(innermost(variable.type), Image) else "sampler"
        return "buffer" if variable.space in ("uniform", "push_constant", "storage") else None

    def _preferred_slot(self, resource: Resource) -> int | None:
        slot = in_set_zero(resource)
        is_split_off = resource.variable not in self.program.resources
        return None if is_split_off and (slot or 0) + count(resource.variable.type) > tables.SLOTS["sampler"] else slot

    def extra(self, variable: Variable) -> Mapping[str, object]:
        if self._has_sizes and variable.layout and variable.type.is_unsized:
            return {"sizes_slot": self.slots[SIZES]}
        return super().extra(variable) if self.samplers.get(variable) in self.slots else {}

    def bound_for(self, variable: Variable, entry: EntryPoint) -> Iterable[Variable | None]:
        is_measured = ops.ARRAY_SIZE in entry.operations and variable.type.is_unsized and variable.layout
        return variable, self.samplers.get(variable), SIZES if is_measured else None

    def outline(self, entry: EntryPoint) -> tuple[Hashable, ...] | None:
        shared = super().outline(entry)
        return shared and (*shared, self.slots.get(SIZES))

    def overruns(self, entry: EntryPoint) -> dict[Variable, Variable]:
        """Those of its `arguments` that lie past the end of their table."""
        arguments = {} if self._all_fit else self.arguments(entry)
        return {each: owner for each, owner in arguments.items() if not self._fits(each)}

    def _fits(self, variable: Variable) -> bool:
        return self.slots[variable] + count(variable.type) <= tables.SLOTS[self.table_of(variable) or ""]

    def _share_slots(self, table: str) -> None:
        """Move what overruns a table into slots that only other entry points use."""
        entries = [entry.as_written for entry in self.program.entry_points]
        # An entry point that fits can be compiled alone, and hosts rely on its slots.
        fixed = {each for entry in entries if not self.overruns(entry) for each in self.arguments(entry)}
        if table == "sampler":
            self._drop_idle_samplers(fixed)
        else:
            fixed |= {each.variable for each in self.resources if in_set_zero(each) is not None}
        groups = [[each for each in self.arguments(entry) if self.table_of(each) == table] for entry in entries]
        loose = {each for group in groups for each in group} - fixed
        movable = [each.variable for each in self.resources if each.variable in loose]
        # The slots that stay may leave no run that is long enough for an array.
        for moved in ([each for each in movable if not self._fits(each)], movable):
            if (slots := repacked(self.slots, moved, groups, tables.SLOTS[table])) is not None:
                self.slots = slots
                return

    def _drop_idle_samplers(self, fixed: set[Variable]) -> None:
        """An image that is only fetched from or measured needs no sampler."""
        sampled = _SampledImages()
        for function in {each: None for entry in self.program.entry_points for each in entry.functions}:
            sampled.body(function.body)
        for image, sampler in self.samplers.items():
            is_used = any(image in entry.globals for entry in self.program.entry_points)
            if is_used and image not in sampled.found and sampler not in fixed:
                del self.slots[sampler]


class _SampledImages(Traverser):
    def __init__(self) -> None:
        self.found: set[Variable] = set()

    def visit_apply(self, node: Apply) -> None:
        if node.operation.takes_sampler:
            self.found.add(node.receiver.root)
        super().visit_apply(node)
