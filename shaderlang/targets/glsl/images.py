"""GLSL's image types, and its functions for the methods of images."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import filled, resized
from shaderlang.ir.tree import Apply
from shaderlang.ir.types import F32, I32, U32, Image, vector
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.images import ImageCall
from shaderlang.targets.text.syntax import Code

_SHAPES = {"1D_array": "1DArray", "2D_array": "2DArray", "2D_ms": "2DMS", "_cube": "Cube", "_cube_array": "CubeArray"}
#: The function, and the arguments that come before and after an offset.
_FUNCTIONS = {
    ops.SAMPLE: ("texture", "point", ""),
    ops.SAMPLE_BIAS: ("texture", "point", "bias"),
    ops.SAMPLE_LEVEL: ("textureLod", "point level", ""),
    ops.SAMPLE_GRAD: ("textureGrad", "point dx dy", ""),
    ops.GATHER: ("textureGather", "point", "component"),
    ops.FETCH: ("texelFetch", "texel index", ""),
    ops.READ: ("imageLoad", "texel", ""),
    ops.WRITE: ("imageStore", "texel value", ""),
    ops.IMAGE_SIZE: ("textureSize", "index", ""),
    ops.LEVELS: ("textureQueryLevels", "", ""),
}


def image_type(image: Image) -> str:
    prefix = {I32: "i", U32: "u"}.get(image.component, "")
    kind = "image" if image.kind == "texture" else "sampler"
    return prefix + kind + _SHAPES.get(image.shape.suffix, image.shape.suffix) + "Shadow" * image.is_depth


def image_call(printer: ExpressionPrinter, node: Apply) -> Code:
    call, method = ImageCall(printer, node), node.operation
    offset = call.codes("offset")
    suffix = "Offset" * len(offset)
    if "reference" in call.arguments:
        function, arguments = _comparison(printer, call, method is ops.COMPARE_LEVEL_ZERO)
        return printer.called(function + suffix, [call.image, *arguments, *offset])
    function, before, after = _FUNCTIONS[method]
    function = "imageSize" if method is ops.IMAGE_SIZE and call.type.kind == "texture" else function
    code = printer.called(
        function + suffix, [call.image, *call.codes(*before.split()), *offset, *call.codes(*after.split())]
    )
    return printer.called(printer.type(node.type), [code]) if method in (ops.IMAGE_SIZE, ops.LEVELS) else code


def _comparison(printer: ExpressionPrinter, call: ImageCall, is_level_zero: bool) -> tuple[str, list[Code]]:
    point, reference = call.arguments["point"], call.arguments["reference"]
    if point.type.size == 4:
        return "texture", printer.values([point, reference])
    point = resized(point, max(point.type.size, 2))
    both = printer.value(tree.Construct(vector(F32, point.type.size + 1), [point, reference]))
    if not is_level_zero:
        return "texture", [both]
    if point.type.size == 2:
        return "textureLod", [both, Code("0.0")]
    # These shapes take no level, but gradients of zero choose the first.
    return "textureGrad", [both, *printer.values([filled(vector(F32, call.shape.axes), 0.0)] * 2)]
