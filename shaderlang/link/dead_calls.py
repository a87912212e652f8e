"""Dead-call elimination: removes the calls and samples whose results nothing reads, with all that only fed them.

    let albedo = Albedo(uv); const if (Masked) { ... albedo.a ... }   without `Masked`  ->  nothing

Options leave such code behind. A driver would drop it too, but only after the host has bound its resources and the
stage before has computed its varyings. Each function is simplified once for all variants that agree on its callees.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shaderlang.ir import tree
from shaderlang.ir.analysis import call_graph
from shaderlang.ir.analysis.effects import Effects, MemorySet
from shaderlang.ir.operation import Purity
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import Field
from shaderlang.ir.visitor import Traverser
from shaderlang.link.dead_branches import without_dead_branches
from shaderlang.link.pruning import ALL, NOTHING, Demand, Pruner
from shaderlang.query import Session, query


class _Simplified:
    """A function without its dead code."""

    def __init__(
        self,
        original: Function,
        original_callees: tuple[_Simplified, ...],
        function: Function,
        callees: Sequence[_Simplified],
        needs: Mapping[Variable, Demand],
        writes: MemorySet,
        values: int,
        drops_calls: bool,
    ) -> None:
        self.original = original
        self.original_callees = original_callees
        #: The original itself if nothing in it has changed, and else a function with a signature of its own.
        self.function = function
        self.callees = callees
        #: What it reads of its parameters.
        self.needs = needs
        self.writes = writes
        #: How many values that are not constant it computes, with those of its callees.
        self.values = values
        #: Whether it or a callee has lost a call, a sample or a `discard`.
        self.drops_calls = drops_calls


def without_dead_calls(session: Session, functions: Sequence[Function]) -> list[Function] | None:
    """What is left of all that an entry point reaches, callees first. `None` if no call would go."""
    made: dict[Signature, _Simplified] = {}
    for function in functions:
        callees = tuple([made[callee] for callee in function.summary.callees])
        made[function.signature] = _simplified(session, function, callees, ALL)
    start = made[functions[-1].signature]
    if not start.drops_calls:
        return None
    reached, waiting = {start.function.signature: start.function}, [start]
    while waiting:
        for callee in waiting.pop().callees:
            if callee.function.signature not in reached:
                reached[callee.function.signature] = callee.function
                waiting.append(callee)
    return call_graph.reached_from(start.function.signature, reached)


@query
def _simplified(session: Session, function: Function, callees: tuple[_Simplified, ...], result: Demand) -> _Simplified:
    """`result` is what is needed of the function's result."""
    effects = Effects()
    direct = {callee.original.signature: callee for callee in callees}
    for signature, callee in direct.items():
        effects.assume(signature, callee.writes)
    entered = dict(direct)

    def function_of(signature: Signature) -> Function:
        entered.update({each.function.signature: each for each in entered[signature].callees})
        return entered[signature].function

    pruner = _CallPruner(session, direct, effects, result)
    body = pruner.run(Function(function.signature, without_dead_branches(function, function_of, effects)))
    lean = Function(function.signature.replace(), body)
    called = [pruner.called[signature] for signature in lean.summary.callees]
    before, after = _Census(function.body), _Census(body)
    if (before.values, before.statements) == (after.values, after.statements) and all(
        each.function is each.original for each in called
    ):
        lean = function
    for callee in called:
        effects.assume(callee.function.signature, callee.writes)
    effects.add(lean)
    drops_calls = after.calls < before.calls or any(each.drops_calls for each in called)
    values = after.values + sum(each.values for each in called)
    writes = effects.writes_of(lean.signature)
    return _Simplified(function, callees, lean, called, pruner.needed, writes, values, drops_calls)


class _Census(Traverser):
    """Counts what simplifying can remove. It adds no value but constants, so equal counts mean equal code."""

    def __init__(self, body: Body) -> None:
        self.values = self.statements = self.calls = 0
        self.body(body)

    def value(self, node: Value) -> None:
        self.values += not isinstance(node, Constant)
        is_costly = isinstance(node, tree.Apply) and node.operation.purity is not Purity.PURE
        self.calls += is_costly or isinstance(node, tree.Call)
        super().value(node)

    def statement(self, node: Statement) -> None:
        self.statements += 1
        self.calls += isinstance(node, tree.Jump) and node.keyword == "discard"
        super().statement(node)


class _CallPruner(Pruner):
    """Also drops the arguments that a callee does not read, and the stores that straight-line code overwrites."""

    def __init__(
        self, session: Session, callees: Mapping[Signature, _Simplified], effects: Effects, result: Demand
    ) -> None:
        super().__init__(effects, result)
        self._session = session
        self._callees = callees
        #: What the new calls call.
        self.called: dict[Signature, _Simplified] = {}
        #: The locals that the statements after this one are sure to assign whole before they read them.
        self._overwritten: set[Variable] = set()

    def _has_effects(self, value: Value) -> bool:
        return self._matter(self.effects.writes(value))

    def _matter(self, writes: MemorySet) -> bool:
        return any(
            each is None or each.space != "function" or each.mode != "in" or each in self.needed for each in writes
        )

    def _need(self, place: Place, demand: Demand) -> None:
        self._overwritten.discard(place.root)
        super()._need(place, demand)

    def _effects_of(self, value: Value, node: Statement) -> Body:
        if not self._has_effects(value):
            return []
        if isinstance(value, tree.Conditional) or self._matter(self.effects.own_writes(value)):
            return [tree.Evaluate(node.span, self._demanded(value, NOTHING))]
        return [statement for operand in value.operands() for statement in self._effects_of(operand, node)]

    # Calls

    def _call(self, node: tree.Call, callee: _Simplified) -> Value:
        signature = callee.function.signature
        self.called[signature] = callee
        arguments = [
            self._demanded(argument, callee.needs.get(parameter, NOTHING))
            if parameter.mode == "in"
            else self.place(tree.as_place(argument))
            for parameter, argument in zip(signature.parameters, node.arguments)
        ]
        return tree.Call(node.type, signature, arguments, node.span)

    def visit_call(self, node: tree.Call) -> Value:
        return self._call(node, self._callees[node.callee])

    def _partial_call(self, node: tree.Call, demand: Demand) -> Value:
        whole = self._callees[node.callee]
        partial = _simplified(self._session, whole.original, whole.original_callees, demand)
        # Otherwise a second copy of the callee would gain nothing.
        is_leaner = partial.values < whole.values
        return self._call(node, partial if is_leaner else whole)

    def visit_extract(self, node: tree.Extract) -> Value:
        if not isinstance(node.step, Field):
            return super().visit_extract(node)
        base = self._demanded(node.base, frozenset([(node.step,)]))
        if isinstance(base, tree.Construct) and all(isinstance(each, Constant) for each in base.arguments):
            return base.arguments[node.step.index]
        return tree.Extract(node.type, base, node.step, node.span)

    # Stores that are overwritten. Statements come last to first.

    def body(self, statements: Body) -> list[Statement]:
        self._overwritten.clear()
        kept = super().body(statements)
        self._overwritten.clear()
        return kept

    def visit_block(self, node: tree.Block) -> Body:
        return [tree.Block(node.span, body)] if (body := super().body(node.body)) else []

    def visit_jump(self, node: tree.Jump) -> Body:
        self._overwritten.clear()
        return [node]

    def visit_declare(self, node: tree.Declare) -> Body:
        variable = node.variable
        if variable not in self._overwritten or variable not in self.needed:
            return super().visit_declare(node)
        start = tree.Declare(node.span, variable, Constant(variable.type, variable.type.zero))
        return [*self._effects_of(node.value, node), start]

    def visit_assign(self, node: tree.Assign) -> Body:
        place = node.place
        if place.root in self._overwritten and not self._has_effects(place):
            return self._effects_of(node.value, node)
        if place.root.space == "function" and place.root.mode == "in" and not place.path and not place.swizzle:
            self._overwritten.add(place.root)
        return super().visit_assign(node)
