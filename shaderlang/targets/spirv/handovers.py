"""The instructions of mesh stages, ray stages and ray queries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.ir import operations as ops
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Operation
from shaderlang.ir.operations import OPERATIONS
from shaderlang.ir.tree import Apply, Value, as_place
from shaderlang.ir.types import U32, VOID
from shaderlang.targets.spirv import composites, images
from shaderlang.targets.spirv.instructions import Instruction
from shaderlang.targets.spirv.memory import Pointer
from shaderlang.targets.spirv.spec import (
    Capability,
    Op,
    RayQueryCandidateIntersectionType,
    RayQueryCommittedIntersectionType,
    RayQueryIntersection,
    StorageClass,
)

if TYPE_CHECKING:
    from shaderlang.targets.spirv.operations import Emitter
    from shaderlang.targets.spirv.values import ValueEmitter

_ENDINGS = {ops.IGNORE_HIT: Op.IgnoreIntersectionKHR, ops.ACCEPT_HIT_AND_END: Op.TerminateRayKHR}
_QUERY_METHODS = {
    OPERATIONS[f"ray_query.{word}"]: op
    for word, op in {
        "Proceed": Op.RayQueryProceedKHR,
        "Terminate": Op.RayQueryTerminateKHR,
        "ConfirmHit": Op.RayQueryConfirmIntersectionKHR,
        "GenerateHit": Op.RayQueryGenerateIntersectionKHR,
        "CandidateIsOpaque": Op.RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        "TMin": Op.RayQueryGetRayTMinKHR,
        "Flags": Op.RayQueryGetRayFlagsKHR,
        "WorldRayOrigin": Op.RayQueryGetWorldRayOriginKHR,
        "WorldRayDirection": Op.RayQueryGetWorldRayDirectionKHR,
    }.items()
}
_OF_INTERSECTIONS = {
    "Distance": Op.RayQueryGetIntersectionTKHR,
    "InstanceIndex": Op.RayQueryGetIntersectionInstanceIdKHR,
    "InstanceCustomIndex": Op.RayQueryGetIntersectionInstanceCustomIndexKHR,
    "RecordOffset": Op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
    "GeometryIndex": Op.RayQueryGetIntersectionGeometryIndexKHR,
    "PrimitiveIndex": Op.RayQueryGetIntersectionPrimitiveIndexKHR,
    "Barycentrics": Op.RayQueryGetIntersectionBarycentricsKHR,
    "IsFrontFace": Op.RayQueryGetIntersectionFrontFaceKHR,
    "ObjectRayOrigin": Op.RayQueryGetIntersectionObjectRayOriginKHR,
    "ObjectRayDirection": Op.RayQueryGetIntersectionObjectRayDirectionKHR,
    "ObjectToWorld": Op.RayQueryGetIntersectionObjectToWorldKHR,
    "WorldToObject": Op.RayQueryGetIntersectionWorldToObjectKHR,
    "TriangleVertexPositions": Op.RayQueryGetIntersectionTriangleVertexPositionsKHR,
}
#: By whether it is the candidate that is asked about.
_INTERSECTIONS = {
    True: RayQueryIntersection.RayQueryCandidateIntersectionKHR,
    False: RayQueryIntersection.RayQueryCommittedIntersectionKHR,
}
_TRIANGLES = {
    True: RayQueryCandidateIntersectionType.RayQueryCandidateIntersectionTriangleKHR,
    False: RayQueryCommittedIntersectionType.RayQueryCommittedIntersectionTriangleKHR,
}
_CULLS_PRIMITIVES = ops.RAY_FLAGS["SkipTriangles"] | ops.RAY_FLAGS["SkipAABBs"]
#: The operands that the bits of a result come from. A phi is not here, since that of a loop is not finished yet.
_FLAG_OPERANDS = {Op.BitwiseOr: slice(2), Op.BitwiseAnd: slice(2), Op.Select: slice(1, 3), Op.Bitcast: slice(1)}
_DEEPEST_FLAGS = 8


def _launch(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, groups = emitter.builder, emitter.value(node.arguments[0])
    payloads = [emitter.pool.variable(as_place(each).root) for each in node.arguments[1:]]
    builder.end(Op.EmitMeshTasksEXT, *[composites.extract(builder, groups, axis) for axis in range(3)], *payloads)
    return emitter.pool.void


def _set_counts(emitter: ValueEmitter, node: Apply) -> Instruction:
    return emitter.builder.effect(Op.SetMeshOutputsEXT, None, *map(emitter.value, node.arguments[1:]))


def _ending(emitter: ValueEmitter, node: Apply) -> Instruction:
    emitter.builder.end(_ENDINGS[node.operation])
    return emitter.pool.void


def _report_hit(emitter: ValueEmitter, node: Apply) -> Instruction:
    t, kind, *attribute = map(emitter.value, node.arguments)
    if attribute:
        variable = emitter.pool.exchange(StorageClass.HitAttributeKHR, node.arguments[2].type)
        emitter.builder.effect(Op.Store, None, variable, *attribute)
    return emitter.builder.effect(Op.ReportIntersectionKHR, emitter.pool.type(node.type), t, kind)


class _Lent:
    """An `inout` argument, which another stage works on in a variable of its own."""

    def __init__(self, emitter: ValueEmitter, argument: Value, storage: int) -> None:
        self._emitter = emitter
        self._place = as_place(argument)
        self._location = emitter.locate(self._place)
        self._value = emitter.read(self._place, self._location)
        self._copy = Pointer(emitter.pool.exchange(storage, argument.type), argument.type, storage)

    def to(self, op: int, *operands: Instruction) -> Instruction:
        emitter = self._emitter
        emitter.memory.store(self._copy, self._value)
        made = emitter.builder.effect(op, None, *operands, self._copy.base)
        emitter.write(self._place, self._location, emitter.memory.load(self._copy))
        return made


def _call_shader(emitter: ValueEmitter, node: Apply) -> Instruction:
    index = emitter.value(node.arguments[0])
    return _Lent(emitter, node.arguments[1], StorageClass.CallableDataKHR).to(Op.ExecuteCallableKHR, index)


def _ray(emitter: ValueEmitter, node: Apply) -> tuple[Instruction, list[Instruction]]:
    """The acceleration structure, and the ray in SPIR-V's order."""
    scene = images.load_handle(emitter, node.receiver)
    origin, direction, tmin, tmax = map(emitter.value, node.arguments[1:5])
    return scene, [origin, tmin, direction, tmax]


def _may_cull(flags: Instruction, depth: int = 0) -> bool:
    """Whether the flags may skip a kind of primitive, as any that come from elsewhere may."""
    if flags.op == Op.Constant:
        return bool(flags.operands[0] & _CULLS_PRIMITIVES)
    if depth == _DEEPEST_FLAGS or flags.op not in _FLAG_OPERANDS:
        return True
    answers = [_may_cull(each, depth + 1) for each in flags.operands[_FLAG_OPERANDS[flags.op]]]
    return all(answers) if flags.op == Op.BitwiseAnd else any(answers)


def _note_flags(emitter: ValueEmitter, made: Instruction, flags: Instruction) -> Instruction:
    return emitter.builder.needing(made, Capability.RayTraversalPrimitiveCullingKHR) if _may_cull(flags) else made


def _trace(emitter: ValueEmitter, node: Apply) -> Instruction:
    scene, ray = _ray(emitter, node)
    lent = _Lent(emitter, node.arguments[5], StorageClass.RayPayloadKHR)
    flags, *numbers = map(emitter.value, node.arguments[6:])
    return _note_flags(emitter, lent.to(Op.TraceRayKHR, scene, flags, *numbers, *ray), flags)


def start_query(emitter: ValueEmitter, query: Pointer, node: Apply) -> None:
    scene, ray = _ray(emitter, node)
    flags, mask = map(emitter.value, node.arguments[5:])
    made = emitter.builder.effect(Op.RayQueryInitializeKHR, None, query.base, scene, flags, mask, *ray)
    _note_flags(emitter, made, flags)


def _query_method(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, op = emitter.builder, _QUERY_METHODS[node.operation]
    operands = [emitter.pointer(node.receiver).base, *map(emitter.value, node.arguments[1:])]
    type = None if node.type is VOID else emitter.pool.type(node.type)
    return builder.effect(op, type, *operands) if node.operation.writes else builder.add(op, type, operands)


def _kind(emitter: ValueEmitter, node: Apply, is_candidate: bool) -> Instruction:
    operands = [emitter.pointer(node.receiver).base, emitter.pool.unsigned(_INTERSECTIONS[is_candidate])]
    return emitter.builder.add(Op.RayQueryGetIntersectionTypeKHR, emitter.pool.type(U32), operands)


def _has_hit(emitter: ValueEmitter, node: Apply) -> Instruction:
    nothing = emitter.pool.unsigned(RayQueryCommittedIntersectionType.RayQueryCommittedIntersectionNoneKHR)
    return emitter.builder.pure(Op.INotEqual, emitter.pool.type(node.type), _kind(emitter, node, False), nothing)


def _of_intersection(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, pool = emitter.builder, emitter.pool
    word, is_candidate = ops.HIT_QUERIES[node.operation]
    if word == "IsTriangle":
        return builder.pure(
            Op.IEqual, pool.type(node.type), _kind(emitter, node, is_candidate), pool.unsigned(_TRIANGLES[is_candidate])
        )
    operands = [emitter.pointer(node.receiver).base, pool.unsigned(_INTERSECTIONS[is_candidate])]
    made = builder.add(_OF_INTERSECTIONS[word], pool.type(node.type), operands)
    fetches = Feature.POSITION_FETCH in node.operation.features
    return builder.needing(made, Capability.RayQueryPositionFetchKHR) if fetches else made


EMITTERS: dict[Operation, Emitter] = {
    **dict.fromkeys(_ENDINGS, _ending),
    **dict.fromkeys(_QUERY_METHODS, _query_method),
    **dict.fromkeys(ops.HIT_QUERIES, _of_intersection),
    OPERATIONS["ray_query.HasHit"]: _has_hit,
    ops.LAUNCH_MESHES: _launch,
    ops.SET_COUNTS: _set_counts,
    ops.REPORT_HIT: _report_hit,
    ops.CALL_SHADER: _call_shader,
    ops.TRACE: _trace,
}
