"""Make `/`, `%` and `abs` wrap on the least signed integer, whose negative does not fit.

Every target but WGSL leaves the quotient open, and Metal `abs` too. Unlike the other operators, these are not the same
on `u32`s.

    a / b  ->  Divide_i32(a, b), which divides by 1 where `a` is the least `i32` and `b` is -1

Runs before `polyfill`, and before `rewrite_operators`, which makes the negation in `abs` wrap.
"""

from __future__ import annotations

from functools import partial

from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.analysis.quotients import may_overflow
from shaderlang.ir.build import apply, filled, local, returning, type_word
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Function, Signature, Value
from shaderlang.ir.types import BOOL, Type, scalar_of, with_scalar
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

_DIVISIONS = {ops.DIVIDE: "Divide", ops.REMAINDER: "Remainder"}


def guard_least_integer(module: Module, guards_abs: bool = False) -> None:
    _Guard(module, guards_abs).run_keeping(guards_abs)


class _Guard(ModuleRewriter):
    def __init__(self, module: Module, guards_abs: bool) -> None:
        super().__init__(module)
        self._guards_abs = guards_abs

    def concerns(self, function: Function) -> bool:
        return any(map(self._is_at_risk, inventory(function).applications))

    def _is_at_risk(self, node: Apply) -> bool:
        if node.operation is ops.ABS:
            return self._guards_abs and scalar_of(node.type).is_signed
        return node.operation in _DIVISIONS and may_overflow(node)

    def visit_apply(self, node: Apply) -> Value:
        type, operation, arguments = node.type, node.operation, [self.value(each) for each in node.arguments]
        if not self._is_at_risk(node):
            return node.with_arguments(arguments)
        make = partial(self._abs, type) if operation is ops.ABS else partial(self._divide, operation, type)
        return self.module.call(self.helper((operation, type), make), *arguments)

    def _abs(self, type: Type) -> Signature:
        x = local("x", type)
        body = [returning(apply(ops.MAX, x, apply(ops.NEGATE, x)))]
        return self.module.define(f"Abs_{type_word(type)}", [x.root], type, body)

    def _divide(self, operation: Operation, type: Type) -> Signature:
        a, b = local("a", type), local("b", type)
        # Vectors have no `&&`. These bits are all clear for just that one pair.
        bits = apply(ops.OR, apply(ops.XOR, a, filled(type, scalar_of(type).least)), apply(ops.COMPLEMENT, b))
        overflows = apply(ops.EQUAL, bits, filled(type, 0), type=with_scalar(type, BOOL))
        body = [returning(apply(operation, a, apply(ops.SELECT, overflows, filled(type, 1), b, type=type)))]
        return self.module.define(f"{_DIVISIONS[operation]}_{type_word(type)}", [a.root, b.root], type, body)
