"""The instructions and builtins that a shader names itself, and what the grammar says that they need."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.ir import spirv_grammar as grammar
from shaderlang.ir.builtins import Builtin
from shaderlang.ir.operation import Purity
from shaderlang.ir.spirv_grammar import Member
from shaderlang.ir.spirv_rows import SpirvBuiltin, SpirvInstruction
from shaderlang.ir.tree import Apply, Constant, Place, as_place
from shaderlang.ir.types import BOOL, VOID, Array, Struct
from shaderlang.targets.spirv import images
from shaderlang.targets.spirv.environments import Requirement
from shaderlang.targets.spirv.instructions import Instruction, Word
from shaderlang.targets.spirv.memory import Pointer

if TYPE_CHECKING:
    from shaderlang.targets.spirv.values import ValueEmitter

#: `pure` lets any instruction be dropped. Only these are merged too, since their operands alone decide what they give.
_MERGED_GROUPS = ("Arithmetic", "Bit", "Conversion", "Composite", "Relational_and_Logical")


def emit(emitter: ValueEmitter, node: Apply) -> Instruction:
    row, builder, memory = node.operation, emitter.builder, emitter.memory
    assert isinstance(row, SpirvInstruction)
    operands: list[Word] = []
    copies = []
    for index, argument in enumerate(node.arguments):
        if index in row.literals and isinstance(argument, Constant):
            operands.append(argument.data % 2**32)
        elif index in row.writes:
            place = as_place(argument)
            location = pointer = emitter.locate(place)
            if isinstance(pointer, Pointer) and place.swizzle and len(place.swizzle) == 1:
                pointer = memory.element(pointer, emitter.pool.unsigned(place.swizzle[0]))
            if not isinstance(pointer, Pointer) or _is_disguised(pointer, place):
                pointer = memory.allocate(place.type)
                memory.store(pointer, emitter.read(place, location))
                copies.append((place, location, pointer))
            operands.append(memory.address(pointer))
        elif argument.type.is_resource:
            operands.append(images.load_handle(emitter, as_place(argument)))
        else:
            operands.append(emitter.value(argument))
    op, type = row.instruction.number, None if node.type is VOID else emitter.pool.type(node.type)
    if type is None or row.purity is Purity.EFFECT:
        made = builder.effect(op, type, *operands)
    elif row.instruction.group not in _MERGED_GROUPS:
        made = builder.add(op, type, operands)
    else:
        made = builder.pure(op, type, *operands)
    if row.writes:
        builder.forget_contents()
    for place, location, pointer in copies:
        emitter.write(place, location, memory.load(pointer))
    extensions = [Requirement(name, None, None, name) for name in row.extensions]
    return builder.needing(made, *_requirements(row.required), *extensions, span=node.span)


def _is_disguised(pointer: Pointer, place: Place) -> bool:
    """Whether memory holds the value in another form: in another order, or as the type that it has in a buffer."""
    type = place.type
    has_stored_type = type.scalar is BOOL or (type.is_plain and isinstance(type, (Struct, Array)))
    return len(place.swizzle or ()) > 1 or (pointer.layout is not None and has_stored_type)


def builtin(row: Builtin) -> tuple[int, list[Requirement]]:
    assert isinstance(row, SpirvBuiltin)
    return row.member.number, _requirements([row.member])


def _requirements(members: Sequence[Member]) -> list[Requirement]:
    """Where several capabilities enable a member, one that is among the members will do, and else the first."""
    capabilities = grammar.by_name("Capability")
    declared = [each for each in members if capabilities.get(each.name) == each]
    found = []
    for member in [each for each in members if each not in declared]:
        choices = [capabilities[name] for name in member.capabilities]
        if choices and {each.number for each in choices}.isdisjoint(each.number for each in declared):
            declared.append(min(choices, key=lambda each: (grammar.is_for_kernels(each), _rank(each.extensions))))
        # What has no extension of its own comes with that of its capability.
        if member.extensions or member.version:
            found.append(Requirement(f"`{member.name}`", None, member.version, _extension(member)))
    return found + [Requirement(f"`{each.name}`", each.number, each.version, _extension(each)) for each in declared]


def _rank(extensions: Sequence[str]) -> int:
    """Lower for what more devices have: the core, then Khronos' extensions, then those of several vendors."""
    return min([1 if "_KHR_" in name else 2 if "_EXT_" in name else 3 for name in extensions], default=0)


def _extension(member: Member) -> str | None:
    return min(member.extensions, key=lambda name: _rank([name]), default=None)
