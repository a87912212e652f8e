"""Give `discard` one meaning on every target.

A discarded pixel goes on as a helper while a derivative can follow, stores nothing, and ends when none can. Some
targets kill a pixel, which spoils its neighbours' derivatives. Others demote it, so that it may enter a loop that never
ends for it. A flag makes up for either:

    if (a < 0.5) discard; let c = detail.Sample(uv); Shade(c);
    ->  if (a < 0.5) is_discarded = true; let c = detail.Sample(uv); if (is_discarded) discard; Shade(c);

A `discard` that no derivative can follow stays, with a `return` after it if the pixel could run on into harm. A
function is copied if its callers differ in what follows. Runs before `lower_stage_io`.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete, exits_of
from shaderlang.ir.attributes import EARLY_DISCARD
from shaderlang.ir.build import NOWHERE, apply, assign, declare, evaluate, local, returning, when
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Call, Constant, Function, Signature, Statement, Value, Variable
from shaderlang.ir.types import BOOL, VOID
from shaderlang.passes.discarding import DEMOTE, Discarding
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.pixel_work import (
    BREAK,
    CALLED_DISCARD,
    CONTINUE,
    DERIVATIVE,
    DISCARD,
    OPEN_LOOP,
    RETURN,
    STORE,
    PixelWork,
    Work,
    is_open,
)

#: One for all stages, since they share the functions that `guard_stores` makes test it.
_FLAG = tree.whole(Variable("is_discarded", BOOL, NOWHERE, "private", initial=False))


def lower_discards(module: Module, target: Discarding) -> None:
    known = module.kept.table((Lowering, target.kills, target.demotes, target.masks_stores))
    for stage in module.stages:
        if ops.DISCARD in stage.entry.operations:
            functions = module.functions_of(stage)
            work = PixelWork(functions)
            key = _all_that_matters(functions, work)
            if key not in known:
                known[key] = Lowering(functions, work, target)
            known[key].apply(module, stage)


def _all_that_matters(functions: Sequence[Function], work: PixelWork) -> tuple[object, ...]:
    """The functions that may change, and the work of those that they call. Variants that agree in it share a result."""
    *helpers, start = functions
    changing = [each for each in helpers if _may_change(work.of_function(each.signature))]
    callees = [callee for each in [*changing, start] for callee in each.summary.callees]
    return start, *changing, *map(work.of_function, callees)


def _may_change(work: Work) -> bool:
    return bool(work & DISCARD or (work & DERIVATIVE and work & OPEN_LOOP))


def _forwarding(callee: Signature) -> Function:
    """A function that only calls another, and so needs to know nothing of its body."""
    parameters = [tree.whole(each.replace()) for each in callee.parameters]
    defaults = [assign(each, Constant(each.type, each.type.zero)) for each in parameters if each.root.mode == "out"]
    call = Call(callee.result, callee, parameters, NOWHERE)
    signature = callee.replace(name=f"{callee.name}_unless_discarded", parameters=[each.root for each in parameters])
    return Function(signature, [*defaults, evaluate(call) if callee.result is VOID else returning(call)])


class Lowering:
    """Of one stage."""

    def __init__(self, functions: Sequence[Function], work: PixelWork, target: Discarding) -> None:
        self._functions = {function.signature: function for function in functions}
        self.start = functions[-1].signature
        self.target = target
        self.work = work
        #: The work that a discarded pixel must be there for.
        self.needed = 0 if self.start.attributes.get(EARLY_DISCARD) else DERIVATIVE
        #: The work that it must be kept from, since the target would let it go on into that.
        self.harmful = OPEN_LOOP | (0 if target.masks_stores else STORE)
        self._ending: Signature | None = None
        #: For a function and its context, what to call in its place, and whether that may set the flag.
        self._versions: dict[tuple[Signature, Work, bool], tuple[Signature, bool]] = {}
        #: Whether a flagged pixel may go on to a store.
        self.reaches_store = False
        self._made: list[Function] = []
        rewriter = _Function(self, functions[-1], 0, is_flagged=False)
        body = rewriter.run()
        if rewriter.has_changed:
            self._add(self.start, body)

    def apply(self, module: Module, stage: LoweredStage) -> None:
        for function in self._made:
            module.add(function)
        if len(self._made) > 1:
            module.find_helpers(stage)
        if any(_FLAG.root in each.summary.globals for each in self._made):
            stage.privates.append(_FLAG.root)
        stage.discard_flag = _FLAG if self.reaches_store else None

    def _add(self, signature: Signature, body: Body) -> Signature:
        self._made.append(Function(signature, body))
        return signature

    def discard_in_a_call(self) -> Statement:
        """For a `discard` with a `return` after it, which ANGLE would drop though its pixel runs on."""
        if self._ending is None:
            self._ending = self._add(Signature("end_pixel", [], VOID, self.start.span), [tree.Jump(NOWHERE, "discard")])
        return evaluate(Call(VOID, self._ending, [], NOWHERE))

    def version(self, callee: Signature, after: Work, is_flagged: bool) -> tuple[Signature, bool]:
        work, after = self.work.of_function(callee), after & self.needed
        # The caller stops a flagged pixel between statements, which is too early or too late for this loop.
        is_flagged = is_flagged and not after and bool(work & OPEN_LOOP)
        if not work & DISCARD and not is_flagged:
            return callee, False
        key = (callee, after, is_flagged)
        if key not in self._versions:
            # Any other work of the stage is taken to follow, so that there are few versions.
            after |= self.work.of_function(self.start) & self.harmful
            function = self._functions[callee] if _may_change(work) else _forwarding(callee)
            rewriter = _Function(self, function, after, is_flagged)
            body = rewriter.run()
            signature = self._add(function.signature.replace(), body) if rewriter.has_changed else callee
            self._versions[key] = signature, rewriter.sets_flag
        return self._versions[key]


class _Function(Rewriter):
    def __init__(self, stage: Lowering, function: Function, after: Work, is_flagged: bool) -> None:
        self._stage = stage
        self._work = stage.work
        self._target = stage.target
        self._function = function
        self._is_entry = function.signature is stage.start
        #: What can follow the statement or value at hand, and what can follow each kind of jump.
        self._after = after
        self._after_jumps = {RETURN: after, BREAK: 0, CONTINUE: 0}
        #: What can follow each operand of the values at hand.
        self._after_operands: dict[Value, Work] = {}
        #: Whether the flag may be set here.
        self._is_flagged = is_flagged
        self.sets_flag = False
        self.has_changed = False

    def run(self) -> list[Statement]:
        body = self.body(self._function.body)
        if self._function.signature.result is VOID:
            return [*body, *self._stop()] if self._must_stop() and can_complete(body) else body
        # A helper may now run on where the checker saw the function end in a `discard`.
        goes_on = self.sets_flag and (self._target.kills or self._must_stop()) and _ends_open(body)
        return [*body, *(self._stop() if self._must_stop() else []), self._leave()] if goes_on else body

    # The flag

    def _must_stop(self) -> bool:
        """Whether a pixel that leaves the function here may be one whose kill was put off."""
        return self._is_flagged and self._is_entry and not self._target.demotes

    def _leave(self) -> Statement:
        result = self._function.signature.result
        return returning(None if result is VOID else Constant(result, result.zero))

    def _stop(self, after: Work = 0) -> list[Statement]:
        """End the pixel if it is flagged."""
        self._is_flagged, self.has_changed = False, True
        if self._target.kills or not after & OPEN_LOOP:
            return [when(_FLAG, [tree.Jump(NOWHERE, "discard")])]
        ending = [] if self._target.demotes else [self._stage.discard_in_a_call()]
        return [when(_FLAG, [*ending, self._leave()])]

    def _set_flag(self, after: Work) -> Statement:
        self._is_flagged = self.sets_flag = self.has_changed = True
        if after & self._stage.harmful & STORE:
            self._stage.reaches_store = True
        return assign(_FLAG, tree.TRUE)

    def visit_jump(self, node: tree.Jump) -> Body:
        if node.keyword != "discard":
            return [node]
        target, after = self._target, self._after
        is_needed, is_harmful = after & self._stage.needed, after & self._stage.harmful
        if is_needed and not target.demotes:
            return [self._set_flag(after)]
        if is_needed:
            self.has_changed |= target.kills
            self.sets_flag |= target.kills
            demotion = evaluate(apply(DEMOTE, type=VOID)) if target.kills else node
            return [self._set_flag(after), demotion] if is_harmful else [demotion]
        if target.kills or not (is_harmful if target.demotes else after & OPEN_LOOP):
            return [node]
        self.has_changed = True
        discard = node if target.demotes else self._stage.discard_in_a_call()
        if self._is_entry:
            return [discard, self._leave()]
        was_flagged = self._is_flagged
        statements = [self._set_flag(after), discard, self._leave()]
        self._is_flagged = was_flagged
        return statements

    # What can follow

    def _from(self, statement: Statement, after: Work) -> Work:
        """What can run from the start of a statement on."""
        work = self._work.of_statement(statement)
        always_jumps = work & (BREAK | CONTINUE | RETURN) and "next" not in exits_of([statement])
        is_endless = isinstance(statement, tree.Loop) and not self._can_end(statement)
        for jump, then in self._after_jumps.items():
            work |= then if work & jump else 0
        work &= ~(BREAK | CONTINUE | RETURN)
        return work if always_jumps or is_endless else work | after

    def _can_end(self, loop: tree.Loop) -> bool:
        return loop.condition is not None or bool(self._work.of_body(loop.body) & BREAK)

    def body(self, statements: Body) -> list[Statement]:
        outer, afters = self._after, [self._after]
        for statement in reversed(statements):
            afters.append(self._from(statement, afters[-1]))
        is_outermost = statements is self._function.body
        result: list[Statement] = []
        for statement in statements:
            work = self._work.of_statement(statement)
            onwards = afters.pop()
            if self._is_flagged and not onwards & self._stage.needed:
                if work & OPEN_LOOP or (self._must_stop() and (is_outermost or work & RETURN)):
                    result += self._stop(onwards)
            self._after = afters[-1]
            result += self.statement(statement) if work & DISCARD or self._is_flagged else [statement]
        self._after = outer
        return result

    def _before(self, node: Value, after: Work) -> Value:
        """Rewrite a value that is followed by some work."""
        outer, self._after = self._after, after
        value = self.value(node)
        self._after = outer
        return value

    def value(self, node: Value) -> Value:
        work = self._work.of_value(node)
        if not (work & DISCARD or (self._is_flagged and work & OPEN_LOOP)):
            return node
        outer = self._after
        after = self._after_operands.pop(node, outer)
        self._after = after | self._work.own(node)
        for operand in reversed(node.operands()):
            self._after_operands[operand] = self._after
            self._after |= self._work.of_value(operand)
        value = super().value(node)
        self._after = outer
        if not isinstance(value, Call):
            return value
        callee, sets_flag = self._stage.version(value.callee, after, self._is_flagged)
        self.has_changed |= callee is not value.callee
        self.sets_flag |= sets_flag
        self._is_flagged |= sets_flag
        return Call(value.type, callee, value.arguments, value.span)

    def visit_assign(self, node: tree.Assign) -> Body:
        self._after |= self._work.of_statement(node) & STORE
        if self._work.of_value(node.place):
            self._after |= self._work.of_value(node.value)
        return super().visit_assign(node)

    def visit_return(self, node: tree.Return) -> Body:
        value = node.value and self._before(node.value, self._after_jumps[RETURN])
        if not self._must_stop():
            return [tree.Return(node.span, value)]
        if value is None:
            return [*self._stop(), node]
        result = local("result", value.type)
        return [declare(result, value), *self._stop(), tree.Return(node.span, result)]

    def _alternative(self, body: Body, ends: list[bool]) -> Body:
        """Rewrite one of several bodies, and note whether the flag may be set at its end."""
        was_flagged = self._is_flagged
        result = self.body(body)
        ends.append(self._is_flagged)
        self._is_flagged = was_flagged
        return result

    def visit_if(self, node: tree.If) -> Body:
        ends: list[bool] = []
        arms = []
        for index, (condition, body) in enumerate(node.arms):
            if self._work.of_value(condition):
                rest = tree.If(node.span, [(tree.TRUE, body), *node.arms[index + 1 :]], node.otherwise)
                condition = self._before(condition, self._from(rest, self._after))
            arms.append((condition, self._alternative(body, ends)))
        otherwise = self._alternative(node.otherwise, ends)
        self._is_flagged = any(ends)
        return [tree.If(node.span, arms, otherwise)]

    def visit_switch(self, node: tree.Switch) -> Body:
        ends, outer = list[bool](), self._after_jumps
        selector = self._before(node.selector, self._from(node, self._after))
        self._after_jumps = outer | {BREAK: self._after}
        cases = [(labels, self._alternative(body, ends)) for labels, body in node.cases]
        default = self._alternative(node.default, ends)
        self._after_jumps = outer
        # A `break` may have left a case before the flag was tested.
        self._is_flagged |= any(ends) or (self.sets_flag and bool(self._work.of_statement(node) & DISCARD))
        return [tree.Switch(node.span, selector, cases, default)]

    def visit_loop(self, node: tree.Loop) -> Body:
        after, outer, work = self._after, self._after_jumps, self._work.of_statement(node)
        again = self._from(node, after)
        # The flag may come round from an earlier pass.
        if again & self._stage.needed:
            self._is_flagged |= bool(work & DISCARD) and bool(not self._target.demotes or again & OPEN_LOOP)
        else:
            self._is_flagged |= bool(work & CALLED_DISCARD) and not self._target.kills
        self._after, self._after_jumps = again, outer | {BREAK: after, CONTINUE: again}
        condition = node.condition and self.value(node.condition)
        was_flagged = self._is_flagged
        stop = self._stop(again) if was_flagged and is_open(node) and not again & self._stage.needed else []
        body = [*stop, *self.body(node.body)]
        self._after, self._after_jumps = after, outer
        self._is_flagged |= was_flagged
        return [tree.Loop(node.span, condition, body, node.step, node.unroll)]


def _ends_open(body: Body) -> bool:
    last = body[-1] if body else None
    return can_complete(body) and not (isinstance(last, tree.Jump) and last.keyword == "discard")
