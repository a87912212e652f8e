"""Fit the position that a stage writes to another API's clip space.

Vulkan's y points down and its depths run from 0 to 1. Elsewhere y points up, and OpenGL's depths run from -1 to 1.

    return position;
    ->  let result = position; result.y = -result.y; result.z = 2 * result.z - result.w; return result;

Changes only the last stage before rasterisation. Runs first, while a position is still part of a result or a vertex.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis import usage
from shaderlang.ir.build import apply, components, declare, local, part
from shaderlang.ir.builtins import POSITION
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Statement, Value, Variable
from shaderlang.ir.types import F32, I32, Field, vector
from shaderlang.link.program import Program, StageVariable
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.source import Span


def adjust_clip_space(module: Module, program: Program, flips_y: bool, widens_depth: bool) -> None:
    for stage in module.stages:
        position = next((output for output in stage.entry.outputs if output.builtin is POSITION), None)
        if position and program.feeds_rasterizer(stage.entry):
            module.rewrite_stage(stage, _adjust_stage, position, flips_y, widens_depth)


def _adjust_stage(
    module: Module, stage: LoweredStage, position: StageVariable, flips_y: bool, widens_depth: bool
) -> None:
    for function in module.functions_of(stage):
        is_entry = function.signature is stage.signature
        if is_entry or any(each.space == "stream" for each in function.summary.globals):
            body = _Adjuster(position, flips_y, widens_depth, is_entry).body(function.body)
            module.add(Function(function.signature, body))


class _Adjuster(Rewriter):
    def __init__(self, position: StageVariable, flips_y: bool, widens_depth: bool, is_entry: bool) -> None:
        self._position = position
        self._flips_y = flips_y
        self._widens_depth = widens_depth
        self._is_entry = is_entry

    def value(self, node: Value) -> Value:
        return node

    def place(self, node: Place) -> Place:
        return node

    def visit_return(self, node: tree.Return) -> Body:
        if not self._is_entry or node.value is None:
            return [node]
        statements, vertex = self._adjust(node.value, node.span)
        return [*statements, tree.Return(node.span, vertex)]

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        emit = node.value
        if not isinstance(emit, Apply) or emit.operation is not ops.EMIT:
            return [node]
        statements, vertex = self._adjust(emit.arguments[1], node.span)
        return [*statements, tree.Evaluate(node.span, emit.with_arguments([emit.arguments[0], vertex]))]

    def visit_assign(self, node: tree.Assign) -> Body:
        """A mesh stage may write any part of a vertex. OpenGL has none, so only y is flipped."""
        place, position = node.place, self._position.path
        if place.root.space != "stream" or place.path[0] is not position[0]:
            return [node]
        inner, position = usage.path_of(place)[2:], position[1:]
        if not usage.overlaps(inner, [position]):
            return [node]
        if len(inner) <= len(position) and not place.swizzle:
            statements, value = self._adjust(node.value, node.span, position[len(inner) :])
            indices = [local("index", each.type) for each in place.operands()]
            store = tree.Assign(node.span, place.with_operands(indices), value)
            return [*map(declare, indices, place.operands()), *statements, store]
        # The last index picks a component, unless a swizzle does.
        indices = [local("index", each.type) for each in place.operands()]
        signs: Value = Constant(vector(F32, 4), (1.0, -1.0, 1.0, 1.0))
        signs = components(signs, place.swizzle) if place.swizzle else part(signs, indices[-1])
        store = tree.Assign(node.span, place.with_operands(indices), apply(ops.MULTIPLY, node.value, signs))
        return [*map(declare, indices, place.operands()), store]

    def _adjust(
        self, value: Value, span: Span, way: Sequence[Field | int] | None = None
    ) -> tuple[list[Statement], Place]:
        way = self._position.path if way is None else way
        vertex = Variable("result", value.type, span)
        path = tuple([step if isinstance(step, Field) else Constant(I32, step) for step in way])
        y, z, w = [Place(F32, vertex, path, (index,), span) for index in (1, 2, 3)]
        statements: list[Statement] = [tree.Declare(span, vertex, value)]
        if self._flips_y:
            statements.append(tree.Assign(span, y, Apply(F32, ops.NEGATE, [y], span)))
        if self._widens_depth:
            doubled = Apply(F32, ops.MULTIPLY, [Constant(F32, 2.0), z], span)
            statements.append(tree.Assign(span, z, Apply(F32, ops.SUBTRACT, [doubled, w], span)))
        return statements, tree.whole(vertex)
