"""The instructions for what involves other invocations, the pipeline or the host."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.ir import operations as ops
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Operation
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.tree import Apply, Constant
from shaderlang.ir.types import F32, I32, U32, VOID, Scalar, atomic_element, scalar_of, with_scalar
from shaderlang.passes.discarding import DEMOTE
from shaderlang.passes.lower_stage_io import EMIT_OUTPUTS
from shaderlang.targets.spirv import operations
from shaderlang.targets.spirv.instructions import Instruction, string
from shaderlang.targets.spirv.operations import ByKind, Emitter, for_integers, for_numbers, pick
from shaderlang.targets.spirv.spec import Capability, DebugPrintf, Glsl, GroupOperation, MemorySemantics, Op, Scope

if TYPE_CHECKING:
    from shaderlang.targets.spirv.values import ValueEmitter

_DERIVATIVES = {
    FUNCTIONS["ddx"]: Op.DPdx,
    FUNCTIONS["ddxcoarse"]: Op.DPdxCoarse,
    FUNCTIONS["ddxfine"]: Op.DPdxFine,
    FUNCTIONS["ddy"]: Op.DPdy,
    FUNCTIONS["ddycoarse"]: Op.DPdyCoarse,
    FUNCTIONS["ddyfine"]: Op.DPdyFine,
    FUNCTIONS["fwidth"]: Op.Fwidth,
    FUNCTIONS["fwidthcoarse"]: Op.FwidthCoarse,
    FUNCTIONS["fwidthfine"]: Op.FwidthFine,
}
_INTERPOLATIONS = {
    FUNCTIONS["interpolate_at_centroid"]: Glsl.InterpolateAtCentroid,
    FUNCTIONS["interpolate_at_sample"]: Glsl.InterpolateAtSample,
    FUNCTIONS["interpolate_at_offset"]: Glsl.InterpolateAtOffset,
}
_ATOMICS: dict[Operation, int | ByKind] = {
    ops.ATOMIC_LOAD: Op.AtomicLoad,
    ops.ATOMIC_STORE: Op.AtomicStore,
    ops.ATOMIC_ADD: for_integers(Op.AtomicIAdd, Op.AtomicIAdd),
    ops.ATOMIC_SUB: for_integers(Op.AtomicISub, Op.AtomicISub),
    ops.ATOMIC_MIN: for_integers(Op.AtomicSMin, Op.AtomicUMin),
    ops.ATOMIC_MAX: for_integers(Op.AtomicSMax, Op.AtomicUMax),
    ops.ATOMIC_AND: Op.AtomicAnd,
    ops.ATOMIC_OR: Op.AtomicOr,
    ops.ATOMIC_XOR: Op.AtomicXor,
    ops.ATOMIC_EXCHANGE: Op.AtomicExchange,
    ops.COMPARE_EXCHANGE: Op.AtomicCompareExchange,
}
#: By the width of an atomic.
_ATOMIC_CAPABILITIES: dict[int, tuple[int, ...]] = {32: ()}
_BARRIERS = {
    ops.WORKGROUP_BARRIER: MemorySemantics.WorkgroupMemory,
    ops.STORAGE_BARRIER: MemorySemantics.UniformMemory | MemorySemantics.ImageMemory,
}
_SUM = for_numbers(Op.GroupNonUniformFAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd)
_PRODUCT = for_numbers(Op.GroupNonUniformFMul, Op.GroupNonUniformIMul, Op.GroupNonUniformIMul)
_LEAST = for_numbers(Op.GroupNonUniformFMin, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin)
_GREATEST = for_numbers(Op.GroupNonUniformFMax, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax)
_REDUCTIONS = {
    FUNCTIONS["subgroup_add"]: (_SUM, GroupOperation.Reduce),
    FUNCTIONS["subgroup_inclusive_add"]: (_SUM, GroupOperation.InclusiveScan),
    FUNCTIONS["subgroup_exclusive_add"]: (_SUM, GroupOperation.ExclusiveScan),
    FUNCTIONS["subgroup_mul"]: (_PRODUCT, GroupOperation.Reduce),
    FUNCTIONS["subgroup_min"]: (_LEAST, GroupOperation.Reduce),
    FUNCTIONS["subgroup_max"]: (_GREATEST, GroupOperation.Reduce),
}
_EXCHANGES = {
    FUNCTIONS["subgroup_elect"]: (Op.GroupNonUniformElect, Capability.GroupNonUniform),
    FUNCTIONS["subgroup_all"]: (Op.GroupNonUniformAll, Capability.GroupNonUniformVote),
    FUNCTIONS["subgroup_any"]: (Op.GroupNonUniformAny, Capability.GroupNonUniformVote),
    FUNCTIONS["subgroup_ballot"]: (Op.GroupNonUniformBallot, Capability.GroupNonUniformBallot),
    FUNCTIONS["subgroup_broadcast"]: (Op.GroupNonUniformBroadcast, Capability.GroupNonUniformBallot),
    FUNCTIONS["subgroup_broadcast_first"]: (Op.GroupNonUniformBroadcastFirst, Capability.GroupNonUniformBallot),
    FUNCTIONS["subgroup_shuffle"]: (Op.GroupNonUniformShuffle, Capability.GroupNonUniformShuffle),
}
_DEBUG_PRINTF_SET = "NonSemantic.DebugPrintf"


def _derivative(emitter: ValueEmitter, node: Apply) -> Instruction:
    # Vulkan has derivatives of 32-bit floats only.
    builder, wide = emitter.builder, with_scalar(node.type, F32)
    operand = operations.convert(builder, wide, node.type, emitter.value(node.arguments[0]))
    made = builder.add(_DERIVATIVES[node.operation], emitter.pool.type(wide), [operand])
    if Feature.DERIVATIVE_CONTROL in node.operation.features:
        builder.needing(made, Capability.DerivativeControl)
    return operations.convert(builder, node.type, wide, made)


def _interpolation(emitter: ValueEmitter, node: Apply) -> Instruction:
    pool = emitter.pool
    operands = [emitter.memory.address(emitter.pointer(node.receiver)), *map(emitter.value, node.arguments[1:])]
    made = emitter.builder.add(
        Op.ExtInst, pool.type(node.type), [pool.glsl, _INTERPOLATIONS[node.operation], *operands]
    )
    return emitter.builder.needing(made, Capability.InterpolationFunction)


def _atomic(emitter: ValueEmitter, node: Apply) -> Instruction:
    pool, place = emitter.pool, node.receiver
    address = emitter.memory.address(emitter.pointer(place))
    # SPIR-V takes the desired value before the expected one, and an ordering for each outcome.
    values = [emitter.value(argument) for argument in node.arguments[1:]][::-1]
    relaxed = [pool.unsigned(MemorySemantics.Relaxed)] * max(len(values), 1)
    scope = pool.unsigned(Scope.Workgroup if place.root.space == "workgroup" else Scope.Device)
    scalar, type = atomic_element(place.type), None if node.type is VOID else pool.type(node.type)
    made = emitter.builder.effect(pick(_ATOMICS[node.operation], scalar), type, address, scope, *relaxed, *values)
    return emitter.builder.needing(made, *_ATOMIC_CAPABILITIES[scalar.bits])


def _barrier(emitter: ValueEmitter, node: Apply) -> Instruction:
    scope = emitter.pool.unsigned(Scope.Workgroup)
    semantics = emitter.pool.unsigned(MemorySemantics.AcquireRelease | _BARRIERS[node.operation])
    return emitter.builder.effect(Op.ControlBarrier, None, scope, scope, semantics)


def _reduction(emitter: ValueEmitter, node: Apply) -> Instruction:
    choices, group_operation = _REDUCTIONS[node.operation]
    return _subgroup(emitter, node, pick(choices, node.type), Capability.GroupNonUniformArithmetic, group_operation)


def _exchange(emitter: ValueEmitter, node: Apply) -> Instruction:
    return _subgroup(emitter, node, *_EXCHANGES[node.operation])


def _subgroup(emitter: ValueEmitter, node: Apply, op: int, capability: int, *literals: int) -> Instruction:
    values = [emitter.value(argument) for argument in node.arguments]
    operands = [emitter.pool.unsigned(Scope.Subgroup), *literals, *values]
    made = emitter.builder.add(op, emitter.pool.type(node.type), operands)
    return emitter.builder.needing(made, capability, span=node.span)


def _array_size(emitter: ValueEmitter, node: Apply) -> Instruction:
    pointer = emitter.pointer(node.receiver)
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
        scalar, letters = _printed_as(scalar_of(type))
        values.append(operations.convert(builder, with_scalar(type, scalar), type, emitter.value(argument)))
        text += f"%{f'v{type.size}' if type.size > 1 else ''}{letters}{piece}"
    if not pool.debug:
        return pool.void
    printf = pool.shared(Op.ExtInstImport, None, *string(_DEBUG_PRINTF_SET))
    template = pool.shared(Op.String, None, *string(text))
    return builder.effect(Op.ExtInst, pool.void, printf, DebugPrintf.DebugPrintf, template, *values)


def _printed_as(scalar: Scalar) -> tuple[Scalar, str]:
    """The type in which `DebugPrintf` takes a scalar, and its conversion specifier."""
    if scalar.is_float:
        return F32, "f"
    if scalar.bits > 32:
        return scalar, "ld" if scalar.is_signed else "lu"
    return (I32, "d") if scalar.is_signed else (U32, "u")


def _demote(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder = emitter.builder
    return builder.needing(builder.effect(Op.DemoteToHelperInvocation, None), Capability.DemoteToHelperInvocation)


EMITTERS: dict[Operation, Emitter] = {
    **dict.fromkeys(_DERIVATIVES, _derivative),
    **dict.fromkeys(_INTERPOLATIONS, _interpolation),
    **dict.fromkeys(_ATOMICS, _atomic),
    **dict.fromkeys(_BARRIERS, _barrier),
    **dict.fromkeys(_REDUCTIONS, _reduction),
    **dict.fromkeys(_EXCHANGES, _exchange),
    ops.ARRAY_SIZE: _array_size,
    ops.NON_UNIFORM: _non_uniform,
    ops.DEBUG_PRINT: _debug_print,
    DEMOTE: _demote,
    EMIT_OUTPUTS: lambda emitter, _: emitter.builder.effect(Op.EmitVertex, None),
    ops.END_PRIMITIVE: lambda emitter, _: emitter.builder.effect(Op.EndPrimitive, None),
}
