"""Make a fragment stage count rows from the top of a window that OpenGL counts from the bottom.

    frag_coord.y  ->  sl_target_height - frag_coord.y        ddy(x)  ->  -ddy(x)

Desktop GLSL can declare `frag_coord` so, and needs no height. Runs after `flatten_io`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, apply, components
from shaderlang.ir.builtins import BUILTINS, FRAG_COORD
from shaderlang.ir.tree import Apply, Constant, Function, Place, Value, Variable
from shaderlang.ir.types import F32
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

#: The uniform that the host sets to the height of what it draws into.
TARGET_HEIGHT = Variable("sl_target_height", F32, NOWHERE, "primitive", "readonly")

_DOWNWARDS = [ops.FUNCTIONS[name] for name in ("ddy", "ddycoarse", "ddyfine")]
_SAMPLE_POSITION = BUILTINS["sample_position"]
_AT_OFFSET = ops.FUNCTIONS["interpolate_at_offset"]


def turn_window(module: Module, needs_height: bool) -> None:
    _Turner(module, needs_height).run_keeping(needs_height)


class _Turner(ModuleRewriter):
    def __init__(self, module: Module, needs_height: bool) -> None:
        super().__init__(module)
        self._needs_height = needs_height

    def concerns(self, function: Function) -> bool:
        summary = function.summary
        turns = not summary.operations.keys().isdisjoint([*_DOWNWARDS, _AT_OFFSET])
        return turns or any(each.space == "input" for each in summary.globals)

    def visit_place(self, node: Place) -> Value:
        io = self.module.io_variables.get(node.root)
        if io and io.builtin is _SAMPLE_POSITION:
            y = apply(ops.SUBTRACT, Constant(F32, 1.0), components(node, [1]))
            return tree.Construct(node.type, [components(node, [0]), y])
        if not (self._needs_height and io and io.builtin is FRAG_COORD):
            return super().visit_place(node)
        # `lower_stage_io` reads an input whole.
        y = apply(ops.SUBTRACT, tree.whole(TARGET_HEIGHT), components(node, [1]))
        return tree.Construct(node.type, [components(node, [0]), y, components(node, [2, 3])])

    def visit_apply(self, node: Apply) -> Value:
        value = super().visit_apply(node)
        if node.operation is _AT_OFFSET:
            input, offset = value.operands()
            return node.with_arguments([input, apply(ops.MULTIPLY, offset, Constant(offset.type, (1.0, -1.0)))])
        return apply(ops.NEGATE, value) if node.operation in _DOWNWARDS else value
