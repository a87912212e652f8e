"""Fit the position that a stage writes to another API's clip space.

Vulkan's y points down and its depths run from 0 to 1. Elsewhere y points up, and OpenGL's depths run from -1 to 1.

    return position;
    ->  let result = position; result.y = -result.y; result.z = 2 * result.z - result.w; return result;

For the last stage before rasterisation. Runs before any back end, and leaves the entry point's interface as it is.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Operation, Place, Statement, Value, Variable
from shaderlang.ir.types import F32, I32, Field
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.records import changed
from shaderlang.source import Span


def adjusted(entry: EntryPoint, flip_y: bool, depth_range: str | None) -> EntryPoint:
    position = next((port for port in entry.outputs if port.builtin == "position"), None)
    if position is None or not (flip_y or depth_range):
        return entry
    functions = []
    for function in entry.functions:
        is_entry = function is entry.function
        if is_entry or "stream.Emit" in function.summary.operations:
            body = _Adjuster(position, flip_y, depth_range == "gl", is_entry).body(function.body)
            function = Function(function.signature, body)
        functions.append(function)
    return changed(entry, function=functions[-1], functions=tuple(functions))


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

    def leave(self, node: tree.Return) -> Body:
        if not self._is_entry or node.value is None:
            return [node]
        statements, vertex = self._adjust(node.value, node.span)
        return [*statements, tree.Return(node.span, vertex)]

    def evaluate(self, node: tree.Evaluate) -> Body:
        emit = node.value
        if not isinstance(emit, Operation) or emit.name != "stream.Emit":
            return [node]
        statements, vertex = self._adjust(emit.arguments[1], node.span)
        return [*statements, tree.Evaluate(node.span, changed(emit, arguments=[emit.arguments[0], vertex]))]

    def _adjust(self, value: Value, span: Span) -> tuple[list[Statement], Place]:
        vertex = Variable("result", value.type, span)
        path = tuple([step if isinstance(step, Field) else Constant(I32, step) for step in self._position.path])
        y, z, w = [Place(F32, vertex, path, (index,), span) for index in (1, 2, 3)]
        statements: list[Statement] = [tree.Declare(span, vertex, value)]
        if self._flips_y:
            statements.append(tree.Assign(span, y, Operation(F32, "negate", [y], span)))
        if self._widens_depth:
            doubled = Operation(F32, "*", [Constant(F32, 2.0), z], span)
            statements.append(tree.Assign(span, z, Operation(F32, "-", [doubled, w], span)))
        return statements, tree.whole(vertex)
