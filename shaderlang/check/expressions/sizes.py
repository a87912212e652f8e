"""`Size()` of a fixed array: a constant, but the calls and atomics that give the array still run."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.tree import Constant, Place, Value
from shaderlang.ir.types import U32, Data, Field, Struct
from shaderlang.source import Span


class SizeAfterEffects(tree.Extract):
    """`Measured(effects..., length).size`, since the tree has no comma operator."""

    def __init__(self, effects: Sequence[Value], length: int, span: Span) -> None:
        types = [each.type for each in effects]
        fields = [Field("operand", type, index, span) for index, type in enumerate(types)]
        fields.append(Field("size", U32, len(fields), span))
        struct: Struct = types[0].derived.setdefault(("measured", *types), Struct("Measured", fields, span))
        super().__init__(U32, tree.Construct(struct, [*effects, Constant(U32, length)]), struct.fields[-1], span)
        self.length = length


def fixed_size(array: Value, length: int, span: Span) -> Value:
    effects = [each for each in (array.operands() if isinstance(array, Place) else [array]) if may_have_effects(each)]
    return SizeAfterEffects(effects, length, span) if effects else Constant(U32, length)


class ConstantEvaluator(Evaluator):
    """To this evaluator the size of a fixed array is a constant, even where the array is only known at run time."""

    def visit_extract(self, node: tree.Extract) -> Data:
        if not isinstance(node, SizeAfterEffects):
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
        return node.length
