"""The instructions for what involves other invocations, the pipeline or the host."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.ir import operations as ops
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Operation
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.tree import STORAGE_SPACES, Apply, Constant
from shaderlang.ir.types import F32, I32, U32, Scalar, atomic_element, scalar_of, with_scalar
from shaderlang.passes.discarding import DEMOTE
from shaderlang.passes.lower_stage_io import EMIT_OUTPUTS
from shaderlang.targets.spirv import operations
from shaderlang.targets.spirv.instructions import Instruction, string
from shaderlang.targets.spirv.opcodes import ByKind, for_integers, for_numbers, pick
from shaderlang.targets.spirv.operations import Emitter
from shaderlang.targets.spirv.spec import Capability, DebugPrintf, Glsl, GroupOperation, MemorySemantics, Op, Scope
from shaderlang.targets.spirv.ssa import Builder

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
    ops.ATOMIC_ADD: for_numbers(Op.AtomicFAddEXT, Op.AtomicIAdd, Op.AtomicIAdd),
    ops.ATOMIC_SUB: for_integers(Op.AtomicISub, Op.AtomicISub),
    ops.ATOMIC_MIN: for_integers(Op.AtomicSMin, Op.AtomicUMin),
    ops.ATOMIC_MAX: for_integers(Op.AtomicSMax, Op.AtomicUMax),
    ops.ATOMIC_AND: Op.AtomicAnd,
    ops.ATOMIC_OR: Op.AtomicOr,
    ops.ATOMIC_XOR: Op.AtomicXor,
    ops.ATOMIC_EXCHANGE: Op.AtomicExchange,
    ops.COMPARE_EXCHANGE: Op.AtomicCompareExchange,
}
_RESOURCES = MemorySemantics.UniformMemory | MemorySemantics.ImageMemory
_ALL_MEMORY = _RESOURCES | MemorySemantics.WorkgroupMemory
_BARRIERS = {ops.WORKGROUP_BARRIER: MemorySemantics.WorkgroupMemory, ops.STORAGE_BARRIER: _RESOURCES}
_FENCES = {ops.MEMORY_FENCE: Scope.Device, ops.WORKGROUP_FENCE: Scope.Workgroup}
_INTERLOCKS = {ops.BEGIN_INTERLOCK: Op.BeginInvocationInterlockEXT, ops.END_INTERLOCK: Op.EndInvocationInterlockEXT}


def _for_bits(integers: int, booleans: int) -> ByKind:
    return {"int": integers, "uint": integers, "bool": booleans}


_COMBINATIONS = {
    "add": for_numbers(Op.GroupNonUniformFAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd),
    "mul": for_numbers(Op.GroupNonUniformFMul, Op.GroupNonUniformIMul, Op.GroupNonUniformIMul),
    "min": for_numbers(Op.GroupNonUniformFMin, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin),
    "max": for_numbers(Op.GroupNonUniformFMax, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax),
    "and": _for_bits(Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformLogicalAnd),
    "or": _for_bits(Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformLogicalOr),
    "xor": _for_bits(Op.GroupNonUniformBitwiseXor, Op.GroupNonUniformLogicalXor),
}
_SPANS = {
    "whole": GroupOperation.Reduce,
    "inclusive": GroupOperation.InclusiveScan,
    "exclusive": GroupOperation.ExclusiveScan,
    "clustered": GroupOperation.ClusteredReduce,
}
_VOTE, _BALLOT = Capability.GroupNonUniformVote, Capability.GroupNonUniformBallot
#: The opcode, the capability, and any literal before the operands.
_EXCHANGES: dict[Operation, tuple[int, ...]] = {
    FUNCTIONS[f"subgroup_{name}"]: row
    for name, row in {
        "elect": (Op.GroupNonUniformElect, Capability.GroupNonUniform),
        "all": (Op.GroupNonUniformAll, _VOTE),
        "any": (Op.GroupNonUniformAny, _VOTE),
        "all_equal": (Op.GroupNonUniformAllEqual, _VOTE),
        "ballot": (Op.GroupNonUniformBallot, _BALLOT),
        "inverse_ballot": (Op.GroupNonUniformInverseBallot, _BALLOT),
        "ballot_bit_extract": (Op.GroupNonUniformBallotBitExtract, _BALLOT),
        "ballot_bit_count": (Op.GroupNonUniformBallotBitCount, _BALLOT, _SPANS["whole"]),
        "ballot_inclusive_bit_count": (Op.GroupNonUniformBallotBitCount, _BALLOT, _SPANS["inclusive"]),
        "ballot_exclusive_bit_count": (Op.GroupNonUniformBallotBitCount, _BALLOT, _SPANS["exclusive"]),
        "ballot_find_lsb": (Op.GroupNonUniformBallotFindLSB, _BALLOT),
        "ballot_find_msb": (Op.GroupNonUniformBallotFindMSB, _BALLOT),
        "broadcast": (Op.GroupNonUniformBroadcast, _BALLOT),
        "broadcast_first": (Op.GroupNonUniformBroadcastFirst, _BALLOT),
        "shuffle": (Op.GroupNonUniformShuffle, Capability.GroupNonUniformShuffle),
        "shuffle_xor": (Op.GroupNonUniformShuffleXor, Capability.GroupNonUniformShuffle),
        "shuffle_up": (Op.GroupNonUniformShuffleUp, Capability.GroupNonUniformShuffleRelative),
        "shuffle_down": (Op.GroupNonUniformShuffleDown, Capability.GroupNonUniformShuffleRelative),
        "quad_broadcast": (Op.GroupNonUniformQuadBroadcast, Capability.GroupNonUniformQuad),
    }.items()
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
    place = node.receiver
    address = emitter.memory.address(emitter.pointer(place))
    scope = Scope.Device if place.root.space in STORAGE_SPACES else Scope.Workgroup
    values = [emitter.value(argument) for argument in node.arguments[1:]]
    return atomic(emitter.builder, node.operation, atomic_element(place.type), address, scope, values)


def atomic(
    builder: Builder, method: Operation, scalar: Scalar, address: Instruction, scope: int, values: Sequence[Instruction]
) -> Instruction:
    pool, op = builder.pool, pick(_ATOMICS[method], scalar)
    # SPIR-V takes the desired value before the expected one, and an ordering for each outcome.
    relaxed = [pool.unsigned(MemorySemantics.Relaxed)] * max(len(values), 1)
    type = None if method is ops.ATOMIC_STORE else pool.type(scalar)
    made = builder.effect(op, type, address, pool.unsigned(scope), *relaxed, *reversed(values))
    if op == Op.AtomicFAddEXT:
        return builder.needing(made, Capability.AtomicFloat32AddEXT)
    return builder.needing(made, Capability.Int64Atomics) if scalar.bits == 64 else made


def _wait(builder: Builder, scope: int, memory: int) -> Instruction:
    pool = builder.pool
    semantics = pool.unsigned(MemorySemantics.AcquireRelease | memory)
    return builder.effect(Op.ControlBarrier, None, pool.unsigned(scope), pool.unsigned(scope), semantics)


def _barrier(emitter: ValueEmitter, node: Apply) -> Instruction:
    return _wait(emitter.builder, Scope.Workgroup, _BARRIERS[node.operation])


def _subgroup_barrier(emitter: ValueEmitter, node: Apply) -> Instruction:
    made = _wait(emitter.builder, Scope.Subgroup, _ALL_MEMORY)
    return emitter.builder.needing(made, Capability.GroupNonUniform, span=node.span)


def _uniform_load(emitter: ValueEmitter, node: Apply) -> Instruction:
    location = emitter.locate(node.receiver)
    _wait(emitter.builder, Scope.Workgroup, MemorySemantics.WorkgroupMemory)
    value = emitter.read(node.receiver, location)
    _wait(emitter.builder, Scope.Workgroup, MemorySemantics.WorkgroupMemory)
    return value


def _fence(emitter: ValueEmitter, node: Apply) -> Instruction:
    scope, semantics = map(
        emitter.pool.unsigned, (_FENCES[node.operation], MemorySemantics.AcquireRelease | _ALL_MEMORY)
    )
    return emitter.builder.effect(Op.MemoryBarrier, None, scope, semantics)


def _clock(emitter: ValueEmitter, node: Apply) -> Instruction:
    made = emitter.builder.effect(Op.ReadClockKHR, emitter.pool.type(node.type), emitter.pool.unsigned(Scope.Subgroup))
    return emitter.builder.needing(made, Capability.ShaderClockKHR)


def _reduction(emitter: ValueEmitter, node: Apply) -> Instruction:
    reduction = ops.REDUCTIONS[node.operation]
    capability = (
        Capability.GroupNonUniformClustered if reduction.span == "clustered" else Capability.GroupNonUniformArithmetic
    )
    return _subgroup(
        emitter, node, pick(_COMBINATIONS[reduction.combination], node.type), capability, _SPANS[reduction.span]
    )


def _exchange(emitter: ValueEmitter, node: Apply) -> Instruction:
    return _subgroup(emitter, node, *_EXCHANGES[node.operation])


def _quad_swap(emitter: ValueEmitter, node: Apply) -> Instruction:
    with_direction = node.with_arguments([*node.arguments, Constant(U32, ops.QUAD_SWAPS.index(node.operation))])
    return _subgroup(emitter, with_direction, Op.GroupNonUniformQuadSwap, Capability.GroupNonUniformQuad)


def _subgroup(emitter: ValueEmitter, node: Apply, op: int, capability: int, *literals: int) -> Instruction:
    values = [emitter.value(argument) for argument in node.arguments]
    operands = [emitter.pool.unsigned(Scope.Subgroup), *literals, *values]
    made = emitter.builder.add(op, emitter.pool.type(node.type), operands)
    return emitter.builder.needing(made, capability, span=node.span)


def _array_size(emitter: ValueEmitter, node: Apply) -> Instruction:
    pointer = emitter.pointer(node.receiver)
    *buffer, member = pointer.indices
    block = emitter.memory.chain(pointer, emitter.pool.block_of(node.receiver.root), buffer) if buffer else pointer.base
    return emitter.builder.pure(Op.ArrayLength, emitter.pool.type(U32), block, member.operands[0])


def _non_uniform(emitter: ValueEmitter, node: Apply) -> Instruction:
    # A copy, so that other uses of the index are not marked.
    copy = emitter.builder.pure(Op.CopyObject, emitter.pool.type(node.type), emitter.value(node.arguments[0]))
    emitter.builder.mark_non_uniform(copy)
    return emitter.builder.needing(copy, Capability.ShaderNonUniform)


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
    **dict.fromkeys(_FENCES, _fence),
    **dict.fromkeys(_INTERLOCKS, lambda emitter, node: emitter.builder.effect(_INTERLOCKS[node.operation], None)),
    **dict.fromkeys(ops.REDUCTIONS, _reduction),
    **dict.fromkeys(ops.QUAD_SWAPS, _quad_swap),
    ops.SUBGROUP_BARRIER: _subgroup_barrier,
    ops.UNIFORM_LOAD: _uniform_load,
    ops.CLOCK: _clock,
    **dict.fromkeys(_EXCHANGES, _exchange),
    ops.ARRAY_SIZE: _array_size,
    ops.NON_UNIFORM: _non_uniform,
    ops.DEBUG_PRINT: _debug_print,
    DEMOTE: _demote,
    EMIT_OUTPUTS: lambda emitter, _: emitter.builder.effect(Op.EmitVertex, None),
    ops.END_PRIMITIVE: lambda emitter, _: emitter.builder.effect(Op.EndPrimitive, None),
}
