"""Say the reductions and scans of a subgroup with those that HLSL has.

It scans only sums and products, has no clusters, and combines the bits of `uint` and `uint64_t` alone.

    subgroup_or(x)             ->  i32(subgroup_or(u32(x)))
    subgroup_inclusive_max(x)  ->  a loop over the active invocations, which takes in each one up to this

Runs before `polyfill`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, apply, assign, converted, counting, declare, local, returning, type_word, when
from shaderlang.ir.features import Feature
from shaderlang.ir.tree import Apply, Constant, Function, Place, Signature, Statement, Value
from shaderlang.ir.types import BOOL, U32, U64, Type, scalar_of, vector, with_scalar
from shaderlang.passes.module import Module
from shaderlang.passes.polyfill import LANE_QUERIES
from shaderlang.passes.rewriters import ModuleRewriter

_COMBINATIONS = {
    "add": ops.ADD,
    "mul": ops.MULTIPLY,
    "min": ops.MIN,
    "max": ops.MAX,
    "and": ops.AND,
    "or": ops.OR,
    "xor": ops.XOR,
}
_BY_LOOP = {Feature.SUBGROUP_SCANS, Feature.SUBGROUP_CLUSTERS}


def reduce_by_lanes(module: Module) -> None:
    _Reducer(module).run()


def _is_counted(span: str, other: Value, size: Value) -> Value:
    """Whether the value of another invocation is part of this one's result."""
    own = apply(LANE_QUERIES["lane"], type=U32)
    if span == "clustered":
        return apply(ops.LESS, apply(ops.XOR, other, own), size, type=BOOL)
    return apply(ops.LESS if span == "exclusive" else ops.LESS_OR_EQUAL, other, own, type=BOOL)


class _Reducer(ModuleRewriter):
    def concerns(self, function: Function) -> bool:
        return not ops.REDUCTIONS.keys().isdisjoint(function.summary.operations)

    def visit_apply(self, node: Apply) -> Value:
        node = node.with_arguments([self.value(each) for each in node.arguments])
        reduction, type = ops.REDUCTIONS.get(node.operation), node.type
        if reduction is None:
            return node
        if _COMBINATIONS[reduction.combination].family is ops.AND.family:
            type = with_scalar(type, U64 if scalar_of(type).bits == 64 else U32)
        arguments = [converted(type, node.arguments[0]), *node.arguments[1:]]
        if _BY_LOOP.isdisjoint(node.operation.features):
            return converted(node.type, Apply(type, node.operation, arguments, node.span))
        callee = self.helper((node.operation, type), lambda: self._loop(node, reduction, type))
        return converted(node.type, self.module.call(callee, *arguments))

    def _loop(self, node: Apply, reduction: ops.Reduction, type: Type) -> Signature:
        x, size, result = local("x", type), local("size", U32), local("result", type)
        active = local("active", vector(U32, 4))

        def turn(index: Place) -> Statement:
            lane, other = converted(U32, index), local("other", type)
            is_active = apply(ops.FUNCTIONS["subgroup_ballot_bit_extract"], active, lane, type=BOOL)
            counts = tree.Conditional(BOOL, is_active, _is_counted(reduction.span, lane, size), tree.FALSE)
            combined = assign(result, apply(_COMBINATIONS[reduction.combination], result, other))
            read = declare(other, apply(ops.FUNCTIONS["subgroup_shuffle"], x, lane))
            return tree.Block(NOWHERE, [read, when(counts, [combined])])

        # An exclusive scan in a subgroup of one gives what combines to no effect.
        identity = ops.FUNCTIONS[f"subgroup_exclusive_{reduction.combination}"].result_of(type, type, [type.zero])
        body = [
            declare(active, apply(ops.FUNCTIONS["subgroup_ballot"], tree.TRUE, type=active.type)),
            declare(result, Constant(type, identity)),
            counting(apply(LANE_QUERIES["lanes"], type=U32), turn),
            returning(result),
        ]
        parameters = [x.root, size.root][: len(node.arguments)]
        return self.module.define(f"{node.operation.name}_{type_word(type)}", parameters, type, body)
