"""Direct3D's registers. A set is a register space."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import ALIASED, PER_VERTEX
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import AccelerationStructure, BufferArray, Image, Sampler, innermost
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.targets.hlsl.tables import LATER_NAMES, RESERVED
from shaderlang.targets.text.binding_map import BindingMap, count

#: The builtins of a fragment stage that are calls.
_ASKED_FOR = ("helper_invocation", "sample_position")


class HlslBindingMap(BindingMap):
    def __init__(self, program: Program) -> None:
        super().__init__(program, RESERVED, LATER_NAMES if any(map(_calls_later_names, program.entry_points)) else ())
        #: For each `aliased` storage buffer, the one raw buffer that stands for all on its binding.
        self.raw_buffers: dict[Variable, Variable] = {}
        self._merge_aliases()
        self.split_samplers()
        self._spaces = {each.variable: each.set or 0 for each in self.resources}
        # A table without a size takes every register after its first, and so gets a space to itself.
        for variable in dict.fromkeys([self.raw_buffers.get(each, each) for each in program.resources]):
            if _is_unbounded(variable):
                own = filter(None, [variable, self.samplers.get(variable)])
                self._spaces |= dict.fromkeys(own, max(self._spaces.values()) + 1)
        self.number(lambda it: (_class_of(it.variable), self._spaces[it.variable]), lambda each: each.binding)
        self.slots |= {alias: self.slots[raw] for alias, raw in self.raw_buffers.items()}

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
            merged = Resource(raw, first.set, first.binding)
            self.resources = [merged if each is first else each for each in self.resources if each not in others]

    def register(self, variable: Variable) -> list[str]:
        space = self._spaces[variable]
        slot = f"{_class_of(variable)}{self.slots[variable]}"
        return [slot, f"space{space}"] if space else [slot]

    def extra(self, variable: Variable) -> Mapping[str, object]:
        variable = self.raw_buffers.get(variable, variable)
        return {**super().extra(variable), "register_class": _class_of(variable), "space": self._spaces[variable]}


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


def _class_of(variable: Variable) -> str:
    inner = innermost(variable.type)
    if isinstance(inner, Image):
        return "u" if inner.kind == "texture" else "t"
    if variable.space == "storage":
        return "t" if variable.access == "readonly" else "u"
    return "s" if isinstance(inner, Sampler) else "t" if isinstance(inner, AccelerationStructure) else "b"
