"""The instructions for the methods of images."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.ir.intrinsics import image_operands, samples
from shaderlang.ir.tree import Constant, Operation, Place
from shaderlang.ir.types import F32, Image
from shaderlang.targets.spirv.instructions import Instruction, Word
from shaderlang.targets.spirv.spec import Capability, ImageOperands, Op

if TYPE_CHECKING:
    from shaderlang.targets.spirv.values import ValueEmitter

_INSTRUCTIONS = {
    "Sample": Op.ImageSampleImplicitLod,
    "SampleBias": Op.ImageSampleImplicitLod,
    "SampleLevel": Op.ImageSampleExplicitLod,
    "SampleGrad": Op.ImageSampleExplicitLod,
    "Gather": Op.ImageGather,
    "SampleDepthComp": Op.ImageSampleDrefImplicitLod,
    "SampleDepthCompLevelZero": Op.ImageSampleDrefExplicitLod,
    "Fetch": Op.ImageFetch,
    "Read": Op.ImageRead,
    "Write": Op.ImageWrite,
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
_WITHOUT_FORMAT = {"Read": Capability.StorageImageReadWithoutFormat, "Write": Capability.StorageImageWriteWithoutFormat}


def emit(emitter: ValueEmitter, node: Operation) -> Instruction:
    builder, pool = emitter.builder, emitter.pool
    method, result = node.name.removeprefix("image."), pool.type(node.type)
    place, sampler, arguments = image_operands(node)
    image = place.type
    assert isinstance(image, Image)
    handles = [_handle(emitter, each) for each in (place, sampler) if each]
    values = {name: emitter.value(argument) for name, argument in arguments.items()}

    # Made only now, since an `OpSampledImage` must be in the block that uses it.
    handle = handles[0]
    if sampler:
        handle = builder.add(Op.SampledImage, pool.sampled_image(image), handles)
    elif image.kind == "sampler" and not samples(method):
        handle = builder.add(Op.Image, pool.image(image), handles)
    if any(_is_non_uniform(each) for each in (place, sampler) if each):
        builder.mark_non_uniform(handle)

    if method in ("Size", "Levels"):
        op = Op.ImageQueryLevels if method == "Levels" else Op.ImageQuerySizeLod if values else Op.ImageQuerySize
        return builder.needing(builder.add(op, result, [handle, *values.values()]), Capability.ImageQuery)
    if method == "SampleDepthCompLevelZero":
        values["level"] = pool.constant(F32, 0.0)
    if method == "Fetch":
        values["sample" if image.shape.is_multisampled else "level"] = values.pop("index")
    optional = {name: values.pop(name) for name in _OPTIONAL if name in values}
    operands: list[Word] = [handle, *values.values()]
    if optional:
        operands += [sum({_OPTIONAL[name] for name in optional}), *optional.values()]
    made = (
        builder.effect(Op.ImageWrite, None, *operands)
        if method == "Write"
        else builder.add(_INSTRUCTIONS[method], result, operands)
    )
    return builder.needing(made, _WITHOUT_FORMAT[method]) if method in _WITHOUT_FORMAT and not image.format else made


def _is_non_uniform(place: Place) -> bool:
    return any(isinstance(step, Operation) and step.name == "non_uniform" for step in place.path)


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
