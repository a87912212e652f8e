"""The instructions for the methods of images."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.ir import images
from shaderlang.ir import operations as ops
from shaderlang.ir.attributes import MEDIUMP
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Constant, Place
from shaderlang.ir.types import F32, I32, vector
from shaderlang.link.bindings import descriptor_of
from shaderlang.targets.spirv import invocations
from shaderlang.targets.spirv.instructions import Instruction, Word
from shaderlang.targets.spirv.spec import Capability, ImageOperands, Op, Scope, StorageClass
from shaderlang.targets.spirv.ssa import Builder

if TYPE_CHECKING:
    from shaderlang.targets.spirv.operations import Emitter
    from shaderlang.targets.spirv.values import ValueEmitter

_INSTRUCTIONS = {
    ops.SAMPLE: Op.ImageSampleImplicitLod,
    ops.SAMPLE_BIAS: Op.ImageSampleImplicitLod,
    ops.SAMPLE_LEVEL: Op.ImageSampleExplicitLod,
    ops.SAMPLE_GRAD: Op.ImageSampleExplicitLod,
    ops.GATHER: Op.ImageGather,
    ops.COMPARE: Op.ImageSampleDrefImplicitLod,
    ops.COMPARE_LEVEL_ZERO: Op.ImageSampleDrefExplicitLod,
    ops.GATHER_COMPARE: Op.ImageDrefGather,
    ops.FETCH: Op.ImageFetch,
    ops.READ_ATTACHMENT: Op.ImageRead,
    ops.READ: Op.ImageRead,
    ops.WRITE: Op.ImageWrite,
}
#: The arguments that follow a mask, in the order of their bits.
_OPTIONAL = {
    "bias": ImageOperands.Bias,
    "level": ImageOperands.Lod,
    "dx": ImageOperands.Grad,
    "dy": ImageOperands.Grad,
    "offset": ImageOperands.ConstOffset,
    "run-time offset": ImageOperands.Offset,
    "sample": ImageOperands.Sample,
}
_WITHOUT_FORMAT = {
    ops.READ: Capability.StorageImageReadWithoutFormat,
    ops.WRITE: Capability.StorageImageWriteWithoutFormat,
}
_QUERIES = {ops.LEVELS: Op.ImageQueryLevels, ops.SAMPLES: Op.ImageQuerySamples, ops.QUERY_LEVEL: Op.ImageQueryLod}
#: By the kind of descriptor, the capabilities for a run-time index into an array of them, and for a non-uniform one.
_SAMPLED = (Capability.SampledImageArrayDynamicIndexing, Capability.SampledImageArrayNonUniformIndexing)
_INDEXING = {
    **dict.fromkeys(["sampler", "sampled image", "combined image sampler"], _SAMPLED),
    "storage image": (Capability.StorageImageArrayDynamicIndexing, Capability.StorageImageArrayNonUniformIndexing),
    "uniform buffer": (Capability.UniformBufferArrayDynamicIndexing, Capability.UniformBufferArrayNonUniformIndexing),
    "storage buffer": (Capability.StorageBufferArrayDynamicIndexing, Capability.StorageBufferArrayNonUniformIndexing),
    "input attachment": (
        Capability.InputAttachmentArrayDynamicIndexing,
        Capability.InputAttachmentArrayNonUniformIndexing,
    ),
    "uniform texel buffer": (
        Capability.UniformTexelBufferArrayDynamicIndexing,
        Capability.UniformTexelBufferArrayNonUniformIndexing,
    ),
    "storage texel buffer": (
        Capability.StorageTexelBufferArrayDynamicIndexing,
        Capability.StorageTexelBufferArrayNonUniformIndexing,
    ),
    "acceleration structure": (Capability.Shader, Capability.Shader),
}


def _method(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, pool = emitter.builder, emitter.pool
    method, result = node.operation, pool.type(node.type)
    call = images.ImageOperands(node)
    place, image, sampler, arguments = call.image, call.type, call.sampler, call.arguments
    handles = [load_handle(emitter, each) for each in (place, sampler) if each]
    values = {name: emitter.value(argument) for name, argument in arguments.items()}

    # Made only now, since an `OpSampledImage` must be in the block that uses it.
    handle = handles[0]
    if sampler:
        handle = builder.add(Op.SampledImage, pool.sampled_image(image), handles)
    elif image.kind == "sampler" and not method.takes_sampler:
        handle = builder.add(Op.Image, pool.image(image), handles)
    if any(is_non_uniform(each) for each in (place, sampler) if each):
        builder.mark_non_uniform(handle)

    if method is ops.IMAGE_SIZE or method in _QUERIES:
        op = _QUERIES.get(method) or (Op.ImageQuerySizeLod if values else Op.ImageQuerySize)
        return builder.needing(builder.add(op, result, [handle, *values.values()]), Capability.ImageQuery)
    if method is ops.COMPARE_LEVEL_ZERO:
        values["level"] = pool.constant(F32, 0.0)
    if method is ops.READ_ATTACHMENT:
        values["texel"] = pool.constant(vector(I32, 2), (0, 0))
    if "index" in values:
        values["sample" if image.shape.is_multisampled else "level"] = values.pop("index")
    if call.has_run_time_offset:
        values["run-time offset"] = values.pop("offset")
    optional = {name: values.pop(name) for name in _OPTIONAL if name in values}
    operands: list[Word] = [handle, *values.values()]
    if optional:
        operands += [sum({_OPTIONAL[name] for name in optional}), *optional.values()]
    made = (
        builder.effect(Op.ImageWrite, None, *operands)
        if method is ops.WRITE
        else builder.add(_INSTRUCTIONS[method], result, operands)
    )
    if call.has_run_time_offset:
        builder.needing(made, Capability.ImageGatherExtended)
    if MEDIUMP in place.root.attributes and node.type.size:
        made = emitter.qualified(place.root.attributes, node.type, made)
    return builder.needing(made, _WITHOUT_FORMAT[method]) if method in _WITHOUT_FORMAT and not image.format else made


def _atomic(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, pool, call = emitter.builder, emitter.pool, images.ImageOperands(node)
    image = _address(emitter, call.image)
    texel, *values = map(emitter.value, call.arguments.values())
    sample = values.pop(0) if call.type.shape.is_multisampled else pool.unsigned(0)
    type = pool.pointer(StorageClass.Image, pool.type(call.type.component))
    address = builder.add(Op.ImageTexelPointer, type, [image, texel, sample])
    if is_non_uniform(call.image):
        builder.mark_non_uniform(address)
    return invocations.atomic(
        builder, ops.IMAGE_ATOMICS[node.operation], call.type.component, address, Scope.Device, values
    )


def is_non_uniform(place: Place) -> bool:
    return any(isinstance(step, Apply) and step.operation is ops.NON_UNIFORM for step in place.path)


def note_indexing(builder: Builder, place: Place, user: Instruction) -> None:
    """Ask for what the index of a place into an array of resources needs, as long as an instruction lives."""
    dynamic, non_uniform = _INDEXING[descriptor_of(place.root)]
    if is_non_uniform(place):
        builder.needing(user, Capability.ShaderNonUniform, non_uniform)
    elif not isinstance(place.path[0], Constant):
        builder.needing(user, dynamic)


def _address(emitter: ValueEmitter, place: Place) -> Instruction:
    address = emitter.memory.address(emitter.pointer(place))
    if place.path:
        note_indexing(emitter.builder, place, address)
    if is_non_uniform(place):
        emitter.builder.mark_non_uniform(address)
    return address


def load_handle(emitter: ValueEmitter, place: Place) -> Instruction:
    address = _address(emitter, place)
    handle = emitter.builder.load_once(emitter.pool.type(place.type), address, address)
    if is_non_uniform(place):
        emitter.builder.mark_non_uniform(handle)
    return handle


EMITTERS: dict[Operation, Emitter] = {
    **dict.fromkeys([*_INSTRUCTIONS, *_QUERIES, ops.IMAGE_SIZE], _method),
    **dict.fromkeys(ops.IMAGE_ATOMICS, _atomic),
}
