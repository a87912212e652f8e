"""The instructions for the methods of images."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.ir import images
from shaderlang.ir import operations as ops
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Constant, Place
from shaderlang.ir.types import F32, Image
from shaderlang.targets.spirv.instructions import Instruction, Word
from shaderlang.targets.spirv.spec import Capability, ImageOperands, Op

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
    ops.FETCH: Op.ImageFetch,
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
    "sample": ImageOperands.Sample,
}
_WITHOUT_FORMAT = {
    ops.READ: Capability.StorageImageReadWithoutFormat,
    ops.WRITE: Capability.StorageImageWriteWithoutFormat,
}


def _method(emitter: ValueEmitter, node: Apply) -> Instruction:
    builder, pool = emitter.builder, emitter.pool
    method, result = node.operation, pool.type(node.type)
    call = images.ImageOperands(node)
    place, image, sampler, arguments = call.image, call.type, call.sampler, call.arguments
    handles = [_handle(emitter, each) for each in (place, sampler) if each]
    values = {name: emitter.value(argument) for name, argument in arguments.items()}

    # Made only now, since an `OpSampledImage` must be in the block that uses it.
    handle = handles[0]
    if sampler:
        handle = builder.add(Op.SampledImage, pool.sampled_image(image), handles)
    elif image.kind == "sampler" and not method.takes_sampler:
        handle = builder.add(Op.Image, pool.image(image), handles)
    if any(_is_non_uniform(each) for each in (place, sampler) if each):
        builder.mark_non_uniform(handle)

    if method in (ops.IMAGE_SIZE, ops.LEVELS):
        op = Op.ImageQueryLevels if method is ops.LEVELS else Op.ImageQuerySizeLod if values else Op.ImageQuerySize
        return builder.needing(builder.add(op, result, [handle, *values.values()]), Capability.ImageQuery)
    if method is ops.COMPARE_LEVEL_ZERO:
        values["level"] = pool.constant(F32, 0.0)
    if method is ops.FETCH:
        values["sample" if image.shape.is_multisampled else "level"] = values.pop("index")
    optional = {name: values.pop(name) for name in _OPTIONAL if name in values}
    operands: list[Word] = [handle, *values.values()]
    if optional:
        operands += [sum({_OPTIONAL[name] for name in optional}), *optional.values()]
    made = (
        builder.effect(Op.ImageWrite, None, *operands)
        if method is ops.WRITE
        else builder.add(_INSTRUCTIONS[method], result, operands)
    )
    return builder.needing(made, _WITHOUT_FORMAT[method]) if method in _WITHOUT_FORMAT and not image.format else made


def _is_non_uniform(place: Place) -> bool:
    return any(isinstance(step, Apply) and step.operation is ops.NON_UNIFORM for step in place.path)


def _handle(emitter: ValueEmitter, place: Place) -> Instruction:
    builder = emitter.builder
    address = emitter.memory.address(emitter.pointer(place))
    handle = builder.add(Op.Load, emitter.pool.type(place.type), [address])
    is_storage = isinstance(place.type, Image) and place.type.kind == "texture"
    if _is_non_uniform(place):
        builder.mark_non_uniform(address)
        builder.mark_non_uniform(handle)
        indexing = (
            Capability.StorageImageArrayNonUniformIndexing
            if is_storage
            else Capability.SampledImageArrayNonUniformIndexing
        )
        builder.needing(handle, Capability.ShaderNonUniform, indexing)
    elif place.path and not isinstance(place.path[0], Constant):
        builder.needing(
            handle,
            Capability.StorageImageArrayDynamicIndexing if is_storage else Capability.SampledImageArrayDynamicIndexing,
        )
    return handle


EMITTERS: dict[Operation, Emitter] = dict.fromkeys([*_INSTRUCTIONS, ops.IMAGE_SIZE, ops.LEVELS], _method)
