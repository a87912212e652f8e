"""Which variables a value may read and write, through calls too."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Function, Key, Storage
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import Pointer

Places: TypeAlias = set[Key]

#: All that other invocations can write. Buffers may overlap, so they count as one.
MEMORY: Key = ("memory",)
_IN_MEMORY = (Storage.BUFFER, Storage.SHARED, Storage.TASK_PAYLOAD)


def place_of(value: Value) -> Key | None:
    while isinstance(value, (tree.Member, tree.Swizzle, tree.Index)):
        value = value.operands[0]
        if isinstance(value.type, Pointer):
            return MEMORY
    if not isinstance(value, tree.Reference):
        return None
    return MEMORY if value.variable.storage in _IN_MEMORY else value.variable.key


def written_operands(value: Value) -> list[int]:
    if isinstance(value, (tree.Assign, tree.Atomic)):
        return [0]
    if isinstance(value, tree.Call):
        return [index for index, parameter in enumerate(value.function.parameters) if parameter.mode]
    return list(value.writes) if isinstance(value, tree.Intrinsic) else []


class Effects:
    def __init__(self) -> None:
        self._of_functions: dict[Function, tuple[Places, Places]] = {}

    def of(self, *values: Value) -> tuple[Places, Places]:
        """What they read, and what they write."""
        return self.of_parts(tree.parts_of(*values))

    def of_parts(self, parts: Iterable[Value]) -> tuple[Places, Places]:
        reads: Places = set()
        writes: Places = set()
        # The length of an array is not in its memory.
        measured: set[Value] = set()
        for part in parts:
            if isinstance(part, tree.Length) or (part in measured and isinstance(part, tree.Member)):
                measured.add(part.operands[0])
            elif isinstance(part, tree.Reference):
                if part not in measured and "readonly" not in part.variable.qualifiers:
                    reads.add(place_of(part) or MEMORY)
            elif isinstance(part, tree.Member) and isinstance(part.operands[0].type, Pointer):
                reads.add(MEMORY)
            elif isinstance(part, (tree.Assign, tree.Atomic, tree.Call, tree.Intrinsic)):
                writes.update([place_of(part.operands[index]) or MEMORY for index in written_operands(part)])
                if isinstance(part, tree.Call):
                    inner = self._of_function(part.function)
                    reads |= inner[0]
                    writes |= inner[1]
                elif isinstance(part, tree.Intrinsic) and part.nature is not tree.Nature.PURE:
                    (writes if part.nature is tree.Nature.EFFECT else reads).add(MEMORY)
        return reads, writes

    def _of_function(self, function: Function) -> tuple[Places, Places]:
        if function not in self._of_functions:
            self._of_functions[function] = {MEMORY}, {MEMORY}
            if not any(each.instruction for each in function.family):
                body = [statement for each in function.family for statement in each.body or ()]
                parts = tree.values_in(body)
                own = {
                    part.variable.key
                    for part in parts
                    if isinstance(part, tree.Reference) and part.variable.storage is Storage.LOCAL
                }
                reads, writes = self.of_parts(parts)
                ends = any(isinstance(each, tree.Jump) and each.ends_stage for each in tree.statements_in(body))
                self._of_functions[function] = reads - own, writes - own | ({MEMORY} if ends else set())
        return self._of_functions[function]
