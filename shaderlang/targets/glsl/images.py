"""GLSL's image types, and its functions for the methods of images."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply
from shaderlang.ir.types import I32, U32, Image
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.images import ImageCall, shape_word
from shaderlang.targets.text.syntax import Code

#: The function, and the arguments that come before and after an offset.
_FUNCTIONS = {
    ops.SAMPLE: ("texture", "point", ""),
    ops.SAMPLE_BIAS: ("texture", "point", "bias"),
    ops.SAMPLE_LEVEL: ("textureLod", "point level", ""),
    ops.SAMPLE_GRAD: ("textureGrad", "point dx dy", ""),
    **dict.fromkeys([ops.COMPARE, ops.COMPARE_LEVEL_ZERO], ("texture", "point reference", "")),
    ops.GATHER: ("textureGather", "point", "component"),
    ops.FETCH: ("texelFetch", "texel index", ""),
    ops.READ: ("imageLoad", "texel index", ""),
    ops.WRITE: ("imageStore", "texel index value", ""),
    ops.IMAGE_SIZE: ("textureSize", "index", ""),
    ops.LEVELS: ("textureQueryLevels", "", ""),
    ops.SAMPLES: ("textureSamples", "", ""),
    ops.GATHER_COMPARE: ("textureGather", "point reference", ""),
    ops.QUERY_LEVEL: ("textureQueryLod", "point", ""),
    **{
        method: ("image" + method.word.replace("CompareExchange", "CompSwap"), "texel index value expected desired", "")
        for method in ops.IMAGE_ATOMICS
    },
}


def image_type(image: Image) -> str:
    prefix = {I32: "i", U32: "u"}.get(image.component, "")
    kind = "image" if image.kind == "texture" else "sampler"
    return prefix + kind + shape_word(image.shape) + "Shadow" * image.is_depth


def image_call(printer: ExpressionPrinter, node: Apply) -> Code:
    call = ImageCall(printer, node)
    function, before, after = _FUNCTIONS[call.method]
    if call.method in (ops.IMAGE_SIZE, ops.SAMPLES) and call.type.kind == "texture":
        function = f"image{call.method.word}"
    offset = call.codes("offset")
    arguments = [call.image, *call.codes(*before.split()), *offset, *call.codes(*after.split())]
    return printer.called(f"{function}Offset" if offset else function, arguments)
