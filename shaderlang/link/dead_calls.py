"""Dead-call elimination: removes the calls and samples whose results nothing reads, with all that only fed them.

    let albedo = Albedo(uv); const if (Masked) { ... albedo.a ... }   without `Masked`  ->  nothing

Options leave such code behind. A driver would drop it too, but only after the host has bound its resources and the
stage before has computed its varyings. Each function is simplified once for all variants that agree on its callees.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shaderlang.ir import tree
from shaderlang.ir.analysis import call_graph, usage
from shaderlang.ir.analysis.effects import Effects, MemorySet
from shaderlang.ir.attributes import ENTRY
from shaderlang.ir.operation import Purity
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import Field, Struct
from shaderlang.ir.visitor import Traverser
from shaderlang.link.dead_branches import without_dead_branches
from shaderlang.link.known_parts import UNKNOWN, Outcome, outcome_of
from shaderlang.link.pruning import ALL, NOTHING, Demand, Pruner, Written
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
        outcome: Outcome,
        values: int,
        calls: int,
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
        self.outcome = outcome
        #: How many values that are not constant it computes, with those of its callees.
        self.values = values
        #: How many of them are calls and samples.
        self.calls = calls
        #: Whether it or a callee has lost a call, a sample or a `discard`.
        self.drops_calls = drops_calls


def without_dead_calls(session: Session, functions: Sequence[Function]) -> list[Function] | None:
    """What is left of all that an entry point reaches, callees first. `None` if no call and no input would go."""
    made: dict[Signature, _Simplified] = {}
    for function in functions:
        callees = tuple([made[callee] for callee in function.summary.callees])
        made[function.signature] = _simplified(session, function, callees, (ALL, ()))
    start = made[functions[-1].signature]
    if start.function is start.original:
        return None
    reached, waiting = {start.function.signature: start.function}, [start]
    while waiting:
        for callee in waiting.pop().callees:
            if callee.function.signature not in reached:
                reached[callee.function.signature] = callee.function
                waiting.append(callee)
    lean = call_graph.reached_from(start.function.signature, reached)
    return lean if start.drops_calls or _reads_less(lean, functions) else None


def _reads_less(lean: Sequence[Function], original: Sequence[Function]) -> bool:
    """Whether the entry point that is last in both no longer reads some part of its inputs."""
    after, before = [
        usage.parts_read(functions[-1], {each.signature: each for each in functions}.get)
        for functions in (lean, original)
    ]
    return any(not usage.overlaps(path, after[parameter]) for parameter, paths in before.items() for path in paths)


@query
def _simplified(
    session: Session, function: Function, callees: tuple[_Simplified, ...], wanted: tuple[Demand, Written]
) -> _Simplified:
    """`wanted` is what is needed of the function's result, and of the arguments that it writes."""
    effects = Effects()
    direct = {callee.original.signature: callee for callee in callees}
    for signature, callee in direct.items():
        effects.assume(signature, callee.writes)
    entered = dict(direct)

    def enter(signature: Signature) -> tuple[Function, Outcome]:
        callee = entered[signature]
        entered.update({each.function.signature: each for each in callee.callees})
        return callee.function, callee.outcome

    pruner = _CallPruner(session, direct, effects, *wanted)
    before = _Census(function.body)
    folded = without_dead_branches(function, enter, effects) if before.has_branches else function.body
    body = pruner.run(Function(function.signature, folded))
    lean = Function(function.signature.replace(), body)
    called = [pruner.called[signature] for signature in lean.summary.callees]
    after = _Census(body)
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
    calls = after.calls + sum(each.calls for each in called)
    entered.update(pruner.called)
    outcome = UNKNOWN if ENTRY in function.signature.attributes else outcome_of(lean, enter, effects)
    return _Simplified(function, callees, lean, called, pruner.needed, writes, outcome, values, calls, drops_calls)


def _is_worth_a_copy(partial: _Simplified, whole: _Simplified) -> bool:
    signature = whole.original.signature
    if partial.calls < whole.calls or (isinstance(signature.result, Struct) and partial.values < whole.values):
        return True
    return any(partial.needs.get(each) != whole.needs.get(each) for each in signature.parameters)


class _Census(Traverser):
    """Counts what simplifying can remove. It adds no value but constants, so equal counts mean equal code."""

    def __init__(self, body: Body) -> None:
        self.values = self.statements = self.calls = 0
        #: Whether there is anything to fold. A call that stands alone may have no effect with its arguments.
        self.has_branches = False
        self.body(body)

    def value(self, node: Value) -> None:
        self.values += not isinstance(node, Constant)
        self.has_branches |= isinstance(node, tree.Conditional)
        is_costly = isinstance(node, tree.Apply) and node.operation.purity is not Purity.PURE
        self.calls += is_costly or isinstance(node, tree.Call)
        super().value(node)

    def statement(self, node: Statement) -> None:
        self.statements += 1
        self.has_branches |= isinstance(node, (tree.If, tree.Switch, tree.Loop, tree.Evaluate))
        self.calls += isinstance(node, tree.Jump) and node.keyword == "discard"
        super().statement(node)


class _CallPruner(Pruner):
    """Also drops the arguments that a callee does not read, and the stores that straight-line code overwrites."""

    def __init__(
        self,
        session: Session,
        callees: Mapping[Signature, _Simplified],
        effects: Effects,
        result: Demand,
        written: Written,
    ) -> None:
        super().__init__(effects, result, written)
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

    def visit_call(self, node: tree.Call) -> Value:
        return self._partial_call(node, ALL)

    def _partial_call(self, node: tree.Call, demand: Demand) -> Value:
        pairs = list(zip(node.callee.parameters, node.arguments))
        stored = [
            (parameter, self._demand_on(argument))
            for parameter, argument in pairs
            if parameter.mode != "in" and isinstance(argument, Place) and self._is_local(argument.root)
        ]
        written = tuple([(parameter, parts) for parameter, parts in stored if parts and () not in parts])
        callee = whole = self._callees[node.callee]
        if demand != ALL or written:
            partial = _simplified(self._session, whole.original, whole.original_callees, (demand, written))
            is_free = partial.function is whole.function
            callee, written = (partial, written) if _is_worth_a_copy(partial, whole) or is_free else (whole, ())
        signature = callee.function.signature
        self.called[signature] = callee
        arguments = []
        for parameter, argument in pairs:
            if parameter.mode == "in":
                arguments.append(self._demanded(argument, callee.needs.get(parameter, NOTHING)))
            else:
                self._need(tree.as_place(argument), callee.needs[parameter] if parameter in dict(written) else ALL)
                arguments.append(Rewriter.place(self, tree.as_place(argument)))
        return tree.Call(node.type, signature, arguments, node.span)

    def _demanded(self, value: Value, demand: Demand) -> Value:
        if demand and isinstance(value, tree.Extract) and isinstance(value.step, Field):
            return self._field(value, value.step, demand)
        return super()._demanded(value, demand)

    def visit_extract(self, node: tree.Extract) -> Value:
        return self._field(node, node.step, ALL) if isinstance(node.step, Field) else super().visit_extract(node)

    def _field(self, node: tree.Extract, field: Field, demand: Demand) -> Value:
        base = self._demanded(node.base, frozenset((field, *path) for path in demand))
        if isinstance(base, tree.Construct) and all(isinstance(each, Constant) for each in base.arguments):
            return base.arguments[field.index]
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
