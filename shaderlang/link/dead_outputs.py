"""Dead-output elimination: removes the code that only feeds outputs which nothing reads.

    let n = Skin(normal); return Out(clip, n);   without `n`  ->  return Out(clip, vec3(0));

It works field by field, and into the functions that return structs and back through their arguments.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.tree import Body, Function, Signature, Value, Variable
from shaderlang.ir.types import Struct
from shaderlang.link.pruning import NOTHING, Demand, Pruner


class DeadOutputEliminator:
    def __init__(self, functions: Sequence[Function], outputs: Demand) -> None:
        """Takes all that an entry point reaches, callees first, and what is needed of the vertices that it emits."""
        self.outputs = outputs
        self.functions = {function.signature: function for function in functions}
        self.effects = Effects(functions)
        self._pruned: dict[tuple[Signature, Demand], Function] = {}
        #: What each pruned function reads of its parameters.
        self.needs: dict[Signature, dict[Variable, Demand]] = {}

    def pruned(self, signature: Signature, demand: Demand) -> Function:
        """A function of its own that computes only these parts of the result, and has the same effects."""
        if (signature, demand) not in self._pruned:
            pruner = _OutputPruner(self, demand)
            body = pruner.run(self.functions[signature])
            made = self._pruned[signature, demand] = Function(signature.replace(), body)
            self.functions[made.signature], self.needs[made.signature] = made, pruner.needed
        return self._pruned[signature, demand]


class _OutputPruner(Pruner):
    def __init__(self, eliminator: DeadOutputEliminator, result: Demand) -> None:
        super().__init__(eliminator.effects, result)
        self.eliminator = eliminator

    def _partial_call(self, node: tree.Call, demand: Demand) -> Value:
        if not isinstance(node.type, Struct):
            return self.visit_call(node)
        callee = self.eliminator.pruned(node.callee, demand).signature
        needs = self.eliminator.needs[callee]
        arguments = [
            self._demanded(argument, needs.get(parameter, NOTHING))
            if parameter.mode == "in"
            else self.place(tree.as_place(argument))
            for parameter, argument in zip(callee.parameters, node.arguments)
        ]
        return tree.Call(node.type, callee, arguments, node.span)

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(call := node.value, tree.Apply) and call.operation is ops.EMIT:
            stream, vertex = call.arguments
            return [
                tree.Evaluate(node.span, call.with_arguments([stream, self._demanded(vertex, self.eliminator.outputs)]))
            ]
        return super().visit_evaluate(node)
