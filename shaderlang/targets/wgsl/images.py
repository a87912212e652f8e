"""WGSL's image types, and its functions for the methods of images."""

from __future__ import annotations

import re

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply
from shaderlang.ir.types import Image
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.images import ImageCall
from shaderlang.targets.text.syntax import Code, compose

_ACCESS = {"readonly": "read", "writeonly": "write", "readwrite": "read_write"}
_ENCODINGS = {"": "unorm", "_snorm": "snorm", "f": "float", "i": "sint", "ui": "uint"}
_FUNCTIONS = {
    ops.SAMPLE: "textureSample",
    ops.SAMPLE_BIAS: "textureSampleBias",
    ops.SAMPLE_LEVEL: "textureSampleLevel",
    ops.SAMPLE_GRAD: "textureSampleGrad",
    ops.GATHER: "textureGather",
    ops.COMPARE: "textureSampleCompare",
    ops.COMPARE_LEVEL_ZERO: "textureSampleCompareLevel",
    ops.GATHER_COMPARE: "textureGatherCompare",
    ops.LEVELS: "textureNumLevels",
    ops.SAMPLES: "textureNumSamples",
    ops.FETCH: "textureLoad",
    ops.READ: "textureLoad",
    ops.WRITE: "textureStore",
}


def image_type(image: Image) -> Code:
    shape = "multisampled_2d" if image.shape.is_multisampled else image.shape.suffix.lstrip("_").lower()
    if image.kind != "texture":
        return Code(f"texture_depth_{shape}" if image.is_depth else f"texture_{shape}<{image.component}>")
    assert image.format and image.access
    _, channels, encoding = re.split(r"([a-z]+\d+)", image.format)
    return compose("texture_storage_{0}<{1}, {2}>", shape, channels + _ENCODINGS[encoding], _ACCESS[image.access])


def image_call(printer: ExpressionPrinter, node: Apply) -> Code:
    call = ImageCall(printer, node)
    method = call.method
    if method is ops.IMAGE_SIZE:
        size = printer.called("textureDimensions", [call.image, *call.codes("index")])
        layers = printer.called("textureNumLayers", [call.image])
        return printer.called(printer.type(node.type), [size, layers]) if call.shape.is_arrayed else size
    rest = call.codes(*[name for name in call.arguments if name != "component"])
    return printer.called(_FUNCTIONS[method], [*call.codes("component"), call.image, *call.sampler, *rest])
