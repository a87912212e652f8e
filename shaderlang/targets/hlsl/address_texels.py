"""Address a texel as HLSL does.

Its `Load` takes the level as one more component of the texel, and a storage image is indexed by `uint`s.

    image.Fetch(t, level)  ->  image.Fetch(ivec3(t, level))        image.Read(t)  ->  image.Read(uvec2(t))

Runs after `split_samplers`, which knows only SL's own forms.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import converted, overloaded
from shaderlang.ir.images import ImageOperands, has_levels
from shaderlang.ir.tree import Apply, Value
from shaderlang.ir.types import I32, U32, vector, with_scalar
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import respell_operations


def address_texels(module: Module) -> None:
    respell_operations(module, {ops.FETCH: _with_level, ops.READ: _unsigned, ops.WRITE: _unsigned})


def _with_level(node: Apply) -> Value:
    given = ImageOperands(node)
    if not has_levels(given.type):
        return node
    texel, level = given.arguments.pop("texel"), given.arguments.pop("index")
    both = tree.Construct(vector(I32, texel.type.size + 1), [texel, level])
    return overloaded(node.operation, given.handles, {"texel": both, **given.arguments}, node.type)


def _unsigned(node: Apply) -> Value:
    given = ImageOperands(node)
    texel = given.arguments["texel"]
    operands = given.arguments | {"texel": converted(with_scalar(texel.type, U32), texel)}
    return overloaded(node.operation, given.handles, operands, node.type)
