"""Removes the branches whose conditions turn out to be constant once calls are looked into.

    fn Masked() -> bool { return false; }
    if (Masked() && map.Sample(uv).a < 0.5) discard;   ->  nothing

One constant part of a value is enough, such as the alpha in a struct that a material gives. The checker cannot do this,
since a body must not depend on the bodies of its callees. Only conditions are replaced by their values: a constant
index or divisor in place of a call could be an error to a target's compiler.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Signature, Statement, Value, Variable
from shaderlang.ir.types import BOOL, Data
from shaderlang.link.known_parts import Callees, Locals, Propagator, is_whole, joined

#: What takes longer to evaluate is left to run time.
_MOST_STEPS = 1000


def without_dead_branches(function: Function, callees: Callees, effects: Effects) -> Body:
    return _Folder(callees, effects).body(function.body)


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
        arguments = {}
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            try:
                arguments[parameter] = self.value(argument)
            except Failure:
                if self._effects.writes(argument):
                    raise
        return self.run(self.function_of(node.callee), arguments)

    def visit_apply(self, node: tree.Apply) -> Data:
        return self.impure(node) if node.operation.writes else super().visit_apply(node)


class _Folder(Rewriter):
    def __init__(self, callees: Callees, effects: Effects) -> None:
        self._callees = callees
        self._effects = effects
        #: It has followed the statements before this one.
        self._known = Propagator(callees, effects)
        self._is_reachable = True
        #: Unreachable, and not by a `discard`, after which a fragment may run on as a helper.
        self._has_jumped = False
        #: Whether a `break` leaves the innermost loop or switch.
        self._is_left = False

    def _peek(self, node: Value) -> tuple[Data, bool]:
        """What is known of a value here, and whether evaluating it may do something."""
        trial = Propagator(self._callees, self._effects)
        trial.locals = dict(self._known.locals)
        return trial.value(node), trial.acts or self._writes_locals(node)

    def _writes_locals(self, node: Value) -> bool:
        return any(each and each.space == "function" for each in self._effects.writes(node))

    def _constant(self, node: Value) -> Constant | None:
        if isinstance(node, Constant):
            return node
        return self._constant_given(node, *self._peek(node))

    def _constant_given(self, node: Value, data: Data, acts: bool) -> Constant | None:
        if is_whole(node.type, data) and not acts:
            return Constant(node.type, data)
        if not _has_call(node):
            return None
        # Only the evaluator runs loops.
        read = {each: self._known.locals.get(each) for each in self._effects.reads(node) if each}
        known = {each: data for each, data in read.items() if is_whole(each.type, data)}
        try:
            evaluator = _PartialEvaluator(lambda callee: self._callees(callee)[0], self._effects, known)
            return Constant(node.type, evaluator.value(node))
        except Failure:
            return None

    def _forget_writes(self, *nodes: Value | None) -> None:
        """Make what is known hold throughout these values, whose parts are folded out of order."""
        for node in nodes:
            if node and self._writes_locals(node):
                self._known.forget_writes(node)

    def _condition(self, node: Value) -> Value:
        if isinstance(node, tree.Conditional):
            return self._choice(node, self._condition)
        if isinstance(node, tree.Apply) and node.operation is ops.NOT:
            operand = self._condition(node.arguments[0])
            return Constant(BOOL, not operand.data) if isinstance(operand, Constant) else node.with_arguments([operand])
        return self._constant(node) or self.value(node)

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
        self._is_reachable, self._has_jumped = True, False
        kept: list[Statement] = []
        for statement in statements:
            kept += self.statement(statement)
            if not self._is_reachable:
                break
        return kept

    def _rewritten(self, node: Statement, values: Sequence[Value], rewrite: Callable[[], Statement]) -> Body:
        """Rewrite a statement that holds no others, and then follow it."""
        before = dict(self._known.locals)
        self._forget_writes(*values)
        new = rewrite()
        self._known.locals = before
        self._known.statement(node)
        return [new]

    def visit_declare(self, node: tree.Declare) -> Body:
        def rewrite() -> Statement:
            return tree.Declare(node.span, node.variable, self._stored(node.value))

        if self._writes_locals(node.value):
            return self._rewritten(node, [node.value], rewrite)
        data, acts = self._peek(node.value)
        constant, new = self._constant_given(node.value, data, acts), rewrite()
        self._known.learn(node.variable, constant.data if constant else data)
        return [new]

    def visit_assign(self, node: tree.Assign) -> Body:
        return self._rewritten(
            node,
            [node.place, node.value],
            lambda: tree.Assign(node.span, self.place(node.place), self._stored(node.value)),
        )

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(node.value, tree.Call) and not self._peek(node.value)[1]:
            return []
        return self._rewritten(node, [node.value], lambda: tree.Evaluate(node.span, self.value(node.value)))

    def _arm(self, body: Body, ends: list[Locals]) -> Body:
        """Rewrite code that may not run. What is known after it goes into `ends`, if the code after it can follow."""
        before = dict(self._known.locals)
        kept = self.body(body)
        if not self._has_jumped:
            ends.append(self._known.locals)
        self._known.locals = before
        return kept

    def visit_if(self, node: tree.If) -> Body:
        arms: list[tuple[Value, Body]] = []
        last, completes = node.otherwise, False
        ends: list[Locals] = []
        for written, body in node.arms:
            self._forget_writes(written)
            condition = self._condition(written)
            if not isinstance(condition, Constant):
                arms.append((condition, self._arm(() if _is_never_true(condition) else body, ends)))
                completes |= self._is_reachable
            elif condition.data:
                last = body
                break
        otherwise = self._arm(last, ends)
        self._known.locals, self._has_jumped = joined(ends), not ends
        self._is_reachable |= completes
        return [tree.If(node.span, arms, otherwise) if arms else tree.Block(node.span, otherwise)]

    def visit_switch(self, node: tree.Switch) -> Body:
        cases, default = node.cases, node.default
        self._forget_writes(node.selector)
        if constant := self._constant(node.selector):
            default = next((body for labels, body in cases if constant.data in labels), default)
            cases = ()
        selector = constant or self.value(node.selector)
        outer, self._is_left, completes = self._is_left, False, False
        bodies = []
        self._known.forget_writes(node)
        for body in [*[each for _, each in cases], default]:
            bodies.append(self._arm(body, []))
            completes |= self._is_reachable
        is_left, self._is_left = self._is_left, outer
        self._is_reachable, self._has_jumped = completes or is_left, False
        if constant and not is_left:
            return [tree.Block(node.span, bodies[0])]
        return [tree.Switch(node.span, selector, list(zip([labels for labels, _ in cases], bodies)), bodies[-1])]

    def visit_loop(self, node: tree.Loop) -> Body:
        condition = node.condition
        if condition and not self._writes_locals(condition):
            at_first = self._constant(self._condition(condition))
            if at_first and not at_first.data:
                return []
        self._known.forget_writes(node)
        if condition:
            folded = self._condition(condition)
            # To a target's compiler, a loop with a condition may end, and the code after it relies on that.
            condition = condition if isinstance(folded, Constant) else folded
        outer, self._is_left = self._is_left, False
        body = self._arm(node.body, [])
        self._has_jumped = False
        self._is_reachable, self._is_left = self._is_left or condition is not None, outer
        return [tree.Loop(node.span, condition, body, node.step, node.unroll)]

    def visit_return(self, node: tree.Return) -> Body:
        self._is_reachable, self._has_jumped = False, True
        self._forget_writes(node.value)
        return [tree.Return(node.span, node.value and self._stored(node.value))]

    def visit_jump(self, node: tree.Jump) -> Body:
        self._is_reachable, self._has_jumped = False, node.keyword != "discard"
        self._is_left |= node.keyword == "break"
        return [node]


def _has_call(node: Value) -> bool:
    waiting = [node]
    for each in waiting:
        if isinstance(each, tree.Call):
            return True
        waiting += each.operands()
    return False


def _is_never_true(condition: Value) -> bool:
    """Whether a condition is false, though it must be evaluated for its effects."""
    if isinstance(condition, tree.Conditional):
        return _is_never_true(condition.then) and _is_never_true(condition.otherwise)
    return isinstance(condition, Constant) and not condition.data
