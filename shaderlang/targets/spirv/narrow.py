"""The capabilities of numbers of 8 and 16 bits.

A device may let a shader load, convert and store such numbers, and still not compute with them. So a module that does
no more declares only the capability of their storage.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from shaderlang.targets.spirv.instructions import Code, Global, Instruction
from shaderlang.targets.spirv.pool import Pool
from shaderlang.targets.spirv.spec import Capability, Op, StorageClass

_IN_BUFFERS = {8: Capability.StorageBuffer8BitAccess, 16: Capability.StorageBuffer16BitAccess}
#: By storage class and width.
_STORAGE = {
    StorageClass.Uniform: {
        8: Capability.UniformAndStorageBuffer8BitAccess,
        16: Capability.UniformAndStorageBuffer16BitAccess,
    },
    StorageClass.StorageBuffer: _IN_BUFFERS,
    StorageClass.PhysicalStorageBuffer: _IN_BUFFERS,
    StorageClass.PushConstant: {8: Capability.StoragePushConstant8, 16: Capability.StoragePushConstant16},
    StorageClass.Input: {16: Capability.StorageInputOutput16},
    StorageClass.Output: {16: Capability.StorageInputOutput16},
}
_MOVES = (Op.AccessChain, Op.ArrayLength, Op.SConvert, Op.UConvert, Op.FConvert)
#: Outside functions, an `OpExtInst` is debug information.
_NO_VALUES = (Op.Variable, Op.ExtInst)
_LEAVES = (Op.TypeInt, Op.TypeFloat, Op.TypeVector, Op.TypeMatrix)


def capabilities(pool: Pool, globals: Collection[Global], codes: Collection[Code]) -> Iterator[int]:
    within = {each: types for each in globals if (types := [it for it in pool.narrow if it in each.closure])}
    # A type that is only converted to and from has no storage to declare it by.
    unstored = dict.fromkeys(type for type in pool.narrow if type in within)
    for each, types in within.items():
        if each.op == Op.TypePointer and each.operands[0] in _STORAGE:
            unstored = {type: None for type in unstored if type not in types}
            yield from (_STORAGE[each.operands[0]][type.operands[0]] for type in types)
        elif each.op in (Op.TypePointer, Op.TypeFunction) or (each.type and each.op not in _NO_VALUES):
            yield from map(pool.narrow.__getitem__, types)
    yield from map(pool.narrow.__getitem__, unstored)
    yield from map(pool.narrow.__getitem__, computed_types(pool, [each for code in codes for each in code.results]))


def computed_types(pool: Pool, instructions: Iterable[Instruction]) -> list[Global]:
    """The narrow types that some instructions do more with than move."""
    used = {
        word.type
        for instruction in instructions
        if not _only_moves(instruction)
        for word in [instruction, *instruction.operands]
        if isinstance(word, Instruction) and word.type
    }
    return [type for type in pool.narrow if any(type in each.closure for each in used)]


def _only_moves(instruction: Instruction) -> bool:
    type = instruction.type
    if type is None or instruction.op in _MOVES:
        return True
    return type.op in _LEAVES if instruction.op == Op.Load else type.op == Op.TypePointer
