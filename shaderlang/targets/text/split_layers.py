"""Take the layer of an array of images apart from the point or texel, and give indices the target's type.

Metal and WGSL take the layer as an integer of its own, give a depth as a scalar, and fetch without an offset.

    tiles.Sample(s, p)  ->  tiles.Sample(s, p.xy, i32(round(p.z)))        depth.Fetch(t, 0)  ->  vec4(..., 0, 0, 1)

Runs after `split_samplers`, and after `hoist_side_effects` has made the `split_arguments` repeatable.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, components, converted, overloaded
from shaderlang.ir.images import ImageOperands
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Constant, Value
from shaderlang.ir.types import F32, Scalar, Shape, with_scalar
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import Replacement, respell_operations

_FACES = 6
_SAMPLING = [
    each for each in ops.of_family(Family.IMAGE).values() if each.takes_sampler and each is not ops.QUERY_LEVEL
]
_GIVING_DEPTHS = (ops.FETCH, ops.SAMPLE, ops.SAMPLE_LEVEL)


def split_layers(module: Module, index: Scalar, depth_level: Scalar = F32) -> None:
    """`index` is the target's type for a layer, a level and a texel; `depth_level` for the level of a sampled depth."""
    methods = [ops.FETCH, ops.READ, ops.WRITE, ops.IMAGE_SIZE, *_SAMPLING]
    respell_operations(module, dict.fromkeys(methods, _splitter(index, depth_level)))


def split_arguments(node: Apply) -> Sequence[Value]:
    """What a target names twice if it takes layers apart from points, and samplers apart from images."""
    if node.operation.family is not Family.IMAGE:
        return ()
    operands, method = ImageOperands(node), node.operation
    shape, arguments = operands.type.shape, operands.arguments
    names_image_twice = method is ops.IMAGE_SIZE or (method.takes_sampler and operands.type.kind == "sampler")
    repeated: list[Value] = [operands.image] if names_image_twice else []
    if method is ops.IMAGE_SIZE or shape.is_arrayed or shape.dimension == "cube":
        repeated += [arguments[name] for name in ("point", "texel", "index") if name in arguments]
    return repeated


@cache
def _splitter(index: Scalar, depth_level: Scalar) -> Replacement:
    return partial(_split, index, depth_level)


def _split(index: Scalar, depth_level: Scalar, node: Apply) -> Value:
    given = ImageOperands(node)
    if node.operation.takes_sampler and not (given.type.shape.is_arrayed or given.type.is_depth):
        return node
    operands: dict[str, Value] = {}
    for name, value in given.arguments.items():
        if name == "point":
            operands |= _point(value, given.type.shape, index)
        elif name == "texel":
            operands |= split_texel(value, given.type.shape, index)
        else:
            operands[name] = converted(index, value) if name == "index" else value
    if node.operation is ops.FETCH and "offset" in operands:
        texel = operands["texel"]
        operands["texel"] = apply(ops.ADD, texel, converted(texel.type, operands.pop("offset")))
    if given.type.is_depth:
        operands.pop("component", None)
        if "level" in operands and depth_level.is_integer:
            operands["level"] = converted(depth_level, apply(ops.ROUND, operands["level"]))
    if given.type.is_depth and node.operation in _GIVING_DEPTHS:
        depth = overloaded(node.operation, given.handles, operands, F32)
        return tree.Construct(node.type, [depth, *[Constant(F32, number) for number in (0.0, 0.0, 1.0)]])
    return overloaded(node.operation, given.handles, operands, node.type)


def _point(point: Value, shape: Shape, index: Scalar) -> dict[str, Value]:
    if not shape.is_arrayed:
        return {"point": point}
    layer = apply(ops.ROUND, components(point, [shape.axes]))
    if not index.is_signed:
        layer = apply(ops.MAX, layer, Constant(F32, 0.0))
    return {"point": components(point, range(shape.axes)), "layer": converted(index, layer)}


def split_texel(texel: Value, shape: Shape, index: Scalar) -> dict[str, Value]:
    """In SL the faces of cubes count as layers."""
    position = components(texel, range(shape.extents))
    operands = {"texel": converted(with_scalar(position.type, index), position)}
    if texel.type.size == shape.extents:
        return operands
    layer = converted(index, components(texel, [shape.extents]))
    if shape.dimension != "cube":
        return operands | {"layer": layer}
    if not shape.is_arrayed:
        return operands | {"face": layer}
    faces = Constant(index, _FACES)
    return operands | {"face": apply(ops.REMAINDER, layer, faces), "layer": apply(ops.DIVIDE, layer, faces)}
