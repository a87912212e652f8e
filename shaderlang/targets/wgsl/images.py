"""WGSL's image types, and its functions for the methods of images."""

from __future__ import annotations

import re

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply
from shaderlang.ir.types import I32, Image
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.images import ImageCall
from shaderlang.targets.text.syntax import Code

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
    ops.FETCH: "textureLoad",
    ops.READ: "textureLoad",
    ops.WRITE: "textureStore",
}


def image_type(image: Image) -> str:
    shape = "multisampled_2d" if image.shape.is_multisampled else image.shape.suffix.lstrip("_").lower()
    if image.kind != "texture":
        return f"texture_depth_{shape}" if image.is_depth else f"texture_{shape}<{image.component}>"
    assert image.format and image.access
    _, channels, encoding = re.split(r"([a-z]+\d+)", image.format)
    return f"texture_storage_{shape}<{channels}{_ENCODINGS[encoding]}, {_ACCESS[image.access]}>"


def image_call(printer: ExpressionPrinter, node: Apply) -> Code:
    call, method = ImageCall(printer, node), node.operation
    if method is ops.LEVELS:
        return printer.called("textureNumLevels", [call.image])
    if method is ops.IMAGE_SIZE:
        size = printer.called("textureDimensions", [call.image, *call.codes("index")])
        layers = printer.called("textureNumLayers", [call.image])
        return printer.called(printer.type(node.type), [size, layers]) if call.shape.is_arrayed else size
    place = call.point_and_layer(I32) if "point" in call.arguments else call.texel_and_layer(I32)
    rest = call.codes("index", "value", "bias", "level", "dx", "dy", "reference", "offset")
    code = printer.called(_FUNCTIONS[method], [*call.codes("component"), call.image, *call.sampler, *place, *rest])
    return Code(f"vec4f({code}, 0.0, 0.0, 1.0)") if method is ops.FETCH and call.type.is_depth else code
