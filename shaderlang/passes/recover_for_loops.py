"""Move the counter of a loop into its head, and keep a request to unroll only where the loop is plainly counted.

Compilers count the passes of a `for` and of nothing else, and fail on a loop that they are told to unroll and cannot.

    { let i = 0; loop while i < n step i += 1 {...} }  ->  loop start let i = 0 while i < n step i += 1 {...}

Runs after the passes that every text target shares, which know no `Loop.start`, and before any that expands a method
into statements.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.tree import Apply, Body, Constant, Declare, Function, Loop, Value
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter


def recover_for_loops(module: Module) -> None:
    _Loops(module).run_keeping()


class _Loops(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return any(loop.step or loop.unroll for loop in function.summary.written_in)

    def visit_block(self, node: tree.Block) -> Body:
        loop = node.body[-1] if node.body else None
        if not isinstance(loop, Loop) or not (start := _start(loop, node.body[:-1])):
            return super().visit_block(node)
        before = self.body([each for each in node.body[:-1] if each is not start])
        return [tree.Block(node.span, [*before, self._loop(loop, start)])] if before else [self._loop(loop, start)]

    def visit_loop(self, node: Loop) -> Body:
        return [self._loop(node, None)]

    def _loop(self, node: Loop, start: Declare | None) -> Loop:
        is_dropped = node.unroll in ("always", "hint") and not (start and self._is_counted(node, start))
        unroll = None if is_dropped else node.unroll
        return Loop(node.span, node.condition, self.body(node.body), node.step, unroll, start, node.is_retry)

    def _is_counted(self, loop: Loop, start: Declare) -> bool:
        """Whether its start, its end and its stride are constants, and only its step writes its counter."""
        return (
            isinstance(start.value, Constant)
            and _ends_in_constant(loop.condition)
            and _ends_in_constant(loop.step.value if loop.step else None)
            and start.variable not in Function(self.current.signature, loop.body).summary.written
        )


def _start(loop: Loop, before: Body) -> Declare | None:
    """The declaration of a loop's counter, if it can move past the statements between it and the loop."""
    counter = loop.step and loop.step.place.root
    start = next((each for each in before if isinstance(each, Declare) and each.variable is counter), None)
    if start is None or isinstance(start.value, Constant):
        return start
    # A target may expand a method into statements, which the head of a loop cannot hold.
    is_method = isinstance(start.value, Apply) and start.value.operation.is_method
    return start if start is before[-1] and not is_method else None


def _ends_in_constant(value: Value | None) -> bool:
    """Whether it is a binary operation whose second operand is a constant."""
    return isinstance(value, Apply) and len(value.arguments) == 2 and isinstance(value.arguments[1], Constant)
