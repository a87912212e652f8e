"""What the text targets share in the spelling of images."""

from __future__ import annotations

from shaderlang.ir.images import ImageOperands
from shaderlang.ir.tree import Apply
from shaderlang.ir.types import Shape
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.syntax import Code, compose, listed

_SHAPES = {
    "texel_buffer": "Buffer",
    "1D_array": "1DArray",
    "2D_array": "2DArray",
    "2D_ms": "2DMS",
    "2D_ms_array": "2DMSArray",
    "_cube": "Cube",
    "_cube_array": "CubeArray",
}


def shape_word(shape: Shape) -> str:
    """As GLSL and HLSL end the name of an image type."""
    return _SHAPES.get(shape.suffix, shape.suffix)


class ImageCall:
    def __init__(self, printer: ExpressionPrinter, node: Apply) -> None:
        operands = ImageOperands(node)
        self._printer = printer
        #: SL's own row, where a pass has given the call other operands.
        self.method = node.operation.base
        self.arguments = operands.arguments
        self.type = operands.type
        self.shape = operands.type.shape
        self.image = printer.value(operands.image)
        self.sampler = [printer.value(operands.sampler)] if operands.sampler else []

    def codes(self, *names: str) -> list[Code]:
        """Those of these arguments that the call has."""
        return [self._printer.value(self.arguments[name]) for name in names if name in self.arguments]

    def invoke(self, name: str, *arguments: Code) -> Code:
        """For a target whose images have methods."""
        return compose("{0:p}.{1}({2})", self.image, name, listed(arguments))
