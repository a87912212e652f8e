"""Give intrinsics and the methods of images the operands and results that GLSL's functions have.

GLSL counts bits and texels in `int`s, casts between integers by converting, and takes the reference of a comparison as
one more component of the point.

    image.Size()  ->  uvec2(image.Size())        shadow.SampleDepthComp(p, z)  ->  shadow.Sample(vec3(p, z))

Runs after `polyfill` and `hoist_side_effects`, which know only SL's own forms.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import converted, filled, overloaded, resized
from shaderlang.ir.images import ImageOperands
from shaderlang.ir.tree import Apply, Constant, Value
from shaderlang.ir.types import F32, I32, vector, with_scalar
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import respell_operations


def match_overloads(module: Module) -> None:
    respell_operations(
        module,
        {
            ops.BITCAST: _bitcast,
            ops.EXTRACT_BITS: _bit_field,
            ops.INSERT_BITS: _bit_field,
            ops.IMAGE_SIZE: _query,
            ops.LEVELS: _query,
            ops.SAMPLES: _query,
            ops.COMPARE: _comparison,
            ops.COMPARE_LEVEL_ZERO: _comparison,
        },
    )


def _bitcast(node: Apply) -> Value:
    (value,) = node.arguments
    return node if F32 in (node.type.scalar, value.type.scalar) else converted(node.type, value)


def _bit_field(node: Apply) -> Value:
    operands = dict(zip(node.operation.prototype.names, node.arguments))
    signed = {name: converted(I32, operands[name]) for name in ("offset", "count")}
    return overloaded(node.operation, (), operands | signed, node.type)


def _query(node: Apply) -> Value:
    given = ImageOperands(node)
    signed = overloaded(node.operation, given.handles, given.arguments, with_scalar(node.type, I32))
    return tree.Convert(node.type, signed)


def _comparison(node: Apply) -> Value:
    given = ImageOperands(node)
    point, reference, *offset = given.arguments.values()
    if point.type.size == 4:
        # The point of an array of cubes has no room left, so this one form keeps its reference.
        return node
    point = resized(point, max(point.type.size, 2))
    method = ops.SAMPLE
    operands: dict[str, Value] = {"point": tree.Construct(vector(F32, point.type.size + 1), [point, reference])}
    if node.operation is ops.COMPARE_LEVEL_ZERO and point.type.size == 2:
        method, operands["level"] = ops.SAMPLE_LEVEL, Constant(F32, 0.0)
    elif node.operation is ops.COMPARE_LEVEL_ZERO:
        # These shapes take no level, but gradients of zero choose the first.
        method = ops.SAMPLE_GRAD
        operands["dx"] = operands["dy"] = filled(vector(F32, given.type.shape.axes), 0.0)
    if offset:
        operands["offset"] = offset[0]
    return overloaded(method, given.handles, operands, node.type)
