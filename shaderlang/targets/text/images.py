"""The arguments of an image's method, as text."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir.intrinsics import image_operands, samples
from shaderlang.ir.tree import Constant, Operation, Value
from shaderlang.ir.types import U32, Image, Scalar, vector
from shaderlang.passes.building import apply, components, converted
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.syntax import Code


class ImageCall:
    def __init__(self, printer: ExpressionPrinter, node: Operation) -> None:
        place, sampler, self.arguments = image_operands(node)
        assert isinstance(place.type, Image)
        self._printer = printer
        self.type = place.type
        self.shape = place.type.shape
        self.image = printer.value(place)
        self.sampler = [printer.value(sampler)] if sampler else []

    def codes(self, *names: str) -> list[Code]:
        """Those of these arguments that the call has."""
        return [self._printer.value(self.arguments[name]) for name in names if name in self.arguments]

    def point_and_layer(self, index: Scalar) -> list[Code]:
        """The point, and apart from it the layer of an array, as an index of that type."""
        point = self.arguments["point"]
        if not self.shape.is_arrayed:
            return [self._printer.value(point)]
        layer = apply("round", components(point, [self.shape.axes]))
        if index is U32:
            layer = apply("max", layer, Constant(layer.type, 0.0))
        return self._printer.values([components(point, range(self.shape.axes)), converted(index, layer)])

    def texel_and_layer(self, index: Scalar) -> list[Code]:
        """The same for a texel. The faces of cubes count as layers."""
        texel, extents = self.arguments["texel"], self.shape.extents
        pieces = [
            components(texel, range(extents)),
            *[components(texel, [at]) for at in range(extents, texel.type.size)],
        ]
        return self._printer.values([converted(vector(index, each.type.size), each) for each in pieces])


def split_arguments(node: Operation) -> Sequence[Value]:
    """What a target names twice if it takes layers apart from points, and samplers apart from images."""
    if not node.name.startswith("image."):
        return ()
    place, _, arguments = image_operands(node)
    assert isinstance(place.type, Image)
    shape, method = place.type.shape, node.name.removeprefix("image.")
    repeated: list[Value] = [place] if method == "Size" or (samples(method) and place.type.kind == "sampler") else []
    if method == "Size" or shape.is_arrayed or shape.dimension == "cube":
        repeated += [arguments[name] for name in ("point", "texel", "index") if name in arguments]
    return repeated
