"""Removes the branches whose conditions turn out to be constant once calls are looked into.

    fn Masked() -> bool { return false; }
    if (Masked() && map.Sample(uv).a < 0.5) discard;   ->  nothing

The checker cannot do this, since a body must not depend on the bodies of its callees. Only conditions are replaced by
their values: a constant index or divisor in place of a call could be an error to a target's compiler.
"""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Signature, Statement, Value, Variable
from shaderlang.ir.types import BOOL, Data

#: What takes longer to evaluate is left to run time.
_MOST_STEPS = 1000


def without_dead_branches(function: Function, function_of: Callable[[Signature], Function], effects: Effects) -> Body:
    return _Folder(function, function_of, effects).body(function.body)


class _PartialEvaluator(Evaluator):
    """Fails on all that has an effect or is only known at run time, but for an argument that its callee never reads."""

    def __init__(
        self, function_of: Callable[[Signature], Function], effects: Effects, known: dict[Variable, Data]
    ) -> None:
        super().__init__(function_of, _MOST_STEPS)
        self.locals = known
        self._effects = effects

    def visit_call(self, node: tree.Call) -> Data:
        self.spend(1, node.span)
        if node.written_arguments():
            raise Failure("not-constant", "the call writes its arguments", node.span)
        arguments, variables = {}, self.locals
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            try:
                arguments[parameter] = self.value(argument)
            except Failure:
                if self._effects.writes(argument):
                    raise
                self.locals = variables
        return self.run(self.function_of(node.callee), arguments)

    def visit_apply(self, node: tree.Apply) -> Data:
        return self.impure(node) if node.operation.writes else super().visit_apply(node)


class _Folder(Rewriter):
    def __init__(self, function: Function, function_of: Callable[[Signature], Function], effects: Effects) -> None:
        self._function_of = function_of
        self._effects = effects
        self._written = function.summary.written
        #: The locals that keep the constant which they were declared with.
        self._known: dict[Variable, Data] = {}
        #: The other locals that start at a constant, while only declarations have come since.
        self._starts: dict[Variable, Data] = {}
        self._is_reachable = True
        #: Whether a `break` leaves the innermost loop or switch.
        self._is_left = False

    def _constant(self, node: Value, known: dict[Variable, Data]) -> Constant | None:
        if isinstance(node, Constant):
            return node
        try:
            return Constant(node.type, _PartialEvaluator(self._function_of, self._effects, known).value(node))
        except Failure:
            return None

    def _condition(self, node: Value) -> Value:
        if isinstance(node, tree.Conditional):
            return self._choice(node, self._condition)
        if isinstance(node, tree.Apply) and node.operation is ops.NOT:
            operand = self._condition(node.arguments[0])
            return Constant(BOOL, not operand.data) if isinstance(operand, Constant) else node.with_arguments([operand])
        return self._constant(node, self._known) or self.value(node)

    def _choice(self, node: tree.Conditional, rewrite: Callable[[Value], Value]) -> Value:
        condition = self._condition(node.condition)
        if isinstance(condition, Constant):
            return rewrite(node.then if condition.data else node.otherwise)
        then, otherwise = rewrite(node.then), rewrite(node.otherwise)
        if node.type is BOOL and isinstance(then, Constant) and isinstance(otherwise, Constant):
            if then.data and not otherwise.data:
                return condition
            if then.data == otherwise.data and not self._effects.writes(condition):
                return then
        return tree.Conditional(node.type, condition, then, otherwise)

    def visit_conditional(self, node: tree.Conditional) -> Value:
        if node.type is BOOL:
            return self._condition(node)
        chosen = self._choice(node, self.value)
        # An operand that was only known at run time stays so.
        return tree.Conditional(node.type, node.condition, chosen, chosen) if isinstance(chosen, Constant) else chosen

    def _stored(self, node: Value) -> Value:
        """A value that is no operand, and so may become a constant."""
        if isinstance(node, tree.Conditional) and node.type is not BOOL:
            return self._choice(node, self._stored)
        return self.value(node)

    def body(self, statements: Body) -> list[Statement]:
        self._is_reachable = True
        kept: list[Statement] = []
        for statement in statements:
            if not isinstance(statement, (tree.Declare, tree.Loop)):
                self._starts = {}
            kept += self.statement(statement)
            if not self._is_reachable:
                break
        self._starts = {}
        return kept

    def visit_declare(self, node: tree.Declare) -> Body:
        value = self._stored(node.value)
        if constant := self._constant(value, self._known):
            (self._starts if node.variable in self._written else self._known)[node.variable] = constant.data
        else:
            self._starts = {}
        return [tree.Declare(node.span, node.variable, value)]

    def visit_assign(self, node: tree.Assign) -> Body:
        return [tree.Assign(node.span, self.place(node.place), self._stored(node.value))]

    def visit_if(self, node: tree.If) -> Body:
        arms: list[tuple[Value, Body]] = []
        last, completes = node.otherwise, False
        for written, body in node.arms:
            condition = self._condition(written)
            if not isinstance(condition, Constant):
                arms.append((condition, self.body(() if _is_never_true(condition) else body)))
                completes |= self._is_reachable
            elif condition.data:
                last = body
                break
        otherwise = self.body(last)
        self._is_reachable |= completes
        return [tree.If(node.span, arms, otherwise) if arms else tree.Block(node.span, otherwise)]

    def visit_switch(self, node: tree.Switch) -> Body:
        cases, default = node.cases, node.default
        if constant := self._constant(node.selector, self._known):
            default = next((body for labels, body in cases if constant.data in labels), default)
            cases = ()
        selector = constant or self.value(node.selector)
        outer, self._is_left, completes = self._is_left, False, False
        bodies = []
        for body in [*[each for _, each in cases], default]:
            bodies.append(self.body(body))
            completes |= self._is_reachable
        is_left, self._is_left = self._is_left, outer
        self._is_reachable = completes or is_left
        if constant and not is_left:
            return [tree.Block(node.span, bodies[0])]
        return [tree.Switch(node.span, selector, list(zip([labels for labels, _ in cases], bodies)), bodies[-1])]

    def visit_loop(self, node: tree.Loop) -> Body:
        condition, starts, self._starts = node.condition, self._starts, {}
        if condition:
            folded = self._condition(condition)
            at_first = self._constant(folded, self._known | starts)
            if at_first and not at_first.data:
                return []
            # To a target's compiler, a loop with a condition may end, and the code after it relies on that.
            condition = condition if isinstance(folded, Constant) else folded
        outer, self._is_left = self._is_left, False
        body = self.body(node.body)
        self._is_reachable, self._is_left = self._is_left or condition is not None, outer
        return [tree.Loop(node.span, condition, body, node.step, node.unroll)]

    def visit_return(self, node: tree.Return) -> Body:
        self._is_reachable = False
        return [tree.Return(node.span, node.value and self._stored(node.value))]

    def visit_jump(self, node: tree.Jump) -> Body:
        self._is_reachable = False
        self._is_left |= node.keyword == "break"
        return [node]


def _is_never_true(condition: Value) -> bool:
    """Whether a condition is false, though it must be evaluated for its effects."""
    if isinstance(condition, tree.Conditional):
        return _is_never_true(condition.then) and _is_never_true(condition.otherwise)
    return isinstance(condition, Constant) and not condition.data
