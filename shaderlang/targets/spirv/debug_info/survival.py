"""Which values a debugger gets to see.

A variable's value is computed even where nothing reads it, as that of a struct often is not. But `-g` must never make
a shader need more of the device, so a value that would take another capability is not shown.
"""

from __future__ import annotations

from collections.abc import Collection

from shaderlang.targets.spirv import narrow
from shaderlang.targets.spirv.instructions import Global, Instruction
from shaderlang.targets.spirv.pool import Pool
from shaderlang.targets.spirv.spec import Op


class Survival:
    def __init__(self, pool: Pool, live: Collection[Instruction], needy: Collection[Instruction]) -> None:
        """`live` is the code of a function without `-g`, and `needy` the instructions that ask for a capability."""
        self._pool = pool
        self._needy = needy
        self._kept = set(live)
        self._free = {each for used in {it for each in live for it in _globals(each)} for each in used.closure}
        self._capabilities = {capability for each in self._free for capability in each.capabilities}
        self._computed = set(narrow.computed_types(pool, live))

    def showing(self, value: Instruction) -> Instruction | None:
        """The value, or an undefined one in its place; `None` if the function cannot even have one of its type."""
        assert value.type
        if value in self._kept and value.type.op == Op.TypePointer:
            return value
        if not self._is_affordable(value.type):
            return None
        if self._revive(value):
            return value
        return None if value.type.op == Op.TypePointer else self._pool.shared(Op.Undef, value.type)

    def _revive(self, value: Instruction) -> bool:
        found, waiting = set(), [value]
        while waiting:
            each = waiting.pop()
            if each in self._kept or each in found:
                continue
            if each in self._needy or not all(map(self._is_affordable, _globals(each))):
                return False
            found.add(each)
            waiting += [operand for operand in each.operands if type(operand) is Instruction]
        self._kept |= found
        return True

    def _is_affordable(self, used: Global) -> bool:
        if used.op == Op.Variable and used in self._free:
            return True
        return all(
            each in self._computed if each in self._pool.narrow else self._capabilities.issuperset(each.capabilities)
            for each in used.closure
        )


def _globals(instruction: Instruction) -> list[Global]:
    return [each for each in (instruction.type, *instruction.operands) if type(each) is Global]
