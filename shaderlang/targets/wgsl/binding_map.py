"""WebGPU's groups and bindings. A set is a group."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from shaderlang.ir.attributes import SEALED, SET
from shaderlang.ir.tree import Variable
from shaderlang.link.program import Program, Resource
from shaderlang.targets import Naming
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.wgsl import tables

#: Under the stable model: the binding of the push constant, and how far a split sampler's is from its image's.
_STABLE_PUSH_CONSTANT, _STABLE_SAMPLERS = 255, 256
#: A number without a suffix is an `i32`.
_LAST_NUMBER = 0x7FFFFFFF


class WgslBindingMap(BindingMap):
    def __init__(self, program: Program, is_stable: bool = False) -> None:
        applied = [each.name for entry in program.entry_points for each in entry.as_written.operations]
        super().__init__(program, tables.RESERVED, filter(None, map(tables.QUAD_FUNCTIONS.get, applied)))
        self.split_samplers()
        self.groups = {each.variable: self._group(each) for each in self.resources}
        # The program's own resources come first, and what has no binding of its own follows them in its group.
        ends: dict[int, int] = {}
        taken: set[tuple[int, int]] = set()
        for each in sorted(self.resources, key=lambda each: each.binding is None):
            group = self.groups[each.variable]
            slot = ends.get(group, 0)
            if each.variable in program.resources and each.binding is not None:
                slot = each.binding
            elif is_stable:
                slot = _STABLE_PUSH_CONSTANT if each.binding is None else _STABLE_SAMPLERS + each.binding
                while (group, slot) in taken:
                    slot += 1
            self.slots[each.variable], ends[group] = slot, max(slot + 1, ends.get(group, 0))
            taken.add((group, slot))

    @staticmethod
    def table_of(variable: Variable) -> str | None:
        return "binding"

    def _group(self, resource: Resource) -> int:
        """A push constant is in the first group that no other block has sealed."""
        if resource.set is not None:
            return resource.set
        if "group" in resource.pins:
            return resource.pins["group"]
        if SEALED in resource.block:
            return resource.block.get(SET, 0)
        sealed = {each.set for each in self.resources if SEALED in each.block}
        return min(set(range(len(sealed) + 1)) - sealed)

    def outline_of(self, variable: Variable) -> Hashable:
        return super().outline_of(variable), self.groups[variable]

    def numbers_of(self, variable: Variable) -> Iterable[tuple[str, int, int]]:
        return ("binding", self.slots[variable], _LAST_NUMBER), ("group", self.groups[variable], _LAST_NUMBER)

    def naming(self) -> Naming:
        naming = super().naming()
        for variable, slot in naming.resources.items():
            slot.group = self.groups[variable]
        return naming
