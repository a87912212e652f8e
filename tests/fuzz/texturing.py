"""The values of the methods of images, where every sampler that SL allows gives the same."""

import math

from shaderlang.ir import operations as ops

from .images import PICTURES, SIDE, texels
from .lockstep import Unspecified


def inside(picture, texel, level=0):
    """The index of a texel in its array."""
    if not 0 <= level < picture.levels or not all(0 <= at < side for at, side in zip(texel, picture.size(level))):
        raise Unspecified("a texel is out of range")
    return texel[::-1]


def widened(channels):
    return (*channels.tolist(), 0, 0, 1)[:4]


def sampled(name, method, operands):
    """The result of a method that reads no storage image. An implicit level comes as `dx` and `dy`."""
    picture = PICTURES[name]
    if method is ops.LEVELS:
        return picture.levels
    if method is ops.IMAGE_SIZE:
        inside(picture, (), operands.get("index", 0))
        return picture.size(operands.get("index", 0))
    if method is ops.FETCH:
        index = inside(picture, operands["texel"], operands["index"])
        return widened(texels(name, operands["index"])[index])
    point, offset = operands["point"], operands.get("offset", (0,) * picture.axes)
    if method is ops.GATHER:
        corners = [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]
        around = [(point[0] + x / SIDE, point[1] + y / SIDE, *point[2:]) for x, y in corners]
        return tuple(_nearest(name, each, 0, offset)[operands["component"]] for each in around)
    color = _nearest(name, point, _level(picture, operands), offset)
    return float(operands["reference"] < color[0]) if picture.is_depth else color


def _level(picture, operands):
    level = operands.get("level", 0)
    if "dx" in operands:
        steps = [[abs(each) * SIDE for each in operands[key][: picture.axes] if each] for key in ("dx", "dy")]
        if any(len(step) > 1 for step in steps):
            raise Unspecified("the length of a slanted gradient may be estimated")
        longest = max([*steps[0], *steps[1]], default=0)
        level = math.log2(longest) + operands.get("bias", 0) if longest else 0
    if level % 1:
        raise Unspecified("a level is not a whole number")
    return min(max(int(level), 0), picture.levels - 1)


def _nearest(name, point, level, offset):
    picture, side = PICTURES[name], SIDE >> level
    if any(each * SIDE % 1 != 0.5 for each in point[: picture.axes]):
        raise Unspecified("a point is not in the middle of a texel")
    texel = [min(max(math.floor(at * side) + by, 0), side - 1) for at, by in zip(point[: picture.axes], offset)]
    return widened(texels(name, level)[inside(picture, (*texel, *map(round, point[picture.axes :])), level)])
