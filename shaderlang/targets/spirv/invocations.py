"""The instructions for what involves other invocations, the pipeline or the host."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shaderlang.ir import operations as ops
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import Apply, Constant
from shaderlang.ir.types import F32, I32, U32, VOID, atomic_element, with_scalar
from shaderlang.passes.lower_stage_io import EMIT_OUTPUTS
from shaderlang.targets.spirv import operations
from shaderlang.targets.spirv.instructions import Instruction, Word, string
from shaderlang.targets.spirv.spec import Capability, Glsl, GroupOperation, MemorySemantics, Op, Scope

if TYPE_CHECKING:
    from shaderlang.targets.spirv.values import ValueEmitter

_DERIVATIVES = {
    f"{name}{suffix.lower()}": getattr(Op, op + suffix)
    for name, op in (("ddx", "DPdx"), ("ddy", "DPdy"), ("fwidth", "Fwidth"))
    for suffix in ("", "Coarse", "Fine")
}
INTERPOLATIONS = {
    "interpolate_at_centroid": Glsl.InterpolateAtCentroid,
    "interpolate_at_sample": Glsl.InterpolateAtSample,
    "interpolate_at_offset": Glsl.InterpolateAtOffset,
}
#: For `i32` and for `u32`.
_ATOMICS = {
    "Min": (Op.AtomicSMin, Op.AtomicUMin),
    "Max": (Op.AtomicSMax, Op.AtomicUMax),
    "Add": (Op.AtomicIAdd,) * 2,
    "Sub": (Op.AtomicISub,) * 2,
    **{
        name: (getattr(Op, f"Atomic{name}"),) * 2
        for name in ("Load", "Store", "And", "Or", "Xor", "Exchange", "CompareExchange")
    },
}
_BARRIERS = {
    "workgroup_barrier": MemorySemantics.WorkgroupMemory,
    "storage_barrier": MemorySemantics.UniformMemory | MemorySemantics.ImageMemory,
}
_SUMS = (Op.GroupNonUniformFAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd)
#: For floats, `i32` and `u32`.
_REDUCTIONS = {
    "add": (_SUMS, GroupOperation.Reduce),
    "inclusive_add": (_SUMS, GroupOperation.InclusiveScan),
    "exclusive_add": (_SUMS, GroupOperation.ExclusiveScan),
    "mul": ((Op.GroupNonUniformFMul, Op.GroupNonUniformIMul, Op.GroupNonUniformIMul), GroupOperation.Reduce),
    "min": ((Op.GroupNonUniformFMin, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin), GroupOperation.Reduce),
    "max": ((Op.GroupNonUniformFMax, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax), GroupOperation.Reduce),
}
_EXCHANGES = {
    "elect": (Op.GroupNonUniformElect, Capability.GroupNonUniform),
    "all": (Op.GroupNonUniformAll, Capability.GroupNonUniformVote),
    "any": (Op.GroupNonUniformAny, Capability.GroupNonUniformVote),
    "ballot": (Op.GroupNonUniformBallot, Capability.GroupNonUniformBallot),
    "broadcast": (Op.GroupNonUniformBroadcast, Capability.GroupNonUniformBallot),
    "broadcast_first": (Op.GroupNonUniformBroadcastFirst, Capability.GroupNonUniformBallot),
    "shuffle": (Op.GroupNonUniformShuffle, Capability.GroupNonUniformShuffle),
}
DEBUG_PRINTF = "NonSemantic.DebugPrintf"


def emit(emitter: ValueEmitter, node: Apply) -> Instruction:
    return (_EMITTERS.get(node.operation) or _FAMILY_EMITTERS[node.operation.family])(emitter, node)


def _derivative(emitter: ValueEmitter, node: Apply) -> Instruction:
    # Vulkan has derivatives of 32-bit floats only.
    builder, wide = emitter.builder, with_scalar(node.type, F32)
    operand = operations.convert(builder, wide, node.type, emitter.value(node.arguments[0]))
    made = builder.add(_DERIVATIVES[node.operation.name], emitter.pool.type(wide), [operand])
    if Feature.DERIVATIVE_CONTROL in node.operation.features:
        builder.needing(made, Capability.DerivativeControl)
    return operations.convert(builder, node.type, wide, made)


def _interpolation(emitter: ValueEmitter, node: Apply) -> Instruction:
    pool = emitter.pool
    operands = [emitter.memory.address(emitter.pointer(node.arguments[0])), *map(emitter.value, node.arguments[1:])]
    made = emitter.builder.add(
        Op.ExtInst, pool.type(node.type), [pool.glsl, INTERPOLATIONS[node.operation.name], *operands]
    )
    return emitter.builder.needing(made, Capability.InterpolationFunction)


def _atomic(emitter: ValueEmitter, node: Apply) -> Instruction:
    pool, place = emitter.pool, node.receiver
    address = emitter.memory.address(emitter.pointer(place))
    # SPIR-V takes the desired value before the expected one, and an ordering for each outcome.
    values = [emitter.value(argument) for argument in node.arguments[1:]][::-1]
    relaxed = [pool.unsigned(0)] * max(len(values), 1)
    scope = pool.unsigned(Scope.Workgroup if place.root.space == "workgroup" else Scope.Device)
    op = _ATOMICS[node.operation.word][not atomic_element(place.type).is_signed]
    return emitter.builder.effect(
        op, None if node.type is VOID else pool.type(node.type), address, scope, *relaxed, *values
    )


def _barrier(emitter: ValueEmitter, node: Apply) -> Instruction:
    scope = emitter.pool.unsigned(Scope.Workgroup)
    semantics = emitter.pool.unsigned(MemorySemantics.AcquireRelease | _BARRIERS[node.operation.name])
    return emitter.builder.effect(Op.ControlBarrier, None, scope, scope, semantics)


def _subgroup(emitter: ValueEmitter, node: Apply) -> Instruction:
    name = node.operation.name.removeprefix("subgroup_")
    operands: list[Word] = [emitter.value(argument) for argument in node.arguments]
    if name in _REDUCTIONS:
        assert node.type.scalar
        choices, kind = _REDUCTIONS[name]
        op, capability, operands = (
            choices[operations.KINDS[node.type.scalar.kind]],
            Capability.GroupNonUniformArithmetic,
            [kind, *operands],
        )
    else:
        op, capability = _EXCHANGES[name]
    made = emitter.builder.add(op, emitter.pool.type(node.type), [emitter.pool.unsigned(Scope.Subgroup), *operands])
    return emitter.builder.needing(made, capability, span=node.span)


def _array_size(emitter: ValueEmitter, node: Apply) -> Instruction:
    pointer = emitter.pointer(node.arguments[0])
    (member,) = pointer.indices
    return emitter.builder.pure(Op.ArrayLength, emitter.pool.type(U32), pointer.base, member.operands[0])


def _non_uniform(emitter: ValueEmitter, node: Apply) -> Instruction:
    # A copy, so that other uses of the index are not marked.
    copy = emitter.builder.add(Op.CopyObject, emitter.pool.type(node.type), [emitter.value(node.arguments[0])])
    emitter.builder.mark_non_uniform(copy)
    return copy


def _debug_print(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, pool = emitter.builder, emitter.pool
    format, *arguments = node.arguments
    assert isinstance(format, Constant)
    text, *pieces = format.data.replace("%", "%%").split("{}")
    values = []
    for argument, piece in zip(arguments, pieces):
        type = argument.type
        assert type.scalar
        scalar, letter = {"float": (F32, "f"), "int": (I32, "d")}.get(type.scalar.kind, (U32, "u"))
        values.append(operations.convert(builder, with_scalar(type, scalar), type, emitter.value(argument)))
        text += f"%{f'v{type.size}' if type.size > 1 else ''}{letter}{piece}"
    if not pool.debug:
        return pool.void
    printf = pool.shared(Op.ExtInstImport, None, *string(DEBUG_PRINTF))
    return builder.effect(Op.ExtInst, pool.void, printf, 1, pool.shared(Op.String, None, *string(text)), *values)


_FAMILY_EMITTERS: dict[Family, Callable[[ValueEmitter, Apply], Instruction]] = {
    Family.DERIVATIVE: _derivative,
    Family.BARRIER: _barrier,
    Family.INTERPOLATION: _interpolation,
    Family.ATOMIC: _atomic,
    Family.SUBGROUP: _subgroup,
}
_EMITTERS: dict[Operation, Callable[[ValueEmitter, Apply], Instruction]] = {
    ops.ARRAY_SIZE: _array_size,
    ops.NON_UNIFORM: _non_uniform,
    ops.DEBUG_PRINT: _debug_print,
    EMIT_OUTPUTS: lambda emitter, _: emitter.builder.effect(Op.EmitVertex, None),
    ops.END_PRIMITIVE: lambda emitter, _: emitter.builder.effect(Op.EndPrimitive, None),
}
