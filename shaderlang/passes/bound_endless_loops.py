"""Give a way out to each loop that has none.

Tint, ANGLE, FXC and DXC all refuse a loop that they can see never ends, even in a branch that need not run. To them a
`discard` ends nothing.

    while (true) { x += 1; }  ->  for (let passes = 0u; passes < 0xFFFFFFFF; passes += 1) { x += 1; }

The same goes for a loop whose exits all hang on values that it does not change. Runs before `hoist_side_effects`.
"""

from __future__ import annotations

from collections.abc import Container, Hashable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.analysis.effects import Effects, MemorySet
from shaderlang.ir.build import NOWHERE, apply, assign, declare, local
from shaderlang.ir.tree import Body, Constant, Function, Signature, Statement, Value, Variable
from shaderlang.ir.types import BOOL, U32
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter

#: The spaces of the variables that a compiler may find to be constants.
_FOLDABLE = ("function", "private", "specialization")


def bound_endless_loops(module: Module) -> None:
    _Bounder(module).run_keeping()


class _Bounder(StatementRewriter):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._functions = module.reached()
        self._effects: Effects | None = None

    def context(self, function: Function) -> Hashable:
        if not function.summary.written_in or not self.concerns(function):
            return None
        return tuple(map(self._writes_of, function.summary.callees))

    def _writes_of(self, callee: Signature) -> MemorySet:
        self._effects = self._effects or Effects(self._functions)
        return self._effects.writes_of(callee)

    def concerns(self, function: Function) -> bool:
        return any(loop.step is None for loop in function.summary.written_in)

    def visit_loop(self, node: tree.Loop) -> Body:
        body = self.body(node.body)
        if node.step or not self._seems_endless(node):
            return [node.with_body(body)]
        passes = local("passes", U32)
        step = assign(passes, apply(ops.ADD, passes, Constant(U32, 1)))
        condition: Value = apply(ops.LESS, passes, Constant(U32, U32.greatest), type=BOOL)
        if node.condition:
            condition = tree.Conditional(BOOL, condition, node.condition, tree.FALSE)
        loop = tree.Loop(node.span, condition, body, step, "never")
        return [tree.Block(NOWHERE, [declare(passes, Constant(U32, 0)), loop])]

    def _seems_endless(self, loop: tree.Loop) -> bool:
        summary = Function(self.current.signature, [loop]).summary
        changing = {*summary.written, *_declared_in(loop.body)}
        changing |= {each for callee in summary.callees for each in self._writes_of(callee) if each}
        is_fixed = loop.condition is None or _is_fixed(loop.condition, changing)
        return is_fixed and not _can_leave(loop.body, changing)


def _declared_in(body: Body) -> list[Variable]:
    found = [each.variable for each in body if isinstance(each, tree.Declare)]
    return found + [variable for each in body for inner in _bodies(each) for variable in _declared_in(inner)]


def _bodies(node: Statement) -> list[Body]:
    if isinstance(node, tree.If):
        return [*[body for _, body in node.arms], node.otherwise]
    if isinstance(node, tree.Switch):
        return [*[body for _, body in node.cases], node.default]
    return [node.body] if isinstance(node, (tree.Loop, tree.Block)) else []


def _is_fixed(value: Value, changing: Container[Variable]) -> bool:
    """Whether a value is the same at each pass, and a compiler may know it."""
    reads = Effects().reads(value)
    return all(each is not None and each.space in _FOLDABLE and each not in changing for each in reads)


def _can_leave(body: Body, changing: Container[Variable]) -> bool:
    """Whether the body of a loop has a way out that does not hang on a fixed condition."""
    for node in body:
        if isinstance(node, tree.If) and all(_is_fixed(condition, changing) for condition, _ in node.arms):
            continue
        if _can_leave(node.body, changing) if isinstance(node, tree.Block) else exits_of([node]) & {"break", "return"}:
            return True
    return False
