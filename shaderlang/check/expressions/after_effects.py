"""A value that follows from the type of an operand, whose calls and atomics must still run.

    rows[Next()].Size()   ->   Measured(Next(), 4).size

The tree has no comma operator, so a struct stands in for one.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import tree
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.tree import Value
from shaderlang.ir.types import Data, Field, Struct
from shaderlang.source import Span


class AfterEffects(tree.Extract):
    def __init__(self, effects: Sequence[Value], result: Value, span: Span) -> None:
        fields = [Field("operand", each.type, index, span) for index, each in enumerate(effects)]
        fields.append(Field("size", result.type, len(fields), span))
        whole = tree.Construct(Struct("Measured", fields, span), [*effects, result])
        super().__init__(result.type, whole, fields[-1], span)
        self.result = result


class ConstantEvaluator(Evaluator):
    """To this evaluator such a value is a constant, even where its operand is only known at run time."""

    def visit_extract(self, node: tree.Extract) -> Data:
        if not isinstance(node, AfterEffects):
            return super().visit_extract(node)
        # Outside a function there is no variable that the effects could change.
        if self.running:
            try:
                self.value(node.base)
            except Failure as failure:
                if failure.code != "not-constant":
                    raise
        return self.value(node.result)
