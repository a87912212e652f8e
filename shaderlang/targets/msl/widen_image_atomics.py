"""Give the atomic methods of images the four components that Metal's take and give, and its form of a texel.

    let old = n.AtomicAdd(t, 1);  ->  let old = n.AtomicAdd(uvec2(t), uvec4(1)).x;

Its compare-and-exchange is weak, and is repeated as in `retry_exchanges`. Runs after `hoist_side_effects`, which makes
each method stand alone and its arguments repeatable.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import components, declare, evaluate, local, overloaded
from shaderlang.ir.images import ImageOperands
from shaderlang.ir.tree import Apply, Body, Place, Value
from shaderlang.ir.types import BOOL, U32, VOID, widened
from shaderlang.passes.module import Module
from shaderlang.targets.msl.retry_exchanges import retrying
from shaderlang.targets.text.lowering import expand_operations
from shaderlang.targets.text.split_layers import split_texel


def widen_image_atomics(module: Module) -> None:
    expand_operations(module, dict.fromkeys(ops.IMAGE_ATOMICS, _widened))


def _widened(node: Apply, result: Place | None) -> Body:
    given = ImageOperands(node)
    (_, texel), *values = given.arguments.items()
    colour = widened(given.type.component)
    operands: dict[str, Value] = split_texel(texel, given.type.shape, U32)
    wide = {name: tree.Construct(colour, [value]) for name, value in values}
    if "expected" not in wide:
        call = overloaded(node.operation, given.handles, operands | wide, VOID if node.type is VOID else colour)
        return [declare(result, components(call, [0]))] if result else [evaluate(call)]
    met = local("met", colour)
    operands |= {"inout expected": met, "desired": wide["desired"]}
    attempt, old = overloaded(node.operation, given.handles, operands, BOOL), components(met, [0])
    loop = retrying(attempt, old, given.arguments["expected"])
    return [declare(met, wide["expected"]), loop, *([declare(result, old)] if result else [])]
