"""`Size()` of an array. That of a fixed one is a constant, but the calls and atomics that give the array still run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.tree import Constant, Place, Value
from shaderlang.ir.types import U32, Array, Data, Field, Struct, extent_of
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


class AfterEffects(tree.Extract):
    """`Measured(effects..., length).size`, since the tree has no comma operator."""

    def __init__(self, effects: Sequence[Value], length: Value, span: Span) -> None:
        types = [each.type for each in effects]
        fields = [Field("operand", type, index, span) for index, type in enumerate(types)]
        fields.append(Field("size", length.type, len(fields), span))
        struct: Struct = types[0].derived.setdefault(
            ("measured", length.type, *types), Struct("Measured", fields, span)
        )
        super().__init__(length.type, tree.Construct(struct, [*effects, length]), struct.fields[-1], span)
        self.length = length


def size_of(checker: Checker, array: Value, type: Array, span: Span) -> Value:
    if extent := extent_of(type):
        return after_effects(array, extent, span)
    if type.length:
        return after_effects(array, Constant(U32, type.length), span)
    space = tree.as_place(array).root.space
    if type.is_resource or space != "storage":
        subject = {
            "device": "an array behind a pointer",
            "stream": "an output of a mesh",
            "shader_record": "a shader record",
        }
        raise checker.error(
            "invalid-argument", f"{subject.get(space, 'a bindless table')} does not know its size", span
        )
    return tree.Apply(U32, ops.ARRAY_SIZE, [array], span)


def after_effects(array: Value, length: Value, span: Span) -> Value:
    """A value that follows from the type of another, whose calls and atomics still run."""
    effects = [each for each in (array.operands() if isinstance(array, Place) else [array]) if may_have_effects(each)]
    return AfterEffects(effects, length, span) if effects else length


class ConstantEvaluator(Evaluator):
    """To this evaluator the size of a fixed array is a constant, even where the array is only known at run time."""

    def visit_extract(self, node: tree.Extract) -> Data:
        if not isinstance(node, AfterEffects):
            return super().visit_extract(node)
        # Outside a function there is no variable that the effects could change.
        if self.running:
            variables, running = self.locals, set(self.running)
            try:
                self.value(node.base)
            except Failure as failure:
                if failure.code != "not-constant":
                    raise
                self.locals, self.running = variables, running
        return self.value(node.length)
