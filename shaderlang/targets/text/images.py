"""The arguments of an image's method, as text."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir.build import apply, components, converted
from shaderlang.ir.images import ImageOperands
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Constant, Value
from shaderlang.ir.types import U32, Scalar, vector
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.syntax import Code


class ImageCall:
    def __init__(self, printer: ExpressionPrinter, node: Apply) -> None:
        operands = ImageOperands(node)
        self._printer = printer
        self.arguments = operands.arguments
        self.type = operands.type
        self.shape = operands.type.shape
        self.image = printer.value(operands.image)
        self.sampler = [printer.value(operands.sampler)] if operands.sampler else []

    def codes(self, *names: str) -> list[Code]:
        """Those of these arguments that the call has."""
        return [self._printer.value(self.arguments[name]) for name in names if name in self.arguments]

    def point_and_layer(self, index: Scalar) -> list[Code]:
        """The point, and apart from it the layer of an array, as an index of that type."""
        point = self.arguments["point"]
        if not self.shape.is_arrayed:
            return [self._printer.value(point)]
        layer = apply(ops.ROUND, components(point, [self.shape.axes]))
        if index is U32:
            layer = apply(ops.MAX, layer, Constant(layer.type, 0.0))
        return self._printer.values([components(point, range(self.shape.axes)), converted(index, layer)])

    def texel_and_layer(self, index: Scalar) -> list[Code]:
        """The same for a texel. The faces of cubes count as layers."""
        texel, extents = self.arguments["texel"], self.shape.extents
        pieces = [
            components(texel, range(extents)),
            *[components(texel, [at]) for at in range(extents, texel.type.size)],
        ]
        return self._printer.values([converted(vector(index, each.type.size), each) for each in pieces])


def split_arguments(node: Apply) -> Sequence[Value]:
    """What a target names twice if it takes layers apart from points, and samplers apart from images."""
    if node.operation.family is not Family.IMAGE:
        return ()
    operands, method = ImageOperands(node), node.operation
    shape, arguments = operands.type.shape, operands.arguments
    repeated: list[Value] = (
        [operands.image]
        if method is ops.IMAGE_SIZE or (method.takes_sampler and operands.type.kind == "sampler")
        else []
    )
    if method is ops.IMAGE_SIZE or shape.is_arrayed or shape.dimension == "cube":
        repeated += [arguments[name] for name in ("point", "texel", "index") if name in arguments]
    return repeated
